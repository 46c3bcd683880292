use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::SystemTime;

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample-data");
pub const CONFIG: &str =
    "name: Images & Documents\nbase_url: https://x.org/oai\nadmin_email: oai@example.org\n";
pub const DC: &str = r#"xmlns:dc="http://purl.org/dc/elements/1.1/""#;

/// A scratch folder that is the source, and in which the program runs.
pub struct Archive(tempfile::TempDir);

/// One file, with an entry of `sources` that has these settings.
pub fn archive_with(name: &str, bytes: impl AsRef<[u8]>, settings: &str) -> Archive {
    let archive = Archive::new(&format!("sources: [{{files: {name}, {settings}}}]"), &[]);
    archive.write(name, bytes);
    archive
}

impl Archive {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn new(settings: &str, files: &[(&str, &str)]) -> Self {
        let archive = Self::empty();
        archive.configure(settings);
        for (path, text) in files {
            archive.write(path, text);
        }
        archive
    }

    /// Records `r0`, `r1` and so on, in one file.
    pub fn numbered(settings: &str, count: usize) -> Self {
        Self::new(settings, &[("all.yaml", &numbered(0..count, "first"))])
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn configure(&self, settings: &str) {
        self.write("oai-static.yaml", format!("{CONFIG}{settings}"));
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    /// `line` is split at spaces. SAMPLE stands for the sample's folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oai-static"));
        command
            .current_dir(self.0.path())
            .args(line.split(' ').map(|word| word.replace("SAMPLE", SAMPLE)));
        command
    }

    #[track_caller]
    pub fn exits(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {text}");
        // Windows prints paths with backslashes. JSON needs its own.
        if cfg!(windows) && !text.starts_with('{') { text.replace('\\', "/") } else { text }
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.exits(line, 0)
    }

    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        self.exits(line, 1)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// The report of a command that may stop.
    pub fn report(&self, line: &str) -> Value {
        let output = self.command(&format!("{line} --json")).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Runs a command, and accepts any loss for which it would stop.
    #[track_caller]
    pub fn accepting(&self, line: &str) -> String {
        match self.report(&format!("{line} --dry-run"))["accept"].as_str() {
            Some(code) => self.run(&format!("{line} --accept {code}")),
            None => self.run(line),
        }
    }

    pub fn serve(&self, site: &str) -> Server {
        self.start(&format!("serve {site} --port 0"))
    }

    /// For a command that goes on serving.
    pub fn start(&self, line: &str) -> Server {
        let mut process = self.command(line).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let url = lines.find_map(|line| Some(line.strip_prefix("Serving ")?.to_owned())).unwrap();
        let opening = line.starts_with("preview").then(|| lines.next().unwrap());
        let token =
            opening.map_or(String::new(), |one| one.split("token=").nth(1).unwrap()[..32].into());
        Server { url, token, process }
    }

    /// Builds, and harvests oai_dc.
    #[track_caller]
    pub fn records(&self) -> Vec<Record> {
        self.run("build --published-at 2025-01-01");
        self.serve("public").list("oai_dc")
    }

    /// Builds, and gives each live record of oai_dc as `id: name=text|name=text`.
    #[track_caller]
    pub fn described(&self) -> Vec<String> {
        let live = self.records().into_iter().filter(|record| !record.deleted);
        live.map(|record| format!("{}: {}", record.id, record.values.join("|"))).collect()
    }

    /// The first file of the site that holds this text.
    pub fn published(&self, text: &str) -> Option<PathBuf> {
        let holds = |bytes: &[u8]| memchr::memmem::find(bytes, text.as_bytes()).is_some();
        self.files("public").into_iter().find(|(_, bytes)| holds(bytes)).map(|(path, _)| path)
    }

    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        self.each_file(folder, |path| fs::read(path).unwrap())
    }

    pub fn times(&self, folder: &str) -> BTreeMap<PathBuf, SystemTime> {
        self.each_file(folder, |path| path.metadata().unwrap().modified().unwrap())
    }

    fn each_file<T>(&self, folder: &str, map: impl Fn(&Path) -> T) -> BTreeMap<PathBuf, T> {
        let files = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            // Windows cannot lock a folder, so there the lock is a file in it.
            .filter(|entry| entry.file_type().is_file() && entry.file_name() != ".oai-static-lock");
        files
            .map(|entry| {
                (
                    entry.path().strip_prefix(self.path(folder)).unwrap().to_owned(),
                    map(entry.path()),
                )
            })
            .collect()
    }
}

pub fn numbered(range: std::ops::Range<usize>, title: &str) -> String {
    range.map(|number| format!("- {{id: r{number}, title: {title} {number}}}\n")).collect()
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Without `oai:x.org:`.
    pub id: String,
    pub datestamp: String,
    pub sets: Vec<String>,
    pub deleted: bool,
    /// Each as `name=text`, or `name@lang=text`.
    pub values: Vec<String>,
}

pub fn ids(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| &*record.id).collect()
}

