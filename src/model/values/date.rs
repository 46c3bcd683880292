//! A date as the Extended Date/Time Format (EDTF, ISO 8601-2) can say it.

use chrono::NaiveDate;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// Astronomical: 1 BCE is 0.
    pub year: i32,
    /// How many of the year's last digits are unknown: 1 for a decade, 2 for a century.
    pub unknown_digits: u32,
    pub month: Option<u32>,
    pub day: Option<u32>,
    /// EDTF's number, from 21 for spring to 24 for winter.
    pub season: Option<u32>,
    /// From the `T` on.
    pub time: Option<String>,
    pub approximate: bool,
    pub uncertain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Date {
    Single(Point),
    /// A missing end is open.
    Range(Option<Point>, Option<Point>),
}

impl Point {
    pub fn year(year: i32) -> Self {
        Self { year, ..Self::default() }
    }

    pub fn last_year(&self) -> i32 {
        self.year + 10_i32.pow(self.unknown_digits) - 1
    }

    /// Whether the Gregorian calendar has it.
    pub fn exists(&self) -> bool {
        let in_calendar =
            NaiveDate::from_ymd_opt(self.year, self.month.unwrap_or(1), self.day.unwrap_or(1));
        in_calendar.is_some()
            && self.year.abs() <= 9999
            && (self.month.is_some() || self.day.is_none())
    }

    fn with_year(&self, year: i32) -> String {
        let mut text = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
        text.extend([self.month, self.day].into_iter().flatten().map(|part| format!("-{part:02}")));
        text
    }

    /// In plain ISO 8601, as precise as it is known.
    pub fn first(&self) -> String {
        self.with_year(self.year)
    }

    pub fn last(&self) -> String {
        self.with_year(self.last_year())
    }

    fn is_not_after(&self, other: &Self) -> bool {
        let start = (self.year, self.month.unwrap_or(1), self.day.unwrap_or(1));
        start <= (other.last_year(), other.month.unwrap_or(12), other.day.unwrap_or(31))
    }

    fn mark(&self) -> &'static str {
        match (self.approximate, self.uncertain) {
            (true, true) => "%",
            (true, false) => "~",
            (false, true) => "?",
            (false, false) => "",
        }
    }
}

impl Date {
    /// Systems note when they took a record in to the second, and cataloguers hardly ever do.
    pub fn has_time(&self) -> bool {
        self.start().is_some_and(|point| point.time.is_some())
    }

    /// There is none if it would end before it begins.
    pub fn between(start: Option<Point>, end: Option<Point>) -> Option<Self> {
        let is_in_order =
            start.as_ref().zip(end.as_ref()).is_none_or(|(start, end)| start.is_not_after(end));
        // EDTF's first level allows neither times nor unknown digits in a range.
        let plain = |point: Point, year| Point { year, unknown_digits: 0, time: None, ..point };
        let start = start.map(|point| plain(point.clone(), point.year));
        let end = end.map(|point| plain(point.clone(), point.last_year()));
        match (start, end) {
            (None, None) => None,
            (Some(start), Some(end)) if start == end => Some(Self::Single(start)),
            (start, end) => is_in_order.then_some(Self::Range(start, end)),
        }
    }

    pub fn single(point: Point) -> Option<Self> {
        // Nor does it allow a doubt about unknown digits, or a time.
        match point.mark() {
            "" => Some(Self::Single(point)),
            _ if point.unknown_digits > 0 => Self::between(Some(point.clone()), Some(point)),
            _ => Some(Self::Single(Point { time: None, ..point })),
        }
    }

    pub fn start(&self) -> Option<&Point> {
        match self {
            Self::Single(point) => Some(point),
            Self::Range(start, _) => start.as_ref(),
        }
    }

    pub fn end(&self) -> Option<&Point> {
        match self {
            Self::Single(point) => Some(point),
            Self::Range(_, end) => end.as_ref(),
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (text, unknown) = (self.first(), self.unknown_digits as usize);
        let season = self.season.map(|season| format!("-{season}"));
        let time = self.time.as_deref().or(season.as_deref()).unwrap_or("");
        write!(f, "{}{}{time}{}", &text[..text.len() - unknown], "X".repeat(unknown), self.mark())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let side = |point: &Option<Point>| point.as_ref().map_or("..".into(), Point::to_string);
        match self {
            Self::Single(point) => point.fmt(f),
            Self::Range(start, end) => write!(f, "{}/{}", side(start), side(end)),
        }
    }
}
