//! What a name's role makes of it in Dublin Core. Roles are MARC relator codes, terms or URIs.

use crate::model::vocabulary::has;
use crate::plumbing::pattern::pattern;

/// The greater part comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Maker,
    Other,
    Editor,
    Helper,
    Giver,
}

impl Part {
    pub fn of(role: &str) -> Self {
        // ArchivesSpace writes "Donor (dnr)".
        let role = role.trim().trim_end_matches(['.', ',', ')', '/']);
        let role = role.rsplit(['/', '(']).next().unwrap_or_default().to_lowercase();
        match &*role {
            "cre" | "aut" | "pht" | "art" | "cmp" | "ctg" => Self::Maker,
            "edt" => Self::Editor,
            "trl" | "ctb" => Self::Helper,
            "dnr" | "dpt" | "fmo" | "sll" | "src" => Self::Giver,
            word if has(|words| &words.roles.makers, word) => Self::Maker,
            word if has(|words| &words.roles.editors, word) => Self::Editor,
            word if has(|words| &words.roles.helpers, word) => Self::Helper,
            word if has(|words| &words.roles.givers, word) => Self::Giver,
            _ => Self::Other,
        }
    }

    /// The greatest part that any of the roles gives, if there is any role.
    pub fn greatest(roles: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let filled = roles.into_iter().filter(|role| !role.as_ref().trim().is_empty());
        filled.map(|role| Self::of(role.as_ref())).min()
    }
}

/// Such as `pht`.
pub fn is_relator_code(role: &str) -> bool {
    role.len() == 3 && role.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// For "Leeu, G. (printer)" and Islandora's `relators:pht:person:Name`. Other brackets, as with
/// life dates or a first name, are part of the name.
pub fn name_and_role(text: &str) -> Option<(&str, &str)> {
    let typed = pattern!(r"^relators:([a-z]{3}):(?:(?:person|corporate_body|family):)?(.+)$");
    if let Some(found) = typed.captures(text) {
        let (_, [role, name]) = found.extract();
        return Some((name.trim(), role));
    }
    let (_, [name, role]) =
        pattern!(r"^(.*\S)\s*\((\p{L}[\p{L} .-]*)\)$").captures(text)?.extract();
    let is_role = role.starts_with(char::is_lowercase)
        || Part::of(role) != Part::Other
        || has(|words| &words.roles.others, role);
    is_role.then_some((name, role))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_known_by_its_word_its_code_or_its_address() {
        for role in
            ["Photographer.", "Fotografin", "pht", "http://id.loc.gov/vocabulary/relators/pht"]
        {
            assert_eq!(Part::of(role), Part::Maker, "{role}");
        }
        assert_eq!(Part::greatest(["Donor (dnr)", "", "Hrsg."]), Some(Part::Editor));
        assert_eq!(Part::greatest([" "]), None);
    }
}
