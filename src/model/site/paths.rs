//! The names of a site's files, stated once: the routers of every host are filled in from here. All
//! are lower-case ASCII that any file system, bucket or CI artifact takes.

use crate::model::protocol::{ErrorCode, Identifier, Key, ListKind, Verb};
use crate::model::values::media_type_of;
use crate::plumbing::template::fill_in;
use regex::{Captures, Regex};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

pub const LEDGER: &str = "ledger.jsonl";
pub const PENDING: &str = "ledger.pending.jsonl";
pub const PAGE: &str = "index.html";
pub const STATIC_REPOSITORY: &str = "static-repository.xml";
pub const HTACCESS: &str = ".htaccess";
pub const PHP: &str = "index.php";
pub const SITEMAP: &str = "sitemap.xml";
/// What a site has beside its folders.
pub const AT_TOP: [&str; 7] = [LEDGER, PENDING, PAGE, SITEMAP, STATIC_REPOSITORY, HTACCESS, PHP];
pub const FOLDERS: [&str; 3] = [DATA, RECORDS, HOSTS];
/// What hosts serve as it lies, beside the endpoint.
pub const PUBLIC: [&str; 5] = [PAGE, SITEMAP, LEDGER, PENDING, STATIC_REPOSITORY];

/// No file has this name: the installed rules answer for it with their version.
pub const RULES_VERSION: &str = "rules-version";

pub const HOSTS: &str = "hosts";
pub const SETTINGS: &str = "hosts/site.json";
pub const PLAIN_MAP: &str = "hosts/plain-map.json";

/// The folder that the rules read from.
pub const DATA: &str = "oai-data";

/// The records' pages, and the lists and sitemaps that lead to them. Hosts serve them as they lie.
pub const RECORDS: &str = "records";
/// What follows that folder in the path of one of its files.
pub const IN_RECORDS: &str = "(?:[0-9a-f]/[a-z0-9-]*[0-9a-f]{12}[.]html|\
                              list-(?:all|[0-9a-f]+)[.]html|sitemap-[0-9a-f]+[.]xml)";
pub const LIST_OF_ALL: &str = "records/list-all.html";

/// Web servers list this folder, and serve its files as they lie.
pub const JOBS_FOLDER: &str = "oai-data/jobs/";
/// Left by a job that lost its claim while it was writing. The next publish then reads every file.
pub const OVERTAKEN: &str = "oai-data/jobs/0000000000000000.json";
/// Every host serves this one's files as they lie.
pub const CATALOGUE_FOLDER: &str = "oai-data/page/";
/// Likewise, each with the type that its ending stands for.
pub const SCANS_FOLDER: &str = "oai-data/scans/";
/// The archive's logo goes as a scan does, of an item that no identifier stands for.
pub const LOGO: &str = "oai-data/scans/0/0000000000000000-1.jpg";
pub const SMALL_LOGO: &str = "oai-data/scans/0/0000000000000000-1-small.jpg";
/// Lists the scans that have been sent since the ledger was written.
pub const SCANS_SENT: &str = "oai-data/scans-sent.json";

/// What a file is to those that point to it, which decides when a deploy puts it in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Its name stands for its content, so it can go before anything points to it.
    Unchanging,
    /// No harvester reads it, so it can go first, and the catalogue's own file with the items.
    CataloguePart,
    /// A page of a list, to which tokens lead.
    Page,
    /// What GetRecord and ListMetadataFormats say of one item.
    Item,
    /// Leads to a list's pages.
    ListIndex,
    /// Leads to lists, pages and items.
    LookUp,
    /// Nothing is reached through it.
    #[default]
    Other,
}

/// One kind of file in the data folder.
#[derive(Clone, Copy)]
pub struct FileKind {
    role: Role,
    /// Relative to the data folder, with `{placeholders}`.
    pub pattern: &'static str,
}

macro_rules! file_kinds {
    ($($name:ident: $role:ident, $pattern:literal;)*) => {
        $(pub const $name: FileKind = FileKind { role: Role::$role, pattern: $pattern };)*
        /// Each under the name by which the hosts' templates know it.
        pub const FILE_KINDS: &[(&str, FileKind)] = &[$((stringify!($name), $name)),*];
    };
}

