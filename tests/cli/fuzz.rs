//! Seeded mutations of every kind of file. `FUZZ_ROUNDS=500 cargo test fuzz` runs it for longer.

use crate::records::harvested;
use crate::support::*;
use crate::{exports, formats, saved_files};

const SPLINTERS: [&str; 24] = [
    "\"",
    "'",
    "\n",
    "\r",
    ",",
    ": ",
    "- ",
    "[",
    "{",
    "}",
    "&a ",
    "*a",
    "<<: ",
    "<",
    "</",
    "&#",
    "&#xD800;",
    "<![CDATA[",
    "<!DOCTYPE a [",
    "书",
    "\u{feff}",
    "\u{1a}",
    "---\n",
    "sep=",
];

fn mutated(rng: &mut fastrand::Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    // An xls file whose length changes is refused before its records are read.
    if original.starts_with(b"\xd0\xcf") {
        (0..20).for_each(|_| bytes[rng.usize(..original.len())] = rng.u8(..));
        return bytes;
    }
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let range = start..(start + rng.usize(..12)).min(bytes.len());
        let insert = match rng.u8(..8) {
            0 => vec![rng.u8(..)],
            1 => Vec::new(),
            2 | 3 => original.iter().skip(rng.usize(..original.len())).take(40).copied().collect(),
            _ => SPLINTERS[rng.usize(..SPLINTERS.len())].into(),
        };
        bytes.splice(if rng.bool() { range } else { start..start }, insert);
    }
    bytes
}

#[test]
fn no_file_makes_a_reader_panic_or_a_response_ill_formed() {
    let written = [
        (
            "yaml",
            "sets: [a]\ndatestamp: 2020-01-01\ntitle: &a [T, {value: Ü, lang: de}]\nabout: \
             {rights: r}\ndescription: |\n  <p>x &amp; y</p>\nsubject: *a",
        ),
        (
            "json",
            r#"{"title": ["T\u00fc", {"@value": "v", "@language": "de"}], "authors": [{"name":
            "n"}], "date": 1.10}"#,
        ),
        ("csv", "Title line\noai_identifier;dc.title[en];subject\nurn:ID;\"T;\"\"q\"\"\";s"),
        ("md", "---\ntitle: T\n---\n# Body *x* <b>y</b>"),
        ("md", "+++\ntitle = \"T\"\n[a]\nb = [1, 2]\n+++\nBody"),
        ("xml", &harvested("urn:ID", "2020-01-01", "a:b", "T")),
        ("xml", formats::MODS),
        ("xml", &formats::MARC.replace(">m", ">IDm")),
        ("xml", formats::EAD),
        ("xml", formats::TEI),
        ("named.xml", formats::EAD),
        ("named.xml", exports::OMEKA_XML),
        ("named.xml", exports::LIDO),
        ("named.xml", exports::DATACITE),
        ("named.json", exports::OMEKA_S),
        ("named.json", exports::IIIF_2),
        ("named.mrk", exports::MRK),
    ];
    let mut samples: Vec<(_, Vec<u8>)> =
        written.iter().map(|(ending, text)| (*ending, text.as_bytes().into())).collect();
    samples.extend([("xlsx", saved_files::xlsx()), ("ods", saved_files::ods())]);
    samples.extend([
        ("named.mrc", exports::binary_marc("1", b"\xe2e\x1bb2\x1bs")),
        ("named.xls", exports::XLS.into()),
    ]);
    for round in 0..std::env::var("FUZZ_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(round);
        let archive = Archive::new(
            "qualified_dc: true\nsources: [{files: '*.md', html: true, fields: {description: \
             body, creator: '{a.b} {title}'}}, {files: '*.named.*', components: all, \
             repeated_ids: first}]",
            &[],
        );
        for (number, (ending, original)) in samples.iter().cycle().take(600).enumerate() {
            let mut original = original.clone();
            while let Some(at) =
                memchr::memmem::find(&original, b"ID").filter(|_| ["csv", "xml"].contains(ending))
            {
                original.splice(at..at + 2, number.to_string().into_bytes());
            }
            archive.write(&format!("f{number}.{ending}"), mutated(&mut rng, &original));
        }
        let report: serde_json::Value =
            serde_json::from_str(&archive.fails("check --json")).unwrap();
        for problem in report["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|problem| problem["severity"] == "error")
        {
            assert!(!problem["fix"].as_str().unwrap().is_empty());
            let _ = std::fs::remove_file(archive.path(problem["file"].as_str().unwrap()));
        }
        archive.run("build");
        let server = archive.serve("public");
        let prefixes = texts(&server.get("verb=ListMetadataFormats"), "metadataPrefix");
        assert!(prefixes.iter().map(|prefix| server.list(prefix).len()).sum::<usize>() > 100);
    }
}
