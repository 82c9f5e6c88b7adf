//! A glTF file's binary data, wherever it is kept.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use glam::DVec4;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index, Root};
use percent_encoding::percent_decode_str;

use super::{get, valid};
use crate::Error;
use crate::companions::Companions;

/// Each is fetched when it is first read.
pub struct Buffers<'a, 'b> {
    root: &'a Root,
    loaded: Vec<Option<Cow<'a, [u8]>>>,
    companions: &'a mut Companions<'b>,
}

/// How the elements of an accessor lie in a view.
#[derive(Clone, Copy)]
struct Layout {
    view: Index<View>,
    offset: USize64,
    component: ComponentType,
    components: usize,
    is_normalized: bool,
}

fn too_short() -> Error {
    Error::damaged("its data reaches past the end of a buffer")
}

fn number(bytes: &[u8], Layout { component, is_normalized, .. }: Layout) -> f64 {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, most): (f64, f64) = match component {
        ComponentType::F32 => return f32::from_bits(bits).into(),
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U8 => (bits.into(), u8::MAX.into()),
        ComponentType::U16 => (bits.into(), u16::MAX.into()),
        ComponentType::U32 => (bits.into(), u32::MAX.into()),
    };
    if is_normalized { (value / most).max(-1.0) } else { value }
}

impl<'a, 'b> Buffers<'a, 'b> {
    /// `blob` is the buffer of a `.glb` file.
    pub fn new(
        root: &'a Root,
        blob: Option<Cow<'a, [u8]>>,
        companions: &'a mut Companions<'b>,
    ) -> Self {
        let mut loaded = vec![None; root.buffers.len()];
        if root.buffers.first().is_some_and(|first| first.uri.is_none()) {
            loaded[0] = blob;
        }
        Self { root, loaded, companions }
    }

    /// What a URI holds or names.
    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, Error> {
        match uri.strip_prefix("data:").and_then(|data| data.split_once(',')) {
            Some((_, data)) => BASE64_STANDARD_NO_PAD
                .decode(data.trim_end_matches('='))
                .map_err(|_| Error::damaged("the data in it is not base64")),
            None => self.companions.read(&percent_decode_str(uri).decode_utf8_lossy()),
        }
    }

    pub fn view(&mut self, view: Index<View>) -> Result<&[u8], Error> {
        let view = get(self.root, view)?;
        let (buffer, slot) = (get(self.root, view.buffer)?, view.buffer.value());
        if self.loaded[slot].is_none() {
            let uri = buffer.uri.as_ref().ok_or(Error::damaged("a buffer has no data"))?;
            self.loaded[slot] = Some(self.fetch(uri)?.into());
        }
        let bytes = self.loaded[slot].as_deref().unwrap_or_default();
        let start = usize::try_from(view.byte_offset.unwrap_or_default().0).ok();
        let span = start.zip(usize::try_from(view.byte_length.0).ok());
        span.and_then(|(start, len)| bytes.get(start..)?.get(..len)).ok_or_else(too_short)
    }

    /// Up to `count_max` elements of an accessor, or none if there is none. An element's fourth
    /// number is 1 unless it is given, and the others 0.
    pub fn read<T: Clone>(
        &mut self,
        accessor: Option<Index<Accessor>>,
        count_max: usize,
        convert: impl Fn(DVec4) -> T,
    ) -> Result<Vec<T>, Error> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let accessor = get(self.root, accessor)?;
        let count = accessor.count.0.min(count_max as u64) as usize;
        let (component, components) =
            (valid(&accessor.component_type)?.0, valid(&accessor.type_)?.multiplicity().min(4));
        let is_normalized = accessor.normalized;
        let layout = |view, offset| Layout { view, offset, component, components, is_normalized };

        let mut all = match accessor.buffer_view {
            Some(view) => {
                let layout = layout(view, accessor.byte_offset.unwrap_or_default());
                self.elements(layout, count)?.map(&convert).collect()
            }
            None => vec![convert(DVec4::W); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (count, indices) = (sparse.count.0.min(count as u64) as usize, &sparse.indices);
            let places = Layout {
                component: valid(&indices.component_type)?.0,
                components: 1,
                is_normalized: false,
                ..layout(indices.buffer_view, indices.byte_offset)
            };
            let places: Vec<_> = self.elements(places, count)?.map(|it| it.x as usize).collect();
            let values = layout(sparse.values.buffer_view, sparse.values.byte_offset);
            for (place, value) in places.into_iter().zip(self.elements(values, count)?) {
                *all.get_mut(place).ok_or_else(too_short)? = convert(value);
            }
        }
        Ok(all)
    }

    fn elements(
        &mut self,
        layout: Layout,
        count: usize,
    ) -> Result<impl Iterator<Item = DVec4>, Error> {
        let (width, stride) = (layout.component.size(), get(self.root, layout.view)?.byte_stride);
        let len = width * layout.components;
        let stride = stride.map_or(len, |stride| stride.0.max(len));
        let start = usize::try_from(layout.offset.0).unwrap_or(usize::MAX);
        let bytes = self.view(layout.view)?.get(start..).ok_or_else(too_short)?;
        if count > bytes.len().checked_sub(len).map_or(0, |rest| rest / stride + 1) {
            return Err(too_short());
        }
        Ok(bytes.chunks(stride).take(count).map(move |bytes| {
            let mut element = DVec4::W;
            for (index, bytes) in bytes[..len].chunks(width).enumerate() {
                element[index] = number(bytes, layout);
            }
            element
        }))
    }
}
