//! The `cairn` command.

mod arguments;
mod commands;
mod companions;
mod files;
mod keeper;
mod key;
mod litter;
mod reading;
mod script;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::failure::{self, Result};
use crate::commands::{export, import, info, keep, new, process, serve, site, terminal};

const HELP: &str = "\
Examples:
  cairn serve                                               play, at the address that it prints
  cairn serve --keep island                                 the same, with a room that stays open
  cairn new --server http://localhost:3536/ --data island   make a room
  cairn keep --data island                                  keep it open
  cairn import house.vox --link-file island/link            build in it
  cairn export island --out island.cairn                    back it up

Exit codes:
  0    done
  1    a file or folder is at fault, or anything not below
  2    a flag, a link or a bot's line is wrong
  3    the server, or those in the room, cannot be reached
  4    nobody there has the world, or it is empty
  5    the edit was refused: a view link, a claim, a limit
  6    no browser or keeper has saved some edits
  7    the folder is in use
  8    the disk is full
  130  interrupted";

const COMPLETIONS_HELP: &str = "\
Examples:
  cairn completions bash > ~/.local/share/bash-completion/completions/cairn
  cairn completions fish > ~/.config/fish/completions/cairn.fish";

/// A voxel world that friends build together in their browsers, with no host
#[derive(Parser)]
#[command(version, after_help = HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the app, and introduce its players to each other
    #[command(after_help = serve::HELP)]
    Serve(Box<serve::Args>),
    /// Create a room in a keeper's folder, and print its edit link
    New(new::Args),
    /// Keep a room on disk, and open while everybody is away
    Keep(keep::Args),
    /// Join a room as a bot that takes JSON Lines
    #[command(after_help = script::HELP)]
    Bot(script::Args),
    /// Build a world, a schematic, a model, a mesh or a picture in a room
    Import(import::Args),
    /// Write a room, a keeper's folder or a file as a backup, a schematic, a model or a mesh
    Export(export::Args),
    /// Count the voxels and colours of a file, or of a keeper's folder
    Info(info::Args),
    /// Write the app as a folder for a static host
    Site(site::Args),
    /// Print a shell's completions for this command
    #[command(after_help = COMPLETIONS_HELP)]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let command = match Arguments::try_parse_from(arguments::hiding_links()) {
        Ok(arguments) => arguments.command,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => return failure::report_usage(&error),
    };
    let (is_json, outcome) = match command {
        Command::Serve(args) => return serve::run(*args),
        Command::New(args) => (args.json, process::run(new::run(args))),
        Command::Keep(args) => return keep::run(args),
        Command::Bot(args) => (false, process::run(script::run(args))),
        Command::Import(args) => (args.json, process::run(import::run(args))),
        Command::Export(args) => (args.json, process::run(export::run(args))),
        Command::Info(args) => (args.json, info::run(&args)),
        Command::Site(args) => (false, site::run(&args)),
        Command::Completions { shell } => (false, completions(shell)),
    };
    outcome.map_or_else(|failure| failure.report(is_json), |()| ExitCode::SUCCESS)
}

fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cairn", &mut script);
    terminal::print(String::from_utf8_lossy(&script))
}
