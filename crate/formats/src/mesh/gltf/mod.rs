//! glTF 2.0, as JSON or in its binary container.
//!
//! The `gltf` crate parses both. Its readers of buffers and its validation panic on a bad index or
//! length, so the document is followed here, with a check at each step.

mod buffers;
mod materials;

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{DMat4, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::root::Get;
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Index, Node, Root};
use serde::Deserialize;

use self::buffers::Buffers;
use super::paint::Pictures;
use super::{Part, SIMPLIFY, Scene, TRIANGLES, VERTICES, without_bom};
use crate::Error;
use crate::companions::Companions;
use crate::error::Limit;

pub const MAGIC: &[u8] = b"glTF";

/// Parsed, each of these takes up to a hundred times the room that it does in the file.
const OBJECTS: Limit = Limit { what: "objects in its JSON", most: 250_000, advice: SIMPLIFY };
const VALUES: Limit = Limit { what: "values in its JSON", most: 2_000_000, advice: SIMPLIFY };
const COPIES: Limit = Limit { what: "parts in its scene", most: 250_000, advice: SIMPLIFY };

/// Extensions without which there is no shape.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Whether it is a JSON object with a key of the format's.
pub fn is_json(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(without_bom(start));
    let keys = ["\"asset\"", "\"accessors\"", "\"buffers\"", "\"meshes\""];
    text.trim_start().starts_with('{') && keys.iter().any(|key| text.contains(key))
}

/// The file's scene as it stands at rest.
pub fn read(
    bytes: &[u8],
    companions: &mut Companions,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<Scene, Error> {
    let (json, blob) = unpack(bytes)?;
    let root = &parse(without_bom(&json))?;
    let (primitives, copies) = arrange(root)?;

    let mut buffers = Buffers::new(root, blob, companions);
    let (mut pictures, mut parts) = (Pictures::new(root.images.len()), Vec::new());
    for primitive in &primitives {
        parts.push(part_of(root, primitive, &mut buffers, &mut pictures)?);
        progress(parts.len() as f32 / primitives.len() as f32);
    }
    notes.extend(pictures.into_notes());
    let is_bare = |it: &&Primitive| {
        !matches!(it.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
    };
    let omissions = [
        (primitives.iter().any(is_bare), "Points and lines were left out."),
        (
            !root.animations.is_empty() || !root.skins.is_empty(),
            "The model was taken at rest, without its animations and bones.",
        ),
        (
            root.extensions_used.iter().any(|it| it == INSTANCING),
            "Of each mesh that is repeated by GPU instancing, only one was taken.",
        ),
    ];
    notes.extend(omissions.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    Scene::new(parts, copies)
}

type Unpacked<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and the buffer that comes with it.
fn unpack(bytes: &[u8]) -> Result<Unpacked<'_>, Error> {
    const HEADER_BYTES: usize = 12;
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes.into(), None));
    }
    let &[.., a, b, c, d] = bytes.first_chunk::<HEADER_BYTES>().ok_or(Error::CutOff)?;
    let len = (u32::from_le_bytes([a, b, c, d]) as usize).checked_sub(HEADER_BYTES);
    let len = len.ok_or(Error::damaged("its length is wrong"))? + HEADER_BYTES;
    match gltf::Glb::from_slice(bytes.get(..len).ok_or(Error::CutOff)?) {
        Ok(glb) => Ok((glb.json, glb.bin)),
        Err(gltf::Error::Binary(gltf::binary::Error::Version(_))) => Err(other_version()),
        Err(error) => Err(Error::damaged(error)),
    }
}

fn other_version() -> Error {
    Error::Unsupported("this is not glTF 2.0: export it again as that".into())
}

fn parse(json: &[u8]) -> Result<Root, Error> {
    /// What is looked at first, since such a file may not parse as the rest is expected to.
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Head {
        asset: gltf::json::Asset,
        #[serde(default)]
        extensions_required: Vec<String>,
    }
    let count = |marks: &[u8]| json.iter().filter(|byte| marks.contains(byte)).count() as u64;
    OBJECTS.check(count(b"{"))?;
    VALUES.check(count(b",["))?;
    let failure = |error: serde_json::Error| {
        if error.is_eof() {
            Error::CutOff
        } else {
            Error::damaged(format!("{:.200}", error.to_string()))
        }
    };
    let head: Head = serde_json::from_slice(json).map_err(failure)?;
    if !head.asset.version.starts_with('2') {
        return Err(other_version());
    }
    match head.extensions_required.iter().find(|it| COMPRESSIONS.contains(&it.as_str())) {
        Some(name) => Err(Error::Unsupported(format!(
            "its meshes are compressed with {name}: export it again without compression"
        ))),
        None => serde_json::from_slice(json).map_err(failure),
    }
}

