//! Everything on the GPU, and the order in which a frame is drawn.

use cairn_mesher::far::{FarSurface, TilePos};
use cairn_mesher::pattern::{self, Tile};
use cairn_mesher::{Mesh, Surface};
use cairn_world::{Material, RegionPos};
use glam::Vec4;

use super::avatar::{self, AvatarModel};
use super::bloom::{Bloom, Film};
use super::camera::{Camera, Extent, NEAR};
use super::far::{FarDrawn, Tiles};
use super::ghosts::Ghosts;
use super::gl::{Gl, Layer, Program, QuadIndices, Size, Texture};
use super::inscriptions::Inscriptions;
use super::label::Labels;
use super::outline::Outlines;
use super::patch::Patch;
use super::quality::Quality;
use super::regions::{Part, Region, Regions};
use super::shadow::ShadowMap;
use super::sky::Sky;
use super::source::shader;
use super::stage::{Figure, Shot};
use crate::daylight::Daylight;
use crate::scene::{REMOVAL, Reach};

/// How far one sees within a liquid.
const MURK_DISTANCE: u16 = 28;
/// Far terrain and the sky have the depths from here on, with a near plane of their own. One for all
/// would leave a dozen voxels between depths at the horizon.
const FAR_DEPTH: f32 = 0.875;

/// What went into a frame.
#[derive(Default)]
pub struct Drawn {
    pub regions: u32,
    pub quads: u32,
    pub far: FarDrawn,
}

struct Programs {
    opaque: Program,
    glass: Program,
    voxel_shadow: Program,
    avatar: Program,
    avatar_shadow: Program,
    /// Is compiled for the first tile, so that the first frame need not wait.
    far: Option<Program>,
    /// Likewise.
    ghost: Option<Program>,
}

impl Programs {
    fn new(gl: &Gl, quality: Quality) -> Result<Self, String> {
        let (voxel, avatar) = (voxel_shader(), shader!("avatar"));
        let lit = |pass, source| lit_program(gl, quality, pass, source);
        Ok(Self {
            opaque: lit("OPAQUE", voxel)?,
            glass: lit("GLASS", voxel)?,
            voxel_shadow: lit("SHADOW", voxel)?,
            avatar: lit("OPAQUE", avatar)?,
            avatar_shadow: lit("SHADOW", avatar)?,
            far: None,
            ghost: None,
        })
    }
}

fn voxel_shader() -> &'static str {
    shader!("voxel")
}

fn lit_program(gl: &Gl, quality: Quality, pass: &str, source: &str) -> Result<Program, String> {
    let light = shader!("light");
    let [water, clear] = [Material::Water, Material::Glass].map(|it| Tile::of(it).number());
    let defines = format!("#define {pass}\n#define WATER {water}\n#define CLEAR {clear}");
    quality.program(gl, &format!("{defines}\n{light}\n{source}"))
}

fn tiles() -> Vec<u8> {
    let texels = |tile: Tile| {
        (0..pattern::SIDE.pow(2)).flat_map(move |it| tile.texel(it, it / pattern::SIDE))
    };
    Tile::all().flat_map(texels).collect()
}

/// Lives as long as one WebGL context.
pub struct Painter {
    pub gl: Gl,
    pub quality: Quality,
    programs: Programs,
    indices: QuadIndices,
    _tiles: Texture,
    regions: Regions,
    pub far: Tiles,
    ghosts: Ghosts,
    avatar: AvatarModel,
    outlines: Outlines,
    sky: Sky,
    shadows: ShadowMap,
    /// The avatars as the shadow map has them.
    shadowed: Vec<Figure>,
    labels: Labels,
    pub inscriptions: Inscriptions,
    bloom: Bloom,
    film: Film,
}

