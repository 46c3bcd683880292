//! The CloudFront Function for a `--plain` site. It must hold the site's map in 10 KB.

use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::{Output, SitePath};
use crate::pipeline::render::plain::PlainMap;
use crate::plumbing::template::fill;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MOST_BYTES: usize = 10_000;

/// Each datestamp stands once, and the lists refer to it by position.
fn compact(map: &PlainMap) -> Value {
    let stamps: BTreeSet<_> = map.lists.values().flat_map(|list| &list.stamps).collect();
    let stamps: Vec<_> = stamps.into_iter().collect();
    let positions = |some: &[Datestamp]| -> Vec<_> {
        some.iter().filter_map(|stamp| stamps.binary_search(&stamp).ok()).collect()
    };
    let lists = map.lists.iter().map(|(selector, list)| {
        if list.ends == list.stamps {
            (selector, json!([positions(&list.stamps)]))
        } else {
            (selector, json!([positions(&list.stamps), positions(&list.ends)]))
        }
    });
    json!({
        "stamps": stamps.iter().map(|stamp| stamp.digits()).collect::<Vec<_>>(),
        "lists": lists.collect::<BTreeMap<_, _>>(),
        "items": map.items.values().map(|name| &name[..6]).collect::<Vec<_>>().join(" "),
    })
}

pub fn write(mut context: Value, map: &PlainMap, out: &dyn Output, problems: &mut Vec<Problem>) {
    context["compact"] = compact(map);
    let mut function = fill("", include_str!("plain/cloudfront-function.js.jinja"), &context);
    if function.len() > MOST_BYTES {
        // Its indentation and type annotations give way to the map.
        let code = function
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with(['*', '/']) || line.starts_with("//"));
        function = code.flat_map(|line| [line, "\n"]).collect();
    }
    if function.len() <= MOST_BYTES {
        return out.put(SitePath::outside("hosts/cloudfront-function.js"), &function);
    }
    let cause = format!(
        "the CloudFront Function would take {} bytes, over its limit of 10 KB, and is not written",
        function.len()
    );
    let fix = "On CloudFront, build without --plain and use Lambda@Edge. Caddy is not affected.";
    problems.push(Problem::warning(Topic::TooLargeForCloudFront, cause, fix));
}