fn get<T>(root: &Root, index: Index<T>) -> Result<&T, Error>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
        Error::damaged(format!("it names {} {index}, which is not there", kind.to_lowercase()))
    })
}

fn valid<T: Copy>(value: &Checked<T>) -> Result<T, Error> {
    match value {
        Valid(value) => Ok(*value),
        Checked::Invalid => Err(Error::damaged("it has a type or a mode that glTF has not")),
    }
}

type Arrangement<'a> = (Vec<&'a Primitive>, Vec<(usize, DMat4)>);

/// The primitives that show, and where each copy of them stands. No buffer is read for this, so a
/// scene that is too large is refused at once.
fn arrange(root: &Root) -> Result<Arrangement<'_>, Error> {
    let tops = match root.scene {
        Some(scene) => get(root, scene)?.nodes.clone(),
        None => root.scenes.first().map_or_else(|| orphans(root), |scene| scene.nodes.clone()),
    };
    let mut waiting: Vec<_> = tops.into_iter().map(|node| (node, DMat4::IDENTITY)).collect();
    let (mut primitives, mut copies, mut slots) = (Vec::new(), Vec::new(), BTreeMap::new());
    let (mut is_seen, mut triangles, mut vertices) = (vec![false; root.nodes.len()], 0, 0);
    while let Some((index, above)) = waiting.pop() {
        let node = get(root, index)?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(Error::damaged(format!("node {index} is in its scene twice")));
        }
        let transform = above * transform_of(node).as_dmat4();
        waiting.extend(node.children.iter().flatten().map(|&child| (child, transform)));
        COPIES.check(waiting.len() as u64)?;
        let Some(mesh) = node.mesh else { continue };
        for (number, primitive) in get(root, mesh)?.primitives.iter().enumerate() {
            let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
                continue;
            };
            let count = |accessor| get(root, accessor).map(|it: &gltf::json::Accessor| it.count.0);
            let corners = count(primitive.indices.unwrap_or(positions))?;
            let is_list = primitive.mode == Valid(Mode::Triangles);
            triangles = u64::saturating_add(triangles, if is_list { corners / 3 } else { corners });
            vertices = u64::saturating_add(vertices, count(positions)?);
            TRIANGLES.check(triangles).and(VERTICES.check(vertices))?;
            let slot = *slots.entry((mesh.value(), number)).or_insert_with(|| {
                primitives.push(primitive);
                primitives.len() - 1
            });
            copies.push((slot, transform));
            COPIES.check(copies.len() as u64)?;
        }
    }
    Ok((primitives, copies))
}

/// The nodes that are nobody's children.
fn orphans(root: &Root) -> Vec<Index<Node>> {
    let mut children: Vec<_> =
        root.nodes.iter().flat_map(|it| it.children.iter().flatten()).collect();
    children.sort_unstable();
    let all = (0..root.nodes.len() as u32).map(Index::new);
    all.filter(|node| children.binary_search(&node).is_err()).collect()
}

fn transform_of(node: &Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let turn = node.rotation.and_then(|it| Vec4::from(it.0).try_normalize());
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            turn.map_or(Quat::IDENTITY, Quat::from_vec4),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        )
    })
}

fn part_of(
    root: &Root,
    primitive: &Primitive,
    buffers: &mut Buffers,
    pictures: &mut Pictures,
) -> Result<Part, Error> {
    let (paint, uv_set) = match primitive.material {
        Some(material) => materials::paint_of(root, get(root, material)?, buffers, pictures)?,
        None => Default::default(),
    };
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let positions = attribute(Semantic::Positions);
    let positions = buffers.read(positions, usize::MAX, |it| it.as_vec4().truncate())?;
    let len = positions.len();
    let uvs = attribute(Semantic::TexCoords(uv_set));
    let uvs = buffers.read(uvs, len, |it| Vec2::new(it.x as f32, it.y as f32))?;
    let colours = buffers.read(attribute(Semantic::Colors(0)), len, |it| it.as_vec4())?;
    let corners = match primitive.indices {
        None => (0..len as u32).collect(),
        indices => buffers.read(indices, usize::MAX, |it| it.x as u32)?,
    };
    let runs = corners.windows(3);
    let triangles = match valid(&primitive.mode)? {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            runs.enumerate().map(|(n, it)| [it[0], it[1 + n % 2], it[2 - n % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|it| [corners[0], it[1], it[2]]).collect(),
        _ => Vec::new(),
    };
    Ok(Part { positions, uvs, colours, triangles, paint })
}
