//! The folder that an import fills: one file a record, and a note of what each held when it came.

use crate::model::config::{Config, Provenance};
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::{Datestamp, Format, Header, NAMESPACE};
use crate::model::site::paths;
use crate::pipeline::ledger::imported;
use crate::pipeline::ledger::imported::Imported;
use crate::pipeline::parse::xml::parse;
use crate::pipeline::records::about::{PROVENANCE_NAMESPACE, provenance_xml};
use crate::pipeline::run::Reader;
use crate::pipeline::sources::IMPORT_NOTES;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::standards::original::standalone;
use crate::pipeline::store::{Folder, Origin, Store};
use crate::plumbing::xml::{DECLARATION, Element, Tree, WriteXml, written};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::Write;

pub struct RecordFolder<'a> {
    pub folder: &'a Folder,
    /// The folder's own name in the source folder.
    pub name: &'a str,
    pub config: &'a Config,
    pub base_url: &'a str,
    pub provenance: bool,
    /// The set under which all of the provider's sets are put.
    pub under: Option<&'a str>,
    /// The note on each file.
    pub known: HashMap<String, Imported>,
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
pub fn hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(
        &bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>(),
    ) >> 11
}

/// As much of a response as a build needs to read `body`.
pub fn response(request: &str, body: &str) -> String {
    written(|xml| {
        xml.raw(DECLARATION).newline().open_with("OAI-PMH", &[("xmlns", NAMESPACE)]).newline();
        xml.raw(request).newline().raw(body).newline().close("OAI-PMH").newline()
    })
}

impl RecordFolder<'_> {
    pub fn load(folder: &Folder) -> Result<HashMap<String, Imported>, Problem> {
        let notes = folder.read(IMPORT_NOTES)?.unwrap_or_default();
        let lines = imported::parse(&String::from_utf8_lossy(&notes)).into_iter();
        Ok(lines
            .map(|line| (file_name(line.identifier.as_str(), line.format.as_str()), line))
            .collect())
    }

    /// Of the records that have been saved in this format.
    pub fn identifiers(&self, format: &Format) -> BTreeSet<String> {
        let lines = self.known.values().filter(|line| line.format == format.prefix);
        lines.map(|line| line.identifier.as_str().to_owned()).collect()
    }

    pub fn has(&self, identifier: &str, format: &Format) -> bool {
        self.known.contains_key(&file_name(identifier, format.prefix.as_str()))
    }

    /// Whether it came as a live record, and its file is still there.
    pub fn is_live(&self, identifier: &str, format: &Format) -> Result<bool, Problem> {
        let path = file_name(identifier, format.prefix.as_str());
        Ok(self.known.get(&path).is_some_and(|line| line.hash.is_some())
            && self.folder.read(&path)?.is_some())
    }

    /// As if the provider had sent it. The sets stay, so that their harvesters hear of it.
    pub fn save_deletion(
        &mut self,
        identifier: &str,
        datestamp: &str,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        let line = self.known.get(&file_name(identifier, format.prefix.as_str()));
        let sets = line.iter().flat_map(|line| &line.sets).filter_map(|spec| match self.under {
            Some(under) => spec.as_str().strip_prefix(under)?.strip_prefix(':'),
            None => Some(spec.as_str()),
        });
        let text = written(|xml| {
            xml.open("record").open_with("header", &[("status", "deleted")]);
            xml.element("identifier", identifier).element("datestamp", datestamp);
            sets.fold(xml, |xml, spec| xml.element("setSpec", spec)).close("header").close("record")
        });
        self.save(parse(&text)?.root_element(), format, problems)
    }

    pub fn nested(&self, spec: &str) -> String {
        self.under.map_or(spec.to_owned(), |under| format!("{under}:{spec}"))
    }

    fn header_xml(&self, header: &Header) -> String {
        let mut sets: Vec<_> = header.sets.iter().map(|spec| self.nested(spec)).collect();
        if sets.is_empty() {
            sets.extend(self.under.map(str::to_owned));
        }
        written(|xml| {
            xml.open_with("header", if header.deleted { &[("status", "deleted")] } else { &[] });
            xml.element("identifier", &header.identifier).element("datestamp", &header.datestamp);
            for spec in &sets {
                xml.element("setSpec", spec);
            }
            xml.close("header")
        })
    }

    fn about_xml(&self, record: Element, header: &Header, format: &Format) -> String {
        let is_provenance = |about: &Element| {
            self.provenance && about.has_tag_name((PROVENANCE_NAMESPACE, "provenance"))
        };
        let (earlier, others): (Vec<_>, Vec<_>) =
            record.all("about").flat_map(Tree::elements).partition(is_provenance);
        let mut containers: Vec<String> =
            others.into_iter().map(|about| standalone(about, None).xml()).collect();
        if self.provenance && !header.deleted {
            let (base_url, datestamp, namespace) =
                (self.base_url.into(), header.datestamp.clone(), format.namespace.to_string());
            let origin = Provenance {
                base_url,
                identifier: Some(header.identifier.clone()),
                datestamp,
                namespace,
                harvest_date: Datestamp::now().to_string(),
                altered: false,
            };
            let earlier = earlier
                .first()
                .and_then(|about| about.child("originDescription"))
                .map(|origin| standalone(origin, None).xml());
            containers.push(provenance_xml(&origin, earlier.as_deref().unwrap_or_default()));
        }
        containers.iter().map(|about| written(|xml| xml.newline().wrap("about", about))).collect()
    }

    /// The file for one record: a GetRecord response.
    fn file_text(&self, record: Element, header: &Header, format: &Format) -> String {
        let asked = [("metadataPrefix", format.prefix.as_str())];
        let request = written(|xml| xml.element_with("request", &asked, self.base_url));
        let body = written(|xml| {
            xml.open("GetRecord").open("record").newline().raw(&self.header_xml(header));
            for root in record.all("metadata").flat_map(Tree::elements) {
                xml.newline().wrap("metadata", &standalone(root, None).xml());
            }
            xml.raw(&self.about_xml(record, header, format));
            xml.newline().close("record").close("GetRecord")
        });
        response(&request, &body)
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
            Some(before) if before.fetched == fetched => return Ok(()),
            Some(&Imported { saved, .. })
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
        let text = self.file_text(record, &header, format);
        let (records, found) = Reader::new(self.config).records_in(&file, text.as_bytes());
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
        self.note(&line)?;
        self.known.insert(path, line);
        self.saved += 1;
        Ok(())
    }

    fn note(&self, line: &Imported) -> Result<(), Problem> {
        let notes = self.folder.path(IMPORT_NOTES);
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
