-- Accounts, and what proves who somebody is. Tokens are stored as hashes.

-- Id 1 stands for the visitors without an account. InnoDB never gives an id out twice.
-- A limit of -1 follows the settings. Raising `session_epoch` ends the account's sessions.
CREATE TABLE IF NOT EXISTS users (
    id BIGINT NOT NULL AUTO_INCREMENT,
    name VARCHAR(255) NOT NULL,
    folded_name VARBINARY(765) NOT NULL,
    password_hash VARCHAR(255) NOT NULL DEFAULT '',
    session_epoch BIGINT NOT NULL DEFAULT 0,
    refuses_remote_login TINYINT NOT NULL DEFAULT 0,
    time_zone VARCHAR(63) NOT NULL DEFAULT 'UTC',
    is_admin TINYINT NOT NULL DEFAULT 0,
    is_suspended TINYINT NOT NULL DEFAULT 0,
    is_banned TINYINT NOT NULL DEFAULT 0,
    links_per_hour BIGINT NOT NULL DEFAULT -1,
    max_links BIGINT NOT NULL DEFAULT -1,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (id),
    UNIQUE KEY by_name (folded_name),
    KEY admins (is_admin),
    KEY banned (is_banned)
) ENGINE = InnoDB AUTO_INCREMENT = 2 DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sessions (
    digest BINARY(32) NOT NULL,
    user_id BIGINT NOT NULL,
    epoch BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (digest),
    KEY by_user (user_id),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB;

-- An account's one live invitation or reset link.
CREATE TABLE IF NOT EXISTS invites (
    user_id BIGINT NOT NULL,
    digest BINARY(32) NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (user_id),
    KEY by_digest (digest),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS api_keys (
    digest BINARY(32) NOT NULL,
    id BIGINT NOT NULL AUTO_INCREMENT,
    user_id BIGINT NOT NULL,
    name VARCHAR(100) NOT NULL,
    key_start VARCHAR(8) NOT NULL,
    can_write TINYINT NOT NULL,
    created_at BIGINT NOT NULL,
    last_used_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (digest),
    UNIQUE KEY by_id (id),
    KEY by_user (user_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- `digest` is keyed, since a token of 40 bits could be found again from a plain hash.
-- `sealed` is the encrypted token. Revoking empties it and keeps the row, so that the next import
-- does not bring the token back.
CREATE TABLE IF NOT EXISTS yourls_tokens (
    user_id BIGINT NOT NULL,
    yourls_name VARBINARY(255) NOT NULL,
    formula TINYINT NOT NULL,
    digest BINARY(32) NOT NULL,
    sealed VARBINARY(100),
    PRIMARY KEY (user_id, yourls_name, formula),
    KEY by_digest (digest)
) ENGINE = InnoDB;
