//! Addresses on the web.

use crate::plumbing::pattern::pattern;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Captures;

pub fn is_link(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://"))
        && !text.contains(char::is_whitespace)
}

/// The text as a URI that any schema takes, if it is an http(s) address.
pub fn web_address(text: &str) -> Option<String> {
    const ILLEGAL: &AsciiSet = &CONTROLS
        .add(b'[')
        .add(b']')
        .add(b'|')
        .add(b'^')
        .add(b'{')
        .add(b'}')
        .add(b'\\')
        .add(b'`')
        .add(b'#');
    // A file's name may hold spaces, but words after an address are no part of it.
    let is_one_address = is_link(text)
        || (is_link(&text.replace(' ', ""))
            && media_type_of(text).is_some()
            && text.matches("://").count() == 1);
    if !is_one_address {
        return None;
    }
    let url = url::Url::parse(text).ok()?;
    let legal = |part: &str| {
        let encoded = utf8_percent_encode(part, ILLEGAL).to_string();
        let stray =
            |found: &Captures| if found[0].len() == 1 { "%25".into() } else { found[0].to_owned() };
        pattern!("%(?:[0-9A-Fa-f]{2})?").replace_all(&encoded, stray).into_owned()
    };
    let fragment =
        url.fragment().map(|fragment| format!("#{}", legal(fragment))).unwrap_or_default();
    Some(
        [
            &url[..url::Position::BeforePath],
            &legal(&url[url::Position::BeforePath..url::Position::AfterQuery]),
            &fragment,
        ]
        .concat(),
    )
}

/// Such as `image/jpeg`.
pub fn is_media_type(text: &str) -> bool {
    pattern!(r"^(?:application|audio|image|model|text|video)/[a-z0-9.+-]+$").is_match(text)
}

/// The usual endings of files, each with its media type.
#[rustfmt::skip]
pub const MEDIA_TYPES: [(&str, &str); 28] = [
    ("jpg", "image/jpeg"), ("jpeg", "image/jpeg"), ("png", "image/png"),
    ("gif", "image/gif"), ("tif", "image/tiff"), ("tiff", "image/tiff"),
    ("webp", "image/webp"), ("jp2", "image/jp2"), ("pdf", "application/pdf"),
    ("epub", "application/epub+zip"), ("mp3", "audio/mpeg"), ("wav", "audio/wav"),
    ("flac", "audio/flac"), ("m4a", "audio/mp4"), ("ogg", "audio/ogg"),
    ("opus", "audio/ogg"), ("aac", "audio/aac"), ("aiff", "audio/aiff"),
    ("mp4", "video/mp4"), ("m4v", "video/mp4"), ("webm", "video/webm"),
    ("mov", "video/quicktime"), ("mkv", "video/x-matroska"), ("avi", "video/x-msvideo"),
    ("mpg", "video/mpeg"), ("wmv", "video/x-ms-wmv"), ("glb", "model/gltf-binary"),
    ("gltf", "model/gltf+json"),
];

/// By the ending of the file that an address names.
pub fn media_type_of(address: &str) -> Option<&'static str> {
    let path = address.split(['?', '#']).next()?;
    // Wikimedia's pages are named after their files.
    if path.contains("/wiki/") {
        return None;
    }
    let (_, ending) = path.rsplit_once('.')?;
    let known = MEDIA_TYPES.iter().find(|(own, _)| own.eq_ignore_ascii_case(ending));
    known.map(|(_, media_type)| *media_type)
}

/// The address that resolves a DOI or a handle.
pub fn resolved(text: &str) -> Option<String> {
    // Without its label, 10.1987/3 may as well be an inventory number.
    let named = pattern!(
        r"(?ix) ^(?: (?:doi:?\x20?|info:doi/) (?<doi>10\.[0-9.]{4,}/\S+)
        | (?<bare>10\.[0-9]{4,5}/\S*[a-z]\S*)
        | (?:hdl:\x20?|info:hdl/) (?<handle>[0-9][0-9.]*/\S+) )$"
    );
    if text.contains(['?', '#']) || text.ends_with(['.', ',']) {
        return None;
    }
    let found = named.captures(text)?;
    web_address(&match found.name("doi").or(found.name("bare")) {
        Some(doi) => format!("https://doi.org/{}", doi.as_str()),
        None => format!("https://hdl.handle.net/{}", &found["handle"]),
    })
}

/// By what repositories call a thumbnail in its address.
pub fn is_thumbnail(address: &str) -> bool {
    pattern!(r"(?i)/datastream/TN\b|/(?:get)?thumb(?:nail)?s?(?:[/?]|$)|[_.-]thumb(?:nail)?\.\w+$")
        .is_match(address)
        && !address.contains("wikimedia.org")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_made_legal_or_refused() {
        assert_eq!(
            web_address("https://x.org/a b[1].jpg").unwrap(),
            "https://x.org/a%20b%5B1%5D.jpg"
        );
        assert_eq!(
            web_address("https://x.org/ü?a=5%&b=%20#c#d").unwrap(),
            "https://x.org/%C3%BC?a=5%25&b=%20#c%23d"
        );
        assert_eq!(
            ["x.org/a", "https://x.org (see there)", "file:///a.jpg", "http://"].map(web_address),
            [None, None, None, None]
        );
    }
}
