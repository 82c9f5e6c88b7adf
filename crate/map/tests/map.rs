//! The map shows what is on top, at every scale, and follows changes at a bounded cost.

use cairn_map::{Atlas, Gesture, Pixel, Sheet, Step, View, Vista};
use cairn_world::{
    Bounds, COORDINATE_MAX, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WriterId,
};
use glam::{DVec2, IVec2, IVec3};
use proptest::prelude::*;

const RED: Voxel = Voxel::new(Kind::Matte, 0xff_0000);
const HIGHLANDS: Ground = Ground { kind: GroundKind::Highlands, seed: 1 };
const FLAT: Ground = Ground { kind: GroundKind::Flat, seed: 1 };

struct Rig {
    world: World,
    atlas: Atlas,
    time: u64,
}

impl Rig {
    fn new(ground: Ground) -> Self {
        Self { world: World::new(ground), atlas: Atlas::new(ground), time: 0 }
    }

    fn fill(&mut self, from: [i32; 3], to: [i32; 3], voxel: Voxel) {
        let bounds = Bounds::new(IVec3::from(from).into(), IVec3::from(to).into());
        self.time += 1;
        self.world.apply(Stamp::new(self.time, WriterId(1)), &Edit::Fill(bounds, voxel));
        self.world.take_changes().into_iter().for_each(|it| self.atlas.invalidate(it));
    }

    /// Gives how many steps there were to take.
    fn work(&mut self, sheet: Sheet, steps_max: usize) -> usize {
        let step = || {
            if let Step::Ask(query) = self.atlas.work(sheet)? {
                self.atlas.handle_findings(query.answer(&self.world));
            }
            Some(())
        };
        std::iter::from_fn(step).take(steps_max).count()
    }

    fn picture(&mut self, sheet: Sheet) -> Vec<Pixel> {
        assert!(self.work(sheet, 10_000) < 10_000);
        self.atlas.picture(sheet)
    }

    fn reds(&mut self, sheet: Sheet) -> Vec<IVec2> {
        let (width, pixels) = (sheet.size().x, (0..).zip(self.picture(sheet)));
        let reds = pixels.filter(|&(_, [red, green, ..])| red > 150 && green == 0);
        reds.map(|(index, _)| sheet.min + IVec2::new(index % width, index / width)).collect()
    }
}

fn around_origin(level: u8) -> Sheet {
    Sheet { level, min: IVec2::splat(-40), max: IVec2::splat(40) }
}

#[test]
fn one_voxel_shows_at_every_scale_until_it_goes() {
    let mut rig = Rig::new(HIGHLANDS);
    for (voxel, count) in [(RED, 1), (Voxel::AIR, 0)] {
        rig.fill([-7, 8, 9], [-7, 8, 9], voxel);
        for level in 0..14 {
            assert_eq!(rig.reds(around_origin(level)), vec![IVec2::new(-7, 9) >> level; count]);
        }
    }
}

#[test]
fn what_is_buried_shows_once_it_is_dug_up() {
    let mut rig = Rig::new(FLAT);
    rig.fill([0, -65, 0], [3, -65, 0], RED);
    rig.fill([20, 9, 20], [20, 600, 20], Voxel::new(Kind::Matte, 0));
    assert_eq!(rig.reds(around_origin(0)), []);
    rig.fill([2, -64, 0], [2, 20, 0], Voxel::AIR);
    assert_eq!(rig.reds(around_origin(0)), [IVec2::new(2, 0)]);
}

#[test]
fn a_large_build_takes_many_steps_and_a_change_to_it_one() {
    let (mut rig, sheet) = (Rig::new(Ground::VOID), around_origin(4));
    rig.fill([0, 0, 0], [511, 0, 511], RED);
    assert!(rig.work(sheet, 1000) > 16 * 16 / 6);
    assert_eq!(rig.reds(sheet).len(), 32 * 32);
    rig.fill([0, 0, 0], [15, 0, 15], Voxel::AIR);
    assert_eq!(rig.work(sheet, 1000), 1);
    assert_eq!(rig.reds(sheet).len(), 32 * 32 - 1);
}

#[test]
fn the_cache_is_bounded_and_any_window_is_finished() {
    let mut rig = Rig::new(Ground::VOID);
    for size in [[1.0, 1.0], [4000.0, 1.0], [1125.0, 1125.0], [7680.0, 4320.0]] {
        let mut view = View::new(size.into());
        for factor in [0.625, 1e-9, 1e12] {
            view.zoom(factor, DVec2::ZERO);
            rig.picture(view.sheet());
            assert!(rig.atlas.tile_count() <= 256);
        }
    }
}

#[test]
fn all_of_a_world_fits_the_view() {
    let (mut rig, far) = (Rig::new(FLAT), COORDINATE_MAX);
    rig.fill([-far, 9, -far], [-far, 9, -far], RED);
    rig.fill([far, 9, far], [far, 9, far], RED);
    let mut view = View::new(DVec2::new(300.0, 200.0));
    view.fit(rig.atlas.extent().unwrap());
    assert_eq!(rig.reds(view.sheet()).len(), 2);
}

#[test]
fn a_press_is_a_click_a_drag_or_a_pinch() {
    let (mut view, mut gesture) = (View::new(DVec2::splat(200.0)), Gesture::default());
    let (start, place) = (DVec2::new(50.0, 60.0), view.place_at(DVec2::new(50.0, 60.0)));
    gesture.handle_press(1, start);
    gesture.handle_move(1, start + 2.0, &mut view);
    assert_eq!((gesture.handle_release(1), view.point_of(place)), (Some(start), start));

    gesture.handle_press(1, start);
    gesture.handle_move(1, start + 30.0, &mut view);
    gesture.handle_press(2, start + 50.0);
    gesture.handle_move(2, start + 70.0, &mut view);
    assert_eq!([1, 2].map(|id| gesture.handle_release(id)), [None; 2]);
    assert!(
        view.point_of(place).distance(start + 30.0) < 1e-6 && (view.scale() - 4.0).abs() < 1e-6
    );
}

#[test]
fn each_ground_has_a_vista_of_its_own() {
    let counts = [GroundKind::Void, GroundKind::Flat, GroundKind::Highlands].map(|kind| {
        let mut vista = Vista::new(Ground { kind, seed: 1 }, [96, 60]);
        let pixels = std::iter::repeat_with(|| vista.work().map(<[_]>::to_vec)).flatten().next();
        let is_green = |&&[_, green, blue, _]: &&Pixel| green > blue;
        let pixels = pixels.unwrap();
        [&pixels[..96 * 27], &pixels[96 * 27..]].map(|half| half.iter().any(|it| is_green(&it)))
    });
    assert_eq!(counts, [[false, false], [false, true], [true, true]]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_map_that_followed_the_edits_equals_a_new_one(
        level in 0..7u8,
        fills in prop::collection::vec(([-70..70, -40..60, -70..70], [0..70, 0..20, 0..70], 0..3u32, 0..9usize, any::<bool>()), 1..6),
    ) {
        let (mut rig, sheet) = (Rig::new(HIGHLANDS), around_origin(level));
        for (from, size, colour, steps, looks_away) in fills {
            let voxel = if colour == 0 { Voxel::AIR } else { Voxel::new(Kind::Matte, colour * 99) };
            rig.fill(from, (IVec3::from(from) + IVec3::from(size)).into(), voxel);
            rig.work(sheet, steps);
            rig.work(around_origin(8), if looks_away { 6 } else { 0 });
        }
        let followed = rig.picture(sheet);
        rig.atlas = Atlas::new(HIGHLANDS);
        prop_assert!(followed == rig.picture(sheet));
    }
}
