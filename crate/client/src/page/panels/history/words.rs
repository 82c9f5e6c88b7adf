//! How the History panel words what it is told.

use cairn_room::views::{Activity, Blame, Deed, History, Removal};

use crate::page::panels::words::{counted, date, lack, place};

fn credit(name: Option<&str>, unix_ms: Option<u64>) -> String {
    let Some(name) = name else { return "someone whose history has yet to arrive".into() };
    // A name in a script that runs from right to left must not take the date with it.
    let name = format!("\u{2068}{name}\u{2069}");
    match unix_ms {
        Some(unix_ms) => format!("{name}, {}", date(unix_ms)),
        None => name,
    }
}

fn by(deed: &Deed) -> String {
    credit(deed.name.as_deref(), deed.time)
}

fn origin(Blame { built, restored, .. }: Blame) -> String {
    let first = built.map_or("This is the ground.".into(), |it| format!("Placed by {}.", by(&it)));
    match restored {
        Some(it) => format!("{first} Brought back by {}.", by(&it)),
        None => first,
    }
}

fn removal(Removal { name, time, voxel, built, .. }: Removal) -> String {
    let name_of_it = match cairn_palette::label(voxel) {
        label if voxel.block().is_some() => label,
        label => format!("a {}", label.replace(' ', " voxel, ")),
    };
    let what =
        built.map_or("the ground".into(), |it| format!("{name_of_it}, placed by {}", by(&it)));
    format!("Removed by {}. It was {what}.", credit(name.as_deref(), time))
}

/// Who is behind what is pointed at, and behind a hole in front of it.
pub fn blame(target: Option<Blame>, hole: Option<Removal>) -> String {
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
    let middle = [0, 1, 2].map(|axis| (activity.from[axis] + activity.to[axis]) / 2);
    format!("{verb} at {}", place(middle).replace(' ', "\u{a0}"))
}

/// How much that was, and when.
pub fn actions(activity: &Activity) -> String {
    format!("{}, {}", counted(activity.actions.into(), "action"), date(activity.time))
}

/// What is not here of the history, if anything.
pub fn extent(history: &History) -> String {
    let folded = counted(history.folded, "operation");
    match history {
        History { arriving: true, .. } => "Not all of the history has arrived yet.".into(),
        History { fetching: true, .. } => {
            format!("Fetching the oldest {folded}, from this browser or whoever has them.")
        }
        History { folded: 0, .. } => lack(history.missing),
        _ => format!("The oldest {folded} are folded away.{}", lack(history.missing)),
    }
}

/// Where the timeline stands.
pub fn step(step: Option<u32>, steps: u32, last: Option<&Deed>) -> String {
    match (step, last) {
        (Some(step), Some(last)) => format!("{step} of {steps}: {}", by(last)),
        (Some(0), None) => "Where the history begins".into(),
        (Some(step), None) => format!("{step} of {steps}"),
        (None, _) => format!("Now, after {}", counted(steps.into(), "action")),
    }
}
