//! `preview`: a site in memory that follows its sources, with a review beside it. It writes
//! nothing.

mod findings;
mod routes;
mod site;

use crate::model::problem::{Failure, Problem};
use crate::model::protocol::Datestamp;
use crate::pipeline::run::{Options, Rereader, Setup, Summary};
use crate::plumbing::http_server::Listener;
use crate::plumbing::locked;
use crate::respond::server::{cannot_listen, local_address};
use findings::Findings;
use site::Site;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Files are polled, because network drives and containers' mounts report no changes.
const SHORTEST_PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone, Default)]
struct State {
    /// Changes with every good build, and differs between two runs of the program.
    version: String,
    /// The last good one.
    site: Option<Arc<Site>>,
    /// Why the sources as they are now give none.
    errors: Vec<Problem>,
}

struct Preview {
    options: Options,
    state: Mutex<State>,
    /// Made when a browser first asks, so that a large archive's edits show without waiting for
    /// it.
    findings: Mutex<Option<(String, Arc<Findings>)>>,
}

/// Hears of each build, and of each new set of errors.
pub type Listening<'a> = &'a (dyn Fn(Result<&Summary, &[Problem]>) + Sync);

impl Preview {
    /// Says whether anything had changed.
    fn refresh(&self, rereader: &mut Rereader, started: Datestamp, heard: Listening) -> bool {
        let last = locked(&self.state).clone();
        let built = match rereader.read(&self.options) {
            Ok(None) => return false,
            Ok(Some(sources)) => Site::build(sources, &self.options, started, last.site.as_deref()),
            Err(problem)
                if last.errors.first().is_some_and(|known| known.cause == problem.cause) =>
            {
                return false;
            }
            Err(problem) => Err(problem.into()),
        };
        match built {
            Ok((site, summary)) => {
                let version = format!("{:?}", std::time::SystemTime::now());
                *locked(&self.state) =
                    State { version, site: Some(site.into()), errors: Vec::new() };
                heard(Ok(&summary));
            }
            Err(Failure(mut errors)) => {
                errors.retain(Problem::is_error);
                locked(&self.state).errors.clone_from(&errors);
                heard(Err(&errors));
            }
        }
        true
    }

    fn findings(&self, state: &State) -> Result<Arc<Findings>, Problem> {
        let mut known = locked(&self.findings);
        match &*known {
            Some((version, findings)) if *version == state.version || !state.errors.is_empty() => {
                Ok(findings.clone())
            }
            _ => {
                let findings = Arc::new(Findings::read(&self.options, state.site.as_deref())?);
                Ok(known.insert((state.version.clone(), findings)).1.clone())
            }
        }
    }
}

/// Runs until the process ends. `ready` hears the endpoint's address.
pub fn preview(
    options: Options,
    port: u16,
    ready: impl FnOnce(&str),
    heard: Listening<'static>,
) -> Result<(), Problem> {
    // A mistake in the configuration is shown like any other, but there must be one.
    let base_url = match Setup::load(&options) {
        Err(problem) if problem.place.is_none() => return Err(problem),
        setup => setup.map(|setup| setup.config.base_url).unwrap_or_default(),
    };
    let address = (Ipv4Addr::LOCALHOST, port).into();
    let refused = |error| cannot_listen(address, &error);
    let listener = Listener::bind(address).map_err(refused)?;
    ready(&local_address(&listener, &base_url));

    let preview =
        Arc::new(Preview { options, state: Mutex::default(), findings: Mutex::default() });
    let (mut rereader, started, watched) = (Rereader::default(), Datestamp::now(), preview.clone());
    preview.refresh(&mut rereader, started, heard);
    std::thread::spawn(move || {
        loop {
            let began = Instant::now();
            if !watched.refresh(&mut rereader, started, heard) {
                std::thread::sleep(began.elapsed().max(SHORTEST_PAUSE));
            }
        }
    });
    listener.serve(move |request| preview.reply(request)).map_err(refused)
}
