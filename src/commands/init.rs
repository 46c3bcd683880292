use super::report::{Report, Style};
use crate::model::config::{self, BaseUrl};
use crate::model::problem::{Problem, Remedy, Result, Topic, counted, quoted};
use crate::model::protocol::MetadataPrefix;
use crate::pipeline::run::{Options, Setup};
use crate::pipeline::sources::{configuration_text, save_configuration};
use crate::review::Review;
use crate::review::aggregators::{Aggregator, Verdict};
use crate::review::init::answering::{Given, settle};
use crate::review::init::draft::Draft;
use crate::review::init::files::{Ci, Host, Written};
use crate::review::init::gaps::Gap;

use crate::review::init::propose::{Wishes, folder_name, propose};
use crate::review::init::questions::{self, ALL, Answer, NONE, Question};

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// More errors than these are for `check` to list.
const MOST_ERRORS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The repository's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Where harvesters will find the endpoint
    #[arg(long, value_name = "URL", value_parser = BaseUrl::parse)]
    base_url: Option<BaseUrl>,
    /// Whom harvesters can write to
    #[arg(long = "admin-email", value_name = "ADDRESS", value_parser = config::email)]
    admin_emails: Vec<String>,
    /// Write the formats that these aggregators take, and ask for what they would miss
    #[arg(long = "for", value_name = "AGGREGATOR", value_delimiter = ',', ignore_case = true)]
    aggregators: Vec<Aggregator>,
    /// For records without rights, such as "In Copyright" or "CC BY 4.0"
    #[arg(long, value_name = "TEXT")]
    rights: Option<String>,
    /// What Europeana is told beside rights that it does not take, such as "In Copyright"
    #[arg(long, value_name = "TEXT")]
    europeana_rights: Option<String>,
    /// For records that do not say who may see the item, such as "open access"
    #[arg(long, value_name = "TEXT")]
    access: Option<String>,
    /// For records without a type, such as Photograph
    #[arg(long = "type", value_name = "TEXT")]
    kind: Option<String>,
    /// For records that do not name the item's language
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// For records without a link, such as https://example.org/items/{id} [default: {record_page}]
    #[arg(long, value_name = "TEMPLATE")]
    item_url: Option<String>,
    /// For files that have only a path, such as https://example.org/scans/{file}
    #[arg(long, value_name = "TEMPLATE")]
    file_url: Option<String>,
    /// A folder of the items' pictures, PDFs and recordings, to publish with the records
    #[arg(long, value_name = "FOLDER")]
    scans: Vec<PathBuf>,
    /// The language in which the records are written
    #[arg(long, value_name = "CODE")]
    text_language: Option<String>,
    /// Answer an open question by its id; ticks take a list with commas, `all` or `none`
    #[arg(long = "answer", value_name = "QUESTION=ANSWER", value_parser = Given::parse)]
    answers: Vec<Given>,
    /// Ask nothing, and take the proposed answers; the other questions stay open
    #[arg(long, short)]
    yes: bool,
    /// Also write a CI workflow that publishes to this kind of host [default with --ci: nginx]
    #[arg(long)]
    host: Option<Host>,
    /// Also write a workflow for this CI service [default with --host: github]
    #[arg(long)]
    ci: Option<Ci>,
}

impl Arguments {
    fn wishes(&self) -> Result<Wishes, Problem> {
        let gaps = [
            (Gap::TextLanguage, &self.text_language),
            (Gap::Rights, &self.rights),
            (Gap::EuropeanaRights, &self.europeana_rights),
            (Gap::Access, &self.access),
            (Gap::FileUrl, &self.file_url),
            (Gap::ItemUrl, &self.item_url),
            (Gap::Type, &self.kind),
            (Gap::Language, &self.language),
        ];
        let scans = self.scans.iter().map(|folder| as_seen_from(&self.source, folder));
        Ok(Wishes {
            scans: scans.collect::<Result<_, _>>()?,
            name: self.name.clone(),
            base_url: self.base_url.clone(),
            admin_emails: self.admin_emails.clone(),
            aggregators: self.aggregators.clone(),
            gaps: gaps.into_iter().filter_map(|(gap, text)| Some((gap, text.clone()?))).collect(),
        })
    }
}

