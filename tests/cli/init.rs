//! What a bare `init` proposes builds, and is safe.

use crate::support::*;

/// With what `init` said.
fn initialised(files: &[(&str, &str)]) -> (Archive, String) {
    let archive = Archive::empty();
    for (path, text) in files {
        archive.write(path, text);
    }
    let said = archive.run("init --name T --base-url https://x.org/oai");
    (archive, said)
}

#[test]
fn each_shape_of_source_gives_what_it_means() {
    let rdf = format!(
        r#"<r {DC}><d><dc:title>A</dc:title><dc:identifier>a1</dc:identifier></d>
           <d><dc:title>B</dc:title><dc:identifier>a2</dc:identifier></d></r>"#
    );
    let cases: [(&str, &str, &[&str]); 6] = [
        ("a.csv", "id,title,subject\n1,A,cats|~|dogs", &["1: title=A|subject=cats|subject=dogs"]),
        (
            "a.csv",
            "Price,Accession,Title,Date.creation\n5,A.1,T,c.1900\n6,A.2,T,NULL",
            &["A.1: title=T|date=1900~", "A.2: title=T"],
        ),
        (
            "a.csv",
            "objectid,parentid,title,creator\np,,Map,\nc,p,Page,Doe",
            &["p: title=Map|creator=Doe"],
        ),
        ("a.csv", "Donor no,Titel\nD1,A\nD2,B", &["A: title=A", "B: title=B"]),
        (
            "a.yaml",
            "title: A\ncreator: {author: {agent_name: Doe, url: 'https://x.org/doe'}}\nurl: \
             https://x.org/a",
            &["a: title=A|creator=Doe|identifier=https://x.org/a"],
        ),
        ("a.xml", &rdf, &["a1: title=A|identifier=a1", "a2: title=B|identifier=a2"]),
    ];
    for (name, text, expected) in cases {
        assert_eq!(initialised(&[(name, text)]).0.described(), expected, "{text}");
    }
}

#[test]
fn an_id_that_is_nearly_unique_is_taken_and_its_faults_are_named() {
    let rows: String = (1..=30).map(|number| format!("o{number},Same\n")).collect();
    let (archive, said) =
        initialised(&[("a.csv", &format!("objectid,title\n{rows}o7,Other\n,No id"))]);
    assert_says(&said, &[r#""objectid" repeats 1 value: "o7""#, "is empty in 1 row"]);
    assert_eq!(archive.records().len(), 30);
}

#[test]
fn two_sheets_that_number_other_things_alike_lose_nothing() {
    let (archive, _) = initialised(&[
        ("maps.csv", "id,title\n1,A\n2,B"),
        ("in/letters.csv", "id,title\n1,C\n2,D"),
    ]);
    assert_eq!(ids(&archive.records()), ["in-letters-1", "in-letters-2", "maps-1", "maps-2"]);
}

#[test]
fn a_doubtful_field_stays_private_until_its_comment_is_taken_up() {
    let sheet = "id,Title,Description,Location,Notes,Donor,Price\n1,Hat,Felt,Room \
                 4,\"Moths\nseen\",Ann Roe,777.77";
    let (archive, said) = initialised(&[("a.csv", sheet)]);
    assert_says(
        &said,
        &[r#""Title" → title, such as "Hat""#, r#""Notes", "Location", "Donor", "Price""#],
    );
    assert_eq!(archive.described(), ["1: title=Hat|description=Felt"]);
    for private in ["Room 4", "Moths", "Ann Roe", "777.77"] {
        assert_eq!(archive.published(private), None);
        assert_says(&archive.read("oai-static.yaml"), &[private]);
    }
    let advice = regex::Regex::new(r"(?m)^( {6,})# ([a-z-])").unwrap();
    archive
        .write("oai-static.yaml", &*advice.replace_all(&archive.read("oai-static.yaml"), "$1$2"));
    let link = "https://x.org/oai/index.html?record=oai:x.org:1";
    let described = "title=Hat|description=Felt|description=Moths\nseen|publisher=T";
    assert_eq!(archive.described(), [format!("1: {described}|identifier={link}|coverage=Room 4")]);
}

#[test]
fn a_file_that_would_stop_the_build_is_set_aside_and_named() {
    let (archive, said) = initialised(&[("a.yaml", "title: A"), ("b.yaml", "title: [")]);
    assert_says(&said, &["b.yaml:", "listed under `exclude`"]);
    assert_eq!(ids(&archive.records()), ["a"]);
    assert_says(&archive.read(".gitignore"), &["/public/"]);
}

#[test]
fn trial_builds_come_with_a_way_out() {
    let archive = Archive::empty();
    archive.write("a.yaml", "title: A");
    archive.run("init");
    archive.run("build");
    archive.configure("");
    assert_says(
        &archive.fails("build"),
        &["If nothing was ever deployed, you can also delete the folder public"],
    );
    archive.remove("public");
    archive.run("build");
    archive.write("a.yaml", "id: other\ntitle: A");
    archive.accepting("build");
    assert_says(&archive.run("deploy .live"), &["this first deploy holds 1 deleted record"]);
}
