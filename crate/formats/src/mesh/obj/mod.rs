//! Wavefront's `.obj`, with its `.mtl` files and their textures.

mod materials;
mod text;

use std::cell::RefCell;
use std::io::{BufReader, Read};

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::{DMat4, Vec2, Vec3, Vec4};

use self::text::{bad_line, survey, tidied};
use super::paint::{Paint, Pictures};
use super::{Part, Scene, without_bom};
use crate::Error;
use crate::colour::to_linear;
use crate::companions::Companions;

/// A face with more corners is taken to be convex, since the time to cut it up grows as their square.
const CONCAVE_CORNERS_MAX: usize = 256;

/// Whether it begins with a statement of the format, and has a vertex.
pub fn is_obj(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(without_bom(start));
    let mut lines = text.split(['\n', '\r']).map(|line| {
        let mut words = line.split_whitespace();
        (words.next().unwrap_or("#"), words.next().unwrap_or_default())
    });
    let first = lines.clone().find(|(word, _)| !word.starts_with('#')).unwrap_or_default();
    ["v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"].contains(&first.0)
        && lines.any(|(word, x)| {
            word == "v"
                && x.trim_start_matches(['-', '+', '.']).starts_with(|it: char| it.is_ascii_digit())
        })
}

pub fn read(
    bytes: &[u8],
    companions: &mut Companions,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<Scene, Error> {
    let text = tidied(bytes);
    let materials = materials::read(&survey(&text)?, companions, notes)?;

    // All the libraries go in at the first that is named.
    let materials = RefCell::new(materials);
    let options = tobj::LoadOptions {
        single_index: true,
        triangulate: false,
        ignore_points: true,
        ignore_lines: true,
    };
    let mut reader = BufReader::new(Watched { unread: text.as_bytes(), len: text.len(), progress });
    let (models, materials) = tobj::load_obj_buf(&mut reader, &options, |_| Ok(materials.take()))
        .map_err(|error| match error {
        // This is found only at the end of a group.
        tobj::LoadError::FaceColorOutOfBounds => {
            Error::Unsupported("only some of its vertices have colours".into())
        }
        _ => bad_line(&text, reader.get_ref().unread.len() + reader.buffer().len(), ""),
    })?;
    let materials = materials.unwrap_or_default();

    let mut pictures = Pictures::new(materials.iter().flat_map(|it| &it.diffuse_texture).count());
    let mut parts = Vec::new();
    for tobj::Model { mesh, .. } in models {
        let paint = match mesh.material_id.and_then(|id| materials.get(id)) {
            Some(material) => materials::paint_of(material, &mut pictures, companions)?,
            None => Paint::default(),
        };
        parts.push(part_of(&mesh, paint));
    }
    notes.extend(pictures.into_notes());
    let copies = (0..parts.len()).map(|part| (part, DMat4::IDENTITY)).collect();
    Scene::new(parts, copies)
}

/// Tells how far the parser has read.
struct Watched<'a> {
    unread: &'a [u8],
    len: usize,
    progress: &'a mut dyn FnMut(f32),
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (self.progress)(1.0 - self.unread.len() as f32 / self.len as f32);
        self.unread.read(buffer)
    }
}

fn part_of(mesh: &tobj::Mesh, mut paint: Paint) -> Part {
    let positions: &[[f32; 3]] = mesh.positions.as_chunks().0;
    let mut uvs: Vec<_> = mesh.texcoords.chunks_exact(2).map(Vec2::from_slice).collect();
    if uvs.len() != positions.len() {
        uvs.clear();
    }
    let range = if mesh.vertex_color.iter().any(|&it| it > 1.5) { 255.0 } else { 1.0 };
    let colour = |rgb| (Vec3::from_slice(rgb) / range).map(to_linear).extend(1.0);
    let mut colours: Vec<Vec4> = mesh.vertex_color.chunks_exact(3).map(colour).collect();
    // A file gives its colours in several ways for different readers, and not to be multiplied.
    if paint.texture.is_some() {
        colours.clear();
    } else if !colours.is_empty() {
        paint.colour = Vec3::ONE.extend(paint.colour.w);
    }

    let (mut triangles, mut rest) = (Vec::new(), &mesh.indices[..]);
    let mut counts = mesh.face_arities.iter().map(|&count| count as usize);
    while let Some(face) = rest.split_off(..counts.next().unwrap_or(3)) {
        triangulate(face, positions, &mut triangles);
    }
    let positions = positions.iter().copied().map(Vec3::from).collect();
    Part { positions, uvs, colours, triangles, paint }
}

fn triangulate(face: &[u32], positions: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
    let mut order: Vec<u32> = Vec::new();
    if (4..=CONCAVE_CORNERS_MAX).contains(&face.len()) {
        let corners: Vec<_> =
            face.iter().map(|&it| positions[it as usize].map(f64::from)).collect();
        let (is_finite, mut flat) =
            (corners.as_flattened().iter().all(|it| it.is_finite()), vec![]);
        if is_finite && project3d_to_2d(&corners, corners.len(), &mut flat) {
            Earcut::new().earcut(flat, &[], &mut order);
        }
    }
    if order.is_empty() {
        triangles.extend(face.windows(2).skip(1).map(|pair| [face[0], pair[0], pair[1]]));
    }
    triangles.extend(order.as_chunks().0.iter().map(|it| it.map(|corner| face[corner as usize])));
}