pub fn texts(xml: &str, name: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    document
        .descendants()
        .filter(|node| node.tag_name().name() == name)
        .map(|node| node.text().unwrap_or_default().to_owned())
        .collect()
}

pub fn records_in(xml: &str) -> Vec<Record> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let record = |header: roxmltree::Node| {
        let texts = |name| {
            header
                .children()
                .filter(move |child| child.has_tag_name(name))
                .map(|child| child.text().unwrap().to_owned())
        };
        let value = |field: roxmltree::Node| {
            let lang = field
                .attributes()
                .find(|found| found.name() == "lang")
                .map(|lang| format!("@{}", lang.value()));
            format!(
                "{}{}={}",
                field.tag_name().name(),
                lang.unwrap_or_default(),
                field.text().unwrap_or_default()
            )
        };
        let root =
            header.next_sibling_element().and_then(|metadata| metadata.first_element_child());
        Record {
            id: texts("identifier").collect::<String>().trim_start_matches("oai:x.org:").to_owned(),
            datestamp: texts("datestamp").collect(),
            sets: texts("setSpec").collect(),
            deleted: header.has_attribute("status"),
            values: root
                .iter()
                .flat_map(|root| root.children())
                .filter(|node| node.is_element())
                .map(value)
                .collect(),
        }
    };
    document
        .descendants()
        .filter(|node| node.has_tag_name(("http://www.openarchives.org/OAI/2.0/", "header")))
        .map(record)
        .collect()
}

pub struct Server {
    /// The preview's secret.
    pub token: String,
    pub url: String,
    process: Child,
}

impl Server {
    pub fn get(&self, query: &str) -> String {
        ureq::get(format!("{}?{query}", self.url))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    /// Follows a list from this page to its end.
    #[track_caller]
    pub fn follow(&self, mut page: String) -> Vec<Record> {
        let is_empty_list = page.contains(r#"<error code="noRecordsMatch">"#);
        assert!(is_empty_list || page.contains("<ListRecords>"), "this is no list:\n{page}");
        let mut records = records_in(&page);
        while let Some(token) =
            texts(&page, "resumptionToken").pop().filter(|token| !token.is_empty())
        {
            page = self.get(&format!("verb=ListRecords&resumptionToken={token}"));
            assert_says(&page, &["<record>"]);
            records.extend(records_in(&page));
        }
        records
    }

    /// `selection` begins with the prefix. The records come ordered by identifier.
    pub fn list(&self, selection: &str) -> Vec<Record> {
        let mut records =
            self.follow(self.get(&format!("verb=ListRecords&metadataPrefix={selection}")));
        records.sort_by(|a, b| a.id.cmp(&b.id));
        records
    }

    pub fn record(&self, id: &str, prefix: &str) -> String {
        self.get(&format!("verb=GetRecord&metadataPrefix={prefix}&identifier=oai:x.org:{id}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
