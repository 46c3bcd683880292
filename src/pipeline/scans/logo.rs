//! The archive's logo, which is converted and sent as a scan is.

use super::{Inspector, Listed, in_words};
use crate::model::problem::{Problem, Topic};
use crate::model::scan::{Making, Scan};
use crate::model::site::paths;
use crate::plumbing::picture::Fault;

const PIXELS: u64 = 500_000;

pub fn logo(listed: &Listed, inspector: &Inspector) -> Result<Scan, Problem> {
    let refusal = |fault: Fault| {
        let cause = format!("the logo {} {}", listed.name, in_words(&fault).0);
        Problem::error(Topic::Setting, cause, "Name a PNG or JPEG file under `logo`.")
    };
    let inspected = inspector.inspect(listed);
    let file = inspected.map_err(|error| Problem::io("read the logo", &listed.path, &error))?;
    let file = file.map_err(refusal)?;
    let page =
        *file.pages.first().ok_or_else(|| refusal(Fault::Unsupported("no picture".into())))?;
    if let Some(fault) = file.fault(Some(page.number)) {
        return Err(refusal(fault));
    }
    let making = Making::Picture { page, pixels: PIXELS, thumbnail: paths::SMALL_LOGO.into() };
    Ok(Scan { file, path: paths::LOGO.into(), making })
}
