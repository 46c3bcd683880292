//! Builds that are killed, or that meet each other.

use crate::support::*;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

#[test]
fn a_killed_build_leaves_whole_files_and_loses_no_history() {
    let archive = Archive::numbered("page_size: 5", 400);
    archive.write("keep.yaml", "title: Unchanged");
    archive.write("gone.yaml", "title: Gone");
    archive.run("build --published-at 2020-01-01");
    archive.remove("gone.yaml");
    archive.run("build --published-at 2020-01-02");
    let (mut rng, mut killed) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..16 {
        archive.write("all.yaml", numbered(0..400, &format!("round{round}")));
        let mut build = archive.command("build").stdout(Stdio::null()).spawn().unwrap();
        // Half of the kills fall while files are staged, and half while they are moved into place.
        let sign = archive.path(
            ["public/.oai-static-staging/oai-data", "public/ledger.pending.jsonl"][round % 2],
        );
        while !sign.exists() && build.try_wait().unwrap().is_none() {}
        sleep(Duration::from_micros(rng.u64(..4000)));
        build.kill().unwrap();
        killed += usize::from(!build.wait().unwrap().success());
        for (path, bytes) in archive
            .files("public/oai-data")
            .into_iter()
            .filter(|(path, _)| path.components().count() > 1)
            .filter(|(path, _)| path.extension().is_some_and(|end| end != "js" && end != "css"))
        {
            let is_json = || serde_json::from_slice::<serde_json::Value>(&bytes).is_ok();
            assert!(bytes.ends_with(b" -->") || is_json(), "{path:?} is half written");
        }
        if round % 4 == 3 {
            archive.run("build");
        }
    }
    assert!(killed > 0);
    let records = archive.serve("public").list("oai_dc");
    assert_eq!(
        (records[0].deleted, &*records[0].datestamp, &*records[1].datestamp),
        (true, "2020-01-02T00:00:00Z", "2020-01-01T00:00:00Z")
    );
    assert!(
        records.len() == 402
            && records[2..].iter().all(|record| record.values[0].starts_with("title=round15 "))
    );
    archive.run("build --previous public --out .fresh");
    assert!(archive.files("public") == archive.files(".fresh"));
}

#[test]
#[cfg(unix)]
fn two_builds_cannot_interleave() {
    let archive = Archive::numbered("", 3);
    archive.run("build");
    let other = std::fs::File::open(archive.path("public")).unwrap();
    other.lock().unwrap();
    for line in ["build", "deploy .live"] {
        assert_says(&archive.fails(line), &["another build or deploy is using public"]);
    }
    other.unlock().unwrap();
    archive.run("build");
}
