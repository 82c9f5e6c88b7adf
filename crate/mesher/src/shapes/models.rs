//! What each shape looks like, where that is finer than its outline. Each is made as it faces
//! north, and then turned.

use cairn_world::{Block, Cuboid, Face, Joins, Material, Pose, Shape, Voxel};
use glam::{IVec3, Vec2};

use super::carpenter::Carpenter;
use super::plants;

/// The lowest corner of a box, and then its highest.
type Plan = [u8; 6];

const GATE: [Plan; 2] = [[0, 5, 7, 2, 16, 9], [14, 5, 7, 16, 16, 9]];
const GATE_SHUT: [Plan; 3] = [[2, 6, 7, 14, 9, 9], [2, 12, 7, 14, 15, 9], [6, 9, 7, 10, 12, 9]];
const GATE_WING: [Plan; 3] = [[0, 6, 1, 2, 9, 7], [0, 12, 1, 2, 15, 7], [0, 9, 1, 2, 12, 3]];
const RAILS: [Plan; 2] = [[7, 6, 0, 9, 9, 6], [7, 12, 0, 9, 15, 6]];
const BARS: [Plan; 3] = [[7, 2, 0, 9, 3, 7], [7, 13, 0, 9, 14, 7], [7, 0, 2, 9, 16, 3]];
const FRAME: [Plan; 4] = [
    [0, 0, 13, 3, 16, 16],
    [13, 0, 13, 16, 16, 16],
    [3, 0, 13, 13, 3, 16],
    [3, 13, 13, 13, 16, 16],
];
const PANEL: [Plan; 1] = [[3, 3, 14, 13, 13, 15]];
const MULLIONS: [Plan; 3] = [[7, 3, 14, 9, 13, 15], [3, 7, 14, 7, 8, 15], [9, 7, 14, 13, 8, 15]];

pub(super) fn paint(material: Material, rgb: u32) -> Voxel {
    Block::new(material, Shape::Cube).tinted(rgb).voxel()
}

/// Three quarters as bright.
pub(super) fn darker(block: Block) -> Voxel {
    block.tinted(block.rgb - (block.rgb >> 2 & 0x3f_3f3f)).voxel()
}

fn cuboid([x, y, z, far_x, far_y, far_z]: Plan) -> Cuboid {
    Cuboid::new([x, y, z], [far_x, far_y, far_z])
}

fn add(to: &mut Carpenter, plans: &[Plan], paint: Voxel) {
    plans.iter().for_each(|&plan| to.add(cuboid(plan), paint));
}

