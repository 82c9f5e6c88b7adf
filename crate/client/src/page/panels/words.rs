//! How panels word numbers, places and times.

use cairn_room::Reverted;
use cairn_room::views::Point;
use cairn_world::Bounds;
use js_sys::Date;

use crate::browser::object;

/// A number with its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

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

/// What a revert did, or would do.
pub fn reverted(Reverted { voxels, claimed, missing, .. }: Reverted, verb: &str) -> String {
    let left = (claimed > 0).then(|| format!(" Left to the owners of claims: {claimed}."));
    format!("{} {verb}.{}{}", counted(voxels, "voxel"), left.unwrap_or_default(), lack(missing))
}