/// The path for the configuration. One that is near the sources is relative, so that both can move
/// together, as they do in a checkout.
fn as_seen_from(source: &Path, folder: &Path) -> Result<String, Problem> {
    let folder = if folder.is_dir() { folder.to_owned() } else { source.join(folder) };
    folder.read_dir().map_err(|error| Problem::io("read the folder of scans", &folder, &error))?;
    let [source, folder] = [source, &folder].map(|path| {
        let mut whole = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_default().components() {
            if part != Component::ParentDir || !whole.pop() {
                whole.push(part);
            }
        }
        whole
    });
    let mut near =
        source.ancestors().filter(|above| above.parent().is_some()).zip(["", "../", "../../"]);
    let relative = near.find_map(|(above, up)| {
        Some(format!("{up}{}", folder.strip_prefix(above).ok()?.display()))
    });
    Ok(relative.unwrap_or(folder.display().to_string()))
}

/// Asks until the answer will do. None for an empty one.
fn ask<T>(question: &str, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    loop {
        eprint!("{question}: ");
        let typed = io::stdin().lines().next()?.ok()?;
        match parse(Some(typed.trim()).filter(|text| !text.is_empty())?) {
            Ok(answer) => return Some(answer),
            Err(fix) => eprintln!("{fix}"),
        }
    }
}

fn ask_for_missing(wishes: &mut Wishes, source: &Path) {
    if wishes.name.is_none() {
        wishes.name =
            ask(&format!("The archive's name [{}]", folder_name(source)), |name| Ok(name.into()));
    }
    if wishes.base_url.is_none() {
        wishes.base_url = ask(
            "Its address for harvesters, such as https://archive.example.org/oai [later]",
            BaseUrl::parse,
        );
    }
    if wishes.admin_emails.is_empty() {
        wishes
            .admin_emails
            .extend(ask("A public e-mail address for their questions [later]", config::email));
    }
}

/// `name` gives what is typed for the answer at a position.
fn in_words(question: &Question, name: impl Fn(usize) -> String) -> Vec<String> {
    let mut lines = vec![question.question.clone()];
    for (position, answer) in question.answers.iter().enumerate() {
        let mark = if question.proposed == Some(position) { " (proposed)" } else { "" };
        lines.push(format!("  {} {}{mark}", name(position), answer.answer));
    }
    lines.iter().map(|line| line.replace(char::is_control, "�")).collect()
}

fn proposed(question: &Question) -> Option<Answer> {
    Some(question.answers[question.proposed?].clone())
}

fn typed_answer(question: &Question, draft: &Draft) -> Option<Answer> {
    eprintln!("\n{}", in_words(question, |position| format!("{}.", position + 1)).join("\n"));
    let usual = question.proposed.map_or("later".into(), |position| (position + 1).to_string());
    let wanted =
        if question.ticks { "Their numbers, such as 1,3, or all or none" } else { "Your answer" };
    let id_at = |number: &str| {
        Some(&*question.answers.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.id)
    };
    let parse = |text: &str| {
        let numbers = text.split([',', ' ']).filter(|number| !number.is_empty());
        let ids: Option<Vec<_>> = numbers.map(id_at).collect();
        match (ids, question.flag) {
            _ if text == "later" => Ok(None),
            (Some(ids), _) => question.answered(&ids.join(",")).map(Some),
            (None, Some(gap)) => {
                let change = gap.filled(text, draft).map_err(|problem| problem.fix)?;
                Ok(Some(Answer::new(text, text, change)))
            }
            (None, None) if [ALL, NONE].contains(&text) => question.answered(text).map(Some),
            (None, None) => Err("Type one of the numbers, or \"later\".".into()),
        }
    };
    ask(&format!("{wanted} [{usual}]"), parse).unwrap_or_else(|| proposed(question))
}

