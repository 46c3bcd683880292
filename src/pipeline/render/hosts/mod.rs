//! Each host's rules, filled in from the protocol's grammar. The templates lie beside this file.

mod patterns;

use crate::model::config::Config;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{
    Argument, ErrorCode, FORMS, Identifier, NAMESPACE, Request, Token, Verb, grammar,
};
use crate::model::site::{Output, Settings, paths};
use crate::pipeline::render::plain::Map;
use crate::pipeline::render::{directives, verbs, xml};
use crate::plumbing::template::fill;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const CLOUDFRONT_BYTES: usize = 10_000;

/// Each argument, and the variable (after `oai_`) from which `request.xml` echoes it.
const ECHOED: [(&str, &str); 7] = [
    ("verb", "said"),
    ("identifier", "id"),
    ("metadataPrefix", "format"),
    ("from", "from"),
    ("until", "until"),
    ("set", "set"),
    ("resumptionToken", "token"),
];

/// What every template may use. Nothing here depends on records, sets or formats.
fn context(config: &Config) -> Value {
    let base_url = &config.base_url;
    let arguments: BTreeMap<_, _> = Argument::NAMED
        .iter()
        .map(|&(name, argument)| (name, grammar::value(argument, config.granularity)))
        .collect();
    let errors: BTreeMap<_, _> = ErrorCode::ALL
        .iter()
        .map(|&code| (code.name(), json!({ "file": paths::error(code), "xml": code.element() })))
        .collect();
    let verbs: BTreeMap<_, _> = [Verb::Identify, Verb::ListMetadataFormats, Verb::ListSets]
        .map(|verb| (verb.name(), paths::verb(verb)))
        .into();
    let public: BTreeMap<_, _> = paths::PUBLIC.map(|file| (file, paths::content_type(file))).into();
    json!({
        "base_url": base_url.as_str(),
        "host": base_url.host(),
        "path": base_url.decoded_path(),
        "encoded_path": base_url.path(),
        "site": paths::digest(base_url.path(), 8),
        "data": paths::DATA,
        "public": public,
        "id_start": Identifier::local(&config.repository_identifier, "").map(|start| start.to_string()).unwrap_or_default(),
        "plain_id": paths::PLAIN_ID,
        "lookups": { "items": paths::ITEM_LOOKUP, "lists": paths::LIST_LOOKUP, "tokens": paths::TOKEN_LOOKUP },
        "errors": errors,
        "verb_files": verbs,
        "verbs": Verb::NAMED.map(|(name, _)| name),
        "forms": FORMS,
        "arguments": arguments,
        "echoed": ECHOED,
        "any_uri": grammar::any_uri(),
        "token": Token::numbered_pattern(),
        "longest_query": grammar::LONGEST_QUERY,
        "most_spaces": grammar::MOST_SPACES,
        "most_question_marks": grammar::MOST_QUESTION_MARKS,
        "match": patterns::for_joined_arguments(config.granularity),
        "in_order": directives::IN_ORDER,
        "within": directives::WITHIN,
        "opening": xml::opening(),
        "closing": xml::CLOSING,
        "now": r#"<!--#config timefmt="%Y-%m-%dT%H:%M:%SZ" --><!--#echo var="DATE_GMT" -->"#,
        "fault": r#"<!--#echo encoding="none" var="oai_fault" -->"#,
        "earliest": format!("{:014}", Request::EARLIEST),
        "latest": Request::LATEST.to_string(),
        "sets_key": verbs::sets_key(""),
        // The first marks close any tag in which a file was cut short, so that lenient parsers see the error.
        "failure": format!(r#"""><error xmlns="{NAMESPACE}" code="siteIncomplete">A file of this site is missing or damaged.</error>"#),
    })
}

fn put_settings(config: &Config, plain: bool, out: &dyn Output) {
    out.put(paths::SETTINGS.into(), &format!("{:#}\n", json!(Settings::new(config, plain))));
}

pub fn with_directives(config: &Config, out: &dyn Output) {
    put_settings(config, false, out);
    let context = context(config);
    for (path, template) in [
        ("hosts/nginx.conf", include_str!("nginx/nginx.conf")),
        (paths::HTACCESS, include_str!("apache/htaccess.conf")),
        ("hosts/settings.mjs", include_str!("edge/settings.mjs.jinja")),
        ("hosts/wrangler.toml", include_str!("edge/wrangler.toml")),
    ] {
        out.put(path.into(), &fill(path, template, &context));
    }
    for (path, template) in [
        ("nginx-entry.xml", include_str!("nginx/entry.xml")),
        ("apache-entry.xml", include_str!("apache/entry.xml")),
        ("request.xml", include_str!("request.xml")),
    ] {
        out.put_data(path, &fill(path, template, &context));
    }
    out.put("hosts/oai-edge.mjs".into(), include_str!("edge/oai-edge.mjs"));
    out.put("hosts/worker.mjs".into(), include_str!("edge/worker.mjs"));
    out.put("hosts/lambda.mjs".into(), include_str!("edge/lambda.mjs"));
}

pub fn plain(config: &Config, map: &Map, out: &dyn Output, problems: &mut Vec<Problem>) {
    put_settings(config, true, out);
    out.put(paths::PLAIN_MAP.into(), &serde_json::to_string_pretty(map).unwrap_or_default());
    let mut context = context(config);
    context["map"] = json!(map);
    out.put("hosts/caddy.conf".into(), &fill("", include_str!("plain/caddy.conf"), &context));

    let mut stamps: Vec<_> = map.lists.values().flat_map(|list| &list.stamps).collect();
    stamps.sort_unstable();
    stamps.dedup();
    let positions = |some: &[_]| {
        some.iter().filter_map(|stamp| stamps.binary_search(&stamp).ok()).collect::<Vec<_>>()
    };
    let lists = map.lists.iter().map(|(selector, list)| match list.ends == list.stamps {
        true => (selector, json!([positions(&list.stamps)])),
        false => (selector, json!([positions(&list.stamps), positions(&list.ends)])),
    });
    context["compact"] = json!({
        "stamps": stamps.iter().map(|stamp| stamp.digits()).collect::<Vec<_>>(),
        "lists": lists.collect::<BTreeMap<_, _>>(),
        "items": map.items.values().map(|name| &name[..6]).collect::<Vec<_>>().join(" "),
    });
    let function = fill("", include_str!("plain/cloudfront-function.js.jinja"), &context);
    if function.len() <= CLOUDFRONT_BYTES {
        out.put("hosts/cloudfront-function.js".into(), &function);
    } else {
        let cause = format!(
            "the CloudFront Function would take {} bytes, over its limit of 10 KB, and is not \
             written",
            function.len()
        );
        problems.push(Problem::warning(
            Topic::TooLargeForCloudFront,
            cause,
            "On CloudFront, build without --plain and use Lambda@Edge. Caddy is not affected.",
        ));
    }
}