pub(super) fn make(to: &mut Carpenter, block: Block, joins: Joins, seed: u32) {
    let (own, Pose { facing, is_top, is_open, is_right, step }) = (to.own, block.pose);
    let (iron, flame) = (paint(Material::Plain, 0x3c_3c44), paint(Material::Lamp, block.rgb));
    let wood = paint(Material::Timber, 0x80_5c38);
    match block.shape {
        Shape::Ramp => return ramp(to, block.pose),
        Shape::Fence => return post_and_arms(to, 4, &RAILS, joins),
        Shape::Pane if block.material == Material::Metal => {
            return post_and_arms(to, 2, &BARS, joins);
        }
        Shape::Plant | Shape::Flower | Shape::Sapling | Shape::TallPlant => {
            return plants::make(to, block, seed);
        }
        Shape::Web => return web(to),
        Shape::Sheet if block.material == Material::Leaves => plants::creeper(to, block, seed),
        Shape::Gate if is_open => {
            add(to, &GATE_WING, own);
            to.arrange(&|it| it.flipped(0, true));
            add(to, &GATE_WING, own);
            add(to, &GATE, own);
        }
        Shape::Gate => [&GATE[..], &GATE_SHUT].into_iter().for_each(|it| add(to, it, own)),
        Shape::Door => {
            add(to, &FRAME, own);
            add(to, if is_top { &MULLIONS } else { &PANEL }, darker(block));
            if !is_top {
                add(to, &[[11, 11, 13, 13, 13, 16]], iron);
            }
            if is_open {
                to.arrange(&|it| it.facing(Face::East).flipped(2, true));
            }
        }
        Shape::Trapdoor => {
            add(to, &FRAME, own);
            add(to, &PANEL, darker(block));
            if !is_open {
                to.arrange(&|it| it.facing(if is_top { Face::Down } else { Face::Up }));
            }
        }
        Shape::Ladder => {
            add(to, &[[2, 0, 14, 4, 16, 16], [12, 0, 14, 14, 16, 16]], darker(block));
            add(to, &[1, 5, 9, 13].map(|y| [4, y, 14, 12, y + 2, 15]), own);
        }
        Shape::Torch => {
            to.add(Cuboid::column(2, 0, 8), wood);
            to.add(Cuboid::column(2, 8, 11), flame);
            if facing != Face::Up {
                let ahead = facing.normal();
                to.bend(&|it| it + IVec3::Y * 3 + ahead * (it.y * 3 / 8 - 7));
            }
            return;
        }
        Shape::Lantern => {
            let parts = [(6, 0, 1, iron), (6, 1, 6, flame), (6, 6, 7, iron), (4, 7, 9, iron)];
            let lift = if is_top { 2 } else { 0 };
            for (width, bottom, top, paint) in parts {
                to.add(Cuboid::column(width, bottom + lift, top + lift), paint);
            }
            return add(to, if is_top { &[[7, 11, 7, 9, 16, 9]] } else { &[] }, iron);
        }
        Shape::Sign => {
            to.add(Cuboid::column(2, 0, 7), darker(block));
            add(to, &[[0, 7, 7, 16, 16, 9]], own);
            to.arrange(&|it| it.facing(facing));
            // Sixteenths of a turn, without the download of a sine.
            let turn =
                [Vec2::X, Vec2::new(0.924, 0.383), Vec2::splat(0.707), Vec2::new(0.383, 0.924)];
            return to.bend(&|it| {
                let level = Vec2::new(it.x as f32, it.z as f32) - 8.0;
                let level = (turn[usize::from(step)].rotate(level) + 8.5).as_ivec2();
                IVec3::new(level.x, it.y, level.y)
            });
        }
        Shape::Bed => {
            let (linen, end) = (paint(Material::Wool, 0xf0_ece4), if step == 1 { 0 } else { 13 });
            add(
                to,
                &[[0, 0, end, 3, 3, end + 3], [13, 0, end, 16, 3, end + 3], [0, 3, 0, 16, 5, 16]],
                wood,
            );
            add(to, &[[0, 5, step * 8, 16, 9, 16]], own);
            add(
                to,
                if step == 1 { &[[0, 5, 0, 16, 8, 8], [2, 8, 1, 14, 10, 7]] } else { &[] },
                linen,
            );
        }
        Shape::Chest => {
            let end = 15 + step;
            add(to, &[[1, 0, 1, end, 9, 15], [1, 10, 1, end, 14, 15]], own);
            add(to, &[[1, 9, 1, end, 10, 15]], iron);
            add(
                to,
                &[[7 + 8 * step, 7, 0, 9 + 7 * step, 11, 1]],
                paint(Material::Plain, 0xd0_c8b0),
            );
        }
        _ => return block.outline(joins).into_iter().for_each(|it| to.add(it, own)),
    }
    to.arrange(&|it| it.flipped(0, is_right).facing(facing));
}

fn post_and_arms(to: &mut Carpenter, width: u8, arm: &[Plan], joins: Joins) {
    to.add(Cuboid::column(width, 0, 16), to.own);
    for side in Face::LEVEL.into_iter().filter(|&side| joins.reaches(side)) {
        arm.iter().for_each(|&plan| to.add(cuboid(plan).facing(side), to.own));
    }
}

/// Spokes and a ring, in each of two upright planes that cross.
fn web(to: &mut Carpenter) {
    const THREADS: [[i32; 4]; 7] = [
        [0, 0, 16, 15],
        [0, 15, 16, 0],
        [0, 8, 16, 8],
        [3, 8, 8, 13],
        [8, 13, 13, 8],
        [13, 8, 8, 2],
        [8, 2, 3, 8],
    ];
    for is_crossed in [false, true] {
        let point = |along, y| IVec3::new(along, y, if is_crossed { 16 - along } else { along });
        for [from, start, until, end] in THREADS {
            let mut corners = [
                point(from, start),
                point(until, end),
                point(until, end + 1),
                point(from, start + 1),
            ];
            for _ in 0..2 {
                to.flat(corners, IVec3::Y, to.own);
                corners.reverse();
            }
        }
    }
}

fn ramp(to: &mut Carpenter, Pose { facing, is_top, .. }: Pose) {
    let (ahead, up) = (facing.normal(), if is_top { IVec3::NEG_Y } else { IVec3::Y });
    let right = ahead.cross(up);
    let corner = |a: i32, u: i32, r: i32| 8 + (ahead * a + up * u + right * r) * 8;
    let [foot, heel, crest] =
        [(-1, -1), (1, -1), (1, 1)].map(|(a, u)| [-1, 1].map(|r| corner(a, u, r)));
    for (corners, normal) in [
        ([foot[0], foot[1], crest[1], crest[0]], up - ahead),
        ([heel[0], crest[0], crest[1], heel[1]], ahead),
        ([foot[0], heel[0], heel[1], foot[1]], -up),
        ([foot[1], heel[1], crest[1], crest[1]], right),
        ([heel[0], foot[0], crest[0], crest[0]], -right),
    ] {
        to.flat(corners, normal, to.own);
    }
}
