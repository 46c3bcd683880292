//! One side of a date: all of a single one, or the beginning or end of a range.

use super::DayOrder;
use crate::model::values::Point;
use crate::plumbing::pattern::pattern;
use regex::{Captures, Regex};

/// In English, German and French, without accents.
const MONTHS: [&str; 12] = [
    "january jan januar janner janvier janv",
    "february feb februar febr fevrier fevr fev",
    "march mar marz maerz mrz mars",
    "april apr avril avr",
    "may mai",
    "june jun juni juin",
    "july jul juli juillet juil",
    "august aug aout",
    "september sep sept septembre",
    "october oct oktober okt octobre",
    "november nov novembre",
    "december dec dezember dez decembre",
];

#[rustfmt::skip]
const ORDINALS: [&str; 21] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth",
    "eighteenth", "nineteenth", "twentieth", "twenty-first",
];

/// What a side says. In "Dec. 17-18, 1987" each leaves something to the other.
#[derive(Clone, Debug, Default)]
pub struct Side {
    pub shape: Shape,
    pub approximate: bool,
    /// With EDTF's own `~` or `%`, which speak of this side alone.
    pub is_marked_by_sign: bool,
    pub uncertain: bool,
    pub era: Option<Era>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    Before,
    Common,
}

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Open,
    Whole(Point),
    /// A part of a century or a decade, by its first and last year.
    Years(i32, i32),
    Century(i32),
    /// One or two digits: a day, the end of a year, or an ordinal, as the other side tells.
    Number(u32),
    NoYear {
        month: u32,
        day: Option<u32>,
    },
    NoMonth {
        day: u32,
        year: i32,
    },
    /// As in 3/4/1900.
    Ambiguous,
}

/// Takes the pattern out of the text, and says whether it was there.
fn take(text: &mut String, pattern: &Regex) -> bool {
    let Some(found) = pattern.captures(text) else { return false };
    // The group `keep` stands for a look-ahead.
    let kept = found.name("keep").map_or("", |kept| kept.as_str()).to_owned();
    let range = found.get_match().range();
    text.replace_range(range, &format!(" {kept}"));
    *text = text.trim_matches([' ', ',']).to_owned();
    true
}

pub fn read(text: &str, order: Option<DayOrder>) -> Option<Side> {
    let mut text = text.trim_matches([' ', ',']).to_owned();
    if pattern!(r"^(?:|\.\.+|present|ongoing|now|heute|laufend|aujourd'hui|en cours)$")
        .is_match(&text)
    {
        return Some(Side::default());
    }
    if let Some(shape) = with_unknown_digits(&text) {
        return Some(Side { shape, ..Side::default() });
    }
    let before_christ = pattern!(
        r"(?x) (?: b\.?\s?c\.?(?:\s?e\.?)?
        | v(?:\.|or)?\s?(?:chr(?:\.|istus)?|u\.?\s?z\.?) | av(?:\.|ant)?\s?j\.?-?\s?c\.? )$"
    );
    let common_era = pattern!(
        r"(?x) ^a\.?d\.?\s | \b(?: a\.?\s?d\.? | c\.?\s?e\.?
        | n(?:\.|ach)?\s?chr(?:\.|istus)? | apr?(?:\.|es)?\s?j\.?-?\s?c\.? )$"
    );
    let era = take(&mut text, before_christ)
        .then_some(Era::Before)
        .or_else(|| take(&mut text, common_era).then_some(Era::Common));
    let is_marked_by_sign = text.ends_with(['~', '%']);
    let both = take(&mut text, pattern!("%$"));
    let uncertain =
        take(&mut text, pattern!(r"\?$|^(?:probably|possibly|wohl|vermutlich|probablement) "))
            || both;
    let before = pattern!(
        r"(?x) ^(?:circa|ca|c|cca|approx|approximately|about|around|~
        |um|etwa|gegen|zirka|vers|env|environ)
        (?:\.\s?|\s|(?<keep>\d))"
    );
    let approximate = take(&mut text, before)
        | take(&mut text, pattern!(r"(?:~| ca\.?| circa| um| approx\.?)$"))
        | both;
    take(&mut text, pattern!(r"^(?:©|copyright|cop\.|the |le |les |am |im |en |in )"));
    let shape = with_unknown_digits(&text)
        .or_else(|| in_digits(&text, order))
        .or_else(|| period(&text))
        .or_else(|| in_words(&text))?;
    Some(Side { shape, approximate, is_marked_by_sign, uncertain, era })
}

