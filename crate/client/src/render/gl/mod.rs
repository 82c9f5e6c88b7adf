//! The part of WebGL2 that the renderer uses, with objects that free themselves.

// glow marks every call unsafe for the sake of native drivers. A browser checks each one.
#![allow(unsafe_code)]

mod geometry;
mod program;
mod target;

use std::rc::Rc;

use glow::HasContext;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

pub use self::geometry::{Attribute, Geometry, QuadIndices};
pub use self::program::{Program, Sampler};
pub use self::target::{Size, Target, Texture};

const FIRST_VERTEX_CONVENTION: u32 = 0x8e4d;

#[wasm_bindgen]
extern "C" {
    type ProvokingVertex;

    #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
    fn choose(this: &ProvokingVertex, convention: u32);
}

/// A context. It and its objects are useless once the browser has lost it.
#[derive(Clone)]
pub struct Gl(Rc<glow::Context>);

/// How a draw combines with what is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// Hides what is behind it.
    Solid,
    /// Lies over what is behind it, by premultiplied alpha, and dims its glow.
    Translucent,
    /// The same, and hides what comes behind it later.
    Veil,
    /// Lies over all, whatever the depth.
    Overlay,
    /// Replaces this share of every channel, whatever the depth.
    Wash(f32),
}

impl Gl {
    pub fn new(context: WebGl2RenderingContext) -> Self {
        // Our `flat` values are the same at all corners. With WebGL's own rule, that the last corner
        // counts, Metal and Direct3D must rewrite every draw.
        if let Ok(Some(extension)) = context.get_extension("WEBGL_provoking_vertex") {
            extension.unchecked_into::<ProvokingVertex>().choose(FIRST_VERTEX_CONVENTION);
        }
        let gl = glow::Context::from_webgl2_context(context);
        unsafe {
            gl.enable(glow::CULL_FACE);
            gl.enable(glow::SCISSOR_TEST);
            gl.depth_func(glow::LEQUAL);
        }
        Self(Rc::new(gl))
    }

    /// What the browser says is doing the drawing.
    pub fn device_name(&self) -> String {
        const UNMASKED_RENDERER: u32 = 0x9246;
        let can_unmask = self.0.supported_extensions().contains("WEBGL_debug_renderer_info");
        let name = if can_unmask { UNMASKED_RENDERER } else { glow::RENDERER };
        unsafe { self.0.get_parameter_string(name) }
    }

    pub fn limit(&self, name: u32) -> i32 {
        unsafe { self.0.get_parameter_i32(name) }
    }

    pub fn set_layer(&self, layer: Layer) {
        let gl = &self.0;
        let switch = |feature, is_on| unsafe {
            if is_on { gl.enable(feature) } else { gl.disable(feature) }
        };
        switch(glow::DEPTH_TEST, matches!(layer, Layer::Solid | Layer::Translucent | Layer::Veil));
        switch(glow::BLEND, layer != Layer::Solid && layer != Layer::Wash(1.0));
        unsafe {
            gl.depth_mask(matches!(layer, Layer::Solid | Layer::Veil));
            if let Layer::Wash(share) = layer {
                gl.blend_color(0.0, 0.0, 0.0, share);
                gl.blend_func(glow::CONSTANT_ALPHA, glow::ONE_MINUS_CONSTANT_ALPHA);
            } else {
                let rest = glow::ONE_MINUS_SRC_ALPHA;
                gl.blend_func_separate(glow::ONE, rest, glow::ZERO, rest);
            }
        }
    }

    /// Whether the backs of faces are left out, as they usually are.
    pub fn set_culling(&self, is_on: bool) {
        unsafe {
            if is_on { self.0.enable(glow::CULL_FACE) } else { self.0.disable(glow::CULL_FACE) }
        }
    }

    /// Confines drawing to a part of the depths, which run from 0 to 1.
    pub fn set_depths(&self, from: f32, to: f32) {
        unsafe { self.0.depth_range_f32(from, to) }
    }

    /// Confines drawing and clearing to a rectangle of pixels, until the next change of target.
    pub fn clip(&self, corner: Size, size: Size) {
        unsafe { self.0.scissor(corner.x, corner.y, size.x, size.y) }
    }

    /// Starts a [`Layer::Solid`] with nothing in front of anything.
    pub fn clear_depth(&self) {
        self.set_layer(Layer::Solid);
        unsafe { self.0.clear(glow::DEPTH_BUFFER_BIT) }
    }

    pub fn draw_to_canvas(&self, size: Size) {
        self.draw_to(None, size);
    }

    /// Draws four vertices that the shader places by their numbers.
    pub fn draw_rectangle(&self) {
        unsafe {
            self.0.bind_vertex_array(None);
            self.0.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
    }

    /// Sends off all drawing so far, with a mark that tells when it is done.
    pub fn submit(&self) -> Result<Fence, String> {
        let fence = unsafe { self.0.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }?;
        unsafe { self.0.flush() };
        Ok(Fence(self.own(fence, HasContext::delete_sync)))
    }

    fn draw_to(&self, framebuffer: Option<glow::Framebuffer>, size: Size) {
        unsafe {
            self.0.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
            self.0.viewport(0, 0, size.x, size.y);
        }
        self.clip(Size::ZERO, size);
    }

    fn own<T: Copy>(&self, handle: T, delete: unsafe fn(&glow::Context, T)) -> Owned<T> {
        Owned { gl: self.clone(), handle, delete }
    }
}

/// A point in the GPU's work.
pub struct Fence(Owned<glow::Fence>);

impl Fence {
    pub fn is_passed(&self) -> bool {
        unsafe { self.0.gl.0.get_sync_status(self.0.handle) == glow::SIGNALED }
    }
}

struct Owned<T: Copy> {
    gl: Gl,
    handle: T,
    delete: unsafe fn(&glow::Context, T),
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { (self.delete)(&self.gl.0, self.handle) }
    }
}
