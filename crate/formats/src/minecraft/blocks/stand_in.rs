//! What to put for a block of a mod, or of a later Minecraft: a guess from the words of its name.

use std::sync::OnceLock;

use cairn_names::{Entry, Table};
use cairn_world::{Block, Material, Shape};

use super::Named;

/// They say nothing of a block's look.
const EMPTY_WORDS: [&str; 4] = ["block", "of", "the", "light"];
/// Only the last are weighed, which say most.
const WORDS_MAX: usize = 6;

/// The known block that shares most words, above all the last, which says what kind of thing it is.
/// A word that is one of our materials, or a dye, then has its say.
pub fn guess(named: &Named) -> Block {
    let name = named.name.rsplit([':', '/']).next().unwrap_or_default();
    let table = Table::get();
    if let Some(entry) = table.named(name) {
        return named.as_one_of(entry);
    }
    let ours = words(name);
    let mut best = (0, table.named("stone").expect("the table has stone"), &[][..]);
    for (entry, theirs, is_cube) in known() {
        let is_same_kind = ours.last().is_some() && theirs.last() == ours.last();
        // As "limestone" is stone.
        let has =
            |word: &&str| ours.iter().any(|it| it == word || word.len() > 3 && it.ends_with(word));
        let shared = theirs.iter().filter(|it| has(it)).count();
        if shared > 0 && (is_same_kind || *is_cube) {
            let score = 100 * usize::from(is_same_kind) + 10 * shared + 5 - theirs.len().min(5);
            // Of kinds that come in several woods or stones, the first is the plainest.
            if score > best.0 {
                best = (score, entry, theirs);
            }
        }
    }
    let (_, entry, theirs) = best;
    let mut block = named.as_one_of(entry);
    let is_new = |word: &str| ours.contains(&stem(word)) && !theirs.contains(&stem(word));
    let is_lamp = ours.contains(&"lamp") || name.ends_with("light");
    let material = Material::ALL.into_iter().find(|it| is_new(it.name()) && !it.is_liquid());
    let material = material.or(is_lamp.then_some(Material::Lamp));
    if let Some(material) = material {
        block = Block { material, rgb: material.usual_rgb(), ..block };
    }
    if let Some(shape) = [Shape::Post, Shape::Ramp].into_iter().find(|it| is_new(it.name())) {
        block.shape = shape;
        block.pose.facing = named.facing().unwrap_or(block.pose.facing);
    }
    let tints = |word| if material.is_some() { ours.contains(&word) } else { is_new(word) };
    let dye = super::DYES.split(' ').filter(|it| name.contains(it) && it.split('_').any(tints));
    let wool = dye.max_by_key(|it| it.len()).and_then(|it| table.named(&format!("{it}_wool")));
    wool.map_or(block, |wool| block.tinted(wool.usual().rgb))
}

/// Each entry with its words, and whether it is a cube.
fn known() -> &'static [(&'static Entry, Vec<&'static str>, bool)] {
    static KNOWN: OnceLock<Vec<(&Entry, Vec<&str>, bool)>> = OnceLock::new();
    let describe = |it: &'static Entry| (it, words(&it.name), it.usual().shape == Shape::Cube);
    KNOWN.get_or_init(|| Table::get().entries().iter().map(describe).collect())
}

fn words(name: &str) -> Vec<&str> {
    let all = name.rsplit(|it: char| !it.is_ascii_alphabetic()).map(stem);
    let mut words: Vec<_> =
        all.filter(|it| !it.is_empty() && !EMPTY_WORDS.contains(it)).take(WORDS_MAX).collect();
    words.reverse();
    words
}

fn stem(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}
