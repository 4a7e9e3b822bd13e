-- One row, in seconds since 1970, which workers keep current while mysql.replicas is set. Its age
-- on a replica is that replica's lag, and reading it takes no privilege beyond SELECT.
CREATE TABLE IF NOT EXISTS heartbeat (
    id TINYINT NOT NULL,
    beat_at BIGINT NOT NULL,
    PRIMARY KEY (id)
) ENGINE = InnoDB;
