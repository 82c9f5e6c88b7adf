//! Images to read from and to draw into.

use glow::{HasContext, PixelUnpackData};

use super::{Gl, Owned, Sampler};

/// Pixels across and up.
pub type Size = glam::IVec2;

pub struct Texture(Owned<glow::Texture>);

impl Texture {
    pub fn blank(gl: &Gl, size: Size) -> Result<Self, String> {
        Self::new(gl, glow::RGBA8, size, 1)
    }

    pub fn from_rgba(gl: &Gl, size: Size, pixels: &[u8]) -> Result<Self, String> {
        Ok(Self::blank(gl, size)?.filled(gl, size, pixels))
    }

    /// The same, for an image that is also seen from afar.
    pub fn shrinking(gl: &Gl, size: Size, pixels: &[u8]) -> Result<Self, String> {
        let texture = Self::new(gl, glow::RGBA8, size, 6)?.filled(gl, size, pixels);
        unsafe { gl.0.generate_mipmap(glow::TEXTURE_2D) };
        set_parameter(gl, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR);
        Ok(texture)
    }

    fn filled(self, gl: &Gl, size: Size, pixels: &[u8]) -> Self {
        let (format, kind) = (glow::RGBA, glow::UNSIGNED_BYTE);
        let pixels = PixelUnpackData::Slice(Some(pixels));
        unsafe {
            gl.0.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, size.x, size.y, format, kind, pixels);
        }
        self
    }

    /// Depths that a shader compares with.
    pub fn depths(gl: &Gl, size: Size) -> Result<Self, String> {
        let texture = Self::new(gl, glow::DEPTH_COMPONENT16, size, 1)?;
        set_parameter(gl, glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
        Ok(texture)
    }

    /// Square images that repeat, in RGBA one after the other. They stay bound to [`Sampler::Tiles`].
    /// Each fades to its mean from afar, and if `is_fine` does not blur when seen aslant.
    pub fn tiles(gl: &Gl, side: i32, pixels: &[u8], is_fine: bool) -> Result<Self, String> {
        const ARRAY: u32 = glow::TEXTURE_2D_ARRAY;
        const MAX_ANISOTROPY: u32 = 0x84fe;
        let texture = Self(gl.own(unsafe { gl.0.create_texture() }?, HasContext::delete_texture));
        let (count, pixels) =
            (pixels.len() as i32 / (4 * side * side), PixelUnpackData::Slice(Some(pixels)));
        let (format, kind) = (glow::RGBA, glow::UNSIGNED_BYTE);
        unsafe {
            gl.0.active_texture(glow::TEXTURE0 + Sampler::Tiles as u32);
            gl.0.bind_texture(ARRAY, Some(texture.0.handle));
            gl.0.tex_image_3d(ARRAY, 0, format as i32, side, side, count, 0, format, kind, pixels);
            gl.0.generate_mipmap(ARRAY);
            gl.0.tex_parameter_i32(
                ARRAY,
                glow::TEXTURE_MIN_FILTER,
                glow::LINEAR_MIPMAP_LINEAR as i32,
            );
            if is_fine && gl.0.supported_extensions().contains("EXT_texture_filter_anisotropic") {
                gl.0.tex_parameter_i32(ARRAY, MAX_ANISOTROPY, 8);
            }
        }
        Ok(texture)
    }

    fn new(gl: &Gl, format: u32, size: Size, levels: i32) -> Result<Self, String> {
        let texture = Self(gl.own(unsafe { gl.0.create_texture() }?, HasContext::delete_texture));
        texture.bind(Sampler::Image);
        unsafe { gl.0.tex_storage_2d(glow::TEXTURE_2D, levels, format, size.x, size.y) };
        set_parameter(gl, glow::TEXTURE_MIN_FILTER, glow::LINEAR);
        set_parameter(gl, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE);
        set_parameter(gl, glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE);
        Ok(texture)
    }

    pub fn bind(&self, sampler: Sampler) {
        unsafe {
            self.0.gl.0.active_texture(glow::TEXTURE0 + sampler as u32);
            self.0.gl.0.bind_texture(glow::TEXTURE_2D, Some(self.0.handle));
        }
    }
}

fn set_parameter(gl: &Gl, name: u32, value: u32) {
    unsafe { gl.0.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) }
}

/// A framebuffer, and the buffers that only it uses.
pub struct Target {
    framebuffer: Owned<glow::Framebuffer>,
    /// Each with its attachment.
    buffers: Vec<(u32, Owned<glow::Renderbuffer>)>,
    pub size: Size,
}

impl Target {
    /// A target with nothing to draw into yet.
    pub fn new(gl: &Gl, size: Size) -> Result<Self, String> {
        let framebuffer = unsafe { gl.0.create_framebuffer() }?;
        let framebuffer = gl.own(framebuffer, HasContext::delete_framebuffer);
        Ok(Self { framebuffer, buffers: Vec::new(), size })
    }

    pub fn with_texture(self, attachment: u32, texture: &Texture) -> Self {
        self.bind();
        let (gl, texture) = (&self.framebuffer.gl.0, Some(texture.0.handle));
        unsafe {
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, texture, 0);
        }
        self
    }

    /// Adds a buffer that shaders cannot read. 0 `samples` means no multisampling.
    pub fn with_buffer(mut self, attachment: u32, samples: i32) -> Result<Self, String> {
        self.bind();
        let (gl, Size { x, y }) = (&self.framebuffer.gl, self.size);
        let is_depth = attachment == glow::DEPTH_ATTACHMENT;
        let format = if is_depth { glow::DEPTH_COMPONENT24 } else { glow::RGBA8 };
        unsafe {
            let buffer = gl.own(gl.0.create_renderbuffer()?, HasContext::delete_renderbuffer);
            let (role, handle) = (glow::RENDERBUFFER, Some(buffer.handle));
            gl.0.bind_renderbuffer(role, handle);
            gl.0.renderbuffer_storage_multisample(role, samples, format, x, y);
            gl.0.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, role, handle);
            self.buffers.push((attachment, buffer));
        }
        Ok(self)
    }

    /// Sends drawing here.
    pub fn bind(&self) {
        self.framebuffer.gl.draw_to(Some(self.framebuffer.handle), self.size);
    }

    /// Says that what is in its own buffers is not needed again. A phone's GPU then need not write
    /// them to memory.
    pub fn discard_buffers(&self) {
        let gl = &self.framebuffer.gl.0;
        let attachments: Vec<u32> =
            self.buffers.iter().map(|&(attachment, _)| attachment).collect();
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.handle));
            gl.invalidate_framebuffer(glow::READ_FRAMEBUFFER, &attachments);
        }
    }

    /// Copies the colours into what is being drawn to, averaging each pixel's samples.
    pub fn copy_out(&self) {
        let (gl, Size { x, y }) = (&self.framebuffer.gl.0, self.size);
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer.handle));
            gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
    }
}
