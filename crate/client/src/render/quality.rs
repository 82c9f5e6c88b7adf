//! What the renderer spends: by the device, and less while frames are late.

use glam::DVec2;

use super::gl::{Gl, Program, Size};
use super::source::shader;
use crate::settings::Device;

/// Parts of the names of renderers that draw on the CPU.
const SOFTWARE_NAMES: [&str; 5] =
    ["swiftshader", "llvmpipe", "softpipe", "software", "basic render"];

#[derive(Clone, Copy)]
pub struct Quality {
    pub device: Device,
    /// See [`Governor::thrift`](crate::governor::Governor::thrift).
    pub thrift: u8,
    samples: i32,
    /// Pixels along the shadow map.
    pub shadow_side: i32,
    /// Even, so that the edges of shadows fall between pixels of the map.
    pub shadow_pixels_per_voxel: i32,
    pixels_max: f64,
    side_max: i32,
}

impl Quality {
    pub fn detect(gl: &Gl, is_phone: bool) -> Self {
        let name = gl.device_name().to_lowercase();
        let side_max = gl.limit(glow::MAX_TEXTURE_SIZE).min(gl.limit(glow::MAX_RENDERBUFFER_SIZE));
        let (device, samples, shadow_side, shadow_pixels_per_voxel, pixels_max) = match is_phone {
            _ if SOFTWARE_NAMES.iter().any(|part| name.contains(part)) => {
                (Device::Software, 0, 1280, 8, 1280.0 * 800.0)
            }
            true => (Device::Phone, 4, 2048, 8, 1600.0 * 800.0),
            false => (Device::Desktop, 4, 4096, 12, 3072.0 * 1920.0),
        };
        Self {
            device,
            thrift: 0,
            samples: gl.limit(glow::MAX_SAMPLES).min(samples),
            shadow_side: side_max.min(shadow_side),
            shadow_pixels_per_voxel,
            pixels_max,
            side_max,
        }
    }

    pub fn is_software(self) -> bool {
        self.device == Device::Software
    }

    /// For antialiasing, or 0.
    pub fn samples(self) -> i32 {
        if self.thrift < 2 { self.samples } else { 0 }
    }

    /// The pixels to draw for a canvas that covers `wanted` of the screen's.
    pub fn canvas_size(self, wanted: DVec2) -> Size {
        let wanted = wanted.max(DVec2::ONE);
        let shrink = (self.pixels_max / wanted.element_product()).sqrt();
        let shrink = shrink.min(f64::from(self.side_max) / wanted.max_element()).min(1.0);
        let shrink = shrink * 0.75_f64.powi(self.thrift.into());
        (wanted * shrink).round().as_ivec2().max(Size::ONE)
    }

    /// Compiles a shader, after what all of them share.
    pub fn program(self, gl: &Gl, source: &str) -> Result<Program, String> {
        let (fine, common) = (u8::from(!self.is_software()), shader!("common"));
        Program::new(gl, &format!("#define FINE {fine}\n{common}\n{source}"))
    }
}
