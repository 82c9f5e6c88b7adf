//! Sets a block up for its picture: whole, joined, and with its front to the south.

use cairn_mesher::{Facet, facets_of};
use cairn_world::{Face, Joins, Pose, Shape, Voxel};
use glam::Vec3;

use crate::mixing::is_upright;

/// Each facet with its corners, in sixteenths of a voxel.
pub(crate) fn staged(voxel: Voxel) -> Vec<([Vec3; 4], Facet)> {
    let sides = Face::East.bit() | Face::West.bit();
    let mut facets = Vec::new();
    for (part, place) in parts(voxel) {
        let placed = |corner: [u8; 3]| Vec3::from(corner.map(f32::from)) + place * 16.0;
        let own = facets_of(part, Joins { sides, ..Joins::default() });
        facets.extend(own.into_iter().map(|it| (it.corners.map(placed), it)));
    }
    facets
}

fn parts(voxel: Voxel) -> Vec<(Voxel, Vec3)> {
    let Some(block) = voxel.block() else { return vec![(voxel, Vec3::ZERO)] };
    let part = |pose, place| (block.posed(pose).voxel(), place);
    let (north, south) = (Pose::facing(Face::North), Pose::facing(Face::South));
    let pose = match block.shape {
        Shape::Door | Shape::TallPlant => {
            return vec![part(north, Vec3::ZERO), part(Pose { is_top: true, ..north }, Vec3::Y)];
        }
        Shape::Bed => {
            return vec![part(north, Vec3::Z), part(Pose { step: 1, ..north }, Vec3::ZERO)];
        }
        Shape::Cabinet | Shape::Chest | Shape::Ladder | Shape::Sheet | Shape::Button => south,
        _ if is_upright(block) => south,
        _ => block.pose,
    };
    vec![part(pose, Vec3::ZERO)]
}
