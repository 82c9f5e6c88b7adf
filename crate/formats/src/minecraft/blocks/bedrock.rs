//! Bedrock Edition's states, as Java Edition's.

use cairn_world::Face;

use super::numeric::{FROM_EAST, FROM_SOUTH, RAILS, SIX_WAYS, STAIR_WAYS};
use super::{Named, face, nth, old_names};

/// Bedrock's name for a state, Java's, and Java's value for each number. With none, values stay.
const STATES: &[(&str, &str, &str)] = &[
    ("age_bit", "stage", ""),
    ("attached_bit", "attached", FLAG),
    ("bite_counter", "bites", ""),
    ("block_light_level", "level", ""),
    ("button_pressed_bit", "powered", FLAG),
    ("candles", "candles", "1 2 3 4"),
    ("cluster_count", "pickles", "1 2 3 4"),
    ("composter_fill_level", "level", ""),
    ("conditional_bit", "conditional", FLAG),
    ("coral_direction", "facing", "west east north south"),
    ("door_hinge_bit", "hinge", "left right"),
    ("dripstone_thickness", "thickness", ""),
    ("end_portal_eye_bit", "eye", FLAG),
    ("extinguished", "lit", "true false"),
    ("facing_direction", "facing", SIX_WAYS),
    ("fill_level", "level", "0 1 1 1 2 2 3"),
    ("ground_sign_direction", "rotation", ""),
    ("growth", "age", ""),
    ("hanging", "hanging", FLAG),
    ("hanging", "vertical_direction", "up down"),
    ("head_piece_bit", "part", "foot head"),
    ("height", "layers", "1 2 3 4 5 6 7 8"),
    ("in_wall_bit", "in_wall", FLAG),
    ("liquid_depth", "level", ""),
    ("lit", "lit", FLAG),
    ("minecraft:block_face", "facing", ""),
    ("minecraft:cardinal_direction", "facing", ""),
    ("minecraft:facing_direction", "facing", ""),
    ("minecraft:vertical_half", "half", ""),
    ("moisturized_amount", "moisture", ""),
    ("open_bit", "open", FLAG),
    ("output_subtract_bit", "mode", "compare subtract"),
    ("pillar_axis", "axis", ""),
    ("portal_axis", "axis", ""),
    ("powered_bit", "powered", FLAG),
    ("rail_data_bit", "powered", FLAG),
    ("rail_direction", "shape", RAILS),
    ("repeater_delay", "delay", "1 2 3 4"),
    ("respawn_anchor_charge", "charges", ""),
    ("top_slot_bit", "half", "bottom top"),
    ("triggered_bit", "triggered", FLAG),
    ("upper_block_bit", "half", "lower upper"),
    ("upside_down_bit", "half", "bottom top"),
    ("weirdo_direction", "facing", STAIR_WAYS),
];
const FLAG: &str = "false true";

/// The block as Java Edition has it. A door is only half told.
pub fn as_java(theirs: &Named) -> Named {
    let mut ours = theirs.clone();
    let number = |key| theirs.get(key).and_then(|it| it.parse::<u8>().ok());
    for &(from, to, values) in STATES {
        match (theirs.get(from), number(from)) {
            (_, Some(number)) if !values.is_empty() => ours.set(to, nth(values, number)),
            (Some(value), _) => ours.set(to, value),
            _ => {}
        }
    }
    // Corals have no state for it, and are dry unless the second layer says otherwise.
    ours.set("waterlogged", false);
    old_names::modernise(&mut ours);

    let name = ours.name.clone();
    let kind = name.rsplit('_').next().unwrap_or_default();
    if let Some(direction) = number("direction") {
        let ways = match kind {
            "door" => FROM_EAST,
            "trapdoor" => STAIR_WAYS,
            "bell" | "pot" => "north east south west",
            _ if name == "small_dripleaf" => "west north east south",
            _ => FROM_SOUTH,
        };
        ours.set("facing", nth(ways, direction));
    } else if let Some(facing) = ours.facing() {
        turn(&mut ours, kind, facing);
    }
    let on_wall = |ours: &mut Named| ours.name = name.replace(kind, &format!("wall_{kind}"));
    if let Some(side) = theirs.get("torch_facing_direction").and_then(face) {
        ours.set("facing", side.opposite().name());
        on_wall(&mut ours);
    } else if matches!(kind, "skull" | "head")
        && number("facing_direction") > Some(1)
        && name != "piston_head"
    {
        on_wall(&mut ours);
    } else if name.ends_with("hanging_sign") && theirs.is("hanging", "0") {
        ours.name = name.replace("hanging", "wall_hanging");
    } else if let Some(way) = theirs.get("lever_direction") {
        let level = if way.ends_with("east_west") { "west" } else { "north" };
        mount(&mut ours, face(way.split('_').next().unwrap_or_default()), level);
        ours.set("powered", theirs.is("open_bit", "1"));
    } else if theirs.is("big_dripleaf_head", "0") {
        ours.name = "big_dripleaf_stem".into();
    } else if matches!(number("huge_mushroom_bits"), Some(10 | 15)) {
        ours.name = "mushroom_stem".into();
    } else if theirs.is("sea_grass_type", "double_top") {
        ours.set("half", "upper");
    } else if let Some(liquid) = theirs.get("cauldron_liquid").filter(|_| !ours.is("level", "0")) {
        ours.name = format!("{liquid}_cauldron");
    }
    for (key, sides) in [
        ("vine_direction_bits", FROM_SOUTH),
        ("multi_face_direction_bits", "down up south west north east"),
    ] {
        for (at, side) in sides.split(' ').enumerate() {
            number(key).into_iter().for_each(|bits| ours.set(side, bits >> at & 1 == 1));
        }
    }
    ours
}

/// Some kinds mean another way by their facing than they do in Java Edition.
fn turn(named: &mut Named, kind: &str, facing: Face) {
    let is_reversed = named.name.contains("piston") || named.name == "end_rod";
    match kind {
        "door" => named.set("facing", facing.left().name()),
        _ if named.name == "small_dripleaf" => named.set("facing", facing.right().name()),
        "button" => mount(named, Some(facing), "north"),
        _ if is_reversed && facing.axis() != 1 => named.set("facing", facing.opposite().name()),
        _ => {}
    }
}

/// A button or a lever that points a way. On a floor or a ceiling, it lies along `level`.
fn mount(named: &mut Named, way: Option<Face>, level: &str) {
    let (face, facing) = match way {
        Some(Face::Up) | None => ("floor", level),
        Some(Face::Down) => ("ceiling", level),
        Some(side) => ("wall", side.name()),
    };
    named.set("face", face);
    named.set("facing", facing);
}
