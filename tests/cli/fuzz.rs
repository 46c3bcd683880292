//! Seeded mutations of every kind of file. `FUZZ_ROUNDS=500 cargo test fuzz` runs it for longer.

use crate::records::harvested;
use crate::support::*;
use crate::workbooks::zipped;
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

/// A checksum would refuse nearly any change to a zip file's own bytes, so one of its parts is
/// changed.
fn with_a_part_mutated(rng: &mut fastrand::Rng, workbook: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(workbook)).unwrap();
    let mut parts = Vec::new();
    for position in 0..zip.len() {
        let part = zip.by_index(position).unwrap();
        parts.push((part.name().unwrap().to_string(), std::io::read_to_string(part).unwrap()));
    }
    let is_content = |name: &str| {
        ["sheet", "styles", "sharedStrings", "content"].iter().any(|word| name.contains(word))
    };
    let chosen: Vec<_> = (0..parts.len()).filter(|&at| is_content(&parts[at].0)).collect();
    let (_, xml) = &mut parts[rng.choice(chosen).unwrap()];
    *xml = if rng.u8(..4) == 0 {
        String::from_utf8_lossy(&mutated(rng, xml.as_bytes())).into_owned()
    } else {
        with_values_mutated(rng, xml)
    };
    zipped(&parts.iter().map(|(name, xml)| (name.as_str(), xml.as_str())).collect::<Vec<_>>())
}

/// The XML stays well-formed, so that the reader gets to its odd numbers, references and formats.
fn with_values_mutated(rng: &mut fastrand::Rng, xml: &str) -> String {
    let odd = [
        "",
        "0",
        "-1",
        "1e308",
        "NaN",
        "99999999999",
        "2958466",
        "XFD1048576",
        "A0",
        "B2:A1",
        "[h]:mm;@",
        "0.0E+00;;",
        "yyyy年",
        "s",
        "b",
        "date",
        "书",
    ];
    let values = regex::Regex::new(r#"(=['"])[^'"<]*(['"])|(>)[^<]+(<)"#).unwrap();
    let changed = values.replace_all(xml, |found: &regex::Captures| {
        let (whole, [before, after]) = found.extract();
        if rng.u8(..12) == 0 {
            [before, rng.choice(odd).unwrap(), after].concat()
        } else {
            whole.to_owned()
        }
    });
    changed.into_owned()
}

fn mutated(rng: &mut fastrand::Rng, original: &[u8]) -> Vec<u8> {
    if original.starts_with(b"PK") {
        return with_a_part_mutated(rng, original);
    }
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
        let settings = ["", "normalise: true\n", "generate: [edm, mods, marc21, oai_openaire]\n"]
            [round as usize % 3];
        let sources = "sources: [{files: '*.md', html: true, fields: {description: body, \
                       creator: '{a.b} {title}'}}, {files: ['*.named.*', '*.xlsx', '*.ods'], \
                       components: all, repeated_ids: first, hidden: publish, ignore: [metadata \
                       Deleted]}]";
        let archive = Archive::new(&format!("{settings}qualified_dc: true\n{sources}"), &[]);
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
        let problems = report["problems"].as_array().unwrap().iter();
        let is_refusal = |problem: &&serde_json::Value| {
            problem["cause"].as_str().unwrap().starts_with("the workbook cannot be read")
        };
        let workbooks = 600 / samples.len() * 3;
        assert!(
            problems.filter(is_refusal).count() < workbooks * 2 / 3,
            "too few workbooks get to their cells"
        );
        // One file's fault may hide another's.
        loop {
            let report = archive.report("check");
            let problems = report["problems"].as_array().unwrap().iter();
            let errors: Vec<_> = problems.filter(|one| one["severity"] == "error").collect();
            if errors.is_empty() {
                break;
            }
            for error in errors {
                assert!(!error["fix"].as_str().unwrap().is_empty());
                assert_ne!(error["file"], "oai-static.yaml", "{error}");
                let _ = std::fs::remove_file(archive.path(error["file"].as_str().unwrap()));
            }
        }
        archive.run("build");
        let server = archive.serve("public");
        let prefixes = texts(&server.get("verb=ListMetadataFormats"), "metadataPrefix");
        assert!(prefixes.iter().map(|prefix| server.list(prefix).len()).sum::<usize>() > 100);
    }
}

#[test]
fn no_scan_makes_a_decoder_panic_or_costs_another_record() {
    let mut tiff = std::io::Cursor::new(Vec::new());
    let encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
    let mut encoder = encoder.with_compression(tiff::encoder::Compression::Lzw);
    encoder.write_image::<tiff::encoder::colortype::RGB16>(9, 7, &[9000; 189]).unwrap();
    encoder.write_image::<tiff::encoder::colortype::CMYK8>(9, 7, &[90; 252]).unwrap();
    let mut jpeg = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut jpeg, 80);
    encoder.encode(&[90; 1200], 20, 20, jpeg_encoder::ColorType::Rgb).unwrap();
    let samples = [tiff.into_inner(), jpeg, crate::scans::picture(9, 20), crate::scans::PDF.into()];
    for round in 0..std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(round);
        let archive = Archive::numbered("scans: {folder: scans, pixels: 10000}", 400);
        for (number, original) in samples.iter().cycle().take(400).enumerate() {
            let mut bytes = original.clone();
            for _ in 0..rng.usize(1..4) {
                bytes[rng.usize(4..original.len())] = rng.u8(..);
            }
            archive.write(&format!("scans/r{number}.tif"), bytes);
        }
        assert!(!archive.run("build").contains("panicked"));
        let before = archive.times("public");
        let report = archive.json("build");
        let published = report["scans"].as_u64().unwrap();
        assert!(report["records"] == 400 && (50..350).contains(&published), "{published}");
        let after = archive.times("public");
        let changed = after.iter().find(|(path, time)| before.get(*path) != Some(time));
        assert_eq!(changed.map(|(path, _)| path), None);
    }
}
