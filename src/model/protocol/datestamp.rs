use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Timelike, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::time::Duration;

const DAY: i64 = 86_400;
/// 0001-01-01T00:00:00Z to 9999-12-31T23:59:59Z: what four digits of year can say.
const RANGE: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    Seconds,
    Day,
}

impl Granularity {
    pub const NAMED: [(&str, Self); 2] = [("seconds", Self::Seconds), ("day", Self::Day)];

    /// As Identify declares it.
    pub fn declaration(self) -> &'static str {
        match self {
            Self::Seconds => "YYYY-MM-DDThh:mm:ssZ",
            Self::Day => "YYYY-MM-DD",
        }
    }

    pub fn declared_as(text: &str) -> Self {
        if text.contains('T') { Self::Seconds } else { Self::Day }
    }
}

/// A second in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Datestamp(i64);

impl Datestamp {
    pub fn now() -> Self {
        Self(Utc::now().timestamp())
    }

    /// Reads an ISO 8601 day or time. A time without a zone is UTC, wherever the build runs.
    pub fn parse(text: &str) -> Option<Self> {
        let bytes = text.as_bytes();
        if bytes.len() < 10 || bytes[4] != b'-' || bytes[7] != b'-' {
            return None;
        }
        let naive = |layout| {
            NaiveDateTime::parse_from_str(text, layout).ok().map(|time| time.and_utc().timestamp())
        };
        let zoned =
            |layout| DateTime::parse_from_str(text, layout).ok().map(|time| time.timestamp());
        let seconds = if bytes.len() == 10 {
            text.parse::<NaiveDate>().ok()?.and_hms_opt(0, 0, 0)?.and_utc().timestamp()
        } else {
            (DateTime::parse_from_rfc3339(text).ok().map(|time| time.timestamp()))
                .or_else(|| {
                    ["%FT%T%.f", "%F %T%.f", "%FT%R", "%FT%RZ", "%F %R"].into_iter().find_map(naive)
                })
                .or_else(|| ["%F %T%.f %#z", "%FT%T%.f%#z"].into_iter().find_map(zoned))?
        };
        RANGE.contains(&seconds).then_some(Self(seconds))
    }

    pub fn plus(self, duration: Duration) -> Self {
        Self(self.0.saturating_add_unsigned(duration.as_secs()).min(*RANGE.end()))
    }

    pub fn minus(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub_unsigned(duration.as_secs()).max(*RANGE.start()))
    }

    /// Nothing if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_secs((self.0 - earlier.0).try_into().unwrap_or(0))
    }

    pub fn truncated(self, granularity: Granularity) -> Self {
        match granularity {
            Granularity::Seconds => self,
            Granularity::Day => Self(self.0 - self.0.rem_euclid(DAY)),
        }
    }

    /// `YYYYMMDDhhmmss`, the form that hosts compare.
    pub fn digits(self) -> u64 {
        let time = DateTime::from_timestamp(self.0, 0).unwrap_or_default();
        let parts = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
        parts.into_iter().fold(time.year() as u64, |digits, part| digits * 100 + u64::from(part))
    }

    pub fn write(self, granularity: Granularity, out: &mut String) {
        let (mut text, mut digits) = (*b"0000-00-00T00:00:00Z", self.digits());
        for end in [19, 16, 13, 10, 7, 4, 2] {
            let pair = (digits % 100) as u8;
            text[end - 2..end].copy_from_slice(&[b'0' + pair / 10, b'0' + pair % 10]);
            digits /= 100;
        }
        out.push_str(
            str::from_utf8(&text[..granularity.declaration().len()]).expect("it is ASCII"),
        );
    }

    pub fn text(self, granularity: Granularity) -> String {
        let mut out = String::with_capacity(20);
        self.write(granularity, &mut out);
        out
    }
}

impl From<std::time::SystemTime> for Datestamp {
    fn from(time: std::time::SystemTime) -> Self {
        Self(0).plus(time.duration_since(std::time::UNIX_EPOCH).unwrap_or_default())
    }
}

impl fmt::Display for Datestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(Granularity::Seconds))
    }
}

impl Serialize for Datestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text(Granularity::Seconds))
    }
}

impl<'de> Deserialize<'de> for Datestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&str>::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("not a datestamp"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_iso_forms_as_utc() {
        for (typed, meant) in [
            ("2024-03-01", "2024-03-01T00:00:00Z"),
            ("2024-03-01T10:20:30+02:00", "2024-03-01T08:20:30Z"),
            ("2024-03-01 10:20:30 -0100", "2024-03-01T11:20:30Z"),
            ("2024-03-01 10:20", "2024-03-01T10:20:00Z"),
            ("0001-01-01T00:00:00.5Z", "0001-01-01T00:00:00Z"),
        ] {
            assert_eq!(Datestamp::parse(typed).unwrap().to_string(), meant);
        }
    }

    #[test]
    fn refuses_what_is_no_date_or_could_be_two() {
        for typed in [
            "2023-02-29",
            "2024",
            "01/02/2024",
            "24-03-01",
            "0000-01-01",
            "2024-3-1",
            "2024-03-01T25:00:00Z",
        ] {
            assert_eq!(Datestamp::parse(typed), None, "{typed}");
        }
    }
}
