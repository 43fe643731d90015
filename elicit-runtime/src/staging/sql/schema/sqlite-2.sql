CREATE TABLE elicit_notes (
    namespace TEXT NOT NULL, note_key BLOB NOT NULL, subject_hash TEXT NOT NULL, topic BLOB,
    version INTEGER NOT NULL, weight INTEGER NOT NULL, expires_at_ms INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (namespace, note_key)
) STRICT;
CREATE INDEX elicit_notes_expiry ON elicit_notes (namespace, expires_at_ms);
CREATE INDEX elicit_notes_topic ON elicit_notes (namespace, topic, expires_at_ms) WHERE topic IS NOT NULL;

-- What each principal's records and notes weigh. A record weighs its bytes, and 256 more.
CREATE TABLE elicit_shares (
    namespace TEXT NOT NULL, subject_hash TEXT NOT NULL, bytes INTEGER NOT NULL,
    PRIMARY KEY (namespace, subject_hash)
) STRICT, WITHOUT ROWID;

INSERT INTO elicit_shares
SELECT namespace, subject_hash, sum(256 + length(action) + octet_length(fields) + coalesce(length(answer), 0))
FROM elicit_records GROUP BY namespace, subject_hash;

CREATE TRIGGER elicit_share_emptied AFTER UPDATE ON elicit_shares WHEN new.bytes <= 0 BEGIN
    DELETE FROM elicit_shares WHERE namespace = new.namespace AND subject_hash = new.subject_hash;
END;

CREATE TRIGGER elicit_share_record_added AFTER INSERT ON elicit_records BEGIN
    INSERT INTO elicit_shares
    VALUES (new.namespace, new.subject_hash, 256 + length(new.action) + octet_length(new.fields))
    ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;
END;

CREATE TRIGGER elicit_share_answer_changed AFTER UPDATE OF answer ON elicit_records
WHEN length(new.answer) IS NOT length(old.answer) BEGIN
    UPDATE elicit_shares
    SET bytes = bytes + coalesce(length(new.answer), 0) - coalesce(length(old.answer), 0)
    WHERE namespace = new.namespace AND subject_hash = new.subject_hash;
END;

CREATE TRIGGER elicit_share_record_removed AFTER DELETE ON elicit_records BEGIN
    UPDATE elicit_shares
    SET bytes = bytes - 256 - length(old.action) - octet_length(old.fields) - coalesce(length(old.answer), 0)
    WHERE namespace = old.namespace AND subject_hash = old.subject_hash;
END;

CREATE TRIGGER elicit_note_added AFTER INSERT ON elicit_notes BEGIN
    INSERT INTO elicit_usage VALUES (new.namespace, 4, 1, new.weight)
    ON CONFLICT DO UPDATE SET items = items + 1, bytes = bytes + excluded.bytes;
    INSERT INTO elicit_shares VALUES (new.namespace, new.subject_hash, new.weight)
    ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;
END;

CREATE TRIGGER elicit_note_replaced AFTER UPDATE OF weight ON elicit_notes BEGIN
    UPDATE elicit_usage SET bytes = bytes + new.weight - old.weight
    WHERE namespace = new.namespace AND budget = 4;
    UPDATE elicit_shares SET bytes = bytes + new.weight - old.weight
    WHERE namespace = new.namespace AND subject_hash = new.subject_hash;
END;

CREATE TRIGGER elicit_note_removed AFTER DELETE ON elicit_notes BEGIN
    UPDATE elicit_usage SET items = items - 1, bytes = bytes - old.weight
    WHERE namespace = old.namespace AND budget = 4;
    UPDATE elicit_shares SET bytes = bytes - old.weight
    WHERE namespace = old.namespace AND subject_hash = old.subject_hash;
END;
