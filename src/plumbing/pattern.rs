//! Regular expressions that people can read: a clause a line, each with a `# remark`.
//!
//! A pattern holds no space and no `#` of its own; it writes them as `\x20` and `\x23`.

use std::fmt::Write;

/// A regular expression of the program's own, compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Each line's clause and remark.
fn lines(pattern: &str) -> impl Iterator<Item = (&str, &str)> {
    let parts = pattern.lines().map(|line| line.split_once('#').unwrap_or((line, "")));
    parts.map(|(clause, remark)| (clause.trim(), remark.trim())).filter(|line| *line != ("", ""))
}

/// Without layout and remarks, for engines that allow none.
pub fn one_line(pattern: &str) -> String {
    lines(pattern).map(|(clause, _)| clause).collect()
}

/// How many more groups the clause opens than it closes.
fn opened_groups(clause: &str) -> isize {
    let (mut depth, mut in_class) = (0, false);
    let mut bytes = clause.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' => in_class = byte == b'[',
            b'(' if !in_class => depth += 1,
            b')' if !in_class => depth -= 1,
            _ => {}
        }
    }
    depth
}

/// In PCRE's extended syntax, indented by its groups.
pub fn clauses(pattern: &str, indent: usize) -> String {
    const REMARK_COLUMN: usize = 72;
    let mut text = String::from("(?x)\n");
    let mut depth = 1;
    for (clause, remark) in lines(pattern) {
        let level = depth - usize::from(clause.starts_with(')'));
        let line = " ".repeat(indent + 2 * level) + clause;
        let _ = match remark {
            "" => writeln!(text, "{line}"),
            _ => writeln!(text, "{line:REMARK_COLUMN$} # {remark}"),
        };
        depth = depth.saturating_add_signed(opened_groups(clause));
    }
    text + &" ".repeat(indent)
}

/// A pattern for exactly this text, safe inside any host's quotes.
pub fn literally(text: &str) -> String {
    let mut pattern = String::new();
    for c in text.chars() {
        if c.is_ascii_alphanumeric() || !c.is_ascii() || "-_:".contains(c) {
            pattern.push(c);
        } else {
            let _ = write!(pattern, r"\x{:02x}", c as u8);
        }
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_hold_the_same_clauses() {
        let pattern = "(?:  # a group (\n [(]\\(\n\n)+ ";
        assert_eq!(one_line(pattern), r"(?:[(]\()+");
        assert_eq!(
            clauses(pattern, 1),
            format!("(?x)\n{:72} # a group (\n     [(]\\(\n   )+\n ", "   (?:")
        );
    }
}
