-- Click history and breakdowns, and the markers that make a fold count once.
-- `day` counts UTC days since 1970. store/click_day.c packs `quarters` and `breakdowns`.

CREATE TABLE IF NOT EXISTS link_days (
    code VARBINARY(660) NOT NULL,
    day INT NOT NULL,
    quarters BLOB NOT NULL,
    breakdowns BLOB NOT NULL,
    PRIMARY KEY (code, day),
    KEY by_day (day)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The same for an owner's live links (tag '') and for those with each tag. `breakdowns` also
-- holds the day's top links.
CREATE TABLE IF NOT EXISTS scope_days (
    owner_id BIGINT NOT NULL,
    tag VARBINARY(600) NOT NULL,
    day INT NOT NULL,
    quarters BLOB NOT NULL,
    breakdowns BLOB NOT NULL,
    PRIMARY KEY (owner_id, tag, day),
    KEY by_day (day)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- How far a fold (0 totals, 1 history) has got in a journal segment: all that lies before byte
-- `done_to` is counted, and between there and `round_to`, the keys up to `last_key`.
-- `expires_at` is set once the segment is finished with.
CREATE TABLE IF NOT EXISTS click_markers (
    segment VARBINARY(32) NOT NULL,
    fold TINYINT NOT NULL,
    done_to INT NOT NULL,
    round_to INT NOT NULL,
    last_key VARBINARY(660) NOT NULL,
    expires_at BIGINT,
    PRIMARY KEY (segment, fold),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
