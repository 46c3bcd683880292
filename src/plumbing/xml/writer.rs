//! The one way in which XML is written, so that text always stays text.

use super::XSI_NAMESPACE;

pub type Attributes<'a> = &'a [(&'a str, &'a str)];

/// Appends XML to a string. Names are the program's own; text and values are escaped.
pub trait WriteXml {
    /// Markup that is well-formed already, or layout.
    fn raw(&mut self, xml: &str) -> &mut Self;
    fn text(&mut self, text: &str) -> &mut Self;
    /// Only between [`Self::begin_tag`] and the tag's end.
    fn attribute(&mut self, name: &str, value: &str) -> &mut Self;

    /// A start tag without its closing `>`.
    fn begin_tag(&mut self, name: &str, attributes: Attributes) -> &mut Self {
        self.raw("<").raw(name);
        for (name, value) in attributes {
            self.attribute(name, value);
        }
        self
    }

    fn open(&mut self, name: &str) -> &mut Self {
        self.open_with(name, &[])
    }

    fn open_with(&mut self, name: &str, attributes: Attributes) -> &mut Self {
        self.begin_tag(name, attributes).raw(">")
    }

    /// Opens an element that stands alone: it declares its namespaces and names its schema.
    fn open_root(
        &mut self,
        name: &str,
        declarations: Attributes,
        namespace: &str,
        schema: &str,
    ) -> &mut Self {
        self.begin_tag(name, declarations)
            .attribute("xmlns:xsi", XSI_NAMESPACE)
            .attribute("xsi:schemaLocation", &[namespace, " ", schema].concat())
            .raw(">")
    }

    fn close(&mut self, name: &str) -> &mut Self {
        self.raw("</").raw(name).raw(">")
    }

    fn empty(&mut self, name: &str, attributes: Attributes) -> &mut Self {
        self.begin_tag(name, attributes).raw("/>")
    }

    fn element(&mut self, name: &str, text: &str) -> &mut Self {
        self.element_with(name, &[], text)
    }

    fn element_with(&mut self, name: &str, attributes: Attributes, text: &str) -> &mut Self {
        self.open_with(name, attributes).text(text).close(name)
    }

    /// An element around markup that is well-formed already.
    fn wrap(&mut self, name: &str, xml: &str) -> &mut Self {
        self.open(name).raw(xml).close(name)
    }

    fn newline(&mut self) -> &mut Self {
        self.raw("\n")
    }
}

impl WriteXml for String {
    fn raw(&mut self, xml: &str) -> &mut Self {
        self.push_str(xml);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        if memchr::memchr3(b'&', b'<', b'>', text.as_bytes()).is_none() {
            return self.raw(text);
        }
        html_escape::encode_text_to_string(text, self);
        self
    }

    fn attribute(&mut self, name: &str, value: &str) -> &mut Self {
        self.raw(" ").raw(name).raw("=\"");
        if !value.bytes().any(|byte| byte < b' ' || b"&<>\"".contains(&byte)) {
            return self.raw(value).raw("\"");
        }
        let escaped = html_escape::encode_double_quoted_attribute(value);
        // A parser would turn these into spaces.
        let kept = escaped.replace('\n', "&#10;").replace('\t', "&#9;").replace('\r', "&#13;");
        self.raw(&kept).raw("\"")
    }
}

/// What `write` writes, as a string of its own.
pub fn written(write: impl FnOnce(&mut String) -> &mut String) -> String {
    let mut xml = String::new();
    write(&mut xml);
    xml
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_values_come_back_as_they_went_in() {
        let awkward = "<!--#echo var=\"x\" --> & ]]> '\n\t书";
        let xml = written(|xml| xml.element_with("a", &[("b", awkward)], awkward));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let root = document.root_element();
        assert_eq!((root.text(), root.attribute("b")), (Some(awkward), Some(awkward)));
        assert!(!xml.contains("<!--"));
    }
}
