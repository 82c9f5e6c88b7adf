//! What there is to hear, and when. `web/synth.js` knows how each sounds.

use cairn_room::commands::Command;
use cairn_sync::PlayerId;
use cairn_world::physics::Body;
use cairn_world::{Block, Kind, Material, Shape, Voxel, World, WorldPos, contact};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// In voxels: two and a half steps a second at a walk.
const STRIDE: f64 = 2.0;
/// In voxels, in one step of physics. A slower fall, as from one stair to the next, ends in silence.
const LANDING_FALL_MIN: f64 = 0.11;
/// After a chime, so that a crowd makes one.
const CHIME_PAUSE_MS: u64 = 10_000;
/// A friend who is back within this, as after a reload, has not been away.
const AWAY_MS_MIN: u64 = 60_000;

/// What is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Deed {
    Step,
    Place,
    Break,
    Open,
    Shut,
    Arrive,
}

/// A deed, and what it is done to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sound(pub Deed, pub Voxel);

impl Sound {
    /// That of a click's command, which has yet to be carried out.
    pub fn of_click(command: &Command, world: &World) -> Option<Self> {
        let (at, voxel) = match *command {
            Command::Set { at, voxel } => (at, voxel),
            Command::SetMany { ref writes } => *writes.first()?,
            Command::Toggle { at } => {
                let deed =
                    if world.get(at).block()?.pose.is_open { Deed::Shut } else { Deed::Open };
                return Some(Self(deed, world.get(at)));
            }
            _ => return Some(Self(Deed::Place, Voxel::AIR)),
        };
        Some(match voxel.is_solid() {
            true => Self(Deed::Place, voxel),
            false => Self(Deed::Break, stuff_at(world, at)),
        })
    }

    /// The names of its deed and its material.
    pub fn names(self) -> [&'static str; 2] {
        let Self(deed, voxel) = self;
        let plain =
            if voxel.kind() == Some(Kind::Glass) { Material::Glass } else { Material::Plain };
        let deed = ["step", "place", "break", "open", "shut", "arrive"][deed as usize];
        [deed, voxel.material().unwrap_or(plain).name()]
    }
}

/// The ground is plain colours, and sounds like what they stand for.
fn stuff_at(world: &World, at: WorldPos) -> Voxel {
    let voxel = world.get(at);
    if voxel != world.ground().get(at) {
        return voxel;
    }
    let [_, red, green, blue] = voxel.rgb().to_be_bytes();
    let material = match voxel.kind() {
        Some(Kind::Glass) => Material::Water,
        _ if blue >= red => Material::Stone,
        _ if green > red => Material::Grass,
        _ if green > 0xb0 => Material::Sand,
        _ => Material::Dirt,
    };
    Block::new(material, Shape::Cube).voxel()
}

/// Counts a body's strides.
#[derive(Default)]
pub struct Footfalls {
    /// Since the last, in voxels.
    walked: f64,
    /// In the last step of physics.
    fall: f64,
}

impl Footfalls {
    /// Takes one step of physics.
    pub fn step(&mut self, before: &Body, body: &Body, world: &World) -> Option<Sound> {
        let moved = body.feet - before.feet;
        let has_landed = std::mem::replace(&mut self.fall, -moved.y) > LANDING_FALL_MIN;
        let soles = WorldPos::containing(body.feet + DVec3::Y * 0.01);
        let is_wet = !body.is_flying && contact::liquid(world, soles).is_some();
        if !body.is_standing() && !is_wet {
            return None;
        }
        self.walked += moved.with_y(0.0).length();
        if self.walked < STRIDE && !(has_landed && body.is_standing() && !before.is_standing()) {
            return None;
        }
        self.walked = 0.0;
        // At an edge, only a corner of the body has anything under it.
        let under = [(0.0, 0.0), (-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3)]
            .map(|(x, z)| WorldPos::containing(body.feet + DVec3::new(x, -0.01, z)));
        let floor =
            if is_wet { soles } else { under.into_iter().find(|&at| world.get(at).is_solid())? };
        Some(Sound(Deed::Step, stuff_at(world, floor)))
    }
}

/// Chimes when a friend comes.
#[derive(Default)]
pub struct Doorbell {
    /// Who has been here lately, and when last.
    seen: Vec<(PlayerId, u64)>,
    quiet_until_ms: u64,
}

impl Doorbell {
    /// `friends` are those here who came after us.
    pub fn look(&mut self, friends: impl Iterator<Item = PlayerId>, ms: u64) -> Option<Sound> {
        let mut has_news = false;
        for friend in friends {
            match self.seen.iter_mut().find(|it| it.0 == friend) {
                Some(known) => known.1 = ms,
                None => {
                    has_news = true;
                    self.seen.push((friend, ms));
                }
            }
        }
        self.seen.retain(|it| ms < it.1 + AWAY_MS_MIN);
        (has_news && ms >= self.quiet_until_ms).then(|| {
            self.quiet_until_ms = ms + CHIME_PAUSE_MS;
            Sound(Deed::Arrive, Voxel::AIR)
        })
    }
}

#[cfg(test)]
mod tests {
    use cairn_sync::Player;
    use cairn_world::physics::Controls;
    use cairn_world::{Ground, GroundKind, spawn};
    use glam::DVec2;

    use super::*;

    /// What is heard in two seconds on flat ground, from a height above it.
    fn heard(height: f64, is_flying: bool, walk: DVec2) -> Vec<[&'static str; 2]> {
        let world = World::new(Ground { kind: GroundKind::Flat, seed: 0 });
        let mut body = Body::new(spawn::at_origin(&world).feet + DVec3::Y * height, is_flying);
        let mut footfalls = Footfalls::default();
        let step = |_| {
            let before = body;
            body.step(&world, &Controls { walk, ..Controls::default() });
            footfalls.step(&before, &body, &world).map(Sound::names)
        };
        (0..120).filter_map(step).collect()
    }

    #[test]
    fn walking_and_landing_are_heard_and_standing_and_flying_are_not() {
        assert_eq!(heard(0.0, false, DVec2::Y), [["step", "grass"]; 4]);
        assert_eq!(heard(1.0, false, DVec2::ZERO), [["step", "grass"]]);
        assert_eq!(heard(0.0, false, DVec2::ZERO).len() + heard(3.0, true, DVec2::Y).len(), 0);
    }

    #[test]
    fn a_crowd_makes_one_chime_and_a_reload_none() {
        let mut bell = Doorbell::default();
        let mut rings = |count: u8, seconds: u64| {
            let friends = (0..count).map(|seed| Player::new([seed; 32]).id());
            bell.look(friends, seconds * 1000).is_some()
        };
        let visits = [(0, 0), (1, 1), (9, 2), (9, 20), (0, 30), (1, 40), (0, 200), (1, 201)];
        let expected = [false, true, false, false, false, false, false, true];
        assert_eq!(visits.map(|(count, seconds)| rings(count, seconds)), expected);
    }
}
