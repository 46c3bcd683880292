//! Years of edits, builds and deploys gone right and wrong. Every mirror must end equal to the
//! source.

mod harvester;
mod host;
mod mishaps;

use crate::model::config::BaseUrl;
use crate::model::protocol::{Datestamp, Granularity, Identifier};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::imported::Imported;
use crate::pipeline::ledger::{Approval, Version};
use crate::pipeline::run::{Build, Options, Publishing, Setup};
use crate::pipeline::sources::IMPORT_NOTES;
use crate::pipeline::store::{Built, Folder, Origin, Store};
use crate::plumbing::progress::Silent;
use crate::respond::Endpoint;
use harvester::{Harvester, Resumes};
use host::{Host, State};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempdir};

const SETS: [&str; 3] = ["a", "a:b", "c"];
const TIMELINES: usize = 17;
const DAY: u64 = 86_400;
const FOR_EVER: usize = usize::MAX;

struct World {
    host: Host,
    /// Each live record's title and set.
    source: BTreeMap<String, (String, &'static str)>,
    /// Those that have been outside the set `a`, of which a harvester of that set may keep an old
    /// version.
    outside: BTreeSet<String>,
}

/// All of one length, so that a size tells nothing.
fn recording(title: &str) -> Vec<u8> {
    format!("ID3{title:20}").into()
}

impl World {
    /// Names come from a small range, so that deleted records come back.
    fn edit(&mut self, edits: usize) {
        let rng = &mut self.host.state().rng;
        for _ in 0..edits {
            let (name, title, set) = (
                format!("oai:x.example.org:r{}", rng.usize(..30)),
                format!("t{}", rng.u8(..3)),
                SETS[rng.usize(..3)],
            );
            match (self.source.get_mut(&name), rng.u8(..4)) {
                (None, _) => drop(self.source.insert(name.clone(), (title, set))),
                (Some(_), 0) => drop(self.source.remove(&name)),
                (Some(record), 1) => record.1 = set,
                (Some(record), _) => record.0 = title,
            }
            self.outside.extend(
                self.source.get(&name).filter(|record| record.1 == "c").map(|_| name.clone()),
            );
        }
    }

    /// The ids of the records that have a scan, which changes with their titles.
    fn with_scans(&self) -> impl Iterator<Item = (&str, &str)> {
        let each = self
            .source
            .iter()
            .map(|(name, (title, _))| (name.rsplit(':').next().unwrap(), &**title));
        each.filter(|(id, _)| id.ends_with(['1', '2', '3']))
    }

    /// The host has the scan of each live record, and no other.
    fn assert_scans_are_right(&self) {
        let path = |id| paths::scans_of(&Identifier::local("x.example.org", id).unwrap()) + "1.mp3";
        let wanted: BTreeMap<_, _> =
            self.with_scans().map(|(id, title)| (path(id), recording(title))).collect();
        let files = self.host.state().files.clone().into_iter();
        let there: BTreeMap<_, _> = files.filter(|(path, _)| path.contains("scans")).collect();
        assert_eq!(there, wanted);
    }

    fn checkout(&self) -> (TempDir, Options) {
        let (source, state) = (tempdir().unwrap(), self.host.state());
        let unit = Granularity::NAMED[state.unit as usize].0;
        let config = format!(
            "name: X\nbase_url: https://x.example.org/oai\nadmin_email: \
             ab@example.org\npage_size: 3\ngranularity: {unit}\nsets: {{a: A}}"
        );
        // A plain site has more files to copy. The budget is small, so that windows are widened.
        let config = config + "\nscans: {folder: scans}";
        let for_plain = if state.plain { "\ndeploy_window: 1h\nplain_budget: 300" } else { "" };
        fs::write(source.path().join("oai-static.yaml"), config + for_plain).unwrap();
        let records = self.source.iter().map(|(name, (title, set))| {
            format!("- {{oai_identifier: '{name}', title: {title}, sets: '{set}'}}\n")
        });
        fs::write(source.path().join("records.yaml"), records.collect::<String>()).unwrap();
        fs::create_dir(source.path().join("scans")).unwrap();
        fs::write(source.path().join("scans/of nobody.mp3"), recording("")).unwrap();
        for (id, title) in self.with_scans() {
            fs::write(source.path().join(format!("scans/{id}.mp3")), recording(title)).unwrap();
        }
        let options = Options {
            source: source.path().into(),
            first_build: state.files.is_empty(),
            approval: Approval { ask: Some(|_| true), ..Approval::default() },
            plain: state.plain,
            ..Options::default()
        };
        (source, options)
    }

