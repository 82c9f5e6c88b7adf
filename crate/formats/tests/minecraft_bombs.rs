//! Small files that ask for much are refused, and take little memory meanwhile.

#[path = "minecraft/files.rs"]
mod files;

use cairn_formats::minecraft::{Error, UNPACKED_BYTES_MAX};
use fastnbt::{Value, nbt};
use peak_alloc::PeakAlloc;

use self::files::*;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

#[track_caller]
fn assert_refused(file: &[u8], too_many: &str, mebibytes_max: usize) {
    MEMORY.reset_peak_usage();
    let before = MEMORY.current_usage();
    let error = read(file).unwrap_err();
    let taken = MEMORY.peak_usage() - before;
    assert!(matches!(error, Error::TooLarge { what, .. } if what.starts_with(too_many)), "{error}");
    assert!(taken < mebibytes_max << 20, "{too_many}: {taken} bytes");
}

/// One test, since the count of memory is the whole program's.
#[test]
fn each_kind_of_bomb_is_refused_under_a_cap_on_memory() {
    assert_refused(&gzip(&vec![0; UNPACKED_BYTES_MAX + 1]), "bytes once unpacked", 1);

    let side = 1 << 20;
    for file in [
        java(&sponge(2, [-1; 3], &["stone"], vec![])),
        java(&mcedit([-1; 3], &[(1, 0)], vec![])),
        java(&nbt!({ "Regions": { "a": region([0; 3], [-side; 3], &["stone"]) } })),
        mcstructure([side; 3], &["stone"], [vec![0], vec![]], nbt!({})),
    ] {
        assert_refused(&file, "places", 1);
    }

    let one = sponge(2, [1; 3], &["stone"], vec![]);
    assert_refused(&java(&with(one.clone(), "Palette", nbt!({ "stone": i32::MAX }))), "states", 1);

    // Each is one byte, and would be fifty in a tree.
    let empties = Value::List(vec![nbt!({}); 1 << 20]);
    assert_refused(&gzip(&java(&nbt!({ "palette": empties, "blocks": [] }))), "states", 2);

    let solid = with(
        with(sides([256, 257, 256]), "Palette", nbt!({ "stone": 0 })),
        "BlockData",
        bytes(vec![0; 257 << 16]),
    );
    assert_refused(&gzip(&java(&solid)), "blocks", 40);

    let apart = |it: i32| nbt!({ "pos": [it % 600 * 8, 0, it / 600 * 8], "state": 0 });
    let blocks = Value::List((0..300_000).map(apart).collect());
    let scattered = with(structure(3465, &["stone"], nbt!({})), "blocks", blocks);
    assert_refused(&gzip(&java(&scattered)), "cubes", 100);

    let sign = |x| with(nbt!({ "Text1": "a" }), "Pos", ints([x, 0, 0]));
    assert_refused(
        &java(&with(one, "BlockEntities", Value::List((0..70_000).map(sign).collect()))),
        "signs",
        16,
    );
}
