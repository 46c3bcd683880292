//! From bytes to trees, within the limits on input. Nothing here knows what a record is.

pub mod json;
pub mod text;
pub mod xml;
pub mod yaml;

use crate::model::node::Field;
use crate::model::problem::{Problem, Topic, quoted};

/// Refuses a key that stands twice in one mapping, since one of its values would be lost.
fn check_distinct(fields: &[Field]) -> Result<(), Problem> {
    let mut keys: Vec<_> = fields.iter().map(|field| (&*field.key, field.line)).collect();
    keys.sort_unstable();
    let Some(&[(key, first), (_, second)]) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0)
    else {
        return Ok(());
    };
    let cause = format!("duplicate key {}: it is also on line {first}", quoted(key));
    let fix = "Write the key once, with its values in a list: [first, second].";
    Err(Problem::error(Topic::DuplicateKey, cause, fix).on_line(second))
}
