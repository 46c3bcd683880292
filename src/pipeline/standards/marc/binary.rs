//! ISO 2709. Real files misstate their lengths and their encoding, so the terminators and the bytes
//! decide.

use super::files::Record;
use super::marc8;
use crate::model::limits;
use encoding_rs::Encoding;

const RECORD_END: u8 = 0x1d;
const FIELD_END: u8 = 0x1e;
const ESCAPE: u8 = 0x1b;

pub fn records(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_padding = |bytes: &&[u8]| bytes.iter().all(|byte| matches!(byte, 0 | 0x1a | b' '));
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes
        .split(|&byte| byte == RECORD_END)
        .map(<[u8]>::trim_ascii)
        .filter(move |bytes| !is_padding(bytes))
}

/// A record that was opened as Latin-1 and saved as UTF-8 still states its old length.
pub fn may_be_encoded_twice(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| {
        let stated = text.get(..5).and_then(|digits| digits.parse().ok());
        // Some programs count characters in sound UTF-8 too.
        let is_suspect = bytes.get(9) != Some(&b'a') || text.contains(['Ã', 'Â']);
        !text.is_ascii() && is_suspect && stated == Some(text.chars().count() + 1)
    })
}

pub fn record(bytes: &[u8], configured: Option<&'static Encoding>) -> Result<Record, String> {
    if bytes.len() > limits::MARC_RECORD_BYTES {
        return Err(format!(
            "it is longer than the limit of {} MB",
            limits::MARC_RECORD_BYTES >> 20
        ));
    }
    let bytes = bytes.strip_suffix(&[FIELD_END]).ok_or("it is cut short")?;
    let mut parts = bytes.split(|&byte| byte == FIELD_END);
    let (leader, directory) =
        parts.next().and_then(|head| head.split_at_checked(24)).ok_or("it has no leader")?;
    let contents: Vec<_> = parts.collect();
    if directory.len() != 12 * contents.len() || !directory.iter().all(u8::is_ascii_alphanumeric) {
        return Err("its directory does not match its fields".into());
    }
    // Fields may lie in another order than the directory's.
    let mut entries: Vec<_> = directory.chunks(12).enumerate().collect();
    if bytes.len() <= 99_999 {
        entries.sort_by_key(|(_, entry)| &entry[7..]);
    }
    let mut placed: Vec<_> = entries.into_iter().zip(contents).collect();
    placed.sort_by_key(|((position, _), _)| *position);

    let is_utf8 = str::from_utf8(bytes).is_ok() && (leader[9] == b'a' || !bytes.contains(&ESCAPE));
    if configured.is_none()
        && !is_utf8
        && leader[9] != b'a'
        && marc8::seems_latin_1(&[bytes, b" "].concat())
    {
        return Err(
            "it says that it is MARC-8, but seems to be Latin-1; if it is, set `encoding: \
             windows-1252` under `sources`"
                .into(),
        );
    }
    let decoded = |content: &[u8]| match configured {
        Some(encoding) => encoding
            .decode_without_bom_handling_and_without_replacement(content)
            .map(String::from)
            .ok_or(format!("it is not in {}", encoding.name())),
        None if is_utf8 => Ok(String::from_utf8_lossy(content).into_owned()),
        None if leader[9] == b'a' => Err("it says that it is UTF-8, but is not; `encoding` under \
                                          `sources` can name another"
            .into()),
        None => marc8::decode(content),
    };
    let field = |((_, entry), content): ((usize, &[u8]), &[u8])| {
        let tag = String::from_utf8_lossy(&entry[..3]).into_owned();
        let content = decoded(content).map_err(|reason| format!("in its field {tag}, {reason}"))?;
        Ok((tag, content))
    };
    let fields = placed.into_iter().map(field).collect::<Result<_, String>>()?;
    Ok(Record { leader: leader.iter().map(|&byte| char::from(byte)).collect(), fields })
}
