use super::report::{Report, say};
use crate::model::problem::Result;
use crate::respond::server::serve;
use std::net::IpAddr;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The built site
    #[arg(value_name = "DIR", default_value = "public")]
    site: PathBuf,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value = "8080")]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
}

pub fn run(Arguments { site, port, bind }: Arguments) -> Result<Report> {
    serve(&site, (bind, port).into(), |url| {
        say(&format!(
            "Serving {url}\nFor people: {}/index.html\nStop with Ctrl-C.",
            url.trim_end_matches('/')
        ))
    })?;
    Ok(Report::default())
}
