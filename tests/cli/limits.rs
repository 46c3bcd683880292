//! Small files that would cost much are built in proportion, or refused at a stated limit.

use crate::support::*;
use crate::workbooks::*;

#[test]
fn shared_and_repeated_cells_count_each_time() {
    let long = "x".repeat(32_000);
    let mut rows = vec![cells("id|title")];
    rows.extend((0..2000).map(|id| cells(&id.to_string()) + &"<c t='s'><v>0</v></c>".repeat(50)));
    let xlsx = Xlsx { shared_text: &long, ..Xlsx::default() }.with_rows(&rows);
    let repeated = ods_cell("table:number-columns-repeated='100'", &long[..1000]);
    let ods = ods_with("", &[ods_row("table:number-rows-repeated='100000'", &repeated)]);
    for (name, bytes) in [("a.xlsx", xlsx), ("a.ods", ods)] {
        assert_says(
            &archive_with(name, bytes, "").fails("build"),
            &[name, "expand past the limit"],
        );
    }
}

#[test]
fn the_space_between_cells_costs_nothing() {
    let far = String::from("<table:table-cell table:number-columns-repeated='16000'/>");
    let table = [
        ods_row("", &ods_cells("id|title")),
        ods_row("table:number-rows-repeated='1000000'", &far),
        ods_row("", &(ods_cells("a|T") + &far + &ods_cells("stray"))),
    ];
    assert_eq!(archive_with("a.ods", ods_with("", &table), "").described(), ["a: title=T"]);
}

#[test]
fn a_record_is_in_a_limited_number_of_sets_however_it_comes_by_them() {
    let listed = |count| {
        format!(
            "title: T\nsets: [{}]",
            (0..count).map(|set| format!("s{set},")).collect::<String>()
        )
    };
    Archive::new("", &[("a.yaml", &listed(256))]).run("check");
    let merged: String =
        (0..257).map(|set| format!("- {{id: a, title: T, sets: s{set}}}\n")).collect();
    let deep = format!("title: T\nsets: {}a", "a:".repeat(256));
    for text in [listed(257), merged, deep] {
        assert_says(
            &Archive::new("", &[("a.yaml", &text)]).fails("check"),
            &["in 257 sets", "limit of 256"],
        );
    }
}

#[test]
fn many_entities_are_refused() {
    let file = |declared: usize, uses| {
        let entities: String =
            (0..declared).map(|number| format!("<!ENTITY e{number} 'x'>")).collect();
        let xml = format!(
            "<!DOCTYPE r [{entities}]><r {DC}><dc:title>{}</dc:title></r>",
            "&e0;".repeat(uses)
        );
        Archive::new("", &[("a.xml", &xml)])
    };
    assert_eq!(file(3000, 2).described(), ["a: title=xx"]);
    for archive in [file(5001, 1), file(3000, 40_000)] {
        assert_says(&archive.fails("build"), &["a.xml:1", "limit of 5000 entities"]);
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_within_a_limit_and_are_no_way_round_exclude() {
    use std::os::unix::fs::symlink;
    let outside = Archive::new("", &[("b.yaml", "title: B")]);
    let archive = Archive::new(
        "exclude: [/notes]",
        &[("a/notes/a.yaml", "title: A"), ("notes/c.yaml", "title: SECRET")],
    );
    symlink(outside.path(""), archive.path("out")).unwrap();
    symlink("notes", archive.path("alias")).unwrap();
    symlink("notes/c.yaml", archive.path("d.yaml")).unwrap();
    assert_says(&archive.run("check"), &["out: this link leaves the source folder"]);
    assert_eq!(ids(&archive.records()), ["a/notes/a", "out/b"]);

    (0..=30).for_each(|level| std::fs::create_dir(archive.path(&format!("d{level}"))).unwrap());
    for (level, name) in (0..30).flat_map(|level| [(level, "a"), (level, "b")]) {
        symlink(format!("../d{}", level + 1), archive.path(&format!("d{level}/{name}"))).unwrap();
    }
    assert_says(&archive.fails("build"), &["more often than the limit of 32"]);
}
