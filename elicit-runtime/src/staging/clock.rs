//! Staging counts time in milliseconds.

use std::time::{Duration, SystemTime};

pub(crate) fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

pub(super) fn system_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis)
}
