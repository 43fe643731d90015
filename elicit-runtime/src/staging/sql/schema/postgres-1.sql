CREATE TABLE elicit_meta (version bigint PRIMARY KEY, store_id bytea NOT NULL);

-- `action` and `answer` are UTF-8 in bytea, since text cannot hold NUL. JSON escapes it.
CREATE TABLE elicit_records (
    kind bigint NOT NULL,
    state bigint NOT NULL,
    expires_at_ms bigint NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    id_digest bytea NOT NULL,
    subject_hash text COLLATE "C" NOT NULL,
    dialog bytea,
    action bytea NOT NULL,
    fields text NOT NULL,
    answer bytea,
    -- Not the namespace first, or a plan made for an empty table may count a quota by walking it.
    PRIMARY KEY (id_digest, namespace)
);
CREATE INDEX elicit_records_pending ON elicit_records (namespace, subject_hash, expires_at_ms)
    WHERE state = 1;

CREATE TABLE elicit_nonces (
    budget bigint NOT NULL,
    expires_at_ms bigint NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    nonce bytea NOT NULL,
    PRIMARY KEY (nonce, namespace)
);

-- Every row meets this condition, but only the sweeper states it. That keeps a plan made for an empty
-- table from walking the whole namespace in these indexes for one key or one principal.
CREATE INDEX elicit_records_expiry ON elicit_records (namespace, expires_at_ms)
    WHERE length(namespace) > 0;
CREATE INDEX elicit_nonces_expiry ON elicit_nonces (namespace, expires_at_ms)
    WHERE length(namespace) > 0;

-- Running totals. A row stays locked until its writer commits, so each connection writes to a shard
-- of its own, as far as there are shards. Only the sum over a budget's shards means anything.
CREATE TABLE elicit_usage (
    namespace text COLLATE "C" NOT NULL,
    budget bigint NOT NULL,
    shard integer NOT NULL,
    items bigint NOT NULL,
    bytes bigint NOT NULL,
    PRIMARY KEY (namespace, budget, shard)
) WITH (fillfactor = 50);

CREATE FUNCTION elicit_count(of_namespace text, of_budget bigint, more_items bigint, more_bytes bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO elicit_usage AS usage
    VALUES (of_namespace, of_budget, pg_backend_pid() % 64, more_items, more_bytes)
    ON CONFLICT (namespace, budget, shard)
    DO UPDATE SET items = usage.items + more_items, bytes = usage.bytes + more_bytes;
END $$;

-- This is the hot path, so it tries a plain UPDATE before the call and its upsert.
CREATE FUNCTION elicit_record_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE elicit_usage SET items = items + 1, bytes = bytes + length(NEW.action) + octet_length(NEW.fields)
    WHERE namespace = NEW.namespace AND budget = 0 AND shard = pg_backend_pid() % 64;
    IF NOT FOUND THEN
        PERFORM elicit_count(NEW.namespace, 0, 1, length(NEW.action) + octet_length(NEW.fields));
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_added AFTER INSERT ON elicit_records
    FOR EACH ROW EXECUTE FUNCTION elicit_record_added();

CREATE FUNCTION elicit_answer_changed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    growth bigint := coalesce(length(NEW.answer), 0) - coalesce(length(OLD.answer), 0);
BEGIN
    IF growth <> 0 THEN
        PERFORM elicit_count(NEW.namespace, 0, 0, growth);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_changed AFTER UPDATE OF answer ON elicit_records
    FOR EACH ROW EXECUTE FUNCTION elicit_answer_changed();

CREATE FUNCTION elicit_records_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM elicit_count(
        namespace, 0, -count(*), -sum(length(action) + octet_length(fields) + coalesce(length(answer), 0))
    ) FROM removed GROUP BY namespace;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_removed AFTER DELETE ON elicit_records REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION elicit_records_removed();

CREATE FUNCTION elicit_nonce_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM elicit_count(NEW.namespace, NEW.budget, 1, 0);
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_added AFTER INSERT ON elicit_nonces
    FOR EACH ROW EXECUTE FUNCTION elicit_nonce_added();

CREATE FUNCTION elicit_nonces_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM elicit_count(namespace, budget, -count(*), 0)
    FROM removed GROUP BY namespace, budget ORDER BY budget;
    RETURN NULL;
END $$;
CREATE TRIGGER elicit_removed AFTER DELETE ON elicit_nonces REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT EXECUTE FUNCTION elicit_nonces_removed();
