//! The grammar as whole-request patterns, for servers whose only tool is a regular expression.
//!
//! Most match the decoded arguments, each between two `\x1f`, a byte that no value may hold.

use crate::model::protocol::{Argument, FORMS, Form, Granularity, ListKind, Token, Verb, grammar};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn form(form: &Form) -> String {
    let verbs = form.verbs.iter().map(|verb| verb.name()).collect::<Vec<_>>().join("|");
    let needs = |argument: &Argument| format!("(?=.*\\x1f{0}=) # needs {0}\n", argument.name());
    let required: String = form.required.iter().map(needs).collect();
    let allowed = form.required.iter().chain(form.optional);
    let allowed: String = allowed.map(|argument| format!("|{}=", argument.name())).collect();
    format!(
        r"(?:                                       # {verbs}
            {required}
            (?:\x1f++(?:verb=(?:{verbs})(?=\x1f){allowed})[^\x1f]*+)+\x1f+$
        )"
    )
}

fn forms() -> String {
    let choices: Vec<_> = FORMS.iter().map(form).collect();
    format!("^(?:\n{}\n)", choices.join("\n|"))
}

fn values(granularity: Granularity) -> String {
    let [text, prefix, set, date] =
        [Argument::Identifier, Argument::MetadataPrefix, Argument::Set, Argument::From]
            .map(|argument| grammar::value(argument, granularity));
    format!(
        r"^(?:\x1f++(?:                             # each argument is one of these:
            verb=\w+
            |(?:identifier|resumptionToken)={text}
            |metadataPrefix={prefix}
            |set={set}
            |(?:from|until)={date}
        )(?=\x1f))+\x1f+$"
    )
}

/// What cannot be decoded safely.
fn undecodable() -> String {
    let too_long = grammar::LONGEST_QUERY + 1;
    format!(
        r"%(?![2-9A-Fa-f][0-9A-Fa-f])               # a broken escape, or one for a control,
        |[\x00-\x1f]                                # a raw control,
        |(?:^|&)[^&=]*%3[Dd]                        # an encoded = in a name,
        |^.{{{too_long}}}                           # or too many bytes"
    )
}

const REPEATED_OR_MIXED: &str = r"
    \x1f(\w+)=.*\x1f\1=                             # an argument twice,
    |^(?=.*\x1f(?:from|until)=[^\x1fT]+\x1f)        # or one bound a day
    .*\x1f(?:from|until)=[^\x1f]+T                  # and the other a time";

pub fn for_joined_arguments(granularity: Granularity) -> Value {
    let verbs = Verb::NAMED.map(|(name, _)| name).join("|");
    let one_raw_verb = format!(
        r"^(?!(?:.*&)?verb[=&](?:.*&)?verb(?:[=&]|$))   # not two verbs, and one of the six
        (?:.*&)?verb=(?:{verbs})(?:&|$)"
    );
    let one_verb = format!(
        r"^(?!.*\x1fverb(?=[=\x1f]).*\x1fverb[=\x1f])   # not two verbs, and one of the six
        .*\x1fverb=(?:{verbs})\x1f"
    );
    let by_verb = |value: &dyn Fn(ListKind) -> String| {
        BTreeMap::from(ListKind::ALL.map(|kind| (kind.verb().name(), value(kind))))
    };
    let into_variable = |name: &str| format!("(?<oai_{name}>");
    json!({
        "undecodable": undecodable(),
        "one_raw_verb": one_raw_verb,
        "one_verb": one_verb,
        "forms": forms(),
        "values": values(granularity),
        "repeated_or_mixed": REPEATED_OR_MIXED,
        "five_arguments": format!("^{}&*$", "&*+[^&]*+".repeat(5)),
        "plain_tokens": by_verb(&|kind| Token::pattern(kind.letter(), |_| "(?:".into())),
        "named_tokens": by_verb(&|kind| Token::pattern(kind.letter(), into_variable)),
        "letters": by_verb(&|kind| kind.letter().into()),
    })
}
