//! The canvas and its context, kept showing the last news.

use cairn_world::physics::Look;
use glam::DVec2;
use wasm_bindgen::JsCast;
use web_sys::WebGl2RenderingContext;

use super::gl::{Fence, Gl};
use super::painter::Painter;
use super::stage::{Shot, Stage};
use super::{Canvas, RenderStats};
use crate::browser::{enter_phase, field, object};
use crate::governor::Governor;
use crate::pacer::{Change, Pacer};
use crate::scene::Scene;
use crate::settings::Device;

/// The look is watched for this long after a view, since it changes between physics steps.
const LOOK_WATCH_MS: f64 = 50.0;

pub struct Screen {
    canvas: Canvas,
    is_phone: bool,
    context: WebGl2RenderingContext,
    /// `None` while the context is lost.
    painter: Option<Painter>,
    stage: Stage,
    css_size: DVec2,
    pixel_ratio: f64,
    /// What the canvas shows, unless it must be drawn again in any case.
    shown: Option<Shot>,
    last_view_ms: f64,
    pacer: Pacer<Fence>,
    governor: Governor,
    /// When the last frame was drawn, if another has been wanted ever since.
    wanted_since_ms: Option<f64>,
    stats: RenderStats,
}

impl Screen {
    pub fn new(canvas: Canvas, is_phone: bool) -> Result<Self, String> {
        // The picture is made off screen, and only copied here.
        let options = object(&[
            ("alpha", &false.into()),
            ("antialias", &false.into()),
            ("depth", &false.into()),
            // On the page, a picture of the view could otherwise be taken only while it is drawn.
            ("preserveDrawingBuffer", &field(&canvas, "style").is_object().into()),
        ]);
        let context = canvas.get_context_with_context_options("webgl2", &options).ok().flatten();
        let mut screen = Self {
            context: context.ok_or("it gave no context")?.unchecked_into(),
            painter: None,
            stage: Stage::default(),
            css_size: DVec2::new(canvas.width().into(), canvas.height().into()),
            pixel_ratio: 1.0,
            shown: None,
            last_view_ms: f64::NEG_INFINITY,
            pacer: Pacer::new(Fence::is_passed),
            governor: Governor::default(),
            wanted_since_ms: None,
            is_phone,
            stats: RenderStats::default(),
            canvas,
        };
        screen.set_up()?;
        Ok(screen)
    }

    /// Makes all that lives on the GPU, at first and after a loss. It holds no meshes.
    pub fn set_up(&mut self) -> Result<(), String> {
        if !self.context.is_context_lost() {
            let painter = Painter::new(Gl::new(self.context.clone()), self.is_phone)?;
            self.stats.device = painter.quality.device;
            self.painter = Some(painter);
        }
        Ok(())
    }

    /// Lets go of all that lived on a lost context.
    pub fn tear_down(&mut self) {
        (self.painter, self.shown, self.pacer) = (None, None, Pacer::new(Fence::is_passed));
    }

    pub fn resize(&mut self, css_size: DVec2, pixel_ratio: f64) {
        if (css_size, pixel_ratio) != (self.css_size, self.pixel_ratio) {
            (self.css_size, self.pixel_ratio, self.shown) = (css_size, pixel_ratio, None);
        }
    }

    pub fn handle(&mut self, scene: Scene, now_ms: f64) -> Result<(), String> {
        match (scene, &mut self.painter) {
            (Scene::Clear, painter) => {
                painter.iter_mut().for_each(Painter::clear_meshes);
                self.stage.set_avatars(Vec::new(), now_ms);
                self.stage.outlines.clear();
                self.shown = None;
            }
            (Scene::Mesh(at, mesh), Some(painter)) => {
                if painter.set_mesh(at, mesh)? {
                    self.pacer.handle_mesh(now_ms);
                }
            }
            (Scene::Tile(at, surface), Some(painter)) => {
                painter.set_tile(at, surface)?;
                self.pacer.handle_mesh(now_ms);
            }
            (Scene::Reach(reach), Some(painter)) => {
                painter.far.reach = reach;
                self.pacer.handle_mesh(now_ms);
            }
            (Scene::Ghost(friend, meshes), Some(painter)) => {
                painter.set_ghost(friend, meshes)?;
                self.shown = None;
            }
            (Scene::Inscriptions(all), Some(painter)) => {
                painter.inscriptions.set(&painter.gl, all)?;
                self.shown = None;
            }
            (Scene::View(view), _) => {
                self.stage.set_view(view, self.stats.device != Device::Software, now_ms);
                self.last_view_ms = now_ms;
            }
            (Scene::Avatars(avatars), _) => self.stage.set_avatars(avatars, now_ms),
            (Scene::Outlines(outlines), _) => self.stage.outlines = outlines,
            (_, None) => {}
        }
        Ok(())
    }

    /// Draws a frame if one is due. Returns whether to come again without being told anything.
    pub fn tick(&mut self, look: Option<Look>, clock: impl Fn() -> f64) -> Result<bool, String> {
        let now_ms = clock();
        let (Some(painter), Some(shot)) = (&mut self.painter, self.stage.shot(look, now_ms)) else {
            return Ok(false);
        };
        let change = match &self.shown {
            Some(shown) if *shown == shot => None,
            Some(shown) if shown.view == shot.view => Some(Change::Others),
            _ => Some(Change::View),
        };
        self.wanted_since_ms.take_if(|_| change.is_none());
        if self.pacer.is_due(change, painter.quality.is_software(), now_ms) {
            // Software is always late, and the pacer sees to that.
            if let Some(since_ms) = self.wanted_since_ms.replace(now_ms)
                && !painter.quality.is_software()
            {
                self.governor.handle_frame(now_ms - since_ms);
            }
            painter.quality.thrift = self.governor.thrift();
            enter_phase("submit");
            let size = painter.quality.canvas_size(self.css_size * self.pixel_ratio);
            // Resizing blanks the canvas, so it waits for the frame that fills it again.
            if (self.canvas.width(), self.canvas.height()) != (size.x as u32, size.y as u32) {
                self.canvas.set_width(size.x as u32);
                self.canvas.set_height(size.y as u32);
            }
            let drawn = painter.paint(&shot, size, f64::from(size.x) / self.css_size.x.max(1.0))?;
            self.pacer.handle_frame(painter.gl.submit()?, now_ms);
            self.stats = RenderStats {
                frames: self.stats.frames.wrapping_add(1),
                submit_ms: (clock() - now_ms) as f32,
                regions_drawn: drawn.regions,
                quads_drawn: drawn.quads,
                far_quads_drawn: drawn.far.quads,
                avatars: shot.figures.len() as u32,
                thrift: self.governor.thrift(),
                ..self.stats
            };
            self.shown = Some(shot);
            enter_phase("");
        }
        Ok(change.is_some() || self.is_busy(now_ms) || now_ms - self.last_view_ms < LOOK_WATCH_MS)
    }

    pub fn stats(&mut self, look: Option<Look>, now_ms: f64) -> RenderStats {
        let is_current = self.shown.is_some() && self.shown == self.stage.shot(look, now_ms);
        RenderStats {
            regions_held: self.painter.as_ref().map_or(0, Painter::regions_held) as u32,
            is_idle: is_current && !self.is_busy(now_ms),
            ..self.stats
        }
    }

    fn is_busy(&self, now_ms: f64) -> bool {
        self.pacer.is_busy() || self.stage.is_moving(now_ms)
    }
}
