//! The SQL of every operation. Each is one statement, and reaches its rows through an index.
//!
//! `$1` is always the namespace. Every write keeps the totals in `elicit_usage` and `elicit_shares`,
//! so no limit needs a count of the table.

pub(super) struct Statements {
    pub insert: &'static str,
    pub why_not_inserted: &'static str,
    pub get: &'static str,
    /// A compare-and-set that changes only the state, and so spares an index and the totals.
    pub set_state: &'static str,
    pub set_all: &'static str,
    pub settled: &'static str,
    pub claim: &'static str,
    pub why_not_claimed: &'static str,
    pub note: &'static str,
    pub notes: &'static str,
    pub add_note: &'static str,
    pub replace_note: &'static str,
    pub why_not_written: &'static str,
    pub sweep_records: &'static str,
    pub sweep_nonces: &'static str,
    pub sweep_notes: &'static str,
}

/// Makes the [`Statements`] of a dialect from three macros of its own:
///
/// - `in_time!(parameter)` is a condition of every write, which holds only before its deadline.
/// - `one_row!(table and columns, values, last value, budget, bytes, condition)` inserts a row if the
///   condition holds, and has it counted. On a taken key it does nothing, or fails as not unique.
/// - `among!(clauses)` is a condition that holds for the rows that a `FROM` and its clauses find,
///   except those that another sweeper has taken.
macro_rules! statements {
    () => {
        Statements {
            insert: one_row!(
                "elicit_records (namespace, id_digest, subject_hash, kind, state, action, fields, expires_at_ms)",
                "$1, $2, $3, $9, 1, $10, $11", "$12",
                "0", "octet_length($10) + octet_length($11)",
                concat!(statements!(within_quota), " AND ", statements!(record_fits), " AND ", in_time!("$13"))
            ),
            why_not_inserted: concat!(
                "SELECT CASE WHEN EXISTS (SELECT 1 FROM ", statements!(the_record), ") THEN 'duplicate'
                WHEN NOT ", statements!(within_quota), " THEN 'quota'
                WHEN NOT ", statements!(record_fits), " THEN 'full' ELSE 'none' END"
            ),
            get: concat!("SELECT ", statements!(record_columns), " FROM ", statements!(the_record)),
            set_state: concat!(
                "UPDATE elicit_records SET state = coalesce($8, state)
                WHERE ", statements!(admitted),
                " AND ", in_time!("$9"), " RETURNING ", statements!(record_columns)
            ),
            // `$12` is null unless there is an answer to make room for.
            set_all: concat!(
                "UPDATE elicit_records SET
                    dialog = coalesce($7, dialog),
                    state = coalesce($8, state),
                    expires_at_ms = CASE WHEN expires_at_ms < $9 THEN $9 ELSE expires_at_ms END,
                    answer = CASE WHEN $10 = 1 THEN answer ELSE $11 END
                WHERE ", statements!(admitted),
                " AND ", statements!(usage "0", "coalesce(sum(bytes), 0) <= $12"), " IS NOT FALSE
                AND ", in_time!("$13"), " RETURNING ", statements!(record_columns)
            ),
            // `$2` is the keys, end to end: one statement serves any number of them.
            settled: "WITH RECURSIVE starts (at) AS (
                    SELECT 1 UNION ALL SELECT at + 32 FROM starts WHERE at + 32 < length($2)
                )
                SELECT substr($2, at, 32) FROM starts
                WHERE length($2) > 0 AND (
                    SELECT state = 1 AND expires_at_ms > $3 FROM elicit_records
                    WHERE namespace = $1 AND id_digest = substr($2, at, 32)
                ) IS NOT TRUE",
            claim: one_row!(
                "elicit_nonces (namespace, nonce, budget, expires_at_ms)", "$1, $2, $3", "$5", "$3", "0",
                concat!(statements!(usage "$3", "coalesce(sum(items), 0) < $4"), " AND ", in_time!("$6"))
            ),
            why_not_claimed:
                "SELECT 'duplicate' FROM elicit_nonces WHERE namespace = $1 AND nonce = $2",
            note: concat!("SELECT ", statements!(note_columns), " FROM ", statements!(the_note)),
            notes: concat!(
                "SELECT ", statements!(note_columns),
                " FROM elicit_notes WHERE namespace = $1 AND topic = $2 AND expires_at_ms > $3"
            ),
            add_note: one_row!(
                "elicit_notes (namespace, note_key, subject_hash, version, weight, topic, body, expires_at_ms)",
                "$1, $2, $3, $6, $7, $8, $9", "$10", "4", "$7",
                concat!(
                    statements!(note_within_share "0"), " AND ", statements!(note_fits "0"), " AND ", in_time!("$11")
                )
            ),
            replace_note: concat!(
                "UPDATE elicit_notes SET version = $6, weight = $7, topic = $8, body = $9, expires_at_ms = $10
                WHERE namespace = $1 AND note_key = $2 AND subject_hash = $3 AND version = $6 - 1
                AND ($7 <= weight OR ", statements!(note_within_share "weight"),
                " AND ", statements!(note_fits "weight"), ") AND ", in_time!("$11")
            ),
            why_not_written: concat!(
                "SELECT CASE WHEN coalesce(
                    (SELECT subject_hash <> $3 OR version <> $6 - 1 FROM ", statements!(the_note), "), $6 <> 1
                ) THEN 'duplicate'
                WHEN $7 <= ", statements!(held_weight), " THEN 'none'
                WHEN NOT ", statements!(note_within_share statements!(held_weight)), " THEN 'quota'
                WHEN NOT ", statements!(note_fits statements!(held_weight)), " THEN 'full' ELSE 'none' END"
            ),
            sweep_records: statements!(sweep "elicit_records"),
            sweep_nonces: statements!(sweep "elicit_nonces"),
            sweep_notes: statements!(sweep "elicit_notes"),
        }
    };
    (record_columns) => {
        "subject_hash, kind, state, action, fields, answer, dialog, expires_at_ms"
    };
    (the_record) => {
        "elicit_records WHERE namespace = $1 AND id_digest = $2"
    };
    // Matching on the whole code keeps a damaged one from passing on one of its bits.
    (admitted) => {
        "namespace = $1 AND id_digest = $2 AND subject_hash = $3
        AND kind = nullif(kind & $4, 0) AND state = nullif(state & $5, 0)
        AND coalesce(expires_at_ms > $6, TRUE) AND coalesce(dialog = $7, TRUE)"
    };
    (within_quota) => {
        concat!(
            "((SELECT count(*) < $5 FROM elicit_records
            WHERE namespace = $1 AND subject_hash = $3 AND state = 1 AND expires_at_ms > $4)
            AND ", statements!(share), " <= $8)"
        )
    };
    (share) => {
        "coalesce((SELECT sum(bytes) FROM elicit_shares WHERE namespace = $1 AND subject_hash = $3), 0)"
    };
    (note_columns) => {
        "subject_hash, topic, version, body, expires_at_ms, note_key"
    };
    (the_note) => {
        "elicit_notes WHERE namespace = $1 AND note_key = $2"
    };
    // `$4` and `$5` are the most that the share and the namespace may hold besides this note.
    (note_within_share $held:expr) => {
        concat!("(", statements!(share), " - ", $held, " <= $4)")
    };
    (note_fits $held:expr) => {
        concat!("(", statements!(usage "4", "coalesce(sum(bytes), 0)"), " - ", $held, " <= $5)")
    };
    (held_weight) => {
        concat!("coalesce((SELECT weight FROM ", statements!(the_note), "), 0)")
    };
    (record_fits) => {
        statements!(usage "0", "coalesce(sum(items), 0) < $6 AND coalesce(sum(bytes), 0) <= $7")
    };
    (usage $budget:literal, $test:literal) => {
        concat!("(SELECT ", $test, " FROM elicit_usage WHERE namespace = $1 AND budget = ", $budget, ")")
    };
    // The test of the namespace's length opens the expiry index of PostgreSQL's schema.
    (sweep $table:literal) => {
        concat!(
            "DELETE FROM ", $table, " WHERE ",
            among!(concat!(
                "FROM ", $table, " WHERE namespace = $1 AND length(namespace) > 0
                AND expires_at_ms <= $2 ORDER BY expires_at_ms LIMIT $3"
            )),
            " RETURNING 1"
        )
    };
}

pub(super) use statements;
