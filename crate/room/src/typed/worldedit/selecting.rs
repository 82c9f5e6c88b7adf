//! The commands that change the selection, or tell of it.

use cairn_tools::Mask;
use cairn_world::{Bounds, COORDINATE_MAX, Face, Grouped, Voxel, WorldPos, counted};
use glam::IVec3;

use super::{Read, Reader, spelled, telling};
use crate::commands::{Answer, building};
use crate::{EditError, Kit};

/// The rest are summed up.
const KINDS_LISTED: usize = 12;

fn measures(size: IVec3) -> String {
    format!("{} × {} × {}", size.x, size.y, size.z)
}

fn described(bounds: Bounds) -> String {
    let (from, to) = (spelled(bounds.min()), spelled(bounds.max()));
    format!(
        "{} from {from} to {to}: {}",
        measures(bounds.size()),
        counted(bounds.volume(), "voxel")
    )
}

/// Changes the selection, and tells what it is then.
fn changing(change: impl FnOnce(&mut Kit) -> Result<(), EditError> + 'static) -> Read {
    Ok(Box::new(|desk| {
        change(desk.workshop.kit_mut())?;
        Ok(Answer::Text(match desk.workshop.kit().corners() {
            [Some(first), Some(second)] => described(Bounds::new(first, second)),
            [Some(first), None] => format!("The first corner is at {}", spelled(first)),
            [None, second] => {
                format!("The second corner is at {}", spelled(second.unwrap_or_default()))
            }
        }))
    }))
}

pub(super) fn corner(index: usize, at: WorldPos) -> Read {
    changing(move |kit| {
        let mut corners = kit.corners();
        corners[index] = Some(at);
        kit.set_corners(corners)
    })
}

/// For each direction: the face toward it with the amount, and the opposite one with the reverse amount.
fn faces(reader: &mut Reader) -> Result<Vec<(Face, i32)>, EditError> {
    let (amount, reverse) =
        (reader.amount("an amount", None)?, reader.amount("an amount", Some(0))?);
    Ok(reader
        .directions()?
        .into_iter()
        .flat_map(|it| [(it, amount), (it.opposite(), reverse)])
        .collect())
}

pub(super) fn expand(reader: &mut Reader) -> Read {
    if reader.take_where(|it| it.text.eq_ignore_ascii_case("vert")).is_none() {
        let moves = faces(reader)?;
        return changing(|kit| kit.move_faces(moves));
    }
    // A world is two million high, so this goes only as far as there is anything.
    let (bounds, world) = (reader.selection()?, reader.me.world());
    let columns = Bounds::new(
        WorldPos { y: -COORDINATE_MAX, ..bounds.min() },
        WorldPos { y: COORDINATE_MAX, ..bounds.max() },
    );
    let written =
        world.regions_within(columns).flat_map(|it| [it.bounds().min().y, it.bounds().max().y]);
    let land = world.ground().heights(bounds).into_iter().flat_map(|it| [*it.start(), *it.end()]);
    let heights =
        written.chain(land).map(|y| WorldPos { y: y.min(COORDINATE_MAX), ..bounds.min() });
    let all = heights.map(Bounds::point).fold(bounds, Bounds::union);
    changing(move |kit| kit.select(all))
}

/// Toward a direction, so the face that moves is the one that looks away from it.
pub(super) fn contract(reader: &mut Reader) -> Read {
    let moves = faces(reader)?;
    changing(|kit| kit.move_faces(moves.into_iter().map(|(face, by)| (face.opposite(), -by))))
}

pub(super) fn shift(reader: &mut Reader) -> Read {
    let (amount, faces) = (reader.amount("an amount", None)?, reader.directions()?);
    changing(move |kit| kit.shift(faces.into_iter().map(Face::normal).sum::<IVec3>() * amount))
}

pub(super) fn outset(reader: &mut Reader, sign: i32) -> Read {
    let (amount, only) =
        (reader.amount("an amount", None)?, [reader.has_flag('h'), reader.has_flag('v')]);
    let faces = Face::ALL
        .into_iter()
        .filter(move |it| only == [false; 2] || only[usize::from(it.axis() == 1)]);
    changing(move |kit| kit.move_faces(faces.map(|face| (face, amount * sign))))
}

pub(super) fn size(reader: &mut Reader) -> Read {
    if reader.has_flag('c') {
        let model = reader.kit.clipboard()?.model();
        return telling(format!(
            "{}: {} besides air",
            measures(model.size()),
            counted(model.len(), "voxel")
        ));
    }
    telling(described(reader.selection()?))
}

/// Counts, unless the line is only being typed.
fn counting(
    bounds: Bounds,
    mask: Mask,
    tell: impl FnOnce(Vec<(Voxel, u64)>) -> String + 'static,
) -> Read {
    Ok(Box::new(move |desk| match desk.is_sketching() {
        true => Ok(Answer::Done),
        false => Ok(Answer::Text(tell(building::count(desk, bounds, &mask)?))),
    }))
}

pub(super) fn count(reader: &mut Reader) -> Read {
    let word = reader.rest().ok_or_else(|| reader.missing("a block or a mask"))?;
    let (mask, _) = reader.mask_of(&word)?;
    counting(reader.selection()?, mask, |counts| {
        counted(counts.iter().map(|it| it.1).sum(), "voxel")
    })
}

pub(super) fn distribution(reader: &mut Reader) -> Read {
    let (bounds, has_states) = (reader.selection()?, reader.has_flag('d'));
    counting(bounds, Mask::default(), move |counts| {
        let mut kinds = Vec::<(String, u64)>::new();
        // Naming is slow, and a picture may have a million colours.
        for &(voxel, count) in counts.iter().take(50 * KINDS_LISTED) {
            let name = cairn_world::landscape_name(voxel)
                .map_or_else(|| cairn_names::describe(voxel), String::from);
            let name = if has_states || name.contains("color=") {
                &name
            } else {
                name.split('[').next().unwrap_or_default()
            };
            match kinds.iter_mut().find(|it| it.0 == name) {
                Some(kind) => kind.1 += count,
                None => kinds.push((name.into(), count)),
            }
        }
        tiny_sort::stable::sort_by_key(&mut kinds, |it| std::cmp::Reverse(it.1));
        kinds.truncate(KINDS_LISTED);
        let rest = bounds.volume() - kinds.iter().map(|it| it.1).sum::<u64>();
        kinds.extend((rest > 0).then(|| ("others".into(), rest)));
        let row = |(name, count): (String, u64)| {
            let tenths = (1000 * count + bounds.volume() / 2) / bounds.volume();
            format!("{} ({}.{}%) {name}", Grouped(count), tenths / 10, tenths % 10)
        };
        kinds.into_iter().map(row).collect::<Vec<_>>().join("\n")
    })
}
