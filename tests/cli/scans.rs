//! Which scans a site has. `tests/hosts/test_pictures.py` is about what they look like.

use crate::support::{Archive, assert_says};
use std::collections::BTreeSet;

pub const PDF: &str = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
    2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
    3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 60 80]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF";
const INIT: &str = "init --yes --base-url https://x.org/oai --for europeana --rights CC0";
const PUBLISH: &str = "publish --no-verify --to www";

/// A square of one shade, by which a test follows it into the site.
pub fn picture(shade: u8, side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, side, side).write_header().unwrap();
    writer.write_image_data(&vec![shade; (side * side) as usize]).unwrap();
    writer.finish().unwrap();
    file
}

fn shade_of(jpeg: &[u8]) -> u8 {
    zune_jpeg::JpegDecoder::new(std::io::Cursor::new(jpeg)).decode().unwrap()[0]
}

/// The scans get the shades 1, 2 and so on.
fn with_scans(sheet: &str, names: &str) -> Archive {
    let archive = Archive::empty();
    archive.write("a.csv", sheet);
    for (name, shade) in names.split('|').zip(1..) {
        archive.write(&format!("scans/{name}"), picture(shade, 16));
    }
    archive
}

fn initialised(sheet: &str, names: &str) -> Archive {
    let archive = with_scans(sheet, names);
    archive.run(&format!("{INIT} --scans scans"));
    archive
}

