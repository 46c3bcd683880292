//! A spreadsheet's dates in ISO form, as precise as their format shows them.

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

/// Which parts of a moment a format shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    pub year: bool,
    pub month: bool,
    pub day: bool,
    pub time: bool,
    pub seconds: bool,
    /// A length of time, whose hours go on past 24.
    pub elapsed: bool,
}

impl Shown {
    pub const ALL: Self =
        Self { year: true, month: true, day: true, time: true, seconds: true, elapsed: false };

    pub fn has_date(self) -> bool {
        self.year || self.month || self.day
    }
}

/// How the program that wrote a file counts days.
#[derive(Clone, Copy, Default)]
pub struct Calendar {
    pub from_1904: bool,
    /// It has no 29 February 1900, as Excel has, and shows days before October 1582 as Julian
    /// ones.
    pub is_libre_office: bool,
}

impl Calendar {
    /// There is none for a number that stands for no real day.
    pub fn moment(self, serial: f64) -> Option<NaiveDateTime> {
        let (year, month, day) = match serial {
            _ if self.from_1904 => (1904, 1, 1),
            _ if self.is_libre_office => (1899, 12, 30),
            0.0..1.0 | 60.0..61.0 => return None,
            1.0..60.0 => (1899, 12, 31),
            _ => (1899, 12, 30),
        };
        let start = NaiveDate::from_ymd_opt(year, month, day)?.and_hms_opt(0, 0, 0)?;
        let moment = start
            .checked_add_signed(TimeDelta::try_seconds((serial * 86_400.0).round() as i64)?)?;
        (1..=9999).contains(&moment.year()).then_some(moment)
    }

    pub fn iso(self, moment: NaiveDateTime, shown: Shown) -> String {
        let date = moment.date();
        let is_julian =
            self.is_libre_office && (date.year(), date.month(), date.day()) < (1582, 10, 15);
        let (year, month, day) =
            if is_julian { julian(date) } else { (date.year(), date.month(), date.day()) };
        // A year that is not shown is often one that the program made up.
        let mut text = if shown.year { format!("{year:04}") } else { "XXXX".into() };
        if shown.month || shown.day {
            text += &if shown.month { format!("-{month:02}") } else { "-XX".into() };
        }
        if shown.day {
            text += &format!("-{day:02}");
        }
        let seconds = moment.num_seconds_from_midnight();
        if shown.day && shown.time && seconds > 0 {
            text += &format!("T{}", clock(seconds.into(), shown));
        }
        text
    }
}

pub fn clock(seconds: i64, shown: Shown) -> String {
    let seconds = if shown.elapsed { seconds } else { seconds.rem_euclid(86_400) };
    let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    let text = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    if shown.seconds { format!("{text}:{:02}", seconds % 60) } else { text }
}

/// The same day in the Julian calendar, by way of its Julian day number.
fn julian(date: NaiveDate) -> (i32, u32, u32) {
    let days = date.num_days_from_ce() + 1_721_425 + 32_082;
    let years = (4 * days + 3) / 1461;
    let in_year = days - 1461 * years / 4;
    let months = (5 * in_year + 2) / 153;
    let day = in_year - (153 * months + 2) / 5 + 1;
    (years - 4800 + months / 10, (months + 3 - 12 * (months / 10)) as u32, day as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(from_1904: bool, is_libre_office: bool, serial: f64) -> Option<String> {
        let calendar = Calendar { from_1904, is_libre_office };
        Some(calendar.iso(calendar.moment(serial)?, Shown::ALL))
    }

    #[test]
    fn days_before_the_epoch_count_backwards() {
        assert_eq!(day(false, false, -18198.0).unwrap(), "1850-03-04");
        assert_eq!(day(true, false, -19660.0).unwrap(), "1850-03-04");
        assert_eq!(day(false, true, -18197.5).unwrap(), "1850-03-04T12:00:00");
    }

    #[test]
    fn early_1900_follows_the_program_that_wrote_it() {
        assert_eq!(day(false, false, 1.0).unwrap(), "1900-01-01");
        assert_eq!(day(false, true, 2.0).unwrap(), "1900-01-01");
        assert_eq!(day(false, false, 61.0), day(false, true, 61.0));
        assert_eq!([0.0, 60.0, 1e300].map(|serial| day(false, false, serial)), [None, None, None]);
    }

    #[test]
    fn libre_office_goes_from_4_to_15_october_1582() {
        assert_eq!(day(false, true, -115858.0).unwrap(), "1582-10-15");
        assert_eq!(day(false, true, -115859.0).unwrap(), "1582-10-04");
    }
}
