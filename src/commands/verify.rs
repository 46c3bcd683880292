use super::report::Report;
use crate::harvest::verify::{Expected, verify};
use crate::model::problem::{Problem, Result, counted};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The endpoint's base URL
    #[arg(value_parser = super::web_address)]
    url: String,
    /// Also prove that what is live is the build in this folder
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

pub fn run(Arguments { url, site }: Arguments) -> Result<Report> {
    let verified = verify(&url, site.as_deref().map_or(Expected::Anything, Expected::Site))?;
    let mut lines: Vec<_> = verified.passed.iter().map(|check| format!("ok  {check}")).collect();
    let verdict = if verified.problems.iter().any(Problem::is_error) {
        "is not ready for harvesters"
    } else {
        "is ready for harvesters"
    };
    lines.push(format!("{url} {verdict} ({}).", counted(verified.requests, "request")));
    let data = serde_json::json!({ "passed": verified.passed, "requests": verified.requests });
    Ok(Report { lines, data, problems: verified.problems, ..Report::default() })
}
