//! Changes what an entry of `sources` does with one column, and leaves the others as they are.
//!
//! Columns can be public by their names alone, and a rule can take their place. So each change is
//! given the names of all the entry's `columns`, and ends by putting right what it did to those.

use super::children::Children;
use super::condition::Condition;
use super::field_path::FieldPath;
use super::form::Settings;
use super::group::Group;
use super::rule::{Lang, Rule};
use super::template::{Piece, Template};
use crate::model::term::{Recognised, Term, is_own_key};

impl Group {
    pub fn ignore(&mut self, name: &str) {
        if !self.ignores(name) {
            self.ignore.push(FieldPath::new(name, 0));
        }
    }

    /// That answers an offer of the column too.
    pub fn unignore(&mut self, name: &str) {
        if self.ignores(name) {
            self.stop_asking(name);
        }
        self.ignore.retain(|field| !field.is(name));
    }

    pub fn ask_later(&mut self, name: &str) {
        if !self.asks_about(name) {
            self.ask_about.push(FieldPath::new(name, 0));
        }
    }

    pub fn stop_asking(&mut self, name: &str) {
        self.ask_about.retain(|field| !field.is(name));
    }

    /// Gives these columns rules that say what their names do. Their values come before those of
    /// other rules in a record, as they did.
    pub fn write_out<'n>(&mut self, columns: impl IntoIterator<Item = (&'n str, Recognised<'n>)>) {
        let mut columns = Vec::from_iter(columns);
        columns.sort_by_key(|(_, known)| known.term);
        for same_term in columns.chunk_by(|a, b| a.1.term == b.1.term) {
            let rules = self.fields.of_mut(same_term[0].1.term);
            let mut new = Vec::new();
            for (name, known) in same_term {
                let lang = known.lang.map(|code| Lang::Code(code.into()));
                new.push(Rule { lang, ..Rule::field(name) });
            }
            new.retain(|rule| !rules.contains(rule));
            rules.splice(..0, new);
        }
    }

    /// Those of the columns that are public by their names, with what they are.
    pub fn public_by_name<'n>(&self, columns: &[&'n str]) -> Vec<(&'n str, Recognised<'n>)> {
        columns.iter().filter_map(|name| Some((*name, self.by_name(name)?))).collect()
    }

    /// From now on only rules give this term, even if it has none.
    fn replace_names_of(&mut self, term: Term) {
        for rule in self.fields.of_mut(term) {
            rule.add = false;
        }
    }

    /// Makes a change, and sees to it that no column becomes public or private by the way.
    fn changing(&mut self, columns: &[&str], change: impl FnOnce(&mut Self)) {
        let before = self.clone();
        change(self);
        for (name, known) in self.public_by_name(columns) {
            let was_so = before.by_name(name).is_some();
            if self.maps(name) && !(was_so && before.maps(name)) {
                self.replace_names_of(known.term);
            } else if !was_so {
                self.ignore(name);
            }
        }
        let mut displaced = before.public_by_name(columns);
        displaced.retain(|(name, _)| {
            self.by_name(name).is_none() && !self.maps(name) && !self.ignores(name)
        });
        self.write_out(displaced);
        for name in columns {
            let has_lost_its_use = before.names(name) && !self.names(name);
            if has_lost_its_use && self.by_name(name).is_none() && !is_own_key(name) {
                self.ignore(name);
            }
        }
    }

    /// The column's rule, whether it is in use or put aside. A column that shares a rule with
    /// others gets one of its own, which holds back what that does.
    fn own_rule(&self, name: &str) -> Rule {
        let all = self.publishing_rules().map(|(_, rule)| rule).chain(&self.when_public);
        let own =
            all.filter_map(|rule| rule.narrowed_to(name)).min_by_key(|rule| !rule.holds_back());
        Rule { add: false, ..own.unwrap_or_else(|| Rule::field(name)) }
    }

    fn unpublish(&mut self, name: &str) {
        self.when_public.retain(|rule| !rule.uses(name));
        self.fields.stop_using(name);
        self.defaults.stop_using(name);
    }

    /// The column keeps its rule's options, as far as they suit the term.
    pub fn publish(&mut self, name: &str, term: Term, columns: &[&str]) {
        let mut rule = self.own_rule(name);
        // Donors are told by their roles.
        if ![Term::Creator, Term::Contributor].contains(&term) && !rule.skips_donors {
            (rule.role, rule.roles_in_text) = (None, false);
        }
        if !term.is_file() {
            rule.base = None;
        }
        self.unignore(name);
        let is_as_named = self.by_name(name).is_some_and(|known| known.term == term);
        if is_as_named && !self.maps(name) && self.when_public.is_empty() {
            return;
        }
        // Without `add`, it would take the place of the columns that are public by their names.
        rule.add = !self.mapped_only && self.replacing(term).is_none();
        self.changing(columns, |entry| {
            entry.unpublish(name);
            entry.fields.of_mut(term).push(rule);
        });
    }

    /// Its values may still name, filter or group the records.
    pub fn keep_private(&mut self, name: &str, columns: &[&str]) {
        let rule = self.own_rule(name);
        self.changing(columns, |entry| {
            entry.unpublish(name);
            if rule.holds_back() {
                entry.when_public.push(rule);
            }
            if entry.by_name(name).is_some() {
                entry.ignore(name);
            }
        });
    }

    /// Changes each rule under `fields` that uses the column, which first gets one if it has none.
    pub fn change_rules(&mut self, name: &str, columns: &[&str], change: impl Fn(&mut Rule)) {
        self.changing(columns, |entry| {
            if let Some(own) = entry.by_name(name) {
                // With the others of its element, so that their values keep their order.
                let mut namesakes = entry.public_by_name(columns);
                namesakes.retain(|(_, known)| known.term.broadest() == own.term.broadest());
                entry.write_out(namesakes);
            }
            for rule in entry.fields.all_rules_mut().filter(|rule| rule.uses(name)) {
                change(rule);
            }
        });
    }

    pub fn stop_filtering_by(&mut self, name: &str) {
        self.skip_if.retain(|condition| !condition.field.is(name));
        self.only_if.retain(|condition| !condition.field.is(name));
    }

    /// The public values are listed, so that a value which appears later keeps its row private. An
    /// empty one stands for an empty cell.
    pub fn publish_only(&mut self, name: &str, values: &[impl AsRef<str>]) {
        self.stop_filtering_by(name);
        self.stop_asking(name);
        // A list without values would let every filled row through.
        let condition = if values.is_empty() {
            Condition::among(name, ["(no row)"])
        } else {
            Condition::among(name, values)
        };
        self.only_if.push(condition);
    }

    /// Takes the ids from this column. A prefix that keeps them apart from another table's stays.
    pub fn name_rows_by(&mut self, name: &str, columns: &[&str]) {
        self.changing(columns, |entry| {
            let old = match &entry.id[..] {
                [rule] if rule.fields().count() == 1 && rule.to_node().text().is_some() => {
                    rule.first_field().map(|field| field.name.clone())
                }
                _ => None,
            };
            // A template cannot hold a name that has braces.
            match old {
                Some(old) if !name.contains(['{', '}']) => entry.id[0].rename(&old, name),
                _ => entry.id = vec![Rule::field(name)],
            }
        });
    }

    /// A row in which this column is filled is a page of the row with that id.
    pub fn take_parents_from(&mut self, name: &str) {
        // The parent's id has the prefix that all ids have.
        let mut rule = Rule::field(name);
        if let [id] = &self.id[..]
            && let [field] = Vec::from_iter(id.fields())[..]
            && !name.contains(['{', '}'])
        {
            rule = id.clone();
            rule.rename(&field.name, name);
        }
        self.children = Children { parent: vec![rule], ..Children::default() };
    }

    /// Puts a text before each id. It fails if a rule for them is more than a template.
    pub fn with_prefixed_ids(&self, prefix: &str) -> Option<Self> {
        let mut entry = self.clone();
        if entry.id.is_empty() {
            entry.id.push(Rule::field("id"));
        }
        for rule in entry.id.iter_mut().chain(&mut entry.children.parent) {
            let template = rule.template().filter(|own| *rule == Rule::from((*own).clone()))?;
            let pieces = [&[Piece::Text(format!("{prefix}-"))], &template.0[..]].concat();
            *rule = Template::parse(&Template(pieces).typed(), 0).ok()?.into();
        }
        Some(entry)
    }

    /// The column that was called `old` is now the one called `new`.
    pub fn follow_renamed(&mut self, old: &str, new: &str) {
        self.unignore(new);
        self.rename(old, new);
    }

    /// For a column that is gone for good. A rule that it guarded goes too, since nothing tells
    /// any more which of that rule's values are public.
    pub fn forget(&mut self, name: &str, columns: &[&str]) {
        self.changing(columns, |entry| {
            entry.stop_using(name);
            entry.stop_filtering_by(name);
            entry.harmless.retain(|condition| !condition.field.is(name));
            entry.children.forget_tests_of(name);
            entry.when_public.retain(|rule| !rule.tests(name));
            for mappings in [&mut entry.fields, &mut entry.defaults] {
                mappings.reduce(|rules| rules.retain(|rule| !rule.tests(name)));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{config, on_one_line};

    fn changed(settings: &str, change: impl FnOnce(&mut Group)) -> String {
        let mut entry = config(&format!("sources: [{{files: a, {settings}}}]")).sources.remove(0);
        change(&mut entry);
        on_one_line(&entry.written()).replace("{files: a, ", "{")
    }

    #[test]
    fn a_field_that_is_gone_takes_the_rules_that_need_it() {
        let entry = "sets: A, only_if: [{a: [x]}, b], fields: {title: a, type: {text: a}, date: \
            {from: a, to: b}, creator: [{first: ['{a}, {b}', b]}, {field: c, role: '{a}'}], \
            contributor: {field: d, role: '{a}', donors: skip}, subject: {field: e, skip_if: a}}";
        assert_eq!(
            changed(entry, |entry| entry.forget("a", &["b", "c", "d", "e", "title"])),
            "{sets: none, only_if: b, fields: {type: {text: a}, date: b, creator: [{first: [b]}, \
             c]}, ignore: [title, d, e]}"
        );
    }

    #[test]
    fn a_fixed_value_is_not_renamed() {
        let entry = "skip_if: a, id: 'x-{a}', sets: [a], fields: {creator: {field: a, role: a}}";
        assert_eq!(
            changed(entry, |entry| entry.follow_renamed("a", "b")),
            r#"{skip_if: b, id: "x-{b}", sets: [a], fields: {creator: {field: b, role: a}}}"#
        );
    }

    #[test]
    fn a_column_s_new_option_leaves_the_others_public() {
        let columns = ["title", "date", "dcterms:created", "subject"];
        let split = |rule: &mut Rule| rule.separator = Some("/".into());
        assert_eq!(
            changed("", |entry| entry.change_rules("date", &columns, split)),
            r#"{fields: {date: {field: date, separator: "/"}, dcterms:created: dcterms:created}}"#
        );
    }

    #[test]
    fn a_column_with_another_term_is_no_longer_public_by_its_name() {
        let moved =
            changed("", |entry| entry.publish("subject", Term::Title, &["title", "subject"]));
        assert_eq!(moved, "{fields: {title: {field: subject, add: true}, subject: []}}");
    }

    #[test]
    fn a_column_whose_place_a_rule_took_stays_private_without_it() {
        let entry = "fields: {title: Caption}";
        let private = changed(entry, |entry| entry.keep_private("Caption", &["title", "Caption"]));
        assert_eq!(private, "{ignore: [title, Caption]}");
    }
}
