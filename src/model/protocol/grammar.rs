//! The syntax of requests as regular expressions over bytes. Every host's rules are filled in from
//! here.
//!
//! The patterns keep to what PCRE, RE2, JavaScript and Rust share, and write `#`, `'` and `/` as
//! hexadecimal, so that each can stand inside any host's quotes. They have a clause a line, as
//! [`pattern`] describes, and their remarks end up in the rules: so those hold no quote, `$` or
//! `/`.

use super::{Argument, Granularity};
use crate::plumbing::pattern;
use regex::bytes::{Regex, RegexBuilder};

pub const LONGEST_QUERY: usize = 4000;

/// nginx has no loops, so its rules re-encode this many raw `+` and `?` and no more.
pub const MOST_SPACES: usize = 20;
pub const MOST_QUESTION_MARKS: usize = 4;

const UNRESERVED: &str = r"[A-Za-z0-9_.!~*\x27()-]";

/// One character that XML can carry, in UTF-8, other than an ASCII control.
const CHARACTER: &str = r"
    (?:
        [\x20-\x7e]                                             # printable ASCII,
        |[\xc2-\xdf][\x80-\xbf]                                 # or UTF-8 of two bytes,
        |(?:                                                    # or of three or four,
            \xe0[\xa0-\xbf]|\xed[\x80-\x9f]|\xef[\x80-\xbe]
            |(?:[\xe1-\xec\xee]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]
        )[\x80-\xbf]
        |\xef\xbf[\x80-\xbd]                                    # but not U+FFFE or U+FFFF
    )";

const DAY: &str = r"
    (?:
        (?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])-           # a year from 0001, and
        (?:
            (?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])             # the 1st to 28th of any month,
            |(?:0[13-9]|1[0-2])-(?:29|30)                       # a 29th or 30th,
            |(?:0[13578]|1[02])-31                              # or a 31st;
        )
        |(?:                                                    # or a leap day
            \d\d(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00
        )-02-29
    )";
const TIME: &str = r"T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ";

pub fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte)
}

/// What an argument's decoded value must be.
pub fn value(argument: Argument, granularity: Granularity) -> String {
    match (argument, granularity) {
        (Argument::Identifier | Argument::ResumptionToken, _) => format!("{CHARACTER}+"),
        (Argument::MetadataPrefix, _) => format!("{UNRESERVED}+"),
        (Argument::Set, _) => format!("{UNRESERVED}+(?::{UNRESERVED}+)*"),
        (Argument::From | Argument::Until, Granularity::Seconds) => {
            format!("{DAY}\n(?:{TIME})? # perhaps with a time\n")
        }
        (Argument::From | Argument::Until, Granularity::Day) => DAY.to_owned(),
    }
}

/// What the response schema lets `<request identifier>` hold. Any other identifier is still
/// looked up, but the request is not echoed.
pub fn any_uri() -> String {
    let but = |excluded: &str| format!(r"(?:[^%\x5b\x5d\x23{excluded}]|%[0-9A-Fa-f]{{2}})");
    let (user, host, path, rest) = (but(r"?\x2f@"), but(r"?\x2f@:"), but("?"), but(""));
    let (segment, relative) = (but(r"?\x2f"), but(r"?\x2f:"));
    let scheme = "[A-Za-z][A-Za-z0-9+.-]*:";
    format!(
        r"(?:
            (?:{scheme})?\x2f\x2f                   # two slashes, perhaps after a scheme,
            (?:{user}*@)?                           # a user,
            {host}*(?::\d{{1,5}})?                  # a host and port,
            (?:\x2f{path}*)?                        # and a path;
            |(?:{scheme}\x2f?|\x2f)                 # or a scheme or one slash,
            (?:
                {segment}                           # and a path with no host;
                {path}*
            )?
            |{relative}+                            # or a relative path;
            (?:\x2f{path}*)?
        )?
        (?:\?{rest}*)?                              # then a query,
        (?:\x23{rest}*)?                            # and a fragment
        "
    )
}

/// Compiles one of these patterns to match a whole value.
pub fn whole(pattern: &str) -> Regex {
    let built =
        RegexBuilder::new(&format!("^(?:{})$", pattern::one_line(pattern))).unicode(false).build();
    built.expect("the grammar's own patterns are valid")
}
