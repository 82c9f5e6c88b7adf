//! The steps that the tools among the commands share, from their arguments to an action.

use cairn_tools::{self as tools, Carry, Figure, Form, Job, Lettering, Mask, Pattern, Roof, Seeds};
use cairn_world::{Axis, Bounds, Edit, Face, Voxel, WorldPos};
use glam::{DVec3, IVec3};

use super::arguments::Strewn;
use super::desk::Desk;
use crate::limits::TEXT_CHARS_MAX;
use crate::workshop::Texts;
use crate::{EditError, signs};

type Done = Result<(), EditError>;

/// Begins a tool, with the builder's mask and mirror.
pub(crate) fn apply(desk: &mut Desk, job: Job) -> Done {
    desk.workshop.begin_job(job, Texts::default(), desk.me)
}

/// The same for a tool that gives plain edits, which stay as they are unless they must be gone over.
pub(crate) fn spread(
    desk: &mut Desk,
    pattern: &Pattern,
    make: &dyn Fn(Voxel) -> Result<Vec<Edit>, cairn_world::Error>,
) -> Done {
    match pattern.plain().filter(|_| desk.workshop.kit().mask().is_none()) {
        Some(voxel) => desk.build(make(voxel)?),
        None => apply(desk, tools::patterned(make(Voxel::AIR)?, pattern)),
    }
}

pub(crate) fn figure(
    desk: &mut Desk,
    form: Form,
    bounds: Bounds,
    shell: Option<u16>,
    pattern: &Pattern,
) -> Done {
    apply(desk, Figure::new(form, bounds)?.hollow(shell.unwrap_or(0)).of(pattern))
}

pub(crate) fn sphere(
    desk: &mut Desk,
    centre: WorldPos,
    radii: DVec3,
    shell: u16,
    pattern: &Pattern,
) -> Done {
    let radius = radii.x as u16;
    if shell == 0 && radii == DVec3::splat(radius.into()) {
        return spread(desk, pattern, &|voxel| tools::sphere(centre, radius, voxel));
    }
    apply(
        desk,
        Figure::around(Form::Ellipsoid, Bounds::point(centre), radii)?.hollow(shell).of(pattern),
    )
}

/// A cylinder or a cone, from the middle of its base. With a negative height a cylinder goes down.
pub(crate) fn upright(
    desk: &mut Desk,
    (form, base): (Form, WorldPos),
    (radii, height): (DVec3, i32),
    shell: u16,
    pattern: &Pattern,
) -> Done {
    let radius = radii.x as u16;
    if height == 0
        || form == Form::Cylinder && shell == 0 && [radii.x, radii.z] == [f64::from(radius); 2]
    {
        return spread(desk, pattern, &|voxel| {
            tools::cylinder(base, Axis::Y, height, radius, voxel)
        });
    }
    let spine = Bounds::new(base, base.validate()?.offset(IVec3::Y * (height - height.signum())));
    apply(desk, Figure::around(form, spine, radii.with_y(0.0))?.hollow(shell).of(pattern))
}

pub(crate) fn line(
    desk: &mut Desk,
    ends: [WorldPos; 2],
    radius: u16,
    shell: u16,
    pattern: &Pattern,
) -> Done {
    match radius {
        0 => spread(desk, pattern, &|voxel| tools::line(ends[0], ends[1], voxel)),
        _ => apply(desk, tools::curve(&ends, radius, shell, pattern)?),
    }
}

/// The level axis along which a box is longer, unless a way is given.
pub(crate) fn lengthwise(bounds: Bounds, given: Option<Face>) -> Result<Axis, EditError> {
    let longer = if bounds.validate()?.size().x >= bounds.size().z { Axis::X } else { Axis::Z };
    Ok(given.map_or(longer, |face| Axis::ALL[face.axis()]))
}

pub(crate) fn arch(
    desk: &mut Desk,
    bounds: Bounds,
    through: Option<Face>,
    shell: Option<u16>,
    pattern: &Pattern,
) -> Done {
    let shorter = if lengthwise(bounds, None)? == Axis::X { Face::South } else { Face::East };
    figure(desk, Form::Arch(lengthwise(bounds, through.or(Some(shorter)))?), bounds, shell, pattern)
}

pub(crate) fn roof(
    desk: &mut Desk,
    walls: Bounds,
    ridge: Option<Axis>,
    (overhang, hollow): (Option<u16>, Option<bool>),
    pattern: &Pattern,
) -> Done {
    let plan = Roof { ridge, overhang: overhang.unwrap_or(1), is_hollow: hollow == Some(true) };
    apply(desk, tools::roof(walls, plan, pattern)?)
}

/// Unless told, it is a little taller than it is wide.
pub(crate) fn spire(
    desk: &mut Desk,
    tower: Bounds,
    (overhang, height): (Option<u16>, Option<u16>),
    shell: Option<u16>,
    pattern: &Pattern,
) -> Done {
    let (eaves, foot) = (tower.validate()?.grow(overhang.unwrap_or(1)), tower.max().y + 1);
    let height = height.map_or(eaves.size().x.max(eaves.size().z) * 9 / 8, i32::from).max(1);
    let bounds = Bounds::new(
        WorldPos { y: foot, ..eaves.min() },
        WorldPos { y: foot + height - 1, ..eaves.max() },
    );
    figure(desk, Form::Cone, bounds, shell, pattern)
}

