//! How other players look: a small rambler in a bobble hat.

use glam::{DVec3, Mat4, Vec3};

use super::camera::{Camera, Extent};
use super::gl::{Geometry, Program, QuadIndices};
use super::model::{self, Block, Paint};
use super::stage::Figure;

/// Models are laid out in these, facing -z with the soles at 0.
const UNIT: f32 = 1.0 / 32.0;
/// To the top of the bobble.
pub const HEIGHT: f64 = 2.05;

const SKIN: Paint = Paint::Fixed(0xf5_d2aa);
const HAIR: Paint = Paint::Fixed(0x6b_4530);
const INK: Paint = Paint::Fixed(0x2b_2438);
const WHITE: Paint = Paint::Fixed(0xff_ffff);
const LEATHER: Paint = Paint::Fixed(0x8a_5a36);
const CANVAS: Paint = Paint::Fixed(0xd9_b47c);
const COAT: Paint = Paint::Player(0, 0);
const TRIM: Paint = Paint::Player(34, 0x24_2a44);
const WOOL: Paint = Paint::Fixed(0xf6_efdd);
const TROUSERS: Paint = Paint::Player(72, 0x24_2a44);

/// A centre and a size. One that is off the middle is mirrored too.
type Piece = ([f32; 3], [f32; 3], Paint);

const BODY: &[Piece] = &[
    ([0.0, 24.0, 0.0], [17.0, 18.0, 11.0], COAT),
    ([0.0, 33.0, 0.0], [18.0, 4.0, 13.0], TRIM),
    ([0.0, 17.0, 0.0], [17.6, 2.0, 11.6], LEATHER),
    ([0.0, 17.0, -5.8], [3.0, 2.6, 0.8], Paint::Fixed(0xf5_cd5a)),
    ([5.0, 24.5, 0.0], [2.0, 13.0, 11.8], LEATHER),
    ([0.0, 24.5, 8.5], [13.0, 13.0, 6.0], CANVAS),
    ([0.0, 29.0, 8.8], [13.8, 5.0, 6.6], LEATHER),
];
const HEAD: &[Piece] = &[
    ([0.0, 44.0, 0.0], [22.0, 19.0, 20.0], SKIN),
    ([0.0, 46.0, 6.0], [22.8, 12.0, 9.0], HAIR),
    ([0.0, 50.4, -5.0], [22.6, 1.6, 10.8], HAIR),
    ([0.0, 53.0, 0.0], [24.0, 4.0, 22.0], TRIM),
    ([0.0, 57.0, 0.0], [21.0, 4.0, 19.0], COAT),
    ([0.0, 60.0, 0.0], [15.0, 2.0, 13.0], COAT),
    ([0.0, 63.0, 0.0], [5.0, 4.0, 5.0], WOOL),
    ([5.0, 44.5, -10.0], [3.4, 5.4, 0.6], INK),
    ([4.4, 45.9, -10.2], [1.4, 1.6, 0.8], WHITE),
    ([8.0, 40.2, -10.0], [3.6, 2.0, 0.6], Paint::Fixed(0xf7_a39a)),
    ([0.0, 38.6, -10.0], [3.6, 1.1, 0.6], INK),
    ([2.3, 39.5, -10.0], [1.1, 1.1, 0.6], INK),
];
const ARM: &[Piece] = &[
    ([0.0, 26.0, 0.0], [5.5, 11.0, 6.5], COAT),
    ([0.0, 20.5, 0.0], [6.1, 2.0, 7.1], TRIM),
    ([0.0, 17.5, 0.0], [4.8, 4.0, 5.5], SKIN),
];
const LEG: &[Piece] = &[
    ([0.0, 10.5, 0.0], [7.0, 12.0, 8.0], TROUSERS),
    ([0.0, 2.5, -1.0], [7.6, 5.0, 10.6], LEATHER),
];

/// A part that moves as one.
struct Limb {
    pieces: &'static [Piece],
    /// Where its middle is, to the right, and the height that it turns about.
    pivot: [f32; 2],
    /// How far it turns with the walk, and with the look.
    swing: f32,
    nod: f32,
}

const LIMBS: [Limb; 6] = [
    Limb { pieces: BODY, pivot: [0.0, 0.0], swing: 0.0, nod: 0.0 },
    Limb { pieces: HEAD, pivot: [0.0, 37.0], swing: 0.0, nod: 0.6 },
    Limb { pieces: ARM, pivot: [-11.3, 29.0], swing: -0.9, nod: 0.0 },
    Limb { pieces: ARM, pivot: [11.3, 29.0], swing: 0.9, nod: 0.0 },
    Limb { pieces: LEG, pivot: [-4.2, 16.0], swing: 0.8, nod: 0.0 },
    Limb { pieces: LEG, pivot: [4.2, 16.0], swing: -0.8, nod: 0.0 },
];

pub struct AvatarModel(Geometry);

impl AvatarModel {
    pub fn new(indices: &QuadIndices) -> Result<Self, String> {
        let blocks = (0..).zip(&LIMBS).flat_map(|(joint, limb)| {
            limb.pieces.iter().flat_map(move |&([x, y, z], size, paint)| {
                let sides = [x, -x].into_iter().take(if x == 0.0 { 1 } else { 2 });
                sides.map(move |x| {
                    let centre = Vec3::new(x, y - limb.pivot[1], z) * UNIT;
                    Block { centre, size: Vec3::from(size) * UNIT, paint, joint }
                })
            })
        });
        model::build(indices, blocks).map(Self)
    }

    /// Draws one avatar with a bound program.
    pub fn draw(&self, figure: &Figure, program: &Program, camera: &Camera) {
        let (avatar, swing) = (&figure.avatar, figure.swing);
        let bounce = Vec3::Y * swing * swing * UNIT;
        let stance = Mat4::from_translation(camera.relative(avatar.feet) + bounce)
            * Mat4::from_rotation_y(avatar.look.yaw);
        let joints = LIMBS.map(|Limb { pivot: [x, y], swing: reach, nod, .. }| {
            let turn = Mat4::from_rotation_x(swing * reach + avatar.look.pitch * nod);
            stance * Mat4::from_translation(Vec3::new(x, y, 0.0) * UNIT) * turn
        });
        let [_, rgb @ ..] = avatar.colour.to_be_bytes().map(f32::from);
        program.set_matrices("u_joints", &joints).set("u_colour", Vec3::from(rgb).extend(0.0));
        self.0.draw();
    }
}

/// Holds an avatar in any pose.
pub fn extent(figure: &Figure) -> Extent {
    let (feet, reach) = (figure.avatar.feet, DVec3::new(0.9, 0.2, 0.9));
    Extent { min: feet - reach, max: feet + reach + DVec3::Y * HEIGHT }
}

/// Players walk through each other, and the inside of a head is no sight.
pub fn is_in_the_way(figure: &Figure, eye: DVec3) -> bool {
    let feet = figure.avatar.feet;
    eye.distance(eye.clamp(feet, feet + DVec3::Y * HEIGHT)) < 0.6
}
