//! Minecraft's blocks, and what each is here. The colours are our own.
//!
//! A family is `patterns => members`, and has a block for each pattern of each member.
//!
//! - A pattern is a name, in which `*` stands for the member, and then any of: a material, a shape
//!   (else `cube`), a fixed pose (`+n` for the step, `ajar`, `raised`), `glows` if it shines while
//!   `lit`, and its [states](crate::state::State::read). With no states it has the shape's usual
//!   ones, and with `-` none.
//! - A member is `name:rrggbb`. A material among the members holds for those after it.
//!
//! Stored worlds depend on the voxels that come of this, and a colour that is taken goes to the
//! block that comes first. So never change a family: add a new one at the end.

macro_rules! families {
    ($($patterns:literal => $members:literal;)*) => { concat!($($patterns, ">", $members, ";"),*) };
}

/// One string, since a list of them would put two pointers a family into the download.
pub const FAMILIES: &str = families! {
    // Wood
    "*_planks, *_stairs stairs, *_slab slab, *_fence fence, *_fence_gate gate, *_door door, \
     *_trapdoor trapdoor, *_pressure_plate plate, *_button button, *_sign sign, \
     *_wall_sign wall_sign, *_hanging_sign sign attached rotation=0..15 waterlogged, \
     *_wall_hanging_sign wall_sign, \
     *_shelf trapdoor ajar facing powered ~side_chain=unconnected|right|center|left waterlogged"
        => "planks oak:ac8850 spruce:785838 birch:ccb880 jungle:a87854 acacia:b06038 \
            dark_oak:4c341c mangrove:7c3834 cherry:e4b4ac pale_oak:e4dcd8 bamboo:c8b454 \
            crimson:70344c warped:306c68";
    "*_log axis, *_wood axis" => "log oak:705834 spruce:44301c birch:d8d8d0 jungle:5c4820 \
        acacia:6c645c dark_oak:382814 mangrove:58402c cherry:3c2430 pale_oak:585048";
    "stripped_*_log axis, stripped_*_wood axis" => "timber oak:b49458 spruce:785c38 birch:c8b078 \
        jungle:ac8454 acacia:b05c3c dark_oak:4c3824 mangrove:783830 cherry:d89494 pale_oak:f0e8e4";
    "*_stem axis, *_hyphae axis" => "log crimson:602028 warped:3c3c50 \
        timber stripped_crimson:8c3c5c stripped_warped:3c9894";
    "*_block axis" => "timber bamboo:809038 stripped_bamboo:c4b050";
    "*, *_stairs stairs, *_slab slab" => "tiles bamboo_mosaic:c0ac50";

    // Stone and brick
    "*, *_stairs stairs, *_slab slab, *_pressure_plate plate, *_button button"
        => "stone stone:808080";
    "*, *_stairs stairs, *_slab slab, *_wall wall" => "cobble cobblestone:808080 \
        mossy mossy_cobblestone:747c68 stone granite:986858 diorite:c0c0c0 andesite:8c8c8c \
        tuff:6c7068 polished polished_tuff:646c68 cobble cobbled_deepslate:505054 \
        polished polished_deepslate:48484c cobble blackstone:302830 \
        polished polished_blackstone:38343c sandstone sandstone:d8cc9c red_sandstone:b86424 \
        cobble prismarine:64a098";
    "*s, *_stairs stairs, *_slab slab, *_wall wall" => "brick brick:9c5c4c \
        masonry stone_brick:7c7c7c mossy mossy_stone_brick:788070 masonry mud_brick:8c6c50 \
        tuff_brick:646860 deepslate_brick:48484c tiles deepslate_tile:38383c \
        masonry polished_blackstone_brick:342c34 end_stone_brick:dce0a4 \
        brick nether_brick:341c20 red_nether_brick:4c1014 resin_brick:d05c1c";
    "*, *_stairs stairs, *_slab slab" => "polished polished_granite:9c6c5c \
        polished_diorite:c4c4c8 polished_andesite:848888 plaster smooth_sandstone:e0d4a8 \
        smooth_red_sandstone:b86424 smooth_quartz:ece8e0 tiles dark_prismarine:345c4c";
    "*_block, *_stairs stairs, *_slab slab" => "marble quartz:ece8e0 tiles purpur:ac80ac";
    "*s, *_stairs stairs, *_slab slab" => "masonry prismarine_brick:64ac9c";
    "*, *_slab slab" => "polished smooth_stone:a0a0a0 cut_sandstone:dcd0a0 \
        cut_red_sandstone:bc6824";
    "*_pressure_plate plate, *_button button" => "polished polished_blackstone:38343c";
    "*_fence fence" => "brick nether_brick:341c20";
    "* axis" => "marble quartz_pillar:e8e4d8 bone_block:e0dcc4 polished purpur_pillar:ac84ac \
        polished_basalt:5c5c60 slate deepslate:505054 basalt:4c4c54 thatch hay_block:b89828";
    "cracked_*" => "masonry stone_bricks:747474 deepslate_bricks:404040 \
        polished_blackstone_bricks:2c242c tiles deepslate_tiles:303034 brick nether_bricks:2c1418";
    "chiseled_*" => "carved stone_bricks:787878 sandstone:d8cc9c red_sandstone:b86020 \
        quartz_block:e8e4dc deepslate:383838 tuff:5c6058 tuff_bricks:686c64 \
        polished_blackstone:38303c nether_bricks:30181c resin_bricks:c85418";
    "*" => "masonry quartz_bricks:ece4dc marble calcite:e0e0dc stone smooth_basalt:48484c \
        dripstone_block:886c5c end_stone:dce0a0 netherrack:682c2c cobble bedrock:545454 \
        crystal obsidian:181024 crying_obsidian:281048 amethyst_block:8864c0 \
        budding_amethyst:7c58b4";

    // Glass and dyes
    "glass, glass_pane pane" => "glass :d0e8f0";
    "*_wool wool, *_carpet wool carpet, *_concrete plaster, *_concrete_powder sand, \
     *_stained_glass glass, *_stained_glass_pane glass pane, *_glazed_terracotta glazed facing, \
     *_bed wool bed, *_banner wool sign rotation=0..15, *_wall_banner wool sheet facing, \
     *_shulker_box crate facing=up, \
     *_candle plain pot glows candles=1..4 lit waterlogged, *_candle_cake plaster layer +3 lit"
        => "white:e8ecec light_gray:8c8c84 gray:40444c black:18181c brown:704828 red:a02824 \
            orange:ec7014 yellow:f4c028 lime:6cb41c green:546c20 cyan:188490 light_blue:38a4d4 \
            blue:34389c purple:7428a8 magenta:b840b0 pink:e884a4";
    "*terracotta" => "clay :985c44 white_:d0b0a0 light_gray_:886c60 gray_:3c2c24 black_:281814 \
        brown_:503424 red_:903c30 orange_:a05428 yellow_:b88424 lime_:687434 green_:4c542c \
        cyan_:585c5c light_blue_:706c88 blue_:4c3c5c purple_:784858 magenta_:94586c pink_:a05050";
    "*" => "glass tinted_glass:302834";

    // Ground
    "* snowy" => "grass grass_block:74ac4c podzol:604420 mycelium:706468";
    "*" => "grass dirt_path:987c44 crimson_nylium:842020 warped_nylium:2c7464 \
        dirt dirt:886448 coarse_dirt:78583c rooted_dirt:946c50 mud:3c383c packed_mud:907050 \
        soul_soil:4c3c30 sand sand:dcd0a0 red_sand:c06824 soul_sand:544034 gravel gravel:848080 \
        clay clay:a0a8b4 wool moss_block:5c7030 pale_moss_block:6c746c sculk:102028 \
        snow snow_block:f8fcfc powder_snow:ecf4f8 ice ice:94b8fc \
        polished packed_ice:90b4f4 blue_ice:74a8fc";
    "farmland moisture=0..7" => "dirt :745030";
    "snow layer" => "snow :f8fcfc";
    "* level=0..15" => "water water:3880d8 lava lava:e86818";
    "*_leaves ~distance=7|1..6 ~persistent waterlogged" => "leaves oak:488830 spruce:385c3c \
        birch:608444 jungle:409420 acacia:608828 dark_oak:387020 mangrove:50801c cherry:e8b0c8 \
        pale_oak:788074 azalea:5c7830 flowering_azalea:707448";

    // Lights
    "*torch torch, *wall_torch torch facing" => "planks :ffc868 soul_:68dcec copper_:90e878";
    "*lantern lantern" => "metal :ffc070 soul_:68dcec";
    "*" => "lamp glowstone:f8cc80 sea_lantern:c8e8e0 shroomlight:f89c50 magma_block:a04418 \
        beacon:98ece4";
    "*_froglight axis" => "lamp ochre:f8ecb8 verdant:d8f0d0 pearlescent:f0dcec";
    "jack_o_lantern cabinet facing" => "lamp :ec9c30";
    "redstone_lamp glows lit" => "glazed :68402c";
    "end_rod rod" => "lamp :f8f0e4";
    "candle pot glows candles=1..4 lit waterlogged" => "plain :e4cc9c";
    "*campfire layer +2 glows facing lit=true|false signal_fire waterlogged"
        => "log :6c4c2c soul_:44585c";

    // Furniture
    "*" => "books bookshelf:ac8850 crate crafting_table:906438 cartography_table:604830 \
        fletching_table:c4b080 smithing_table:3c383c";
    "chiseled_bookshelf facing ~slot_0_occupied ~slot_1_occupied ~slot_2_occupied \
     ~slot_3_occupied ~slot_4_occupied ~slot_5_occupied" => "books :b89458";
    "*chest chest" => "planks :a07030 trapped_:a06830";
    "ender_chest chest facing waterlogged" => "crystal :243838";
    "barrel cabinet facing=north open" => "planks :80603c";
    "* cabinet facing lit" => "cobble furnace:747474 metal blast_furnace:606064 log smoker:605040";
    "loom cabinet facing" => "crate :a88860";
    "* cabinet facing honey_level=0..5" => "planks beehive:b49058 thatch bee_nest:cca048";
    "ladder ladder" => "planks :907040";
    "scaffolding ~bottom ~distance=7|0..6 waterlogged" => "crate :c0a458";
    "composter level=0..8" => "crate :785028";
    "lectern post facing has_book powered" => "planks :ac8850";
    "*anvil chest facing" => "metal :484848 chipped_:444040 damaged_:403c38";
    "grindstone post face=wall|floor|ceiling facing" => "stone :8c8c8c";
    "stonecutter layer +3 facing" => "stone :787474";
    "enchanting_table layer +5 -" => "carved :70303c";
    "brewing_stand rod has_bottle_0 has_bottle_1 has_bottle_2" => "metal :947c50";
    "*cauldron" => "metal :48484c lava_:784830";
    "*_cauldron level=1..3" => "metal water:405070 powder_snow:787c80";
    "bell pot attachment=floor|ceiling|single_wall|double_wall facing ~powered" => "metal :f4cc48";
    "jukebox has_record" => "crate :5c402c";
    "shulker_box facing=up" => "crate :8c608c";
    "cake layer +3 bites=0..6" => "plaster :f0dcd0";
    "candle_cake layer +3 lit" => "plaster :ecd4b8";
    "decorated_pot post cracked facing waterlogged" => "clay :8c5040";
    "flower_pot pot" => "clay :804838";
    "*_skull pot ~powered rotation=0..15, *_wall_skull button facing ~powered"
        => "plain skeleton:c4c4c0 wither_skeleton:303030";
    "*_head pot ~powered rotation=0..15, *_wall_head button facing ~powered"
        => "plain player:a07858 zombie:507c40 creeper:68b45c dragon:201824 piglin:e09c78";

    // Metals and ores
    "*_block" => "metal iron:dcdcdc gold:f4d040 netherite:443c40 crystal diamond:68e8e0 \
        emerald:30cc5c lapis:20448c redstone:b01c0c slate coal:181818 cobble raw_iron:a8886c \
        raw_copper:9c684c raw_gold:dca830";
    "iron_door door, iron_trapdoor trapdoor" => "metal :c8c8c8";
    "iron_bars pane" => "metal :8c8c8c";
    "iron_chain rod axis waterlogged" => "metal :3c404c";
    "*_weighted_pressure_plate plate ~power=0..15" => "metal light:f4d040 heavy:dcdcdc";
    "*" => "metal copper_block:c06c50 exposed_copper:a07c68 weathered_copper:6c9870 \
        oxidized_copper:54a484 waxed_copper_block:c47050 waxed_exposed_copper:a48068 \
        waxed_weathered_copper:709c70 waxed_oxidized_copper:58a884";
    "*cut_copper tiles, *cut_copper_stairs tiles stairs, *cut_copper_slab tiles slab, \
     *chiseled_copper carved, *copper_grate crate waterlogged, *copper_door door, \
     *copper_trapdoor trapdoor, *copper_bars pane, *copper_chain rod axis waterlogged, \
     *copper_bulb glazed glows lit powered, *copper_chest chest, \
     *lightning_rod rod facing=up powered waterlogged, \
     *copper_golem_statue post copper_golem_pose=standing|sitting|running|star facing waterlogged"
        => "metal :c06c50 exposed_:a07c68 weathered_:6c9870 oxidized_:54a484 waxed_:c47050 \
            waxed_exposed_:a48068 waxed_weathered_:709c70 waxed_oxidized_:58a884";
    "*copper_lantern lantern, waxed_*copper_lantern lantern"
        => "metal :a8e878 exposed_:9ce884 weathered_:90e890 oxidized_:84e89c";
    "*_ore, deepslate_*_ore" => "ore coal:282828 iron:d8ac90 copper:d87c50 gold:f8d440 \
        lapis:2850b8 diamond:60e8e0 emerald:28d060";
    "*redstone_ore lit" => "ore :e01810 deepslate_:c81810";
    "*" => "ore nether_gold_ore:ecb430 nether_quartz_ore:e8dcd0 gilded_blackstone:c89428 \
        slate ancient_debris:604038";

    // Plants
    "* flower, potted_* flower" => "leaves dandelion:fce040 golden_dandelion:f4c030 poppy:e02820 \
        blue_orchid:30b0f0 allium:b878e8 azure_bluet:e0e8f0 red_tulip:d03424 orange_tulip:f08828 \
        white_tulip:f0f4f0 pink_tulip:ecc0ec oxeye_daisy:f4f0d4 cornflower:4c70e8 \
        lily_of_the_valley:fcfcfc wither_rose:2c2820 torchflower:f09830 open_eyeblossom:f0a058 \
        closed_eyeblossom:847c84 red_mushroom:d83c38 brown_mushroom:9c7458 crimson_fungus:a82c24 \
        warped_fungus:189884";
    "* tall_plant" => "leaves sunflower:f8d030 lilac:c898cc rose_bush:d02824 peony:e4b8ec \
        pitcher_plant:7c90d0 tall_grass:68a044 large_fern:588c40 tall_seagrass:308020";
    "* plant" => "leaves short_grass:68a044 bush:508c3c firefly_bush:606c34 seagrass:308020 \
        short_dry_grass:bca068 tall_dry_grass:c4ac78 nether_sprouts:189884 kelp_plant:58842c \
        weeping_vines_plant:881814 twisting_vines_plant:148878 bamboo_sapling:5c8424";
    "* web" => "wool cobweb:e4e8e8";
    "* plant, potted_* plant" => "leaves fern:588c40 dead_bush:7c5428 crimson_roots:80102c \
        warped_roots:148c7c";
    "*_sapling sapling stage=0..1, potted_*_sapling sapling" => "leaves oak:488830 spruce:385c3c \
        birch:78a050 jungle:386c18 acacia:788020 dark_oak:387020 cherry:e0a0c0 pale_oak:788074";
    "mangrove_propagule sapling age=0..4 hanging ~stage=0..1 waterlogged" => "leaves :60ac54";
    "* sapling, potted_*_bush sapling" => "leaves azalea:648030 flowering_azalea:887860";
    "potted_* sapling" => "leaves mangrove_propagule:58a048 cactus:588430 bamboo:609020";
    "* flower" => "leaves cactus_flower:d87888 spore_blossom:d0649c";
    "* plant age=0..7" => "leaves wheat:c0a840 carrots:48902c potatoes:509c38 \
        pumpkin_stem:889830 melon_stem:78a830";
    "* plant age=0..3" => "leaves beetroots:588434 nether_wart:80181c sweet_berry_bush:3c6038";
    "attached_*_stem plant facing" => "leaves pumpkin:a09030 melon:98a030";
    "torchflower_crop plant age=0..1" => "leaves :488058";
    "pitcher_crop tall_plant age=0..4 half=lower|upper" => "leaves :68a088";
    "* plant ~age=0..25" => "leaves kelp:588c2c weeping_vines:781010 twisting_vines:149080";
    "cave_vines plant ~age=0..25 berries, cave_vines_plant plant berries" => "leaves :607030";
    "sugar_cane plant ~age=0..15" => "leaves :90c060";
    "cactus ~age=0..15" => "timber :588430";
    "bamboo rod age=0..1 leaves=none|small|large stage=0..1" => "timber :609020";
    "cocoa button age=0..2 facing" => "clay :985c28";
    "vine sheet up east north south west" => "leaves :407424";
    "* sheet down up east north south west waterlogged"
        => "leaves glow_lichen:708c7c sculk_vein:0c343c resin_clump:e07420";
    "* carpet" => "leaves lily_pad:288034 frogspawn:6c6054 wool moss_carpet:5c7030";
    "pale_moss_carpet carpet bottom=true|false ~east=none|low|tall ~north=none|low|tall \
     ~south=none|low|tall ~west=none|low|tall" => "wool :6c746c";
    "pale_hanging_moss plant tip=true|false" => "leaves :687064";
    "* carpet facing flower_amount=1..4" => "leaves pink_petals:f0b4d8 wildflowers:e8d470";
    "leaf_litter carpet facing segment_amount=1..4" => "leaves :906c40";
    "big_dripleaf trapdoor raised facing ~tilt=none|unstable|partial|full waterlogged"
        => "leaves :709034";
    "big_dripleaf_stem plant facing waterlogged" => "leaves :5c7830";
    "small_dripleaf tall_plant facing half=lower|upper waterlogged" => "leaves :607c30";
    "hanging_roots plant waterlogged" => "leaves :a0745c";
    "mangrove_roots waterlogged" => "leaves :4c3c28";
    "muddy_mangrove_roots axis" => "dirt :443c30";
    "*" => "timber pumpkin:c87818 melon:709420 thatch dried_kelp_block:343c28 \
        wool nether_wart_block:780c0c warped_wart_block:187878 sponge:c4c04c wet_sponge:a8b448 \
        tiles honeycomb_block:e49420 clay resin_block:d8641c ice honey_block:f8b834 \
        slime_block:74c05c";
    "carved_pumpkin cabinet facing" => "timber :c07014";
    "* down=true|false east=true|false north=true|false south=true|false up=true|false \
     west=true|false" => "plaster brown_mushroom_block:947050 red_mushroom_block:c8302c \
        mushroom_stem:ccc4b8";
    "chorus_plant post down east north south up west" => "log :603c60";
    "chorus_flower age=0..5" => "wool :987898";
    "*_coral_block gravel, *_coral leaves plant waterlogged=true|false, \
     *_coral_fan leaves plant waterlogged=true|false, \
     *_coral_wall_fan leaves button facing waterlogged=true|false"
        => "tube:3458d0 brain:d05c9c bubble:a41ca0 fire:a82430 horn:d8c840 dead_tube:847c78 \
            dead_brain:7c7470 dead_bubble:8c8480 dead_fire:887c70 dead_horn:90887c";
    "sea_pickle pot pickles=1..4 waterlogged=true|false" => "lamp :90a050";
    "* plant facing=up waterlogged" => "crystal amethyst_cluster:a880d0 large_amethyst_bud:a078c8 \
        medium_amethyst_bud:9870c0 small_amethyst_bud:8c64bc";
    "pointed_dripstone post thickness=tip|tip_merge|frustum|middle|base \
     vertical_direction=up|down waterlogged" => "stone :846858";

    // Machines
    "rail carpet shape=north_south|east_west|ascending_east|ascending_west|ascending_north|\
     ascending_south|south_east|south_west|north_west|north_east waterlogged" => "metal :807058";
    "*_rail carpet powered shape=north_south|east_west|ascending_east|ascending_west|\
     ascending_north|ascending_south waterlogged"
        => "metal powered:a07840 detector:7c6060 activator:78503c";
    "redstone_wire carpet east=none|side|up north=none|side|up ~power=0..15 south=none|side|up \
     west=none|side|up" => "sand :901410";
    "redstone_torch torch lit=true|false, redstone_wall_torch torch facing lit=true|false"
        => "planks :c02818";
    "repeater layer delay=1..4 facing locked powered" => "polished :a09898";
    "comparator layer facing mode=compare|subtract powered" => "polished :b8a8a4";
    "lever button" => "cobble :706454";
    "tripwire_hook button attached facing powered" => "metal :908470";
    "tripwire plate attached ~disarmed ~east ~north ~powered ~south ~west" => "glass :b0b0b0";
    "daylight_detector layer +2 inverted ~power=0..15" => "tiles :847460";
    "*piston cabinet extended facing=north" => "cobble :807460 sticky_:748060";
    "piston_head slab facing=north short type=normal|sticky" => "planks :9c8058";
    "moving_piston cabinet facing=north type=normal|sticky" => "planks :947850";
    "* cabinet facing=north triggered" => "cobble dispenser:686868 dropper:606060";
    "observer cabinet facing=south powered" => "polished :585858";
    "hopper enabled=true|false facing=down|north|east|south|west" => "metal :383838";
    "note_block ~instrument=harp|basedrum|snare|hat|bass|flute|bell|guitar|chime|xylophone|\
     iron_xylophone|cow_bell|didgeridoo|bit|banjo|pling|trumpet|trumpet_exposed|trumpet_oxidized|\
     trumpet_weathered|zombie|skeleton|creeper|dragon|wither_skeleton|piglin|custom_head \
     note=0..24 ~powered" => "crate :603c28";
    "target ~power=0..15" => "thatch :e0ac9c";
    "tnt unstable" => "crate :c04030";
    "crafter ~crafting orientation=north_up|down_east|down_north|down_south|down_west|up_east|\
     up_north|up_south|up_west|west_up|east_up|south_up triggered" => "metal :706460";
    "sculk_sensor layer +3 ~power=0..15 ~sculk_sensor_phase=inactive|active|cooldown waterlogged, \
     calibrated_sculk_sensor layer +3 facing ~power=0..15 \
     ~sculk_sensor_phase=inactive|active|cooldown waterlogged, sculk_catalyst bloom, \
     sculk_shrieker layer +3 can_summon ~shrieking waterlogged" => "wool :0c4450";

    // Rarities
    "*" => "carved lodestone:94949c reinforced_deepslate:505450 crate spawner:283440 \
        slate end_portal:0c1018 end_gateway:10101c crate test_instance_block:807878";
    "infested_*" => "stone stone:7c7c80 cobble cobblestone:7c7c80 masonry stone_bricks:78787c \
        cracked_stone_bricks:707074 mossy mossy_stone_bricks:747c70 \
        carved chiseled_stone_bricks:747478";
    "infested_deepslate axis" => "slate :4c4c50";
    "suspicious_* dusted=0..3" => "sand sand:d4c494 gravel gravel:807878";
    "petrified_oak_slab slab" => "planks :a48048";
    "frosted_ice age=0..3" => "ice :8cb0f4";
    "bubble_column drag=true|false" => "water :4890e4";
    "fire plant ~age=0..15 ~east ~north ~south ~up ~west" => "lamp :f09030";
    "soul_fire plant" => "lamp :48c8d0";
    "nether_portal pane axis=x|z" => "lamp :7020c8";
    "end_portal_frame layer +5 eye facing" => "carved :608068";
    "respawn_anchor charges=0..4" => "crystal :30184c";
    "dragon_egg post -" => "crystal :140c18";
    "turtle_egg pot eggs=1..4 hatch=0..2" => "plain :e4e4c4";
    "sniffer_egg post hatch=0..2" => "clay :884838";
    "dried_ghast pot facing hydration=0..3 waterlogged" => "plain :988c8c";
    "conduit pot waterlogged=true|false" => "lamp :a8c0c0";
    "heavy_core pot waterlogged" => "metal :545860";
    "creaking_heart axis creaking_heart_state=uprooted|dormant|awake natural" => "log :544438";
    "trial_spawner ominous ~trial_spawner_state=inactive|waiting_for_players|active|\
     waiting_for_reward_ejection|ejecting_reward|cooldown" => "crate :3c5060";
    "vault cabinet facing ominous ~vault_state=inactive|active|unlocking|ejecting"
        => "metal :384850";
    "*command_block cabinet conditional facing=north"
        => "glazed :b4886c repeating_:8070b0 chain_:84a494";
    "structure_block mode=load|save|corner|data" => "carved :584858";
    "jigsaw orientation=north_up|down_east|down_north|down_south|down_west|up_east|up_north|\
     up_south|up_west|west_up|east_up|south_up" => "carved :48404c";
    "test_block mode=start|log|fail|accept" => "crate :7890b0";
    "barrier waterlogged" => "glass :f0f8fc";
    "light pot ~level=15|0..14 waterlogged" => "lamp :fff4d0";
};
