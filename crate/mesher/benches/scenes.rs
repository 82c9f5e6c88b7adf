//! Meshes `.vox` scenes with Cairn and two other greedy meshers, and prints a JSON line for each.
//!
//! `cargo bench -p cairn-mesher --bench scenes -- FILE.vox...`
//!
//! Cairn is charged for everything from the stored quadrants to an owned mesh of each written
//! region, ambient occlusion included. The others are charged only for their meshing call, into a
//! reused buffer, and compute no occlusion. Their padded chunks and bit masks are made beforehand,
//! chunks of air are left out, and the chunk size that is quickest for the scene is reported.
//! `binary-greedy-meshing` is also timed with the making of its masks, by its own functions.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use binary_greedy_meshing as binary;
use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, VoxelVisibility};
use cairn_formats::vox;
use cairn_mesher::Mesher;
use cairn_world::{Bounds, Ground, Kind, Model, Stamp, Voxel, World, WorldPos, WriterId};
use cpu_time::ThreadTime;
use glam::IVec3;

/// Shared among the scenes.
const DURATION: Duration = Duration::from_secs(12);
const ROUNDS_MIN: usize = 7;

/// A voxel as the other meshers take it: 0 for air, else a number that is odd for glass.
#[derive(Clone, Copy)]
struct Block(u16);

impl block_mesh::Voxel for Block {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            number if number % 2 == 1 => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl MergeVoxel for Block {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

struct Scene {
    model: Model,
    world: World,
    numbers: BTreeMap<Voxel, u16>,
}

impl Scene {
    fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        let model = vox::read(&std::fs::read(path)?)?;
        let mut world = World::new(Ground::VOID);
        for edit in cairn_tools::place(&model, WorldPos::default())? {
            world.apply(Stamp::new(1, WriterId(1)), &edit);
        }
        // As a room does at its next heartbeat.
        world.digest();
        let mut numbers = BTreeMap::from([(Voxel::AIR, 0)]);
        for (_, voxel) in model.voxels() {
            let next = 2 * numbers.len() as u16 + u16::from(!voxel.is_opaque());
            numbers.entry(voxel).or_insert(next);
        }
        Ok(Self { model, world, numbers })
    }

    /// Every cube of a grid that holds a voxel, with a border of one.
    fn chunks(&self, side: i32) -> impl Iterator<Item = Vec<u16>> {
        let corners: BTreeSet<WorldPos> =
            self.model.voxels().map(|(at, _)| (at / side * side).into()).collect();
        corners.into_iter().map(move |min| {
            let mut voxels = Vec::new();
            let chunk = Bounds::new(min, min.offset(IVec3::splat(side - 1)));
            self.world.read(chunk.grow(1), &mut voxels);
            voxels.iter().map(|voxel| self.numbers[voxel]).collect()
        })
    }

    /// Faces between two colours of glass, which only `binary-greedy-meshing` draws.
    fn inner_glass_area(&self) -> u64 {
        let is_glass = |voxel: Voxel| voxel.kind() == Some(Kind::Glass);
        let glass = self.model.voxels().filter(|&(_, voxel)| is_glass(voxel));
        let pairs = glass.flat_map(|(at, voxel)| {
            IVec3::AXES.map(|step| (voxel, self.world.get((at + step).into())))
        });
        2 * pairs.filter(|&(voxel, next)| is_glass(next) && next != voxel).count() as u64
    }
}

/// Meshes a whole scene, and notes the area of each quad if it is given a list.
type Run<'a> = Box<dyn FnMut(Option<&mut Vec<u64>>) + 'a>;

fn cairn(scene: &Scene) -> Run<'_> {
    let mut mesher = Mesher::default();
    Box::new(move |mut areas| {
        for region in scene.world.regions() {
            let mesh = black_box(mesher.mesh(&scene.world, region));
            if let Some(areas) = &mut areas {
                let quads = mesh.opaque.iter().chain(mesh.glass.iter());
                areas.extend(quads.map(|quad| u64::from(quad.size[0]) * u64::from(quad.size[1])));
            }
        }
    })
}

fn block_mesh<const PADDED: u32>(scene: &Scene) -> Run<'_> {
    let blocks = |chunk: Vec<u16>| chunk.into_iter().map(Block).collect();
    let chunks: Vec<Vec<_>> = scene.chunks(PADDED as i32 - 2).map(blocks).collect();
    let (shape, faces) = (ConstShape3u32::<PADDED, PADDED, PADDED>, RIGHT_HANDED_Y_UP_CONFIG.faces);
    let mut buffer = GreedyQuadsBuffer::new(PADDED.pow(3) as usize);
    Box::new(move |mut areas| {
        for chunk in &chunks {
            block_mesh::greedy_quads(chunk, &shape, [0; 3], [PADDED - 1; 3], &faces, &mut buffer);
            let quads = black_box(&buffer.quads.groups).iter().flatten();
            if let Some(areas) = &mut areas {
                areas.extend(quads.map(|quad| u64::from(quad.width * quad.height)));
            }
        }
    })
}

