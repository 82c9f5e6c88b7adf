//! A block's full name, with the states that Cairn does not store.

use cairn_names::{Keeping, State};
use cairn_world::{Corner, Joins, Shape};

use super::nearest::Match;
use super::release::Release;

/// Every state is given, in the order of the alphabet, as Minecraft itself writes them.
pub fn text(kind: &Match, joins: Joins, release: Release) -> String {
    let pair = |(state, &choice): (&State, &usize)| {
        let derived =
            derived(state, kind.block.shape, joins).filter(|_| state.keeping == Keeping::Dropped);
        (state.name, derived.unwrap_or(state.values[choice]))
    };
    let mut pairs: Vec<_> = kind.entry.states.iter().zip(&kind.choices).map(pair).collect();
    pairs.sort_unstable();
    let pairs: Vec<_> = pairs.into_iter().map(|(key, value)| format!("{key}={value}")).collect();
    let name = release.name_of(&kind.entry.name);
    if pairs.is_empty() {
        format!("minecraft:{name}")
    } else {
        format!("minecraft:{name}[{}]", pairs.join(","))
    }
}

fn derived(state: &State, shape: Shape, joins: Joins) -> Option<&'static str> {
    let flag = |is_so| if is_so { "true" } else { "false" };
    let reaches = || state.side().map(|side| joins.reaches(side));
    Some(match (shape, state.name) {
        // Else leaves that are far from a log would wither.
        (_, "persistent") => "true",
        (Shape::Stairs, _) => match joins.corner {
            Corner::Straight => "straight",
            Corner::OuterLeft => "outer_left",
            Corner::OuterRight => "outer_right",
            Corner::InnerLeft => "inner_left",
            Corner::InnerRight => "inner_right",
        },
        (Shape::Fence | Shape::Pane, _) => flag(reaches()?),
        (Shape::Wall, "up") => flag(!joins.is_flush),
        (Shape::Wall, _) if !reaches()? => "none",
        (Shape::Wall, _) => {
            if joins.is_tall {
                "tall"
            } else {
                "low"
            }
        }
        _ => return None,
    })
}
