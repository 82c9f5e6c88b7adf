//! Reading OBJ, and what voxelising makes of a shape.

use std::collections::BTreeSet;
use std::fmt::Write;

use cairn_world::Face;
use glam::{DVec3, IVec3};

use crate::support::*;

const FLAG: [Option<u32>; 4] = [Some(RED), Some(GREEN), Some(BLUE), None];

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let saved: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " # why\n\n\t ").into(),
        |text| text.replace("v ", "v\t").replace("mtl ", "mtl\t").into(),
        |text| text.replace("2/2 ", "-3/-3 \\\n").into(),
        |text| [b"#caf\xe9\n", text.trim_end().as_bytes()].concat(),
        |text| text.replace("maps\\", "./maps/").into(),
    ];
    for (number, save) in saved.into_iter().enumerate() {
        let imported = read_obj(&save(SQUARE_OBJ), &save(SQUARE_MTL), 2).unwrap();
        assert_eq!((front(&imported.model), imported.notes), (FLAG.into(), vec![]), "{number}");
    }
}

#[test]
fn colours_come_from_materials_or_from_vertices() {
    let colours =
        |obj: &str| front(&read_obj(obj.as_bytes(), b"newmtl cloth\nKd 1 0.5 0", 1).unwrap().model);
    assert_eq!(colours(SQUARE_OBJ), [Some(0xff8000)]);
    let grey = read_obj(SQUARE_OBJ.as_bytes(), b"newmtl cloth\nKs\nKd 0.5", 1).unwrap();
    assert_eq!(front(&grey.model), [Some(0x808080)]);
    for blue in ["0 0 1", "0 0 255"] {
        let obj = format!("v 0 0 0 {blue}\nv 1 0 0 {blue}\nv 1 1 0 {blue}\nf 1 2 3");
        assert_eq!(colours(&obj), [Some(BLUE)]);
    }
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let obj = b"v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6";
    assert_eq!(
        front(&read(obj, 2, &[]).unwrap().model),
        [Some(WHITE), None, Some(WHITE), Some(WHITE)]
    );
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    let notes = read(SQUARE_OBJ.as_bytes(), 2, &[]).unwrap().notes;
    assert!(notes[0].contains("\"my square.mtl\" is not here"), "{notes:?}");
    assert_refused(
        read(b"v 0 0 0\n\nv 1,5 0 0\nv 1 1 0", 2, &[]),
        "line 3 cannot be read: \"v 1,5 0 0\"",
    );
    assert_refused(
        read_obj(SQUARE_OBJ.as_bytes(), b"newmtl a\nKd red", 2),
        "line 2 of its .mtl file",
    );
    assert_refused(read(b"v 0 0 0\nf 1 2 3", 2, &[]), "line 2 names a vertex that is not there");
    assert_refused(read(b"v 0 0 0\nv 1 1 1", 2, &[]), "no surfaces");
    assert_refused(read(b"v 0 0 0\nv 1 nan 1\nv 1 0 0\nf 1 2 3", 2, &[]), "no finite place");
    assert_refused(read(b"v is for voxel", 2, &[]), "neither a Cairn world");
}

#[test]
fn a_ball_becomes_a_thin_shell_with_no_gap() {
    const STEPS: i32 = 48;
    let mut obj = String::new();
    for (ring, step) in (0..=STEPS / 2).flat_map(|ring| (0..=STEPS).map(move |step| (ring, step))) {
        let [down, around] =
            [ring, step].map(|it| f64::from(it) * std::f64::consts::TAU / f64::from(STEPS));
        writeln!(
            obj,
            "v {} {} {}",
            down.sin() * around.cos(),
            down.cos(),
            down.sin() * around.sin()
        )
        .unwrap();
        if ring > 0 && step > 0 {
            writeln!(obj, "f -1 -2 -{} -{}", STEPS + 3, STEPS + 2).unwrap();
        }
    }
    for side in [7, 32, 51] {
        let model = read(obj.as_bytes(), side, &[]).unwrap().model;
        let (shell, radius) = (voxels(&model), f64::from(side) / 2.0);
        assert_eq!(model.size(), IVec3::splat(side as i32));
        let distance = |at: IVec3| (at.as_dvec3() + 0.5).distance(DVec3::splat(radius));
        assert!(shell.keys().all(|&at| (distance(at.into()) - radius).abs() < 1.0));
        let (mut wet, mut front) = (BTreeSet::new(), vec![model.size() / 2]);
        while let Some(at) = front.pop() {
            if !shell.contains_key(&at.to_array()) && wet.insert(at.to_array()) {
                assert!(distance(at) < radius, "it leaks at {at}");
                front.extend(Face::ALL.map(|face| at + face.normal()));
            }
        }
        assert!(!wet.is_empty());
    }
}
