//! The protocol, end to end.

use crate::support::*;

const LIST: &str = "verb=ListRecords&metadataPrefix=oai_dc";

fn dated(settings: &str) -> Archive {
    let record = |day, set| {
        format!("- {{id: d{day}, title: t, datestamp: 2016-08-{day}T12:00:00Z, sets: '{set}'}}\n")
    };
    Archive::new(
        settings,
        &[(
            "all.yaml",
            &[
                record(18, "a"),
                record(19, "a:b"),
                record(20, "ab"),
                record(21, "a:b"),
                record(22, "a"),
            ]
            .concat(),
        )],
    )
}

#[test]
fn the_sample_builds_without_a_warning_and_verifies() {
    let archive = Archive::empty();
    assert_eq!(archive.json("build SAMPLE")["problems"], serde_json::json!([]));
    let server = archive.serve("public");
    assert_eq!(server.list("oai_dc").len(), 40);
    assert_says(
        &archive.run(&format!("verify {} --site public", server.url)),
        &["is ready for harvesters"],
    );
}

#[test]
fn windows_and_sets_select_exactly_with_and_without_plain() {
    for build in ["build", "build --plain"] {
        let archive = dated("page_size: 2");
        archive.run(build);
        let server = archive.serve("public");
        for (selection, expected) in [
            ("from=2016-08-20&until=2016-08-20", "d20"),
            ("from=2016-08-21", "d21 d22"),
            ("until=2016-08-20", "d18 d19 d20"),
            ("from=2016-08-19T12:00:01Z&until=2016-08-21T12:00:00Z", "d20 d21"),
            ("set=a", "d18 d19 d21 d22"),
            ("set=a:b&from=2016-08-20", "d21"),
            ("from=2016-08-20T12:00:01Z&until=2016-08-21T11:59:59Z", ""),
        ] {
            assert_eq!(
                ids(&server.list(&format!("oai_dc&{selection}"))).join(" "),
                expected,
                "{build}: {selection}"
            );
        }
    }
}

#[test]
fn errors_come_with_status_200_and_the_right_echo() {
    let archive = dated("");
    archive.run("build");
    let server = archive.serve("public");
    for (query, code) in [
        ("verb=Nope", "badVerb"),
        (&*format!("{LIST}&from=2002-02-05&until=2002-02-06T05:35:00Z"), "badArgument"),
        (&format!("{LIST}&from=2999-01-01"), "noRecordsMatch"),
        ("verb=ListRecords&metadataPrefix=mods", "cannotDisseminateFormat"),
        ("verb=ListIdentifiers&resumptionToken=x", "badResumptionToken"),
        ("verb=GetRecord&metadataPrefix=oai_dc&identifier=invalid%22id", "idDoesNotExist"),
    ] {
        let response = server.get(query);
        assert_eq!(texts(&response, "error").len(), 1);
        assert_says(
            &response,
            &[
                &format!("code=\"{code}\""),
                if ["badVerb", "badArgument"].contains(&code) {
                    "<request>"
                } else {
                    "<request verb="
                },
            ],
        );
    }
}

#[test]
fn post_and_encoded_identifiers_find_the_same_record() {
    let archive = Archive::new("", &[("a/b.yaml", "title: t")]);
    archive.run("build");
    let server = archive.serve("public");
    let form =
        [("verb", "GetRecord"), ("metadataPrefix", "oai_dc"), ("identifier", "oai:x.org:a/b")];
    let posted =
        ureq::post(&server.url).send_form(form).unwrap().body_mut().read_to_string().unwrap();
    assert_eq!(ids(&records_in(&posted)), ["a/b"]);
    assert_eq!(records_in(&posted), records_in(&server.record("a%2Fb", "oai_dc")));
}

