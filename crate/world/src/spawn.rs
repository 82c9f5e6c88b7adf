//! Where a player appears.

use glam::DVec3;

use crate::physics::{Body, EYE_HEIGHT, Look, is_blocked, lift_clear};
use crate::{Bounds, Ground, World, WorldPos, ray};

/// How far above or below the wanted place a floor still counts as being there.
const DROP_MAX: u8 = 3;

/// On top of whatever is at the origin, or flying there if that is nothing.
pub fn at_origin(world: &World) -> Body {
    // The highlands too have a plain there.
    let sky = lift_clear(world, DVec3::new(0.5, Ground::LOW_CEILING.into(), 0.5));
    let floor = floor_under(world, sky, (Ground::LOW_CEILING - Ground::FLOOR) as u8);
    Body::new(floor.unwrap_or(sky), floor.is_none())
}

/// Where to hover, and which way to look, so that as much as can be of a box is in view: from the
/// south and above, unless something is in the way.
pub fn overlooking(world: &World, bounds: Bounds) -> (DVec3, Look) {
    /// Further off, it could be past the view's end.
    const DISTANCE_MAX: f64 = 56.0;
    let size = bounds.size().as_dvec3();
    let middle = bounds.min().vector().as_dvec3() + size / 2.0;
    let spread = (size / 4.0).min(DVec3::splat(DISTANCE_MAX / 4.0));
    let corner = |n: i32| DVec3::from([1, 2, 4].map(|bit| if n & bit == 0 { -1.0 } else { 1.0 }));
    let marks: Vec<DVec3> = (0..8).map(|n| middle + corner(n) * spread).chain([middle]).collect();
    let count_seen = |eye: DVec3| {
        let is_seen = |mark: &&DVec3| {
            let is_met = |at: WorldPos| bounds.contains(at) || world.get(at).is_solid();
            let hit = ray::cast_to(eye, (**mark - eye).normalize(), eye.distance(**mark), is_met);
            hit.is_none_or(|at| bounds.contains(at))
        };
        marks.iter().filter(is_seen).count()
    };

    let distance = (size.length() + 4.0).min(DISTANCE_MAX);
    let mut best: Option<(usize, DVec3, Look)> = None;
    for distance in [distance, distance / 2.0, (distance / 4.0).max(1.5)] {
        for pitch in [-0.5, -0.1, -1.2, 0.5] {
            for eighths in [0.0, 4.0, 2.0, -2.0, 1.0, -1.0, 3.0, -3.0] {
                let look = Look { yaw: eighths * std::f32::consts::FRAC_PI_4, pitch };
                let eye = middle - look.direction() * distance;
                let feet = eye - DVec3::Y * EYE_HEIGHT;
                let seen = if is_blocked(world, feet) { 0 } else { count_seen(eye) };
                if seen == marks.len() {
                    return (feet, look);
                } else if best.is_none_or(|(most, ..)| seen > most) {
                    best = Some((seen, feet, look));
                }
            }
        }
    }
    best.map(|(_, feet, look)| (feet, look)).expect("some places were tried")
}

/// Next to a friend, a little behind if there is room, seeing both them and what they see.
/// `crowd` holds the feet of everyone present, so that two newcomers get different places.
pub fn beside(world: &World, friend: DVec3, their_look: Look, crowd: &[DVec3]) -> (Body, Look) {
    const PLACES: [(f64, f64); 8] = [
        (2.0, -3.0),
        (-2.0, -3.0),
        (3.5, -1.5),
        (-3.5, -1.5),
        (1.5, 0.0),
        (-1.5, 0.0),
        (0.0, -1.5),
        (0.0, 1.5),
    ];
    let their_eye = friend + DVec3::Y * EYE_HEIGHT;
    let is_good = |feet: &DVec3| {
        let (direction, distance) = (*feet - friend).normalize_and_length();
        (feet.y - friend.y).abs() <= DROP_MAX.into()
            && crowd.iter().all(|other| other.distance(*feet) > 1.0)
            && ray::cast(world, their_eye, direction, distance).is_none()
    };
    let places = PLACES.iter().filter_map(|&(right, ahead)| {
        room_above(world, friend + their_look.right() * right + their_look.ahead() * ahead)
    });
    // Standing on a floor is better than hovering, and either is better than inside the friend.
    let standing =
        places.clone().filter_map(|feet| floor_under(world, feet, DROP_MAX)).find(is_good);
    let feet = standing.or_else(|| places.clone().find(is_good)).unwrap_or(friend);

    let toward = friend + their_look.ahead() * 3.0 - feet;
    let look = Look { yaw: f64::atan2(-toward.x, -toward.z) as f32, pitch: -0.15 };
    (Body::new(feet, floor_under(world, feet, DROP_MAX).is_none()), look)
}

/// The same look, lowered until it meets something within `reach`. It stays if nothing is there.
pub fn within_reach(world: &World, body: &Body, look: Look, reach: f64) -> Look {
    let lower = (0..64u8).map(|it| Look { pitch: look.pitch - 0.05 * f32::from(it), ..look });
    let mut lower = lower.take_while(|it| it.pitch > -1.2);
    lower.find(|it| ray::cast(world, body.eye(), it.direction(), reach).is_some()).unwrap_or(look)
}

/// [`lift_clear`], but not far: a friend may be under a million voxels of rock.
fn room_above(world: &World, feet: DVec3) -> Option<DVec3> {
    let higher = (1..=DROP_MAX).map(|rise| feet.with_y(feet.y.floor() + f64::from(rise)));
    std::iter::once(feet).chain(higher).find(|&feet| !is_blocked(world, feet))
}

fn floor_under(world: &World, feet: DVec3, drop_max: u8) -> Option<DVec3> {
    let mut places = (0..=drop_max).map(|drop| feet.with_y(feet.y.floor() - f64::from(drop)));
    places.find(|&feet| is_blocked(world, feet - DVec3::Y * 0.5))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Edit, Kind, Stamp, Voxel, WriterId};

    #[test]
    fn a_box_is_overlooked_from_where_nothing_hides_it() {
        let span = |[a, b, c]: [i32; 3], [x, y, z]: [i32; 3]| {
            Bounds::new(WorldPos::new(a, b, c), WorldPos::new(x, y, z))
        };
        let (mut world, target) = (World::new(Ground::VOID), span([0; 3], [1; 3]));
        // A wall to the south, and a roof.
        for cover in [span([-30, -30, 3], [30, 30, 3]), span([-30, 3, -30], [30, 3, 30])] {
            world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(cover, Voxel::new(Kind::Matte, 0)));
            let (feet, look) = overlooking(&world, target);
            let is_met = |at| target.contains(at) || world.get(at).is_solid();
            let hit = ray::cast_to(feet + DVec3::Y * EYE_HEIGHT, look.direction(), 60.0, is_met);
            assert!(target.contains(hit.unwrap()) && !is_blocked(&world, feet));
        }
    }
}
