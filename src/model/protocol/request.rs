//! Which arguments go with which verb, and the check of a request against that.

use super::{ErrorCode, Granularity, Identifier, grammar};
use percent_encoding::percent_decode;
use regex::bytes::Regex;
use serde::Serialize;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verb {
    Identify,
    ListMetadataFormats,
    ListSets,
    GetRecord,
    ListIdentifiers,
    ListRecords,
}

impl Verb {
    pub const NAMED: [(&str, Self); 6] = [
        ("Identify", Self::Identify),
        ("ListMetadataFormats", Self::ListMetadataFormats),
        ("ListSets", Self::ListSets),
        ("GetRecord", Self::GetRecord),
        ("ListIdentifiers", Self::ListIdentifiers),
        ("ListRecords", Self::ListRecords),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Argument {
    Identifier,
    MetadataPrefix,
    From,
    Until,
    Set,
    ResumptionToken,
}

impl Argument {
    pub const NAMED: [(&str, Self); 6] = [
        ("identifier", Self::Identifier),
        ("metadataPrefix", Self::MetadataPrefix),
        ("from", Self::From),
        ("until", Self::Until),
        ("set", Self::Set),
        ("resumptionToken", Self::ResumptionToken),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// One legal shape of request.
#[derive(Serialize)]
pub struct Form {
    pub verbs: &'static [Verb],
    pub required: &'static [Argument],
    pub optional: &'static [Argument],
}

pub const FORMS: [Form; 5] = {
    use Argument::*;
    use Verb::*;
    [
        Form { verbs: &[Identify, ListSets], required: &[], optional: &[] },
        Form { verbs: &[ListMetadataFormats], required: &[], optional: &[Identifier] },
        Form { verbs: &[GetRecord], required: &[Identifier, MetadataPrefix], optional: &[] },
        Form {
            verbs: &[ListIdentifiers, ListRecords],
            required: &[MetadataPrefix],
            optional: &[From, Until, Set],
        },
        Form {
            verbs: &[ListIdentifiers, ListRecords, ListSets],
            required: &[ResumptionToken],
            optional: &[],
        },
    ]
};

/// A request that is neither `badVerb` nor `badArgument`.
#[derive(Debug)]
pub struct Request {
    pub verb: Verb,
    values: [Option<String>; 6],
}

fn is_legal(argument: Argument, value: &[u8], granularity: Granularity) -> bool {
    static SYNTAX: LazyLock<[[Regex; 6]; 2]> = LazyLock::new(|| {
        Granularity::NAMED.map(|(_, unit)| {
            Argument::NAMED.map(|(_, name)| grammar::whole(&grammar::value(name, unit)))
        })
    });
    SYNTAX[granularity as usize][argument as usize].is_match(value)
}

fn decoded(raw: &[u8]) -> Vec<u8> {
    let spaced: Vec<u8> = raw.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
    percent_decode(&spaced).collect()
}

fn has_broken_escape(query: &[u8]) -> bool {
    let is_escape = |at: usize| {
        query.get(at + 1..at + 3).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit))
    };
    !memchr::memchr_iter(b'%', query).all(is_escape)
}

fn named<T: Copy>(table: &[(&str, T)], name: &[u8]) -> Option<T> {
    table.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, value)| value)
}

impl Request {
    pub const EARLIEST: u64 = 0;
    pub const LATEST: u64 = 99_999_999_999_999;

    /// Reads a query string or a form-encoded body.
    pub fn parse(query: &[u8], granularity: Granularity) -> Result<Self, ErrorCode> {
        let pairs = query.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()).map(|pair| {
            let (name, value) = pair.split_at(memchr::memchr(b'=', pair).unwrap_or(pair.len()));
            (decoded(name), decoded(value.get(1..).unwrap_or_default()))
        });
        let (verbs, arguments): (Vec<_>, Vec<_>) = pairs.partition(|(name, _)| name == b"verb");
        let [(_, verb)] = &verbs[..] else { return Err(ErrorCode::BadVerb) };
        let verb = named(&Verb::NAMED, verb).ok_or(ErrorCode::BadVerb)?;

        let mut request = Self { verb, values: Default::default() };
        for (name, value) in arguments {
            let argument = named(&Argument::NAMED, &name)
                .filter(|&argument| {
                    request.get(argument).is_none() && is_legal(argument, &value, granularity)
                })
                .ok_or(ErrorCode::BadArgument)?;
            request.values[argument as usize] = String::from_utf8(value).ok();
        }
        let well_formed = query.len() <= grammar::LONGEST_QUERY && !has_broken_escape(query);
        let legal = well_formed
            && FORMS.iter().any(|form| request.fits(form))
            && request.has_legal_window();
        legal.then_some(request).ok_or(ErrorCode::BadArgument)
    }

    fn fits(&self, form: &Form) -> bool {
        let agrees = |&(_, argument): &(&str, Argument)| {
            form.optional.contains(&argument)
                || form.required.contains(&argument) == self.get(argument).is_some()
        };
        form.verbs.contains(&self.verb) && Argument::NAMED.iter().all(agrees)
    }

    fn has_legal_window(&self) -> bool {
        let bounds = self.get(Argument::From).zip(self.get(Argument::Until));
        bounds.is_none_or(|(from, until)| from.len() == until.len() && from <= until)
    }

    pub fn get(&self, argument: Argument) -> Option<&str> {
        self.values[argument as usize].as_deref()
    }

    /// `from` and `until` as fourteen digits each. A day reaches from its first second to its last.
    pub fn window(&self) -> (Option<u64>, Option<u64>) {
        let bound = |argument, time_of_day: &str| {
            let digits =
                self.get(argument)?.chars().filter(char::is_ascii_digit).chain(time_of_day.chars());
            digits.take(14).collect::<String>().parse().ok()
        };
        (bound(Argument::From, "000000"), bound(Argument::Until, "235959"))
    }

    /// The attributes of the `<request>` element.
    pub fn echo(&self) -> Vec<(&'static str, &str)> {
        if !self.get(Argument::Identifier).is_none_or(Identifier::can_be_echoed) {
            return Vec::new();
        }
        let given = Argument::NAMED
            .iter()
            .filter_map(|&(name, argument)| Some((name, self.get(argument)?)));
        [("verb", self.verb.name())].into_iter().chain(given).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(arguments: &str, granularity: Granularity) -> Result<Request, ErrorCode> {
        Request::parse(
            format!("verb=ListRecords&metadataPrefix=a&{arguments}").as_bytes(),
            granularity,
        )
    }

    #[test]
    fn a_day_reaches_from_its_first_second_to_its_last() {
        let request = list("from=2024-02-29&until=2024-02-29", Granularity::Day).unwrap();
        assert_eq!(request.window(), (Some(20_240_229_000_000), Some(20_240_229_235_959)));
    }

    #[test]
    fn the_grammar_knows_the_calendar() {
        for year in [1, 1900, 2000, 2023, 2024] {
            for (month, day) in
                (0..14).flat_map(|month| [0, 1, 28, 29, 30, 31, 32].map(|day| (month, day)))
            {
                let is_real = chrono::NaiveDate::from_ymd_opt(year, month, day).is_some();
                let from = format!("from={year:04}-{month:02}-{day:02}");
                assert_eq!(list(&from, Granularity::Seconds).is_ok(), is_real, "{from}");
            }
        }
    }

    #[test]
    fn seconds_are_refused_where_the_granularity_is_days() {
        let outcome = list("from=2024-01-01T00:00:00Z", Granularity::Day);
        assert_eq!(outcome.unwrap_err(), ErrorCode::BadArgument);
    }
}
