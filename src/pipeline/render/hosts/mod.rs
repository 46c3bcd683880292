//! Each host's rules, filled in from the protocol's grammar. The templates lie beside this file.

mod cloudfront;
mod patterns;

use crate::model::config::Config;
use crate::model::problem::Problem;
use crate::model::protocol::{
    Argument, ErrorCode, FORMS, Identifier, NAMESPACE, Request, Token, Verb, grammar,
};
use crate::model::site::{Output, Settings, SitePath, paths};
use crate::model::values::MEDIA_TYPES;
use crate::pipeline::render::plain::PlainMap;
use crate::pipeline::render::{directives, verbs, xml};
use crate::plumbing::template::fill;
use crate::plumbing::xml::{WriteXml, written};
use serde_json::{Value, json};
use std::collections::BTreeMap;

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

/// A request with no verb that accepts this is led to the page for people. Every browser names it,
/// whereas `text/html` is also sent by Java's HTTP client.
pub const BROWSER_TYPE: &str = "application/xhtml";
/// Finds the verb in a query, however it is encoded. A link that was shared has other arguments,
/// such as `fbclid`, and still asks nothing.
pub const HAS_VERB: &str = "(?:^|&)(?:v|%76)(?:e|%65)(?:r|%72)(?:b|%62)(?:=|&|$)";

/// Raise it when the rules that were written before cannot serve all that a site may have.
pub const RULES_VERSION: u32 = 2;
pub const VERSION_HEADER: &str = "oai-static-rules";

/// What every template may use. Nothing here depends on records, sets or formats.
fn context(config: &Config) -> Value {
    let mut context = layout(config);
    if let (Some(context), Value::Object(more)) = (context.as_object_mut(), protocol(config)) {
        context.extend(more);
    }
    context
}

/// Where the site lies, and what its files are called.
fn layout(config: &Config) -> Value {
    let base_url = &config.base_url;
    let verbs: BTreeMap<_, _> = [Verb::Identify, Verb::ListMetadataFormats, Verb::ListSets]
        .map(|verb| (verb.name(), paths::verb(verb).in_data().to_owned()))
        .into();
    let public: BTreeMap<_, _> = paths::PUBLIC.map(|file| (file, paths::content_type(file))).into();
    let files: BTreeMap<_, _> =
        paths::FILE_KINDS.iter().map(|(name, kind)| (name.to_lowercase(), kind.pattern)).collect();
    let id_start = Identifier::local(&config.repository_identifier, "").ok();
    json!({
        "base_url": base_url.as_str(),
        "host": base_url.host(),
        "php": config.php,
        "path": base_url.decoded_path(),
        "encoded_path": base_url.path(),
        "site": paths::digest(base_url.path(), 8),
        "data": paths::DATA,
        "public": public,
        "page_address": base_url.page(),
        "catalogue": paths::CATALOGUE_FOLDER,
        "scans": {
            "folder": paths::SCANS_FOLDER,
            "name": paths::SCAN_NAME,
            "types": BTreeMap::from(MEDIA_TYPES),
        },
        "records": { "folder": format!("{}/", paths::RECORDS), "name": paths::IN_RECORDS },
        "text_types": BTreeMap::from(paths::TEXT_TYPES),
        "jobs": paths::JOBS_FOLDER,
        "browser_type": BROWSER_TYPE,
        "has_verb": HAS_VERB,
        "version": {
            "path": paths::RULES_VERSION,
            "header": VERSION_HEADER,
            "number": RULES_VERSION,
        },
        "id_start": id_start.as_ref().map_or("", Identifier::as_str),
        "plain_id": paths::PLAIN_ID,
        "files": files,
        "digits": {
            "item": paths::ITEM_DIGITS,
            "list": paths::LIST_DIGITS,
            "format": paths::FORMAT_DIGITS,
        },
        "verb_files": verbs,
    })
}

/// What a request may say, and the parts of which an answer is put together.
fn protocol(config: &Config) -> Value {
    let arguments: BTreeMap<_, _> = Argument::NAMED
        .iter()
        .map(|&(name, argument)| (name, grammar::value(argument, config.granularity)))
        .collect();
    let errors: BTreeMap<_, _> = ErrorCode::ALL
        .iter()
        .map(|&code| {
            (code.name(), json!({ "file": paths::error(code).in_data(), "xml": code.element() }))
        })
        .collect();
    // The first marks close any tag in which a file was cut short, so that lenient parsers see the
    // error.
    let failure = written(|xml| {
        let attributes = [("xmlns", NAMESPACE), ("code", "siteIncomplete")];
        xml.raw("\"\">").element_with(
            "error",
            &attributes,
            "A file of this site is missing or damaged.",
        )
    });
    json!({
        "errors": errors,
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
        "failure": failure,
    })
}

fn put_settings(config: &Config, plain: bool, out: &dyn Output) {
    out.put(SitePath::outside(paths::SETTINGS), &Settings::new(config, plain).text());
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
        out.put(SitePath::outside(path), &fill(path, template, &context));
    }
    for (file, template) in [
        (paths::NGINX_ENTRY, include_str!("nginx/entry.xml")),
        (paths::APACHE_ENTRY, include_str!("apache/entry.xml")),
        (paths::REQUEST, include_str!("request.xml")),
    ] {
        out.put(file.path(&[]), &fill("", template, &context));
    }
    if config.php {
        out.put(SitePath::outside(paths::PHP), &fill("", include_str!("php/index.php"), &context));
    }
    out.put(SitePath::outside("hosts/oai-edge.mjs"), include_str!("edge/oai-edge.mjs"));
    out.put(SitePath::outside("hosts/worker.mjs"), include_str!("edge/worker.mjs"));
    out.put(SitePath::outside("hosts/lambda.mjs"), include_str!("edge/lambda.mjs"));
}

pub fn plain(config: &Config, map: &PlainMap, out: &dyn Output, problems: &mut Vec<Problem>) {
    put_settings(config, true, out);
    out.put(
        SitePath::outside(paths::PLAIN_MAP),
        &serde_json::to_string_pretty(map).unwrap_or_default(),
    );
    let mut context = context(config);
    context["map"] = json!(map);
    out.put(
        SitePath::outside("hosts/caddy.conf"),
        &fill("", include_str!("plain/caddy.conf"), &context),
    );

    cloudfront::write(context, map, out, problems);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{Memory, config};

    fn rules(settings: &str) -> BTreeMap<String, String> {
        let out = Memory::default();
        with_directives(&config(settings), &out);
        out.0.into_inner().unwrap()
    }

    #[test]
    fn no_line_of_the_rules_is_too_long_to_read() {
        let rules = rules("");
        for name in ["hosts/nginx.conf", ".htaccess"] {
            assert_eq!(rules[name].lines().find(|line| line.len() > 160), None, "{name}");
        }
    }

    #[test]
    fn sets_formats_and_page_size_leave_the_rules_alone() {
        assert!(rules("") == rules("sets: {a: A}\nqualified_dc: true\npage_size: 7"));
    }
}
