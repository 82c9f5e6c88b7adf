//! Quads on the GPU, as four vertices each. Instancing would be smaller, but is slow in software.

use std::ops::Range;

use glow::HasContext;

use super::{Gl, Owned};

/// One input of a vertex shader.
#[derive(Clone, Copy)]
pub enum Attribute {
    /// Four bytes, each read as a number from 0 to 255.
    Bytes,
    /// Three `f32`s.
    Point,
    /// Three `u32`s.
    Words,
}

impl Attribute {
    /// Its type, its number of components, and its length in bytes.
    const fn format(self) -> (u32, i32, i32) {
        match self {
            Self::Bytes => (glow::UNSIGNED_BYTE, 4, 4),
            Self::Point => (glow::FLOAT, 3, 12),
            Self::Words => (glow::UNSIGNED_INT, 3, 12),
        }
    }
}

/// Cuts each quad from its first vertex to its third. All geometry shares one.
pub struct QuadIndices(Owned<glow::Buffer>);

impl QuadIndices {
    pub fn new(gl: &Gl, quads_max: usize) -> Result<Self, String> {
        let quad =
            |number: u32| [0, 1, 2, 0, 2, 3].map(|vertex: u32| (number * 4 + vertex).to_le_bytes());
        let indices: Vec<_> = (0..quads_max as u32).map(quad).collect();
        unsafe { gl.0.bind_vertex_array(None) };
        upload(gl, glow::ELEMENT_ARRAY_BUFFER, indices.as_flattened().as_flattened()).map(Self)
    }
}

pub struct Geometry {
    array: Owned<glow::VertexArray>,
    _vertices: Owned<glow::Buffer>,
    quads: u32,
}

impl Geometry {
    pub fn new(indices: &QuadIndices, layout: &[Attribute], bytes: &[u8]) -> Result<Self, String> {
        let gl = &indices.0.gl;
        let stride: i32 = layout.iter().map(|attribute| attribute.format().2).sum();
        unsafe {
            let array = gl.own(gl.0.create_vertex_array()?, HasContext::delete_vertex_array);
            gl.0.bind_vertex_array(Some(array.handle));
            gl.0.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.0.handle));
            let vertices = upload(gl, glow::ARRAY_BUFFER, bytes)?;
            let mut offset = 0;
            for (location, attribute) in (0..).zip(layout) {
                let (kind, components, len) = attribute.format();
                gl.0.enable_vertex_attrib_array(location);
                match attribute {
                    Attribute::Bytes | Attribute::Words => {
                        gl.0.vertex_attrib_pointer_i32(location, components, kind, stride, offset);
                    }
                    Attribute::Point => gl.0.vertex_attrib_pointer_f32(
                        location, components, kind, false, stride, offset,
                    ),
                }
                offset += len;
            }
            Ok(Self { array, _vertices: vertices, quads: bytes.len() as u32 / stride as u32 / 4 })
        }
    }

    pub fn draw(&self) {
        self.draw_part(0..self.quads);
    }

    /// Draws parts that adjoin in one call. Returns how many quads they have in all.
    pub fn draw_parts(&self, parts: &mut dyn Iterator<Item = Range<u32>>) -> u32 {
        let (mut run, mut count) = (0..0, 0);
        for part in parts.filter(|part| !part.is_empty()) {
            count += part.len() as u32;
            if run.end != part.start {
                self.draw_part(std::mem::replace(&mut run, part.clone()));
            }
            run.end = part.end;
        }
        self.draw_part(run);
        count
    }

    fn draw_part(&self, quads: Range<u32>) {
        if quads.is_empty() {
            return;
        }
        let (gl, count, offset) = (&self.array.gl.0, quads.len() * 6, quads.start * 6 * 4);
        unsafe {
            gl.bind_vertex_array(Some(self.array.handle));
            gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_INT, offset as i32);
        }
    }
}

fn upload(gl: &Gl, role: u32, bytes: &[u8]) -> Result<Owned<glow::Buffer>, String> {
    unsafe {
        let buffer = gl.own(gl.0.create_buffer()?, HasContext::delete_buffer);
        gl.0.bind_buffer(role, Some(buffer.handle));
        gl.0.buffer_data_u8_slice(role, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}
