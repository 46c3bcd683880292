//! What a name's role makes of it in Dublin Core. Roles are MARC relator codes, terms or URIs.

/// Those who made the work, in the codes and in English, German and French.
#[rustfmt::skip]
const MAKERS: [&str; 35] = [
    "cre", "aut", "pht", "art", "cmp", "ctg", "creator", "author", "joint author", "photographer",
    "artist", "composer", "cartographer", "verfasser", "verfasserin", "verf", "autor", "autorin",
    "urheber", "fotograf", "fotografin", "künstler", "künstlerin", "komponist", "komponistin",
    "kartograf", "auteur", "autrice", "créateur", "photographe", "artiste", "compositeur",
    "cartographe", "著", "撰",
];

/// Those who only worked on another's.
#[rustfmt::skip]
const HELPERS: [&str; 14] = [
    "edt", "trl", "ctb", "editor", "ed", "translator", "tr", "contributor", "herausgeber",
    "herausgeberin", "hrsg", "übersetzer", "übersetzerin", "traducteur",
];

/// Those through whose hands the object came.
#[rustfmt::skip]
const GIVERS: [&str; 14] = [
    "dnr", "dpt", "fmo", "sll", "src", "donor", "depositor", "former owner", "seller", "source",
    "schenker", "stifter", "vorbesitzer", "donateur",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Maker,
    Other,
    Helper,
    Giver,
}

fn part(role: &str) -> Part {
    // ArchivesSpace writes "Donor (dnr)".
    let role = role.trim().trim_end_matches(['.', ',', ')', '/']);
    let role = role.rsplit(['/', '(']).next().unwrap_or_default().to_lowercase();
    let kinds = [(&MAKERS[..], Part::Maker), (&HELPERS, Part::Helper), (&GIVERS, Part::Giver)];
    kinds.iter().find(|(names, _)| names.contains(&&*role)).map_or(Part::Other, |(_, part)| *part)
}

/// The greatest part that any of the roles gives; none if there are no roles.
pub fn greatest(roles: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Part> {
    roles
        .into_iter()
        .filter(|role| !role.as_ref().trim().is_empty())
        .map(|role| part(role.as_ref()))
        .min()
}