/// For a question that stays open.
fn with_its_flag(question: &Question) -> Vec<String> {
    let mut lines = in_words(question, |position| format!("[{}]", question.answers[position].id));
    lines[0].insert_str(0, "Open question: ");
    let flag = match question.flag {
        Some(gap) => gap.flag(),
        None if question.ticks => format!("--answer {}=ID,ID or ={ALL}", question.id),
        None => format!("--answer {}=ID", question.id),
    };
    lines.push(format!("  Answer it with {flag}"));
    lines
}

/// What a build would publish, field by field, with a sample of each.
fn what_becomes_public(trial: &Review, is_stopped: bool) -> Vec<String> {
    let (count, mut lines) = (trial.sources.findings.items.len(), Vec::new());
    for source in &trial.public_fields() {
        lines.push(format!("{} ({})", source.files, counted(source.rows, "row")));
        let whole = |prefix: &&MetadataPrefix| {
            format!("  the whole XML as {prefix}, but for parts that are marked private")
        };
        lines.extend(source.served_as.iter().map(whole));
        for field in source.fields.iter().filter(|field| field.public > 0) {
            let terms: Vec<_> = field.partners.iter().copied().collect();
            let sample: String = field.sample.chars().take(50).collect();
            let (name, terms) = (quoted(field.name), terms.join(", "));
            lines.push(format!("  {name} → {terms}, such as {}", quoted(&sample)));
        }
        let private = source.fields.iter().filter(|field| field.public == 0);
        let private: Vec<_> = private.map(|field| quoted(field.name)).collect();
        if !private.is_empty() {
            lines.push(format!("  Private: {}", private.join(", ")));
        }
    }
    let scans: HashSet<_> = trial
        .sources
        .findings
        .items
        .iter()
        .flat_map(|item| item.scans())
        .map(|scan| &scan.file.name)
        .collect();
    if trial.sources.config.scans.are_published() && !is_stopped {
        let with_scans = trial.sources.findings.items.iter().filter(|item| item.scans.is_some());
        let records = counted(with_scans.count(), "record");
        lines.push(format!("{} would be published with {records}.", counted(scans.len(), "scan")));
    }
    let records = counted(count, "record");
    let heading = match (is_stopped, count) {
        (true, _) => "A build would stop, until what is listed here is settled.".into(),
        (false, 0) => "No record was found. oai-static reads tables, YAML, JSON and XML.".into(),
        (false, _) => format!("{records} would become public, with these fields:"),
    };
    [vec![heading], lines].concat()
}

/// The verdict, and the one step that would gain most.
fn outlook(verdict: &Verdict, open: &[Question]) -> Vec<String> {
    let mut lines = verdict.in_words();
    if let Some((refusal, records)) = verdict.causes().first() {
        let gap = refusal
            .term
            .and_then(Gap::for_term)
            .filter(|gap| open.iter().any(|one| one.flag == Some(*gap)));
        let step = gap.map_or(refusal.fix.clone(), |gap| {
            format!("Run `oai-static init` again with {}.", gap.flag())
        });
        lines.push(format!(
            "  The step that gains most, for {} with {}: {step}",
            counted(records.len(), "record"),
            refusal.what
        ));
    }
    lines
}

