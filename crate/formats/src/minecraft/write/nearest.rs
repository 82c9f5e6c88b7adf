//! The block of Minecraft's that is most like a voxel.

use std::collections::HashMap;

use cairn_names::{Entry, Table};
use cairn_world::{Block, Face, Kind, Material, Pose, Shape, Voxel};

use super::release::Release;

/// Words of blocks that do something, or look like something, that a builder did not ask for.
const UNFIT: &str = "infested potted suspicious command structure jigsaw barrier spawner tnt portal \
    gateway reinforced bedrock budding frosted column coral powder_snow sponge slime honey_ sculk \
    redstone beacon magma cauldron hopper crafter anvil ender trapped head skull lever hook cocoa \
    rail wire weighted hanging dripleaf cake egg fire conduit pickle core bell stand stem kelp \
    seagrass _plant anchor target cactus farmland scaffolding petrified crop wither";
/// Those of which a cube can stand in for another material.
const NEUTRAL: [Material; 7] = {
    use Material::*;
    [Plaster, Clay, Polished, Marble, Stone, Glass, Lamp]
};
/// What another material costs, as a squared distance of colours: about 40 in each channel.
const OTHER_MATERIAL: u32 = 9 * 40 * 40;
/// More than any colour is off.
const OTHER_KIND: u32 = 1 << 20;
/// Colours past this many are matched anew each time, to bound memory.
const REMEMBERED_MAX: usize = 1 << 20;

/// A voxel that is exactly one of Minecraft's blocks.
pub struct Match {
    pub voxel: Voxel,
    pub block: Block,
    pub entry: &'static Entry,
    pub choices: Vec<usize>,
}

impl Match {
    pub fn of(voxel: Voxel) -> Option<Self> {
        let block = voxel.block()?;
        let (entry, variant) = Table::get().owner(block)?;
        Some(Self { voxel, block, entry, choices: entry.choices(variant, voxel)? })
    }
}

pub struct Matcher {
    /// The blocks that may stand in, by shape.
    candidates: HashMap<Shape, Vec<Block>>,
    remembered: HashMap<Voxel, (Voxel, bool)>,
}

impl Matcher {
    pub fn new() -> Self {
        let mut candidates = HashMap::<_, Vec<_>>::new();
        for entry in Table::get().entries() {
            let (name, block) = (&*entry.name, entry.usual());
            let weathers = name.contains("copper") && !name.starts_with("waxed");
            let is_unfit =
                weathers || name == "light" || UNFIT.split(' ').any(|it| name.contains(it));
            let is_odd_layer = block.shape == Shape::Layer && name != "snow";
            if !is_unfit && !is_odd_layer && Release::with([name]) == Release::OLDEST {
                candidates.entry(block.shape).or_default().push(block);
            }
        }
        Self { candidates, remembered: HashMap::new() }
    }

    /// A voxel for which there is a [`Match`], and whether it is the same block.
    pub fn nearest(&mut self, voxel: Voxel) -> (Voxel, bool) {
        let (kind, rgb) = (voxel.kind().unwrap_or(Kind::Matte), voxel.rgb() & 0xfc_fcfc);
        let material = match kind {
            Kind::Glass => Material::Glass,
            Kind::Glowing => Material::Lamp,
            _ => Material::Plain,
        };
        let block = voxel.block().unwrap_or(Block::new(material, Shape::Cube).tinted(rgb));
        let key = if voxel.block().is_some() { voxel } else { Voxel::new(kind, rgb) };
        if let Some(&found) = self.remembered.get(&key) {
            return found;
        }
        let is_theirs = voxel.block().is_some() && Table::get().owner(block).is_some();
        let (nearest, keeps_pose) = posed(if is_theirs { block } else { self.most_like(block) });
        let found = (nearest, is_theirs && keeps_pose);
        if self.remembered.len() < REMEMBERED_MAX {
            self.remembered.insert(key, found);
        }
        found
    }

    fn most_like(&self, block: Block) -> Block {
        use Shape::*;
        let shapes: &[Shape] = match (block.shape, block.pose.step) {
            _ if block.material.is_liquid() => &[Cube],
            (Cabinet | DoubleSlab, _) => &[Cube],
            (Ramp, _) => &[Stairs],
            (Post, _) => &[Fence, Wall],
            (Layer, _) if block.material == Material::Snow => &[Layer],
            (Layer, 0..2) => &[Carpet],
            (Layer, 2..6) => &[Slab],
            (Layer, _) => &[Cube],
            _ => &[block.shape],
        };
        let is_fit = |it: &&Block| {
            it.material == block.material || it.shape != Cube || NEUTRAL.contains(&it.material)
        };
        let all = shapes.iter().flat_map(|it| &self.candidates[it]).filter(is_fit);
        let best =
            all.min_by_key(|it| cost(block, **it)).expect("each of these shapes has a block");
        Block { pose: block.pose, ..*best }
    }
}

fn cost(ours: Block, theirs: Block) -> u32 {
    let [ours_rgb, theirs_rgb] = [ours.rgb, theirs.rgb].map(u32::to_be_bytes);
    // The eye is keenest for green.
    let squares = [(1, 3), (2, 4), (3, 2)]
        .map(|(at, weight)| weight * u32::from(ours_rgb[at].abs_diff(theirs_rgb[at])).pow(2));
    let is_other_kind = ours.material.kind() != theirs.material.kind()
        || ours.material.is_liquid() != theirs.material.is_liquid();
    squares.iter().sum::<u32>()
        + OTHER_MATERIAL * u32::from(ours.material != theirs.material)
        + OTHER_KIND * u32::from(is_other_kind)
}

/// One of the table's blocks in the nearest pose that Minecraft has for it, and whether that looks
/// the same.
fn posed(block: Block) -> (Voxel, bool) {
    let (entry, variant) = Table::get().owner(block).expect("every pose has an owner");
    let Pose { facing, .. } = block.pose;
    let usual = entry.block(&entry.choices_of(variant));
    let alike = [
        Some(block.pose),
        (block.shape == Shape::Rod).then(|| Pose::facing(facing.opposite())),
        (block.shape == Shape::Cube).then(|| Pose::facing(Face::Up)),
    ];
    let has =
        |pose| Some(block.posed(pose).voxel()).filter(|&it| entry.choices(variant, it).is_some());
    match alike.into_iter().flatten().find_map(has) {
        Some(voxel) => (voxel, true),
        None => (has(Pose { facing, ..usual.pose }).unwrap_or(usual.voxel()), false),
    }
}
