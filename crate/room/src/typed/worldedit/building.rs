//! The commands that build. Round shapes and pyramids go where the player stands.

use cairn_tools::{self as tools, Carry, Form, Mask};
use cairn_world::{Axis, Bounds, Voxel, WorldPos};
use glam::IVec3;

use super::super::order_of;
use super::{Read, Reader};
use crate::EditError;
use crate::commands::desk::Desk;
use crate::commands::{Answer, Command, building};

fn doing<T: Into<Answer>>(act: impl FnOnce(&mut Desk) -> Result<T, EditError> + 'static) -> Read {
    Ok(Box::new(|desk| act(desk).map(T::into)))
}

pub(super) fn set(reader: &mut Reader) -> Read {
    let (voxel, (from, to)) = (reader.pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Fill { from, to, voxel }))
}

pub(super) fn replace(reader: &mut Reader) -> Read {
    let was = match reader.words_left() {
        ..2 => Mask::existing(),
        _ => reader.word("a mask").and_then(|word| reader.mask_of(&word))?.0,
    };
    let (voxel, (from, to)) = (reader.pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Replace { from, to, was, voxel }))
}

pub(super) fn walls(reader: &mut Reader) -> Read {
    let (voxel, (from, to)) = (reader.pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Walls { from, to, voxel }))
}

pub(super) fn faces(reader: &mut Reader) -> Read {
    let (voxel, (from, to)) = (reader.pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Box { from, to, voxel, hollow: Some(1) }))
}

pub(super) fn overlay(reader: &mut Reader) -> Read {
    let (voxel, (from, to)) = (reader.pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Overlay { from, to, voxel }))
}

pub(super) fn hollow(reader: &mut Reader) -> Read {
    let thickness = Some(reader.count("a thickness", Some(1), 0, 16)?.max(1) as u16);
    let (voxel, (from, to)) = (reader.any_pattern()?, reader.kit.both_corners()?);
    Ok(order_of(Command::Hollow { from, to, thickness, voxel }))
}

pub(super) fn line(reader: &mut Reader) -> Read {
    let (voxel, radius) =
        (reader.pattern()?, Some(reader.count("a thickness", Some(0), 0, 16)? as u16));
    let ((from, to), hollow) = (reader.kit.both_corners()?, Some(reader.has_flag('h').into()));
    Ok(order_of(Command::Line { from, to, voxel, radius, hollow }))
}

pub(super) fn smooth(reader: &mut Reader) -> Read {
    let (rounds, bounds) =
        (reader.count("a number of iterations", Some(1), 1, 32)?, reader.selection()?);
    doing(move |desk| building::apply(desk, tools::smooth(bounds, rounds as u16)?))
}

pub(super) fn sphere(reader: &mut Reader, is_hollow: bool) -> Read {
    let (pattern, radii) = (reader.pattern()?, reader.radii(&[0, 1, 2])?);
    let says_yes =
        reader.take_where(|it| ["yes", "true"].contains(&&*it.text.to_ascii_lowercase()));
    let rise = if reader.has_flag('r') || says_yes.is_some() { (radii.y + 0.5) as i32 } else { 0 };
    let (centre, shell) =
        (reader.stance.place().offset(IVec3::Y * rise), is_hollow || reader.has_flag('h'));
    doing(move |desk| building::sphere(desk, centre, radii, shell.into(), &pattern))
}

pub(super) fn cylinder(reader: &mut Reader, is_hollow: bool) -> Read {
    let (pattern, size) =
        (reader.pattern()?, (reader.radii(&[0, 2])?, reader.amount("a height", Some(1))?));
    let (base, shell) = (reader.stance.place(), is_hollow || reader.has_flag('h'));
    doing(move |desk| building::upright(desk, (Form::Cylinder, base), size, shell.into(), &pattern))
}

pub(super) fn cone(reader: &mut Reader) -> Read {
    let (pattern, size) =
        (reader.pattern()?, (reader.radii(&[0, 2])?, reader.count("a height", Some(1), 1, 4096)?));
    let shell =
        reader.count("a thickness", Some(1), 1, 16)? as u16 * u16::from(reader.has_flag('h'));
    let base = reader.stance.place();
    doing(move |desk| building::upright(desk, (Form::Cone, base), size, shell, &pattern))
}

