//! Changes `oai-static.yaml` for `init` and the preview. An edit is data, and is made in the file's
//! own text, so that comments and layout stay.

mod edit;
mod in_place;
mod mentions;
mod yaml;

pub use edit::{Edit, Path};
pub use in_place::Settings;
pub use mentions::Mentions;
pub use yaml::Yaml;
