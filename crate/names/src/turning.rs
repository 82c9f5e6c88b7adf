//! Turns the directions that a block keeps in its colour, such as a rail's.

use cairn_world::{Block, Face, Transform, Voxel};

use crate::state::{self, Keeping, State};
use crate::{Entry, Table};

/// The voxel with those directions turned or mirrored. Its pose is left to [`Voxel::transformed`].
pub fn states_turned(voxel: Voxel, turn: Transform) -> Voxel {
    let turned = |block: Block| {
        let (entry, variant) = Table::get().owner(block)?;
        let old = entry.choices_of(variant);
        let mut new = old.clone();
        for (index, (state, &choice)) in entry.states.iter().zip(&old).enumerate() {
            if state.keeping == Keeping::Colour
                && let Some(choice) = turned_choice(state, state.values[choice], turn)
            {
                new[heir(entry, index, turn)] = choice;
            }
        }
        Some(block.tinted(entry.block(&new).rgb).voxel())
    };
    voxel.block().and_then(turned).unwrap_or(voxel)
}

/// The state that takes over a state's value: what a wire had to the east, it now has to the south.
fn heir(entry: &Entry, index: usize, turn: Transform) -> usize {
    let image = entry.states[index].side().map(|side| turn.face(side));
    image
        .and_then(|side| entry.states.iter().position(|it| it.side() == Some(side)))
        .unwrap_or(index)
}

/// `None` where Minecraft has no such value, as for a hopper that would point up.
fn turned_choice(state: &State, value: &str, turn: Transform) -> Option<usize> {
    if state.name == "rotation" {
        // Sixteenths of a turn, clockwise from the south.
        let south = Face::LEVEL.iter().position(|&it| it == turn.face(Face::South))?;
        let sense = if turn.is_mirrored() { 15 } else { 1 };
        return Some((4 * (south + 2) + sense * usize::from(state::number(value))) % 16);
    }
    let is_axes_swapped = turn.face(Face::East).axis() != 0;
    let word = |word| match word {
        "x" if is_axes_swapped => "z",
        "z" if is_axes_swapped => "x",
        // A wire's `up` says how it meets a side, and is no direction of its own.
        _ if state.side().is_some() => word,
        _ => state::face(word).map_or(word, |face| turn.face(face).name()),
    };
    let words: Vec<_> = value.split('_').map(word).collect();
    let find = |words: &mut dyn Iterator<Item = &str>| {
        let wanted = words.collect::<Vec<_>>().join("_");
        state.values.iter().position(|&it| it == wanted)
    };
    // A rail from south to north is called `north_south`.
    find(&mut words.iter().copied()).or_else(|| find(&mut words.iter().rev().copied()))
}
