//! From a request to the file that answers it, and the variables that the file reads.

use super::Read;
use super::includes::Includes;
use crate::model::protocol::{Argument, ErrorCode, Key, ListKind, Request, Token, Verb};
use crate::model::site::paths;
use crate::pipeline::render::verbs::sets_key;

pub fn answer(request: &Request, repository: &str, read: Read) -> Result<String, String> {
    let mut includes = Includes::new(read);
    let prefix = request.get(Argument::MetadataPrefix).unwrap_or_default();
    includes.set("verb", request.verb.name());
    includes.set("prefix", prefix);
    let mut select = |kind: ListKind, key: Key, until: Option<u64>| {
        includes.set("kind", kind.letter());
        includes.set("key", key);
        includes.set("lo", format!("{:014}", key.stamp));
        includes.set("hi", format!("{:014}", until.unwrap_or(Request::LATEST)));
        includes.set("tail", until.map(|until| format!("-{until:014}")).unwrap_or_default());
    };
    let (name, direct, look_up) = match (
        request.get(Argument::ResumptionToken),
        request.get(Argument::Identifier),
        ListKind::of(request.verb),
    ) {
        (Some(token), ..) if request.verb == Verb::ListSets => {
            (sets_key(token), None, paths::TOKEN_LOOKUP.into())
        }
        (Some(token), ..) => {
            let Some(Token { list, kind, key, until }) = Token::parse(token, request.verb) else {
                return Ok(ErrorCode::BadResumptionToken.element());
            };
            select(kind, key, until);
            includes.set("last", "<resumptionToken/>");
            (
                list.to_owned(),
                Some(paths::page(list, kind.letter(), Some(key))),
                paths::TOKEN_LOOKUP.into(),
            )
        }
        (None, Some(identifier), _) => (
            identifier.to_owned(),
            Some(paths::item(identifier, repository)),
            paths::ITEM_LOOKUP.into(),
        ),
        (None, None, Some(kind)) => {
            let (from, until) = request.window();
            select(kind, Key { stamp: from.unwrap_or(Request::EARLIEST), sequence: 0 }, until);
            (
                paths::selector(prefix, request.get(Argument::Set).unwrap_or_default()),
                None,
                paths::LIST_LOOKUP.into(),
            )
        }
        (None, None, None) => (String::new(), None, paths::verb(request.verb)),
    };
    includes.set("name", name);
    includes.answer(direct.as_deref(), &look_up)
}
