//! Finds blocks by words, in any order and case.
//!
//! Named blocks come first. Then come those that the words put together: a material or a named
//! cube in a shape, as in `oak ramp`, and any of these in a colour, as in `red marble stairs`.

use cairn_tools::by_hand::picked;
use cairn_world::{Block, Kind, Material, Shape, Voxel};

use crate::label::label;
use crate::mixing::{Cut, tinted, words};

/// Longer than any name with all its states.
const QUERY_BYTES_MAX: usize = 200;

/// Colours that can be asked for by name. Of two that fit, the first is taken.
#[rustfmt::skip]
const COLOURS: [(&str, u32); 16] = [
    ("light gray", 0xc4c8cf), ("light blue", 0xa8dcf5), ("white", 0xffffff), ("gray", 0x8d9199),
    ("black", 0x2b2e36), ("brown", 0x7a5230), ("red", 0xc83830), ("orange", 0xe07b24),
    ("yellow", 0xf2c83c), ("lime", 0x7fc25a), ("green", 0x3f8f5b), ("cyan", 0x28b0b8),
    ("blue", 0x3d6fb4), ("purple", 0x6c4fc0), ("magenta", 0xc2478a), ("pink", 0xf4a0c4),
];

const PLAIN: [(Kind, &str); 3] =
    [(Kind::Matte, "plain matte"), (Kind::Glass, "plain glass"), (Kind::Glowing, "plain glowing")];

/// Shown first, since the catalogue begins with some 150 blocks of wood.
const COMMON: &str = "oak_planks oak_log oak_stairs oak_slab oak_fence oak_door oak_trapdoor ladder \
    stone cobblestone stone_bricks stone_brick_stairs cobblestone_wall bricks sandstone \
    quartz_block terracotta white_concrete glass glass_pane iron_bars torch lantern glowstone \
    grass_block dirt sand water oak_leaves poppy red_wool red_carpet red_bed bookshelf chest oak_sign";

/// What it costs a block to be put together, against one that has a name.
const MIXED: usize = 20;

/// The blocks that have names.
pub struct Catalogue {
    named: Vec<(String, Voxel)>,
}

impl Default for Catalogue {
    fn default() -> Self {
        let held = cairn_names::catalogue().map(|(name, voxel)| (words(&name), picked(voxel)));
        // A wall's torch or sign is held as the one that stands, which is there already.
        let own = |(name, voxel): (String, _)| {
            Some((label(voxel), voxel)).filter(|it| it.0.ends_with(&name))
        };
        Self { named: held.filter_map(own).collect() }
    }
}

/// How badly a word fits a name, if it does at all.
fn misfit(word: &str, name: &str) -> Option<usize> {
    let singular = word.strip_suffix('s');
    let of_part = |part: &str| match part.strip_prefix(word) {
        Some("" | "s") => Some(0),
        Some(_) => Some(4),
        None if singular == Some(part) => Some(0),
        None => (word.len() > 2 && part.contains(word)).then_some(8),
    };
    name.split(' ').filter_map(of_part).min()
}

/// The same for all the words. Of two names that fit, the shorter is more likely meant.
fn cost(query: &[&str], name: &str) -> Option<usize> {
    let misfits = query.iter().map(|word| misfit(word, name)).sum::<Option<usize>>()?;
    Some(misfits + name.split(' ').count())
}

/// The colour that a query asks for, and its other words.
fn split_colour<'a>(query: &[&'a str]) -> Option<(u32, Vec<&'a str>)> {
    let without = |name: &str| {
        query.iter().copied().filter(|&word| name.split(' ').all(|it| it != word)).collect()
    };
    if let Some(word) = query.iter().find(|it| it.starts_with('#')) {
        return Some((cairn_names::parse(word).ok()?.rgb(), without(word)));
    }
    let is_asked = |name: &str| name.split(' ').all(|it| query.contains(&it));
    COLOURS.into_iter().find(|it| is_asked(it.0)).map(|(name, rgb)| (rgb, without(name)))
}

impl Catalogue {
    /// The likeliest first, and each once. With no words, all that have names.
    ///
    /// A text that [`cairn_names::parse`] reads always finds that voxel.
    pub fn search(&self, text: &str) -> Vec<Voxel> {
        if text.len() > QUERY_BYTES_MAX {
            return Vec::new();
        }
        let lower = text.to_ascii_lowercase().replace("grey", "gray");
        let query = lower.split(|it: char| !it.is_alphanumeric() && it != '#');
        let query: Vec<_> = query.filter(|it| !it.is_empty()).collect();
        if query.is_empty() {
            let common = COMMON.split(' ').filter_map(|it| cairn_names::parse(it).ok());
            return each_once(common.map(picked).chain(self.named.iter().map(|it| it.1)));
        }

        let mut found = self.fitting(&query);
        found.extend(
            cairn_names::parse(text).ok().filter(|it| it.is_solid()).map(|it| (0, picked(it))),
        );
        if let Some((rgb, rest)) = split_colour(&query) {
            let plain = PLAIN.into_iter().filter(|it| cost(&rest, it.1).is_some());
            found.extend(
                plain.map(|(kind, _)| {
                    (if rest.is_empty() { 0 } else { MIXED }, Voxel::new(kind, rgb))
                }),
            );
            let others = if rest.is_empty() { cubes() } else { self.fitting(&rest) };
            found.extend(others.into_iter().map(|(cost, it)| (cost + 2 * MIXED, tinted(it, rgb))));
        }
        tiny_sort::stable::sort_by_key(&mut found, |it| it.0);
        each_once(found.into_iter().map(|it| it.1))
    }

    /// Each with its cost.
    fn fitting(&self, query: &[&str]) -> Vec<(usize, Voxel)> {
        let named = self.named.iter().filter_map(|(name, it)| Some((cost(query, name)?, *it)));
        let mut found: Vec<_> = named.collect();
        let plain = PLAIN.into_iter().filter(|it| cost(query, it.1).is_some());
        found.extend(plain.map(|(kind, _)| (MIXED, Voxel::new(kind, 0xff_ffff))));

        let cuts: Vec<_> = Cut::all().map(|cut| (cut, cut.name())).collect();
        let mut mix = |stuff: &str, block: Block| {
            for (cut, shape) in &cuts {
                let cost = cost(query, &[stuff, shape].join(" "));
                found.extend(cost.map(|cost| (cost + MIXED, cut.of(block))));
            }
        };
        Material::ALL.into_iter().for_each(|it| mix(it.name(), Block::new(it, Shape::Cube)));
        for (name, voxel) in &self.named {
            // Only if the query tells of both, or one word would find thousands.
            let fits = query.iter().filter(|word| misfit(word, name).is_some()).count();
            let cube = voxel.block().filter(|it| it.shape == Shape::Cube);
            if let Some(cube) = cube.filter(|_| (1..query.len()).contains(&fits)) {
                mix(name, cube);
            }
        }
        found
    }
}

fn cubes() -> Vec<(usize, Voxel)> {
    Material::ALL.into_iter().map(|it| (0, Block::new(it, Shape::Cube).voxel())).collect()
}

fn each_once(voxels: impl Iterator<Item = Voxel>) -> Vec<Voxel> {
    let mut seen = Vec::new();
    voxels.filter(|it| seen.binary_search(it).map_err(|at| seen.insert(at, *it)).is_err()).collect()
}
