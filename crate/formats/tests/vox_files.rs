//! Files made here, chunk by chunk: what they mean, and how bad ones are refused.

use cairn_formats::vox::{self, Error};
use cairn_world::{Bounds, COORDINATE_MAX, Kind, Model, Voxel, WorldPos};
use proptest::prelude::*;
use proptest::sample::Index;

const NONE: u32 = u32::MAX;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dict(pairs: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [words(&[text.len() as u32]), text.into()].concat();
    let pairs = pairs.iter().map(|(key, value)| [text(key), text(value)].concat());
    [words(&[pairs.len() as u32]), pairs.flatten().collect()].concat()
}

fn chunk(name: &str, content: &[u8], children: &[u8]) -> Vec<u8> {
    let lengths = words(&[content.len() as u32, children.len() as u32]);
    [name.as_bytes(), &lengths, content, children].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"VOX ".to_vec(), words(&[200]), chunk("MAIN", &[], &chunks.concat())].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let content = [&words(&[voxels.len() as u32]), voxels.as_flattened()].concat();
    [chunk("SIZE", &words(&size), &[]), chunk("XYZI", &content, &[])].concat()
}

fn dot(colour: u8) -> Vec<u8> {
    model([1; 3], &[[0, 0, 0, colour]])
}

/// Colour `n` is `0x0000nn`.
fn palette() -> Vec<u8> {
    chunk("RGBA", &(1..=256).flat_map(|n| [0, 0, n as u8, 255]).collect::<Vec<_>>(), &[])
}

/// The attributes serve for the node and for its one frame.
fn transform(id: u32, child: u32, layer: u32, attributes: &[(&str, &str)]) -> Vec<u8> {
    let content =
        [words(&[id]), dict(attributes), words(&[child, NONE, layer, 1]), dict(attributes)];
    chunk("nTRN", &content.concat(), &[])
}

fn group(id: u32, children: &[u32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[id, 0, children.len() as u32]), words(children)].concat(), &[])
}

fn shape(id: u32, model: u32) -> Vec<u8> {
    chunk("nSHP", &words(&[id, 0, 1, model, 0]), &[])
}

fn material(id: u32, attributes: &[(&str, &str)]) -> Vec<u8> {
    chunk("MATL", &[words(&[id]), dict(attributes)].concat(), &[])
}

fn listed(model: &Model) -> Vec<([i32; 3], u32)> {
    let mut list = Vec::from_iter(model.voxels().map(|(at, voxel)| (at.into(), voxel.bits())));
    list.sort_unstable();
    list
}

fn read(chunks: &[Vec<u8>]) -> Result<Vec<([i32; 3], u32)>, Error> {
    vox::read(&file(chunks)).map(|model| listed(&model))
}

/// Has a chunk of every sort that is read. Node and layer ids are out of order, with gaps.
fn scene() -> Vec<Vec<u8>> {
    vec![
        model([3, 1, 1], &[[0, 0, 0, 1], [2, 0, 0, 2]]),
        dot(3),
        shape(20, 0),
        shape(21, 1),
        transform(0, 1, NONE, &[]),
        group(1, &[10, 11, 12, 13]),
        // A quarter turn that takes x to y.
        transform(10, 20, 0, &[("_r", "17"), ("_t", "5 0 0")]),
        transform(11, 21, 0, &[("_t", "4 1 0")]),
        transform(12, 21, 7, &[("_t", "50 0 0")]),
        transform(13, 21, 0, &[("_t", "60 0 0"), ("_hidden", "1")]),
        chunk("LAYR", &[words(&[7]), dict(&[("_hidden", "1")]), words(&[NONE])].concat(), &[]),
        palette(),
        material(3, &[("_type", "_glass")]),
    ]
}

#[test]
fn up_is_turned_from_z_to_y_without_a_mirror() {
    let axes = model([2; 3], &[[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3]]);
    let expected = [([0, 0, 0], 0x0100_0002), ([0, 1, 1], 0x0100_0003), ([1, 0, 1], 0x0100_0001)];
    assert_eq!(read(&[axes, palette()]).unwrap(), expected);
}

