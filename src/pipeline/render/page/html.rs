//! Writes HTML in which a record's text can only be text. A template would take too long for a
//! page for each record.

pub trait WriteHtml {
    fn raw(&mut self, html: &str) -> &mut Self;

    fn text(&mut self, text: &str) -> &mut Self;

    /// An attribute whose value is empty is left out, but for `alt`.
    fn open(&mut self, name: &str, attributes: &[(&str, &str)]) -> &mut Self {
        self.raw("<").raw(name);
        for (key, value) in
            attributes.iter().filter(|(key, value)| !value.is_empty() || *key == "alt")
        {
            self.raw(" ").raw(key).raw("=\"").text(value).raw("\"");
        }
        self.raw(">")
    }

    fn close(&mut self, name: &str) -> &mut Self {
        self.raw("</").raw(name).raw(">")
    }

    fn element(&mut self, name: &str, attributes: &[(&str, &str)], text: &str) -> &mut Self {
        self.open(name, attributes).text(text).close(name)
    }

    /// For somebody's words, in their language and direction.
    fn prose(&mut self, name: &str, text: &str, lang: Option<&str>) -> &mut Self {
        self.element(name, &[("dir", direction(text)), ("lang", lang.unwrap_or_default())], text)
    }
}

impl WriteHtml for String {
    fn raw(&mut self, html: &str) -> &mut Self {
        self.push_str(html);
        self
    }

    fn text(&mut self, mut text: &str) -> &mut Self {
        while let Some(at) = memchr::memchr3(b'<', b'&', b'"', text.as_bytes()) {
            let entity = match text.as_bytes()[at] {
                b'<' => "&lt;",
                b'&' => "&amp;",
                _ => "&quot;",
            };
            self.raw(&text[..at]).raw(entity);
            text = &text[at + 1..];
        }
        self.raw(text)
    }
}

/// By most of its letters, since an Arabic title may well begin with a Latin word. It is empty for
/// the page's own direction.
pub fn direction(text: &str) -> &'static str {
    let runs_left =
        |letter: &char| matches!(*letter as u32, 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc);
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    if !text.is_ascii() && 2 * letters().filter(runs_left).count() > letters().count() {
        "rtl"
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut html = String::new();
        html.element("a", &[("title", "\"><b>"), ("lang", "")], "<!--#echo --> & Co");
        assert_eq!(html, "<a title=\"&quot;>&lt;b>\">&lt;!--#echo --> &amp; Co</a>");
        assert_eq!(["UNESCO تقرير عن المخطوطات", "Müller"].map(direction), ["rtl", ""]);
    }
}
