//! What the renderer spends, on a GPU and without one.

use glam::DVec2;

use super::gl::{Gl, Program, Size};

/// Parts of the names of renderers that draw on the CPU.
const SOFTWARE_NAMES: [&str; 5] =
    ["swiftshader", "llvmpipe", "softpipe", "software", "basic render"];

#[derive(Clone, Copy)]
pub struct Quality {
    pub is_software: bool,
    /// For antialiasing, or 0.
    pub samples: i32,
    /// Pixels along the shadow map.
    pub shadow_side: i32,
    /// Even, so that the edges of shadows fall between pixels of the map.
    pub shadow_pixels_per_voxel: i32,
    pixels_max: f64,
    side_max: i32,
}

impl Quality {
    pub fn detect(gl: &Gl) -> Self {
        let name = gl.device_name().to_lowercase();
        let side_max = gl.limit(glow::MAX_TEXTURE_SIZE).min(gl.limit(glow::MAX_RENDERBUFFER_SIZE));
        match SOFTWARE_NAMES.iter().any(|part| name.contains(part)) {
            true => Self {
                is_software: true,
                samples: 0,
                shadow_side: 1280,
                shadow_pixels_per_voxel: 8,
                pixels_max: 1280.0 * 800.0,
                side_max,
            },
            false => Self {
                is_software: false,
                samples: gl.limit(glow::MAX_SAMPLES).min(4),
                shadow_side: side_max.min(4096),
                shadow_pixels_per_voxel: 12,
                pixels_max: 3072.0 * 1920.0,
                side_max,
            },
        }
    }

    /// The pixels to draw for a canvas that covers `wanted` of the screen's.
    pub fn canvas_size(self, wanted: DVec2) -> Size {
        let wanted = wanted.max(DVec2::ONE);
        let shrink = (self.pixels_max / wanted.element_product()).sqrt();
        let shrink = shrink.min(f64::from(self.side_max) / wanted.max_element()).min(1.0);
        (wanted * shrink).round().as_ivec2().max(Size::ONE)
    }

    /// Compiles a shader, after what all of them share.
    pub fn program(self, gl: &Gl, source: &str) -> Result<Program, String> {
        let (fine, common) = (u8::from(!self.is_software), include_str!("shaders/common.glsl"));
        Program::new(gl, &format!("#define FINE {fine}\n{common}\n{source}"))
    }
}