    /// From a fresh checkout into a fresh folder, following `previous` or else the host.
    fn build(&self, previous: Option<&Path>) -> TempDir {
        self.build_with(previous, |_| ())
    }

    fn build_with(&self, previous: Option<&Path>, adjust: impl Fn(&mut Options)) -> TempDir {
        let ((_source, mut options), fetched, out) =
            (self.checkout(), tempdir().unwrap(), tempdir().unwrap());
        let state = self.host.state();
        for (name, bytes) in state.files.iter().filter(|(name, _)| paths::is_ledger(name)) {
            fs::write(fetched.path().join(name), bytes).unwrap();
        }
        options.previous = Some(previous.unwrap_or(fetched.path()).display().to_string());
        options.out = out.path().into();
        adjust(&mut options);
        Build::prepare(&options, &Silent)
            .unwrap()
            .run(&options, state.runner_clock(), &Silent)
            .unwrap();
        // A deploy takes the ledger's time for the build's.
        let built = std::time::UNIX_EPOCH + state.now.since(std::time::UNIX_EPOCH.into());
        let ledger = fs::File::options().write(true).open(out.path().join(paths::LEDGER));
        ledger.unwrap().set_modified(built).unwrap();
        out
    }

    /// All but the ledger, which stays pending. Then harvesters call.
    fn copy_all(&self, site: &TempDir) {
        let mut state = self.host.state();
        let read = |path: &str| fs::read(site.path().join(path)).unwrap();
        state.files.insert(paths::PENDING.into(), read(paths::LEDGER));
        for file in Built::open(&Folder::new(site.path())).unwrap().ledger.files {
            state.files.insert(file.path.clone(), read(&file.path));
        }
        state.pass(300, 30);
    }

    /// A first build of what an import of the host fetched, and of the edits made since.
    fn build_migration(&self) -> TempDir {
        let fetched = self.host.history().unwrap().ledger.unwrap().versions;
        let (mut records, mut notes) = (BTreeMap::new(), String::new());
        for (name, (title, set)) in &self.source {
            records.insert(name.as_str(), format!("title: {title}, sets: '{set}'"));
        }
        for Version { identifier, prefix, hash, datestamp, sets, .. } in &fetched {
            if hash.is_none() {
                let deletion = format!("deleted: true, sets: '{}'", sets[0].as_str());
                records.entry(identifier.as_str()).or_insert(deletion);
            }
            let with_stamp = |fields: &mut String| *fields += &format!(", datestamp: {datestamp}");
            records.entry(identifier.as_str()).and_modify(with_stamp);
            let (identifier, format, sets) = (identifier.clone(), prefix.clone(), sets.clone());
            let note = Imported { identifier, format, sets, hash: *hash, fetched: 0, saved: 0 };
            notes += &format!("{}\n", serde_json::json!(note));
        }
        let row = |(name, fields)| format!("- {{oai_identifier: '{name}', {fields}}}\n");
        let records: String = records.into_iter().map(row).collect();
        self.build_with(None, |options| {
            fs::write(options.source.join("records.yaml"), &records).unwrap();
            fs::write(options.source.join(IMPORT_NOTES), &notes).unwrap();
            options.previous = None;
        })
    }

