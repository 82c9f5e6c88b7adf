//! Where the camera and the avatars are at any moment, from the last news of them.

use std::f64::consts::{PI, TAU};

use cairn_world::physics::{Look, STEP_SECONDS};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::glide::Glide;
use crate::scene::{Avatar, Behind, Outline, View};

/// A little over one step, so that a step that is late does not make the camera halt.
const EYE_GLIDE_MS: f64 = STEP_SECONDS * 1250.0;
/// Over two of the gaps between news, so that one lost message goes unseen.
const AVATAR_GLIDE_MS: f64 = 130.0;
/// In a crowd, news of a far player comes a second apart. After longer than this they had stopped.
const NEWS_GAP_MS_MAX: f64 = 1400.0;
const SWING_GLIDE_MS: f64 = 160.0;
/// A move longer than this is not a walk, and is shown at once.
const LEAP: f64 = 12.0;
/// Voxels covered by a step with each foot.
const STRIDE: f64 = 3.2;

/// All that a frame shows, but for the voxels. Equal shots give equal pixels.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub view: View,
    pub figures: Vec<Figure>,
    pub outlines: Vec<Outline>,
}

/// An avatar as it is drawn.
#[derive(Clone, PartialEq)]
pub struct Figure {
    pub avatar: Avatar,
    /// How far the limbs are swung, from -1 to 1.
    pub swing: f32,
}

#[derive(Default)]
pub struct Stage {
    camera: Option<(View, Glide<DVec3>)>,
    actors: Vec<Actor>,
    /// Our own player, while seen from behind.
    ours: Option<Actor>,
    pub outlines: Vec<Outline>,
}

impl Stage {
    /// Without `is_smooth` the camera goes straight there, which saves a frame.
    pub fn set_view(&mut self, view: View, is_smooth: bool, now_ms: f64) {
        let (last, eye) = self.camera.get_or_insert((view, Glide::new(view.eye, EYE_GLIDE_MS)));
        // An orbiting eye belongs with its look: if either lagged, the pivot would wobble.
        match is_smooth && view.pivot.is_none() && last.eye.distance(view.eye) < LEAP {
            true => eye.aim(view.eye, now_ms),
            false => eye.jump(view.eye),
        }
        *last = view;
        self.ours = view.behind.map(|Behind { to_feet, colour, .. }| {
            let feet = view.eye + to_feet;
            let avatar = Avatar { id: 0, name: String::new(), colour, feet, look: view.look };
            match self.ours.take() {
                Some(actor) => actor.follow(avatar, now_ms),
                None => Actor::new(avatar),
            }
        });
    }

    pub fn set_avatars(&mut self, avatars: Vec<Avatar>, now_ms: f64) {
        let mut known = std::mem::take(&mut self.actors);
        // A NaN is unequal to itself, so it would be drawn again for ever.
        let is_finite =
            |avatar: &Avatar| avatar.feet.is_finite() && angles(avatar.look).is_finite();
        for avatar in avatars.into_iter().filter(is_finite) {
            let index = known.iter().position(|actor| actor.avatar.id == avatar.id);
            let actor = index.map(|index| known.swap_remove(index));
            self.actors.push(match actor {
                Some(actor) if actor.avatar.feet.distance(avatar.feet) < LEAP => {
                    actor.follow(avatar, now_ms)
                }
                _ => Actor::new(avatar),
            });
        }
    }

    /// `None` until there has been a view. `look` takes the place of the view's own, unless
    /// that orbits.
    pub fn shot(&mut self, look: Option<Look>, now_ms: f64) -> Option<Shot> {
        let (view, eye) = self.camera?;
        let look = look.filter(|_| view.pivot.is_none()).unwrap_or(view.look);
        let mut eye = eye.at(now_ms);
        let mut figures: Vec<_> =
            self.actors.iter_mut().map(|actor| actor.figure(now_ms)).collect();
        if let Some((behind, actor)) = view.behind.zip(self.ours.as_mut()) {
            // It moves with the camera, and not a moment after as others do.
            let Figure { avatar, swing } = actor.figure(now_ms);
            figures.push(Figure {
                avatar: Avatar { feet: eye + behind.to_feet, look, ..avatar },
                swing,
            });
            eye -= look.direction() * behind.distance;
        }
        Some(Shot { view: View { eye, look, ..view }, figures, outlines: self.outlines.clone() })
    }

