//! Shaders, and their uniforms by name.

use glam::{Mat4, Vec4};
use glow::HasContext;

use super::{Gl, Owned};

/// A texture unit. Each has the same name in every shader.
#[derive(Clone, Copy)]
pub enum Sampler {
    Image,
    Glow,
    Shadow,
    Tiles,
}

const SAMPLER_NAMES: [&str; 4] = ["u_image", "u_glow", "u_shadow", "u_tiles"];

pub struct Program {
    program: Owned<glow::Program>,
    uniforms: Vec<(String, glow::UniformLocation)>,
}

impl Program {
    /// `source` holds both stages, told apart by `#ifdef VERTEX`.
    pub fn new(gl: &Gl, source: &str) -> Result<Self, String> {
        let stages = [
            (glow::VERTEX_SHADER, "#define VERTEX\n#define varying out"),
            (glow::FRAGMENT_SHADER, "#define varying in"),
        ];
        unsafe {
            let program = gl.own(gl.0.create_program()?, HasContext::delete_program);
            let handle = program.handle;
            let mut shaders = Vec::new();
            for (stage, defines) in stages {
                let shader = gl.own(gl.0.create_shader(stage)?, HasContext::delete_shader);
                gl.0.shader_source(shader.handle, &format!("#version 300 es\n{defines}\n{source}"));
                gl.0.compile_shader(shader.handle);
                gl.0.attach_shader(handle, shader.handle);
                shaders.push(shader);
            }
            gl.0.link_program(handle);
            if !gl.0.get_program_link_status(handle) {
                let logs = shaders.iter().map(|shader| gl.0.get_shader_info_log(shader.handle));
                let log: String = logs.chain([gl.0.get_program_info_log(handle)]).collect();
                return Err(format!("a shader did not compile: {log}"));
            }

            let uniforms = (0..gl.0.get_active_uniforms(handle)).filter_map(|index| {
                let name = gl.0.get_active_uniform(handle, index)?.name;
                let location = gl.0.get_uniform_location(handle, &name)?;
                Some((name.trim_end_matches("[0]").to_owned(), location))
            });
            let linked = Self { uniforms: uniforms.collect(), program };
            linked.bind();
            for (unit, name) in (0..).zip(SAMPLER_NAMES) {
                gl.0.uniform_1_i32(linked.location(name), unit);
            }
            Ok(linked)
        }
    }

    /// Makes this the program that draws, and whose uniforms can be set.
    pub fn bind(&self) -> &Self {
        unsafe { self.program.gl.0.use_program(Some(self.program.handle)) };
        self
    }

    /// A uniform that the shader does not use is passed over.
    pub fn set(&self, name: &str, value: Vec4) -> &Self {
        unsafe { self.program.gl.0.uniform_4_f32_slice(self.location(name), &value.to_array()) };
        self
    }

    pub fn set_matrices(&self, name: &str, matrices: &[Mat4]) -> &Self {
        let numbers: Vec<_> = matrices.iter().flat_map(Mat4::to_cols_array).collect();
        let gl = &self.program.gl.0;
        unsafe { gl.uniform_matrix_4_f32_slice(self.location(name), false, &numbers) };
        self
    }

    fn location(&self, name: &str) -> Option<&glow::UniformLocation> {
        self.uniforms.iter().find(|(known, _)| known == name).map(|(_, location)| location)
    }
}
