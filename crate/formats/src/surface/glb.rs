//! Binary glTF: one mesh, with a primitive for each material, and the patterns as textures.

use cairn_mesher::pattern;
use cairn_world::{Kind, Model};
use glam::Vec3;
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::skin::{self, Coat, GLASS_ALPHA};
use crate::Error;
use crate::colour::{channels, to_linear};

// glTF names these by OpenGL's numbers.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const NEAREST: u32 = 9728;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
struct Document {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
}

pub fn write(
    model: &Model,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<Vec<u8>, Error> {
    let (mut document, mut primitives, mut materials) = (Document::default(), vec![], vec![]);
    for coat in skin::coats(model, notes, progress)? {
        primitives.push(document.primitive(&coat, materials.len()));
        materials.push(document.material(&coat));
    }
    let Document { buffer, views, accessors, images } = document;
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "Cairn" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": buffer.len() }],
    });
    // No list may be empty.
    if !images.is_empty() {
        root["samplers"] = json!([{ "magFilter": NEAREST, "minFilter": LINEAR_MIPMAP_LINEAR }]);
        root["textures"] =
            (0..images.len()).map(|it| json!({ "source": it, "sampler": 0 })).collect();
        root["images"] = images.into();
    }
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: root.to_string().into_bytes().into(), bin: Some(buffer.into()) };
    Ok(glb.to_vec().expect("memory takes any bytes"))
}

fn floats<const N: usize>(all: impl Iterator<Item = [f32; N]>) -> impl Iterator<Item = u8> {
    all.flatten().flat_map(f32::to_le_bytes)
}

impl Document {
    fn view(&mut self, bytes: impl Iterator<Item = u8>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let len = self.buffer.len() - start;
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": len }));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, bytes: impl Iterator<Item = u8>, mut fields: Value) -> usize {
        let (view, is_indices) = (self.view(bytes), fields["type"] == "SCALAR");
        self.views[view]["target"] =
            if is_indices { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER }.into();
        fields["bufferView"] = view.into();
        self.accessors.push(fields);
        self.accessors.len() - 1
    }

    fn primitive(&mut self, coat: &Coat, material: usize) -> Value {
        let vertices = || coat.patches.iter().flat_map(|it| it.corners.map(|corner| (it, corner)));
        let count = 4 * coat.patches.len();
        let of_floats = |kind| json!({ "type": kind, "componentType": FLOAT, "count": count });

        let (places, mut fields) = (|| vertices().map(|(_, corner)| corner), of_floats("VEC3"));
        fields["min"] = json!(places().fold(Vec3::MAX, Vec3::min).to_array());
        fields["max"] = json!(places().fold(Vec3::MIN, Vec3::max).to_array());
        let normals = coat.patches.iter().flat_map(|it| [it.normal().to_array(); 4]);
        let mut attributes = json!({
            "POSITION": self.accessor(floats(places().map(|it| it.to_array())), fields),
            "NORMAL": self.accessor(floats(normals), of_floats("VEC3")),
        });
        if coat.tile.is_some() {
            let uvs = vertices().map(|(patch, corner)| patch.uv(corner).to_array());
            attributes["TEXCOORD_0"] = self.accessor(floats(uvs), of_floats("VEC2")).into();
        } else if coat.rgb.is_none() {
            let colours = coat.patches.iter().flat_map(|patch| {
                let [red, green, blue] = channels(patch.finish.rgb).map(to_linear);
                [[red, green, blue, 1.0].map(|it| (it * f32::from(u16::MAX)).round() as u16); 4]
            });
            let fields = json!({
                "type": "VEC4", "componentType": UNSIGNED_SHORT, "normalized": true, "count": count,
            });
            let bytes = colours.flatten().flat_map(u16::to_le_bytes);
            attributes["COLOR_0"] = self.accessor(bytes, fields).into();
        }

        let indices = coat.patches.iter().enumerate().flat_map(|(number, patch)| {
            patch.triangles().flatten().map(move |corner| (4 * number + corner) as u32)
        });
        let indices: Vec<u32> = indices.collect();
        let fields =
            json!({ "type": "SCALAR", "componentType": UNSIGNED_INT, "count": indices.len() });
        let indices = self.accessor(indices.into_iter().flat_map(u32::to_le_bytes), fields);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    fn material(&mut self, coat: &Coat) -> Value {
        let texture = coat.pixels().map(|pixels| {
            let view = self.view(png_of(&pixels.flatten().collect::<Vec<_>>()).into_iter());
            self.images
                .push(json!({ "name": coat.name(), "bufferView": view, "mimeType": "image/png" }));
            json!({ "index": self.images.len() - 1 })
        });
        let rgb = coat.rgb.filter(|_| texture.is_none()).unwrap_or(0xff_ffff);
        let colour @ [red, green, blue] = channels(rgb).map(to_linear);
        let (alpha, roughness) =
            if coat.kind == Kind::Glass { (GLASS_ALPHA, 0.1) } else { (1.0, 0.9) };
        let mut material = json!({
            "name": coat.name(),
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, alpha],
                "metallicFactor": 0,
                "roughnessFactor": roughness,
            },
        });
        match coat.kind {
            Kind::Glass => material["alphaMode"] = "BLEND".into(),
            Kind::Glowing => material["emissiveFactor"] = json!(colour),
            _ => {}
        }
        if let Some(texture) = texture {
            if coat.kind == Kind::Glowing {
                material["emissiveTexture"] = texture.clone();
            }
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        }
        material
    }
}

fn png_of(tile: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pattern::SIDE as u32, pattern::SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(tile));
    written.expect("a tile has as many pixels as its sides say");
    bytes
}
