CREATE TABLE elicit_notes (
    version bigint NOT NULL,
    weight bigint NOT NULL,
    expires_at_ms bigint NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    note_key bytea NOT NULL,
    subject_hash text COLLATE "C" NOT NULL,
    topic bytea,
    body text NOT NULL,
    PRIMARY KEY (note_key, namespace)
);
CREATE INDEX elicit_notes_topic ON elicit_notes (topic, namespace) WHERE topic IS NOT NULL;
CREATE INDEX elicit_notes_expiry ON elicit_notes (namespace, expires_at_ms) WHERE length(namespace) > 0;

-- What each principal's records and notes weigh. A record weighs its bytes, and 256 more. Its key picks one of
-- several shards, so that a principal's writes seldom wait for each other's commits.
-- Every write locks its rows of `elicit_usage` first and then these, in order, so that none deadlocks.
-- Triggers fire in the order of their names.
CREATE TABLE elicit_shares (
    bytes bigint NOT NULL,
    shard integer NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    subject_hash text COLLATE "C" NOT NULL,
    PRIMARY KEY (subject_hash, namespace, shard)
) WITH (fillfactor = 50);

CREATE FUNCTION elicit_shard(key bytea) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT get_byte(key, 0) % 16';

CREATE FUNCTION elicit_weigh(of_namespace text, of_subject text, of_shard integer, more_bytes bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    total bigint;
BEGIN
    INSERT INTO elicit_shares AS share VALUES (more_bytes, of_shard, of_namespace, of_subject)
    ON CONFLICT (subject_hash, namespace, shard) DO UPDATE SET bytes = share.bytes + more_bytes
    RETURNING bytes INTO total;
    IF total <= 0 THEN
        DELETE FROM elicit_shares WHERE subject_hash = of_subject AND namespace = of_namespace AND shard = of_shard;
    END IF;
END $$;

CREATE FUNCTION elicit_record_weighed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    growth bigint := CASE TG_OP
        WHEN 'INSERT' THEN 256 + length(NEW.action) + octet_length(NEW.fields)
        ELSE coalesce(length(NEW.answer), 0) - coalesce(length(OLD.answer), 0)
    END;
BEGIN
    IF growth <> 0 THEN
        PERFORM elicit_weigh(NEW.namespace, NEW.subject_hash, elicit_shard(NEW.id_digest), growth);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_weighed AFTER INSERT OR UPDATE OF answer ON elicit_records
    FOR EACH ROW EXECUTE FUNCTION elicit_record_weighed();

CREATE FUNCTION elicit_records_unweighed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM elicit_weigh(
        namespace, subject_hash, shard,
        -sum(256 + length(action) + octet_length(fields) + coalesce(length(answer), 0))
    ) FROM removed, elicit_shard(id_digest) AS shard
    GROUP BY namespace, subject_hash, shard ORDER BY subject_hash, shard;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_unweighed AFTER DELETE ON elicit_records REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION elicit_records_unweighed();

-- After the triggers, whose lock keeps instances that are still running from writing in between.
INSERT INTO elicit_shares
SELECT sum(256 + length(action) + octet_length(fields) + coalesce(length(answer), 0)), shard, namespace, subject_hash
FROM elicit_records, elicit_shard(id_digest) AS shard GROUP BY namespace, subject_hash, shard;

CREATE FUNCTION elicit_note_written() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    growth bigint := NEW.weight - coalesce(OLD.weight, 0);
BEGIN
    IF TG_OP = 'UPDATE' THEN
        PERFORM elicit_count(NEW.namespace, 4, 0, growth);
    END IF;
    PERFORM elicit_weigh(NEW.namespace, NEW.subject_hash, elicit_shard(NEW.note_key), growth);
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_written AFTER INSERT OR UPDATE OF weight ON elicit_notes
    FOR EACH ROW EXECUTE FUNCTION elicit_note_written();

CREATE FUNCTION elicit_notes_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM elicit_count(namespace, 4, -count(*), -sum(weight)::bigint) FROM removed GROUP BY namespace;
    PERFORM elicit_weigh(namespace, subject_hash, shard, -sum(weight)::bigint)
    FROM removed, elicit_shard(note_key) AS shard
    GROUP BY namespace, subject_hash, shard ORDER BY subject_hash, shard;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_removed AFTER DELETE ON elicit_notes REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION elicit_notes_removed();

-- Tells the other instances of a decision that a dialog waits for. The digest gives no link away.
CREATE FUNCTION elicit_record_decided() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('elicit_decided', encode(NEW.id_digest, 'hex'));
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_decided AFTER UPDATE OF state ON elicit_records
    FOR EACH ROW WHEN (OLD.state = 1 AND NEW.state <> 1 AND NEW.kind <> 1)
    EXECUTE FUNCTION elicit_record_decided();

-- The triggers above make instances that are still running write to the new tables. So whoever has a right on the
-- records gets it on those too, in this same transaction.
DO $$
DECLARE
    held record;
BEGIN
    FOR held IN
        SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS holder
        FROM pg_class, aclexplode(relacl) WHERE oid = 'elicit_records'::regclass
    LOOP
        EXECUTE format('GRANT %s ON elicit_notes, elicit_shares TO %s', held.privilege_type, held.holder);
    END LOOP;
END $$;
