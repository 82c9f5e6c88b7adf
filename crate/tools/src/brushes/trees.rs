//! The trees that are strewn.

use cairn_world::{Bounds, WorldPos};
use glam::{IVec3, Vec3Swizzles};

use crate::batch::Write;
use crate::dice;

/// Of a box around any of them.
pub(super) const SIZE: IVec3 = IVec3::new(5, 11, 5);

/// Adds one that stands at `root`. `luck`, from 0 to 1, picks its kind.
pub(super) fn grow(root: WorldPos, luck: f64, writes: &mut Vec<Write>) {
    let (wood, least) = match luck {
        ..0.5 => ("oak", 4),
        ..0.75 => ("birch", 5),
        _ => ("spruce", 7),
    };
    let [log, leaves] = ["_log", "_leaves"]
        .map(|part| cairn_names::parse(&[wood, part].concat()).expect("these are blocks"));
    let height = least + (dice::roll(root, 7) * 3.0) as i32;
    let all =
        Bounds::new(root.offset(IVec3::new(-2, 0, -2)), root.offset(IVec3::new(2, height + 1, 2)));
    for at in all.voxels() {
        let step = at.vector() - root.vector();
        let (away, down) = (step.xz().length_squared(), height + 1 - step.y);
        let reach = match down {
            _ if step.y < 2 => -1,
            0 if wood == "spruce" => 0,
            1 | 2 if wood == "spruce" => 1,
            _ if wood == "spruce" => [2, 5][down as usize % 2],
            0 => 1,
            1 => 2 + (dice::roll(at, 8) * 3.0) as i32,
            2 | 3 => 5 + (dice::roll(at, 8) * 4.0) as i32,
            _ => -1,
        };
        match away == 0 && step.y < height {
            true => writes.push((at, log)),
            false => writes.extend((away <= reach).then_some((at, leaves))),
        }
    }
}
