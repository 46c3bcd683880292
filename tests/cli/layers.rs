//! Imports run one way.

use regex::Regex;
use std::fs;
use std::path::Path;

/// Fails if the code of one folder names a later one. Unit tests may use any.
fn assert_one_way(parent: &str, order: &[&str]) {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(parent);
    let folders = fs::read_dir(&top).unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(folders.count(), order.len(), "a folder of {top:?} has no place in the order");
    let parent = if parent.is_empty() { "crate" } else { parent };
    for (position, folder) in order[..order.len() - 1].iter().enumerate() {
        let later = order[position + 1..].join("|");
        let names_later = Regex::new(&format!(r"\b{parent}::(\{{[^;]*)?\b({later})\b")).unwrap();
        let files = walkdir::WalkDir::new(top.join(folder)).into_iter().flatten();
        for file in files.filter(|file| file.path().extension().is_some_and(|end| end == "rs")) {
            let text = fs::read_to_string(file.path()).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap();
            assert_eq!(
                names_later.find(code).map(|found| found.as_str()),
                None,
                "{:?}",
                file.path()
            );
        }
    }
}

#[test]
fn no_top_level_module_is_in_a_cycle() {
    assert_one_way(
        "",
        &["plumbing", "model", "pipeline", "respond", "review", "harvest", "commands"],
    );
}

#[test]
fn no_stage_imports_a_later_one() {
    assert_one_way(
        "pipeline",
        &[
            "parse",
            "standards",
            "sources",
            "mapping",
            "assemble",
            "records",
            "ledger",
            "index",
            "render",
            "store",
            "run",
        ],
    );
}
