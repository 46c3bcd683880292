use super::progress_bar::ProgressBar;
use super::report::{Report, Style};
use crate::model::problem::{Problem, Result, Topic, counted};
use crate::model::protocol::Datestamp;
use crate::pipeline::store::location::Purpose;
use crate::pipeline::store::{Built, Folder, location};
use crate::plumbing::local::real_path;
use crate::plumbing::remote::Login;
use std::path::Path;

#[derive(clap::Args)]
#[command(override_usage = "oai-static deploy [DIR] <TARGET> [--dry-run]\n       \
                      oai-static deploy [DIR] --check <URL>")]
pub struct Arguments {
    /// The built site [default: public]; or, if it stands alone, the target
    #[arg(value_name = "DIR", required_unless_present = "check")]
    first: Option<String>,
    /// A folder, ftps://user@host/path, sftp://user@host/path or s3://bucket/prefix
    #[arg(value_name = "TARGET", conflicts_with = "check")]
    second: Option<String>,
    /// Make a deploy's checks against the live endpoint, and copy nothing
    #[arg(long, value_name = "URL")]
    check: Option<String>,
    /// List what would be copied and removed, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Arguments { first, second, check, dry_run }: Arguments, style: Style) -> Result<Report> {
    let (site, target) = match second.or(check.clone()) {
        Some(target) => (first.unwrap_or("public".into()), target),
        None => ("public".into(), first.unwrap_or_default()),
    };
    let mut folder = Folder::new(Path::new(&site));
    let place = |path: &str| real_path(Path::new(path)).ok();
    if check.is_none() && place(&site).is_some() && place(&site) == place(&target) {
        return Err(Problem::error(
            Topic::Address,
            format!("{target} is the built site itself"),
            "Name the target too: oai-static deploy public /var/www/html/oai",
        )
        .into());
    }
    if place(&site).is_some() {
        folder.lock_for_reading()?;
    }
    let built = Built::open(&folder)?;
    let mut deployed = match check {
        Some(_) => built.check(&*location::origin(location::site_and_ledger(&target).0)?)?,
        None => built.deploy(
            &*location::store(
                &target,
                if dry_run { Purpose::Reading } else { Purpose::Deploying },
                &Login::default(),
            )?,
            dry_run,
            &Datestamp::now,
            &ProgressBar::for_sending(style),
        )?,
    };
    let mut lines = Vec::new();
    if dry_run {
        lines.extend(
            deployed
                .copied
                .iter()
                .map(|path| format!("copy   {path}"))
                .chain(deployed.removed.iter().map(|path| format!("remove {path}"))),
        );
    }
    lines.extend(
        deployed
            .first_deploy
            .then(|| format!("{target} has no ledger, so this is a first deploy.")),
    );
    let (copied, removed) = (
        format!(
            "{} ({} KB)",
            counted(deployed.copied.len(), "file"),
            deployed.bytes.div_ceil(1000)
        ),
        deployed.removed.len(),
    );
    lines.push(match (check, deployed.deadline) {
        (Some(_), Some(deadline)) => {
            format!("This build may follow what {target} serves. The copy must end by {deadline}.")
        }
        (Some(_), None) => format!("This build may follow what {target} serves."),
        _ if deployed.copied.is_empty() => format!("{target} is up to date."),
        _ if dry_run => format!(
            "Dry run: nothing was changed. A deploy would copy {copied} and remove {removed}."
        ),
        _ => format!(
            "Copied {copied} to {target}, and removed {removed}.\nNext: `oai-static verify \
             BASE_URL --site {site}`."
        ),
    });
    Ok(Report {
        lines,
        problems: std::mem::take(&mut deployed.problems),
        data: serde_json::json!(deployed),
        ..Report::default()
    })
}
