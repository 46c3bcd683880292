//! The mapping from a request to a finished file, for a site built with `--plain`.

use super::{Read, answer_in};
use crate::model::protocol::{Argument, ErrorCode, ListKind, Request, Token, Verb};
use crate::model::site::{SitePath, paths};
use crate::pipeline::render::plain::PlainMap;
use crate::pipeline::render::verbs::sets_key;

fn file(request: &Request, map: &PlainMap, read: Read) -> Result<SitePath, ErrorCode> {
    let (prefix, identifier, set) = (
        request.get(Argument::MetadataPrefix),
        request.get(Argument::Identifier),
        request.get(Argument::Set),
    );
    if let Some(token) = request.get(Argument::ResumptionToken) {
        let name = match request.verb {
            Verb::ListSets => {
                map.set_tokens.iter().any(|known| known == token).then(|| sets_key(token))
            }
            verb => Token::parse(token, verb).map(|token| token.to_string()),
        };
        return name
            .map(|name| paths::TAIL.path(&[&name]))
            .filter(|path| read(path.in_data()).is_some())
            .ok_or(ErrorCode::BadResumptionToken);
    }
    if identifier.is_some_and(|identifier| !map.items.contains_key(identifier)) {
        return Err(ErrorCode::IdDoesNotExist);
    }
    if prefix.is_some_and(|prefix| !map.formats.contains_key(prefix)) {
        return Err(ErrorCode::CannotDisseminateFormat);
    }
    let Some(kind) = ListKind::of(request.verb) else {
        return Ok(identifier.map_or_else(
            || paths::verb(request.verb),
            |identifier| paths::finished_item(identifier, prefix),
        ));
    };
    let empty = if set.is_some() && !map.has_sets {
        ErrorCode::NoSetHierarchy
    } else {
        ErrorCode::NoRecordsMatch
    };
    let list = map
        .lists
        .get(&paths::selector(prefix.unwrap_or_default(), set.unwrap_or_default()))
        .ok_or(empty)?;
    let (from, until) = request.window();
    let after = list
        .stamps
        .iter()
        .map(|stamp| stamp.digits())
        .rfind(|&stamp| from.is_some_and(|from| stamp < from));
    let before = list
        .ends
        .iter()
        .map(|stamp| stamp.digits())
        .find(|&stamp| until.is_some_and(|until| stamp > until));
    Ok(paths::window(&list.name, kind, after, before))
}

pub fn answer(request: &Request, map: &PlainMap, read: Read) -> Result<String, String> {
    let path = file(request, map, read).unwrap_or_else(paths::error);
    let path = path.in_data();
    read(path)
        .and_then(|response| Some(answer_in(&response)?.to_owned()))
        .ok_or_else(|| format!("{path} is missing or cut short"))
}