    /// Whether later shots will differ even without news.
    pub fn is_moving(&self, now_ms: f64) -> bool {
        self.camera.is_some_and(|(_, eye)| {
            eye.is_moving(now_ms)
                || self.actors.iter().chain(&self.ours).any(|actor| actor.is_moving(now_ms))
        })
    }
}

struct Actor {
    avatar: Avatar,
    feet: Glide<DVec3>,
    /// Yaw and pitch. The yaw is unwound, so that it turns the short way.
    angles: Glide<DVec2>,
    walked: Glide<f64>,
    /// 1 while walking, 0 at rest.
    vigour: Glide<f64>,
    /// When it last moved, and how long that was after the time before.
    moved_ms: f64,
    gap_ms: f64,
}

impl Actor {
    fn new(avatar: Avatar) -> Self {
        Self {
            feet: Glide::new(avatar.feet, AVATAR_GLIDE_MS),
            angles: Glide::new(angles(avatar.look), AVATAR_GLIDE_MS),
            walked: Glide::new(0.0, AVATAR_GLIDE_MS),
            vigour: Glide::new(0.0, SWING_GLIDE_MS),
            moved_ms: f64::NEG_INFINITY,
            gap_ms: 0.0,
            avatar,
        }
    }

    fn follow(mut self, avatar: Avatar, now_ms: f64) -> Self {
        if (avatar.feet, avatar.look) == (self.avatar.feet, self.avatar.look) {
            return Self { avatar, ..self };
        }
        let gap_ms = now_ms - std::mem::replace(&mut self.moved_ms, now_ms);
        let gap_ms = if gap_ms <= NEWS_GAP_MS_MAX { gap_ms } else { 0.0 };
        // One long gap is a pause, and two in a row are the pace of its news.
        let pace_ms = gap_ms.min(std::mem::replace(&mut self.gap_ms, gap_ms));
        let glide_ms = AVATAR_GLIDE_MS.max(1.15 * pace_ms);
        if avatar.look != self.avatar.look {
            let (last, next) = (self.angles.goal(), angles(avatar.look));
            let turn = (next.x - last.x + PI).rem_euclid(TAU) - PI;
            self.angles.aim_within(next.with_x(last.x + turn), glide_ms, now_ms);
        }
        let step = avatar.feet.xz().distance(self.avatar.feet.xz());
        self.walked.aim_within(self.walked.goal() + step, glide_ms, now_ms);
        self.feet.aim_within(avatar.feet, glide_ms, now_ms);
        Self { avatar, ..self }
    }

    fn figure(&mut self, now_ms: f64) -> Figure {
        self.vigour.aim(f64::from(self.walked.is_moving(now_ms)), now_ms);
        let angles = self.angles.at(now_ms).as_vec2();
        let look = Look { yaw: angles.x, pitch: angles.y };
        let swing = (self.walked.at(now_ms) / STRIDE * TAU).sin() * self.vigour.at(now_ms);
        let avatar = Avatar { feet: self.feet.at(now_ms), look, ..self.avatar.clone() };
        Figure { avatar, swing: swing as f32 }
    }

    fn is_moving(&self, now_ms: f64) -> bool {
        self.feet.is_moving(now_ms) || self.angles.is_moving(now_ms) || self.vigour.at(now_ms) > 0.0
    }
}

fn angles(look: Look) -> DVec2 {
    DVec2::new(look.yaw.into(), look.pitch.into())
}
