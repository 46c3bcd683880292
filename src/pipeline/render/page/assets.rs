//! The scripts and the style. They are files of their own, since many servers forbid inline ones.

use crate::model::config::{Config, in_hex};
use crate::model::site::{MARK, Output, paths};
use crate::plumbing::pattern::pattern;

/// Those of the front page, in the order in which they run.
const MODULES: [&str; 14] = [
    include_str!("script/dom.js"),
    include_str!("script/site.js"),
    include_str!("script/wording.js"),
    include_str!("script/words.js"),
    include_str!("script/catalogue.js"),
    include_str!("script/query.js"),
    include_str!("script/search.js"),
    include_str!("script/place.js"),
    include_str!("script/pager.js"),
    include_str!("script/filters.js"),
    include_str!("script/card.js"),
    include_str!("script/list.js"),
    include_str!("script/home.js"),
    include_str!("script/main.js"),
];
const USUAL_COLOUR: [u8; 3] = [0x1f, 0x5c, 0x73];
/// What text stands on at worst, by day and by night, as in style.css.
const PAPERS: [[u8; 3]; 2] = [[0xfb, 0xf9, 0xf4], [0x23, 0x21, 0x1e]];

/// Modules as one file, which saves a slow line many round trips. Their comments would be a third
/// of what a visitor loads.
pub fn joined(modules: &[&str]) -> String {
    let unneeded = pattern!(r"(?ms)^(?:import [^;]*;| *//[^\n]*| */\*\*(?:[^*]|\*[^/])*\*/)\r?\n");
    format!("// This file is {MARK}.\n{}", unneeded.replace_all(&modules.join("\n"), ""))
}

/// As the Web Content Accessibility Guidelines measure it.
fn contrast(one: [u8; 3], other: [u8; 3]) -> f64 {
    let light = |colour: [u8; 3]| {
        let [red, green, blue] = colour.map(|part| match f64::from(part) / 255.0 {
            part if part <= 0.04045 => part / 12.92,
            part => ((part + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    (light(one) / light(other)).max(light(other) / light(one))
}

/// The colour, made darker or lighter until links in it can be read on that paper.
fn readable_on(paper: [u8; 3], mut colour: [u8; 3]) -> [u8; 3] {
    while contrast(colour, paper) < 5.5 {
        colour = colour.map(|part| match paper[0] {
            128.. => part - part.div_ceil(16),
            _ => part + (255 - part).div_ceil(16),
        });
    }
    colour
}

pub fn write(config: &Config, out: &dyn Output) {
    out.put(paths::SCRIPT.path(&["catalogue"]), &joined(&MODULES));
    out.put(paths::SCRIPT.path(&["early"]), &joined(&[include_str!("script/early.js")]));
    out.put(paths::SCRIPT.path(&["record"]), &joined(&[include_str!("script/record.js")]));
    let colour = config.colour.unwrap_or(USUAL_COLOUR);
    let [day, night] = PAPERS.map(|paper| in_hex(&readable_on(paper, colour)));
    let own =
        format!(":root {{ --brand: {}; --by-day: {day}; --by-night: {night}; }}", in_hex(&colour));
    let style = format!("/* This file is {MARK}. */\n{own}\n{}", include_str!("style.css"));
    out.put(paths::STYLE.path(&[]), &style);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_colour_gives_links_that_can_be_read() {
        for colour in [[255, 255, 0], [0; 3], [255; 3], [0, 0, 128]] {
            assert!(PAPERS.iter().all(|paper| contrast(readable_on(*paper, colour), *paper) > 4.5));
        }
        assert_eq!(readable_on(PAPERS[0], USUAL_COLOUR), USUAL_COLOUR);
    }
}
