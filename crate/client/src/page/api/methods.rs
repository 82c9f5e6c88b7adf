//! Which call each method of `window.cairn` makes.

use cairn_world::Bounds;
use js_sys::Array;

use super::arguments::{self, axis, count, place, radius, voxel};
use crate::commands::Action;
use crate::messages::Call;

pub fn call(method: &str, given: &Array) -> Result<Call, String> {
    if let Some(call) = super::room::call(method, given)? {
        return Ok(Call::Room(call));
    }
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| given.get(index));
    let point = || arguments::position([a.clone(), b.clone(), c.clone()]);
    let bounds = || arguments::bounds(&a, &b);
    let action = match method {
        "get" => return point().map(Call::Get),
        "goTo" => return Ok(Call::GoTo(arguments::point(&a)?, arguments::look(&b)?)),
        "status" => return Ok(Call::Status),
        "history" | "blame" | "recentChanges" | "fetchHistory" | "showPast" | "restore"
        | "revert" | "previewRevert" => {
            return super::history::inquiry(method, given).map(Call::History);
        }
        "set" => Action::Fill(Bounds::point(point()?), voxel(&d)?),
        "setMany" => Action::SetMany(arguments::writes(&a)?),
        "fill" => Action::Fill(bounds()?, voxel(&c)?),
        "replace" => Action::Replace(bounds()?, voxel(&c)?, voxel(&d)?),
        "walls" => Action::Walls(bounds()?, voxel(&c)?),
        "line" => Action::Line(place(&a)?, place(&b)?, voxel(&c)?),
        "sphere" => Action::Sphere(place(&a)?, radius(&b)?, voxel(&c)?),
        "cylinder" => {
            Action::Cylinder(place(&a)?, radius(&b)?, count("the height", &c)?, voxel(&d)?)
        }
        "paint" => Action::Paint(place(&a)?, radius(&b)?, voxel(&c)?),
        "stack" => Action::Stack(bounds()?, axis(&c)?, count("the count", &d)?),
        "copy" => Action::Copy(bounds()?),
        "paste" => Action::Paste(place(&a)?),
        "rotate" => Action::Rotate,
        "flip" => Action::Flip(axis(&a)?),
        "mirror" if a.is_undefined() && b.is_undefined() => Action::Mirror(None),
        "mirror" => Action::Mirror(Some((axis(&a)?, count("the mirror's place", &b)?))),
        "undo" => Action::Undo,
        "redo" => Action::Redo,
        _ => unreachable!("main.js lists the methods"),
    };
    Ok(Call::Act(action))
}