pub(super) fn pyramid(reader: &mut Reader, is_hollow: bool) -> Read {
    let (voxel, reach) = (reader.pattern()?, reader.count("a size", None, 1, 4096)? - 1);
    let (base, hollow) = (reader.stance.place(), Some((is_hollow || reader.has_flag('h')).into()));
    let (from, to) = (base.offset(IVec3::new(-reach, 0, -reach)), base.offset(IVec3::splat(reach)));
    Ok(order_of(Command::Pyramid { from, to, voxel, hollow }))
}

/// Has the selection become a box, once the action has not been refused.
fn then_select(desk: &mut Desk, bounds: Option<Bounds>) {
    desk.sequel.commands.extend(bounds.map(|it| Command::Select { from: it.min(), to: it.max() }));
}

fn shifted(bounds: Bounds, step: IVec3) -> Bounds {
    Bounds::new(bounds.min().offset(step), bounds.max().offset(step))
}

/// A pattern that is left takes the ground's place, so then that must be carried.
fn leaving(reader: &mut Reader) -> Result<Carry, EditError> {
    let leaves = reader.any_pattern()?.filter(|it| it.plain() != Some(Voxel::GROUND));
    Ok(Carry { takes_ground: reader.has_flag('g') || leaves.is_some(), skips_air: false, leaves })
}

pub(super) fn carry(reader: &mut Reader) -> Read {
    let count = reader.amount("a count", Some(1))?;
    let step = reader.directions()?.into_iter().map(|it| it.normal() * count).sum();
    let skips_air = reader.has_flag('a');
    let how = Carry { skips_air, ..leaving(reader)? };
    let (bounds, is_followed) = (reader.selection()?, reader.has_flag('s'));
    doing(move |desk| {
        let has_moved = building::carry(desk, bounds, step, how)?;
        then_select(desk, (has_moved && is_followed).then(|| shifted(bounds, step)));
        Ok(has_moved)
    })
}

pub(super) fn stack(reader: &mut Reader) -> Read {
    let (count, face) = (reader.amount("a count", Some(1))?, reader.direction()?);
    let (bounds, skips_air, is_followed) =
        (reader.selection()?, reader.has_flag('a'), reader.has_flag('s'));
    doing(move |desk| {
        building::stack(desk, bounds, face, count, skips_air)?;
        then_select(
            desk,
            is_followed.then(|| shifted(bounds, face.normal() * bounds.size() * count)),
        );
        Ok(())
    })
}

pub(super) fn copy(reader: &mut Reader) -> Read {
    let (from, to) = reader.kit.both_corners()?;
    Ok(order_of(Command::Copy { from, to, ground: None }))
}

pub(super) fn cut(reader: &mut Reader) -> Read {
    let (how, bounds) = (leaving(reader)?, reader.selection()?);
    doing(move |desk| desk.check(bounds).and_then(|()| building::cut(desk, bounds, how)))
}

pub(super) fn paste(reader: &mut Reader) -> Read {
    let (clipboard, feet) =
        (reader.kit.clipboard()?, (!reader.has_flag('o')).then(|| reader.stance.place()));
    let corner: WorldPos = clipboard.corner_for(feet).validate()?;
    let bounds = clipboard
        .frame_at(corner)
        .unwrap_or(Bounds::new(corner, corner.offset(clipboard.model().size() - 1)));
    if reader.has_flag('n') {
        return Ok(order_of(Command::Select { from: bounds.min(), to: bounds.max() }));
    }
    let (has_air, is_followed) = (!reader.has_flag('a'), reader.has_flag('s'));
    doing(move |desk| {
        then_select(desk, is_followed.then_some(bounds));
        building::paste(desk, corner, has_air)
    })
}

pub(super) fn rotate(reader: &mut Reader) -> Read {
    let mut turns = Vec::new();
    for axis in [Axis::Y, Axis::X, Axis::Z] {
        let word = if axis == Axis::Y { Some(reader.word("an angle")?) } else { reader.next() };
        if let Some(word) = word {
            let quarters = super::super::reader::number(&word.text)
                .map(|it| it / 90.0)
                .filter(|it| it.fract() == 0.0);
            turns.push((
                axis,
                (quarters.ok_or_else(|| word.slip("is not a multiple of 90 degrees"))? % 4.0)
                    as i32,
            ));
        }
    }
    doing(|desk| {
        turns.into_iter().try_for_each(|(axis, quarters)| building::rotate(desk, axis, quarters))
    })
}

pub(super) fn flip(reader: &mut Reader) -> Read {
    Ok(order_of(Command::Flip { axis: Axis::ALL[reader.direction()?.axis()] }))
}
