-- Turns the tables of the current database into Spider tables. Run it on the Spider node after
-- `linklet migrate` has run there and on every backend. It can be run twice.
--
-- The backends are the servers that CREATE SERVER has named: `home`, and `shard1`, `shard2` and so
-- on. The tables listed below are spread over the shards by `code`, and the rest live on `home`.
-- The number of shards decides where a code lives, so it cannot change once there are links.

DELIMITER //
BEGIN NOT ATOMIC
    DECLARE partitions TEXT;
    -- Workers read schema_versions to see whether this node answers, so it stays here.
    DECLARE local_tables CURSOR FOR
        SELECT table_name AS name FROM information_schema.tables
        WHERE table_schema = DATABASE() AND engine = 'InnoDB' AND table_name != 'schema_versions';

    SELECT GROUP_CONCAT('PARTITION ', Server_name, ' REMOTE_SERVER = ', QUOTE(Server_name)
                        ORDER BY Server_name)
    INTO partitions FROM mysql.servers WHERE Server_name LIKE 'shard%';
    IF partitions IS NULL OR NOT EXISTS (SELECT 1 FROM mysql.servers WHERE Server_name = 'home') THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'CREATE SERVER home, shard1, shard2... first';
    END IF;

    FOR plain IN local_tables DO
        EXECUTE IMMEDIATE CONCAT('SELECT EXISTS (SELECT 1 FROM ', plain.name, ') INTO @has_rows');
        IF @has_rows THEN
            SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'this database has rows; attach a new one';
        END IF;
    END FOR;

    FOR plain IN local_tables DO
        EXECUTE IMMEDIATE CONCAT(
            'ALTER TABLE ', plain.name, ' ENGINE = SPIDER REMOTE_DATABASE = ', QUOTE(DATABASE()),
            ' REMOTE_TABLE = ', QUOTE(plain.name),
            -- The usual join for a list of keys scans this table under lock. A union is slower.
            IF(plain.name = 'link_days', ' COMMENT = ''bka_mode "0"''', ''),
            IF(plain.name IN ('links', 'link_totals', 'link_terms', 'link_days', 'yourls_links'),
               CONCAT(' PARTITION BY KEY (code) (', partitions, ')'),
               ' REMOTE_SERVER = ''home'''));
    END FOR;
END//
DELIMITER ;