    /// Deploys to an empty host, which takes the old one's place only if that succeeds.
    fn move_to_empty_host(&self, site: &TempDir) -> Result<(), String> {
        let files = std::mem::take(&mut self.host.state().files);
        let endpoint = self.host.state().endpoint.take();
        self.deploy(site, FOR_EVER, 0).inspect_err(|_| {
            let mut state = self.host.state();
            (state.files, state.endpoint) = (files, endpoint);
        })
    }

    fn build_in(&self, unit: Granularity) -> TempDir {
        let served = std::mem::replace(&mut self.host.state().unit, unit);
        let site = self.build(None);
        self.host.state().unit = served;
        site
    }

    /// The command of that name. Gives how often it had to begin anew.
    fn publish_directly(&self, changes_until_death: usize, seconds_a_change: u64) -> Option<usize> {
        let (_source, options) = self.checkout();
        self.host.state().changes_until_death = changes_until_death;
        self.host.state().seconds_a_change = seconds_a_change;
        self.publish_with(options)
    }

    fn publish_with(&self, options: Options) -> Option<usize> {
        self.publish_through(&self.host, options, false)
    }

    fn publish_through(&self, store: &dyn Store, options: Options, repair: bool) -> Option<usize> {
        let sources = Setup::load(&options).unwrap().read_sources(&options, &Silent);
        let clock = &|| self.host.state().runner_clock();
        let publishing = Publishing {
            options: &options,
            repair,
            allow_new_base_url: false,
            clock,
            progress: &Silent,
        };
        let found = (store.history().unwrap(), store.list().unwrap());
        let published = publishing.to_store(sources, store, found, None).ok()?;
        self.load_rules();
        self.assert_scans_are_right();
        Some(published.restarts)
    }

    /// A plain host's rules belong to one build, and are loaded once it is in place.
    fn load_rules(&self) {
        let (rules, mut state) = (tempdir().unwrap(), self.host.state());
        fs::create_dir(rules.path().join(paths::HOSTS)).unwrap();
        for (name, bytes) in state.files.iter().filter(|(name, _)| name.starts_with(paths::HOSTS)) {
            fs::write(rules.path().join(name), bytes).unwrap();
        }
        state.endpoint = Some(Endpoint::open(rules.path()).unwrap());
    }

    /// Fails with the cause.
    fn deploy(
        &self,
        site: &TempDir,
        changes_until_death: usize,
        seconds_a_change: u64,
    ) -> Result<(), String> {
        self.host.state().changes_until_death = changes_until_death;
        self.host.state().seconds_a_change = seconds_a_change;
        let folder = Folder::new(site.path());
        let deployed = Built::open(&folder).unwrap().deploy(
            &self.host,
            false,
            &|| self.host.state().runner_clock(),
            &Silent,
        );
        if deployed.is_ok() {
            self.load_rules();
        }
        deployed
            .map(drop)
            .map_err(|problem| format!("{}: {}", problem.kind.heading(), problem.cause))
    }

    fn publish(&self) -> TempDir {
        let site = self.build(None);
        self.deploy(&site, FOR_EVER, 1).unwrap();
        self.assert_scans_are_right();
        site
    }

    fn add_record(&mut self) {
        let name = format!("oai:x.example.org:new{}", self.host.state().rng.u32(..));
        self.source.insert(name, ("new".into(), "a"));
    }

