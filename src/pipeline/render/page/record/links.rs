//! Finds the addresses and the persistent identifiers in a record's text.

use crate::model::values::media_type_of;
use crate::model::values::{is_link, web_address};
use crate::pipeline::render::page::html::WriteHtml;
use crate::plumbing::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// Each kind of identifier, and what resolves the part of it that is in brackets.
const RESOLVERS: [(&str, &str); 8] = [
    (r"(?:doi:? ?|info:doi/)(10\.[\d.]{4,}/.+)", "https://doi.org/"),
    // Without its label, 10.1987/3 may as well be an inventory number.
    (r"(10\.\d{4,5}/\S*[a-z].*)", "https://doi.org/"),
    (r"(?:hdl: ?|info:hdl/)(\d[\d.]*/.+)", "https://hdl.handle.net/"),
    (r"(ark:/?\d{5,}/.+)", "https://n2t.net/"),
    (r"(urn:(?:nbn:fi[-:]|isbn:(?:978-?)?95[12]).+)", "https://urn.fi/"),
    (r"(urn:nbn:.+)", "https://nbn-resolving.org/"),
    (r"urn:isbn:(.+)", "https://search.worldcat.org/isbn/"),
    (r"urn:issn:(.+)", "https://portal.issn.org/resource/ISSN/"),
];

fn ends_as_file(text: &str) -> bool {
    media_type_of(text).is_some()
        || pattern!(r"(?i)\.(?:html?|xml|txt|csv|zip|docx?|xlsx?)$").is_match(text)
}

/// The address without the sentence that goes on after it.
fn without_trail(found: &str) -> &str {
    let mut address = found;
    // Unspaced writing belongs to an address where a name begins, as after a slash, not amid one.
    let words_after = pattern!(r"[[:ascii:]&&[^/=#]]([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])");
    if let Some(start) =
        words_after.captures(found).and_then(|all| all.get(1)).filter(|_| !ends_as_file(found))
    {
        address = &found[..start.start()];
    }
    while let Some(last) = address.chars().last() {
        let opening = ")]}".find(last).map(|at| char::from(b"([{"[at]));
        let is_stray =
            opening.is_some_and(|own| address.matches(last).count() > address.matches(own).count());
        if !is_stray && !".,;:!?'’".contains(last) {
            break;
        }
        address = &address[..address.len() - last.len_utf8()];
    }
    address
}

/// A value that is one address may have spaces in the name of a folder or a file. Words after an
/// address are no part of it.
fn is_address_with_spaces(text: &str) -> bool {
    let Some((first, rest)) = text.split_once(' ') else { return false };
    let could_go_on =
        pattern!(r"(?i)^https?://[^/]+/\S*[^\s/.,;:]$").is_match(first) && !ends_as_file(first);
    if !could_go_on || pattern!(r"://|[,;:] |\n").is_match(rest) {
        return false;
    }
    let (last, ends_shelf_mark) =
        (rest.rsplit(' ').next().unwrap_or(rest), pattern!(r"^\w*\d[\w-]*$").is_match(rest));
    ends_as_file(last) || ends_shelf_mark || pattern!(r"^[^(\[].*/.*\p{L}").is_match(last)
}

fn resolved(text: &str) -> Option<String> {
    static KINDS: LazyLock<[Regex; 8]> = LazyLock::new(|| {
        RESOLVERS
            .map(|(kind, _)| Regex::new(&format!("(?i)^{kind}$")).expect("the pattern is valid"))
    });
    let encoded = text.replace(' ', "%20");
    if is_link(&encoded) {
        return web_address(&encoded);
    }
    KINDS.iter().zip(RESOLVERS).find_map(|(kind, (_, resolver))| {
        let name = kind.captures(text)?[1].replace('#', "%23").replace('?', "%3F");
        web_address(&[resolver, &name].concat())
    })
}

fn write_link(html: &mut String, text: &str) {
    match resolved(text) {
        Some(address) => {
            html.element("a", &[("href", &address), ("rel", "nofollow"), ("dir", "ltr")], text)
        }
        None => html.text(text),
    };
}

/// Writes the text, with each address and persistent identifier in it as a link.
pub fn write_linked(html: &mut String, text: &str) {
    if memchr::memchr2(b':', b'/', text.as_bytes()).is_none() {
        html.text(text);
        return;
    }
    // What stands by itself is taken whole, with any closing stop, and an old DOI's angle brackets.
    let is_bare = pattern!(r"(?i)^(?:https?://[!-~]+|(?:doi:)?10\.\S+[^\s.,])$").is_match(text);
    if is_bare || is_address_with_spaces(text) {
        return write_link(html, text);
    }
    // Chinese and Japanese have their own punctuation, and put no space before or after it.
    let address = pattern!(
        r#"(?ix) (?:^|[^a-z0-9_./])
           ((?:https?://|doi:?\x20?10\.|hdl:\x20?\d|info:(?:doi|hdl)/|ark:|urn:|10\.\d)
           [^\s<>"“”«»\u3000-\u303f\uff00-\uffef]+)"#
    );
    let mut done = 0;
    while let Some(found) = address.captures_at(text, done).and_then(|all| all.get(1)) {
        let own = without_trail(found.as_str());
        write_link(html.text(&text[done..found.start()]), own);
        done = found.start() + own.len();
    }
    html.text(&text[done..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_addresses_link_rightly() {
        for (text, wanted) in [
            ("doi:10.1000/a#1", "https://doi.org/10.1000/a%231"),
            ("10.5281/zenodo.1", "https://doi.org/10.5281/zenodo.1"),
            ("10.1002/(SICI)1:2<3::AID>4", "https://doi.org/10.1002/(SICI)1:2%3C3::AID%3E4"),
            ("See DOI: 10.1000/182.", "https://doi.org/10.1000/182"),
            ("hdl:1765/9", "https://hdl.handle.net/1765/9"),
            ("urn:nbn:de:101:1-2014", "https://nbn-resolving.org/urn:nbn:de:101:1-2014"),
            ("URN:NBN:fi-fe2020", "https://urn.fi/URN:NBN:fi-fe2020"),
            ("ark:/13030/tf5p30086k", "https://n2t.net/ark:/13030/tf5p30086k"),
            ("(https://x.org/Tea_(drink)), it says", "https://x.org/Tea_(drink)"),
            ("[https://x.org/?a[0]=1]", "https://x.org/?a%5B0%5D=1"),
            ("https://x.org/box 1/scan 2.pdf", "https://x.org/box%201/scan%202.pdf"),
            ("https://x.org/items/MS 12", "https://x.org/items/MS%2012"),
            ("https://x.org/d seen on 3/4/2020", "https://x.org/d"),
            ("https://x.org/e belongs to example.com", "https://x.org/e"),
            ("https://x.org/a (seen 2020)", "https://x.org/a"),
            ("详见https://x.org/b的说明。", "https://x.org/b"),
            ("见https://x.org/wiki/茶，另有", "https://x.org/wiki/%E8%8C%B6"),
            ("https://x.org/c。另见", "https://x.org/c"),
            ("https://[no", ""),
            ("javascript://x/%0aalert(1)", ""),
            ("10.1987/3", ""),
            ("urn:uuid:1", ""),
            ("bookmark:/12345/x", ""),
        ] {
            let mut html = String::new();
            write_linked(&mut html, text);
            assert_eq!(html.split('"').nth(1).unwrap_or_default(), wanted, "{text}");
            assert_eq!(pattern!("<[^>]*>").replace_all(&html, "").replace("&lt;", "<"), text);
        }
    }
}
