-- Links, and what is kept beside them so that no request scans.
-- Times are microseconds since 1970 in UTC. Every statement can be run twice.

-- `code` is the link's key: the code itself, or "-/HOST/CODE" on an extra domain.
-- `owner_id` is negated while a link is deleted, which keeps deleted links out of an owner's
-- stretch of the index and in one of their own. It is 0 in the rows that only point to an alias.
CREATE TABLE IF NOT EXISTS links (
    code VARBINARY(660) NOT NULL,
    kind TINYINT NOT NULL DEFAULT 0,
    owner_id BIGINT NOT NULL,
    generation INT UNSIGNED NOT NULL DEFAULT 0,
    url TEXT NOT NULL,
    title VARCHAR(500) NOT NULL DEFAULT '',
    tags VARCHAR(1600) NOT NULL DEFAULT '', -- one a line
    created_at BIGINT NOT NULL,
    edited_at BIGINT,
    expires_at BIGINT,
    deleted_at BIGINT,
    used_clicks BIGINT NOT NULL DEFAULT 0,
    controls MEDIUMTEXT, -- JSON; NULL for a plain link
    PRIMARY KEY (code),
    KEY by_owner (owner_id, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A link gets its row here from its first click or from the indexer, whichever is first.
-- `owner_id` and `created_at` are copies of those in `links`, sign and all.
CREATE TABLE IF NOT EXISTS link_totals (
    code VARBINARY(660) NOT NULL,
    owner_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    clicks BIGINT NOT NULL DEFAULT 0,
    bot_clicks BIGINT NOT NULL DEFAULT 0,
    last_clicked_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (code),
    KEY by_clicks (owner_id, clicks, created_at)
) ENGINE = InnoDB;

-- Sums over an owner's live links (tag '') and over those with each tag. Writers spread over
-- slots so that no row is hot; readers add the slots up.
CREATE TABLE IF NOT EXISTS owner_totals (
    owner_id BIGINT NOT NULL,
    tag VARBINARY(600) NOT NULL,
    slot TINYINT NOT NULL,
    links BIGINT NOT NULL,
    clicks BIGINT NOT NULL,
    bot_clicks BIGINT NOT NULL,
    PRIMARY KEY (owner_id, tag, slot)
) ENGINE = InnoDB;

-- Finds links by word, tag, state or destination; the first byte of `term` says which.
-- Owner 0 holds the terms that span all owners.
CREATE TABLE IF NOT EXISTS link_terms (
    owner_id BIGINT NOT NULL,
    term VARBINARY(64) NOT NULL,
    sorted_at BIGINT NOT NULL,
    code VARBINARY(660) NOT NULL,
    PRIMARY KEY (owner_id, term, sorted_at, code)
) ENGINE = InnoDB;

-- Links whose terms are still to be written.
CREATE TABLE IF NOT EXISTS index_backlog (
    owner_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    code VARBINARY(660) NOT NULL,
    url_hash INT UNSIGNED NOT NULL, -- lets a search by destination pass over the rest unread
    PRIMARY KEY (owner_id, created_at, code)
) ENGINE = InnoDB;

-- Changes that Memcached may not have heard of. A row is of no use after `expires_at`, when the
-- stale entry has run out by itself.
CREATE TABLE IF NOT EXISTS cache_outbox (
    expires_at BIGINT NOT NULL,
    code VARBINARY(660) NOT NULL,
    PRIMARY KEY (expires_at, code)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS idempotency_keys (
    owner_id BIGINT NOT NULL,
    key_digest BINARY(32) NOT NULL,
    request_digest BINARY(32) NOT NULL,
    answer LONGBLOB NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (owner_id, key_digest),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB;

-- The link that "reuse" last gave for a destination. Racing requests queue on its row.
CREATE TABLE IF NOT EXISTS reused_destinations (
    owner_id BIGINT NOT NULL,
    digest BINARY(32) NOT NULL,
    code VARBINARY(660) NOT NULL,
    PRIMARY KEY (owner_id, digest)
) ENGINE = InnoDB;
