//! The [families](crate::families), spelled out at first use, with a voxel of its own for each block.

use std::sync::OnceLock;

use cairn_world::{Block, Face, Material, Pose, Shape, Voxel};

use crate::entry::Entry;
use crate::families::FAMILIES;
use crate::state::{self, Keeping, State};

/// What a lit lamp or candle is mostly the colour of.
const FLAME: u32 = 0xff_d0_80;

/// Minecraft's blocks.
#[derive(Debug, Default)]
pub struct Table {
    entries: Vec<Entry>,
    /// Each variant's [`key`], with the numbers of its entry and of itself. Sorted.
    owners: Vec<(Voxel, u16, u16)>,
}

impl Table {
    /// The one table.
    pub fn get() -> &'static Self {
        static TABLE: OnceLock<Table> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut table = Self::default();
            for (patterns, members) in FAMILIES.split(';').filter_map(|it| it.split_once('>')) {
                table.add_family(patterns, members);
            }
            table
        })
    }

    /// Family by family.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The block of just this name.
    pub fn named(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|it| it.name == name)
    }

    /// The entry, and its variant, of which a block is some pose.
    pub fn owner(&self, block: Block) -> Option<(&Entry, usize)> {
        let (_, entry, variant) = self.owners[self.search(block).ok()?];
        Some((&self.entries[usize::from(entry)], variant.into()))
    }

    fn search(&self, block: Block) -> Result<usize, usize> {
        self.owners.binary_search_by_key(&key(block), |it| it.0)
    }

    fn add_family(&mut self, patterns: &'static str, members: &'static str) {
        let mut block = Block::new(Material::Plain, Shape::Cube);
        for word in members.split_ascii_whitespace() {
            if let Some((member, digits)) = word.split_once(':') {
                block.rgb = hexadecimal(digits).expect("a member has a colour");
                patterns.split(',').for_each(|pattern| self.add(pattern, member, block));
            } else {
                block.material = material(word).expect("a word among members is a material");
            }
        }
    }

    fn add(&mut self, pattern: &'static str, member: &str, mut block: Block) {
        let mut words = pattern.split_ascii_whitespace();
        let name = words.next().expect("a pattern has a name");
        let name = name.split_once('*').map_or(name.into(), |(a, b)| [a, member, b].concat());
        let (mut states, mut glows) = (None, false);
        for word in words {
            if let Some(material) = material(word) {
                block.material = material;
            } else if let Some(shape) = shape(word) {
                block = Block::new(block.material, shape).tinted(block.rgb);
            } else if let Some(step) = word.strip_prefix('+') {
                block.pose.step = state::number(step);
            } else {
                match word {
                    "glows" => glows = true,
                    "ajar" => block.pose.is_open = true,
                    "raised" => block.pose.is_top = true,
                    "-" => states = Some(Vec::new()),
                    _ => states.get_or_insert_default().push(State::read(word, block.shape)),
                }
            }
        }
        let states = states.unwrap_or_else(|| state::usual(block.shape));
        if block.shape == Shape::Sheet
            || block.shape == Shape::Torch && name.ends_with("wall_torch")
        {
            block.pose.facing = Face::North;
        }
        let mut entry = Entry { name, states, variants: Vec::new() };
        for variant in 0..entry.count(Keeping::Colour) {
            let mut chosen = entry.states.iter().zip(entry.choices_of(variant));
            let is_lit =
                chosen.any(|(state, at)| state.name == "lit" && state.values[at] == "true");
            let wanted = if glows && is_lit { lit(block) } else { block };
            entry.variants.push(self.claim(wanted, variant));
        }
        self.entries.push(entry);
    }

    /// Takes the nearest colour that is free, for the entry that comes next.
    fn claim(&mut self, wanted: Block, variant: usize) -> Block {
        for reach in 0_u32.. {
            let side = 2 * reach + 1;
            for mut number in 0..side * side * side {
                let channels = wanted.rgb.to_le_bytes();
                let moved = [0, 1, 2].map(|index| {
                    let step = number % side;
                    number /= side;
                    (u32::from(channels[index]) / 4 + step).saturating_sub(reach).min(63)
                });
                let block = wanted.tinted(moved[2] << 18 | moved[1] << 10 | moved[0] << 2);
                if let Err(at) = self.search(block) {
                    self.owners.insert(at, (key(block), self.entries.len() as u16, variant as u16));
                    return block;
                }
            }
        }
        unreachable!("there are more colours than blocks")
    }
}

/// What all poses of a block share. To Minecraft, a torch on a wall is another block.
fn key(block: Block) -> Voxel {
    let shape = if block.shape == Shape::DoubleSlab { Shape::Slab } else { block.shape };
    let leans = shape == Shape::Torch && block.pose.facing != Face::Up;
    let pose = Pose::facing(if leans { Face::North } else { Face::Up });
    Block { shape, pose, ..block }.voxel()
}

fn lit(block: Block) -> Block {
    let quarter = |rgb: u32| rgb >> 2 & 0x3f_3f_3f;
    Block { material: Material::Lamp, rgb: quarter(block.rgb) + 3 * quarter(FLAME), ..block }
}

pub(crate) fn material(name: &str) -> Option<Material> {
    Material::ALL.into_iter().find(|it| it.name() == name)
}

pub(crate) fn shape(name: &str) -> Option<Shape> {
    Shape::ALL.into_iter().find(|it| it.name() == name)
}

/// Reads `rrggbb`.
pub(crate) fn hexadecimal(digits: &str) -> Option<u32> {
    let rgb = digits.chars().try_fold(0, |rgb, digit| Some(rgb << 4 | digit.to_digit(16)?));
    rgb.filter(|_| digits.len() == 6)
}
