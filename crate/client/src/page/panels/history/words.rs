//! How the History panel words what it is told.

use cairn_room::history::Activity;
use cairn_sync::History;
use cairn_world::Kind;

use crate::history::{Blame, Credit, Hole, Reverted};
use crate::page::dom;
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

fn origin(Blame { built, restored }: Blame) -> String {
    let first =
        built.map_or("This is the ground.".into(), |by| format!("Placed by {}.", credit(&by)));
    match restored {
        Some(by) => format!("{first} Brought back by {}.", credit(&by)),
        None => first,
    }
}

fn removal(Hole { voxel, built, removed }: Hole) -> String {
    let kind = match voxel.kind() {
        Some(Kind::Glass) => "glass",
        Some(Kind::Glowing) => "glowing",
        _ => "matte",
    };
    let what = built.map_or("the ground".into(), |by| {
        format!("a {kind} voxel, {}, placed by {}", dom::hex(voxel.rgb()), credit(&by))
    });
    format!("Removed by {}. It was {what}.", credit(&removed))
}

/// Who is behind what is pointed at, and behind a hole in front of it.
pub fn blame(target: Option<Blame>, hole: Option<Hole>) -> String {
    match (hole.map(removal), target.map(origin)) {
        (Some(hole), Some(target)) => format!("{hole}\nFurther on: {target}"),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => "Point at a voxel or a hole to see who made it.".into(),
    }
}

/// What a player did, to follow their name.
pub fn activity(activity: &Activity) -> String {
    let verb = match (activity.builds, activity.clears) {
        (true, true) => "built and removed",
        (true, false) => "built",
        (false, _) => "removed",
    };
    let at = (activity.bounds.min().vector() + activity.bounds.max().vector()) / 2;
    format!("{verb} at {}, {}, {}", at.x, at.y, at.z)
}

/// How much that was, and when.
pub fn actions(activity: &Activity) -> String {
    format!("{}, {}", counted(activity.actions.into(), "action"), date(activity.unix_ms))
}

/// What is not here of the history, if anything.
pub fn extent(history: History) -> String {
    let folded = counted(history.folded, "operation");
    match history {
        History { is_arriving: true, .. } => "Not all of the history has arrived yet.".into(),
        History { is_unfolding: true, .. } => {
            format!("Fetching the oldest {folded}, from this browser or whoever has them.")
        }
        History { folded: 0, .. } => lack(history.missing),
        _ => format!("The oldest {folded} are folded away.{}", lack(history.missing)),
    }
}

/// A sentence to add where the history has holes.
pub fn lack(missing: u64) -> String {
    match missing {
        0 => String::new(),
        _ => format!(
            " The history lacks {} that nobody here has, so what those built cannot be brought back.",
            counted(missing, "operation")
        ),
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
pub fn reverted(Reverted { voxels, claimed, missing, .. }: Reverted, verb: &str) -> String {
    let left = (claimed > 0).then(|| format!(" Left to the owners of claims: {claimed}."));
    format!("{} {verb}.{}{}", counted(voxels, "voxel"), left.unwrap_or_default(), lack(missing))
}

/// A number with its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
