//! Walking, flying, pointing and appearing.

use cairn_world::physics::{Body, Controls, Look, is_blocked};
use cairn_world::{
    Bounds, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WorldPos, WriterId, ray, spawn,
};
use glam::{DVec2, DVec3, IVec3};
use proptest::prelude::*;

const STILL: Controls = Controls {
    flight_gain: 0.0,
    passes_doors: false,
    look: Look { yaw: 0.0, pitch: 0.0 },
    walk: DVec2::ZERO,
    up: false,
    down: false,
    sprint: false,
};
const AHEAD: Controls = Controls { walk: DVec2::Y, ..STILL };
const START: DVec3 = DVec3::new(0.5, 0.0, 0.5);

/// Nothing but these boxes, and a floor whose top is at y = 0.
fn room(boxes: &[([i32; 3], [i32; 3])]) -> World {
    let mut world = World::new(Ground::VOID);
    for &(a, b) in [([-9, -1, -9], [9, -1, 9])].iter().chain(boxes) {
        let bounds = Bounds::new(IVec3::from(a).into(), IVec3::from(b).into());
        world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(bounds, Voxel::new(Kind::Glass, 0)));
    }
    world
}

fn run(world: &World, mut body: Body, controls: Controls, steps: usize) -> Body {
    (0..steps).for_each(|_| body.step(world, &controls));
    body
}

#[test]
fn a_wall_stops_a_walker_who_then_comes_to_a_true_rest() {
    let world = room(&[([-9, 0, -4], [9, 1, -4])]);
    let body = run(&world, Body::new(START, false), Controls { up: true, ..AHEAD }, 200);
    let rested = run(&world, body, STILL, 120);
    assert_eq!(rested.feet, DVec3::new(0.5, 0.0, -2.7));
    assert_eq!(run(&world, rested, STILL, 1), rested);
}

#[test]
fn a_jump_clears_one_voxel() {
    let world = room(&[([-9, 0, -9], [9, 0, -2])]);
    assert_eq!(run(&world, Body::new(START, false), AHEAD, 60).feet.y, 0.0);
    let jumped = run(&world, Body::new(START, false), Controls { up: true, ..AHEAD }, 60);
    assert_eq!(run(&world, jumped, STILL, 60).feet.y, 1.0);
}

#[test]
fn a_flyer_hovers_and_lands_by_sinking() {
    let world = room(&[]);
    let risen = run(&world, Body::new(START, true), Controls { up: true, ..STILL }, 60);
    let hovering = run(&world, risen, STILL, 600);
    assert!(hovering.is_flying && hovering.feet.y >= risen.feet.y && risen.feet.y > 5.0);
    let landed = run(&world, hovering, Controls { down: true, ..STILL }, 200);
    assert_eq!((landed.feet, landed.is_flying), (START, false));
}

#[test]
fn a_flyer_goes_as_fast_as_they_choose_and_no_speed_passes_a_thin_floor() {
    let world = room(&[]);
    let rise = |flight_gain| {
        let controls = Controls { up: true, flight_gain, ..STILL };
        run(&world, Body::new(START, true), controls, 60).feet.y - START.y
    };
    assert!((rise(1.0) / rise(0.0) - 2.0).abs() < 1e-6 && rise(-0.5) < rise(0.0));
    let dive = Controls { down: true, flight_gain: 600.0, ..STILL };
    assert_eq!(run(&world, Body::new(START.with_y(90.3), true), dive, 600).feet, START);
}

#[test]
fn a_long_fall_does_not_pass_through_a_thin_floor() {
    assert_eq!(run(&room(&[]), Body::new(START.with_y(900.3), false), STILL, 1500).feet, START);
}

#[test]
fn a_buried_player_is_lifted_past_gaps_too_low_to_stand_in() {
    let world = room(&[([-2, 0, -2], [2, 5, 2]), ([-2, 7, -2], [2, 8, 2])]);
    assert_eq!(run(&world, Body::new(START, false), STILL, 2).feet, START.with_y(9.0));
}

