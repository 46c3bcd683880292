//! The shape of a language's file. Every list may be left out, and letter case does not matter.

use super::folded;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::OnceLock;

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct List {
    typed: Vec<String>,
    /// A build needs few lists in this form, so each is folded when it is first asked.
    #[serde(skip)]
    folded: OnceLock<foldhash::HashSet<String>>,
}

impl List {
    /// Whether one of its phrases is this one, once it is [`folded`] too.
    pub fn has_folded(&self, phrase: &str) -> bool {
        self.folded
            .get_or_init(|| self.typed.iter().map(|own| folded(own)).collect())
            .contains(phrase)
    }
}

impl std::ops::Deref for List {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.typed
    }
}

impl<'a> IntoIterator for &'a List {
    type Item = &'a String;
    type IntoIter = std::slice::Iter<'a, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.typed.iter()
    }
}

/// Each key is the program's own name for a thing, and its list has the language's names for it.
pub type Names = BTreeMap<String, List>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    /// The file's name, which is the language's code.
    #[serde(skip)]
    pub code: &'static str,
    /// The encoding in which Windows saves this language, if that is not the one for English.
    pub encoding: Option<String>,
    pub and: List,
    /// The first cell of a table's line of totals.
    pub totals: List,
    /// What a spreadsheet shows for a formula that fails.
    pub formula_errors: List,
    /// What each term is called in plain words.
    pub labels: BTreeMap<String, String>,
    /// What the page for people says. A language has all of the keys that English has, or none.
    pub page: BTreeMap<String, String>,
    pub search: Search,
    pub scans: Scans,
    pub answers: Answers,
    pub columns: Columns,
    pub restrictions: Restrictions,
    pub guesses: Guesses,
    /// For each certainty, the headings of each term.
    pub headings: BTreeMap<Certainty, Names>,
    pub dates: Dates,
    pub roles: Roles,
    pub catalogues: Catalogues,
    pub types: Types,
    pub languages: Languages,
    pub rights: Rights,
}

impl Words {
    /// Whether these are the words of the language with a tag such as `de` or `zh-Hans`.
    pub fn is_for(&self, tag: &str) -> bool {
        tag.split('-').next() == Some(self.code)
    }
}

/// How surely a heading stands for its term, and so who may act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// A national standard gives this name to the element. Every build knows it.
    Standard,
    /// It translates the element's name. Release 0.1.0 published it unasked, so a build that
    /// would lose such a column stops.
    Translated,
    /// Omeka and IIIF viewers show values to the public under this label.
    Label,
    /// `init` maps it.
    Likely,
}

/// How the page for people understands a search.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// A record need not have these, unless a search has no other words.
    pub small_words: List,
    /// How a singular ends, and how its plural then does.
    pub plurals: Vec<(String, String)>,
    /// A letter, and how it is spelt out by those whose keyboard lacks it.
    pub spellings: Vec<(char, String)>,
    /// It writes a compound as one word, so a search also looks inside words.
    pub joins_words: bool,
    /// What people call a thing of each of DCMI's types. `Photograph` is for an image that says no
    /// more of itself.
    pub types: Names,
}

/// What people write into a column of ticks.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Answers {
    pub yes: List,
    pub no: List,
    /// These allow publication without saying yes.
    pub consents: List,
    /// These withhold consent without saying no.
    pub reservations: List,
}

/// Words in a column's heading.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Columns {
    /// The column needs a yes, and it is not enough that it is filled.
    pub tick_boxes: List,
    pub ids: List,
}

/// What only `init` goes by. Accents and punctuation do not matter.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guesses {
    /// In a heading, these say that it is about the item itself, as in "Object number".
    pub things: List,
    /// These leave a heading's meaning as it is, as in "Date normalized".
    pub qualifiers: List,
    /// These say that it is about the record or the digital copy, as in "Date digital".
    pub catalogue: List,
    /// Parts of words that say that it is about the record alone, as in "Metadata licence".
    pub metadata: List,
    /// These say that a column qualifies the one beside it, as in "Artist prefix".
    pub qualifying: List,
    /// Values that say that a work is not by the person named, or not surely.
    pub attributions: List,
    /// Parts of words that tell of people, money or storage. A closing space ends the word.
    pub sensitive: List,
    /// The same for notes, which may hold anything.
    pub remarks: List,
    /// Headings that stand over a place on the map, or over one on a shelf.
    pub locations: List,
    /// Beside a column with one of these headings, a location is on the map.
    pub whereabouts: List,
    /// Headings that serve as the title where there is no other.
    pub names: List,
    pub surnames: List,
    pub first_names: List,
    /// Beside a word for a date, these name its two ends.
    pub starts: List,
    pub ends: List,
    /// A "date created" beside a date with one of these is that of the record.
    pub modified: List,
    /// Words in the headings of addresses, of files, and of small pictures.
    pub links: List,
    pub files: List,
    pub thumbnails: List,
    pub parents: List,
    /// The words of which a page's title is made.
    pub pages: List,
    /// Headings over bare numbers that say what those count, as "pages" does.
    pub units: List,
    /// Words in the rows that tell people how to fill a sheet in.
    pub instructions: List,
    /// Keys that hold a file's list of records.
    pub lists: List,
    /// Words in a value that tell how a thing came to the archive, or what it is worth.
    pub dealings: List,
    /// The rest tell a contact or a price. A `*` at either end stands for more letters.
    pub institutions: List,
    pub streets: List,
    pub telephones: List,
    pub currencies: List,
}

