//! Far terrain beside a view of 384 voxels in full detail: its quads, its time and its memory.
//! Prints a line of JSON for each world.

use cairn_mesher::far::Horizon;
use cairn_mesher::{Lighting, Mesher, Surface};
use cairn_world::{
    Bounds, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WorldPos, WriterId,
};
use cpu_time::ProcessTime;
use serde_json::json;

const VIEW_DISTANCE: u16 = 384;
const HORIZON: u16 = 4096;

/// Written hills of 1,024×1,024 voxels over the void, with three floors of tunnels in them.
fn hills() -> World {
    let (mut world, mut time) = (World::new(Ground::VOID), 0);
    let mut fill = |x, z, [bottom, top]: [i32; 2], voxel| {
        let bounds = Bounds::new(WorldPos::new(x, bottom, z), WorldPos::new(x + 1, top, z + 1));
        time += 1;
        world.apply(Stamp::new(time, WriterId(1)), &Edit::Fill(bounds, voxel));
    };
    for (x, z) in (-256..256).flat_map(|x| (-256..256).map(move |z| (2 * x, 2 * z))) {
        let wave = |along: i32, length: f64| (f64::from(along) / length).sin();
        let top = 32 + (24.0 * wave(x, 70.0) * wave(z, 90.0) + 4.0 * wave(x + z, 13.0)) as i32;
        fill(x, z, [-64, top - 1], Voxel::new(Kind::Matte, 0x8c_8f96));
        fill(x, z, [top, top], Voxel::new(Kind::Matte, 0x72_b14e));
        for floor in [-50, -30, -10] {
            if (wave(x + floor, 17.0) + wave(z, 23.0)).abs() < 0.3 {
                fill(x, z, [floor, floor + 5], Voxel::AIR);
            }
        }
    }
    world
}

fn near_quads(world: &World, eye: WorldPos) -> usize {
    let (mut mesher, mut lighting) = (Mesher::default(), Lighting::default());
    let is_near = |bounds: Bounds| {
        let nearest = eye.vector().clamp(bounds.min().vector(), bounds.max().vector());
        nearest.distance_squared(eye.vector()) < i32::from(VIEW_DISTANCE).pow(2)
    };
    let regions =
        Bounds::point(eye).grow(VIEW_DISTANCE).regions().filter(|at| is_near(at.bounds()));
    let quads = regions.map(|at| {
        let mesh = mesher.mesh(world, at);
        let field = (!mesh.is_empty()).then(|| lighting.field(world, at));
        Surface::new(&mesh, field).vertices.len() / 48
    });
    quads.sum()
}

fn measure(name: &str, world: &World) {
    let eye = WorldPos::new(0, world.height_at(0, 0).unwrap_or(0) + 2, 0);
    let (mut horizon, mut quads, start) = (Horizon::new(world), [0; 6], ProcessTime::now());
    horizon.look_from(eye, HORIZON);
    while horizon.work(world, 0, &mut |tile, it| quads[usize::from(tile.level)] += it.quads()) {}
    let ms = start.elapsed().as_millis() as u64;

    // What is kept of regions once the eye has left them.
    horizon.look_from(WorldPos::new(100_000, 0, 0), 0);
    let near_bytes = horizon.summary_bytes();
    horizon.work(world, 0, &mut |_, _| {});
    let figures = json!({
    "world": name,
        "farQuads": quads.iter().sum::<u32>(),
        "levels": quads,
        "nearQuads": near_quads(world, eye),
        "ms": ms,
        "regions": world.regions().len(),
        "nearBytes": near_bytes,
        "keptBytes": horizon.summary_bytes(),
    });
    println!("{figures}");
}

fn main() {
    let bare = |name, kind| measure(name, &World::new(Ground { kind, seed: 7 }));
    bare("meadow", GroundKind::Meadow);
    bare("highlands", GroundKind::Highlands);
    measure("hills", &hills());
}
