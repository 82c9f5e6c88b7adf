//! How the History panel words what it is told.

use crate::history::Credit;
use crate::page::panels::date;

fn credit(by: &Credit) -> String {
    let Some((_, name)) = &by.player else {
        return "someone whose history has yet to arrive".into();
    };
    // A name in a script that runs from right to left must not take the date with it.
    let name = format!("\u{2068}{name}\u{2069}");
    match by.unix_ms {
        Some(unix_ms) => format!("{name}, {}", date(unix_ms)),
        None => name,
    }
}

/// Who is behind a voxel, in a sentence or two.
pub fn blame(built: Option<Credit>, restored: Option<Credit>) -> String {
    let first =
        built.map_or("This is the ground.".into(), |by| format!("Placed by {}.", credit(&by)));
    match restored {
        Some(by) => format!("{first} Brought back by {}.", credit(&by)),
        None => first,
    }
}

/// Where the timeline stands.
pub fn step(step: Option<u32>, steps: u32, last: Option<&Credit>) -> String {
    match (step, last) {
        (Some(step), Some(last)) => format!("{step} of {steps}: {}", credit(last)),
        (Some(0), None) => "Where the history begins".into(),
        (Some(step), None) => format!("{step} of {steps}"),
        (None, _) => format!("Now, after {}", counted(steps.into(), "action")),
    }
}

/// What a revert did, or would do.
pub fn reverted(voxels: u64, claimed: u64, verb: &str) -> String {
    let changed = format!("{} {verb}.", counted(voxels, "voxel"));
    match claimed {
        0 => changed,
        _ => format!("{changed} Left to the owners of claims: {claimed}."),
    }
}

/// A number with its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
