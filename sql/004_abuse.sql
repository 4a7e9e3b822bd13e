-- Rate limits, extra domains, the blocklist and visitors' reports.

-- `digest` is a keyed hash of what is counted and for whom.
CREATE TABLE IF NOT EXISTS throttles (
    digest BINARY(32) NOT NULL,
    used BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (digest),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB;

-- One row, which workers poll. Every change to bans, domains or the blocklist gives it a new
-- random value, which unlike a count cannot repeat after a backup is restored.
CREATE TABLE IF NOT EXISTS policy_stamp (
    id TINYINT NOT NULL,
    stamp BIGINT NOT NULL,
    PRIMARY KEY (id)
) ENGINE = InnoDB;

-- A retired domain takes no new links, but still serves those that it has.
CREATE TABLE IF NOT EXISTS domains (
    host VARBINARY(253) NOT NULL,
    is_for_all TINYINT NOT NULL DEFAULT 0,
    is_retired TINYINT NOT NULL DEFAULT 0,
    home_url VARCHAR(2000) NOT NULL DEFAULT '',
    not_found_url VARCHAR(2000) NOT NULL DEFAULT '',
    PRIMARY KEY (host)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS domain_users (
    host VARBINARY(253) NOT NULL,
    user_id BIGINT NOT NULL,
    PRIMARY KEY (host, user_id),
    KEY by_user (user_id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS host_rules (
    host VARBINARY(253) NOT NULL,
    is_allowed TINYINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (host)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS host_lists (
    name VARBINARY(64) NOT NULL,
    hosts BIGINT NOT NULL,
    loaded_at BIGINT NOT NULL,
    PRIMARY KEY (name)
) ENGINE = InnoDB;

-- A list's sorted hashes, 8 bytes a host, in pieces that each host copies into one file.
CREATE TABLE IF NOT EXISTS host_list_parts (
    name VARBINARY(64) NOT NULL,
    loaded_at BIGINT NOT NULL,
    part INT NOT NULL,
    hashes MEDIUMBLOB NOT NULL,
    PRIMARY KEY (name, loaded_at, part)
) ENGINE = InnoDB;

-- One row for each reported link, so that a crowd cannot bury the rest of the queue.
CREATE TABLE IF NOT EXISTS reports (
    id BIGINT NOT NULL AUTO_INCREMENT,
    code VARBINARY(660) NOT NULL,
    times BIGINT NOT NULL,
    reasons MEDIUMTEXT NOT NULL, -- one a line
    first_at BIGINT NOT NULL,
    last_at BIGINT NOT NULL,
    PRIMARY KEY (id),
    UNIQUE KEY by_code (code)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