impl Painter {
    pub fn new(gl: Gl, is_phone: bool) -> Result<Self, String> {
        let quality = Quality::detect(&gl, is_phone);
        let indices = QuadIndices::new(&gl, Mesh::QUADS_MAX)?;
        Ok(Self {
            programs: Programs::new(&gl, quality)?,
            _tiles: Texture::tiles(&gl, pattern::SIDE as i32, &tiles(), !quality.is_software())?,
            regions: Regions::default(),
            far: Tiles::default(),
            ghosts: Ghosts::default(),
            avatar: AvatarModel::new(&indices)?,
            outlines: Outlines::new(&gl, quality, &indices)?,
            sky: Sky::new(&gl, quality, &indices)?,
            shadows: ShadowMap::new(&gl, quality)?,
            shadowed: Vec::new(),
            inscriptions: Inscriptions::new(&gl, quality)?,
            labels: Labels::new(&gl, quality)?,
            bloom: Bloom::new(&gl, quality)?,
            film: Film::new(&gl, quality, Size::ONE)?,
            indices,
            quality,
            gl,
        })
    }

    /// Returns whether anything came or went.
    pub fn set_mesh(&mut self, at: RegionPos, surface: Surface) -> Result<bool, String> {
        let extents = self.regions.set(&self.indices, at, surface)?;
        extents.iter().for_each(|&extent| self.shadows.invalidate(extent));
        Ok(!extents.is_empty())
    }

    pub fn set_tile(&mut self, at: TilePos, surface: FarSurface) -> Result<(), String> {
        if self.programs.far.is_none() {
            let source = shader!("far");
            self.programs.far = Some(lit_program(&self.gl, self.quality, "OPAQUE", source)?);
        }
        self.far.set(&self.indices, at, surface)
    }

    pub fn set_ghost(
        &mut self,
        friend: Option<u64>,
        surfaces: Vec<(RegionPos, Surface)>,
    ) -> Result<(), String> {
        if self.programs.ghost.is_none() {
            let pass = format!("OPAQUE\n#define REMOVAL {}u", REMOVAL.rgb());
            self.programs.ghost = Some(lit_program(&self.gl, self.quality, &pass, voxel_shader())?);
        }
        self.ghosts.set(&self.indices, friend, surfaces)
    }

    pub fn clear_meshes(&mut self) {
        self.regions = Regions::default();
        self.ghosts = Ghosts::default();
        self.far = Tiles::default();
        self.inscriptions.clear();
        self.shadows.invalidate_all();
    }

    pub fn regions_held(&self) -> usize {
        self.regions.len()
    }

    /// Draws on a canvas of `size`, which has `scale` pixels to a CSS pixel.
    pub fn paint(&mut self, shot: &Shot, size: Size, scale: f64) -> Result<Drawn, String> {
        if self.film.size() != size {
            self.film = Film::new(&self.gl, self.quality, size)?;
        }
        let camera = Camera::of_player(&shot.view, size, NEAR);
        self.cast_shadows(shot, camera.daylight);

        let mut regions = self.regions.seen_by(&camera);
        regions.retain(|region| shot.view.reaches(region.extent.min, region.extent.max));
        let is_shown = |figure: &&Figure| !avatar::is_in_the_way(figure, camera.origin);
        let figures: Vec<_> = shot.figures.iter().filter(is_shown).collect();
        let drawn = self.draw_scene(shot, &camera, &regions, &figures);

        let halo = |extent: Extent| Patch::around(&camera, extent, self.film.halo_reach());
        let glows =
            regions.iter().filter_map(|region| region.glow).chain(drawn.far.glows.iter().copied());
        let halos = glows.filter(|&extent| camera.may_see(extent)).filter_map(halo);
        self.bloom.develop(&self.gl, &self.film, halos.reduce(Patch::union));
        self.labels.draw(&self.gl, &figures, &camera, (size, scale))?;
        Ok(drawn)
    }