#[test]
fn a_scene_is_turned_moved_hidden_and_overlaid() {
    assert_eq!(read(&scene()).unwrap(), [([0, 0, 0], 0x0200_0003), ([0, 0, 2], 0x0100_0001)]);
}

#[test]
fn an_old_file_gives_its_first_frame_in_the_default_palette() {
    let glowing = chunk("MATT", &words(&[2, 3, 0, 0]), &[]);
    assert_eq!(read(&[dot(2), dot(9), glowing]).unwrap(), [([0; 3], 0x03ff_ffcc)]);
}

#[test]
fn materials_become_kinds() {
    for (attributes, kind) in [
        (&[("_type", "_metal")][..], Kind::Matte),
        (&[("_type", "_emit")], Kind::Glowing),
        (&[("_type", "_media")], Kind::Glass),
        (&[("_type", "_blend"), ("_alpha", "0.0")], Kind::Matte),
        (&[("_type", "_blend"), ("_alpha", "0.4")], Kind::Glass),
        (&[("_type", "_blend"), ("_emit", "1")], Kind::Glowing),
    ] {
        let materials = [5, 0, NONE].map(|id| material(id, attributes)).concat();
        let expected = [([0; 3], Voxel::new(kind, 5).bits())];
        assert_eq!(read(&[dot(5), palette(), materials]).unwrap(), expected, "{attributes:?}");
    }
}

#[test]
fn unknown_chunks_are_skipped_however_deep_they_nest() {
    let nest = (0..100_000).rev().flat_map(|below| words(&[NONE, 0, 12 * below])).collect();
    assert_eq!(read(&[nest, dot(1)]).unwrap().len(), 1);
}

#[test]
fn an_empty_foreign_cut_off_or_oversized_file_is_named_as_such() {
    let refusal = |bytes: &[u8]| vox::read(bytes).unwrap_err();
    assert_eq!(refusal(b""), Error::Empty);
    assert_eq!(refusal(b"\x89PNG\r\n"), Error::NotVox);
    let mut bytes = file(&scene());
    assert!(vox::is_vox(&bytes) && !vox::is_vox(b"VOX") && !vox::is_vox(b"vox data"));
    (1..bytes.len()).for_each(|len| assert_eq!(refusal(&bytes[..len]), Error::CutOff, "{len}"));
    bytes.resize(vox::FILE_BYTES_MAX + 1, 0);
    assert_eq!(refusal(&bytes), Error::FileTooLarge(bytes.len() as u64));
}