    /// The timelines in `docs/reference/datestamps.md`.
    fn play(&mut self, timeline: usize) {
        let refused = |outcome: Result<(), String>, reason: &str| {
            assert!(
                outcome.as_ref().is_err_and(|cause| cause.contains(reason)),
                "timeline {timeline}: {outcome:?}"
            )
        };
        let death = self.host.state().rng.usize(..40);
        match timeline {
            0 => drop(self.publish()),
            1 => {
                self.add_record();
                let monday = self.build(None);
                self.host.state().pass(4 * DAY, 12);
                self.edit(3);
                refused(
                    self.deploy(&self.build(Some(monday.path())), FOR_EVER, 1),
                    "deadline has passed",
                );
            }
            2 => {
                let older = self.publish();
                self.add_record();
                self.publish();
                refused(self.deploy(&older, FOR_EVER, 1), "rollback");
            }
            // A deploy dies, and whatever comes next follows it.
            3 | 4 => drop(self.deploy(&self.build(None), death, 1)),
            5 => {
                let site = self.build(None);
                let _ = self.deploy(&site, death, 1);
                self.deploy(&site, FOR_EVER, 1).unwrap();
            }
            6 => {
                self.add_record();
                refused(self.deploy(&self.build(None), FOR_EVER, DAY / 4), "deadline has passed");
                // It stops before its claim if the scans alone have taken too long.
                let has = |path| self.host.state().files.contains_key(path);
                assert!(has(paths::PENDING) || has(paths::SCANS_SENT));
            }
            7 => drop(self.publish_directly(death, 1)),
            8 => {
                self.add_record();
                assert!(self.publish_directly(FOR_EVER, 1200) > Some(0));
                // Its changes are stamped far ahead, which the other timelines do not expect.
                self.host.state().pass(30 * DAY, 6);
            }
            // The runner's clock is slow.
            9 => {
                self.host.state().pass(DAY, 1);
                self.add_record();
                self.host.state().runner_lag = 7200;
                refused(self.deploy(&self.build(None), FOR_EVER, 1), "behind the target's");
                self.publish_directly(FOR_EVER, 1).unwrap();
                self.host.state().runner_lag = 0;
            }
            10 => {
                self.add_record();
                let far = self.build_with(None, |options| {
                    options.published_at = Datestamp::parse("2062-01-01")
                });
                refused(self.deploy(&far, FOR_EVER, 1), "30 days ahead");
            }
            // The site moves to an empty host, too late.
            11 => {
                self.add_record();
                let site = self.build(None);
                self.host.state().pass(4 * DAY, 3);
                refused(self.move_to_empty_host(&site), "deadline has passed");
            }
            // Harvests that have begun go on under another granularity.
            12 => {
                let unit = self.host.state().unit;
                if !self.host.state().plain {
                    self.host.state().unit = Granularity::Day;
                    self.publish();
                    self.host.state().pass(30, 6);
                    // Until the deploy has ended, the rules take only days.
                    let site = self.build_in(unit);
                    self.deploy(&site, FOR_EVER, 1).unwrap();
                    self.host.state().unit = unit;
                }
            }
            // Two jobs copy as rsync does, and the second writes over the first's pending ledger.
            13 if !self.host.state().plain => {
                self.publish();
                let before = self.source.clone();
                let jobs = [(); 2].map(|()| {
                    self.source = before.clone();
                    self.edit(4);
                    self.add_record();
                    self.build(None)
                });
                for job in &jobs {
                    self.copy_all(job);
                }
                refused(self.deploy(&jobs[1], FOR_EVER, 1), "does not know of");
                self.publish_directly(FOR_EVER, 1).unwrap();
                let files = self.host.history().unwrap().ledger.unwrap().files;
                let is_needed =
                    |path: &str| path == paths::LEDGER || SiteFile::find(&files, path).is_some();
                self.host.state().files.retain(|path, _| is_needed(path));
            }
            // The host is an old server that is replaced, and records are edited meanwhile.
            14 => {
                self.publish();
                self.host.state().pass(2 * DAY, 6);
                self.edit(4);
                self.add_record();
                let late = self.build_migration();
                self.host.state().pass(4 * DAY, 12);
                refused(self.move_to_empty_host(&late), "deadline has passed");
                self.move_to_empty_host(&self.build_migration()).unwrap();
                self.host.state().harvesters.iter_mut().for_each(Harvester::lose_token);
            }
            // A slip in the base URL stops a publish before it has changed anything.
            15 => {
                self.publish();
                self.add_record();
                let ((_source, options), files) =
                    (self.checkout(), self.host.state().files.clone());
                let base_url = BaseUrl::parse("https://x.example.org/oia").ok();
                assert_eq!(self.publish_with(Options { base_url, ..options }), None);
                assert!(self.host.state().files == files);
            }
            _ => {
                self.add_record();
                let one = self.build(None);
                self.add_record();
                let other = self.build(None);
                let before = self.host.history().unwrap();
                let _ = self.deploy(&one, death + 1, 1);
                let after = self.host.history().unwrap();
                // One that dies among its scans has shown harvesters nothing.
                if (before.ledger, before.pending) == (after.ledger, after.pending) {
                    return self.deploy(&other, FOR_EVER, 1).unwrap();
                }
                refused(self.deploy(&other, FOR_EVER, 1), "does not know of");
            }
        }
    }
}

fn published_world(seed: u64, unit: Granularity, plain: bool) -> World {
    let now = Datestamp::parse("2024-01-01T10:00:00Z").unwrap();
    let kinds = [Resumes::ByResponseDate, Resumes::ByOwnClock, Resumes::Monthly];
    let harvesters = kinds
        .into_iter()
        .flat_map(|kind| [None, Some("a")].map(|set| Harvester::new(kind, set, now)))
        .collect();
    let rng = fastrand::Rng::with_seed(seed);
    let state = State {
        rng,
        now,
        unit,
        plain,
        files: Default::default(),
        times: Default::default(),
        endpoint: None,
        harvesters,
        changes_until_death: 0,
        seconds_a_change: 1,
        runner_lag: 0,
    };
    let mut world =
        World { host: Host(state.into()), source: BTreeMap::new(), outside: BTreeSet::new() };
    world.edit(30);
    world.publish();
    world
}

fn simulate(seed: u64, unit: Granularity, plain: bool) {
    let mut world = published_world(seed, unit, plain);
    for round in 0..40 {
        world.edit(6);
        let timeline =
            if round < TIMELINES { round } else { world.host.state().rng.usize(..TIMELINES) };
        world.play(timeline);
        let pause = [30, 3_600, 20 * DAY][world.host.state().rng.usize(..3)];
        world.host.state().pass(pause, 10);
        // A later edit would hide a missed one, so the mirrors are compared often.
        if round % 5 == 4 {
            compare(&world, seed);
        }
    }
}

fn compare(world: &World, seed: u64) {
    let site = world.publish();
    let mut state = world.host.state();
    let listed = Built::open(&Folder::new(site.path())).unwrap().ledger.files.len();
    assert_eq!(state.files.len(), listed + 1, "seed {seed}: a file was left behind");
    state.pass(DAY, 1);
    let published = state.now;
    state.pass(2 * DAY, 1);
    for number in 0..state.harvesters.len() {
        for _ in 0..1000 {
            if !state.harvesters[number].has_seen_all_before(published) {
                state.request_from(number);
            }
        }
        let Harvester { resumes, set, mirror, .. } = &state.harvesters[number];
        let is_wanted = |name: &str| {
            set.is_none() || world.source.get(name).is_some_and(|record| record.1 != "c")
        };
        let expected: Vec<_> = world
            .source
            .iter()
            .filter(|(name, _)| is_wanted(name))
            .map(|(name, (title, _))| (name, title))
            .collect();
        let held: Vec<_> = mirror
            .iter()
            .filter(|(name, _)| is_wanted(name) || !world.outside.contains(*name))
            .collect();
        assert_eq!(held, expected, "seed {seed}, {resumes:?}, set {set:?}");
    }
}

/// `SEEDS=200 cargo test simulation` runs it for longer.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(3, |count| count.parse().unwrap())
}

#[test]
fn every_mirror_ends_equal_to_the_source() {
    seeds().for_each(|seed| simulate(2 * seed, Granularity::Seconds, false));
}

#[test]
fn every_mirror_ends_equal_with_day_granularity() {
    seeds().for_each(|seed| simulate(2 * seed + 1, Granularity::Day, false));
}

#[test]
fn every_mirror_ends_equal_on_a_plain_host() {
    let units = [Granularity::Seconds, Granularity::Day].into_iter().cycle();
    seeds().zip(units).for_each(|(seed, unit)| simulate(seed, unit, true));
}
