//! The results of a pure function for the texts that it was last given.

use std::cell::RefCell;

const MOST_TEXTS: usize = 1024;
const LONGEST_TEXT: usize = 256;

/// Meant for a `thread_local!`, so that no thread waits for another.
pub struct Recent<T>(RefCell<foldhash::HashMap<Box<str>, T>>);

impl<T: Clone> Recent<T> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    /// `function` must be the same at every call.
    pub fn result(&self, text: &str, function: impl FnOnce(&str) -> T) -> T {
        if text.len() > LONGEST_TEXT {
            return function(text);
        }
        if let Some(known) = self.0.borrow().get(text) {
            return known.clone();
        }
        let result = function(text);
        let mut known = self.0.borrow_mut();
        if known.len() == MOST_TEXTS {
            known.clear();
        }
        known.insert(text.into(), result.clone());
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_worked_out_once_and_few_are_kept() {
        let recent = Recent::new();
        for number in 0..3 * MOST_TEXTS {
            let text = number.to_string();
            assert_eq!(recent.result(&text, str::to_owned), text);
            assert_eq!(recent.result(&text, |_| "worked out again".into()), text);
        }
        let long = "x".repeat(LONGEST_TEXT + 1);
        assert_eq!(recent.result(&long, str::to_owned), long);
        let kept = recent.0.borrow();
        assert!(kept.len() <= MOST_TEXTS && !kept.contains_key(&*long));
    }
}