#[test]
fn damage_and_excess_are_refused_with_their_cause() {
    let moved = |attributes| vec![dot(1), transform(0, 1, 0, &[attributes]), shape(1, 0)];
    let doubling = (0..60).map(|id| group(id, &[id + 1; 2])).chain([shape(60, 0), dot(1)]);
    let copies = vec![model([1; 3], &[[0, 0, 0, 1]; 5000]), group(0, &[1; 5000]), shape(1, 0)];
    let lattice: Vec<_> =
        (0..1 << 15).map(|n| [n, n >> 5, n >> 10, 1].map(|c| (c << 3) as u8)).collect();
    let mut scattered = vec![model([256; 3], &lattice), group(0, &[1, 2, 3, 4, 5, 6, 7, 8, 9])];
    scattered.extend((1..10).map(|id| transform(id, 10, 0, &[("_t", &format!("{id}000 0 0"))])));
    scattered.push(shape(10, 0));

    for (chunks, cause) in [
        (vec![transform(0, 1, 0, &[]), group(1, &[0])], "contains itself"),
        (doubling.collect(), "too many parts"),
        (copies, "25,000,000 voxels are too many"),
        (scattered, "too scattered"),
        (vec![group(0, &[1; 1 << 20])], "over 4 MiB"),
        (vec![group(0, &[4])], "node that is missing"),
        (vec![shape(0, 4)], "model that is missing"),
        (moved(("_r", "0")), "rotation"),
        (moved(("_r", "7")), "rotation"),
        (moved(("_r", "260")), "rotation"),
        (moved(("_t", "1 2")), "position"),
        (moved(("_t", "0 -2147483648 0")), "further away"),
        (vec![model([1, NONE, 1], &[])], "over 256"),
        (vec![chunk("XYZI", &words(&[0]), &[])], "no size"),
        (vec![chunk("SIZE", &[1; 12], &[]), chunk("XYZI", &words(&[NONE]), &[])], "cannot be read"),
        (vec![chunk("nGRP", &words(&[0, 0, NONE]), &[])], "cannot be read"),
        (vec![dot(9), chunk("RGBA", &[0; 8], &[])], "not in the palette"),
    ] {
        let message = read(&chunks).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

#[test]
fn a_model_as_wide_as_the_world_is_split_and_comes_back() {
    let places = [-COORDINATE_MAX, -1, 0, 255, 256, COORDINATE_MAX].into_iter();
    let kinds = [Kind::Matte, Kind::Glass, Kind::Glowing].into_iter().cycle();
    let voxels = places.zip(kinds).map(|(c, kind)| (WorldPos::new(c, c, -c), Voxel::new(kind, 7)));
    let model = Model::from_voxels(voxels).unwrap();
    let export = vox::write(&model).unwrap();
    assert_eq!(listed(&vox::read(&export.bytes).unwrap()), listed(&model));
    assert_eq!(vox::write(&model).unwrap(), export);

    for tile in dot_vox::load_bytes(&export.bytes).unwrap().models {
        let size = [tile.size.x, tile.size.y, tile.size.z];
        for voxel in tile.voxels {
            let mut sides = [voxel.x, voxel.y, voxel.z].into_iter().zip(size);
            assert!(sides.all(|(at, side)| u32::from(at) < side && side <= 256));
        }
    }
}

#[test]
fn colours_are_reduced_only_past_255_and_stay_close_and_of_their_kind() {
    let cube = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(63, 63, 63));
    for (count, error_max) in [(255, 0.0), (256, 0.5), (64 * 64 * 64, 23.0)] {
        let rainbow = cube.voxels().take(count).map(|at| {
            let kind = if at.x == 9 && at.y == 0 { Kind::Glass } else { Kind::Matte };
            (at, Voxel::new(kind, (at.x << 18 | at.y << 10 | at.z << 2) as u32))
        });
        let model = Model::from_voxels(rainbow).unwrap();
        let export = vox::write(&model).unwrap();
        assert_eq!(export.colours_reduced_from, (count > 255).then_some(count));

        let again = vox::read(&export.bytes).unwrap();
        assert_eq!((again.len(), again.colours()), (model.len(), 255));
        let mut squares = 0.0;
        for ((at, old), (new_at, new)) in listed(&model).into_iter().zip(listed(&again)) {
            assert_eq!((at, old >> 24), (new_at, new >> 24));
            let channels = old.to_be_bytes().into_iter().zip(new.to_be_bytes());
            squares += channels.map(|(a, b)| f64::from(a.abs_diff(b)).powi(2)).sum::<f64>();
        }
        // 255 equal cubes, if they could tile all colours, would give 20.2.
        let error = (squares / count as f64).sqrt();
        assert!(error <= error_max, "{count} colours are {error} off");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn a_scrambled_file_is_refused_or_gives_a_model_that_can_be_written(
        changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let mut chunks = scene();
        chunks.retain(|chunk| *chunk != palette());
        let mut bytes = file(&chunks);
        changes.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
        if let Ok(model) = vox::read(&bytes) {
            let again = vox::read(&vox::write(&model).unwrap().bytes).unwrap();
            prop_assert_eq!(listed(&again), listed(&model));
        }
    }
}
