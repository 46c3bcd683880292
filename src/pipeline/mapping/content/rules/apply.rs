//! Evaluates field names and templates on a row.

use super::address::{self, AddressTemplate};
use super::extract::Extraction;
use super::found::{Found, Uneven};
use super::split;
use crate::model::config::{Lang, LookUp, Piece, Rule, Source, Template};
use crate::model::limits;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::row::Row;
use crate::model::values::{Part, name_and_role};
use crate::pipeline::mapping::access::filters;
use crate::pipeline::mapping::fields::find::texts;
use crate::pipeline::mapping::fields::placeholders;
use crate::pipeline::mapping::tables::{Entry, LookUpTables, Table};
use crate::plumbing::pattern::pattern;
use std::borrow::Cow;

/// The rule's values for this row. A template with an empty placeholder has none.
pub fn apply<'r>(
    rule: &'r Rule,
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    if rule.skip_if.iter().any(|test| filters::skips(test, &texts(row, &test.field.name))) {
        return Vec::new();
    }
    let how = how.under(rule);
    let mut results = match &rule.source {
        Source::Template(own) => template(own, rule, row, how, problems),
        Source::Span(ends) => span(ends, row, how, problems),
        Source::Hash(parts) => Vec::from_iter(hash(parts, row, how, problems)),
        Source::First(rules) => first(rules, row, how, problems),
    };
    for found in &mut results {
        found.text = rule.rewritten(std::mem::take(&mut found.text));
    }
    results.retain(|found| !found.text.is_empty());
    if rule.rewrites() {
        let name = rule.first_field().map_or("", |field| &field.name);
        let listed = how.group.placeholders.as_deref();
        for found in &results {
            problems.extend(
                placeholders::complaint(listed, name, &found.text)
                    .map(|one| one.on_line(found.line)),
            );
        }
    }
    if rule.roles_in_text {
        results = results.iter().flat_map(names_with_roles).collect();
    }
    if let Some(look_up) = &rule.look_up {
        results =
            results.iter().flat_map(|key| looked_up(how.tables, look_up, key, problems)).collect();
    }
    if let Some(base) = &rule.base {
        for found in &mut results {
            found.text = address::under(base, &found.text).into();
        }
    }
    let lang = match &rule.lang {
        Some(Lang::Code(code)) => Some(&**code),
        Some(Lang::Field(field)) => texts(row, &field.name).first().copied(),
        None => None,
    };
    for found in &mut results {
        found.lang = lang.or(found.lang);
    }
    qualify(&mut results, rule, row, how.beside(), problems);
    if rule.skips_donors {
        results.retain(|found| found.role.as_deref().map(Part::of) != Some(Part::Giver));
    }
    results
}

/// The values of the first rule that has any. Where a bare template lacks a part for some members
/// of a list, as "{surname}, {given}" does for Homer, the next rules give those.
fn first<'r>(
    rules: &'r [Rule],
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut all = Vec::<Found>::new();
    for rule in rules {
        let mut own = Vec::new();
        let mut values = apply(rule, row, how, &mut own);
        problems
            .extend(own.into_iter().filter(|one| one.is_error() || one.kind != Topic::UnevenLists));
        values.retain(|new| all.iter().all(|old| old.is_neighbour_of(new)));
        all.append(&mut values);
        let is_bare_template =
            || how.term.is_some() && rule.fields().count() > 1 && !rule.holds_back();
        let may_lack_some = all.iter().all(Found::is_one_of_several) && is_bare_template();
        if !all.is_empty() && !may_lack_some {
            break;
        }
    }
    if rules.len() > 1 && all.iter().all(Found::is_one_of_several) {
        all.sort_by_key(Found::position);
    }
    all
}