file_kinds! {
    PLAIN_ITEM: Item, "items/{last character}/id-{id}.xml";
    HASHED_ITEM: Item, "items/{first digit}/{digest}.xml";
    LIST_INDEX: ListIndex, "lists/{list}/index.xml";
    LIST_PAGE: Page, "lists/{list}/{kind}-{key}.xml";
    PART: Unchanging, "parts/{first digit}/{digest}.xml";
    ITEM_LOOKUP: LookUp, "lookup/items.xml";
    LIST_LOOKUP: LookUp, "lookup/lists.xml";
    TOKEN_LOOKUP: LookUp, "lookup/tokens.xml";
    VERB: Other, "verbs/{verb}.xml";
    ERROR: Unchanging, "errors/{code}.xml";
    NGINX_ENTRY: Other, "nginx-entry.xml";
    APACHE_ENTRY: Other, "apache-entry.xml";
    REQUEST: Other, "request.xml";
    JOB: Unchanging, "jobs/{publication}.json";
    SCAN: Unchanging, "scans/{first digit}/{scan}";
    // These five are the page's catalogue.
    CATALOGUE: Item, "page/catalogue.json";
    BLOCKS: CataloguePart, "page/blocks-{volume}.json";
    CARDS: CataloguePart, "page/cards-{block}.json";
    WORDS: CataloguePart, "page/words-{volume and shard}.json";
    VALUES: CataloguePart, "page/values-{volume and field}.json";
    SCRIPT: CataloguePart, "page/{name}.js";
    STYLE: CataloguePart, "page/style.css";
    // These three are for `--plain`.
    WINDOW: LookUp, "windows/{list}/{kind}-{after}-{before}.xml";
    TAIL: Page, "tails/{token}.xml";
    FINISHED_ITEM: Item, "records/{item}-{format}.xml";
}

/// How many digits of its [`digest`] stand for each of these.
pub const ITEM_DIGITS: usize = 24;
pub const LIST_DIGITS: usize = 16;
pub const FORMAT_DIGITS: usize = 8;
const SCAN_DIGITS: usize = 16;

/// A local identifier of this shape names its file, so that servers can find it without a look-up.
/// Its last character names the folder.
pub const PLAIN_ID: (&str, &str) = ("[a-z0-9_.-]{0,79}", "[a-z0-9]");

/// The item's digest, the scan's number, what is made of it, and an ending.
pub const SCAN_NAME: &str = "[0-9a-f]{16}-[0-9]+(?:-small|-original)?[.][a-z0-9]+";

/// A path from the top of the site, and the file's role.
#[derive(Clone)]
pub struct SitePath {
    pub role: Role,
    pub text: String,
}

impl SitePath {
    /// For a file outside the data folder.
    pub fn outside(text: &str) -> Self {
        Self { role: Role::of(text), text: text.to_owned() }
    }

    pub fn in_records(name: &str) -> Self {
        Self { role: Role::CataloguePart, text: [RECORDS, "/", name].concat() }
    }

    /// As directives and rules write it: from the data folder.
    pub fn in_data(&self) -> &str {
        &self.text[DATA.len() + 1..]
    }
}

impl FileKind {
    /// With one part for each placeholder.
    pub fn path(self, parts: &[&str]) -> SitePath {
        SitePath { role: self.role, text: [DATA, "/", &fill_in(self.pattern, parts)].concat() }
    }

    fn fits(self, path: &str) -> bool {
        let start = self.pattern.split('{').next().unwrap_or_default();
        let end = self.pattern.rsplit('}').next().unwrap_or_default();
        path.starts_with(start) && path.ends_with(end)
    }
}

impl Role {
    /// For a file that is read back from a ledger, which holds only its name.
    pub fn of(path: &str) -> Self {
        if is_in(RECORDS, path) {
            return Self::CataloguePart;
        }
        // It is there before the .htaccess that leads to it.
        if path == PHP {
            return Self::LookUp;
        }
        let inside = path.strip_prefix(DATA).and_then(|rest| rest.strip_prefix('/'));
        let kind = inside.and_then(|path| FILE_KINDS.iter().find(|(_, kind)| kind.fits(path)));
        kind.map_or(Self::Other, |(_, kind)| kind.role)
    }
}

