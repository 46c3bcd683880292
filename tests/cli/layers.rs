//! Imports run one way.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Fails if the code of one folder names a later one. Unit tests may use any.
fn assert_one_way(parent: &str, order: &[&str]) {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(parent);
    let folders = fs::read_dir(&top).unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(folders.count(), order.len(), "a folder of {top:?} has no place in the order");
    let parent = parent.rsplit('/').find(|name| !name.is_empty()).unwrap_or("crate");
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
            "scans",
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

type Module = Vec<String>;

/// Each path of a `use` line, whatever braces it has.
fn paths_in(tree: &str) -> Vec<String> {
    let innermost = Regex::new(r"([\w:]*)\{([^{}]*)\}").unwrap();
    let mut tree: String = tree.split_whitespace().collect();
    while innermost.is_match(&tree) {
        let spread = |found: &regex::Captures| {
            let each = found[2].split(',').filter(|item| !item.is_empty());
            each.map(|item| format!("{}{item}", &found[1])).collect::<Vec<_>>().join(",")
        };
        tree = innermost.replace_all(&tree, spread).into();
    }
    tree.split(',').map(Into::into).collect()
}

/// For each file of a folder, the files that it names. A `mod.rs` names all of its modules.
fn imports(folder: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut codes = BTreeMap::new();
    for file in walkdir::WalkDir::new(source.join(folder)).into_iter().flatten() {
        if file.path().extension().is_some_and(|end| end == "rs") {
            let path = file.path().strip_prefix(&source).unwrap().with_extension("");
            let parts = path.iter().map(|part| part.to_str().unwrap().to_owned());
            let module: Module = parts.filter(|part| part != "mod").collect();
            codes.insert(module, fs::read_to_string(file.path()).unwrap());
        }
    }
    let named =
        Regex::new(r"\buse ((?:crate|super)::[^;]*);|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in &codes {
        imports.entry(module[..module.len() - 1].to_vec()).or_default().insert(module.clone());
        let code = code.split("#[cfg(test)]").next().unwrap();
        let trees = named.captures_iter(code).map(|found| found.get(1).or(found.get(2)).unwrap());
        for path in trees.flat_map(|tree| paths_in(tree.as_str())) {
            let mut target = module.clone();
            for part in path.split("::") {
                match part {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    _ => target.push(part.into()),
                }
            }
            while !target.is_empty() && !codes.contains_key(&target) {
                target.pop();
            }
            if !target.is_empty() && target != *module {
                imports.entry(module.clone()).or_default().insert(target);
            }
        }
    }
    imports
}

/// What is left when those that import nothing, or that nothing imports, are taken away in turn.
fn in_circles(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, named| {
            named.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(module))
        });
        if imports == before {
            return imports.into_keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_files_of_the_mapping_or_the_review_import_each_other_in_a_circle() {
    for folder in ["pipeline/mapping", "review"] {
        let imports = imports(folder);
        assert!(imports.len() > 20);
        assert_eq!(in_circles(imports), [""; 0]);
    }
}

#[test]
fn who_may_see_a_row_does_not_depend_on_what_it_says() {
    assert_one_way("pipeline/mapping", &["fields", "access", "content"]);
}
