//! Deploys into a folder, and the check before rsync.

use crate::support::*;

fn deployed() -> Archive {
    let archive = Archive::numbered("page_size: 3\ndeleted_records: no", 9);
    archive.run("build --published-at 2025-01-01");
    archive.run("deploy .live");
    archive
}

#[test]
fn only_changes_are_copied_and_only_our_files_removed() {
    let archive = deployed();
    archive.write(".live/oai-data/theirs.txt", "x");
    let before = archive.times(".live");
    assert_says(&archive.run("deploy public .live"), &["up to date"]);
    archive.write("all.yaml", numbered(0..8, "first"));
    archive.run("build");
    assert_says(
        &archive.run("deploy public .live --dry-run"),
        &["remove oai-data/items/8/id-r8.xml"],
    );
    assert_eq!(archive.times(".live"), before);
    let copied = archive.json("deploy public .live")["copied"].as_array().unwrap().len();
    assert_eq!(
        archive
            .times(".live")
            .iter()
            .filter(|(path, time)| before.get(*path) != Some(time))
            .count(),
        copied
    );
    assert!(copied < 20, "{copied}");
    archive.remove(".live/oai-data/theirs.txt");
    assert!(archive.files(".live") == archive.files("public"));
}

#[test]
fn a_home_page_at_the_target_is_kept() {
    let archive = Archive::numbered("", 1);
    archive.run("build");
    archive.write(".live/index.html", "Our home page, which mentions oai-static");
    for _ in 0..2 {
        assert_says(&archive.run("deploy .live"), &["index.html was not written by oai-static"]);
    }
    assert_eq!(archive.read(".live/index.html"), "Our home page, which mentions oai-static");
}

#[test]
fn each_refusal_says_what_to_do_with_and_without_check() {
    let archive = deployed();
    archive.run("deploy public .older");
    archive.write("new.yaml", "title: t");
    archive.run("build --out .late --previous .live --published-at 2025-01-02");
    archive.run("build --out .unrelated");
    archive.run("build");
    let server = archive.serve(".live");
    let refuses = |site: &str, reason: &str| {
        let before = archive.times(".live");
        assert_says(&archive.fails(&format!("deploy {site} .live")), &[reason, "--previous .live"]);
        assert_says(
            &archive.fails(&format!("deploy {site} --check {}", server.url)),
            &[reason, &format!("--previous {}", server.url)],
        );
        assert_eq!(archive.times(".live"), before);
    };
    refuses(".late", "deadline has passed");
    refuses(".unrelated", "does not know of");
    archive.write(".live/ledger.pending.jsonl", archive.read(".late/ledger.jsonl"));
    refuses("public", "another deploy");
    archive.run(&format!("build --previous {}", server.url));
    assert_says(&archive.run(&format!("deploy --check {}", server.url)), &["The copy must end by"]);
    archive.run("deploy .live");
    refuses(".older", "rollback");
}

#[test]
fn a_damaged_build_is_not_deployed() {
    let archive = deployed();
    archive.remove("public/.htaccess");
    assert_says(&archive.fails("deploy .other"), &[".htaccess is missing", "hidden files"]);
    assert!(archive.files(".other").is_empty());
    assert_says(&archive.fails("deploy public"), &["the built site itself"]);
}

#[test]
fn every_kind_of_our_own_file_is_replaced_and_removed() {
    let archive = Archive::empty();
    let settings = std::fs::read_to_string(format!("{SAMPLE}/oai-static.yaml")).unwrap();
    archive.write(".ends-plain.yaml", settings + "plain: false\n");
    for options in [
        "--static-repository",
        "--plain",
        "--base-url https://other.example/oai --config .ends-plain.yaml",
    ] {
        archive.run(&format!("build SAMPLE {options}"));
        assert!(!archive.run("deploy .live").contains("file kept"));
        assert!(archive.files(".live") == archive.files("public"));
    }
}
