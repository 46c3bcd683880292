//! File names. All are lower-case ASCII that any file system, bucket or CI artifact takes.

use crate::model::protocol::{ErrorCode, Identifier, Key, ListKind, Verb};
use sha2::{Digest, Sha256};

pub const LEDGER: &str = "ledger.jsonl";
pub const PENDING: &str = "ledger.pending.jsonl";
pub const PAGE: &str = "index.html";
pub const STATIC_REPOSITORY: &str = "static-repository.xml";
pub const HTACCESS: &str = ".htaccess";
/// What hosts serve as it lies, beside the endpoint.
pub const PUBLIC: [&str; 4] = [PAGE, LEDGER, PENDING, STATIC_REPOSITORY];

pub const HOSTS: &str = "hosts";
pub const SETTINGS: &str = "hosts/site.json";
pub const PLAIN_MAP: &str = "hosts/plain-map.json";

/// The folder that the rules read from. The paths below are relative to it.
pub const DATA: &str = "oai-data";
pub const ITEM_LOOKUP: &str = "lookup/items.xml";
pub const LIST_LOOKUP: &str = "lookup/lists.xml";
pub const TOKEN_LOOKUP: &str = "lookup/tokens.xml";

/// A local identifier of this shape names its file, so that servers can find it without a look-up.
/// Its last character names the folder.
pub const PLAIN_ID: (&str, &str) = ("[a-z0-9_.-]{0,79}", "[a-z0-9]");

/// The first hexadecimal digits of SHA-256, which every edge runtime can compute.
pub fn digest(text: &str, digits: usize) -> String {
    let hash = Sha256::digest(text);
    hash.iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .take(digits)
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub fn verb(verb: Verb) -> String {
    format!("verbs/{}.xml", verb.name().to_lowercase())
}

pub fn error(code: ErrorCode) -> String {
    format!("errors/{}.xml", code.name().to_lowercase())
}

pub fn selector(prefix: &str, set: &str) -> String {
    [prefix, ":", set].concat()
}

pub fn list_name(selector: &str) -> String {
    digest(selector, 16)
}

pub fn list_index(list: &str) -> String {
    format!("lists/{list}/index.xml")
}

pub fn page(list: &str, kind: &str, cut: Option<Key>) -> String {
    match cut {
        Some(key) => format!("lists/{list}/{kind}-{key}.xml"),
        None => format!("lists/{list}/{kind}-first.xml"),
    }
}

pub fn plain_id<'a>(identifier: &'a str, repository: &str) -> Option<&'a str> {
    let is_plain = |local: &&str| {
        let alphanumeric = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        let inner = |byte: &u8| alphanumeric(byte) || b"_.-".contains(byte);
        local.len() <= 80
            && local.as_bytes().iter().all(inner)
            && local.as_bytes().last().is_some_and(alphanumeric)
    };
    Identifier::local_part(identifier, repository).filter(is_plain)
}

pub fn item(identifier: &str, repository: &str) -> String {
    match plain_id(identifier, repository) {
        Some(local) => ["items/", &local[local.len() - 1..], "/id-", local, ".xml"].concat(),
        None => {
            let name = digest(identifier, 24);
            ["items/", &name[..1], "/", &name, ".xml"].concat()
        }
    }
}

/// Named by its content, so that it can be uploaded before anything points to it.
pub fn part(text: &str) -> String {
    let name = blake3::hash(text.as_bytes()).to_hex();
    format!("parts/{}/{}.xml", &name[..1], &name[..24])
}

/// For `--plain`: the records strictly between two stamps, where none means no bound.
pub fn window(list: &str, kind: ListKind, after: Option<u64>, before: Option<u64>) -> String {
    let bound = |stamp: Option<u64>, open: &str| {
        stamp.map_or(open.to_owned(), |digits| format!("{digits:014}"))
    };
    format!(
        "windows/{list}/{}-{}-{}.xml",
        kind.letter(),
        bound(after, "start"),
        bound(before, "end")
    )
}

pub fn tail(token: &str) -> String {
    format!("tails/{token}.xml")
}

/// For `--plain`. Without a prefix, the item's list of formats.
pub fn finished_item(identifier: &str, prefix: Option<&str>) -> String {
    format!(
        "records/{}-{}.xml",
        digest(identifier, 24),
        prefix.map_or("formats".into(), |prefix| digest(prefix, 8))
    )
}

/// Whether a site could hold this path. A ledger can name no other file for removal.
pub fn is_ours(path: &str) -> bool {
    let is_name = |name: &str| {
        !name.starts_with('.')
            && !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    match path.split_once('/') {
        Some((DATA | HOSTS, rest)) => rest.split('/').all(is_name),
        _ => [PAGE, STATIC_REPOSITORY, HTACCESS].contains(&path),
    }
}

pub fn is_data(path: &str) -> bool {
    path.strip_prefix(DATA).is_some_and(|rest| rest.starts_with('/'))
}

pub fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("xml") => "text/xml; charset=utf-8",
        Some("html") => "text/html; charset=utf-8",
        Some("json") => "application/json",
        _ => "text/plain; charset=utf-8",
    }
}