/// The first hexadecimal digits of SHA-256, which every edge runtime can compute.
pub fn digest(text: &str, digits: usize) -> String {
    let hash = Sha256::digest(text);
    let halves = hash.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    halves.take(digits).filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

pub fn verb(verb: Verb) -> SitePath {
    VERB.path(&[&verb.name().to_lowercase()])
}

pub fn error(code: ErrorCode) -> SitePath {
    ERROR.path(&[&code.name().to_lowercase()])
}

pub fn selector(prefix: &str, set: &str) -> String {
    [prefix, ":", set].concat()
}

pub fn list_name(selector: &str) -> String {
    digest(selector, LIST_DIGITS)
}

pub fn page(list: &str, kind: &str, cut: Option<Key>) -> SitePath {
    LIST_PAGE.path(&[list, kind, &cut.map_or("first".into(), |key| key.to_string())])
}

fn plain_id<'a>(identifier: &'a str, repository: &str) -> Option<&'a str> {
    let alphanumeric = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let inner = |byte: &u8| alphanumeric(byte) || b"_.-".contains(byte);
    let is_plain = |local: &[u8]| {
        local.len() <= 80 && local.iter().all(inner) && local.last().is_some_and(alphanumeric)
    };
    Identifier::local_part(identifier, repository).filter(|local| is_plain(local.as_bytes()))
}

pub fn item(identifier: &str, repository: &str) -> SitePath {
    if let Some(local) = plain_id(identifier, repository) {
        return PLAIN_ITEM.path(&[&local[local.len() - 1..], local]);
    }
    let name = digest(identifier, ITEM_DIGITS);
    HASHED_ITEM.path(&[&name[..1], &name])
}

pub fn part(text: &str) -> SitePath {
    let name = blake3::hash(text.as_bytes()).to_hex();
    PART.path(&[&name[..1], &name[..24]])
}

/// People cite this address, so its form may never change. The id's letters are for them, and the
/// digest tells it from ids that have the same ones.
pub fn record_page(identifier: &Identifier) -> SitePath {
    let digest = digest(identifier.as_str(), 12);
    let id = identifier.as_str().splitn(3, ':').last().unwrap_or_default();
    let id = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
    let mut name = format!("{}/", &digest[..1]);
    for word in id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        name.extend([word, "-"]);
    }
    name.truncate(42);
    name.make_ascii_lowercase();
    SitePath::in_records(&[&name, &digest, ".html"].concat())
}

/// What follows a scan's number in the path of its thumbnail.
pub const THUMBNAIL_END: &str = "-small.jpg";

/// What the paths of an item's scans begin with.
pub fn scans_of(identifier: &Identifier) -> String {
    let name = digest(identifier.as_str(), SCAN_DIGITS);
    SCAN.path(&[&name[..1], &name]).text + "-"
}

pub fn is_scan(path: &str) -> bool {
    path.starts_with(SCANS_FOLDER) && is_given_by_builds(path)
}

/// For `--plain`: the records strictly between two stamps, where none means no bound.
pub fn window(list: &str, kind: ListKind, after: Option<u64>, before: Option<u64>) -> SitePath {
    let bound = |stamp: Option<u64>, open: &str| {
        stamp.map_or(open.to_owned(), |digits| format!("{digits:014}"))
    };
    WINDOW.path(&[list, kind.letter(), &bound(after, "start"), &bound(before, "end")])
}

/// For `--plain`. Without a prefix, the item's list of formats.
pub fn finished_item(identifier: &str, prefix: Option<&str>) -> SitePath {
    let format = prefix.map_or("formats".into(), |prefix| digest(prefix, FORMAT_DIGITS));
    FINISHED_ITEM.path(&[&digest(identifier, ITEM_DIGITS), &format])
}

/// Whether a site could hold this path. A ledger can name no other file for removal.
pub fn is_legal(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    let is_name =
        |name: &str| !name.starts_with('.') && !name.is_empty() && name.bytes().all(is_plain);
    match path.split_once('/') {
        Some((folder, rest)) => FOLDERS.contains(&folder) && rest.split('/').all(is_name),
        None => AT_TOP.contains(&path) && !is_ledger(path),
    }
}

