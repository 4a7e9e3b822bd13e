-- What imports remember, so that they can be run again.

-- Rows of a file that had no code, by a digest of what they say, and the code that each was given.
CREATE TABLE IF NOT EXISTS imported_rows (
    owner_id BIGINT NOT NULL,
    digest BINARY(32) NOT NULL,
    code VARBINARY(660) NOT NULL,
    PRIMARY KEY (owner_id, digest)
) ENGINE = InnoDB;

-- Links that came from YOURLS. `source` tells one YOURLS from another, and `created_at` tells the
-- link from a later one with its code. `clicks` is how much of YOURLS's counter has been added,
-- and `last_click_id` how far its log has been folded.
CREATE TABLE IF NOT EXISTS yourls_links (
    code VARBINARY(660) NOT NULL,
    source BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    clicks BIGINT NOT NULL,
    last_click_id BIGINT NOT NULL,
    PRIMARY KEY (code)
) ENGINE = InnoDB;