fn binary_greedy<const SIDE: usize>(scene: &Scene, makes_masks: bool) -> Run<'_> {
    let glass = scene.numbers.values().copied().filter(|number| number % 2 == 1).collect();
    let masks = move |chunk: &[u16]| {
        let opaque = binary::compute_opaque_mask::<SIDE>(chunk, &glass);
        (opaque, binary::compute_transparent_mask::<SIDE>(chunk, &glass))
    };
    let chunks: Vec<_> = scene.chunks(SIDE as i32).map(|it| (masks(&it), it)).collect();
    let mut mesher = binary::Mesher::<SIDE>::new();
    Box::new(move |mut areas| {
        for (prepared, chunk) in &chunks {
            let made = makes_masks.then(|| masks(chunk));
            let (opaque, transparent) = made.as_ref().unwrap_or(prepared);
            mesher.clear();
            mesher.fast_mesh(chunk, opaque, transparent);
            let quads = black_box(&mesher.quads).iter().flatten();
            if let Some(areas) = &mut areas {
                areas.extend(quads.map(|quad| quad.width() * quad.height()));
            }
        }
    })
}

/// One mesher at one chunk size.
struct Contender<'a> {
    run: Run<'a>,
    quads: usize,
    area: u64,
    times: Vec<Duration>,
}

impl<'a> Contender<'a> {
    fn new(mut run: Run<'a>) -> Self {
        let mut areas = Vec::new();
        run(Some(&mut areas));
        Self { run, quads: areas.len(), area: areas.iter().sum(), times: Vec::new() }
    }

    fn time(&mut self) {
        let start = ThreadTime::now();
        (self.run)(None);
        self.times.push(start.elapsed());
    }
}

/// The median milliseconds and the quads of the quickest.
fn best(contenders: &mut [Contender]) -> (f64, usize) {
    let results = contenders.iter_mut().map(|Contender { times, quads, .. }| {
        times.sort();
        (times[times.len() / 2], *quads)
    });
    let (time, quads) = results.min().expect("each mesher has a chunk size");
    (time.as_nanos() as f64 / 1e6, quads)
}

fn compare(path: &Path, duration: Duration) -> Result<serde_json::Value, Box<dyn Error>> {
    let scene = &Scene::load(path)?;
    let mut ours = [cairn(scene)].map(Contender::new);
    let mut blocks = [block_mesh::<10>, block_mesh::<18>, block_mesh::<34>, block_mesh::<66>]
        .map(|prepare| Contender::new(prepare(scene)));
    let [mut binaries, mut with_masks] = [false, true].map(|makes_masks| {
        [binary_greedy::<8>, binary_greedy::<16>, binary_greedy::<32>, binary_greedy::<62>]
            .map(|prepare| Contender::new(prepare(scene, makes_masks)))
    });

    let (area, inner) = (ours[0].area, scene.inner_glass_area());
    blocks.iter().for_each(|other| assert_eq!(other.area, area, "block-mesh's area"));
    binaries.iter().for_each(|other| assert_eq!(other.area, area + inner, "binary's area"));

    // In turns, so that a busy moment slows all alike.
    let start = Instant::now();
    while ours[0].times.len() < ROUNDS_MIN || start.elapsed() < duration {
        let others = blocks.iter_mut().chain(&mut binaries).chain(&mut with_masks);
        ours.iter_mut().chain(others).for_each(Contender::time);
    }
    let (ours, blocks, binaries) = (best(&mut ours), best(&mut blocks), best(&mut binaries));
    Ok(serde_json::json!({
        "scene": path.file_stem().unwrap_or_default().to_string_lossy(),
        "cairnMs": ours.0,
        "blockMeshMs": blocks.0,
        "binaryGreedyMs": binaries.0,
        "binaryGreedyWithMasksMs": best(&mut with_masks).0,
        "cairnQuads": ours.1,
        "blockMeshQuads": blocks.1,
        "binaryGreedyQuads": binaries.1,
    }))
}

fn main() -> Result<(), String> {
    // Cargo adds `--bench`.
    let files: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if files.is_empty() {
        eprintln!("usage: cargo bench -p cairn-mesher --bench scenes -- FILE.vox...");
    }
    for file in &files {
        let line = compare(Path::new(file), DURATION / files.len() as u32);
        println!("{}", line.map_err(|error| format!("{file}: {error}"))?);
    }
    Ok(())
}