pub fn run(arguments: Arguments, style: Style) -> Result<Report> {
    let (source, mut wishes) = (&arguments.source, arguments.wishes()?);
    let (options, mut written) = (Options::new(source.clone(), None), Written::default());
    let (path, is_attended) = (Setup::path(&options), style.is_attended() && !arguments.yes);
    let before = path.exists().then(|| configuration_text(&path)).transpose()?;
    if is_attended && before.is_none() {
        ask_for_missing(&mut wishes, source);
    }
    let is_visible = |entry: &fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    if !fs::read_dir(source).into_iter().flatten().flatten().any(|entry| is_visible(&entry)) {
        written.example(source)?;
    }
    let mut draft = propose(&options, &wishes)?;
    let otherwise = |question: &Question, draft: &Draft| {
        if is_attended {
            typed_answer(question, draft)
        } else if arguments.yes || question.id.starts_with("encoding:") {
            proposed(question)
        } else {
            None
        }
    };
    let has_guess = draft.config().sources.iter().any(|entry| entry.layout.is_encoding_guessed);
    if is_attended || arguments.yes || !arguments.answers.is_empty() || has_guess {
        settle(&mut draft, &wishes.aggregators, arguments.answers.clone(), otherwise)?;
    }
    if before.as_ref() != Some(&draft.settings.text) {
        save_configuration(&path, draft.settings.text.as_bytes())?;
        written.paths.insert(0, path);
    }
    if before.is_none() {
        written.ignore_output(source)?;
        if wishes.base_url.is_none() || wishes.admin_emails.is_empty() {
            let fix = "Set them before you publish: the base URL's host becomes part of every \
                       identifier, for good.";
            let cause = "base_url or admin_email is only an example";
            written.problems.push(Problem::warning(Topic::Placeholders, cause, fix));
        }
    }
    if arguments.host.is_some() || arguments.ci.is_some() {
        let (ci, host) =
            (arguments.ci.unwrap_or(Ci::Github), arguments.host.unwrap_or(Host::Nginx));
        written.workflow(source, ci, host, draft.config().base_url.path())?;
    }
    Ok(report(draft, written, source, &wishes.aggregators, style))
}

/// For scripts, each answer says what it would change in the configuration. A tick has no edits.
fn with_edits(question: &Question, draft: &Draft) -> serde_json::Value {
    let mut json = serde_json::json!(question);
    for (position, answer) in question.answers.iter().enumerate() {
        json["answers"][position]["edits"] = if question.ticks {
            serde_json::json!([])
        } else {
            serde_json::json!(draft.settings.edits(&*answer.change))
        };
    }
    json
}

fn report(
    draft: Draft,
    written: Written,
    source: &Path,
    aggregators: &[Aggregator],
    style: Style,
) -> Report {
    let verdicts = draft.trial().verdicts(aggregators);
    let open = questions::all(&draft, &verdicts);
    let is_stopped = draft.problems().iter().any(Problem::is_error);
    let has_questions = open.iter().any(|one| one.stops_build);
    let is_left = |problem: &&Problem| {
        let is_asked = has_questions && problem.remedy().is_some_and(Remedy::is_question);
        let is_unread = [Topic::UnknownXml, Topic::FileNotRead, Topic::ScanNotPublished]
            .contains(&problem.kind);
        (problem.is_error() && !is_asked) || is_unread
    };
    let left = draft.problems().iter().filter(is_left).take(MOST_ERRORS).cloned();
    let problems =
        draft.notes.iter().cloned().chain(left.map(Problem::into_warning)).chain(written.problems);

    let paths: Vec<_> = written
        .paths
        .iter()
        .map(|path| path.strip_prefix(".").unwrap_or(path).display().to_string())
        .collect();
    let mut lines = what_becomes_public(draft.trial(), is_stopped);
    lines.extend(paths.iter().map(|path| format!("Wrote {path}")));
    lines.extend(written.instructions);
    if paths.is_empty() {
        lines.push(
            "The configuration lacks nothing that can be decided unasked, and is left as it is."
                .into(),
        );
    }
    lines.extend(open.iter().flat_map(with_its_flag));
    let folder = match source.display().to_string() {
        here if here == "." => String::new(),
        spaced if spaced.contains(' ') => format!(" \"{spaced}\""),
        folder => format!(" {folder}"),
    };
    lines.push(if has_questions {
        format!(
            "Next: answer in `oai-static preview{folder}`, or run `oai-static init{folder}` on a \
             terminal or with --answer."
        )
    } else {
        format!("Next: look at the records with `oai-static preview{folder}`.")
    });
    lines.extend(verdicts.iter().flat_map(|verdict| outlook(verdict, &open)));
    let records = if is_stopped { 0 } else { draft.trial().sources.findings.items.len() };
    let data = || {
        serde_json::json!({
            "written": paths,
            "records": records,
            "questions": Vec::from_iter(open.iter().map(|question| with_edits(question, &draft))),
            "aggregators": verdicts,
        })
    };
    let data = if style == Style::Json { data() } else { Default::default() };
    Report { lines, data, problems: problems.collect(), ..Report::default() }
}
