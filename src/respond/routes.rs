//! From a request to the file that answers it, and the variables that the file reads.

use super::{Includes, Read};
use crate::model::protocol::{Argument, ErrorCode, Key, ListKind, Request, Token, Verb};
use crate::model::site::paths;
use crate::pipeline::render::verbs::sets_key;

pub fn answer(request: &Request, repository: &str, read: Read) -> Result<String, String> {
    let mut includes = Includes::new(read);
    let prefix = request.get(Argument::MetadataPrefix).unwrap_or_default();
    includes.set("verb", request.verb.name());
    includes.set("prefix", prefix);

    if let Some(token) = request.get(Argument::ResumptionToken) {
        return resume(includes, token, request.verb);
    }
    if let Some(identifier) = request.get(Argument::Identifier) {
        includes.set("name", identifier);
        let file = paths::item(identifier, repository);
        return includes.answer(Some(&file), &paths::ITEM_LOOKUP.path(&[]));
    }
    let Some(kind) = ListKind::of(request.verb) else {
        return includes.answer(None, &paths::verb(request.verb));
    };
    let (from, until) = request.window();
    select(
        &mut includes,
        kind,
        Key { stamp: from.unwrap_or(Request::EARLIEST), sequence: 0 },
        until,
    );
    includes.set("name", paths::selector(prefix, request.get(Argument::Set).unwrap_or_default()));
    includes.answer(None, &paths::LIST_LOOKUP.path(&[]))
}

fn resume(mut includes: Includes, token: &str, verb: Verb) -> Result<String, String> {
    let look_up = paths::TOKEN_LOOKUP.path(&[]);
    if verb == Verb::ListSets {
        includes.set("name", sets_key(token));
        return includes.answer(None, &look_up);
    }
    let Some(Token { list, kind, key, until }) = Token::parse(token, verb) else {
        return Ok(ErrorCode::BadResumptionToken.element());
    };
    select(&mut includes, kind, key, until);
    includes.set("last", "<resumptionToken/>");
    includes.set("name", list);
    includes.answer(Some(&paths::page(list, kind.letter(), Some(key))), &look_up)
}

/// Sets the part of a list that is asked for.
fn select(includes: &mut Includes, kind: ListKind, key: Key, until: Option<u64>) {
    includes.set("kind", kind.letter());
    includes.set("key", key);
    includes.set("lo", format!("{:014}", key.stamp));
    includes.set("hi", format!("{:014}", until.unwrap_or(Request::LATEST)));
    includes.set("tail", until.map(|until| format!("-{until:014}")).unwrap_or_default());
}
