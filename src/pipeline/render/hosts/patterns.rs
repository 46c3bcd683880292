//! The grammar as whole-request patterns, for servers whose only tool is a regular expression.
//!
//! They match the decoded arguments, each between two `\x1f`, a byte that no value may hold.

use crate::model::protocol::{Argument, FORMS, Form, Granularity, ListKind, Token, Verb, grammar};
use serde_json::{Value, json};

fn form(form: &Form) -> String {
    let verbs = form.verbs.iter().map(|verb| verb.name()).collect::<Vec<_>>().join("|");
    let required: String =
        form.required.iter().map(|argument| format!(r"(?=.*\x1f{}=)", argument.name())).collect();
    let allowed: String = form
        .required
        .iter()
        .chain(form.optional)
        .map(|argument| format!("|{}=", argument.name()))
        .collect();
    format!(r"{required}(?:\x1f++(?:verb=(?:{verbs})(?=\x1f){allowed})[^\x1f]*+)+\x1f+$")
}

pub fn for_joined_arguments(granularity: Granularity) -> Value {
    let verbs = Verb::NAMED.map(|(name, _)| name).join("|");
    let pair =
        |names: &str, argument| format!("(?:{names})={}", grammar::value(argument, granularity));
    let pairs = [
        pair("identifier|resumptionToken", Argument::Identifier),
        pair("metadataPrefix", Argument::MetadataPrefix),
        pair("set", Argument::Set),
        pair("from|until", Argument::From),
    ];
    let named = |name: &str| format!("(?<oai_{name}>");
    let tokens: serde_json::Map<_, _> = ListKind::ALL
        .iter()
        .map(|kind| (kind.verb().name().to_owned(), Token::pattern(kind.letter(), named).into()))
        .collect();
    json!({
        // What cannot be decoded safely: a broken or control escape, or an encoded `=` in a name.
        "undecodable": format!(r"%(?![2-9A-Fa-f][0-9A-Fa-f])|[\x00-\x1f]|(?:^|&)[^&=]*%3[Dd]|^.{{{}}}", grammar::LONGEST_QUERY + 1),
        "one_raw_verb": format!(r"^(?!(?:.*&)?verb[=&](?:.*&)?verb(?:[=&]|$))(?:.*&)?verb=(?:{verbs})(?:&|$)"),
        "one_verb": format!(r"^(?!.*\x1fverb(?=[=\x1f]).*\x1fverb[=\x1f]).*\x1fverb=(?:{verbs})\x1f"),
        "repeated": r"\x1f(\w+)=.*\x1f\1=",
        "forms": format!("^(?:{})", FORMS.iter().map(form).collect::<Vec<_>>().join("|")),
        "values": format!(r"^(?:\x1f++(?:verb=\w+|{})(?=\x1f))+\x1f+$", pairs.join("|")),
        "five_arguments": format!("^{}&*$", "&*+[^&]*+".repeat(5)),
        "mixed_granularity": r"^(?=.*\x1f(?:from|until)=[^\x1fT]+\x1f).*\x1f(?:from|until)=[^\x1f]+T",
        "plain_tokens": ListKind::ALL.map(|kind| format!("{} ({})", kind.letter(), Token::pattern(kind.letter(), |_| "(?:".into()))),
        "named_tokens": tokens,
        "letters": ListKind::ALL.iter().map(|kind| (kind.verb().name().to_owned(), kind.letter().into())).collect::<serde_json::Map<_, _>>(),
    })
}