#[test]
fn identify_is_escaped_and_describes_identifiers_only_where_all_follow_the_scheme() {
    let archive = dated("granularity: day");
    archive.run("build --base-url http://other.example/x/");
    let server = archive.serve("public");
    let parts = [
        "Images &amp; Documents",
        "<baseURL>http://other.example/x/<",
        "<earliestDatestamp>2016-08-18<",
        "<sampleIdentifier>oai:x.org:d18<",
    ];
    assert_says(&server.get("verb=Identify"), &parts);
    assert_says(&server.get(&format!("{LIST}&from=2016-08-20T00:00:00Z")), &["badArgument"]);
    archive.write("old.yaml", "oai_identifier: hdl:1/2\ntitle: t");
    archive.run("build --base-url http://other.example/x/");
    assert!(!server.get("verb=Identify").contains("oai-identifier"));
}

#[test]
fn only_a_whole_split_list_states_its_size() {
    let archive = dated("page_size: 3");
    archive.run("build");
    let server = archive.serve("public");
    let first = server.get(LIST);
    assert_says(&first, &[r#"completeListSize="5" cursor="0""#]);
    assert_says(
        &server.get(&format!(
            "verb=ListRecords&resumptionToken={}",
            texts(&first, "resumptionToken")[0]
        )),
        &["<resumptionToken/>"],
    );
    assert!(!server.get(&format!("{LIST}&from=2016-08-19")).contains("completeListSize"));
    assert!(!server.get(&format!("{LIST}&set=ab")).contains("resumptionToken"));
}

#[test]
fn past_its_budget_plain_widens_until_but_loses_nothing() {
    let archive = dated("plain_budget: 10");
    assert_says(&archive.run("build --plain"), &["windows widened", "plain_budget"]);
    let server = archive.serve("public");
    let listed =
        |from, until| server.list(&format!("oai_dc&from=2016-08-{from}&until=2016-08-{until}"));
    let windows: Vec<_> =
        (18..=22).flat_map(|from| (from..=22).map(move |until| (from, until))).collect();
    for &(from, until) in &windows {
        let expected: Vec<_> = (from..=until).map(|day| format!("d{day}")).collect();
        assert_eq!(ids(&listed(from, until))[..expected.len()], expected);
    }
    assert!(windows.iter().any(|&(from, until)| listed(from, until).len() > until - from + 1));
    assert!(
        archive
            .files("public/oai-data")
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("<!--#"))
    );
}

#[test]
fn a_cloudfront_function_over_its_limit_is_refused() {
    let archive = Archive::numbered("", 1000);
    assert_says(&archive.run("build --plain"), &["over its limit of 10 KB"]);
    assert!(
        !archive.path("public/hosts/cloudfront-function.js").exists()
            && archive.path("public/hosts/caddy.conf").exists()
    );
}

#[test]
fn pages_end_before_a_megabyte_and_a_larger_record_is_warned_of() {
    let record = |name, size| format!("- {{id: {name}, title: {}}}\n", "x".repeat(size));
    let archive = Archive::new(
        "",
        &[(
            "all.yaml",
            &[record("a", 500_000), record("b", 500_000), record("c", 1_100_000)].concat(),
        )],
    );
    assert_says(&archive.run("build"), &["large record (1)", "all.yaml:3", "Lambda@Edge"]);
    let server = archive.serve("public");
    assert_eq!((records_in(&server.get(LIST)).len(), server.list("oai_dc").len()), (1, 3));
}

#[test]
fn the_same_input_and_time_give_the_same_bytes() {
    let archive = Archive::empty();
    for (site, threads, zone, locale) in
        [("one", "1", "UTC", "C"), ("other", "7", "Asia/Shanghai", "tr_TR.UTF-8")]
    {
        let mut build = archive
            .command(&format!("build SAMPLE --out {site} --published-at 2025-10-01T08:00:00"));
        assert!(
            build
                .envs([("RAYON_NUM_THREADS", threads), ("TZ", zone), ("LC_ALL", locale)])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert!(archive.files("one") == archive.files("other"));
    let is_portable =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"/.-_".contains(&byte);
    assert!(
        archive.files("one").keys().all(|path| path.to_str().unwrap().bytes().all(is_portable))
    );
}