fn template<'r>(
    template: &'r Template,
    rule: &'r Rule,
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut results = vec![Found::fixed("", row.line)];
    // An id is never encoded: that would change it.
    let is_encoded = how.term.is_some() && !rule.keeps_reserved;
    let mut address = if is_encoded { AddressTemplate::of(template) } else { None };
    for piece in &template.0 {
        let parts = match piece {
            Piece::Text(text) => {
                if let Some(address) = &mut address {
                    address.pass(text);
                }
                vec![Found::fixed(text, 0)]
            }
            Piece::Field(field) => {
                let mut parts = how.of_field(row, &field.name, problems);
                if let Some(address) = &address {
                    for part in &mut parts {
                        part.text = address.encoded(&part.text).into();
                    }
                }
                parts
            }
        };
        let longer = continued(&results, &parts, rule);
        // A member of a list that lacks this part is lost, though others have it.
        if longer.as_ref().is_ok_and(|longer| longer.len() < results.len()) && !parts.is_empty() {
            problems.push(incomplete(rule).on_line(row.line));
        }
        results = longer.unwrap_or_else(|problem| {
            problems.push(problem.on_line(row.line));
            Vec::new()
        });
    }
    results
}

/// A code that is the same for the same values, and does not show them. Identifiers are made of it,
/// so it must never be worked out in another way.
fn hash<'r>(
    parts: &[Rule],
    row: &Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Option<Found<'r>> {
    let mut all = Vec::new();
    for part in parts {
        let values = apply(part, row, how.unsplit(), problems);
        all.push(values.into_iter().map(|found| found.text).collect::<Vec<_>>().join("\u{1f}"));
    }
    if all.iter().all(String::is_empty) {
        return None;
    }
    let mut found = Found::fixed("", row.line);
    found.text = blake3::hash(all.join("\u{1e}").as_bytes()).to_hex()[..12].to_owned().into();
    Some(found)
}

/// A start alone is the whole date, since sheets leave the end empty for a single year.
fn span<'r>(
    [from, to]: &'r [Rule; 2],
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let (mut dates, mut ends) = (apply(from, row, how, problems), apply(to, row, how, problems));
    for start in &mut dates {
        let Some(position) = ends.iter().position(|end| matches!(start.goes_with(end), Ok(true)))
        else {
            continue;
        };
        let end = ends.remove(position).text;
        let is_iso = |text: &str| pattern!(r"^[0-9]{4}(?:-[0-9]{2}){0,2}$").is_match(text);
        if end != start.text {
            let mark = if is_iso(&start.text) && is_iso(&end) { "/" } else { " - " };
            start.text = [&*start.text, mark, &end].concat().into();
        }
    }
    for mut end in ends {
        end.text = format!("../{}", end.text).into();
        dates.push(end);
    }
    dates
}

fn looked_up<'r>(
    tables: &LookUpTables,
    look_up: &LookUp,
    key: &Found<'r>,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    // A table that could not be read has its own error.
    let Some(Table(rows)) = tables.get(look_up) else { return Vec::new() };
    let Some(values) = rows.get(&*key.text) else {
        let cause =
            format!("{} has no row with this value as its {}", look_up.file, quoted(&look_up.key));
        let fix = "Mend the key here, or add the row there. A row with only a key gives no value.";
        problems.push(Problem::error(Topic::LookUp, cause, fix).on_line(key.line));
        return Vec::new();
    };
    let found = |Entry { text, authority, row }: &Entry| {
        let mut found = key.clone();
        (found.text, found.authority) = (text.clone().into(), authority.clone().map(Cow::from));
        found.taken_from = Some(row.clone().into());
        found
    };
    values.iter().map(found).collect()
}

fn names_with_roles<'r>(found: &Found<'r>) -> Vec<Found<'r>> {
    let parts = split::split_after_roles(&found.text).into_iter().filter(|part| !part.is_empty());
    let person = |part: &str| {
        let mut person = found.clone();
        let (name, role) = name_and_role(part).unzip();
        person.text = name.unwrap_or(part).to_owned().into();
        person.role = role.map(|role| role.to_owned().into()).or(person.role);
        person
    };
    parts.map(person).collect()
}

