//! A rebuild and a publish take over files that have not changed. After any history they must hold
//! what a full build gives.

use crate::support::*;
use fastrand::Rng;
use serde_json::Value;

const SETTINGS: [[&str; 2]; 7] = [
    ["page_size: 3", "page_size: 5"],
    ["granularity: seconds", "granularity: day"],
    ["generate: []", "generate: [marc21]"],
    ["qualified_dc: false", "qualified_dc: true"],
    ["normalise: false", "normalise: true"],
    ["deleted_records: persistent", "deleted_records: no"],
    ["sets: {a: A}", "about: {rights: Ours}"],
];

fn edit(archive: &Archive, rng: &mut Rng) {
    let (name, word) = (format!("r{}", rng.usize(..14)), ["mill", "dam", "茶"][rng.usize(..3)]);
    match rng.u8(..6) {
        0 => drop(std::fs::remove_file(archive.path(&format!("{name}.yaml")))),
        // Another prefix changes the XML that is served, but neither its hash nor its datestamp.
        1 => {
            let prefix = ["a", "b"][rng.usize(..2)];
            let xml =
                r#"<P:mods xmlns:P="http://www.loc.gov/mods/v3"><P:genre>g</P:genre></P:mods>"#;
            archive.write("original.xml", xml.replace('P', prefix));
        }
        _ => {
            let set = ["a", "a:b", "c"][rng.usize(..3)];
            archive.write(
                &format!("{name}.yaml"),
                format!("title: {word}\ndate: c.1900\nsets: ['{set}']"),
            );
        }
    }
}

/// Makes the site one of a release that rendered otherwise, and that knew recipes or did not.
fn as_of_another_release(archive: &Archive, site: &str, has_recipes: bool) {
    let ledger = archive.read(&format!("{site}/ledger.jsonl"));
    let mut text = String::new();
    for line in ledger.lines().filter(|line| !line.starts_with(r#"{"checksum""#)) {
        let file: Value = serde_json::from_str(line).unwrap();
        let Some(recipe) = file["recipe"].as_str() else {
            text += &format!("{line}\n");
            continue;
        };
        let (name, path) = (&file["file"], format!("{site}/{}", file["file"].as_str().unwrap()));
        let content = archive.read(&path) + " ";
        archive.write(&path, &content);
        let (size, hash) = (content.len(), xxhash_rust::xxh3::xxh3_64(content.as_bytes()) >> 11);
        let theirs: String = recipe.chars().rev().collect();
        let recipe = if has_recipes { format!(r#","recipe":"{theirs}""#) } else { String::new() };
        text += &format!("{{\"file\":{name},\"size\":{size},\"hash\":{hash}{recipe}}}\n");
    }
    text += &format!("{{\"checksum\":\"{}\"}}\n", blake3::hash(text.as_bytes()));
    archive.write(&format!("{site}/ledger.jsonl"), text);
}

fn play(seed: u64) {
    let (archive, mut rng, mut chosen) = (Archive::new("", &[]), Rng::with_seed(seed), [0; 7]);
    for round in 0..24 {
        (0..if round == 0 { 20 } else { rng.usize(..3) }).for_each(|_| edit(&archive, &mut rng));
        match rng.usize(..16) {
            setting @ 0..7 => chosen[setting] ^= 1,
            7 | 8 if round > 0 => [".www", ".built"]
                .iter()
                .for_each(|site| as_of_another_release(&archive, site, rng.bool())),
            9 | 10 if round > 0 => {
                let files = archive.files(".built/oai-data");
                let (path, bytes) = files.iter().nth(rng.usize(..files.len())).unwrap();
                let altered = [&bytes[..bytes.len() - 1], b"x"].concat();
                archive.write(&format!(".built/oai-data/{}", path.display()), altered);
            }
            _ => {}
        }
        let lines: Vec<_> = SETTINGS.iter().zip(chosen).map(|(both, one)| both[one]).collect();
        archive.configure(&lines.join("\n"));
        archive.accepting("publish --to .www --first-build --no-verify");
        archive.run("build --out .built --previous .www");
        archive.run("build --out .full --previous .www");
        let full = archive.files(".full");
        assert!(archive.files(".www") == full, "publish: seed {seed}, round {round}");
        assert!(archive.files(".built") == full, "rebuild: seed {seed}, round {round}");
        archive.remove(".full");
    }
}

#[test]
fn the_short_cuts_leave_the_bytes_of_a_full_build() {
    (0..std::env::var("SEEDS").map_or(2, |count| count.parse().unwrap())).for_each(play);
}

#[test]
fn records_that_wait_in_a_temporary_file_come_back_whole() {
    let text = |number: usize| format!("{number}{}", "书&".repeat(90_000));
    let archive = Archive::new("", &[]);
    (0..50).for_each(|number| {
        archive.write(&format!("{number}.json"), format!(r#"{{"title": "{}"}}"#, text(number)))
    });
    archive.run("publish --to .www --first-build --no-verify");
    let records = archive.serve(".www").list("oai_dc");
    assert_eq!(records.len(), 50);
    assert!(
        records
            .iter()
            .all(|one| one.values == [format!("title={}", text(one.id.parse().unwrap()))])
    );
}
