//! Blocks before Minecraft 1.13: a number, and four bits of data.

use super::{DYES, Named, nth};

/// By number, ten to a line. The data picks among `a|b`, and the dye for `*`. Those that are
/// left out, or `?`, are a row of dyes or were never used.
const NAMES: [&str; 26] = [
    "air stone|granite|polished_granite|diorite|polished_diorite|andesite|polished_andesite \
     grass_block dirt|coarse_dirt|podzol cobblestone +_planks +_sapling bedrock water water",
    "lava lava sand|red_sand gravel gold_ore iron_ore coal_ore +_log +_leaves sponge|wet_sponge",
    "glass lapis_ore lapis_block dispenser sandstone|chiseled_sandstone|cut_sandstone note_block \
     red_bed powered_rail detector_rail sticky_piston",
    "cobweb dead_bush|short_grass|fern dead_bush piston piston_head *_wool moving_piston dandelion \
     poppy|blue_orchid|allium|azure_bluet|red_tulip|orange_tulip|white_tulip|pink_tulip|oxeye_daisy \
     brown_mushroom",
    "red_mushroom gold_block iron_block %_slab %_slab bricks tnt bookshelf mossy_cobblestone obsidian",
    "torch fire spawner oak_stairs chest redstone_wire diamond_ore diamond_block crafting_table wheat",
    "farmland furnace furnace oak_sign oak_door ladder rail cobblestone_stairs oak_wall_sign lever",
    "stone_pressure_plate iron_door oak_pressure_plate redstone_ore redstone_ore redstone_torch \
     redstone_torch stone_button snow ice",
    "snow_block cactus clay sugar_cane jukebox oak_fence carved_pumpkin netherrack soul_sand glowstone",
    "nether_portal jack_o_lantern cake repeater repeater *_stained_glass oak_trapdoor \
     infested_stone|infested_cobblestone|infested_stone_bricks|infested_mossy_stone_bricks|\
     infested_cracked_stone_bricks|infested_chiseled_stone_bricks \
     stone_bricks|mossy_stone_bricks|cracked_stone_bricks|chiseled_stone_bricks brown_mushroom_block",
    "red_mushroom_block iron_bars glass_pane melon pumpkin_stem melon_stem vine oak_fence_gate \
     brick_stairs stone_brick_stairs",
    "mycelium lily_pad nether_bricks nether_brick_fence nether_brick_stairs nether_wart \
     enchanting_table brewing_stand cauldron end_portal",
    "end_portal_frame end_stone dragon_egg redstone_lamp redstone_lamp +_slab +_slab cocoa \
     sandstone_stairs emerald_ore",
    "ender_chest tripwire_hook tripwire emerald_block spruce_stairs birch_stairs jungle_stairs \
     command_block beacon cobblestone_wall|mossy_cobblestone_wall",
    "flower_pot|potted_poppy|potted_dandelion|potted_oak_sapling|potted_spruce_sapling|\
     potted_birch_sapling|potted_jungle_sapling|potted_red_mushroom|potted_brown_mushroom|\
     potted_cactus|potted_dead_bush|potted_fern|potted_acacia_sapling|potted_dark_oak_sapling \
     carrots potatoes oak_button skeleton_skull anvil|chipped_anvil|damaged_anvil trapped_chest \
     light_weighted_pressure_plate heavy_weighted_pressure_plate comparator",
    "comparator daylight_detector redstone_block nether_quartz_ore hopper \
     quartz_block|chiseled_quartz_block|quartz_pillar quartz_stairs \
     activator_rail dropper *_terracotta",
    "*_stained_glass_pane acacia_leaves|dark_oak_leaves acacia_log|dark_oak_log acacia_stairs \
     dark_oak_stairs slime_block barrier iron_trapdoor prismarine|prismarine_bricks|dark_prismarine \
     sea_lantern",
    "hay_block *_carpet terracotta coal_block packed_ice \
     sunflower|lilac|tall_grass|large_fern|rose_bush|peony white_banner white_wall_banner \
     daylight_detector red_sandstone|chiseled_red_sandstone|cut_red_sandstone",
    "red_sandstone_stairs red_sandstone_slab red_sandstone_slab spruce_fence_gate birch_fence_gate \
     jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence birch_fence",
    "jungle_fence dark_oak_fence acacia_fence spruce_door birch_door jungle_door acacia_door \
     dark_oak_door end_rod chorus_plant",
    "chorus_flower purpur_block purpur_pillar purpur_stairs purpur_slab purpur_slab \
     end_stone_bricks beetroots dirt_path end_gateway",
    "repeating_command_block chain_command_block frosted_ice magma_block nether_wart_block \
     red_nether_bricks bone_block structure_void observer ?",
    "",
    "",
    "",
    "? *_concrete *_concrete_powder ? ? structure_block",
];
/// For `+` in a name.
const WOODS: &str = "oak spruce birch jungle acacia dark_oak";
/// For `%`.
const SLABS: &str = "smooth_stone sandstone petrified_oak cobblestone brick stone_brick \
    nether_brick quartz";

pub const SIX_WAYS: &str = "down up north south west east";
pub const FROM_SOUTH: &str = "south west north east";
pub const FROM_EAST: &str = "east south west north";
pub const STAIR_WAYS: &str = "east west south north";
pub const RAILS: &str = "north_south east_west ascending_east ascending_west ascending_north \
    ascending_south south_east south_west north_west north_east";

