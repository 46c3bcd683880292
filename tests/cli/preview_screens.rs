//! The preview's controls for files, values and publishing, and that it says only what happened.

use crate::preview::{Preview, on_column, using};
use crate::support::*;
use crate::workbooks::{ods_cells, ods_of, ods_row, ods_with};
use serde_json::{Value, json};
use std::time::Duration;

const SHEET: &str = "id,Title,Kind,Shelf\n1,Mill,coin,vault7\n2,Dam,coin,vault8\n";
const ENTRY: &str = "auto: false, fields: {title: Title, type: Kind}, ignore: [Shelf]";

fn fill(gap: &str, text: &str) -> Value {
    json!({"do": "fill", "gap": gap, "text": text})
}

fn wait_until(holds: impl Fn() -> bool) {
    for _ in 0..600 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("it has not come about");
}

/// Presses the button on this view, and gives the view that follows.
fn publish(preview: &Preview, view: &Value, accept: &Value) -> Value {
    let plan = &view["outcome"]["plan"];
    preview.does(json!({"do": "publish", "plan": plan, "accept": accept, "moves": false}));
    wait_until(|| preview.ask("status")["stage"].is_null());
    preview.ask("publish?end=25")
}

#[test]
fn an_emptied_link_is_taken_out_and_the_own_page_stays() {
    let archive = archive_with("a.csv", SHEET, ENTRY);
    let preview = Preview::of(&archive);
    for gap in ["item-url", "file-url"] {
        preview.does(fill(gap, "https://y.org/{Shelf}.jpg"));
        let is_public =
            || preview.ask("fields")["sources"][0]["columns"][3]["control"]["term"] != "";
        assert!(is_public());
        preview.does(fill(gap, ""));
        let served = preview.served().concat();
        assert!(
            !is_public() && served.contains("/oai/records/") && !served.contains("vault"),
            "{served}"
        );
    }
}

#[test]
fn the_order_of_a_type_and_a_goal_does_not_matter() {
    let choices = [
        fill("type", "Photograph"),
        json!({"do": "aim", "aggregator": "europeana", "is_on": true}),
    ];
    let [one, other] = [[0, 1], [1, 0]].map(|order| {
        let archive = archive_with("a.csv", SHEET, ENTRY);
        let preview = Preview::of(&archive);
        preview.does(fill("rights", "CC0"));
        preview.does(fill("file-url", "https://y.org/{Shelf}.jpg"));
        for position in order {
            preview.does(choices[position].clone());
        }
        let goals = preview.ask("goal")["goals"].take();
        goals.as_array().unwrap().iter().find_map(|one| one["outlook"]["accepted"].as_u64())
    });
    assert_eq!((one, other), (Some(2), Some(2)));
}

#[test]
fn an_undo_takes_back_its_own_change_and_can_be_tried_again() {
    let archive = archive_with("a.csv", SHEET, ENTRY);
    let preview = Preview::of(&archive);
    let step = preview.act(json!({"do": "set", "texts": {"name": "Other"}}))["step"].take();
    preview.does(json!({"do": "withdraw", "identifier": "oai:x.org:2"}));
    let text = archive.read("oai-static.yaml");
    archive.remove("oai-static.yaml");
    assert!(preview.act(json!({"do": "undo", "step": step}))["refused"].is_array());
    archive.write("oai-static.yaml", text);
    preview.does(json!({"do": "undo", "step": step}));
    let text = archive.read("oai-static.yaml");
    assert!(text.contains("withdrawn") && !text.contains("Other"), "{text}");
}

#[test]
fn a_value_gets_its_standard_form_and_no_other_value_does() {
    let csv = "id,Title,Kind,Shelf\n1,A,pic; c*,\n2,B,cat;pic,\n3,C,odd,\n";
    let archive = archive_with("a.csv", csv, &format!("separator: ';', {ENTRY}"));
    let preview = Preview::of(&archive);
    for (typed, form) in [("pic", "Image"), ("c*", "$1 *"), ("odd", "")] {
        preview.does(on_column(0, "Kind", json!({"standard": {"typed": typed, "form": form}})));
    }
    let served = ["title=A|type=Image|type=$1 *", "title=B|type=cat|type=Image", "title=C"];
    assert_eq!(preview.served(), served);
    let first = preview.ask("values?values=Kind&entry=0&end=9")["entries"][0].take();
    assert_eq!((&first["count"], &first["published"]), (&json!(2), &json!(["Image"])));
    preview.does(on_column(0, "Kind", json!({"standard": {"typed": "c*", "form": null}})));
    assert_eq!(preview.served()[0], "title=A|type=Image|type=c*");
}