/// Words by which an archive says who may see something. Accents and punctuation do not matter.
/// They count as whole words, but a `*` at either end stands for more letters.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restrictions {
    /// These count anywhere in a heading.
    pub headings: List,
    /// A heading with one of these is about something else, as "access points" is.
    pub harmless: List,
    /// These count as a heading only by themselves: "Internal" does, and "Internal notes" not.
    pub flags: List,
    /// These may stand beside a flag, as in "Not for the public".
    pub fillers: List,
    /// These count as a value only by themselves: "Private" does, and "Private Smith" not.
    pub values: List,
    /// These count anywhere in a short value.
    pub phrases: List,
    /// These count in the name of a folder, a table, a sheet or a kind of note.
    pub names: List,
    /// Kinds of note that are the institution's own business.
    pub staff_notes: List,
    /// Systems and people add these to the name of a copy.
    pub copies: List,
}

/// Accents do not matter here. An abbreviation also matches without its stops and the spaces
/// after them, unless it is a single letter.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dates {
    /// The names of January, then those of February, and so on.
    pub months: Vec<List>,
    /// The names of spring, then those of summer, autumn and winter.
    pub seasons: Vec<List>,
    /// The words for "first", then those for "second", and so on.
    pub ordinals: Vec<List>,
    pub ordinal_endings: List,
    pub undated: List,
    /// These stand for the open end of a range.
    pub ongoing: List,
    pub between: List,
    pub from: List,
    pub to: List,
    /// These rule the date itself out, and stand on either side of it.
    pub before: List,
    pub after: List,
    /// These take the date in. They come before it, and `or_earlier` and `or_later` after it.
    pub until: List,
    pub since: List,
    pub or_earlier: List,
    pub or_later: List,
    pub about: List,
    pub or_so: List,
    pub probably: List,
    pub copyright: List,
    /// These come before a date and add nothing to it.
    pub lead_ins: List,
    pub before_christ: List,
    pub common_era: List,
    /// These come before the year, as in "AD 70".
    pub common_era_first: List,
    pub century: List,
    /// These come before the century's number, as in "siglo XIX".
    pub century_first: List,
    /// These follow a year and add nothing to it.
    pub year: List,
    /// These come before a decade's first year, and `decade_endings` are joined to it.
    pub decade_first: List,
    pub decade_endings: List,
    /// These stand between a part and its period, as in "the end of the century".
    pub of: List,
    pub early: List,
    pub mid: List,
    pub late: List,
    pub half: List,
    pub third: List,
    pub quarter: List,
    pub last: List,
    /// Each era of reign has the year before its first.
    pub eras: Vec<(String, i32)>,
    /// A script without spaces is read in these English words, which are put in one after another.
    pub in_english: Vec<(String, String)>,
}

/// What a person did.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roles {
    pub makers: List,
    pub editors: List,
    /// They worked on another's work, but not as its editor.
    pub helpers: List,
    /// The object came through their hands.
    pub givers: List,
    /// Further roles, in a language that writes them with a capital as it does names.
    pub others: List,
}

/// The words of libraries' and museums' catalogues.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogues {
    /// A title does not sort by these. Their letter case and their closing space count.
    pub articles: List,
    /// A full stop after one of these is its own.
    pub abbreviations: List,
    /// The whole names of events in which an object is made.
    pub making: List,
    pub publishing: List,
    /// These label a link to something other than the item itself.
    pub related_links: List,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Types {
    pub plural_endings: List,
    /// The keys are COAR's labels in `values/resource_types.txt`, or DCMI's where COAR has "other".
    pub names: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Languages {
    /// A name may have one of these after it.
    pub endings: List,
    /// The keys are codes of ISO 639-3, whose own English names are known already.
    pub names: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rights {
    pub licence: List,
    pub creative_commons: List,
    /// These say that a licence is adapted to no country.
    pub unported: List,
    /// The set phrases around a licence's name, which add nothing to it.
    pub notices: List,
    /// These contradict an open licence, wherever they stand in a value.
    pub reserved: List,
    /// These say that there is no copyright, wherever they stand in a value.
    pub ended: List,
    /// The keys are the ids of RightsStatements.org, `mark` and `zero`.
    pub statements: Names,
    /// The keys are `by`, `nc`, `sa` and `nd`.
    pub conditions: Names,
    pub countries: Names,
    /// The keys are COAR's labels.
    pub access: Names,
}

/// What follows an id in the name of a scan.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scans {
    pub fronts: List,
    pub backs: List,
    /// These stand before a page's number.
    pub pages: List,
}
