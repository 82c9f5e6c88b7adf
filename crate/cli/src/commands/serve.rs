//! `cairn serve`.

use std::process::ExitCode;

use cairn::app;
use cairn_signaling::{Options, Server};

pub const HELP: &str = "\
Examples:
  cairn serve                                     for this machine and its network
  cairn serve --listen 127.0.0.1:8080             for this machine only
  cairn serve --public-url https://example.org/   behind a tunnel or a proxy";

pub fn run(options: Options) -> ExitCode {
    cairn_signaling::run(options, app::router(app::FILES), greeting)
}

fn greeting(server: &Server) -> String {
    let local = server.local_url();
    let friends = match (server.public_url(), server.lan_url()) {
        (Some(public), _) => format!("Friends can open {public}"),
        (None, Some(lan)) if lan == local => "Friends who can reach that address can too.".into(),
        (None, Some(lan)) => format!("Friends on this network can open {lan}"),
        (None, None) => "Only this machine can reach it.".into(),
    };
    let warning = if app::FILES.is_empty() { app::NO_APP } else { "" };
    format!("Open {local}\n{friends}\n{warning}")
}
