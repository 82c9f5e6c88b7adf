//! `.mtl` files.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3};

use super::text::{GROUPS, bad_line, tidied};
use crate::Error;
use crate::colour::to_linear;
use crate::companions::Companions;
use crate::mesh::paint::{Alpha, Paint, Pictures, Texture};

/// The materials of all these files, and the number of each by its name.
pub fn read(
    names: &[&str],
    companions: &mut Companions,
    notes: &mut Vec<String>,
) -> Result<(Vec<tobj::Material>, HashMap<String, usize>), Error> {
    let mut library = String::new();
    for name in names {
        match companions.read(name) {
            Ok(bytes) => library.extend(tidied(&bytes).lines().map(|line| of_use(line) + "\n")),
            Err(Error::Missing { name, cause }) => {
                notes.push(format!("The file {name:?} {cause}, so its materials are missing."));
            }
            Err(error) => return Err(error),
        }
    }
    GROUPS.check(library.matches("newmtl").count() as u64)?;
    let mut unread = library.as_bytes();
    tobj::load_mtl_buf(&mut unread)
        .map_err(|_| bad_line(&library, unread.len(), " of its .mtl file"))
}

/// A line as the parser is to get it: empty if no voxel would show it. A colour may be one number,
/// and the parser panics on fewer than three.
fn of_use(line: &str) -> String {
    match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        [key @ ("Kd" | "Ke"), grey] => format!("{key} {grey} {grey} {grey}"),
        ["Kd" | "Ke", _, _] => format!("{line} ?"),
        ["Kd" | "Ke" | "d" | "map_Kd", _, ..] | ["newmtl", ..] => line.trim().into(),
        _ => String::new(),
    }
}

pub fn paint_of(
    material: &tobj::Material,
    pictures: &mut Pictures,
    companions: &mut Companions,
) -> Result<Paint, Error> {
    let linear = |srgb| Vec3::from(srgb).map(to_linear);
    let mut texture = None;
    if let Some((name, transform)) = material.diffuse_texture.as_deref().map(texture_statement) {
        let picture = pictures.get(name, || companions.read(name))?;
        texture = picture.map(|picture| Texture { picture, wrap: Default::default(), transform });
    }
    // Beside a texture, programs write any colour, even black.
    let colour = material.diffuse.filter(|_| texture.is_none()).map_or(Vec3::ONE, linear);
    // Some write 0 for what is opaque, and nobody for what is not there.
    let opacity = material.dissolve.filter(|&it| it > 0.0).unwrap_or(1.0);
    let glow = material.emissive.map_or(Vec3::ZERO, linear);
    let (colour, glow_texture) = (colour.extend(opacity), texture.clone());
    let alpha = if opacity < 1.0 { Alpha::Blended } else { Alpha::Cutoff(0.5) };
    Ok(Paint { colour, texture, glow, glow_texture, alpha, is_glass: false })
}

/// A texture's name comes after its options, of which scale and offset matter here.
fn texture_statement(mut rest: &str) -> (&str, Affine2) {
    let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
    let (mut option, mut count) = ("", 0);
    while let Some((word, after)) = rest.split_once(' ') {
        match (word.parse::<f32>(), option) {
            (Ok(value), "-s") if count < 2 => scale[count] = value,
            (Ok(value), "-o") if count < 2 => offset[count] = value,
            (Err(_), _) if word.starts_with('-') => option = word,
            _ if option.is_empty() => break,
            (Err(_), _) if count > 0 => break,
            _ => {}
        }
        count = if word == option { 0 } else { count + 1 };
        rest = after.trim_start();
    }
    // The format counts up from a texture's bottom.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    (rest, flip * Affine2::from_scale_angle_translation(scale, 0.0, offset))
}
