//! What of a glTF material a voxel can show.

use glam::{Affine2, Vec2};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Material, Root};

use super::buffers::Buffers;
use super::get;
use crate::Error;
use crate::mesh::paint::{Alpha, Paint, Pictures, Texture, Wrap};

/// A material that lets this much light through is glass.
const TRANSMISSION_MIN: f32 = 0.5;

/// With the number of the texture coordinates that it goes by.
pub fn paint_of(
    root: &Root,
    material: &Material,
    buffers: &mut Buffers,
    pictures: &mut Pictures,
) -> Result<(Paint, u32), Error> {
    let (extensions, usual) = (material.extensions.as_ref(), &material.pbr_metallic_roughness);
    let (colour, base) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0, older.diffuse_texture.as_ref()),
        None => (usual.base_color_factor.0, usual.base_color_texture.as_ref()),
    };
    let emissive = material.emissive_texture.as_ref();
    let mut load = |info: Option<&Info>| match info {
        Some(info) => texture_of(root, info, buffers, pictures),
        None => Ok(None),
    };
    let (texture, glow_texture) = (load(base)?, load(emissive)?);
    // Without the texture that says where, all of it would glow.
    let is_glow_lost = emissive.is_some() && glow_texture.is_none();
    let glow = if is_glow_lost { [0.0; 3] } else { material.emissive_factor.0 };
    let alpha = match material.alpha_mode {
        Valid(AlphaMode::Mask) => Alpha::Cutoff(material.alpha_cutoff.unwrap_or_default().0),
        Valid(AlphaMode::Blend) => Alpha::Blended,
        _ => Alpha::Ignored,
    };
    let transmission = extensions.and_then(|it| it.transmission.as_ref());
    let is_glass = transmission.is_some_and(|it| it.transmission_factor.0 >= TRANSMISSION_MIN);
    let uv_set = base.or(emissive).map_or(0, |info| {
        let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
        transform.and_then(|it| it.tex_coord).unwrap_or(info.tex_coord)
    });
    let (colour, glow) = (colour.into(), glow.into());
    Ok((Paint { colour, texture, glow, glow_texture, alpha, is_glass }, uv_set))
}

fn texture_of(
    root: &Root,
    info: &Info,
    buffers: &mut Buffers,
    pictures: &mut Pictures,
) -> Result<Option<Texture>, Error> {
    let texture = get(root, info.index)?;
    // One that is only WebP or KTX names its image in an extension.
    let image = root.get(texture.source);
    let (view, uri) = image.map_or((None, None), |it| (it.buffer_view, it.uri.as_deref()));
    let name = uri.filter(|uri| !uri.starts_with("data:")).map(str::to_owned);
    let name = name.unwrap_or_else(|| match image {
        Some(_) => format!("image {}", texture.source),
        None => "in an extension".into(),
    });
    let picture = pictures.get(&name, || match (view, uri) {
        (Some(view), _) => buffers.view(view).map(<[u8]>::to_vec),
        (_, Some(uri)) => buffers.fetch(uri),
        _ => Ok(Vec::new()),
    })?;

    let sampler = texture.sampler.map(|sampler| get(root, sampler)).transpose()?;
    let wrap = sampler.map_or_else(Default::default, |sampler| {
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    });
    let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
    let transform = transform.map_or(Affine2::IDENTITY, |it| {
        let [scale, offset] = [it.scale.0, it.offset.0].map(Vec2::from);
        Affine2::from_scale_angle_translation(scale, -it.rotation.0, offset)
    });
    Ok(picture.map(|picture| Texture { picture, wrap, transform }))
}
