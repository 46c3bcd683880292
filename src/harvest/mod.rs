//! Talking to endpoints: importing another repository, and verifying a deployed site.

mod answer;

pub mod import;
pub mod verify;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

type Arguments<'a> = &'a [(&'a str, &'a str)];

fn query(arguments: Arguments) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    arguments
        .iter()
        .map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, RESERVED)))
        .collect::<Vec<_>>()
        .join("&")
}

/// Some providers have a query of their own in their base URL.
fn address(base_url: &str, query: &str) -> String {
    format!("{base_url}{}{query}", if base_url.contains('?') { '&' } else { '?' })
}
