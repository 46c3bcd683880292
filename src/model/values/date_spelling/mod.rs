//! Reads dates as cataloguers write them, in every language of the vocabulary. What could mean
//! two things is not read at all.

mod chinese;
mod side;
mod words;

use super::{Date, Point};
use crate::model::vocabulary;
use crate::plumbing::pattern::pattern;
use regex::Regex;
use side::{Era, Shape, Side};
use words::any;

/// No date is longer.
const LONGEST: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    pub const NAMED: [(&str, Self); 2] = [("dmy", Self::DayFirst), ("mdy", Self::MonthFirst)];

    fn shown_by(first: u32, second: u32) -> Option<Self> {
        match (first, second) {
            (13..=31, 1..=12) => Some(Self::DayFirst),
            (1..=12, 13..=31) => Some(Self::MonthFirst),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DateReading {
    /// A list has several, and "undated" none.
    Dates(Vec<Date>),
    /// Day and month could be either way round.
    Ambiguous,
    Unknown,
}

/// The order that a date such as 3/14/1900 in the text proves.
pub fn day_order_shown(text: &str) -> Option<DayOrder> {
    let mut dates =
        pattern!(r"(?:^|[^0-9./])([0-9]{1,2})[/-]([0-9]{1,2})[/-][0-9]{4}").captures_iter(text);
    dates.find_map(|date| DayOrder::shown_by(date[1].parse().ok()?, date[2].parse().ok()?))
}

pub fn read_dates(text: &str, order: Option<DayOrder>) -> DateReading {
    Reader { order }.all(text)
}

/// In lower-case ASCII where that can be, with one kind of dash, and without brackets.
fn simplified(text: &str) -> Option<String> {
    if text.len() > LONGEST {
        return None;
    }
    let text = vocabulary::plain(text)
        .replace(['‐', '‑', '–', '—', '−', '〜'], "-")
        .replace('’', "'")
        .replace(['[', ']', '(', ')'], " ");
    if is_undated(text.trim()) {
        return Some(text.trim().into());
    }
    let text = if text.is_ascii() { text } else { chinese::translated(text.trim())? };
    let text = pattern!(r"([0-9]) ?~ ?([0-9])").replace_all(&text, "$1-$2");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // A closing stop is the card's, unless it ends an abbreviation.
    let text = pattern!(r"(\d{4}|[?]) ?\.$").replace(&text, "$1");
    text.chars().all(|c| c.is_ascii() || c == '©').then(|| text.into_owned())
}

fn is_undated(text: &str) -> bool {
    pattern!(&format!(r"^{}\.?$", any(|words| &words.dates.undated))).is_match(text)
}

#[derive(Clone, Copy)]
struct Reader {
    order: Option<DayOrder>,
}

fn found(date: Option<Date>) -> DateReading {
    date.map_or(DateReading::Unknown, |date| DateReading::Dates(vec![date]))
}

impl Reader {
    fn all(self, text: &str) -> DateReading {
        let Some(text) = simplified(text) else { return DateReading::Unknown };
        match self.one(&text) {
            DateReading::Unknown => self.list(&text),
            reading => reading,
        }
    }

    fn one(self, text: &str) -> DateReading {
        if is_undated(text) {
            return DateReading::Dates(Vec::new());
        }
        if let Some((start, end)) = open_range(text) {
            return self.range(start, end);
        }
        let single =
            side::read(text, self.order).map_or(DateReading::Unknown, |side| match side.shape {
                Shape::Ambiguous => DateReading::Ambiguous,
                _ => found(ends(&side).and_then(|(first, last)| {
                    if first == last {
                        Date::single(first)
                    } else {
                        Date::between(Some(first), Some(last))
                    }
                })),
            });
        if single != DateReading::Unknown {
            return single;
        }
        let between = pattern!(&format!(
            r"^{} (.+) {} (.+)$",
            any(|words| &words.dates.between),
            any(|words| &words.and)
        ))
        .captures(text);
        if let Some(sides) = between {
            return self.range(&sides[1], &sides[2]);
        }
        let text = pattern!(&format!(r"^{} ", any(|words| &words.dates.from))).replace(text, "");
        let separators = pattern!(&format!(r"[-/]| {} ", any(|words| &words.dates.to)))
            .find_iter(&text)
            .filter(|at| at.start() > 0);
        let mut readings = separators.map(|at| self.range(&text[..at.start()], &text[at.end()..]));
        readings.find(|reading| *reading != DateReading::Unknown).unwrap_or(DateReading::Unknown)
    }

    fn range(self, start: &str, end: &str) -> DateReading {
        let read = |text| side::read(text, self.order);
        let Some((mut start, mut end)) = read(start).zip(read(end)) else {
            return DateReading::Unknown;
        };
        if matches!(start.shape, Shape::Ambiguous) || matches!(end.shape, Shape::Ambiguous) {
            return DateReading::Ambiguous;
        }
        share(&mut start, &mut end);
        let side = |side: &Side| match side.shape {
            Shape::Open => Some(None),
            _ => ends(side).map(Some),
        };
        found(side(&start).zip(side(&end)).and_then(|(start, end)| {
            Date::between(start.map(|(first, _)| first), end.map(|(_, last)| last))
        }))
    }

    /// As in "1901, 2014, and undated". Each part must be a whole date.
    fn list(self, text: &str) -> DateReading {
        let parts: Vec<_> = pattern!(&format!(r"[;|+]|, (?:{0} )?| {0} ", any(|words| &words.and)))
            .split(text)
            .collect();
        let mut all = Vec::new();
        for part in parts.iter().filter(|_| parts.len() > 1) {
            match self.one(part.trim()) {
                DateReading::Dates(dates) => all.extend(dates),
                other => return other,
            }
        }
        if all.is_empty() { DateReading::Unknown } else { DateReading::Dates(all) }
    }
}

/// The two sides of "after 1990" and its like, of which one is empty.
fn open_range(text: &str) -> Option<(&str, &str)> {
    let part = |pattern: &Regex| {
        let found = pattern.captures(text)?;
        Some(found.get(1).or(found.get(2))?.as_str())
    };
    let before = pattern!(&format!(
        r"^{}[:\s-]+(.+)$|^(.+)\s{}$",
        any(|words| &words.dates.before),
        any(|words| &words.dates.or_earlier)
    ));
    let after = pattern!(&format!(
        r"^{}[:\s-]+(.+)$|^(.+?)\s?{}$",
        any(|words| &words.dates.after),
        any(|words| &words.dates.or_later)
    ));
    part(before).map(|end| ("", end)).or_else(|| Some((part(after)?, "")))
}

/// Gives each side what it leaves to the other.
fn share(start: &mut Side, end: &mut Side) {
    let whole = |year, month, day| {
        Shape::Whole(Point { year, month: Some(month), day, ..Point::default() })
    };
    match (start.shape.clone(), end.shape.clone()) {
        (Shape::NoYear { month, day: Some(first) }, Shape::NoMonth { day, year }) => {
            (start.shape, end.shape) =
                (whole(year, month, Some(first)), whole(year, month, Some(day)));
        }
        (Shape::NoYear { month, day }, Shape::Whole(last)) if last.month.is_some() => {
            start.shape = whole(last.year, month, day)
        }
        (Shape::Whole(first), Shape::NoYear { month, day }) if first.month.is_some() => {
            end.shape = whole(first.year, month, day)
        }
        (
            Shape::Number(day),
            Shape::Whole(Point { year, month: Some(month), day: Some(_), .. }),
        ) => start.shape = whole(year, month, Some(day)),
        (Shape::Number(nth), Shape::Century(_)) => start.shape = Shape::Century(nth as i32),
        // 1828-64. But 1998/03 could as well be March.
        (
            Shape::Whole(first @ Point { year: 1000.., month: None, unknown_digits: 0, .. }),
            Shape::Number(last),
        ) if start.era.is_none() && end.era.is_none() => {
            let year = first.year / 100 * 100 + last as i32;
            if year > first.year && (last > 12 || year == first.year + 1) {
                end.shape = Shape::Whole(Point::year(year));
            }
        }
        _ => {}
    }
    // In "600 BCE-70" the small number is a year. In "310-230 BCE" the era is that of both.
    if start.era == Some(Era::Before) {
        end.era = end.era.or(Some(Era::Common));
    }
    start.era = start.era.or(end.era);
    // "c. 1902-1903" is a guess at both.
    end.approximate |= start.approximate && !start.is_marked_by_sign;
}

/// The first and the last point of a side that is complete.
fn ends(side: &Side) -> Option<(Point, Point)> {
    let is_bce = side.era == Some(Era::Before);
    let (first, last) = match side.shape.clone() {
        Shape::Whole(point) if is_bce && (point.unknown_digits > 0 || point.year < 1) => {
            return None;
        }
        Shape::Whole(point) if is_bce => {
            [(); 2].map(|()| Point { year: 1 - point.year, ..point.clone() }).into()
        }
        Shape::Whole(point) => (point.clone(), point),
        Shape::Number(year @ 1..) if side.era.is_some() => {
            [(); 2].map(|()| Point::year(if is_bce { 1 - year as i32 } else { year as i32 })).into()
        }
        Shape::Century(nth) if is_bce => (Point::year(1 - 100 * nth), Point::year(100 - 100 * nth)),
        Shape::Century(nth) => {
            [(); 2].map(|()| Point { unknown_digits: 2, ..Point::year(100 * nth - 100) }).into()
        }
        Shape::Years(first, last) if !is_bce => (Point::year(first), Point::year(last)),
        _ => return None,
    };
    // Numbers such as 0000 and 9999 stand for "unknown", and larger ones are of other calendars.
    let is_plausible = |point: &Point| {
        point.exists()
            && point.year <= 2200
            && (point.year != 0 || is_bce || point.unknown_digits > 0)
    };
    let marked =
        |point| Point { approximate: side.approximate, uncertain: side.uncertain, ..point };
    (is_plausible(&first) && is_plausible(&last)).then(|| (marked(first), marked(last)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edtf(text: &str, order: Option<DayOrder>) -> String {
        match read_dates(text, order) {
            DateReading::Dates(dates) => {
                dates.iter().map(Date::to_string).collect::<Vec<_>>().join(" ")
            }
            other => format!("{other:?}"),
        }
    }

    /// Each line is the result, and then its spellings.
    const SPELLINGS: &str = "
        1900~ | c.1900 | ca. 1900 | [ca 1900] | um 1900 | vers 1900 | 约1900年 | 1900 (ca.)
        1900? | 1900? | [1900?] | wohl 1900
        1605 | [1605] | 1605. | ©1605 | 一六〇五年 | 1605-00-00
        1950/1960 | 1950-1960 | 1950 – 60 | 1950 bis 1960 | entre 1950 et 1960 | 1950年至1960年
        1902~/1903~ | c.1902-1903 | circa 1902/03
        1860~/1880 | 1860~/1880
        1990/.. | After 1990 | nach 1990 | après 1990 | 1990- | 1990-present | 1990年以后
        ../1531 | not after: 1531 | vor 1531 | avant 1531 | 1531年前
        1902-05-27 | 27.05.1902 | 5/27/1902 | 27/5/1902 | May 27th, 1902 | 27. Mai 1902
        1902-05-27 | 1902年5月27日 | 1902 May 27 | 27-May-1902 | 1902.05.27
        1900-04-03 | 3.4.1900
        1923-05 | 1923年5月 | 民国12年5月 | mai 1923 | 05/1923 | May-1923
        1923 | 民国12年 | 民國十二年
        1923/1926 | 民国12至15年 | 民国12年-15年
        1877 | 清光绪三年
        1987-12-17/1987-12-18 | Dec. 17-18, 1987 | 17.-18. Dezember 1987 | 17.12.-18.12.1987
        2009-02/2011-07 | Feb 2009-Jul 2011
        192X | 1920s | 1920er Jahre | années 1920 | 192? | [192-] | 20世纪20年代 | 1920年代
        18XX | 19th century | 19. Jh. | XIXe siècle | nineteenth century | 十九世纪 | 18--
        1800~/1899~ | ca. 19th century
        1950/1999 | 2. Hälfte 20. Jahrhundert | second half of the 20th century | 20世纪下半叶
        1866/1932 | Ende 19. Jahrhundert/Anfang 20. Jahrhundert
        1300/1499 | 14.-15. Jh. | 14th-15th centuries
        -0299 | 300 BCE | 300 v. Chr. | 300 av. J.-C. | 公元前300年
        -0309/-0229 | 310 BCE-230 BCE | 310-230 B.C.
        -0599/0070 | 600 BCE-70 | 600 BC - AD 70
        -0299/-0200 | 3rd century BCE
        0211/0244 | 211-244 n. Chr.
        2017-04-11T09:38:46-07:00 | 2017-04-11 09:38:46 -0700
        1965-03-19/1965-03-21 | 1965-03-19T00:00:00/1965-03-21T00:00:00
        1901 2014 | 1901, 2014, and undated
         | undated | n.d. | o. J. | s.d. | 不详 | Date unknown
        Ambiguous | 3/4/1900 | 03-04-1900 | 3/4/1900 - 5/6/1901
        Unknown | 2/14/12 | 290-240 | 8 | 1800s | 31.02.1900 | 1998/03 | 光绪三年五月 | 9999 | May
        Unknown | Feb. 29, Mar. 3, 1988 | 46.1 16.6 48.1 22.5 | Laufzeit | 1899-00 | - | 13.1975";

    #[test]
    fn each_spelling_has_one_reading_which_reads_as_itself() {
        let mut wrong = Vec::new();
        for line in SPELLINGS.lines().skip(1) {
            let (meant, spellings) = line.split_once('|').unwrap();
            let meant = meant.trim();
            let again =
                Some(meant).filter(|text| text.contains(char::is_numeric) && !text.contains(' '));
            for typed in spellings.split('|').chain(again) {
                wrong.extend(Some((typed, edtf(typed, None))).filter(|(_, read)| read != meant));
            }
        }
        assert_eq!(wrong, []);
    }

    #[test]
    fn an_order_decides_and_is_never_overruled() {
        assert_eq!(edtf("3/4/1900", Some(DayOrder::DayFirst)), "1900-04-03");
        assert_eq!(edtf("3/4/1900", Some(DayOrder::MonthFirst)), "1900-03-04");
        assert_eq!(edtf("3/14/1900", Some(DayOrder::DayFirst)), "Unknown");
        assert_eq!(
            ["3/14/1900", "3/4/1900", "14.3.1900"].map(day_order_shown),
            [Some(DayOrder::MonthFirst), None, None]
        );
    }

    #[test]
    fn no_text_makes_it_panic() {
        let pieces: Vec<_> = SPELLINGS
            .split([' ', '\n'])
            .chain(["-", "/", " ", "十", "99999999999", "月", "世纪", "٣"])
            .collect();
        let mut rng = fastrand::Rng::with_seed(1);
        let text =
            |_| (0..rng.usize(1..5)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
        let read = (0..3000)
            .map(text)
            .filter(|text| matches!(read_dates(text, None), DateReading::Dates(_)));
        assert!(read.count() > 50);
    }
}