/// 192X, 19??, 18-- and 19uu.
fn with_unknown_digits(text: &str) -> Option<Shape> {
    let found = pattern!(r"^(?:(\d{3})[x?u-]|(\d\d)(?:xx|\?\?|uu|--))$").captures(text)?;
    let (known, unknown_digits) =
        found.get(1).map(|known| (known, 1)).or(found.get(2).map(|known| (known, 2)))?;
    let year = known.as_str().parse::<i32>().ok()? * 10_i32.pow(unknown_digits);
    Some(Shape::Whole(Point { year, unknown_digits, ..Point::default() }))
}

fn day(year: i32, month: u32, day: u32) -> Point {
    // Databases write 00 for what is unknown.
    Point {
        year,
        month: Some(month).filter(|&month| month > 0),
        day: Some(day).filter(|&day| day > 0),
        ..Point::default()
    }
}

fn slashed(text: &str) -> Option<Captures<'_>> {
    pattern!(r"^(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4})(?: [\d:]{4,8}(?: ?[ap]m)?)?$")
        .captures(text)
}

fn in_digits(text: &str, order: Option<DayOrder>) -> Option<Shape> {
    let number = |found: &Captures, group| {
        found.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok()).unwrap_or(0)
    };
    let year_first = pattern!(
        r"(?x) ^(-?\d{4}) (?: -(\d\d) | [-/.](\d{1,2})[-/.](\d{1,2})\.?
        (?:[t\s](\d\d:\d\d)(:\d\d)?(?:\.\d+)?\s?(?:(z)|([+-]\d\d):?(\d\d)?)?)? )?$"
    );
    if let Some(found) = year_first.captures(text) {
        let part = |group| found.get(group).map(|part| part.as_str());
        let zone = part(8)
            .map(|hours| format!("{hours}:{}", part(9).unwrap_or("00")))
            .or(part(7).map(str::to_uppercase));
        let time = part(5)
            .map(|time| format!("T{time}{}{}", part(6).unwrap_or(":00"), zone.unwrap_or_default()));
        let time = time.filter(|time| time[1..9].parse::<chrono::NaiveTime>().is_ok());
        let point =
            day(found[1].parse().ok()?, number(&found, 2) + number(&found, 3), number(&found, 4));
        // 1899-00 is more likely 1899 to 1900.
        return (part(2) != Some("00")).then_some(Shape::Whole(Point { time, ..point }));
    }
    if let Some(found) = slashed(text) {
        let (first, second, year) =
            (number(&found, 1), number(&found, 3), number(&found, 4) as i32);
        // Nobody writes the month first with dots.
        let order =
            order.filter(|_| &found[2] != ".").or((&found[2] == ".").then_some(DayOrder::DayFirst));
        return Some(match order.or(DayOrder::shown_by(first, second)) {
            Some(DayOrder::DayFirst) => Shape::Whole(day(year, second, first)),
            Some(DayOrder::MonthFirst) => Shape::Whole(day(year, first, second)),
            None if first == second => Shape::Whole(day(year, first, first)),
            None => Shape::Ambiguous,
        });
    }
    if let Some(found) = pattern!(r"^(0?[1-9]|1[0-2])[/.](\d{4})$").captures(text) {
        return Some(Shape::Whole(day(number(&found, 2) as i32, number(&found, 1), 0)));
    }
    let found = pattern!(r"^(\d{1,2})\.(\d{1,2})\.$").captures(text)?;
    Some(Shape::NoYear { month: number(&found, 2), day: Some(number(&found, 1)) })
}

fn ordinal(text: &str) -> Option<i32> {
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    let roman = || {
        let letters = text.trim_end_matches(['e', 'm', 'r', '.']);
        let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
        (1..=21).find(|number| "x".repeat(number / 10) + ones[number % 10] == letters)
    };
    let in_words = || ORDINALS.iter().position(|word| *word == text).map(|position| position + 1);
    digits
        .or_else(|| in_words().or_else(roman).map(|number| number as i32))
        .filter(|number| (1..=21).contains(number))
}

