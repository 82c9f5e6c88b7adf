//! From a voxel to its name.

use cairn_world::{Kind, Voxel};

use crate::{Entry, PLAIN, Table, state};

/// The name that [`parse`](crate::parse) reads as this very voxel: Minecraft's, if it has one.
///
/// States that have their defaults are left out, except `facing` and `axis`.
pub fn describe(voxel: Voxel) -> String {
    let Some(block) = voxel.block() else {
        return match PLAIN.iter().find(|it| Some(it.0) == voxel.kind()) {
            Some((Kind::Matte, _)) => colour("", voxel),
            Some((_, name)) => written(name, vec![colour("color=", voxel)]),
            None if voxel == Voxel::AIR => "air".into(),
            None => "ground".into(),
        };
    };
    let table = Table::get();
    if let Some((entry, variant)) = table.owner(block)
        && let Some(choices) = entry.choices(variant, voxel)
    {
        return written(&entry.name, pairs(entry, &choices));
    }

    let untinted = block.tinted(block.material.usual_rgb()).voxel();
    let in_states = |states| {
        let entry = Entry::own(block.material, block.shape, states);
        entry.choices(0, untinted).map(|choices| (pairs(&entry, &choices), entry.name))
    };
    let shape = block.shape;
    let found = in_states(state::usual(shape)).or_else(|| in_states(state::complete(shape)));
    let (mut pairs, name) = found.expect("the complete states reach every pose");
    if untinted != voxel {
        pairs.push(colour("color=", voxel));
    }
    let space = if table.named(&name).is_some() { "cairn:" } else { "" };
    written(&[space, &name].concat(), pairs)
}

fn pairs(entry: &Entry, choices: &[usize]) -> Vec<String> {
    let chosen = entry.states.iter().zip(choices);
    let told = chosen.filter(|&(state, &at)| at > 0 || matches!(state.name, "facing" | "axis"));
    told.map(|(state, &at)| [state.name, "=", state.values[at]].concat()).collect()
}

fn written(name: &str, pairs: Vec<String>) -> String {
    let mut text = String::from(name);
    for (index, pair) in pairs.iter().enumerate() {
        text.push(if index == 0 { '[' } else { ',' });
        text += pair;
    }
    if !pairs.is_empty() {
        text.push(']');
    }
    text
}

fn colour(before: &str, voxel: Voxel) -> String {
    let mut text = [before, "#"].concat();
    text.extend((0..6).rev().filter_map(|at| char::from_digit(voxel.rgb() >> (4 * at) & 15, 16)));
    text
}
