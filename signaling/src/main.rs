//! The signaling server alone, for an app that is hosted elsewhere.

use std::process::ExitCode;

use cairn_signaling::Options;
use clap::Parser;

/// Introduces Cairn players to each other. `cairn serve` does the same, and serves the app too.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    cairn_signaling::run(Arguments::parse().options, axum::Router::new(), |server| {
        format!("Signaling at {}signal/\n", server.local_url().replacen("http", "ws", 1))
    })
}
