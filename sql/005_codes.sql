-- What the counter and pool strategies share between workers.

-- One row: how many numbers have been leased.
CREATE TABLE IF NOT EXISTS code_counter (
    id TINYINT NOT NULL,
    leased BIGINT NOT NULL,
    PRIMARY KEY (id)
) ENGINE = InnoDB;

-- Codes made ahead of need, a batch in each row. A row for each code would hand them out in key
-- order, and one code would then give away its neighbours.
CREATE TABLE IF NOT EXISTS code_pool (
    alphabet TINYINT NOT NULL,
    length TINYINT NOT NULL,
    id BIGINT NOT NULL, -- random
    codes MEDIUMBLOB NOT NULL, -- separated by spaces
    PRIMARY KEY (alphabet, length, id)
) ENGINE = InnoDB;
