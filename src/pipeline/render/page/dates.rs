//! Dates in EDTF, in the page's words. Any other is in somebody's words already.

use crate::model::vocabulary::Words;
use crate::plumbing::pattern::pattern;
use chrono::NaiveDate;
use std::borrow::Cow;

const SEASONS: [&str; 4] = ["spring", "summer", "autumn", "winter"];

/// The year is astronomical: 1 BCE is 0.
fn year_in_words(year: i32, words: &Words) -> String {
    match year {
        1.. => year.to_string(),
        _ => words.page["before_common_era"].replace("{year}", &(1 - year).to_string()),
    }
}

pub fn decade_in_words(first: i32, words: &Words) -> String {
    match first {
        1.. => words.page["decade_of"].replace("{year}", &first.to_string()),
        _ => [first, first + 9].map(|year| year_in_words(year, words)).join(" – "),
    }
}

pub fn day_in_words(year: i32, month: u32, day: Option<u32>, words: &Words) -> Option<String> {
    if let (21..=24, None) = (month, day) {
        let season = &words.page[SEASONS[month as usize - 21]];
        return Some(season.replace("{year}", &year_in_words(year, words)));
    }
    NaiveDate::from_ymd_opt(year, month, day.unwrap_or(1)).filter(|_| year >= 100)?;
    // A language may have another form of the month beside a day, which follows a slash.
    let mut forms = words.page["months"].split(' ').nth(month as usize - 1)?.split('/');
    let (sentence, month) = match day {
        Some(day) => (words.page["on_day"].replace("{day}", &day.to_string()), forms.next_back()?),
        None => (words.page["in_month"].clone(), forms.next()?),
    };
    Some(sentence.replace("{month}", month).replace("{year}", &year.to_string()))
}

fn point_in_words(text: &str, words: &Words) -> Option<String> {
    let point = pattern!(
        r"(?-u)^(\d{4}|-0\d{3}|\d{3}X|\d\dXX)(?:-(\d\d)(?:-(\d\d)(?:T([\d:.Z+-]+))?)?)?([~?%]?)$"
    );
    let found = point.captures(text)?;
    let (digits, number) =
        (&found[1], |at| found.get(at).and_then(|own| own.as_str().parse().ok()));
    let year: i32 = digits.replace('X', "0").parse().ok()?;
    let mut said = match (number(2), number(3)) {
        _ if digits.ends_with("XX") => format!("{year}–{}", year + 99),
        _ if digits.ends_with('X') => decade_in_words(year, words),
        // 1905-06 and 1921-22 may as well be spans of years.
        (Some(month), None) if month as i32 > year % 100 => return None,
        (Some(month), day) => day_in_words(year, month, day, words)?,
        (None, _) if year == 0 => return None,
        (None, _) => year_in_words(year, words),
    };
    if let Some(time) = found.get(4) {
        said = format!("{said}, {}", time.as_str().replace('Z', " UTC"));
    }
    for (marks, key) in [(["~", "%"], "about"), (["?", "%"], "probably")] {
        if marks.contains(&&found[5]) {
            said = words.page[key].replace("{date}", &said);
        }
    }
    Some(said)
}

pub fn date_in_words<'t>(text: &'t str, words: &Words) -> Cow<'t, str> {
    // Most dates are a year, which needs no words.
    if text.len() <= 4 && !text.ends_with('X') {
        return text.into();
    }
    let point = |side| point_in_words(side, words);
    let said = match text.split_once('/') {
        None => point(text),
        Some((start, "..")) => point(start).map(|own| words.page["from"].replace("{date}", &own)),
        Some(("..", end)) => point(end).map(|own| words.page["until"].replace("{date}", &own)),
        Some((start, end)) => point(start).zip(point(end)).map(|(start, end)| {
            let dash = if start.contains(' ') || end.contains(' ') { " – " } else { "–" };
            [start, end].join(dash)
        }),
    };
    said.map_or(text.into(), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::vocabulary;

    #[test]
    fn only_what_is_sure_is_put_into_words() {
        for (text, said) in [
            ("1900~", "about 1900"),
            ("1901-05-02?", "probably May 2, 1901"),
            ("1850/1860", "1850–1860"),
            ("1950-21", "spring 1950"),
            ("191X", "1910s"),
            ("1930/..", "from 1930"),
            ("-0299", "300 BCE"),
            ("2020-01-02T03:04:05Z", "January 2, 2020, 03:04:05 UTC"),
            ("1911-12", "1911-12"),
            ("1950-02-30", "1950-02-30"),
            ("Easter 1890", "Easter 1890"),
        ] {
            assert_eq!(date_in_words(text, vocabulary::english()), said);
        }
        let polish = vocabulary::of_language("pl").unwrap();
        let said = ["1950-05-02", "1950-05"].map(|text| date_in_words(text, polish));
        assert_eq!(said, ["2 maja 1950", "maj 1950"]);
    }
}
