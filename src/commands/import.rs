use super::progress_bar::ProgressBar;
use super::report::Report;
use crate::harvest::import::{ImportOptions, import};
use crate::model::config::BaseUrl;
use crate::model::problem::{Result, counted};
use crate::model::protocol::SetSpec;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The base URL of the repository to harvest
    #[arg(value_parser = super::web_address)]
    url: String,
    /// The source folder to fill; several imports can share one
    #[arg(value_name = "DIR")]
    source: PathBuf,
    /// A format to import beside oai_dc [default: all that the repository offers, or those of the
    /// last run]
    #[arg(long = "format", value_name = "PREFIX", value_delimiter = ',')]
    formats: Vec<String>,
    /// The new site's base URL, for the configuration [default: the old one]
    #[arg(long, value_name = "URL", value_parser = BaseUrl::parse)]
    base_url: Option<BaseUrl>,
    /// Give each record a provenance container that names this repository
    #[arg(long)]
    provenance: bool,
    /// Put the repository's records and sets under this set
    #[arg(long, value_name = "SET", value_parser = set_spec)]
    under: Option<SetSpec>,
}

fn set_spec(text: &str) -> Result<SetSpec, &'static str> {
    SetSpec::parse(text).ok_or("Use letters, digits, - and _.")
}

pub fn run(
    Arguments { url, source, formats, base_url, provenance, under }: Arguments,
) -> Result<Report> {
    let next = format!(
        "Next: `oai-static build {}`. Import once more just before you switch over; it fetches \
         only changes.",
        source.display()
    );
    let imported = import(
        &ImportOptions { url, source, formats, base_url, provenance, under },
        &ProgressBar::new(),
    )?;
    let saved = format!(
        "Saved {} ({}) in {}",
        counted(imported.saved, "new or changed record"),
        imported.formats.join(", "),
        imported.folder.display()
    );
    let data = serde_json::json!({ "saved": imported.saved, "formats": imported.formats });
    Ok(Report { lines: vec![saved, next], data, problems: imported.problems, ..Report::default() })
}
