//! Says a problem as an archivist needs it: with a control in the place of a setting or a flag.

use super::lists::place_in_words;
use crate::model::config::FILE_NAME;
use crate::model::problem::{Problem, Remedy, Topic, WAYS_WITHOUT_YAML};
use crate::plumbing::pattern::pattern;
use crate::review::preview::actions::mending::Mending;
use regex::Captures;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct Advice {
    names: Vec<String>,
    says: Option<String>,
    screen: Option<String>,
    #[serde(default)]
    buttons: Vec<Mending>,
}

#[derive(Deserialize)]
struct Table {
    advice: Vec<Advice>,
    words: HashMap<String, String>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("the table is valid"));

/// The settings and flags in a text.
fn names_in(text: &str) -> Vec<&str> {
    let first_word = |code| pattern!(r"[a-z_]+(?::[a-zA-Z]+)?").find(code);
    let settings = text.split('`').skip(1).step_by(2).filter_map(first_word);
    settings.chain(pattern!(r"--[a-z-]+").find_iter(text)).map(|name| name.as_str()).collect()
}

fn is_technical(text: &str) -> bool {
    pattern!(r"`|(?:^|\s)--[a-z]|OAI_STATIC_|\bCI\b").is_match(text)
}

/// Of each sentence, as much as can be done in a sheet. A condition alone is no advice.
fn without_settings(fix: &str) -> Vec<String> {
    let mut kept = Vec::new();
    for sentence in pattern!(r"(?:`[^`]*`|\bc\. |[^`])+?(?:[.?](?:\s+|$)|$)").find_iter(fix) {
        let sentence = sentence.as_str().trim().replace("run the command again", "try again");
        let sentence = sentence.replace("Run the command again", "Try again");
        let end = pattern!(r", or |; ").find(&sentence).map(|found| found.start());
        match end.map(|end| &sentence[..end]) {
            _ if !is_technical(&sentence) => kept.push(sentence),
            Some(start) if !is_technical(start) => kept.push(format!("{start}.")),
            _ => {}
        }
    }
    kept
}

pub fn cause_in_words(cause: &str) -> String {
    let in_words =
        |found: &Captures| TABLE.words.get(&found[1]).map_or(&found[1], |own| own).to_owned();
    // The standards' own names, and the start of an identifier, are for those who read XML.
    let cause =
        pattern!(r" \((?:edm|dcterms|dc):[^)]*\)|\boai:[a-z0-9.-]+:").replace_all(cause, "");
    pattern!("`([^`]*)`").replace_all(&cause, in_words).into()
}

pub fn in_words(problem: &Problem) -> Value {
    let Problem { place, cause, fix, .. } = problem;
    let at = place.as_deref().map(place_in_words);
    // Whoever has edited the file by hand needs its own words.
    let is_in_settings = place.as_ref().is_some_and(|place| place.file.ends_with(FILE_NAME));
    if is_in_settings
        && [Topic::Setting, Topic::Syntax, Topic::Configuration].contains(&problem.kind)
    {
        return json!({ "place": at, "cause": cause, "fix": fix });
    }
    let names = names_in(fix);
    let advice =
        TABLE.advice.iter().find(|one| one.names.iter().any(|own| names.contains(&&**own)));
    let by_hand = fix.trim_start_matches(WAYS_WITHOUT_YAML);
    let mut sentences = without_settings(by_hand);
    let (screen, buttons) = match (problem.remedy(), advice) {
        (Some(Remedy::GivePassword | Remedy::AcceptServerKey(_)), _) => {
            sentences = vec!["Compare it with your host's welcome mail.".into()];
            (None, &[][..])
        }
        (Some(remedy), _) if remedy.is_question() => {
            // Only the first sentence can be done in a sheet, and not if the settings are at fault.
            sentences.retain(|one| !is_in_settings && by_hand.starts_with(one.trim_matches('.')));
            let last = if sentences.is_empty() { "Answer" } else { "Otherwise, answer" };
            sentences.push(format!("{last} the question."));
            (Some("start"), &[][..])
        }
        (Some(Remedy::AddEntry | Remedy::AddSheet(_)), _) => {
            sentences.push("Say whether it is public.".into());
            (Some("files"), &[][..])
        }
        (_, Some(advice)) => {
            sentences.extend(advice.says.clone());
            (advice.screen.as_deref(), &advice.buttons[..])
        }
        // There is no control for it, so the setting is all that can be offered.
        (_, None) if sentences.is_empty() => {
            return json!({ "place": at, "cause": cause, "fix": fix });
        }
        (_, None) => (None, &[][..]),
    };
    let buttons = buttons.iter().filter(|one| one.suits(problem));
    json!({
        "place": at.filter(|_| !is_in_settings),
        "cause": cause_in_words(cause),
        "fix": sentences.join(" "),
        "screen": screen,
        "buttons": Vec::from_iter(buttons.map(|one| (one, one.label()))),
        "server_key": match problem.remedy() {
            Some(Remedy::AcceptServerKey(key)) => Some(key),
            _ => None,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::problem::Place;

    #[test]
    fn what_can_be_typed_stays_and_a_setting_becomes_a_control() {
        let said = |fix: &str| in_words(&Problem::warning(Topic::Link, "x under `exclude`", fix));
        let date = said("It stays. Write it like 1850 or c.1850, or translate it with `replace`.");
        assert_eq!(date["cause"], "x under what is kept private");
        let fix = "It stays. Write it like 1850 or c.1850. You can also give the value its \
                   standard form.";
        assert_eq!((&date["fix"], &date["screen"]), (&fix.into(), &"values".into()));
        let scans = said("If it is a scan, publish it with `oai-static init --scans FOLDER`.");
        assert_eq!(scans["fix"], "Say where your scans are.");
        assert_eq!(said("Set `date_order: dmy` under `sources`.")["buttons"][1][0], "month_first");
    }

    #[test]
    fn a_question_keeps_only_what_can_be_done_in_the_sheet() {
        let said = |file: &str| {
            let problem = Problem::error(Topic::Undecided, "x", "Mend it.").at(Place::file(file));
            in_words(&problem.ended_by(Remedy::AskForId))["fix"].take()
        };
        assert_eq!(said("a.csv"), "Mend it. Otherwise, answer the question.");
        assert_eq!(said(FILE_NAME), "Answer the question.");
    }
}
