//! `oai-static.yaml` as one typed value, which can be read, changed and written. Reading goes on
//! past a mistake, so that one run reports them all.
//!
//! `whole`, `group` and `rule` are the tables of settings, and `form` says how those work.

mod about;
mod base_url;
mod children;
mod column_use;
mod condition;
mod conventions;
mod field_path;
mod form;
mod formats;
mod group;
mod layout;
mod look_up;
mod mappings;
mod patterns;
mod repeated_ids;
mod replacement;
mod rule;
mod rule_forms;
mod scans;
pub mod section;
mod sets;
mod template;
mod whole;
mod withdrawn;
mod wordings;

pub use about::{About, Provenance};
pub use base_url::BaseUrl;
pub use children::Children;
pub use condition::{Condition, Listed};
pub use conventions::language_tag;
pub use field_path::{FieldPath, LENT, RECORD_PAGE, lies_inside};
pub use form::Settings;
pub use group::{Components, Decision, Group};
pub use layout::Layout;
pub use look_up::LookUp;
pub use mappings::{Mapping, Mappings};
pub use patterns::{Patterns, exactly};
pub use repeated_ids::RepeatedIds;
pub use replacement::{RegexReplacement, Replacement};
pub use rule::{CellSide, Lang, Rule, Source};
pub use scans::folder as scans_folder;
pub use sets::{ChosenSet, SetLabel, Sets, illegal_set};
pub use template::{Piece, Template};
pub use whole::{Config, EXAMPLE_HOST, cautious_rights, colour, email, in_hex, website};
pub use withdrawn::Withdrawal;
pub use wordings::{AS_TYPED, Wording};

pub const FILE_NAME: &str = "oai-static.yaml";
