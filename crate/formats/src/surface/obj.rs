//! Wavefront's `.obj`. Each vertex has its colour, so the file can do without its `.mtl` file,
//! which is for programs that read only materials.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use cairn_world::{Kind, Model};
use glam::Vec3;

use super::skin::{self, Coat, GLASS_ALPHA};
use crate::Error;
use crate::colour::channels;

/// The `.obj` and the `.mtl` file. The first names the second if that has a name.
pub fn write(
    model: &Model,
    library: Option<&str>,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<[Vec<u8>; 2], Error> {
    let coats = skin::coats(model, notes, progress)?;
    let (mut obj, mut mtl) = (String::new(), String::new());
    let written = coats.iter().try_for_each(|coat| write_material(&mut mtl, coat));
    written.and(write_faces(&mut obj, &coats, library)).expect("a string takes any text");
    Ok([obj, mtl].map(String::into_bytes))
}

/// A pattern is given by its mean.
fn colour_of(coat: &Coat) -> Option<Vec3> {
    let mean = coat.pixels().map(|pixels| {
        let all: Vec<_> = pixels.map(|it| Vec3::from(it.map(f32::from)) / 255.0).collect();
        all.iter().sum::<Vec3>() / all.len() as f32
    });
    mean.or(coat.rgb.map(|rgb| channels(rgb).into()))
}

fn words(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x:.3} {y:.3} {z:.3}")
}

fn write_material(mtl: &mut String, coat: &Coat) -> fmt::Result {
    let colour = words(colour_of(coat).unwrap_or(Vec3::ONE));
    writeln!(mtl, "newmtl {}\nKd {colour}\nKs 0 0 0", coat.name())?;
    match coat.kind {
        Kind::Glass => writeln!(mtl, "d {GLASS_ALPHA}\n"),
        Kind::Glowing => writeln!(mtl, "Ke {colour}\n"),
        _ => writeln!(mtl),
    }
}

fn write_faces(obj: &mut String, coats: &[Coat], library: Option<&str>) -> fmt::Result {
    writeln!(obj, "# Cairn: one voxel is one unit, and y is up")?;
    library.iter().try_for_each(|name| writeln!(obj, "mtllib {name}"))?;
    let mut count = 0;
    for coat in coats {
        library.iter().try_for_each(|_| writeln!(obj, "usemtl {}", coat.name()))?;
        let (colour, mut numbers) = (colour_of(coat).map(words), BTreeMap::new());
        for patch in &coat.patches {
            let rgb = patch.finish.rgb;
            let mut face = Vec::new();
            for corner @ Vec3 { x, y, z } in patch.corners {
                let key = (corner.to_array().map(f32::to_bits), rgb);
                let number = *numbers.entry(key).or_insert(count + 1);
                if number > count {
                    count = number;
                    let colour = colour.clone().unwrap_or_else(|| words(channels(rgb).into()));
                    writeln!(obj, "v {x} {y} {z} {colour}")?;
                }
                if !face.contains(&number) {
                    face.push(number);
                }
            }
            obj.push('f');
            face.iter().try_for_each(|number| write!(obj, " {number}"))?;
            obj.push('\n');
        }
    }
    Ok(())
}
