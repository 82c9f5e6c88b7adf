//! The ground of a tile, from a few samples in each cell.

use cairn_world::{Ground, Kind, Survey, Top, Voxel};
use glam::{IVec2, IVec3};

use super::TilePos;
use super::coat::{Coat, Mix, Paint};
use super::stack::{CELLS, Lump, Stack, beside};

/// Up to this width of a cell, a tree has a crown over a trunk.
const CROWN_CELL_MAX: i32 = 4;
/// Up to this it is a box. Wider cells only get the tint of their woods.
const TREE_CELL_MAX: i32 = 8;
const TRUNK_HEIGHT: i32 = 3;
const BARK: Voxel = Voxel::new(Kind::Matte, 0x70_5038);

/// A stack for each cell, which reaches down to `floor`. Those of the void are empty.
pub(super) fn sample(ground: Ground, tile: TilePos, floor: i32) -> Vec<Stack> {
    let (survey, cell) = (ground.survey(), tile.cell());
    let corner = |index: usize| IVec2::new((index % CELLS) as i32, (index / CELLS) as i32) * cell;
    let middle = |index| tile.corner() + corner(index) + cell / 2;
    let top = |at: IVec2| match cell <= TREE_CELL_MAX {
        true => survey.top_with_trees(at.x, at.y).map(|top| (top, coat(top.voxel))),
        false => wooded(&survey, at, cell),
    };
    let tops: Vec<_> = (0..CELLS * CELLS).map(|index| top(middle(index))).collect();
    let is_peak = |index: usize| {
        let height = |index: usize| (tops[index].map(|(top, _)| top.y), index);
        let steps = (0..9).map(|it| IVec2::new(it % 3, it / 3) - 1);
        steps.filter_map(|step| beside(index, step)).all(|other| height(other) <= height(index))
    };

    let stack = |index: usize| {
        let ((top, upper), at) = (tops[index]?, corner(index));
        let lump = |inset: i32, width: i32, from: i32, to: i32, coat| {
            let min = IVec3::new(at.x + inset, from, at.y + inset);
            Lump { min, max: (min + width).with_y(to), coat }
        };
        let (root, end) = (top.land_y + 1, top.y + 1);
        if cell > CROWN_CELL_MAX || !top.voxel.is_opaque() || end - root < TRUNK_HEIGHT {
            return Some(vec![lump(0, cell, floor, end, upper)]);
        }
        let (bare, crown) =
            (survey.top(middle(index).x, middle(index).y)?, (root + TRUNK_HEIGHT).min(end - 1));
        let mut stack = vec![lump(0, cell, floor, root, coat(bare.voxel))];
        stack.extend(is_peak(index).then(|| lump(cell / 2, 1, root, crown, coat(BARK))));
        stack.push(lump(0, cell, crown, end, upper));
        Some(stack)
    };
    (0..CELLS * CELLS).map(|index| stack(index).unwrap_or_default()).collect()
}

/// The sides of the ground are many small steps, which shade each other.
fn coat(voxel: Voxel) -> Coat {
    let coat = Coat::of(voxel);
    Coat { side: shaded(coat.side), ..coat }
}

fn shaded([red, green, blue, form]: Paint) -> Paint {
    let [red, green, blue] = [red, green, blue].map(|it| it - it / 8);
    [red, green, blue, form]
}

/// The land in the middle of a wide cell, with the colour of the trees around.
fn wooded(survey: &Survey, middle: IVec2, cell: i32) -> Option<(Top, Coat)> {
    let top = survey.top(middle.x, middle.y)?;
    let (bare, mut mix) = (Coat::of(top.voxel), Mix::EMPTY);
    for step in [[-3, -1], [1, -3], [3, 1], [-1, 3]] {
        let at = middle + IVec2::from(step) * cell / 8;
        let top = survey.top_with_trees(at.x, at.y)?;
        match top.y - top.land_y >= TRUNK_HEIGHT && top.voxel.is_opaque() {
            // Seen aslant, a tree hides more than it stands on, and shows its shady sides.
            true => mix.add(shaded(shaded(Coat::of(top.voxel).top)), 3),
            false => mix.add(bare.top, 1),
        }
    }
    // Steps of under a pixel are not worth their quads. Rounding down buries nothing that is built.
    let y = ((top.y + 1) & -(cell / 8)) - 1;
    Some((Top { y, ..top }, Coat { top: mix.mean(), side: shaded(mix.mean()), ..bare }))
}