pub(crate) fn text(
    desk: &mut Desk,
    plan: Lettering,
    text: &str,
    size: Option<u16>,
    pattern: &Pattern,
) -> Done {
    let text = cairn_sync::clean_line(text);
    if text.chars().count() > TEXT_CHARS_MAX {
        return Err(tools::Error::TooMuch("characters", TEXT_CHARS_MAX as u64).into());
    }
    let stencil = desk.workshop.kit().draw(&text, size.unwrap_or(12).max(4))?;
    apply(desk, Lettering { depth: plan.depth.max(1), ..plan }.of(stencil, pattern)?)
}

pub(crate) fn scatter(
    desk: &mut Desk,
    at: WorldPos,
    radius: u16,
    what: Strewn,
    density: Option<u8>,
) -> Done {
    let (seeds, usual) = match what {
        Strewn::Trees => (Seeds::Trees, 50),
        Strewn::Plants => (Seeds::Plants, 25),
        Strewn::Clipboard => (Seeds::Copies(desk.workshop.kit().clipboard()?.model().clone()), 50),
    };
    apply(desk, tools::scatter(seeds, at, radius, density.unwrap_or(usual))?)
}

pub(crate) fn stack(
    desk: &mut Desk,
    bounds: Bounds,
    toward: Face,
    count: i32,
    skips_air: bool,
) -> Done {
    let (axis, count) = (Axis::ALL[toward.axis()], count * toward.normal().element_sum());
    let job = tools::stack(bounds, axis, count, skips_air)?;
    let texts = signs::within(desk.me.peer.document(), desk.me.world(), bounds);
    let step = axis.unit() * bounds.size() * count.signum();
    let copies = texts
        .iter()
        .flat_map(|(at, text)| (1..=count.abs()).map(move |n| (at.offset(step * n), &**text)));
    desk.workshop.begin_job(job, Texts::new(copies)?, desk.me)
}

/// Neither this nor a cut is mirrored or masked: it would take away what was never selected, or
/// lose a part of what was. Returns `false` if there is nothing to move.
pub(crate) fn carry(
    desk: &mut Desk,
    bounds: Bounds,
    step: IVec3,
    how: Carry,
) -> Result<bool, EditError> {
    let (takes_ground, job) = (how.takes_ground, how.by(bounds, step)?);
    desk.check(bounds)?;
    if !takes_ground && tools::fit(desk.me.world(), bounds)?.is_none() {
        return Ok(false);
    }
    let texts = signs::within(desk.me.peer.document(), desk.me.world(), bounds);
    let texts = Texts::new(texts.iter().map(|(at, text)| (at.offset(step), &**text)))?;
    desk.workshop.begin_bare(job, texts, desk.me).map(|()| true)
}

pub(crate) fn copy(desk: &mut Desk, bounds: Bounds, has_ground: bool) -> Done {
    desk.workshop.begin_copy(bounds, has_ground, desk.stance.place(), None)
}

pub(crate) fn cut(desk: &mut Desk, bounds: Bounds, how: Carry) -> Done {
    desk.me.peer.writer()?;
    let (has_ground, job) = (how.takes_ground, how.away(bounds)?);
    // Or a refused cut would still replace the clipboard.
    desk.me.check_claims(&Edit::fill(bounds, Voxel::AIR)?)?;
    desk.workshop.begin_copy(bounds, has_ground, desk.stance.place(), Some(job))
}

/// With the air that was copied, if it is asked for.
pub(crate) fn paste(desk: &mut Desk, corner: WorldPos, has_air: bool) -> Done {
    let clipboard = desk.workshop.kit().clipboard()?.clone();
    let (model, frame) = (clipboard.model(), clipboard.frame_at(corner.validate()?));
    desk.workshop.begin_placing(model, corner, frame.filter(|_| has_air), desk.me)
}

pub(crate) fn rotate(desk: &mut Desk, axis: Axis, quarters: i32) -> Done {
    let clipboard = desk.workshop.kit_mut().clipboard_mut()?;
    (0..quarters.rem_euclid(4)).for_each(|_| clipboard.turn(|it| it.rotate_about(axis)));
    Ok(())
}

/// Selects a box, if one was found.
pub(crate) fn select(desk: &mut Desk, found: Option<Bounds>) -> Result<bool, EditError> {
    Ok(found.map(|it| desk.workshop.kit_mut().select(it)).transpose()?.is_some())
}

/// The sides that are given change. Its lowest corner stays.
pub(crate) fn resize(desk: &mut Desk, size: [Option<i32>; 3]) -> Done {
    let (kit, faces) = (desk.workshop.kit_mut(), Axis::ALL.map(Face::from));
    let old = kit.selection()?.size();
    kit.move_faces((0..3).filter_map(|axis| Some((faces[axis], size[axis]? - old[axis]))))
}

pub(crate) fn count(
    desk: &mut Desk,
    bounds: Bounds,
    mask: &Mask,
) -> Result<Vec<(Voxel, u64)>, EditError> {
    desk.check(bounds)?;
    Ok(tools::count(desk.me.world(), bounds, mask)?)
}