/// Whether a build could give a file in the data folder exactly this name.
pub fn is_given_by_builds(path: &str) -> bool {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        let placeholder = Regex::new(r"\{([^}]*)\}").expect("the pattern is valid");
        let any = |names: Vec<&str>| format!("(?:{})", names.join("|").to_lowercase());
        let syntax = |found: &Captures| match &found[1] {
            "verb" => any(Verb::NAMED.map(|(name, _)| name).into()),
            "code" => any(ErrorCode::ALL.map(ErrorCode::name).into()),
            "list" | "digest" | "item" => "[0-9a-f]{16,}".into(),
            "token" => "(?:sets-)?[0-9a-f]{16}[ri0-9-]*".into(),
            "name" => "(?:early|catalogue|record)".into(),
            "scan" => SCAN_NAME.into(),
            _ => "[a-z0-9_.-]+".into(),
        };
        let kinds: Vec<_> = FILE_KINDS
            .iter()
            .map(|(_, kind)| placeholder.replace_all(kind.pattern, syntax))
            .collect();
        let any = format!("^(?:{DATA}/(?:{})|{RECORDS}/{IN_RECORDS})$", kinds.join("|"));
        Regex::new(&any).expect("the pattern is valid")
    });
    NAMES.is_match(path) || path == SCANS_SENT
}

/// Whether it is a text that hosts serve as it lies.
pub fn is_public(path: &str) -> bool {
    let is_in_folder = path.starts_with(CATALOGUE_FOLDER) || is_in(RECORDS, path);
    PUBLIC.contains(&path) || (is_in_folder && is_legal(path))
}

pub fn is_ledger(path: &str) -> bool {
    [LEDGER, PENDING].contains(&path)
}

fn is_in(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether it lies where a file is known for ours by its name, and bears no mark.
pub fn is_data(path: &str) -> bool {
    is_in(DATA, path) || is_in(RECORDS, path)
}

/// The endings of the texts that hosts serve as they lie.
pub const TEXT_TYPES: [(&str, &str); 5] = [
    ("css", "text/css; charset=utf-8"),
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("json", "application/json"),
    ("xml", "text/xml; charset=utf-8"),
];

pub fn content_type(path: &str) -> &'static str {
    let text = TEXT_TYPES.iter().find(|(ending, _)| path.rsplit('.').next() == Some(ending));
    text.map(|(_, kind)| *kind).or(media_type_of(path)).unwrap_or("text/plain; charset=utf-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ledger_gives_each_file_the_role_that_it_was_written_in() {
        for (name, kind) in FILE_KINDS {
            let path = kind.path(&vec!["1"; kind.pattern.matches('{').count()]);
            assert_eq!(Role::of(&path.text), kind.role, "{name}");
            assert!(is_legal(&path.text));
        }
        assert_eq!(Role::of("hosts/lists/a/index.xml"), Role::Other);
    }

    #[test]
    fn only_the_names_that_builds_give_are_taken_for_theirs() {
        let list = list_name("oai_dc:");
        for path in [
            item("oai:x.org:a", "x.org"),
            item("A", "x.org"),
            page(&list, "r", None),
            part(""),
            finished_item("a", None),
            window(&list, ListKind::Records, None, Some(1)),
        ] {
            assert!(is_given_by_builds(&path.text), "{}", path.text);
        }
        for path in ["page1.xml", "records/letter-1.xml", "items/a/letter.xml", "verbs/mine.xml"] {
            assert!(!is_given_by_builds(&format!("{DATA}/{path}")), "{path}");
        }
    }

    #[test]
    fn a_records_page_keeps_its_address() {
        let path = |id: &str| record_page(&Identifier::local("x.org", id).unwrap()).text;
        assert_eq!(path("MS 12/3."), "records/1/ms-12-3-1043fd426633.html");
        assert!([path("书信"), path(&"a".repeat(99))].iter().all(|own| is_given_by_builds(own)));
        assert_ne!(path("a"), path("A"));
    }

    #[test]
    fn the_routers_and_the_build_agree_on_which_ids_are_plain() {
        let pattern = crate::model::protocol::grammar::whole(&[PLAIN_ID.0, PLAIN_ID.1].concat());
        for id in ["a", "a.b_c-1", "A", "a-", "a/b", "", &"a".repeat(80), &"a".repeat(81)] {
            let is_plain = plain_id(&format!("oai:x.org:{id}"), "x.org").is_some();
            assert_eq!(is_plain, pattern.is_match(id.as_bytes()), "{id}");
        }
    }
}