impl Archive {
    fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// The paths of a record's files, in its order.
    fn views(&self, id: &str) -> Vec<String> {
        let edm = self.json(&format!("show {id}"))["records"]["edm"].as_str().map(String::from);
        let found = |term: &str| {
            let links =
                regex::Regex::new(&format!(r#"{term} rdf:resource="https://x.org/oai/(.*?)""#));
            let edm = edm.as_deref().unwrap_or_default();
            Vec::from_iter(links.unwrap().captures_iter(edm).map(|one| one[1].to_owned()))
        };
        [found("isShownBy"), found("hasView")].concat()
    }

    fn shades_of(&self, id: &str) -> Vec<u8> {
        self.accepting("build");
        let read = |path: &String| std::fs::read(self.path("public").join(path)).unwrap();
        self.views(id).iter().map(|path| shade_of(&read(path))).collect()
    }

    fn shades_in(&self, site: &str) -> Vec<u8> {
        let files = self.files(site).into_values().filter(|bytes| bytes.starts_with(b"\xff\xd8"));
        BTreeSet::from_iter(files.map(|bytes| shade_of(&bytes))).into_iter().collect()
    }

    fn open_questions(&self) -> Vec<String> {
        let all = self.json("init --yes")["questions"].as_array().unwrap().clone();
        all.iter().map(|one| one["id"].as_str().unwrap().into()).collect()
    }
}

#[test]
fn a_column_names_the_files_and_no_name_reaches_the_site() {
    let sheet =
        "id,Title,File\n1,Mill,Box\\SECRET-b.TIF; secret-a.jpg\n2,Quay,\n3,Barn,secret-x.jpg\n";
    let archive = initialised(sheet, "secret-a.png|box/secret-b.png|2.png");
    archive.append("oai-static.yaml", "qualified_dc: true\n");
    assert_eq!((archive.shades_of("1"), archive.shades_in("public")), (vec![2, 1], vec![1, 2]));
    assert_eq!((archive.published("ecret"), archive.published("SECRET")), (None, None));
    let left_over =
        ["\"2\" has no file", "\"secret-x.jpg\" is not in", "scans/2.png: no row names"];
    assert_says(&archive.run("check"), &left_over);
}

#[test]
fn a_parent_gets_the_scans_of_its_public_children() {
    let sheet = "id,parent,title,private\nb,,Book,\np2,b,Page,\np1,b,Page,\nb_3,b,Page,yes\n";
    let archive = with_scans(sheet, "p1.png|p2.png|b_3.png|b.png");
    let entry = "{files: a.csv, children: {parent: parent}}";
    archive.write(
        "oai-static.yaml",
        format!(
            "name: X\nbase_url: https://x.org/oai\nadmin_email: ab@x.org\ngenerate: [edm]\n\
             defaults: {{rights: {{text: CC0}}}}\nscans: {{folder: scans}}\nsources: [{entry}]"
        ),
    );
    assert_eq!(
        (archive.shades_of("b"), archive.shades_in("public")),
        (vec![4, 2, 1], vec![1, 2, 4])
    );
}

#[test]
fn a_file_that_fits_two_rows_stays_private_until_the_archive_has_said() {
    let archive = initialised("id,Title\nP-1,Mill\nP-1-2,Quay\n", "P-1.png|P-1-2.png");
    assert_eq!((archive.shades_of("P-1"), archive.shades_in("public")), (vec![1], vec![1]));
    assert!(archive.open_questions().contains(&"scan:scans-p-1-2.png".into()));
    archive.run("init --answer scan:scans-p-1-2.png=P-1-2");
    assert_eq!((archive.shades_of("P-1"), archive.shades_of("P-1-2")), (vec![1], vec![2]));
    // Without its row, it does not become its neighbour's page.
    archive.write("a.csv", "id,Title\nP-1,Mill\n");
    assert_eq!((archive.shades_of("P-1"), archive.shades_in("public")), (vec![1], vec![1]));
}

#[test]
fn a_takedown_takes_the_picture_from_a_row_that_shares_it_and_is_not_held_up() {
    let sheet = "id,Title,File\n1,Ward,ward.png\n2,Nurse,WARD.jpg\n3,Mill,mill.png\n";
    let archive = initialised(sheet, "ward.png|mill.png");
    archive.run(&format!("{PUBLISH} --first-build"));
    archive.append("oai-static.yaml", "withdrawn: ['1']\n");
    assert_says(&archive.run(PUBLISH), &["could belong to"]);
    assert_eq!(archive.shades_in("www"), [2]);
}

#[test]
fn copies_are_left_out_and_a_folder_that_says_private_is_asked_about() {
    let archive = initialised("id,Title\n1,Mill\n2,Ward\n", "thumbs/1.png|restricted/2.png");
    archive.write("scans/masters/1.png", picture(9, 40));
    assert_eq!((archive.shades_of("1"), archive.shades_in("public")), (vec![9], vec![9]));
    archive.run("init --answer scans:scans-restricted=publish");
    assert_eq!(archive.shades_of("2"), [2]);
    archive.append("oai-static.yaml", "exclude: [2.png]\n");
    archive.write("scans/restricted/3.png", picture(3, 16));
    assert_eq!((archive.shades_of("2"), archive.shades_in("public")), (vec![], vec![9]));
}

#[test]
fn without_the_flag_a_folder_and_a_doubtful_column_are_questions_with_no_proposal() {
    let sheet = "id,Title,Deed\n1,Mill,gift.pdf\n";
    for (answer, shades) in [("publish", vec![1]), ("private", vec![])] {
        let archive = with_scans(sheet, "1.png");
        archive.write("scans/gift.pdf", PDF);
        archive.run(INIT);
        assert!(archive.shades_of("1").is_empty());
        archive.run(&format!("init --answer scans:scans={answer}"));
        let open = archive.open_questions();
        assert_eq!(open.contains(&"files:a.csv".into()), answer == "publish");
        assert!(!open.contains(&"scans:scans".into()));
        assert_eq!((archive.shades_of("1"), archive.published("%PDF")), (shades, None));
    }
}

#[test]
fn a_replaced_scan_keeps_its_address_and_restamps_only_its_record() {
    let archive = initialised("id,Title\n1,Mill\n2,Quay\n", "1.png|2.png");
    archive.run(&format!("{PUBLISH} --first-build"));
    let (address, sent) = (archive.views("1"), archive.times("www/oai-data/scans"));
    // A fresh checkout gives every file a new time, and a new name says nothing either.
    archive.remove("scans");
    archive.write("scans/box/1.png", picture(1, 16));
    archive.write("scans/2.png", picture(2, 16));
    assert_says(&archive.run(PUBLISH), &["No record has changed", "is up to date"]);
    assert_eq!(archive.times("www/oai-data/scans"), sent);

    archive.write("scans/box/1.png", picture(7, 16));
    let report = archive.json(PUBLISH);
    assert_eq!(
        (&report["changed"], &report["by_format"]["edm"]["changed"]),
        (&1.into(), &1.into())
    );
    assert_eq!((archive.views("1"), archive.shades_in("www")), (address, vec![2, 7]));
}

#[test]
fn a_folder_that_is_away_or_empty_stops_the_publish() {
    let archive = initialised("id,Title\n1,Mill\n", "1.png");
    archive.run(&format!("{PUBLISH} --first-build"));
    archive.remove("scans/1.png");
    assert_eq!(archive.report(PUBLISH)["losses"][0]["kind"], "lost_scans");
    archive.remove("scans");
    assert_says(&archive.fails(PUBLISH), &["\"scans\" is not there"]);
    assert_says(&archive.fails("build"), &["\"scans\" is not there"]);
    assert_eq!(archive.shades_in("www"), [1]);
}

#[test]
fn nothing_is_sent_for_a_publish_that_stops() {
    let archive = initialised("id,Title\n1,Mill\n2,Ward\n", "1.png|2.png");
    archive.run(&format!("{PUBLISH} --first-build"));
    let public = archive.read("oai-static.yaml");
    archive.append("oai-static.yaml", "withdrawn: ['2']\n");
    archive.run(PUBLISH);
    archive.write("oai-static.yaml", public);
    archive.fails(PUBLISH);
    assert_eq!(archive.shades_in("www"), [1]);
    archive.accepting(PUBLISH);
    assert_eq!(archive.shades_in("www"), [1, 2]);
}

#[test]
fn originals_stay_at_home_unless_asked_for_and_a_scan_gives_the_type() {
    let archive = initialised("id,Title,Type\n1,Mill,\n2,Card,Postcard\n", "1.png");
    archive.write("scans/2.pdf", PDF);
    assert_says(&archive.described()[0], &["type=Image", "-1.jpg", "-1-small.jpg"]);
    assert_eq!((archive.published("IHDR"), archive.views("2").len()), (None, 2));
    let settings =
        archive.read("oai-static.yaml").replace("folder: scans", "folder: scans, originals: true");
    archive.write("oai-static.yaml", settings);
    archive.run("build");
    assert!(archive.published("IHDR").is_some() && archive.published("-original.png").is_some());
}

#[test]
fn europeana_is_told_the_size_that_a_scan_has() {
    let archive = initialised("id,Title\n1,Mill\n2,Quay\n", "1.png");
    archive.write("scans/2.png", picture(2, 320));
    let said = archive.run("check --for europeana");
    assert_says(&said, &["only 256 pixels", "Content tiers: 1 in 1, 1 in 0.", "1 of 2 records"]);
    assert!(!said.contains("Not checked"));
}

#[test]
fn a_file_url_without_effect_is_named_with_one_that_works() {
    let archive = Archive::empty();
    archive.write("a.csv", "id,Title,Attachments\n1,Thesis,a.pdf; b.pdf\n");
    let said = archive.run("init --yes --for dpla --rights CC0 --file-url https://y.org/{file}");
    assert_says(&said, &["gives no record an address", "'https://y.org/{Attachments}'"]);
    archive.run("init --yes --file-url https://y.org/{Attachments}");
    archive.run("build");
    assert!(archive.published(">https://y.org/b.pdf<").is_some());
}
