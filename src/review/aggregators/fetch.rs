//! Fetches the records' links as an aggregator would, and says what each one holds.

use crate::model::values::Medium;
use crate::plumbing::http::Client;
use crate::plumbing::locked;
use crate::plumbing::progress::Progress;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// These three are Europeana's.
const REDIRECTS: u32 = 3;
const TO_CONNECT: Duration = Duration::from_secs(10);
const TO_ANSWER: Duration = Duration::from_secs(20);

const AT_ONCE_A_HOST: usize = 4;
const AT_ONCE: usize = 32;
/// A host that has failed to answer so often in a row is taken to be down.
const MOST_SILENCES: usize = 12;
/// A TIFF may say its size only at its end.
const MOST_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    Picture {
        pixels: u64,
    },
    /// A PDF or a recording; or a picture whose size cannot be read.
    File(Medium),
    Page,
    Other,
    /// With the reason.
    Broken(String),
}

pub struct Answer {
    pub found: Found,
    pub content_type: String,
    /// Until the first bytes came.
    pub delay: Duration,
}

/// By address.
pub type Fetched = HashMap<String, Answer>;

fn by_content(mut body: impl Read, content_type: &str) -> std::io::Result<Found> {
    let mut bytes = Vec::new();
    body.by_ref().take(16 << 10).read_to_end(&mut bytes)?;
    let media_type = infer::get(&bytes).map_or("", |kind| kind.mime_type());
    let medium = match Medium::of_media_type(media_type) {
        _ if bytes.is_empty() => return Ok(Found::Broken("it is empty".into())),
        _ if media_type == "text/html" => return Ok(Found::Page),
        None if content_type.contains("html") => return Ok(Found::Page),
        None => return Ok(Found::Other),
        Some(medium) => medium,
    };
    if medium != Medium::Image {
        return Ok(Found::File(medium));
    }
    loop {
        if let Ok(size) = imagesize::blob_size(&bytes) {
            return Ok(Found::Picture { pixels: size.width as u64 * size.height as u64 });
        }
        let more = bytes.len().min(MOST_BYTES.saturating_sub(bytes.len()));
        if body.by_ref().take(more as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(Found::File(medium));
        }
    }
}

/// Fails with the reason if the server gave no answer at all.
fn fetch_one(client: &Client, address: &str) -> Result<Answer, String> {
    let began = Instant::now();
    let (status, content_type, body) = client.open(address)?;
    let delay = began.elapsed();
    let found = match status {
        200..300 => {
            by_content(body, &content_type).unwrap_or_else(|error| Found::Broken(error.to_string()))
        }
        _ => Found::Broken(format!("HTTP {status}")),
    };
    Ok(Answer { found, content_type, delay })
}

/// The links of a host that seems to be down stay unchecked.
pub fn fetch(addresses: &BTreeSet<String>, progress: &dyn Progress) -> Fetched {
    progress.start_timed("Links", addresses.len() as u64);
    let mut by_host = BTreeMap::<_, Vec<_>>::new();
    for address in addresses {
        by_host.entry(address.split('/').nth(2).unwrap_or_default()).or_default().push(address);
    }
    // A lane is one host's links that follow each other.
    let lanes = by_host.values().flat_map(|own| own.chunks(own.len().div_ceil(AT_ONCE_A_HOST)));
    let (lanes, fetched) = (Mutex::new(lanes), Mutex::new(Fetched::new()));
    let client = Client::with_limits(REDIRECTS, TO_CONNECT, TO_ANSWER);
    let follow = |lane: &[&String]| {
        let mut silences = 0;
        for address in lane {
            let outcome = fetch_one(&client, address);
            let is_silence = outcome.as_ref().is_err_and(|reason| reason.contains("timeout"));
            silences = if is_silence { silences + AT_ONCE_A_HOST } else { 0 };
            let answer = outcome.unwrap_or_else(|reason| Answer {
                found: Found::Broken(reason),
                content_type: String::new(),
                delay: Duration::ZERO,
            });
            locked(&fetched).insert(address.to_string(), answer);
            progress.advance(1);
            if silences >= MOST_SILENCES {
                return;
            }
        }
    };
    std::thread::scope(|threads| {
        for _ in 0..AT_ONCE {
            threads.spawn(|| std::iter::from_fn(|| locked(&lanes).next()).for_each(follow));
        }
    });
    std::mem::take(&mut *locked(&fetched))
}
