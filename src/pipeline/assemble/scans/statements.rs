//! What an item says of its scans.

use super::files::Own;
use crate::model::config::Config;
use crate::model::elements::Elements;
use crate::model::item::Item;
use crate::model::scan::{Making, Scan};
use crate::model::statement::{Details, LeadsTo, Statement};
use crate::model::term::Term;
use crate::model::values::{Medium, media_type_of};
use crate::pipeline::standards::description::{Description, Links};

/// Whether a value that should be a file's address is the name of a file on this computer.
pub fn is_local_name(text: &str) -> bool {
    let start = text.trim_start().split("://").next().unwrap_or_default();
    !["http", "https"].iter().any(|scheme| start.eq_ignore_ascii_case(scheme))
}

fn state(item: &mut Item, term: Term, text: &str, leads_to: Option<LeadsTo>) {
    let statement = Statement::new(term, text, 0, Details { leads_to, ..Details::default() });
    let position = if item.keeps_order() {
        item.statements.len()
    } else {
        item.statements.partition_point(|one| one.term <= term)
    };
    item.statements.insert(position, statement);
}

/// The picture of a PDF's first page only stands for the PDF, and an original for its picture.
fn is_view(scan: &&Scan) -> bool {
    scan.file.is_picture() != matches!(scan.making, Making::Copy)
}

/// Takes the names of files out, which are nobody's business, and puts the scans' addresses in.
pub fn add(item: &mut Item, own: &Own, config: &Config) {
    item.statements.retain(|one| !(one.term.is_file() && is_local_name(&one.text)));
    if own.lacks_withheld {
        let terms = [Term::IsShownBy, Term::HasView, Term::Preview, Term::Identifier, Term::Type];
        item.withheld = item.withheld.with(Elements::of(terms));
    }
    let addresses = item.addresses();
    let Links { files, thumbnail, .. } = Links::among(&addresses);
    let (mut has_file, has_thumbnail) = (!files.is_empty(), thumbnail.is_some());
    let has_all = has_file && addresses.iter().any(|one| one.term == Term::HasView);
    if own.scans.is_empty() || (has_all && !own.are_named) {
        return;
    }
    for scan in own.scans.iter().filter(is_view) {
        let address = config.address_of(&scan.path);
        if std::mem::replace(&mut has_file, true) {
            state(item, Term::HasView, &address, None);
        } else {
            state(item, Term::IsShownBy, &address, Some(LeadsTo::File));
        }
    }
    let first_thumbnail = own.scans.iter().find_map(Scan::thumbnail);
    if let Some(path) = first_thumbnail.filter(|_| !has_thumbnail) {
        state(item, Term::Preview, &config.address_of(path), Some(LeadsTo::Thumbnail));
    }
    for original in own.scans.iter().filter(|scan| scan.file.is_picture() && !is_view(scan)) {
        state(item, Term::HasFormat, &config.address_of(&original.path), None);
    }
    item.scans = Some(own.scans.as_slice().into());
}

/// What depends on the item's type, which `defaults` may have given it since.
pub fn complete(item: &mut Item, config: &Config) {
    let Some(scans) = item.scans.clone() else { return };
    let medium = Description::new(item, config).medium();
    let by_file = || Medium::of_media_type(media_type_of(&scans[0].path)?);
    if !item.statements.iter().any(|one| one.is(Term::Type))
        && let Some(kind) = medium.or_else(by_file).and_then(Medium::resource_type)
    {
        state(item, Term::Type, kind.dcmi, None);
    }
    // An aggregator shows an image only by a picture, and a postcard may have been saved as a PDF.
    if medium == Some(Medium::Image) && !scans.iter().any(|scan| scan.file.is_picture()) {
        for drawn in scans.iter().filter(|scan| scan.thumbnail().is_some()) {
            state(item, Term::HasView, &config.address_of(&drawn.path), None);
        }
    }
}
