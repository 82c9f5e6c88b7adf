//! The edges of the world, and of one action.

use cairn_world::{
    Bounds, COORDINATE_MAX, Edit, Error, Ground, Kind, Page, Stamp, Voxel, World, WorldPos,
    WriterId,
};

const RED: Voxel = Voxel::new(Kind::Matte, 0xff0000);

fn apply_all(edits: &[Edit]) -> World {
    let mut world = World::new(Ground::VOID);
    for edit in edits {
        edit.validate().unwrap();
        world.apply(Stamp::new(1, WriterId(1)), edit);
    }
    world
}

#[test]
fn the_far_corners_are_in_range_and_one_step_more_is_not() {
    for edge in [-COORDINATE_MAX, COORDINATE_MAX] {
        let corner = WorldPos::new(edge, edge, edge);
        let world = apply_all(&Edit::writes(vec![(corner, RED)]).unwrap());
        let page = world.next_page(&mut vec![corner.region()]).unwrap().encode();
        let mut copy = World::new(Ground::VOID);
        copy.merge(&Page::decode(&page).unwrap());
        assert_eq!(copy.get(corner), RED);

        let beyond = WorldPos { y: edge + edge.signum(), ..corner };
        let refusal = Error::OutOfRange { axis: 'y', value: beyond.y.into() };
        assert_eq!(Edit::set(beyond, RED).validate(), Err(refusal.clone()));
        assert_eq!(Edit::fill(Bounds::new(corner, beyond), RED), Err(refusal.clone()));
        assert_eq!(Edit::writes(vec![(beyond, RED)]), Err(refusal));
    }
    assert!(WorldPos::checked(i64::MIN, 0, 0).is_err());
}

#[test]
fn the_largest_fill_is_split_into_bounded_edits_that_cover_it_once() {
    let bounds = Bounds::new(WorldPos::new(-101, 3, 77), WorldPos::new(154, 258, 332));
    let edits = Edit::fill(bounds, RED).unwrap();
    assert!(edits.len() > 1 && Edit::Fill(bounds, RED).validate().is_err());
    let volume = |edit: &Edit| match edit {
        Edit::Fill(part, _) => {
            part.intersect(bounds).filter(|within| within == part).unwrap().volume()
        }
        _ => panic!("a fill stays a fill"),
    };
    assert_eq!(edits.iter().map(volume).sum::<u64>(), 256 * 256 * 256);
    assert_eq!(apply_all(&edits).built(), 256 * 256 * 256);
}

#[test]
fn a_larger_fill_is_refused_with_its_size() {
    let fill = |max| Edit::fill(Bounds::new(WorldPos::new(0, 0, 0), max), RED);
    assert_eq!(fill(WorldPos::new(255, 255, 256)), Err(Error::TooLarge(256 * 256 * 257)));
    let everything = Bounds::new(
        WorldPos::new(-COORDINATE_MAX, -COORDINATE_MAX, -COORDINATE_MAX),
        WorldPos::new(COORDINATE_MAX, COORDINATE_MAX, COORDINATE_MAX),
    );
    assert_eq!(Edit::fill(everything, RED), Err(Error::TooLarge((2_u64.pow(21) + 1).pow(3))));
}

#[test]
fn many_or_scattered_writes_are_split_and_none_is_lost() {
    let dense = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(40, 40, 40)).voxels();
    let scattered = (0..5000).map(|step| WorldPos::new(step * 8, -9, 0));
    let places: Vec<WorldPos> = dense.chain(scattered).collect();
    let edits = Edit::writes(places.iter().map(|&at| (at, RED)).collect()).unwrap();
    let through_bytes = |edit| postcard::from_bytes(&postcard::to_stdvec(edit).unwrap()).unwrap();
    let mut world = apply_all(&edits.iter().map(through_bytes).collect::<Vec<_>>());
    assert!(edits.len() > 2);
    assert!(places.iter().all(|&at| world.get(at) == RED));
    assert_eq!(world.built(), places.len() as u64);
}

#[test]
fn only_known_kinds_are_voxels() {
    for bits in [0, 0x0100_0000, 0x02ff_ffff, 0x0312_3456, 0xff00_0000] {
        assert_eq!(Voxel::try_from(bits).map(Voxel::bits), Ok(bits));
    }
    for bits in [1, 0x00ff_0000, 0x04fc_0000, 0xfe00_0000, 0xff00_0001] {
        assert_eq!(Voxel::try_from(bits), Err(Error::UnknownKind(bits)));
    }
}
