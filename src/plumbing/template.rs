//! Fills in the built-in templates: hosts' rules, the page for people, and configurations.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;
use std::fmt::Write;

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
    environment.add_filter("literally", |text: &str| literally(text));
    environment.add_filter("digits", |text: &str| text.replace(|c: char| !c.is_ascii_digit(), ""));
    environment.add_filter("compact", |text: &str| text.lines().map(str::trim).collect::<String>());
    let name = if name.ends_with(".html") { name } else { "text" };
    environment
        .render_named_str(name, template, Serde(context))
        .expect("built-in templates are valid")
}

/// A pattern for exactly this text, safe inside any host's quotes.
fn literally(text: &str) -> String {
    text.chars().fold(String::new(), |mut pattern, c| {
        let _ = if c.is_ascii_alphanumeric() || !c.is_ascii() || "-_:".contains(c) {
            pattern.write_char(c)
        } else {
            write!(pattern, r"\x{:02x}", c as u8)
        };
        pattern
    })
}