/// The block by today's name, unless the number is a mod's. A door is only half told.
pub fn named(id: u16, data: u8) -> Option<Named> {
    let mut named = Named::parse(&name(id, data)?);
    let bit = |mask: u8| data & mask != 0;
    let pick = |mask, off, on| if bit(mask) { on } else { off };
    let name = named.name.clone();
    let mut set = |key: &str, value: &dyn ToString| named.set(key, value.to_string());
    match (id, name.rsplit('_').next().unwrap_or_default()) {
        (_, "stairs") => {
            set("facing", &nth(STAIR_WAYS, data & 3));
            set("half", &pick(4, "bottom", "top"));
        }
        (43 | 125 | 181 | 204, _) => set("type", &"double"),
        (_, "slab") => set("type", &pick(8, "bottom", "top")),
        (_, "door") | (175, _) if bit(8) => {
            set("half", &"upper");
            set("hinge", &pick(1, "left", "right"));
            set("powered", &bit(2));
        }
        (_, "door") | (175, _) => {
            set("half", &"lower");
            set("facing", &nth(FROM_EAST, data & 3));
            set("open", &bit(4));
        }
        (_, "trapdoor") => {
            set("facing", &nth("north south west east", data & 3));
            set("open", &bit(4));
            set("half", &pick(8, "bottom", "top"));
        }
        (_, "gate" | "bed" | "pumpkin" | "anvil" | "comparator" | "repeater")
        | (91 | 120 | 127 | 131 | 235..=250, _) => {
            set("facing", &nth(FROM_SOUTH, data & 3));
            for key in ["open", "eye", "attached"] {
                set(key, &bit(4));
            }
            set("part", &pick(8, "foot", "head"));
            set("mode", &pick(4, "compare", "subtract"));
            set("age", &(data >> 2));
            set("delay", &(data / 4 + 1));
            set("powered", &if matches!(id, 93 | 94) { id == 94 } else { bit(8) });
        }
        (17 | 162 | 170 | 202 | 216, _) => set("axis", &nth("y x z", data >> 2)),
        (155, _) => set("axis", &nth("y y y x z y x y y y z", data)),
        (90, _) => set("axis", &nth("x x z", data)),
        (_, "torch") => {
            set("facing", &nth("north east west south north", data));
            set("lit", &(id == 76));
        }
        (_, "button") => {
            set("face", &nth("ceiling wall wall wall wall floor", data & 7));
            set("facing", &nth("north east west south north", data & 7));
            set("powered", &bit(8));
        }
        (69, _) => {
            set("face", &nth("ceiling wall wall wall wall floor floor ceiling", data & 7));
            set("facing", &nth("west east west south north north west north", data & 7));
            set("powered", &bit(8));
        }
        (63 | 176, _) => set("rotation", &data),
        (66, _) => set("shape", &nth(RAILS, data)),
        (_, "rail") => {
            set("shape", &nth(RAILS, data & 7));
            set("powered", &bit(8));
        }
        (106, _) => {
            FROM_SOUTH.split(' ').zip([1, 2, 4, 8]).for_each(|(key, at)| set(key, &bit(at)))
        }
        (78, _) => set("layers", &(data % 8 + 1)),
        (8..=11 | 118, _) => set("level", &data),
        (59 | 104 | 105 | 115 | 141 | 142 | 200 | 207 | 212, _) => set("age", &data),
        (60, _) => set("moisture", &data),
        (92, _) => set("bites", &data),
        (74 | 124, _) => set("lit", &true),
        (178, _) => set("inverted", &true),
        (154, _) => {
            set("facing", &nth(SIX_WAYS, data & 7));
            set("enabled", &!bit(8));
        }
        // Each of the rest has at most a facing and one of these.
        _ => {
            set("facing", &nth(SIX_WAYS, data & 7));
            set("lit", &(id == 62));
            set("type", &pick(8, "normal", "sticky"));
            for key in ["extended", "triggered", "conditional", "powered"] {
                set(key, &bit(8));
            }
        }
    }
    Some(named)
}

fn name(id: u16, data: u8) -> Option<String> {
    let listed = || NAMES.get(usize::from(id / 10))?.split(' ').nth(usize::from(id % 10));
    let names = match (id, data) {
        (219..=234, _) => return Some(format!("{}_shulker_box", nth(DYES, id - 219))),
        (235..=250, _) => return Some(format!("{}_glazed_terracotta", nth(DYES, id - 235))),
        (17, 12..) => "+_wood",
        (162, 12..) => "acacia_wood|dark_oak_wood",
        (43, 8) => "smooth_stone",
        (43, 9) => "smooth_sandstone",
        (43, 15) => "smooth_quartz",
        (155, 3 | 4 | 6 | 10) => "quartz_pillar",
        (181, 8) => "smooth_red_sandstone",
        (50, 1..=4) => "wall_torch",
        (75 | 76, 1..=4) => "redstone_wall_torch",
        (99 | 100, 10 | 15) => "mushroom_stem",
        (144, 2..=5 | 10..=13) => "skeleton_wall_skull",
        _ => listed().filter(|&it| it != "?")?,
    };
    let variant = match id {
        17 | 18 | 161 | 162 => data & 3,
        6 | 43 | 44 | 125 | 126 | 175 => data & 7,
        145 => data >> 2,
        _ => data,
    };
    let name = nth(names, variant).replace('*', nth(DYES, variant));
    Some(name.replace('+', nth(WOODS, variant)).replace('%', nth(SLABS, variant)))
}