/// Gives each value the role and the URI that stand at its position.
fn qualify<'r>(
    results: &mut [Found<'r>],
    rule: &'r Rule,
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) {
    // One role may be that of several people, but one URI cannot.
    let mut partners = |inner: &'r Option<Box<Rule>>, how, may_be_shared: bool| {
        let offered =
            inner.as_ref().map(|inner| apply(inner, row, how, problems)).unwrap_or_default();
        let partner = |found: &Found| {
            let mut fitting = Vec::new();
            for other in &offered {
                if !may_be_shared && results.len() > 1 && !other.is_one_of_several() {
                    return Err(Uneven(results.len(), 1));
                }
                if found.goes_with(other)? {
                    fitting.push(other.text.clone());
                }
            }
            Ok(fitting.into_iter().next())
        };
        results.iter().map(partner).collect::<Result<Vec<_>, _>>().unwrap_or_else(|lengths| {
            problems.push(uneven(rule, &lengths).on_line(row.line));
            Vec::new()
        })
    };
    if rule.role.is_none() && rule.uri.is_none() {
        return;
    }
    let (roles, uris) =
        (partners(&rule.role, how, true), partners(&rule.uri, how.for_links(), false));
    for (found, role) in results.iter_mut().zip(roles) {
        found.role = role.or(found.role.take());
    }
    for (found, uri) in results.iter_mut().zip(uris) {
        found.authority = uri.or(found.authority.take());
    }
}

/// Each beginning, followed by each part that goes with it.
fn continued<'r>(
    beginnings: &[Found<'r>],
    parts: &[Found<'r>],
    rule: &Rule,
) -> Result<Vec<Found<'r>>, Problem> {
    let too_many = || {
        let cause = format!(
            "one mapping gives this record more than the limit of {} values",
            limits::TEMPLATE_VALUES
        );
        Problem::error(Topic::Limit, cause, "Map each list by itself.")
    };
    if parts.len() > limits::TEMPLATE_VALUES {
        return Err(too_many());
    }
    let mut longer = Vec::new();
    for beginning in beginnings {
        for part in parts {
            if beginning.goes_with(part).map_err(|lengths| uneven(rule, &lengths))? {
                longer.push(beginning.followed_by(part));
            }
        }
        if longer.len() > limits::TEMPLATE_VALUES {
            return Err(too_many());
        }
    }
    Ok(longer)
}

fn incomplete(rule: &Rule) -> Problem {
    let names: Vec<_> = rule.fields().map(|field| quoted(&field.name)).collect();
    let cause =
        format!("a member of the list lacks one of {}, and gives no value", names.join(" and "));
    let fix = "Keys that belong together stand in one member, with one dash. For members that lack \
        one, add a rule, as in `{first: [\"{a}, {b}\", a]}`.";
    Problem::warning(Topic::UnevenLists, cause, fix)
}

fn uneven(rule: &Rule, Uneven(first, second): &Uneven) -> Problem {
    let names: Vec<_> = rule.fields().map(|field| quoted(&field.name)).collect();
    let cause = format!(
        "{} differ in length ({first} and {second} values), so they cannot be paired",
        names.join(" and ")
    );
    let fix = "Give them equally many values, with an empty one for each that is missing, or map \
               each by itself.";
    Problem::error(Topic::UnevenLists, cause, fix)
}

#[cfg(test)]
mod tests {

    use super::*;

    use crate::model::term::Term;

    use crate::support::parse_yaml;

    fn values_of(rule: &str, record: &str) -> Vec<String> {
        let mut problems = Vec::new();
        let rule = Rule::from_node(&parse_yaml(rule), &mut problems);
        let row = Row { fields: parse_yaml(record).fields().to_vec(), ..Row::default() };
        let qualified = |value: Found| {
            [Some(value.text), value.role, value.authority]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("|")
        };
        let found: Vec<_> = crate::support::with_scope("separator: ;", |scope| {
            let how = Extraction::new(Some(Term::Identifier), scope);
            apply(&rule, &row, how, &mut problems).into_iter().map(qualified).collect()
        });
        let headings = problems.iter().map(|problem| problem.kind.heading().to_owned());
        found.into_iter().chain(headings).collect()
    }

