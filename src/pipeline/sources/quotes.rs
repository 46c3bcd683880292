//! What a quote means in a CSV or TSV file, and whether it is in its place.

pub fn reader(bytes: &[u8], delimiter: u8, is_quoted: bool) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).quoting(is_quoted).has_headers(false).flexible(true);
    builder.from_reader(bytes)
}

/// The value inside, if the text is one quoted value.
pub fn unquoted(text: &str) -> Option<String> {
    let inside = text.strip_prefix('"')?.strip_suffix('"')?;
    (!inside.replace("\"\"", "").contains('"')).then(|| inside.replace("\"\"", "\""))
}

/// The parser forgives a stray quote by dropping it, or by swallowing the rows after it.
pub fn fault(mut raw: &[u8], delimiter: u8) -> Option<&'static str> {
    memchr::memchr(b'"', raw)?;
    loop {
        if let Some(mut inside) = raw.strip_prefix(b"\"") {
            loop {
                let Some(quote) = memchr::memchr(b'"', inside) else {
                    return Some("a quote opens in this row and is never closed");
                };
                inside = &inside[quote + 1..];
                match inside.strip_prefix(b"\"") {
                    Some(rest) => inside = rest,
                    None => break,
                }
            }
            if inside
                .iter()
                .find(|&&byte| byte != b' ')
                .is_some_and(|byte| ![delimiter, b'\r', b'\n'].contains(byte))
            {
                return Some("a quoted value in this row has text after its closing quote");
            }
            raw = inside;
        }
        raw = &raw[memchr::memchr(delimiter, raw)? + 1..];
    }
}

/// How many lines one row's bytes span, if there are several and each has a whole row's cells.
pub fn whole_rows_in(raw: &[u8], delimiter: u8, width: usize) -> Option<usize> {
    let lines = || raw.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
    let is_whole = |line: &[u8]| memchr::memchr_iter(delimiter, line).count() + 1 >= width;
    Some(lines().count()).filter(|&count| count > 1 && width > 1 && lines().all(is_whole))
}

/// TSV has no quoting, but some programs quote it like CSV. That is believed if every row reads
/// cleanly so, and the file also shows it: by quoting every text, or by quotes that make no sense
/// as text.
pub fn is_quoted_tsv(text: &str) -> bool {
    if !text.contains('"') {
        return false;
    }
    let bytes = text.as_bytes();
    let mut rows = reader(bytes, b'\t', true);
    let (mut record, mut from) = (csv::StringRecord::new(), 0);
    let (mut quotes_every_text, mut needs_quoting) = (true, false);
    while rows.read_record(&mut record).unwrap_or(false) {
        let end = rows.position().byte() as usize;
        let raw = text[from..end].trim_matches(['\r', '\n']);
        from = end;
        let pieces = || raw.split('\t');
        let holds_break = record.iter().any(|value| value.contains(['\t', '\r', '\n']));
        let has_bare_quote = !holds_break
            && pieces().any(|piece| piece.contains('"') && unquoted(piece.trim()).is_none());
        let swallows_rows = whole_rows_in(raw.as_bytes(), b'\t', record.len()).is_some();
        if fault(raw.as_bytes(), b'\t').is_some() || has_bare_quote || swallows_rows {
            return false;
        }
        needs_quoting |= holds_break || record.iter().any(|value| value.contains('"'));
        let is_bare_text =
            |piece: &str| !piece.starts_with('"') && piece.contains(char::is_alphabetic);
        quotes_every_text &= !pieces().any(is_bare_text);
    }
    quotes_every_text || needs_quoting
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tsv_is_quoted_only_if_it_shows_it() {
        for text in [
            "\"id\"\t\"title\"\n1\t\"Mill\"\n",
            "id\ttitle\n1\t\"Plate, 5\"\" wide\"",
            "id\ttitle\n1\t\"Two\nlines\"",
        ] {
            assert!(is_quoted_tsv(text), "{text}");
        }
        for rows in [
            "1\t\"Mill\"",
            "1\t\"Old mill\" : a history",
            "1\t\"Old mill\n2\tPlate, 5\"",
            "1\t\"a \"\"b\"\"\"\n2\t5\" wide",
        ] {
            assert!(!is_quoted_tsv(&format!("id\ttitle\n{rows}\n")), "{rows}");
        }
    }
}
