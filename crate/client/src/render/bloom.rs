//! The picture in the making, and the halo that glowing voxels get on its way to the canvas.

use glam::Vec2;

use super::gl::{Gl, Layer, Program, Sampler, Size, Target, Texture};
use super::patch::Patch;
use super::quality::Quality;
use super::source::shader;

/// The last and smallest copy is about this many pixels high, which sets the halo's width.
const SMALLEST_HEIGHT: i32 = 16;
/// How much of each copy is replaced by the blurrier one after it.
const SPREAD: f32 = 0.62;

struct Image {
    texture: Texture,
    target: Target,
}

impl Image {
    fn new(gl: &Gl, size: Size) -> Result<Self, String> {
        let texture = Texture::blank(gl, size)?;
        let target = Target::new(gl, size)?.with_texture(glow::COLOR_ATTACHMENT0, &texture);
        Ok(Self { texture, target })
    }
}

/// The buffers for one size of canvas. In the picture, alpha says how much a pixel glows.
pub struct Film {
    multisampled: Option<Target>,
    picture: Image,
    /// The glow alone, at a quarter of the size and then ever smaller.
    copies: Vec<Image>,
}

impl Film {
    pub fn new(gl: &Gl, quality: Quality, size: Size) -> Result<Self, String> {
        let (mut picture, mut multisampled) = (Image::new(gl, size)?, None);
        if quality.samples() == 0 {
            picture.target = picture.target.with_buffer(glow::DEPTH_ATTACHMENT, 0)?;
        } else {
            let target =
                Target::new(gl, size)?.with_buffer(glow::COLOR_ATTACHMENT0, quality.samples())?;
            multisampled = Some(target.with_buffer(glow::DEPTH_ATTACHMENT, quality.samples())?);
        }
        let halve = |size: &Size| (size.y / 2 >= SMALLEST_HEIGHT).then(|| (size + 1) / 2);
        let sizes = std::iter::successors(Some((size + 3) / 4), halve);
        let copies = sizes.map(|size| Image::new(gl, size)).collect::<Result<_, _>>()?;
        Ok(Self { multisampled, picture, copies })
    }

    pub fn size(&self) -> Size {
        self.picture.target.size
    }

    /// How far a halo can reach, as a margin for a [`Patch`].
    pub fn halo_reach(&self) -> Vec2 {
        let smallest = self.copies.last().unwrap_or(&self.picture);
        2.0 * 4.0 / smallest.target.size.as_vec2()
    }

    /// Sends drawing here.
    pub fn bind(&self) {
        self.multisampled.as_ref().unwrap_or(&self.picture.target).bind();
    }
}

pub struct Bloom {
    gather: Program,
    blur: Program,
    finish: Program,
}

impl Bloom {
    pub fn new(gl: &Gl, quality: Quality) -> Result<Self, String> {
        let program = |pass| quality.program(gl, &format!("#define {pass}\n{}", shader!("bloom")));
        Ok(Self { gather: program("GATHER")?, blur: program("BLUR")?, finish: program("FINISH")? })
    }

    /// Puts the picture on the canvas, where drawing then goes. All halos lie within `halos`.
    pub fn develop(&self, gl: &Gl, film: &Film, halos: Option<Patch>) {
        if let Some(multisampled) = &film.multisampled {
            film.picture.target.bind();
            multisampled.copy_out();
        }
        film.multisampled.as_ref().unwrap_or(&film.picture.target).discard_buffers();
        if halos.is_some() {
            self.spread(gl, film);
        }
        gl.draw_to_canvas(film.size());
        film.picture.target.copy_out();
        if let Some(halos) = halos {
            halos.clip(gl, film.size());
            gl.set_layer(Layer::Wash(1.0));
            self.finish.bind();
            film.picture.texture.bind(Sampler::Image);
            film.copies[0].texture.bind(Sampler::Glow);
            gl.draw_rectangle();
            gl.clip(Size::ZERO, film.size());
        }
    }

    /// Blurs by shrinking and enlarging again, which touches few pixels.
    fn spread(&self, gl: &Gl, film: &Film) {
        let pass = |program: &Program, from: &Image, to: &Image| {
            to.target.bind();
            from.texture.bind(Sampler::Image);
            program
                .bind()
                .set("u_pixel", from.target.size.as_vec2().recip().extend(0.0).extend(0.0));
            gl.draw_rectangle();
        };
        gl.set_layer(Layer::Wash(1.0));
        pass(&self.gather, &film.picture, &film.copies[0]);
        film.copies.windows(2).for_each(|pair| pass(&self.blur, &pair[0], &pair[1]));
        gl.set_layer(Layer::Wash(SPREAD));
        film.copies.windows(2).rev().for_each(|pair| pass(&self.blur, &pair[1], &pair[0]));
    }
}