#[test]
fn pages_and_look_ups_have_controls() {
    let csv = "id,Title,Kind,Shelf\n1,Album,k1,\n2,Page,k1,1\n";
    let archive = Archive::new(
        &format!("exclude: [codes.csv]\nsources: [{{files: a.csv, id: 'x-{{id}}', {ENTRY}}}]"),
        &[("a.csv", csv), ("codes.csv", "Code,Word\nk1,Image\nk2,Text\n")],
    );
    let preview = Preview::of(&archive);
    preview.does(on_column(0, "Shelf", using("parent", "")));
    assert_eq!(preview.ask("tables")[1]["columns"], json!(["Code", "Word"]));
    let table = json!({"file": "codes.csv", "key": "Code", "value": "Word"});
    preview.does(on_column(0, "Kind", json!({"look_up": table})));
    assert_eq!(preview.served(), ["title=Album|type=Image"]);
    preview.does(on_column(0, "Shelf", using("none", "")));
    preview.does(on_column(0, "Kind", json!({"look_up": null})));
    assert_eq!(preview.served(), ["title=Album|type=k1", "title=Page|type=k1"]);
}

#[test]
fn a_private_table_is_asked_about_before_it_is_public() {
    let archive = archive_with("a.csv", SHEET, ENTRY);
    archive.write("b.csv", "id,title\n3,Weir\n");
    let preview = Preview::of(&archive);
    let standings = || {
        let all = preview.ask("files")["holdings"].take();
        let line = |one: &Value| format!("{} {}", one["name"], one["standing"]).replace('"', "");
        Vec::from_iter(all.as_array().unwrap().iter().map(line))
    };
    assert_eq!(standings(), ["b.csv new", "a.csv public"]);
    assert_says(&preview.act(json!({"do": "complete"}))["effect"].to_string(), &["still to be"]);
    preview.does(json!({"do": "answer", "question": "tables", "answer": "none"}));
    assert_eq!(standings(), ["a.csv public", "b.csv private"]);
    preview.does(json!({"do": "file", "name": "b.csv", "answer": "release"}));
    assert_eq!((standings()[0].as_str(), preview.served().len()), ("b.csv new", 2));
    preview.does(json!({"do": "answer", "question": "tables", "answer": "all"}));
    preview.does(json!({"do": "file", "name": "a.csv", "answer": "private"}));
    assert!(preview.served().len() == 1 && preview.served()[0].contains("Weir"));
}

/// Each table has a column that `init` would propose as public, and that the archive keeps private.
fn with_private_descriptions() -> Archive {
    const OWN: &str = "ignore: [description]";
    let settings = format!(
        "sources:\n\
         - {{files: b.ods, sheet: [A, B], private_sheets: [Donors], {OWN}}}\n\
         - {{files: b.ods, sheet: C, {OWN}}}\n\
         - {{files: d.csv, auto: false, fields: {{title: note}}, ignore: [title, description]}}\n\
         - {{files: '*.csv', {OWN}}}\n\
         - {{files: '*.yaml', {OWN}}}\n"
    );
    let files = [
        ("d.csv", "id,title,note,description\nd,Quagga,D,Quagga\n"),
        ("e.csv", "id,title,description\ne,E,Quagga\n"),
        ("f.csv", "id,title,description\nf,F,Quagga\n"),
        ("g/g.yaml", "id: g\ntitle: G\ndescription: Quagga\n"),
    ];
    let (archive, head) = (Archive::new(&settings, &files), "id|title|description");
    let sheets: [(_, &[_]); 4] = [
        ("A", &[head, "a|A|Quagga"]),
        ("B", &[head, "b|B|Quagga"]),
        ("C", &[head, "c|C|Quagga"]),
        ("Donors", &[head, "x|Quagga|Quagga"]),
    ];
    archive.write("b.ods", ods_of(&sheets));
    archive
}

