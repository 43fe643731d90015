CREATE TABLE elicit_meta (version INTEGER NOT NULL, store_id BLOB NOT NULL) STRICT;

CREATE TABLE elicit_records (
    namespace TEXT NOT NULL, id_digest BLOB NOT NULL, subject_hash TEXT NOT NULL,
    kind INTEGER NOT NULL, state INTEGER NOT NULL, expires_at_ms INTEGER NOT NULL, dialog BLOB,
    action BLOB NOT NULL, fields TEXT NOT NULL, answer BLOB,
    PRIMARY KEY (namespace, id_digest)
) STRICT;
CREATE INDEX elicit_records_expiry ON elicit_records (namespace, expires_at_ms);
CREATE INDEX elicit_records_pending ON elicit_records (namespace, subject_hash, expires_at_ms)
    WHERE state = 1;

CREATE TABLE elicit_nonces (
    namespace TEXT NOT NULL, nonce BLOB NOT NULL,
    budget INTEGER NOT NULL, expires_at_ms INTEGER NOT NULL,
    PRIMARY KEY (namespace, nonce)
) STRICT;
CREATE INDEX elicit_nonces_expiry ON elicit_nonces (namespace, expires_at_ms);

-- Running totals. With only one writer at a time, one row for each budget is enough.
CREATE TABLE elicit_usage (
    namespace TEXT NOT NULL, budget INTEGER NOT NULL,
    items INTEGER NOT NULL, bytes INTEGER NOT NULL,
    PRIMARY KEY (namespace, budget)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER elicit_record_added AFTER INSERT ON elicit_records BEGIN
    INSERT INTO elicit_usage
    VALUES (new.namespace, 0, 1, length(new.action) + octet_length(new.fields))
    ON CONFLICT DO UPDATE SET items = items + 1, bytes = bytes + excluded.bytes;
END;

CREATE TRIGGER elicit_answer_changed AFTER UPDATE OF answer ON elicit_records
WHEN length(new.answer) IS NOT length(old.answer) BEGIN
    UPDATE elicit_usage
    SET bytes = bytes + coalesce(length(new.answer), 0) - coalesce(length(old.answer), 0)
    WHERE namespace = new.namespace AND budget = 0;
END;

CREATE TRIGGER elicit_record_removed AFTER DELETE ON elicit_records BEGIN
    UPDATE elicit_usage
    SET items = items - 1,
        bytes = bytes - length(old.action) - octet_length(old.fields) - coalesce(length(old.answer), 0)
    WHERE namespace = old.namespace AND budget = 0;
END;

CREATE TRIGGER elicit_nonce_added AFTER INSERT ON elicit_nonces BEGIN
    INSERT INTO elicit_usage VALUES (new.namespace, new.budget, 1, 0)
    ON CONFLICT DO UPDATE SET items = items + 1;
END;

CREATE TRIGGER elicit_nonce_removed AFTER DELETE ON elicit_nonces BEGIN
    UPDATE elicit_usage SET items = items - 1
    WHERE namespace = old.namespace AND budget = old.budget;
END;
