//! `preview`: a site in memory that follows its sources, with `views` of what becomes of them, and
//! `actions` that change the configuration or publish. Among the sources it writes no other file.

mod actions;
mod column;
mod desk;
mod details;
mod job;
mod reading;
mod routes;
mod settings_file;
mod site;
mod views;

use crate::model::problem::{Problem, Result, Topic};
use crate::model::site::paths;
use crate::pipeline::run::Options;
use crate::plumbing::http_server::Listener;
use crate::respond::server::{cannot_listen, local_address};
use desk::{Desk, Listening};
use job::Publisher;
pub use job::Told;
use routes::Preview;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

const USUAL_PORT: u16 = 8080;
/// Files are polled, because network drives and containers' mounts report no changes.
const SHORTEST_PAUSE: Duration = Duration::from_millis(150);

/// A preview that has its port, and has read the sources.
pub struct Started {
    listener: Listener,
    preview: Arc<Preview>,
}

fn listen(port: u16) -> Result<Listener, Problem> {
    let address = (Ipv4Addr::LOCALHOST, port).into();
    Listener::bind(address).map_err(|error| cannot_listen(address, &error))
}

fn new_secret() -> Result<String, Problem> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        Problem::error(Topic::Preview, format!("cannot make a secret: {error}"), "Start it again.")
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Started {
    pub fn open(
        options: Options,
        port: Option<u16>,
        heard: Listening,
        publisher: Publisher,
    ) -> Result<Self> {
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
        let desk = Desk::open(options, heard, publisher)?;
        let preview = Preview::new(desk, new_secret()?, new_secret()?).into();
        Ok(Self { listener, preview })
    }

    pub fn endpoint(&self) -> String {
        let shown = self.preview.state().shown;
        let base_url = shown.map(|shown| shown.config().base_url.clone());
        local_address(&self.listener, &base_url.unwrap_or_default())
    }

    fn page_with(&self, secret: &str) -> String {
        format!("{}/{}?token={secret}", self.endpoint().trim_end_matches('/'), paths::PAGE)
    }

    pub fn page_to_print(&self) -> String {
        self.page_with(&self.preview.secret)
    }

    /// On Linux it becomes a part of the browser's command line, which every user can read.
    pub fn page_to_open(&self) -> String {
        if cfg!(target_os = "linux") {
            self.page_with(&self.preview.own_secret)
        } else {
            self.page_to_print()
        }
    }

    /// Gives a function that says whether ending the preview would lose any.
    pub fn watch_for_unsaved_choices(&self) -> impl Fn() -> bool + use<> {
        let preview = self.preview.clone();
        move || preview.state().is_unsaved && !preview.state().steps.is_empty()
    }

    /// Runs until the process ends.
    pub fn serve(self) -> Result<()> {
        let Self { listener, preview } = self;
        let (watched, address) = (preview.clone(), listener.address);
        std::thread::spawn(move || {
            loop {
                let began = Instant::now();
                let has_changed = watched.at_desk(Desk::refresh);
                let pause = if has_changed { Duration::ZERO } else { began.elapsed() };
                std::thread::sleep(pause.max(SHORTEST_PAUSE));
            }
        });
        let served = listener.serve(move |request| preview.reply(request));
        Ok(served.map_err(|error| cannot_listen(address, &error))?)
    }
}
