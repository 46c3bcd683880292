//! The years that a date stands for, so that a search for 1855 finds 1850/1860.

use super::holders::Weight;
use crate::model::values::{Date, DateReading, DayOrder, Habits, Point, read_dates};
use chrono::{Datelike, NaiveDate};
use std::ops::RangeInclusive;

/// A longer span says nothing of the years inside it, and counts by its two ends.
const LONGEST_SPAN: i32 = 500;

pub struct Years {
    /// What a search finds it by.
    pub words: Vec<(String, Weight)>,
    /// Each by its first year.
    pub decades: Vec<String>,
    /// Each by its first and its last year, as in 1850/1860.
    pub spans: Vec<String>,
    /// Orders dates by their first day, as in 19100502.
    pub order: i32,
    /// It is exact to the second, as the time is at which a system took the record in.
    pub has_time: bool,
}

fn decade_of(year: i32) -> i32 {
    year.div_euclid(10) * 10
}

fn decades_in(span: &RangeInclusive<i32>) -> impl Iterator<Item = i32> {
    (decade_of(*span.start())..=*span.end()).step_by(10)
}

/// The dates in a text, and whether it is sure which number is the day.
fn dates_in(text: &str) -> Option<(Vec<Date>, bool)> {
    // Days seldom recur, and reading every spelling takes far longer than all else in the index.
    if let Ok(day) = text.parse::<NaiveDate>()
        && text.len() == 10
        && text.find('-') == Some(4)
    {
        let (month, day, year) = (Some(day.month()), Some(day.day()), Point::year(day.year()));
        return Some((vec![Date::Single(Point { month, day, ..year })], true));
    }
    let mut habits = Habits::default();
    let mut reading = read_dates(text, habits);
    // Whichever of 3/4/1900 is the month, the year is the same.
    let has_day = reading != DateReading::Ambiguous;
    if !has_day {
        habits.order = Some(DayOrder::DayFirst);
        reading = read_dates(text, habits);
    }
    let DateReading::Dates(dates) = reading else { return None };
    Some((dates, has_day))
}

impl Years {
    /// There are none if the text is no date.
    pub fn of(text: &str) -> Option<Self> {
        let (dates, has_day) = dates_in(text)?;
        let mut spans = Vec::new();
        for date in &dates {
            // An open range counts by the end that it has.
            let first = date.start().or(date.end())?.year;
            let last = date.end().or(date.start())?.last_year();
            if last - first > LONGEST_SPAN {
                spans.extend([first..=first, last..=last]);
            } else {
                spans.push(first..=last);
            }
        }
        let point = dates.first().and_then(|date| date.start().or(date.end()))?;
        let day = point.month.unwrap_or(0) * 100 + point.day.unwrap_or(0);
        let order = point.year * 10_000 + if has_day { day as i32 } else { 0 };
        Some(Self {
            words: spans.iter().flat_map(words_for).collect(),
            decades: spans.iter().flat_map(decades_in).map(|year| year.to_string()).collect(),
            spans: spans.iter().map(|span| format!("{}/{}", span.start(), span.end())).collect(),
            order,
            has_time: dates.iter().any(Date::has_time),
        })
    }
}

/// `1850s` is a decade that the span touches, `1850:` one that it fills, and `1861` any other year
/// of it. The narrower the span, the more they weigh.
fn words_for(span: &RangeInclusive<i32>) -> Vec<(String, Weight)> {
    let weight = match span.end() - span.start() {
        0 => Weight::Subject,
        1..10 => Weight::NameOrPlace,
        _ => Weight::Other,
    };
    let mut words = Vec::new();
    for decade in decades_in(span) {
        words.push((format!("{decade}s"), weight));
        let years = (decade..decade + 10).filter(|year| span.contains(year));
        if years.clone().count() == 10 {
            words.push((format!("{decade}:"), weight));
        } else {
            words.extend(years.map(|year| (year.to_string(), weight)));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        let words = Years::of(text).map(|years| years.words).unwrap_or_default();
        words.into_iter().map(|(word, _)| word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_date_gives_its_years_and_decades_however_it_is_spelt() {
        assert_eq!(words("1848/1861"), "1840s 1848 1849 1850s 1850: 1860s 1860 1861");
        assert_eq!(words("1920er Jahre"), "1920s 1920:");
        assert_eq!(words("ca. 1905"), "1900s 1905");
        assert_eq!(words("3/4/1900"), "1900s 1900");
        assert_eq!(words("1950/.."), "1950s 1950");
        assert_eq!(words("1000/2000"), "1000s 1000 2000s 2000");
        assert_eq!([words("undated"), words("Moscow")], ["", ""]);
    }

    #[test]
    fn dates_are_ordered_by_their_first_day() {
        let order = |text| Years::of(text).unwrap().order;
        assert!(
            ["300 BCE", "1900", "May 1900", "1900-05-26", "27.05.1900", "1901/1950"]
                .map(order)
                .is_sorted()
        );
    }
}
