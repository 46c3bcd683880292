//! `publish` to a folder, and the guards against losing a change.

use crate::support::*;
use std::time::Duration;

const PUBLISH: &str = "publish --to www --no-verify";

fn published(settings: &str) -> Archive {
    let archive = Archive::numbered(settings, 6);
    archive.run(&format!("{PUBLISH} --first-build"));
    archive
}

#[test]
fn trial_builds_do_not_count_and_no_output_folder_is_made() {
    let archive = Archive::new("publish_to: www", &[("a.yaml", "id: trial\ntitle: A")]);
    archive.run("build");
    archive.write("a.yaml", "title: A");
    archive.accepting("build");
    let before = archive.times("public");
    let report = archive.json("publish --first-build --no-verify");
    assert_eq!((&report["added"], &report["deploy"]["first_deploy"]), (&1.into(), &true.into()));
    assert_eq!(ids(&archive.serve("www").list("oai_dc")), ["a"]);
    assert_eq!(archive.times("public"), before);
}

#[test]
fn a_target_that_is_none_is_refused() {
    let archive = Archive::numbered("", 1);
    for (to, said) in [
        ("", "publish_to"),
        (" --to me@host:/www", "sftp://user@host/path"),
        (" --to sftp://me:hunter2@host/www", "OAI_STATIC_PASSWORD"),
        (" --to .", "is the source folder"),
    ] {
        let refusal = archive.fails(&format!("publish --first-build --no-verify{to}"));
        assert!(refusal.contains(said) && !refusal.contains("hunter2"), "{refusal}");
    }
    assert_eq!(archive.files("").len(), 2);
}

#[test]
fn a_site_moves_to_a_new_target_with_its_history() {
    let archive = published("");
    archive.write("all.yaml", numbered(0..5, "first"));
    assert_says(
        &archive.run("publish --to new --previous www --no-verify"),
        &["0 added, 0 changed, 1 deleted"],
    );
    assert_eq!(archive.serve("new").list("oai_dc")[..5], archive.serve("www").list("oai_dc")[..5]);
}

#[test]
fn another_base_url_is_noticed_before_anything_is_copied() {
    let archive = published("");
    let (moved, before) = ("--base-url https://x.org/new", archive.times("www"));
    assert_says(&archive.fails(&format!("{PUBLISH} {moved}")), &["--allow-new-base-url"]);
    for line in [&*format!("build --previous www {moved}"), "deploy www --dry-run"] {
        assert_says(&archive.run(line), &["differs from the published site's"]);
    }
    assert_eq!(archive.times("www"), before);
    assert_says(
        &archive.run(&format!("{PUBLISH} {moved} --allow-new-base-url")),
        &["nginx -s reload"],
    );
}

#[test]
fn dropping_the_deletions_is_said() {
    let archive = published("");
    archive.write("all.yaml", numbered(0..4, "first"));
    archive.run(PUBLISH);
    archive.configure("deleted_records: no");
    assert_says(
        &archive.run(&format!("{PUBLISH} --dry-run")),
        &["drops 2 deletions for good", "No longer served: 2 deletions"],
    );
}

#[test]
fn a_time_far_ahead_is_not_deployed_and_one_that_was_has_a_way_back() {
    let archive = published("");
    archive.write("new.yaml", "title: New");
    assert_says(&archive.run("build --previous www --published-at 2999-01-01"), &["30 days ahead"]);
    assert_says(&archive.fails("deploy www"), &["30 days ahead"]);
    // A build straight into the web root is not checked.
    archive.run("build --out www --published-at 2999-01-01");
    let stuck = archive.serve("www").list("oai_dc");
    archive.write("newer.yaml", "title: Newer");
    assert_says(&archive.fails(PUBLISH), &["--restamp-future"]);
    archive.run(&format!("{PUBLISH} --restamp-future"));
    let mended = archive.serve("www").list("oai_dc");
    assert!(mended.iter().all(|record| *record.datestamp < *"2999"));
    assert_eq!(ids(&mended)[..2], ["new", "newer"]);
    assert_eq!(
        mended[2..].iter().map(|one| &one.values).collect::<Vec<_>>(),
        stuck[1..].iter().map(|one| &one.values).collect::<Vec<_>>()
    );
    archive.write("newest.yaml", "title: Newest");
    assert!(!archive.run(PUBLISH).contains("warning"));
}

#[test]
fn a_late_build_is_refused_at_an_empty_target_but_an_old_site_may_move() {
    let archive = Archive::numbered("deploy_window: 1s", 1);
    archive.run("build --out .old --published-at 2025-01-01");
    archive.write("new.yaml", "title: New");
    archive.run("build --previous .old");
    std::thread::sleep(Duration::from_millis(2100));
    assert_says(&archive.fails("deploy .release"), &["deadline has passed"]);
    archive.run("build --previous public --out .moved");
    assert_says(&archive.run("deploy .moved .release"), &["change may be missed"]);
    assert_eq!(archive.json("build --previous .release --restamp-all")["changed"], 2);
}

#[test]
fn a_harvest_that_spans_a_change_of_granularity_skips_nothing() {
    for (before, after) in [("seconds", "day"), ("day", "seconds")] {
        let archive = Archive::numbered(&format!("page_size: 2\ngranularity: {before}"), 6);
        archive.run("build --published-at 2025-01-01T12:00:00Z");
        let server = archive.serve("public");
        let first_page = server.get("verb=ListRecords&metadataPrefix=oai_dc");
        archive.configure(&format!("page_size: 2\ngranularity: {after}"));
        assert_says(&archive.run("build"), &["the granularity differs"]);
        assert_eq!(server.follow(first_page).len(), 6);
    }
}
