//! Fills in the built-in templates: hosts' rules, the page for people, and configurations.

use super::pattern::{self, pattern};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Rest, Serde};
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;

/// Renders a built-in template. Only a name that ends in `.html` has its values escaped.
pub fn fill(name: &str, template: &str, context: &Value) -> String {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("json", |value: minijinja::Value| {
        serde_json::to_string(&value).unwrap_or_default()
    });
    environment.add_filter("php", |value: minijinja::Value| {
        in_php(&serde_json::to_value(&value).unwrap_or_default())
    });
    environment.add_filter("literally", |text: &str| pattern::literally(text));
    environment.add_filter("digits", |text: &str| text.replace(|c: char| !c.is_ascii_digit(), ""));
    environment.add_filter("unprinted", |text: &str| unprinted(text));
    environment.add_filter("filled", |pattern: &str, parts: Rest<String>| fill_in(pattern, &parts));
    environment.add_filter("one_line", |pattern: &str| pattern::one_line(pattern));
    environment
        .add_filter("clauses", |pattern: &str, indent: usize| pattern::clauses(pattern, indent));
    let name = if name.ends_with(".html") { name } else { "text" };
    environment
        .render_named_str(name, template, Serde(context))
        .expect("built-in templates are valid")
}

/// As a literal. Nothing is expanded between single quotes.
fn in_php(value: &Value) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
    let list = |members: Vec<String>| format!("[{}]", members.join(", "));
    match value {
        Value::String(text) => quoted(text),
        Value::Array(all) => list(all.iter().map(in_php).collect()),
        Value::Object(all) => {
            list(all.iter().map(|(key, one)| [quoted(key), in_php(one)].join(" => ")).collect())
        }
        other => other.to_string(),
    }
}

/// Puts the parts in the place of a pattern's `{placeholders}`, in order.
pub fn fill_in(pattern: &str, parts: &[impl AsRef<str>]) -> String {
    let mut text = String::with_capacity(2 * pattern.len());
    let mut rest = pattern;
    for part in parts {
        let (before, placeholder) =
            rest.split_once('{').expect("there is a placeholder for each part");
        text.extend([before, part.as_ref()]);
        rest = placeholder.split_once('}').map_or("", |(_, after)| after);
    }
    text + rest
}

/// Lays out a script of server-side includes, one to a line, so that its layout is not printed:
/// each line break moves inside a directive, and each `# remark` into a branch that is never taken.
fn unprinted(script: &str) -> String {
    let remark = pattern!(r"(?m)-->\s*?\n((?:( *)#.*\n)+)\s*<!--#");
    let gap = pattern!(r" -->(\s+)<!--#");

    let remarked = remark.replace_all(
        script.trim(),
        "-->\n$2<!--#if expr=\"false\" -->\n\n$1$2<!--#endif -->\n$2<!--#",
    );
    gap.replace_all(&remarked, "$1--><!--#").into_owned()
}
