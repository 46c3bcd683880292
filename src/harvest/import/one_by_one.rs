//! What ListRecords cannot give: the records of its broken pages, and deletions that it does not
//! tell.

use super::lists::Import;
use super::provider::Ending;
use crate::harvest::answer::Answer;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::{Datestamp, Format};
use std::collections::BTreeMap;

/// After this many failures in a row, the provider is taken to be down.
const FAILURES: usize = 10;

/// What ListIdentifiers names.
pub struct Inventory {
    pub changed: BTreeMap<String, Option<Datestamp>>,
    pub is_whole: bool,
}

impl Import<'_> {
    pub fn inventory(
        &self,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<Inventory, Problem> {
        let (verb, prefix) = ("ListIdentifiers", format.prefix.as_str());
        let first = self.provider.ask(&[("verb", verb), ("metadataPrefix", prefix)], problems);
        let announced = first.as_ref().ok().and_then(|page| page.list_size).unwrap_or(0);
        let mut changed = BTreeMap::new();
        let ending = self.provider.follow((verb, Some(prefix)), first, problems, |page, _| {
            let before = changed.len();
            for header in &page.headers {
                changed.insert(header.identifier.clone(), Datestamp::parse(&header.datestamp));
            }
            Ok(changed.len() > before)
        })?;
        Ok(Inventory {
            is_whole: ending == Ending::Complete && changed.len() >= announced,
            changed,
        })
    }

    fn get_record(
        &self,
        identifier: &str,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<Answer, Problem> {
        let arguments = [
            ("verb", "GetRecord"),
            ("metadataPrefix", format.prefix.as_str()),
            ("identifier", identifier),
        ];
        self.provider.ask(&arguments, problems)
    }

    /// Returns those that came, and names the others.
    pub fn fetch_each(
        &mut self,
        identifiers: &[String],
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<Vec<String>, Problem> {
        let (mut fetched, mut failures) = (Vec::new(), 0);
        for identifier in identifiers {
            let reason = match self.get_record(identifier, format, problems) {
                Ok(answer) if !answer.headers.is_empty() => {
                    self.save_all(&answer, format, problems)?;
                    fetched.push(identifier.clone());
                    failures = 0;
                    continue;
                }
                Ok(answer) => format!("the provider answered {} {}", answer.kind, answer.error),
                Err(failure) if failures == FAILURES => return Err(failure),
                Err(failure) => {
                    failures += 1;
                    failure.cause
                }
            };
            let cause = format!(
                "{} could not be fetched as {}: {reason}",
                quoted(identifier),
                format.prefix
            );
            let fix = "Mend it on the old server, or describe it by hand with that \
                       `oai_identifier`. The next import tries again.";
            problems.push(Problem::warning(Topic::RecordLost, cause, fix));
        }
        Ok(fetched)
    }

    /// A list can skip a record while it is being edited, so the provider must also deny having it.
    pub fn notice_deletions(
        &mut self,
        inventory: &Inventory,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        for identifier in self.records.identifiers(format) {
            if inventory.changed.contains_key(&identifier)
                || !self.records.is_live(&identifier, format)?
            {
                continue;
            }
            let answer = self.get_record(&identifier, format, problems)?;
            if ["idDoesNotExist", "cannotDisseminateFormat"].contains(&&*answer.error) {
                let now = Datestamp::now().text(self.granularity);
                self.records.save_deletion(&identifier, &now, format, problems)?;
            }
        }
        Ok(())
    }
}
