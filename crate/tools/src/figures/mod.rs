//! Shapes that fill a box, roofs, curves and lettering.

mod curve;
mod lettering;
mod roof;

use cairn_world::{Axis, Bounds, Error, WorldPos, check_action_size};
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

pub use self::curve::{POINTS_MAX, curve, path};
pub use self::lettering::{Lettering, Stencil};
pub use self::roof::{Roof, roof};
use crate::{Job, Pattern};

/// The kinds of [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Hollow, it has all six faces.
    Box,
    /// Hollow, it is closed all round.
    Ellipsoid,
    /// Upright. Hollow, it is a tube.
    Cylinder,
    /// Hollow, it has no floor.
    Cone,
    /// Hollow, it has no floor.
    Pyramid,
    /// A doorway with a round top, through which one walks along the axis. Hollow, it is the frame.
    Arch(Axis),
}

/// A shape that touches each side of a box, so it may be an even number of voxels across.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    form: Form,
    bounds: Bounds,
    radii: DVec3,
    shell: u16,
}

impl Figure {
    /// A solid one.
    pub fn new(form: Form, bounds: Bounds) -> Result<Self, Error> {
        check_action_size(bounds.validate()?.volume())?;
        Ok(Self { form, bounds, radii: bounds.size().as_dvec3() / 2.0, shell: 0 })
    }

    /// One that reaches `radii` beyond the voxels of its `core`, where those need not be whole.
    pub fn around(form: Form, core: Bounds, radii: DVec3) -> Result<Self, Error> {
        let reach = (radii + 0.5).min(DVec3::splat(1e7)).as_ivec3();
        let bounds = Bounds::new(core.validate()?.min().offset(-reach), core.max().offset(reach));
        Ok(Self { radii: core.size().as_dvec3() / 2.0 + radii, ..Self::new(form, bounds)? })
    }

    /// Only its walls, of this thickness. With 0 it is solid.
    pub fn hollow(self, shell: u16) -> Self {
        Self { shell, ..self }
    }

    /// The action that builds it.
    pub fn of(self, pattern: &Pattern) -> Job {
        let job = Job::painting(
            self.bounds.by_region().collect(),
            (pattern, self.bounds),
            move |_, part, paint| {
                part.voxels().filter(|&at| self.has(at)).for_each(paint);
                part.volume() as usize
            },
        );
        job.blind()
    }

    /// Each form is convex, so a place whose six furthest neighbours are in it is deep inside.
    fn has(&self, at: WorldPos) -> bool {
        let is_bare = |axis: &IVec3| {
            let step = axis * i32::from(self.shell);
            !self.encloses(at.offset(step)) || !self.encloses(at.offset(-step))
        };
        self.encloses(at) && (self.shell == 0 || IVec3::AXES.iter().any(is_bare))
    }

    /// At its open ends it goes on past its box.
    fn encloses(&self, at: WorldPos) -> bool {
        let (size, radii) = (self.bounds.size().as_dvec3(), self.radii);
        let within = (at.vector() - self.bounds.min().vector()).as_dvec3();
        let away = (within + 0.5 - size / 2.0).abs();
        let taper = 1.0 - within.y.max(0.0) / size.y;
        // The least width leaves a tip, also where the middle is between voxels.
        let tapered = |least| (radii.xz() * taper).max(DVec2::splat(least));
        match self.form {
            Form::Box => away.cmple(radii).all(),
            Form::Ellipsoid => (away / radii).length_squared() <= 1.0,
            Form::Cylinder => (away / radii).xz().length_squared() <= 1.0,
            Form::Cone => taper > 0.0 && (away.xz() / tapered(0.75)).length_squared() <= 1.0,
            Form::Pyramid => taper > 0.0 && away.xz().cmple(tapered(0.5)).all(),
            Form::Arch(through) => {
                let across = if through == Axis::X { 2 } else { 0 };
                let rise = radii[across].min(size.y);
                let height = (within.y + 0.5 - (size.y - rise)).max(0.0);
                DVec2::new(away[across] / radii[across], height / rise).length_squared() <= 1.0
            }
        }
    }
}
