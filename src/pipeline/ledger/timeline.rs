//! Whether a build may follow what a target has published.

use super::{History, Ledger, Publication};
use crate::model::problem::{Problem, Topic, counted};
use crate::model::protocol::Datestamp;
use crate::model::protocol::format::OAI_DC;

fn refusal(cause: String, target: &str) -> Problem {
    Problem::error(
        Topic::DeployRefused,
        cause,
        format!("Build again with `--previous {target}`, and deploy that."),
    )
}

/// The build's publications that come after all of `ledger`'s, if it knows those.
fn since<'a>(build: &'a Ledger, ledger: &Ledger) -> Option<&'a [Publication]> {
    let last = ledger.publications.last()?;
    let position = build.publications.iter().position(|publication| publication.id == last.id)?;
    Some(&build.publications[position + 1..])
}

/// Accepts the build, with the time by which it must be live, or refuses it.
pub fn accept(
    build: &Ledger,
    live: &History,
    target: &str,
    now: Datestamp,
) -> Result<Option<Datestamp>, Problem> {
    let Some(base) = live.base() else { return Ok(None) };
    let Some(unpublished) = since(build, base) else {
        let last = base.publications.last().map_or(now, |publication| publication.time);
        if since(base, build).is_none() {
            return Err(refusal(
                format!("this build does not know of what {target} published at {last}"),
                target,
            ));
        }
        let cause = format!(
            "this build is older than what {target} published at {last}, and harvesters would not \
             see a rollback"
        );
        return Err(Problem::error(
            Topic::DeployRefused,
            cause,
            format!("Revert the sources, build with `--previous {target}`, and deploy that."),
        ));
    };
    if live.pending.as_ref().is_some_and(|pending| since(build, pending).is_none()) {
        let cause = format!(
            "another deploy to {target} is running, or died unfinished, and this build does not \
             know of it"
        );
        let fix = format!(
            "Wait until no other job is deploying. Then build again with `--previous {target}`, \
             and deploy that."
        );
        return Err(Problem::error(Topic::DeployRefused, cause, fix));
    }
    let deadline = unpublished
        .iter()
        .filter(|publication| publication.deadline)
        .map(|publication| publication.time)
        .min();
    check_deadline(deadline, target, now).map(|()| deadline)
}

pub fn check_deadline(
    deadline: Option<Datestamp>,
    target: &str,
    now: Datestamp,
) -> Result<(), Problem> {
    let Some(missed) = deadline.filter(|&deadline| deadline < now) else { return Ok(()) };
    let cause = format!(
        "the build's deadline has passed: its changes are stamped {missed}, so a harvester that \
         has called since would miss them"
    );
    let mut problem = refusal(cause, target);
    problem.fix += " If deploying takes this long, raise `deploy_window`.";
    Err(problem)
}

/// For a first deploy: a word on the deletions that earlier builds have left in it.
pub fn trial_deletions(build: &Ledger) -> Option<Problem> {
    let second = build.publications.get(1)?.time;
    let deleted = build
        .versions
        .iter()
        .filter(|one| one.is_deleted() && one.datestamp >= second && one.prefix == OAI_DC.prefix);
    let count = Some(deleted.count()).filter(|&count| count > 0)?;
    let cause =
        format!("this first deploy holds {} from earlier builds", counted(count, "deleted record"));
    let fix = "If those builds were only trials, empty the output folder and the target, and \
               build and deploy again. If they were live elsewhere, all is well.";
    Some(Problem::warning(Topic::TrialBuilds, cause, fix))
}