    #[test]
    fn placeholders_in_one_list_go_together() {
        let record = "by: [{last: A, first: a}, {last: B}, {last: C, first: c}]";
        assert_eq!(values_of("'{by.last}, {by.first}'", record), ["A, a", "C, c", "uneven lists"]);
        let whole = "{first: ['{by.last}, {by.first}', by.last, by.first]}";
        assert_eq!(values_of(whole, record), ["A, a", "B", "C, c"]);
        assert_eq!(values_of("'{in.name} {in.part}'", "in: [name: A, part: 5]"), ["uneven lists"]);
    }

    #[test]
    fn cells_of_equal_length_are_read_side_by_side() {
        assert_eq!(values_of("'{x} {y} {z}'", "{x: A;B, y: a;b, z: 1}"), ["A a 1", "B b 1"]);
    }

    #[test]
    fn lists_stay_in_step_past_an_empty_value() {
        assert_eq!(values_of("'{x} {y}'", "{x: A;;C, y: [a, b, c]}"), ["A a", "C c"]);
        assert_eq!(
            values_of("'{x} {y} {z}'", "{x: [A, B], y: [a, b], z: 1;2}"),
            ["A a 1", "B b 2"]
        );
    }

    #[test]
    fn uneven_lists_invent_nothing() {
        for record in ["{x: A;B, y: a;b;c}", "{x: [A, B], y: [a, b, c]}", "{x: A, X: B, y: a;b;c}"]
        {
            assert_eq!(values_of("'{x} {y}'", record), ["uneven lists"]);
        }
        let nested = "by: [{name: A, at: [x, y]}, {name: B, at: [z]}]";
        assert_eq!(values_of("'{by.name} {by.at}'", nested), ["A x", "A y", "B z"]);
    }

    #[test]
    fn a_star_may_stand_anywhere() {
        let rule = "{field: x, replace: {'c.*': '*~', 'Before *': '../*', '*er Jahre': '*s'}}";
        assert_eq!(
            values_of(rule, "x: c.1900;Before 1950;1920er Jahre"),
            ["1900~", "../1950", "1920s"]
        );
        assert_eq!(values_of("{field: x, replace: {a: 'b*'}}", "x: a"), ["b*", "setting"]);
    }

    #[test]
    fn the_first_field_with_a_value_counts() {
        assert_eq!(
            values_of("{first: [a, b, c], separator: ','}", "{a: ' ', b: '1,2', c: 3}"),
            ["1", "2"]
        );
    }

    #[test]
    fn regular_expressions_apply_in_turn() {
        let rule = r"{field: x, replace_regex: {'^(\w+) (\w+)$': '$2, \1x', 'x$': ''}}";
        assert_eq!(values_of(rule, "x: Ann Doe"), ["Doe, Ann"]);
        assert_eq!(
            values_of("{field: x, replace_regex: {'(': a, b: $1}}", "x: c"),
            ["c", "setting", "setting"]
        );
    }

    #[test]
    fn a_role_and_a_uri_stay_with_their_name() {
        let rule = "{field: x, role: scribe, uri: 'https://x.org/{y}'}";
        assert_eq!(values_of(rule, "{x: A;B, y: ;2}"), ["A|scribe", "B|scribe|https://x.org/2"]);
        assert_eq!(values_of(rule, "{x: A;B, y: 2}"), ["A|scribe", "B|scribe", "uneven lists"]);
        assert_eq!(values_of("{field: x, role: '{y}'}", "{x: A;B, y: a;b}"), ["A|a", "B|b"]);
    }

    #[test]
    fn a_placeholder_in_an_address_is_encoded_for_its_place() {
        assert_eq!(
            values_of("'https://x.org/{x}?q={x}'", "x: ü a/b&c#"),
            ["https://x.org/%C3%BC%20a/b&c%23?q=%C3%BC%20a/b%26c%23"]
        );
        assert_eq!(
            values_of("'https://x.org{x}'", "x: /a%20b c?d=5%"),
            ["https://x.org/a%20b%20c?d=5%25"]
        );
        assert_eq!(
            values_of("{field: 'https://x.org/{x}', encode: false}", "x: a?b"),
            ["https://x.org/a?b"]
        );
    }

