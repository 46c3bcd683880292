use super::build::{Shared, changes, contents, left_over, verb};
use super::progress_bar::ProgressBar;
use super::report::{Report, Style};
use crate::harvest::verify::{Expected, refuse_old_rules, verify};
use crate::model::config::{BaseUrl, Config};
use crate::model::problem::{Problem, Result, Topic, counted, files_and_bytes};
use crate::model::protocol::Datestamp;
use crate::pipeline::run::{Options, Published, Publishing, Setup, by_item};
use crate::plumbing::progress::Progress;
use crate::plumbing::template::fill;
use serde_json::json;

/// A first publish adds every record, and names only so many unless it is asked for all.
const NAMED_AT_FIRST: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    /// A folder, ftps://user@host/path, sftp://user@host/path or s3://bucket/prefix
    /// [default: publish_to]
    #[arg(long, value_name = "TARGET")]
    to: Option<String>,
    /// List what would be added, changed and deleted, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    wishes: Wishes,
}

#[derive(clap::Args, Default)]
pub struct Wishes {
    /// Do not test the live endpoint afterwards
    #[arg(long)]
    pub no_verify: bool,
    /// Compare the target's files by their content, and not only by size and time
    #[arg(long)]
    pub repair: bool,
    /// Allow a base URL that differs from the published site's
    #[arg(long)]
    pub allow_new_base_url: bool,
    #[arg(skip)]
    pub names_all: bool,
}

fn what_changed(Published { summary, .. }: &Published, names_all: bool) -> Vec<String> {
    let most = if summary.first_build && !names_all { NAMED_AT_FIRST } else { usize::MAX };
    let mut items = by_item(&summary.changes);
    let mut lines: Vec<_> =
        items.by_ref().take(most).map(|(kind, name)| format!("{:6} {name}", verb(kind))).collect();
    let more = items.count();
    if more > 0 {
        lines.push(format!("… and {more} more (--verbose lists them)"));
    }
    lines.extend(contents(summary));
    lines.extend(changes(summary));
    lines
}

fn what_was_sent(Published { deployed, restarts, .. }: &Published, dry_run: bool) -> String {
    let (target, removed) = (&deployed.target, deployed.removed.len());
    let files = counted(deployed.copied.len(), "file");
    let late = if *restarts > 0 {
        "The deadline passed on the way, so the changes were stamped again.\n"
    } else {
        ""
    };
    match dry_run {
        _ if deployed.copied.is_empty() => format!("{target} is up to date."),
        true => format!(
            "Dry run: nothing was changed. A publish would copy {} and remove {removed}.",
            files_and_bytes(deployed.copied.len(), deployed.bytes)
        ),
        false => format!("{late}Copied {files} to {target}, and removed {removed}."),
    }
}

/// What the host needs besides the files.
fn installation(published: &Published, config: &Config) -> String {
    let (target, base_url) = (&published.deployed.target, &published.summary.base_url);
    let is_server = target.starts_with("sftp://") || target.starts_with("ftps://");
    let folder = match url::Url::parse(target) {
        Ok(url) if is_server => percent_encoding::percent_decode_str(url.path())
            .decode_utf8_lossy()
            .replace("/~/", "/home/USER/"),
        _ => std::path::absolute(target).unwrap_or_default().display().to_string(),
    };
    let path = BaseUrl::parse(base_url).unwrap_or_default().decoded_path();
    let context = json!({
        "bucket": target.starts_with("s3://"),
        "target": target,
        "server": is_server,
        "folder": folder,
        "root": folder.trim_end_matches('/').strip_suffix(&path),
        "path": path,
        "base_url": base_url,
        "plain": config.plain == Some(true),
        "php": config.php,
    });
    fill("", include_str!("installation.txt.jinja"), &context).trim_end().into()
}

/// Says whether the endpoint is ready. Its lack of rules is no failure where they cannot be there
/// yet.
fn check_endpoint(published: &Published, awaits_rules: bool, report: &mut Report) -> bool {
    let url = &published.summary.base_url;
    let mut problems = verify(url, Expected::Ledger(&published.ledger))
        .map_or_else(|problem| vec![problem], |verified| verified.problems);
    let is_ready = !problems.iter().any(Problem::is_error);
    for problem in problems
        .iter_mut()
        .filter(|one| [Topic::FilesMissing, Topic::MixedBuilds].contains(&one.kind))
    {
        problem.fix = "Publish with --repair, and check that the target is the folder that the \
                       base URL's path names."
            .into();
    }
    report
        .lines
        .push(format!("{url} is {}ready for harvesters.", if is_ready { "" } else { "not yet " }));
    report.problems.extend(
        problems
            .into_iter()
            .map(|problem| if awaits_rules { problem.into_warning() } else { problem }),
    );
    is_ready
}

pub fn run(arguments: Arguments, style: Style, verbose: bool) -> Result<Report> {
    let Arguments { shared, to, dry_run, wishes } = arguments;
    let options = Options {
        target: to.filter(|target| !target.is_empty()),
        ..shared.options(dry_run, style)
    };
    let wishes = Wishes { names_all: verbose || dry_run, ..wishes };
    Ok(carry_out(&options, &wishes, style, &ProgressBar::for_sending(style))?.0)
}

/// It also gives whether the endpoint is ready, if that was tested.
pub fn carry_out(
    options: &Options,
    wishes: &Wishes,
    style: Style,
    progress: &dyn Progress,
) -> Result<(Report, Option<bool>)> {
    let &Wishes { no_verify, repair, allow_new_base_url, names_all } = wishes;
    let (config, dry_run) = (Setup::load(options)?.config, options.dry_run);
    let is_plain = config.plain == Some(true);
    // A plain site's rules belong to one build, and PHP's come with the site.
    if !(no_verify || dry_run || is_plain || config.php || options.first_build) {
        refuse_old_rules(config.base_url.as_str())?;
    }
    let publishing =
        Publishing { options, repair, allow_new_base_url, clock: &Datestamp::now, progress };
    let mut published = publishing.run()?;
    progress.start("Testing", 0);

    let mut report = Report {
        problems: std::mem::take(&mut published.summary.problems),
        lines: what_changed(&published, names_all),
        ..Report::default()
    };
    report.lines.extend(left_over(&mut report.problems));
    report.lines.push(what_was_sent(&published, dry_run));
    let has_new_rules = report
        .problems
        .iter()
        .any(|one| [Topic::BaseUrlDiffers, Topic::OldRules].contains(&one.kind));
    // A plain site's rules belong to one build.
    let awaits_rules =
        published.is_first || has_new_rules || (is_plain && !published.deployed.copied.is_empty());
    let verified =
        (!dry_run && !no_verify).then(|| check_endpoint(&published, awaits_rules, &mut report));
    if !dry_run && (verified == Some(false) || (awaits_rules && verified.is_none())) {
        report.lines.push(installation(&published, &config));
    }
    if style == Style::Json {
        report.data = json!(published.summary);
        (report.data["deploy"], report.data["verified"]) =
            (json!(published.deployed), json!(verified));
    }
    rayon::spawn(move || drop(published));
    Ok((report, verified))
}