#[test]
fn nobody_falls_for_ever() {
    let world = room(&[]);
    let over_the_edge = run(&world, Body::new(START, false), AHEAD, 150);
    assert!(over_the_edge.feet.y < -1.0);
    let back = run(&world, over_the_edge, STILL, 300);
    assert_eq!((back.feet.y, back.is_flying), (0.0, false));

    let in_the_void = run(&World::new(Ground::VOID), Body::new(START, false), STILL, 300);
    assert_eq!((in_the_void.feet, in_the_void.is_flying), (START, true));
}

#[test]
fn a_ray_finds_the_nearest_face_within_reach() {
    let world = room(&[([0, 1, -5], [0, 1, -4])]);
    let eye = DVec3::new(0.5, 1.5, 0.0);
    let hit =
        ray::Hit { at: WorldPos::new(0, 1, -4), normal: IVec3::Z, point: IVec3::new(8, 8, 16) };
    assert_eq!(ray::cast(&world, eye, DVec3::NEG_Z, 3.1), Some(hit));
    assert_eq!(ray::cast(&world, eye, DVec3::NEG_Z, 2.9), None);
    let floor =
        ray::Hit { at: WorldPos::new(0, -1, 0), normal: IVec3::Y, point: IVec3::new(8, 16, 0) };
    assert_eq!(ray::cast(&world, eye, DVec3::NEG_Y, 9.0), Some(floor));
}

#[test]
fn newcomers_get_places_of_their_own_in_sight_of_their_friend() {
    let corridor = room(&[([-1, 0, -9], [-1, 9, 9]), ([1, 0, -9], [1, 9, 9])]);
    for world in [room(&[]), corridor] {
        let mut crowd = vec![START];
        for _ in 0..2 {
            let (body, _) = spawn::beside(&world, START, Look::default(), &crowd);
            assert!(crowd.iter().all(|other| other.distance(body.feet) > 1.0));
            assert!(body.feet.distance(START) < 5.0 && body.feet.y == 0.0 && !body.is_flying);
            crowd.push(body.feet);
        }
    }
}

#[test]
fn a_newcomer_flies_beside_a_friend_who_flies() {
    let friend = START.with_y(80.0);
    let (body, _) = spawn::beside(&room(&[]), friend, Look::default(), &[friend]);
    assert!(body.is_flying && (1.0..5.0).contains(&body.feet.distance(friend)));
}

#[test]
fn a_newcomer_steps_up_beside_a_friend_but_does_not_climb_out_of_their_cave() {
    let terrace = room(&[([-9, 0, 2], [9, 0, 9])]);
    assert_eq!(spawn::beside(&terrace, START, Look::default(), &[START]).0.feet.y, 1.0);

    let mut world = World::new(Ground { kind: GroundKind::Meadow, seed: 0 });
    let friend = START.with_y(-1_000_000.0);
    world.apply(
        Stamp::new(1, WriterId(1)),
        &Edit::Fill(Body::new(friend, false).bounds(), Voxel::AIR),
    );
    assert_eq!(spawn::beside(&world, friend, Look::default(), &[friend]).0.feet, friend);
}

#[test]
fn a_ray_without_a_direction_meets_nothing() {
    for direction in [DVec3::ZERO, DVec3::NAN, DVec3::new(f64::NAN, 0.0, f64::NAN)] {
        assert_eq!(ray::cast(&room(&[]), START.with_y(5.0), direction, 9.0), None);
    }
}

proptest! {
    #[test]
    fn whatever_the_keys_a_body_is_never_inside_a_voxel(
        seed: u32,
        moves in prop::collection::vec((-4.0..4.0_f32, any::<[bool; 4]>()), 30),
    ) {
        let world = World::new(Ground { kind: GroundKind::Meadow, seed });
        let mut body = spawn::at_origin(&world);
        prop_assert!(!body.is_flying);
        for (yaw, [up, down, sprint, is_flying]) in moves {
            body.is_flying = is_flying;
            for _ in 0..20 {
                body.step(&world, &Controls { look: Look { yaw, pitch: 0.0 }, up, down, sprint, ..AHEAD });
                prop_assert!(!is_blocked(&world, body.feet));
            }
        }
    }
}
