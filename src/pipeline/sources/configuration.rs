//! Opens `oai-static.yaml`.

use super::load::read_bytes;
use crate::model::config::Config;
use crate::model::node::Node;
use crate::model::problem::{Place, Problem, Topic};
use crate::pipeline::parse::text;
use crate::pipeline::parse::yaml;
use crate::pipeline::standards;
use crate::plumbing::pattern::pattern;
use encoding_rs::UTF_8;
use std::path::Path;

fn place(path: &Path) -> Place {
    Place::file(&path.display().to_string())
}

/// The file as it is typed, but for a byte order mark.
pub fn configuration_text(path: &Path) -> Result<String, Problem> {
    if !path.exists() {
        let cause = format!("there is no configuration at {}", path.display());
        let fix = "Run `oai-static init` to write one, or name it with --config.";
        return Err(Problem::error(Topic::Configuration, cause, fix));
    }
    let text = read_bytes(path).and_then(|bytes| Ok(text::decode(&bytes, UTF_8)?.into_owned()));
    text.map_err(|problem| problem.in_file(&place(path)))
}

/// Fails only if the file cannot be read at all; any other mistake is added to `problems`.
pub fn load_configuration(path: &Path, problems: &mut Vec<Problem>) -> Result<Config, Problem> {
    configuration_in(&configuration_text(path)?, path, problems)
}

/// For a text that is, or is to become, the file at `path`.
pub fn configuration_in(
    text: &str,
    path: &Path,
    problems: &mut Vec<Problem>,
) -> Result<Config, Problem> {
    let (file, mut found) = (place(path), Vec::new());
    let config = parse(text, &mut found);
    problems.extend(found.into_iter().map(|problem| problem.in_file(&file)));
    config.map_err(|problem| problem.in_file(&file))
}

fn parse(text: &str, problems: &mut Vec<Problem>) -> Result<Config, Problem> {
    let mut documents =
        yaml::documents(text, 0)?.into_iter().filter(|document| !document.is_blank());
    let first = documents.next().unwrap_or(Node::EMPTY);
    if let Some(second) = documents.next() {
        let (cause, fix) =
            ("a second YAML document begins here", "Remove the `---` line above it.");
        return Err(Problem::error(Topic::Syntax, cause, fix).on_line(second.line));
    }
    // Beside a setting, `#word` is a comment. Only a number may be the rest of a name.
    let mut faulty = Vec::new();
    first.faulty_cells("", &mut faulty);
    for (_, cell) in faulty {
        if cell.stored.as_ref().is_some_and(|typed| pattern!("# ?[0-9]").is_match(typed)) {
            problems.extend(cell.fault.as_deref().cloned());
        }
    }
    Ok(Config::from_node(&first, standards::built_in(), problems))
}