    #[test]
    fn a_base_goes_only_before_what_is_no_address() {
        assert_eq!(
            values_of("{field: x, base: 'https://x.org/a/'}", "x: /b c.jpg;d\\e#;https://y.org/f"),
            ["https://x.org/a/b%20c.jpg", "https://x.org/a/d/e%23", "https://y.org/f"]
        );
    }

    #[test]
    fn a_hash_stays_the_same_and_tells_its_fields_apart() {
        let of = |record| values_of("{hash: [x, y]}", record);
        assert_eq!(of("{x: Mill, y: 1900}"), ["86c65d4ab0e4"]);
        assert_ne!(of("{x: Mill}"), of("{y: Mill}"));
        assert!(of("{z: Mill}").is_empty());
    }

    #[test]
    fn a_brace_that_is_text_is_written_twice() {
        assert_eq!(values_of("'a {{b}}'", "{'a {b}': c}"), ["c"]);
        assert_eq!(values_of("'{{{a}}}'", "{a: c}"), ["{c}"]);
        assert_eq!(values_of("'{a} {'", "{a: c}"), ["setting"]);
    }

    #[test]
    fn a_key_may_hold_dots_and_any_letter_case() {
        assert_eq!(values_of("dc.title", "{DC.Title: A, dc: {title: B}, dct: C}"), ["A", "B"]);
    }

    #[test]
    fn an_empty_placeholder_gives_no_value() {
        assert!(values_of("'Part of {parent}'", "{parent: ' '}").is_empty());
    }

    #[test]
    fn the_first_replacement_that_fits_counts() {
        let rule = "{field: x, replace: {a: whole, 'a*': 'A*', 'b*': B, c: ''}}";
        assert_eq!(values_of(rule, "x: a;ab;bc;c;d"), ["whole", "Ab", "B", "d"]);
    }

    #[test]
    fn a_pattern_splits_and_its_group_stays() {
        assert_eq!(
            values_of("{field: x, separator_regex: '[/;]| und '}", "x: a/b und c"),
            ["a", "b", "c"]
        );
        assert_eq!(
            values_of(r"{field: x, separator_regex: '(\.),'}", "x: Doe, J., Roe, K."),
            ["Doe, J.", "Roe, K."]
        );
    }

    #[test]
    fn a_text_gives_names_with_their_roles() {
        let record = "x: Leeu, G. (printer), Bos, A. (1850-1900), Sr. (engraver); \
            relators:pht:person:Doe; Roe, J. (John)";
        assert_eq!(
            values_of("{field: x, roles_in_text: true}", record),
            ["Leeu, G.|printer", "Bos, A. (1850-1900), Sr.|engraver", "Doe|pht", "Roe, J. (John)"]
        );
    }

    #[test]
    fn either_end_of_a_date_may_be_empty() {
        for (record, meant) in [
            ("{a: 1860, b: 1900}", "1860/1900"),
            ("{a: 1877, b: ''}", "1877"),
            ("{a: 1877, b: 1877}", "1877"),
            ("{b: 1900}", "../1900"),
            ("{a: May 1860, b: 1900}", "May 1860 - 1900"),
            ("{a: 1850;;1870, b: ;1865;1875}", "1850 1870/1875 ../1865"),
        ] {
            assert_eq!(values_of("{from: a, to: b}", record).join(" "), meant);
        }
    }

    #[test]
    fn what_a_program_writes_for_no_value_needs_a_decision() {
        assert_eq!(values_of("x", "x: a;#BEZUG!").last().unwrap(), "placeholder value");
        assert_eq!(values_of("{field: x, replace: {NULL: ''}}", "x: a;NULL"), ["a"]);
    }
}
