//! The `cairn` command.

mod files;

use std::path::PathBuf;
use std::process::ExitCode;

use cairn::app;
use cairn_signaling::{Options, Server};
use clap::{Parser, Subcommand};

const SERVE_EXAMPLES: &str = "\
Examples:
  cairn serve                                     for this machine and its network
  cairn serve --listen 127.0.0.1:8080             for this machine only
  cairn serve --public-url https://example.org/   behind a tunnel or a proxy";

/// A voxel world that friends build together in their browsers, with no host
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the app, and introduce its players to each other
    #[command(after_help = SERVE_EXAMPLES)]
    Serve(Box<Options>),
    /// Count the voxels and colours of a .cairn or .vox file
    Info {
        /// The file, whose kind is told by its content
        file: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Convert between .cairn and .vox files
    Export {
        /// The file to read, whose kind is told by its content
        file: PathBuf,
        /// The file to write: its name ends in .cairn or .vox
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Serve(options) => {
            return cairn_signaling::run(*options, app::router(app::FILES), greeting);
        }
        Command::Info { file, json } => files::info(&file, json),
        Command::Export { file, out } => files::export(&file, &out),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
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
