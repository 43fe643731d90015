//! What the shared logic needs of a database: a way to run SQL, and the few things that differ.

use std::{future::poll_fn, time::Duration};

use sqlx::{
    ColumnIndex, Database, Decode, Either, Encode, Executor, IntoArguments, Pool, Row, Type,
    error::DatabaseError,
};

use super::statements::Statements;
use crate::staging::store::{Digest, Reply};

/// What sets one database apart.
pub(super) trait Dialect: Driver {
    const SQL: Statements;
    /// Begins a transaction that no other instance's migration overlaps.
    const BEGIN_MIGRATION: &'static str;
    /// Gives a row if the table `elicit_meta` exists.
    const FIND_META: &'static str;
    /// The script that leads to each format version, from version 1 on.
    const MIGRATIONS: &'static [&'static str];
    /// How many writes one store lets through at a time.
    const WRITERS: usize;

    /// The parameter that makes a write give up when `left` has passed.
    fn deadline(left: Duration) -> u64;

    fn rows_changed(result: &Self::QueryResult) -> u64;

    /// Whether this error code means that a statement did nothing because another was in its way.
    fn is_contention(code: &str) -> bool;

    /// What to tell the host about this error code, if it means that the pool may not write.
    fn remedy(code: &str) -> Option<&'static str>;

    /// As [`Store::listen`](crate::staging::Store::listen).
    fn listen<'a>(_: &'a Pool<Self>, _decided: &'a (dyn Fn(Digest) + Sync)) -> Reply<'a, ()> {
        Reply::Now(Ok(()))
    }
}

pub(super) fn lost_a_race<DB: Dialect>(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(DatabaseError::code);
    code.is_some_and(|code| DB::is_contention(&code))
}

/// What a statement gave. A count of changes costs the database less than a `RETURNING` does.
pub(super) struct Executed<DB: Database> {
    pub rows: Vec<DB::Row>,
    result: DB::QueryResult,
}

impl<DB: Dialect> Executed<DB> {
    pub(super) fn changed_a_row(&self) -> bool {
        DB::rows_changed(&self.result) > 0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Param<'a> {
    Int(Option<i64>),
    Text(&'a str),
    Bytes(Option<&'a [u8]>),
}

macro_rules! params {
    ($($value:ident: $from:ty => $param:expr,)*) => {$(
        impl<'a> From<$from> for Param<'a> {
            fn from($value: $from) -> Self {
                $param
            }
        }
    )*};
}

params! {
    number: i64 => Self::Int(Some(number)),
    number: u64 => i64::try_from(number).unwrap_or(i64::MAX).into(),
    number: usize => (number as u64).into(),
    text: &'a str => Self::Text(text),
    bytes: &'a [u8] => Self::Bytes(Some(bytes)),
    digest: &'a Digest => digest.as_bytes()[..].into(),
}

/// States the bounds of sqlx once, so that no other code has to repeat them.
pub(super) trait Driver: Database {
    /// Runs one statement to its end. Stopping at the first row would miss a failed commit.
    fn fetch(
        connection: &mut Self::Connection,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> impl Future<Output = sqlx::Result<Executed<Self>>> + Send;

    fn run_script(
        connection: &mut Self::Connection,
        script: &'static str,
    ) -> impl Future<Output = sqlx::Result<Self::QueryResult>> + Send;

    fn int(row: &Self::Row, column: usize) -> sqlx::Result<i64>;
    fn text(row: &Self::Row, column: usize) -> sqlx::Result<String>;
    fn bytes(row: &Self::Row, column: usize) -> sqlx::Result<Option<Vec<u8>>>;
}

impl<DB: Database> Driver for DB
where
    for<'a> &'a mut DB::Connection: Executor<'a, Database = DB>,
    DB::Arguments: IntoArguments<DB>,
    usize: ColumnIndex<DB::Row>,
    for<'a> i64: Decode<'a, DB> + Type<DB>,
    for<'a> String: Decode<'a, DB> + Type<DB>,
    for<'a> Vec<u8>: Decode<'a, DB> + Type<DB>,
    for<'a> Option<i64>: Encode<'a, DB>,
    for<'a> &'a str: Encode<'a, DB> + Type<DB>,
    for<'a> Option<&'a [u8]>: Encode<'a, DB> + Type<DB>,
{
    fn fetch(
        connection: &mut DB::Connection,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> impl Future<Output = sqlx::Result<Executed<DB>>> + Send {
        let mut query = sqlx::query::<DB>(sql);
        for &param in params {
            query = match param {
                Param::Int(number) => query.bind(number),
                Param::Text(text) => query.bind(text),
                Param::Bytes(bytes) => query.bind(bytes),
            };
        }
        let mut steps = connection.fetch_many(query);
        async move {
            let mut executed = Executed { rows: Vec::new(), result: DB::QueryResult::default() };
            while let Some(step) = poll_fn(|context| steps.as_mut().poll_next(context)).await {
                match step? {
                    Either::Left(result) => executed.result = result,
                    Either::Right(row) => executed.rows.push(row),
                }
            }
            Ok(executed)
        }
    }

    fn run_script(
        connection: &mut DB::Connection,
        script: &'static str,
    ) -> impl Future<Output = sqlx::Result<DB::QueryResult>> + Send {
        connection.execute(sqlx::raw_sql(script))
    }

    fn int(row: &DB::Row, column: usize) -> sqlx::Result<i64> {
        row.try_get(column)
    }

    fn text(row: &DB::Row, column: usize) -> sqlx::Result<String> {
        row.try_get(column)
    }

    fn bytes(row: &DB::Row, column: usize) -> sqlx::Result<Option<Vec<u8>>> {
        row.try_get(column)
    }
}