#[test]
fn what_was_private_for_a_while_comes_back_with_its_decisions() {
    for seed in 0..4 {
        let (archive, mut random) = (with_private_descriptions(), fastrand::Rng::with_seed(seed));
        let preview = Preview::of(&archive);
        let (at_first, mut story) = (preview.served(), format!("seed {seed}:"));
        for step in 0.. {
            let all = preview.ask("files")["holdings"].take();
            let may_change = |one: &&Value| {
                one["name"] != "b.ods, sheet Donors" && (step < 14 || one["standing"] == "private")
            };
            let all: Vec<_> = all.as_array().unwrap().iter().filter(may_change).collect();
            let Some(one) = random.choice(all) else { break };
            let (name, answer) = (&one["name"], &one["answers"][0]["id"]);
            story += &format!(" {answer} {name},");
            assert!(answer.is_string(), "{story}\n{}", archive.read("oai-static.yaml"));
            preview.does(json!({"do": "file", "name": name, "answer": answer}));
            assert!(!preview.served().concat().contains("Quagga"), "{story}");
        }
        let text = archive.read("oai-static.yaml");
        assert_eq!((preview.served(), at_first.len()), (at_first, 7), "{story}\n{text}");
        assert!(!text.contains("when_public"), "{story}\n{text}");
    }
}

#[test]
fn a_private_sheets_decisions_follow_its_workbook_to_a_new_name() {
    let archive = with_private_descriptions();
    let preview = Preview::of(&archive);
    let at_first = preview.served();
    preview.does(json!({"do": "file", "name": "b.ods, sheet C", "answer": "private"}));
    std::fs::rename(archive.path("b.ods"), archive.path("new.ods")).unwrap();
    archive.run("init --yes --answer same:b.ods=new.ods");
    preview.does(json!({"do": "complete"}));
    preview.does(json!({"do": "file", "name": "new.ods, sheet C", "answer": "release"}));
    assert_eq!(preview.served(), at_first);
}

#[test]
fn a_new_table_is_asked_about_while_all_others_are_private() {
    let archive = archive_with("a.csv", SHEET, ENTRY);
    Preview::of(&archive).does(json!({"do": "file", "name": "a.csv", "answer": "private"}));
    archive.write("b.csv", "id,title\n3,Weir\n");
    assert_says(&archive.fails("build"), &["b.csv", "no entry"]);
}

#[test]
fn all_of_the_xml_that_is_served_whole_is_shown() {
    let mods = "<mods xmlns='http://www.loc.gov/mods/v3'><titleInfo><title>T</title></titleInfo>\
                <extension><price unit='guinea'>Quagga</price></extension></mods>";
    let archive = Archive::new("", &[("a.xml", mods)]);
    let whole = Preview::of(&archive).ask("fields")["sources"][0]["whole"].to_string();
    assert_says(&whole, &["extension / price", "Quagga", "guinea"]);
}

#[test]
fn problems_name_the_cell_and_no_setting() {
    let csv = "id,title,date,type,Box\n1,<b>A</b>,3/4/1901,coin,b1\n2,B,the war,Text,b2\n";
    let archive =
        Archive::new("normalise: true\ngenerate: [edm, mods]\nexclude: [x]", &[("a.csv", csv)]);
    let preview = Preview::of(&archive);
    let groups = || {
        let sections = preview.ask("problems");
        let all =
            sections.as_array().unwrap().iter().flat_map(|one| one["groups"].as_array().unwrap());
        Vec::from_iter(all.cloned())
    };
    let said = Vec::from_iter(groups().iter().map(|one| one["said"].to_string())).join("\n");
    assert!(groups().len() > 6 && !said.contains('`') && !said.contains(" --"), "{said}");
    let date = groups().into_iter().find(|one| one["kind"] == "ambiguous date").unwrap();
    assert_eq!(
        (&date["cell"][1], &date["said"]["place"]),
        (&json!("date"), &json!("a.csv, row 2"))
    );
    preview.does(json!({"do": "mend", "cause": date["cause"], "by": "day_first"}));
    assert_says(&preview.served()[0], &["1901-04-03"]);
}

