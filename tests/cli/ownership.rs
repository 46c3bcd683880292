//! Nothing of the user's is skipped or destroyed.

use crate::support::*;

#[test]
fn a_file_put_in_the_place_of_ours_stays_through_builds_and_deploys() {
    let archive = Archive::new("", &[("a.yaml", "title: A")]);
    archive.run("build --static-repository");
    archive.run("deploy .live");
    let names = ["index.html", ".htaccess", "static-repository.xml", "hosts/nginx.conf"];
    for (folder, command) in
        [(".live", "deploy .live"), ("public", "build"), (".live", "deploy .live")]
    {
        for name in names {
            archive.write(&format!("{folder}/{name}"), "Mine");
        }
        archive.run(command);
        for name in names {
            assert_eq!(archive.read(&format!("{folder}/{name}")), "Mine");
        }
    }
    assert_says(&archive.run("build"), &["public/.htaccess was not written by oai-static"]);
}

#[test]
fn saved_responses_in_a_folder_named_like_ours_survive() {
    let saved = format!(
        "<OAI-PMH xmlns='http://www.openarchives.org/OAI/2.0/'><request \
         verb='Identify'/>{}</OAI-PMH>",
        crate::records::harvested("urn:a", "2020-01-01", "s", "T")
    );
    let paths = ["oai-data/page1.xml", "oai-data/records/a-b.xml"];
    let archive =
        Archive::new("", &[(paths[0], &saved), (paths[1], &saved), ("in/a.yaml", "title: A")]);
    assert_says(
        &archive.fails("build oai-data --out . --config oai-static.yaml"),
        &["the source folder lies in oai-data/"],
    );
    archive.write("oai-data/verbs/identify.xml", &saved);
    assert_says(
        &archive.fails("build in --out . --config oai-static.yaml"),
        &["identify.xml was not written by oai-static"],
    );
    archive.remove("oai-data/verbs");
    archive.run("build in --out . --config oai-static.yaml");
    for path in &paths {
        assert_eq!(archive.read(path), saved);
    }
}

#[test]
fn only_a_built_site_is_passed_over_and_records_in_it_are_mentioned() {
    let archive =
        Archive::new("", &[("maps/b.yaml", "title: B"), ("maps/oai-data/c.yaml", "title: C")]);
    archive.run("build --out other");
    archive.write("public/d.yaml", "title: D");
    assert_eq!(ids(&archive.records()), ["maps/b", "maps/oai-data/c"]);
    assert_says(&archive.run("check"), &["public: the folder is for a built site, so \"d.yaml\""]);
}

#[test]
fn a_record_may_be_named_like_a_tool() {
    let files = [
        ("hugo.yaml", "title: Victor Hugo"),
        ("composer.json", r#"{"title": "A composer"}"#),
        ("licence.md", "---\ntitle: A fishing licence\n---"),
        ("site/hugo.yaml", "title: Our site\nbaseURL: https://x.org"),
        ("site/package.json", r#"{"name": "site", "description": "Our site"}"#),
        ("site/_config.yml", "title: Our site"),
        ("site/LICENSE.md", "---\ntitle: Terms\n---"),
        ("site/docker-compose.yml", "services: ["),
    ];
    let archive = Archive::new("", &files);
    assert_eq!(ids(&archive.records()), ["composer", "hugo", "licence"]);
    assert_says(&archive.run("check --strict"), &["5 files not read"]);
    archive.configure("sources: [{files: site/_config.yml}]");
    assert_eq!(archive.records().len(), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_never_becomes_an_id() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let archive = Archive::new("", &[]);
    let path = archive.path("").join(OsStr::from_bytes(b"M\xfchle.yaml"));
    std::fs::write(&path, "title: T").unwrap();
    assert_says(&archive.fails("build"), &["is not valid UTF-8", "give the record an `id`"]);
    std::fs::write(&path, "id: a\ntitle: T").unwrap();
    assert_eq!(ids(&archive.records()), ["a"]);
}

#[test]
fn a_mapping_says_which_recognised_values_it_takes_the_place_of() {
    let group = "sources: [{files: a.yaml, ignore: date, fields: {title: [title, x], publisher: \
                 {text: Archive}, date: x}}]";
    let archive =
        Archive::new(group, &[("a.yaml", "title: T\nx: X\ndate: 1850\npublisher: Old Press")]);
    assert_says(
        &archive.run("check"),
        &["a.yaml:4: \"publisher\" is not published (1 record), because the mapping", "1 warning."],
    );
}
