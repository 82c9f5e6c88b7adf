//! Names from before Minecraft 1.13, most of which Bedrock kept for years longer. One name stood for
//! a family, and a state said which member.

use cairn_names::Table;

use super::Named;

const RENAMED: &str = "azalea_leaves_flowered:flowering_azalea_leaves beetroot:beetroots \
    brick_block:bricks cave_vines_body_with_berries:cave_vines_plant \
    cave_vines_head_with_berries:cave_vines daylight_detector_inverted:daylight_detector \
    deadbush:dead_bush dirt_with_roots:rooted_dirt end_brick_stairs:end_stone_brick_stairs \
    end_bricks:end_stone_bricks fence:oak_fence fence_gate:oak_fence_gate flowing_lava:lava \
    flowing_water:water frog_spawn:frogspawn golden_rail:powered_rail grass:grass_block \
    hardened_clay:terracotta invisible_bedrock:barrier lit_pumpkin:jack_o_lantern magma:magma_block \
    melon_block:melon mob_spawner:spawner moving_block:moving_piston nether_brick:nether_bricks \
    normal_stone_slab:stone_slab normal_stone_stairs:stone_stairs noteblock:note_block \
    piston_arm_collision:piston_head portal:nether_portal powered_comparator:comparator \
    powered_repeater:repeater prismarine_bricks_stairs:prismarine_brick_stairs \
    quartz_ore:nether_quartz_ore red_nether_brick:red_nether_bricks reeds:sugar_cane \
    skull:skeleton_skull slime:slime_block small_dripleaf_block:small_dripleaf snow:snow_block \
    snow_layer:snow standing_banner:white_banner standing_sign:oak_sign \
    sticky_piston_arm_collision:piston_head stone_stairs:cobblestone_stairs \
    stonebrick:stone_bricks stonecutter_block:stonecutter trapdoor:oak_trapdoor trip_wire:tripwire \
    undyed_shulker_box:shulker_box unlit_redstone_torch:redstone_torch \
    unpowered_comparator:comparator unpowered_repeater:repeater wall_banner:white_wall_banner \
    waterlily:lily_pad waxed_copper:waxed_copper_block web:cobweb wooden_button:oak_button \
    wooden_door:oak_door wooden_pressure_plate:oak_pressure_plate yellow_flower:dandelion \
    bed:red_bed tallgrass:short_grass red_flower:poppy";

/// The members whose words are not today's.
const MEMBERS: &str = "silver:light_gray granite_smooth:polished_granite \
    diorite_smooth:polished_diorite andesite_smooth:polished_andesite \
    smooth_granite:polished_granite smooth_diorite:polished_diorite \
    smooth_andesite:polished_andesite heiroglyphs:chiseled orchid:blue_orchid houstonia:azure_bluet \
    oxeye:oxeye_daisy tulip_red:red_tulip tulip_orange:orange_tulip tulip_white:white_tulip \
    tulip_pink:pink_tulip syringa:lilac paeonia:peony rose:rose_bush double_rose:rose_bush \
    end_brick:end_stone_brick prismarine_rough:prismarine prismarine_dark:dark_prismarine \
    wood:petrified_oak slightly_damaged:chipped very_damaged:damaged";

const CORALS: &str = "blue:tube pink:brain purple:bubble red:fire yellow:horn";

/// Gives the block today's name.
pub fn modernise(named: &mut Named) {
    let old = std::mem::take(&mut named.name);
    let mut name = old.replace("darkoak", "dark_oak").replace("silver", "light_gray");
    if name.contains("double_") && name.contains("slab") {
        name = name.replace("double_", "");
        named.set("type", "double");
    } else if name.contains("slab") && named.is("half", "top") {
        named.set("type", "top");
    }
    if let Some(unlit) = name.strip_prefix("lit_").filter(|&it| it != "pumpkin") {
        name = unlit.into();
        named.set("lit", true);
    }
    if let Some(level) = name.strip_prefix("light_block") {
        level.strip_prefix('_').into_iter().for_each(|level| named.set("level", level));
        name = "light".into();
    }
    for (word, key, value) in [
        ("unlit_", "lit", "false"),
        ("_with_berries", "berries", "true"),
        ("_inverted", "inverted", "true"),
        ("sticky_piston_arm", "type", "sticky"),
    ] {
        if old.contains(word) {
            named.set(key, value);
        }
    }
    if old.starts_with("powered_") && old != "powered_rail" {
        named.set("powered", true);
    }
    name = member(&name, named).unwrap_or_else(|| looked_up(RENAMED, &name).into());
    named.name = name.replace("_standing_sign", "_sign");
}

/// The name of the member that a state picks, if there is such a block.
fn member(family: &str, named: &Named) -> Option<String> {
    let is_choice = |key: &str| {
        key.contains("_type") && !key.contains("connection") && !key.ends_with("_bit")
            || matches!(key, "color" | "variant" | "damage" | "coral_color")
    };
    let dead = if named.is("dead_bit", "1") || family.ends_with("_dead") { "dead_" } else { "" };
    if let Some(pair) = family.strip_prefix("coral_fan_hang") {
        let second = usize::from(named.is("coral_hang_type_bit", "1"));
        let index = 2 * pair.parse::<usize>().unwrap_or(1).clamp(1, 3) - 2 + second;
        return Some(format!(
            "{dead}{}_coral_wall_fan",
            super::nth("tube brain bubble fire horn", index)
        ));
    }
    let word = looked_up(MEMBERS, &named.states.iter().find(|it| is_choice(&it.0))?.1);
    let family = family.trim_end_matches(['2', '3', '4']);
    let name = match (family, word) {
        ("double_plant", "grass" | "double_grass") => "tall_grass".into(),
        ("double_plant", "fern" | "double_fern") => "large_fern".into(),
        ("tallgrass", "snow") => "fern".into(),
        ("tallgrass", "tall_grass") => "short_grass".into(),
        ("seagrass", "double_bot" | "double_top") => "tall_seagrass".into(),
        ("stone_slab", "stone") if named.get("variant").is_some() => "smooth_stone_slab".into(),
        ("stonebrick", _) => format!("{}_stone_bricks", word.trim_end_matches("_stonebrick")),
        ("monster_egg", _) => format!("infested_{}", word.replace("brick", "bricks")),
        ("stained_hardened_clay", _) => format!("{word}_terracotta"),
        ("quartz_block", "smooth") => "smooth_quartz".into(),
        ("quartz_block" | "purpur_block", "lines") => family.replace("block", "pillar"),
        ("prismarine", "bricks") => "prismarine_bricks".into(),
        ("wood", _) if named.is("stripped_bit", "1") => format!("stripped_{word}_wood"),
        ("coral" | "coral_block" | "coral_fan" | "coral_fan_dead", _) => {
            format!("{dead}{}_{}", looked_up(CORALS, word), family.trim_end_matches("_dead"))
        }
        _ if family.ends_with("_slab") => format!("{word}_slab"),
        ("cobblestone_wall", _) => format!("{word}_wall"),
        _ => format!("{word}_{family}"),
    };
    [name, word.into()].into_iter().find(|it| Table::get().named(it).is_some())
}

fn looked_up<'a>(pairs: &'static str, word: &'a str) -> &'a str {
    let mut pairs = pairs.split(' ').filter_map(|it| it.split_once(':'));
    pairs.find(|it| it.0 == word).map_or(word, |it| it.1)
}
