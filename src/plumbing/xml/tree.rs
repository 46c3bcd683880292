//! Short ways to walk a parsed document by local names.

pub type Element<'a> = roxmltree::Node<'a, 'a>;

pub trait Tree<'a>: Copy {
    fn name(self) -> &'a str;
    fn elements(self) -> impl Iterator<Item = Element<'a>>;
    /// All the text inside, trimmed.
    fn content(self) -> String;

    fn all(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.elements().filter(move |child| child.name() == name)
    }

    fn child(self, name: &str) -> Option<Element<'a>> {
        self.all(name).next()
    }

    /// The text of the first such child; empty if there is none.
    fn text_of(self, name: &str) -> String {
        self.child(name).map(Tree::content).unwrap_or_default()
    }

    /// The elements at a path such as `a/b|c`, where `|` offers a choice.
    fn select(self, path: &str) -> Vec<Element<'a>> {
        let (step, rest) = path.split_once('/').unwrap_or((path, ""));
        let here = self.elements().filter(|child| step.split('|').any(|name| name == child.name()));
        if rest.is_empty() {
            here.collect()
        } else {
            here.flat_map(|child| child.select(rest)).collect()
        }
    }
}

impl<'a> Tree<'a> for Element<'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn elements(self) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(Element::is_element)
    }

    fn content(self) -> String {
        let text: String =
            self.descendants().filter(Element::is_text).filter_map(|node| node.text()).collect();
        text.trim().to_owned()
    }
}
