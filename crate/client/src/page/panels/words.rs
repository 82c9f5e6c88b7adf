//! How panels word numbers, places and times.

use cairn_room::Reverted;
use cairn_room::views::Point;
pub use cairn_world::counted;
use cairn_world::{Bounds, Grouped};
use js_sys::Date;

use crate::browser::object;

pub fn size(bounds: Bounds) -> String {
    let size = bounds.size();
    format!("{} × {} × {}", size.x, size.y, size.z)
}

pub fn place([x, y, z]: Point) -> String {
    format!("{x}, {y}, {z}")
}

/// A day and a time, as the browser's language writes them.
pub fn date(unix_ms: u64) -> String {
    let style = object(&[("dateStyle", &"medium".into()), ("timeStyle", &"short".into())]);
    Date::new(&(unix_ms as f64).into()).to_locale_string("default", &style).into()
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

/// What a revert has done. It offers undo only if there is something to take back.
pub fn done(outcome: Reverted, verb: &str) -> String {
    match outcome.voxels {
        0 => format!("Nothing changed.{}", left_out(outcome)),
        _ => format!("{} Undo takes that back.", reverted(outcome, verb)),
    }
}

fn left_out(Reverted { claimed, missing, .. }: Reverted) -> String {
    let left =
        (claimed > 0).then(|| format!(" Left to the owners of claims: {}.", Grouped(claimed)));
    left.unwrap_or_default() + &lack(missing)
}

/// What a revert did, or would do.
pub fn reverted(outcome: Reverted, verb: &str) -> String {
    format!("{} {verb}.{}", counted(outcome.voxels, "voxel"), left_out(outcome))
}
