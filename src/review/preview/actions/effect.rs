//! What an action did, in words.

use crate::model::problem::counted;
use crate::model::record::Record;
use crate::review::preview::desk::State;
use crate::review::preview::reading::Reading;
use serde_json::{Value, json};

fn with_earlier(now: usize, then: Option<usize>) -> String {
    then.filter(|then| *then != now).map(|then| format!(" (before: {then})")).unwrap_or_default()
}

/// The records that both have, and that differ in a format that both have them in.
fn changed_records(before: &Reading, after: &Reading) -> usize {
    let all = after.review.sources.findings.records.chunk_by(|a, b| a.identifier == b.identifier);
    let changed = all.filter(|item| {
        let old = before.review.records_of(&item[0].identifier);
        let mut pairs = item.iter().filter_map(|new| {
            let same = |one: &&Record| new.key() == one.key();
            Some((old.iter().find(same)?, new))
        });
        pairs.any(|(old, new)| {
            let is_live = old.hash().is_some() && new.hash().is_some();
            is_live && (old.hash() != new.hash() || old.sets != new.sets)
        })
    });
    changed.count()
}

fn on_records(before: &State, after: &State) -> Vec<String> {
    let Some(now) = after.latest.as_deref().filter(|now| now.is_good) else {
        return vec!["Something is still to be answered or mended.".into()];
    };
    let then = before.shown.as_deref().filter(|then| then.is_good);
    let count = |one: &Reading| one.review.sources.findings.items.len();
    let (total, changed) = (count(now), then.map_or(0, |then| changed_records(then, now)));
    let changed = if changed > 0 { format!(", {changed} changed") } else { String::new() };
    let earlier = with_earlier(total, then.map(count));
    let mut lines = vec![format!("{}{earlier}{changed}.", counted(total, "record"))];
    for aim in after.aims(now) {
        let then = then.filter(|then| before.aims(then).contains(&aim));
        let accepted = now.verdict(aim).accepted;
        let earlier = with_earlier(accepted, then.map(|then| then.verdict(aim).accepted));
        lines.push(format!("{} would accept {accepted}{earlier}.", aim.name()));
    }
    lines
}

/// Each state comes with the configuration's text.
pub fn of(said: &str, (before, old): (&State, &str), (after, new): (&State, &str)) -> Value {
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(old, new).to_string();
    let lines: Vec<_> = patch.lines().skip(2).filter(|one| one.starts_with(['+', '-'])).collect();
    json!({ "said": said, "effect": on_records(before, after).join(" "), "lines": lines })
}
