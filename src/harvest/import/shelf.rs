//! The folder that an import fills: one file a record, and a note of what each held when it came.

use crate::harvest::answer::Header;
use crate::model::config::Config;
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::{Datestamp, Format, NAMESPACE};
use crate::model::site::paths;
use crate::pipeline::read::imported::{
    Imported, {self},
};
use crate::pipeline::read::xml::{Element, Tree, standalone};
use crate::pipeline::read::{PROVENANCE_NAMESPACE, Provenance, SourceFile, records_in};
use crate::pipeline::render::xml::{DECLARATION, element};
use crate::pipeline::store::{Folder, Origin, Store};
use std::collections::HashMap;
use std::fs;
use std::io::Write;

pub struct Shelf<'a> {
    pub folder: &'a Folder,
    /// The folder's own name in the source folder.
    pub name: &'a str,
    pub config: &'a Config,
    pub base_url: &'a str,
    pub provenance: bool,
    /// The set under which all of the provider's sets are put.
    pub under: Option<&'a str>,
    /// For each file, hashes of the record as it was fetched and of the file as it was saved.
    pub known: HashMap<String, (u64, u64)>,
    pub saved: usize,
}

/// Letters and digits of `text`, to help a person find the file. Nothing else of a server's text
/// reaches a path.
pub fn readable(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("-").to_ascii_lowercase();
    name[name.len().saturating_sub(48)..].trim_start_matches('-').to_owned()
}

fn file_name(identifier: &str, prefix: &str) -> String {
    let hash = paths::digest(&paths::selector(prefix, identifier), 12);
    format!("as-{}/{}/{}-{hash}.xml", readable(prefix), &hash[..1], readable(identifier))
}

/// Git may change line ends, which is no edit.
fn hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(
        &bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>(),
    ) >> 11
}

pub fn response(request: &str, body: &str) -> String {
    format!("{DECLARATION}\n<OAI-PMH xmlns=\"{NAMESPACE}\">\n{request}\n{body}\n</OAI-PMH>\n")
}

impl Shelf<'_> {
    pub fn load(folder: &Folder) -> Result<HashMap<String, (u64, u64)>, Problem> {
        let path = folder.path(imported::FILE_NAME);
        let lines = if path.exists() { imported::load(&path)? } else { Vec::new() };
        Ok(lines
            .iter()
            .map(|line| {
                (
                    file_name(line.identifier.as_str(), line.format.as_str()),
                    (line.fetched, line.saved),
                )
            })
            .collect())
    }

    pub fn nested(&self, spec: &str) -> String {
        self.under.map_or(spec.to_owned(), |under| format!("{under}:{spec}"))
    }

    fn header_xml(&self, header: &Header) -> String {
        let sets = header
            .sets
            .iter()
            .map(|spec| self.nested(spec))
            .chain(self.under.filter(|_| header.sets.is_empty()).map(str::to_owned));
        let sets: String = sets.map(|spec| element("setSpec", &spec)).collect();
        let status = if header.deleted { " status=\"deleted\"" } else { "" };
        format!(
            "<header{status}>{}{}{sets}</header>",
            element("identifier", &header.identifier),
            element("datestamp", &header.datestamp)
        )
    }

    fn about_xml(&self, record: Element, header: &Header, format: &Format) -> String {
        let is_provenance = |about: &Element| {
            self.provenance && about.has_tag_name((PROVENANCE_NAMESPACE, "provenance"))
        };
        let (earlier, others): (Vec<_>, Vec<_>) =
            record.all("about").flat_map(Tree::elements).partition(is_provenance);
        let mut containers: Vec<String> =
            others.into_iter().map(|about| standalone(about, None).xml.into()).collect();
        if self.provenance && !header.deleted {
            let (base_url, datestamp, namespace) =
                (self.base_url.into(), header.datestamp.clone(), format.namespace.to_string());
            let origin = Provenance {
                base_url,
                identifier: None,
                datestamp,
                namespace,
                harvest_date: Datestamp::now().to_string(),
                altered: false,
            };
            let earlier = earlier
                .first()
                .and_then(|about| about.child("originDescription"))
                .map(|origin| standalone(origin, None).xml);
            containers.push(origin.xml(&header.identifier, earlier.as_deref().unwrap_or_default()));
        }
        containers.iter().map(|about| format!("\n<about>{about}</about>")).collect()
    }

    pub fn save(
        &mut self,
        record: Element,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        let Some(header) = record.child("header").map(Header::of) else { return Ok(()) };
        let path = file_name(&header.identifier, format.prefix.as_str());
        let file = SourceFile {
            path: self.folder.path(&path),
            place: Place::file(&format!("{}/{path}", self.name)),
        };
        let head = self.header_xml(&header);
        let fetched = hash(
            serde_json::json!([head, self.provenance, standalone(record, None).hash])
                .to_string()
                .as_bytes(),
        );
        match self.known.get(&path) {
            Some(&(before, _)) if before == fetched => return Ok(()),
            Some(&(_, saved))
                if self.folder.read(&path)?.is_none_or(|bytes| hash(&bytes) != saved) =>
            {
                let cause = format!(
                    "{} has changed on the server, but was edited or removed here too; yours is \
                     kept",
                    quoted(&header.identifier)
                );
                problems.push(
                    Problem::warning(
                        Topic::EditedOnBothSides,
                        cause,
                        "Compare the two, and carry the change over by hand.",
                    )
                    .at(file.place),
                );
                return Ok(());
            }
            _ => {}
        }
        let metadata = record
            .all("metadata")
            .flat_map(Tree::elements)
            .map(|root| format!("\n<metadata>{}</metadata>", standalone(root, None).xml));
        let body = format!(
            "<GetRecord><record>\n{head}{}{}\n</record></GetRecord>",
            metadata.collect::<String>(),
            self.about_xml(record, &header, format)
        );
        let text = response(
            &format!(
                "<request metadataPrefix=\"{}\">{}</request>",
                format.prefix,
                html_escape::encode_text(self.base_url)
            ),
            &body,
        );

        let (records, found) = records_in(&file, text.as_bytes(), self.config);
        let Some(read) = records.iter().find(|read| read.prefix == format.prefix) else {
            let reason =
                found.first().map_or("its metadata is in another format", |problem| &problem.cause);
            let cause = format!(
                "{} cannot be served as {}: {reason}",
                quoted(&header.identifier),
                format.prefix
            );
            problems.push(
                Problem::warning(
                    Topic::RecordSetAside,
                    cause,
                    "It is saved with the ending .unusable. Mend it, and remove that ending.",
                )
                .at(file.place),
            );
            return self.folder.put(&format!("{path}.unusable"), text.as_bytes());
        };
        self.folder.put(&path, text.as_bytes())?;
        let line = Imported::new(read, fetched, hash(text.as_bytes()));
        self.known.insert(path, (line.fetched, line.saved));
        self.saved += 1;
        let notes = self.folder.path(imported::FILE_NAME);
        // The line break comes first, so that a line which an interruption cut short spoils no
        // other.
        let append = || {
            fs::File::options()
                .create(true)
                .append(true)
                .open(&notes)?
                .write_all(format!("\n{}", serde_json::json!(line)).as_bytes())
        };
        append().map_err(|error| Problem::io("write", &notes, &error))
    }
}