/// The part of a period that the words name, as the nth of so many equal parts.
fn fraction(words: &str) -> Option<(i32, i32)> {
    let named = pattern!(
        r"(?x) ^(\S+?)\s?
        (half|halfte|haelfte|h\.|moitie|third|drittel|tiers|quarter|viertel|quart)$"
    );
    let Some(found) = named.captures(words) else {
        return match words.trim_end_matches('.') {
            "early" | "anfang" | "anf" | "fruhes" | "fruhe" | "debut" => Some((1, 3)),
            "mid" | "middle" | "mitte" | "milieu" => Some((2, 3)),
            "late" | "end" | "ende" | "spates" | "spate" | "fin" => Some((3, 3)),
            _ => None,
        };
    };
    let parts = match &found[2] {
        "third" | "drittel" | "tiers" => 3,
        "quarter" | "viertel" | "quart" => 4,
        _ => 2,
    };
    let nth = match &found[1] {
        "erste" | "erstes" | "premier" | "premiere" => 1,
        "zweite" | "zweites" | "seconde" | "deuxieme" => 2,
        "last" | "letztes" | "dernier" => parts,
        other => ordinal(other)?,
    };
    (nth <= parts).then_some((nth, parts))
}

/// A century or a decade, or a part of one.
fn period(text: &str) -> Option<Shape> {
    let century = pattern!(
        r"(?x) (?<nth>\b\d{1,2}(?:\.|st|nd|rd|th|e|eme|er)?
        |\b[ivx]+(?:e|eme|er|\.)?|\b[a-z]+(?:th|st|nd|rd))
        [\s-]?(?:century|centuries|cent\b\.?|c\.|jahrhunderts?|jhd?t?\b\.?|jahrh\.|siecles?|s\.)"
    );
    let decade = pattern!(r"(?:annees (?<a>\d{3}0)|(?<b>\d{3}0)(?:'?s\b|er(?:[ -]jahren?)?))");
    let (rest, first, length) = if let Some(found) = century.captures(text) {
        (century.replace(text, " "), (ordinal(&found["nth"])? - 1) * 100, 100)
    } else {
        let found = decade.captures(text)?;
        let first: i32 = found.name("a").or(found.name("b"))?.as_str().parse().ok()?;
        // "The 1800s" are a decade to some, and a century to others.
        if first % 100 == 0 && found[0].ends_with('s') {
            return None;
        }
        (decade.replace(text, " "), first, 10)
    };
    let rest = pattern!(r"\b(?:of|the|des|der|du|de)\b|[,-]").replace_all(&rest, " ");
    match &*rest.split_whitespace().collect::<Vec<_>>().join(" ") {
        "" if length == 100 => Some(Shape::Century(first / 100 + 1)),
        "" => Some(Shape::Whole(Point { year: first, unknown_digits: 1, ..Point::default() })),
        words => fraction(words).map(|(nth, parts)| {
            Shape::Years(first + length * (nth - 1) / parts, first + length * nth / parts - 1)
        }),
    }
}

#[derive(Clone, Copy)]
enum Word {
    Month(u32),
    Small(u32),
    Year(i32),
}

fn in_words(text: &str) -> Option<Shape> {
    let word = |word: &str| {
        let digits = pattern!(r"^(\d{1,4})(?:st|nd|rd|th|er|e|eme)?$").captures(word);
        let Some(digits) = digits else {
            let month =
                MONTHS.iter().position(|names| names.split(' ').any(|name| name == word))?;
            return Some(Word::Month(month as u32 + 1));
        };
        let number: u32 = digits[1].parse().ok()?;
        Some(if digits[1].len() > 2 { Word::Year(number as i32) } else { Word::Small(number) })
    };
    // 4-Mar-1850 is one date, but in "Feb 2009-Jul 2011" the dash parts two.
    let joined = pattern!(r"^(?:\d{1,2}-)?[a-z]{3,9}-\d{4}$").is_match(text);
    let is_gap = |c| matches!(c, ' ' | ',' | '.') || (joined && c == '-');
    let words = text.split(is_gap).filter(|part| !matches!(*part, "" | "of"));
    use Word::*;
    Some(match words.map(word).collect::<Option<Vec<_>>>()?[..] {
        [Year(year)] => Shape::Whole(Point::year(year)),
        [Month(month), Year(year)] | [Year(year), Month(month)] => {
            Shape::Whole(day(year, month, 0))
        }
        [Small(date), Month(month), Year(year)]
        | [Month(month), Small(date), Year(year)]
        | [Year(year), Month(month), Small(date)] => Shape::Whole(day(year, month, date)),
        [Month(month)] => Shape::NoYear { month, day: None },
        [Month(month), Small(day)] | [Small(day), Month(month)] => {
            Shape::NoYear { month, day: Some(day) }
        }
        // 13.1975 is no day of that year.
        [Small(day), Year(year)] if text.contains(' ') => Shape::NoMonth { day, year },
        [Small(number)] => Shape::Number(number),
        _ => return None,
    })
}
