//! Which form pages and writes take, what that costs, and that its bytes never change.

use cairn_world::{
    Edit, Ground, Kind, Original, Page, RegionPos, Stamp, Voxel, World, WorldPos, WriterId, Writes,
    decode_exactly,
};
use xxhash_rust::xxh3::xxh3_64;

const STAMP: Stamp = Stamp::new(1_790_000_000_000, WriterId(0x9234_5678_1234_5678));
const REGION: RegionPos = RegionPos::new(-1, 0, 2);

fn colour(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

fn random(at: WorldPos) -> u32 {
    xxh3_64(&postcard::to_stdvec(&at).unwrap()) as u32
}

/// A hill in layers, with a cave and some ore.
fn terrain(at: WorldPos) -> Option<Voxel> {
    let (x, z) = (at.x + 16, at.z - 80);
    let depth = 28 - (x * x + z * z) / 40 - at.y;
    match depth {
        ..0 => None,
        _ if (x - z / 3).pow(2) + (at.y - 9).pow(2) < 20 => Some(Voxel::AIR),
        4.. if random(at).is_multiple_of(200) => Some(colour(random(at) / 200 % 30)),
        _ => Some(colour(0x40_4040 + (depth as u32).min(5) / 2)),
    }
}

/// The region as one edit and as a page, each checked to decode to what it was.
fn encoded(voxel_at: impl Fn(WorldPos) -> Option<Voxel>) -> [Vec<u8>; 2] {
    let writes = REGION.bounds().voxels().filter_map(|at| Some((at, voxel_at(at)?))).collect();
    let edit = Edit::writes(writes).unwrap().remove(0);
    let mut world = World::new(Ground::VOID);
    world.apply(STAMP, &edit);
    [bytes_of(&edit), page_of(&mut world)]
}

fn bytes_of(edit: &Edit) -> Vec<u8> {
    let bytes = postcard::to_stdvec(edit).unwrap();
    assert_eq!(decode_exactly(&bytes).as_ref(), Ok(edit));
    decode_exactly::<(u8, Vec<u8>)>(&bytes).unwrap().1
}

fn page_of(world: &mut World) -> Vec<u8> {
    let bytes = world.next_page(&mut world.regions().collect()).unwrap().encode();
    let mut copy = World::new(Ground::VOID);
    copy.merge(&Page::decode(&bytes).unwrap());
    assert_eq!(copy.digest(), world.digest());
    bytes
}

fn is_modelled(bytes: &[u8]) -> bool {
    bytes[0] == 0xff
}

#[test]
fn a_region_of_one_voxel_takes_a_few_bytes() {
    for bytes in encoded(|_| Some(colour(0x80_8080))) {
        assert!(bytes.len() <= 40, "{}", bytes.len());
    }
}

#[test]
fn noise_is_deflated() {
    for colours in [16, 1 << 24] {
        let forms = encoded(|at| Some(colour(random(at) % colours)));
        assert!(!forms.iter().any(|bytes| is_modelled(bytes)));
    }
    let scattered = encoded(|at| random(at).is_multiple_of(100).then_some(Voxel::AIR));
    assert!(!is_modelled(&scattered[0]));
}

/// Operations are signed, so a change to the model would change what old ones mean.
#[test]
fn the_modelled_bytes_are_pinned() {
    let [writes, page] = encoded(terrain);
    let mut world = World::new(Ground::VOID);
    world.merge(&Page::decode(&page).unwrap());
    let original = |at: WorldPos| {
        let origin = Stamp::new(1000 + at.y as u64 / 4, WriterId(at.y as u64 / 16));
        (at, Original { origin, voxel: colour(at.z as u32 / 5) })
    };
    let wall = REGION.bounds().voxels().filter(|at| at.x == -5).map(original).collect();
    let restore = Edit::RestoreWrites(Writes::split(wall).remove(0));
    world.apply(Stamp::new(STAMP.time + 5000, WriterId(3)), &restore);

    let all = [writes, page, bytes_of(&restore), page_of(&mut world)];
    assert!(all.iter().all(|bytes| is_modelled(bytes)));
    let pinned = [
        (715, 0x86d3_2d5a_e398_1e97),
        (730, 0x5330_6cc2_7763_548e),
        (102, 0xe140_4516_0ea3_6212),
        (914, 0x91c3_ad2f_9b35_e3da),
    ];
    assert_eq!(all.map(|bytes| (bytes.len(), xxh3_64(&bytes))), pinned);
}
