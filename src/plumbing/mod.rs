//! What any program needs. Nothing here knows of archives.

pub mod gzip;

pub mod http;
pub mod http_server;
pub mod local;
pub mod markup;
pub mod packed;
pub mod pattern;
pub mod permissions;
pub mod picture;
pub mod progress;
pub mod remote;
pub mod save;
pub mod spool;
pub mod template;
pub mod upload;
pub mod xml;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Another thread's panic is reported where it happens, and need not spread.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