    fn cast_shadows(&mut self, shot: &Shot, daylight: Daylight) {
        for (these, those) in [(&shot.figures, &self.shadowed), (&self.shadowed, &shot.figures)] {
            let changed = these.iter().enumerate().filter(|&(at, it)| those.get(at) != Some(it));
            changed.for_each(|(_, figure)| self.shadows.invalidate(avatar::extent(figure)));
        }
        self.shadowed.clone_from(&shot.figures);

        self.shadows.refresh(&self.gl, shot.view.centre(), daylight, |camera, stale| {
            let (program, sun) =
                (camera.bind(&self.programs.voxel_shadow), daylight.slant.as_dvec3() * 1e9);
            for region in self.regions.seen_by(stale) {
                region.draw(Part::Opaque, program, camera, sun);
            }
            let program = camera.bind(&self.programs.avatar_shadow);
            let figures =
                shot.figures.iter().filter(|figure| stale.may_see(avatar::extent(figure)));
            figures.for_each(|figure| self.avatar.draw(figure, program, camera));
        });
    }

    fn draw_scene(
        &self,
        shot: &Shot,
        camera: &Camera,
        regions: &[&Region],
        figures: &[&Figure],
    ) -> Drawn {
        let (gl, programs, view, eye) = (&self.gl, &self.programs, &shot.view, camera.origin);
        let Reach { near, far } = self.far.reach;
        let has_far = view.liquid.is_none() && far > view.lens.distance;
        let distance =
            if view.liquid.is_some() { MURK_DISTANCE } else { view.lens.distance.max(far).max(1) };
        let spread = 2.0 * (f32::from(view.lens.field_of_view_degrees).to_radians() / 2.0).tan();
        let (distance, height) = (f32::from(distance), self.film.size().y as f32);
        let brightness = f32::from(view.lens.brightness_percent) / 100.0;
        let lit = |program, camera: &Camera| {
            let program = camera.bind(program);
            self.shadows.share(program, camera);
            program.set("u_centre", camera.relative(view.centre()).extend(0.0));
            program.set("u_view", Vec4::new(1.0 / distance, 1.0 / height, brightness, spread))
        };
        self.film.bind();
        gl.clear_depth();
        gl.set_depths(0.0, FAR_DEPTH);

        let program = lit(&programs.avatar, camera);
        let seen = figures.iter().filter(|figure| {
            let extent = avatar::extent(figure);
            view.reaches(extent.min, extent.max) && camera.may_see(extent)
        });
        seen.for_each(|figure| self.avatar.draw(figure, program, camera));
        let program = lit(&programs.opaque, camera);
        let opaque: u32 =
            regions.iter().map(|region| region.draw(Part::Opaque, program, camera, eye)).sum();

        // The corners of a wide view are up to four times as far off as its plane.
        let clear = (f32::from(near) - eye.distance(view.centre()) as f32) / 4.0;
        let afar = Camera::of_player(view, self.film.size(), clear.max(2.0));
        gl.set_depths(FAR_DEPTH, 1.0);
        let program = programs.far.as_ref().filter(|_| has_far);
        let far = program.map(|it| self.far.draw(gl, lit(it, &afar), &afar, view));
        self.sky.draw(gl, &afar, view.liquid.is_none());
        gl.set_depths(0.0, FAR_DEPTH);

        gl.set_layer(Layer::Translucent);
        self.inscriptions.draw(gl, camera);
        let (program, farthest_first) = (lit(&programs.glass, camera), regions.iter().rev());
        let glass: u32 =
            farthest_first.map(|region| region.draw(Part::Glass, program, camera, eye)).sum();
        if let Some(program) = &programs.ghost {
            self.ghosts.draw(gl, lit(program, camera), camera, view.ghost_shift);
        }
        self.outlines.draw(gl, &shot.outlines, view, camera, height);
        gl.set_depths(0.0, 1.0);
        Drawn { regions: regions.len() as u32, quads: opaque + glass, far: far.unwrap_or_default() }
    }
}