#[test]
fn both_rows_of_a_repeated_id_are_named() {
    let archive = archive_with("a.csv", format!("{SHEET}1,Weir,,\n"), ENTRY);
    let start = Preview::of(&archive).ask("start");
    assert_says(&start["questions"][0]["question"].to_string(), &["a.csv:2 and a.csv:4"]);
}

#[test]
fn the_button_publishes_what_was_shown_and_a_loss_only_with_its_code() {
    let rows = |count| (0..count).map(|n| format!("{n},View of mill {n}\n")).collect::<String>();
    let archive = Archive::empty();
    let settings = "name: A\nbase_url: http://127.0.0.1:9/oai\nrepository_identifier: x.org\n\
                    admin_email: ab@x.org\n";
    archive.write("oai-static.yaml", settings);
    archive.write("a.csv", format!("id,title\n{}", rows(20)));
    let preview = Preview::of(&archive);
    let with_password =
        json!({"do": "target", "server": "a:hunter2@b", "user": "a", "folder": "o"});
    assert!(!preview.act(with_password).to_string().contains("hunter2"));
    assert_eq!(archive.read("oai-static.yaml"), settings);
    preview.does(json!({"do": "target", "kind": "folder", "folder": ".live"}));

    let shown = preview.ask("publish");
    archive.write("a.csv", format!("id,title\n{}", rows(21)));
    let view = publish(&preview, &shown, &Value::Null);
    assert_says(&view["failure"].to_string(), &["changed since the list was shown"]);
    assert!(archive.files(".live").is_empty());
    let view = publish(&preview, &view, &Value::Null);
    assert_eq!(
        (&view["published"]["is_ready"], &view["list"]["total"]),
        (&json!(false), &json!(0))
    );

    archive.write("a.csv", format!("id,title\n{}", rows(5)));
    wait_until(|| preview.served().len() == 5);
    let shown = preview.ask("publish?end=25");
    assert_says(&shown["list"].to_string(), &["View of mill 20"]);
    assert_says(&shown["outcome"]["losses"].to_string(), &["16 of the", "View of mill 10"]);
    assert!(publish(&preview, &shown, &Value::Null)["failure"].is_array());
    assert_eq!(publish(&preview, &shown, &shown["outcome"]["accept"])["list"]["total"], 0);
}

#[test]
fn what_a_file_leaves_in_doubt_is_settled_with_a_button() {
    let quotes = "id,title,subject\n1,\"Mill,a\n2,Dam\",b\n3,Weir,c\n";
    let xml = "<record><dc:title>Mill</dc:title></record>";
    let cases = [
        ("a.csv", quotes, "quotes_are_text", "title=\"Mill|subject=a"),
        ("a.xml", xml, "usual_namespace", "title=Mill"),
    ];
    for (name, text, by, served) in cases {
        let archive = archive_with(name, text, "html: false");
        let preview = Preview::of(&archive);
        let stop = preview.ask("problems")[0]["groups"][0].take();
        assert_says(&stop["said"]["buttons"].to_string(), &[by]);
        preview.does(json!({"do": "mend", "cause": stop["cause"], "by": by}));
        assert_eq!(preview.served()[0], served);
    }
}

#[test]
fn a_hidden_row_is_published_only_by_its_button() {
    let rows = [("", "id|title"), ("", "1|Mill"), ("table:visibility='collapse'", "2|Dam")];
    let rows = rows.map(|(attributes, cells)| ods_row(attributes, &ods_cells(cells)));
    for (by, count) in [("skip_hidden", 1), ("publish_hidden", 2)] {
        let archive = archive_with("a.ods", ods_with("", &rows), "html: false");
        let preview = Preview::of(&archive);
        let note = preview.ask("problems")[0]["groups"][0].take();
        assert_says(&note["said"]["buttons"].to_string(), &[by]);
        preview.does(json!({"do": "mend", "cause": note["cause"], "by": by}));
        assert_eq!(preview.served().len(), count);
        assert!(!preview.ask("problems").to_string().contains("hidden"));
    }
}

#[test]
fn a_folder_can_be_kept_private_beside_a_table_whose_name_begins_alike() {
    let archive = archive_with("photos.csv", SHEET, ENTRY);
    archive.write("photos/a.jpg", "");
    let preview = Preview::of(&archive);
    preview.does(json!({"do": "file", "name": "photos", "answer": "private"}));
    assert_eq!(preview.served().len(), 2);
}
