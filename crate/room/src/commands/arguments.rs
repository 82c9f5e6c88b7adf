//! The kinds of argument, each with its check. Nothing is rounded or coerced: a slip gets an error
//! that names it. Whether a place is in the world is left to the command, which refuses it as it
//! does a shape that reaches out there.

use std::f64::consts::TAU;

use cairn_sync::{PlayerId, Role, parse_id};
use cairn_tools::{Mask, POINTS_MAX, Pattern};
use cairn_world::physics::{Look, PITCH_MAX};
use cairn_world::{Axis, COORDINATE_MAX, Error, Face, Voxel, WorldPos};

use super::Given;
use crate::{ClaimId, TimeOfDay};

/// A kind of argument.
pub trait Argument {
    /// What a command gets.
    type Value;
    /// What TypeScript calls it.
    const TYPE: &str;
    /// Whether it may be left out.
    const IS_OPTIONAL: bool = false;
    /// Whether a script passes it as three arguments, `x, y, z`.
    const IS_SPREAD: bool = false;

    /// Checks what was given for the argument of this name.
    fn read(name: &str, given: Given) -> Result<Self::Value, String>;
}

/// A voxel's place, which a script passes as three arguments.
pub struct Xyz;
/// A place that need not be on the grid.
pub struct Position;
/// One of a place's three.
pub struct Coordinate;
/// A whole number of either sign, no larger than a coordinate.
pub struct Count;
/// Of a round shape, whose box must be one that an action may cover.
pub struct Radius;
/// A count of actions from where the history begins.
pub struct Step;
/// Unix milliseconds.
pub struct Time;
/// A time of day, from 0 to 24.
pub struct Hour;
/// How many lines, which may be `Infinity`.
pub struct Lines;
/// The id of an invitation.
pub struct InvitationId;
/// A flat list of `x, y, z, voxel`.
pub struct Writes;
/// A whole number from 0 to `MOST`.
pub struct UpTo<const MOST: u16>;
/// A side of a box, in voxels.
pub struct Side;
/// How thick the walls of something hollow are. True is 1, and false or 0 is solid.
pub struct Shell;
/// How many in a hundred.
pub struct Percent;
/// By how much to multiply a size. A command gets it in hundredths.
pub struct Factor;
/// One of the four level directions.
pub struct Heading;
/// A direction, or an axis for the way in which that grows.
pub struct Along;
/// A list of places.
pub struct Points;
/// A mask, with its spelling.
pub struct SpelledMask;

/// What a brush strews.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Strewn {
    Trees,
    Plants,
    Clipboard,
}

macro_rules! kinds {
    ($($kind:ty => $value:ty, $type:literal, $read:expr;)*) => {$(
        impl Argument for $kind {
            type Value = $value;
            const TYPE: &str = $type;

            fn read(name: &str, given: Given) -> Result<$value, String> {
                $read(name, given)
            }
        }
    )*};
}

kinds! {
    WorldPos => WorldPos, "Point", place;
    Position => [f64; 3], "Point", position;
    Voxel => Voxel, "GivenVoxel", voxel;
    Writes => Vec<(WorldPos, Voxel)>, "ArrayLike<GivenVoxel>", writes;
    Axis => Axis, "Axis", axis;
    Look => Look, "Look", look;
    Coordinate => i32, "number", coordinate;
    Count => i32, "number", count;
    Radius => u16, "number", radius;
    Step => u32, "number", step;
    Lines => usize, "number", lines;
    Time => u64, "Date | number", time;
    bool => bool, "boolean", flag;
    String => String, "string", text;
    PlayerId => PlayerId, "string", |name, given| id(name, given, "players").map(PlayerId);
    ClaimId => ClaimId, "string", |name, given| id(name, given, "claims").map(ClaimId);
    InvitationId => u64, "string", |name, given| id(name, given, "invitations");
    Role => Role, "Role", role;
    Hour => TimeOfDay, "number", hour;
    Pattern => Pattern, "Pattern", pattern;
    Mask => Mask, "Mask", |name, given| mask(name, given).map(|it| it.0);
    SpelledMask => (Mask, String), "Mask", mask;
    Face => Face, "Direction", direction;
    Heading => Face, "Heading", heading;
    Along => Face, "Axis | Direction", along;
    Points => Vec<WorldPos>, "Point[]", points;
    Strewn => Strewn, "Strewn", strewn;
    Shell => u16, "boolean | number", shell;
    Side => i32, "number", |name, given| within(name, &given, 1, COORDINATE_MAX.into()).map(|it| it as i32);
    Percent => u8, "number", |name, given| within(name, &given, 0, 100).map(|it| it as u8);
    Factor => u32, "number", factor;
}

impl<const MOST: u16> Argument for UpTo<MOST> {
    type Value = u16;
    const TYPE: &str = "number";

    fn read(name: &str, given: Given) -> Result<u16, String> {
        Ok(within(name, &given, 0, MOST.into())? as u16)
    }
}

impl Argument for Xyz {
    type Value = WorldPos;
    const TYPE: &str = "number";
    const IS_SPREAD: bool = true;

    fn read(name: &str, given: Given) -> Result<WorldPos, String> {
        place(name, given)
    }
}

impl<T: Argument> Argument for Option<T> {
    type Value = Option<T::Value>;
    const TYPE: &str = T::TYPE;
    const IS_OPTIONAL: bool = true;

    fn read(name: &str, given: Given) -> Result<Self::Value, String> {
        (!given.is_missing()).then(|| T::read(name, given)).transpose()
    }
}

fn number(name: &str, given: &Given) -> Result<f64, String> {
    match *given {
        Given::Number(number) if number.is_finite() => Ok(number),
        _ => Err(given.is_not(name, "a number")),
    }
}

/// Many languages write a whole number as `1.0`.
fn whole(name: &str, given: &Given) -> Result<i64, String> {
    match number(name, given)? {
        number if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(given.is_not(name, "a whole number")),
    }
}

fn within(name: &str, given: &Given, min: i64, max: i64) -> Result<i64, String> {
    let number = Some(whole(name, given)?).filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| given.is_not(name, &format!("from {min} to {max}")))
}

fn coordinate(name: &str, given: Given) -> Result<i32, String> {
    i32::try_from(whole(name, &given)?).or_else(|_| count(name, given))
}

fn count(name: &str, given: Given) -> Result<i32, String> {
    Ok(within(name, &given, (-COORDINATE_MAX).into(), COORDINATE_MAX.into())? as i32)
}

fn radius(name: &str, given: Given) -> Result<u16, String> {
    Ok(within(name, &given, 0, 127)? as u16)
}

fn step(name: &str, given: Given) -> Result<u32, String> {
    Ok(within(name, &given, 0, u32::MAX.into())? as u32)
}

fn lines(name: &str, given: Given) -> Result<usize, String> {
    match given {
        Given::Number(count) if count >= 0.0 && count.floor() == count => Ok(count as usize),
        _ => Err(given.is_not(name, "a whole number from 0, or Infinity")),
    }
}

fn time(name: &str, given: Given) -> Result<u64, String> {
    let ms = number(name, &given).map_err(|_| given.is_not(name, "a Date or Unix milliseconds"))?;
    Ok(ms as u64)
}

fn triple(name: &str, given: Given) -> Result<[Given; 3], String> {
    match &given {
        Given::List(items) if let [x, y, z] = &items[..] => Ok([x, y, z].map(Given::clone)),
        Given::Numbers(numbers) if let &[x, y, z] = &numbers[..] => {
            Ok([x, y, z].map(Given::Number))
        }
        _ => Err(given.is_not(name, "[x, y, z]")),
    }
}

fn place_of([x, y, z]: [&Given; 3]) -> Result<WorldPos, String> {
    let [x, y, z] = [whole("x", x)?, whole("y", y)?, whole("z", z)?];
    match [x, y, z].map(i32::try_from) {
        [Ok(x), Ok(y), Ok(z)] => Ok(WorldPos::new(x, y, z)),
        _ => WorldPos::checked(x, y, z).map_err(|error| error.to_string()),
    }
}

fn place(name: &str, given: Given) -> Result<WorldPos, String> {
    place_of(triple(name, given)?.each_ref()).map_err(|cause| format!("{name}: {cause}"))
}

fn position(name: &str, given: Given) -> Result<[f64; 3], String> {
    let [x, y, z] = triple(name, given)?;
    let numbers = || Ok([number("x", &x)?, number("y", &y)?, number("z", &z)?]);
    numbers().map_err(|cause: String| format!("{name}: {cause}"))
}

fn voxel_of(name: &str, given: &Given) -> Result<Voxel, String> {
    let forms = r##"0 for air, 0xKKRRGGBB as a number, a block's name or "#rrggbb""##;
    match given {
        Given::Text(text) => {
            cairn_names::parse(text).map_err(|cause| match text.starts_with('#') {
                true => given.is_not(name, forms),
                false => format!("{name}: {cause}"),
            })
        }
        &Given::Number(bits) if f64::from(bits as u32) == bits => {
            Voxel::try_from(bits as u32).map_err(|error| error.to_string())
        }
        _ => Err(given.is_not(name, forms)),
    }
}

fn voxel(name: &str, given: Given) -> Result<Voxel, String> {
    voxel_of(name, &given)
}

/// One voxel gets that one's errors.
fn pattern(name: &str, given: Given) -> Result<Pattern, String> {
    match (&given, voxel_of(name, &given)) {
        (Given::Text(text), Err(_))
            if text.contains([',', '%', '^', ':'])
                || text.contains("#gradient")
                || text.contains("#noise") =>
        {
            Pattern::parse(text).map_err(|cause| format!("{name}: {cause}"))
        }
        (_, voxel) => voxel.map(Pattern::from),
    }
}

/// A number means that very voxel.
fn mask(name: &str, given: Given) -> Result<(Mask, String), String> {
    match given {
        Given::Text(text) => Ok((
            Mask::parse(&text).map_err(|cause| format!("{name}: {cause}"))?,
            text.trim().into(),
        )),
        _ => voxel_of(name, &given).map(|it| (it.into(), cairn_names::describe(it))),
    }
}

fn direction(name: &str, given: Given) -> Result<Face, String> {
    let face = if let Given::Text(text) = &given { Face::named(text.trim()) } else { None };
    face.ok_or_else(|| given.is_not(name, r#""up", "down", "north", "east", "south" or "west""#))
}

fn along(name: &str, given: Given) -> Result<Face, String> {
    let face =
        axis(name, given.clone()).map(Face::from).or_else(|_| direction(name, given.clone()));
    face.map_err(|_| given.is_not(name, r#""x", "y", "z" or a direction such as "up""#))
}

fn heading(name: &str, given: Given) -> Result<Face, String> {
    let face = direction(name, given.clone()).ok().filter(|it| it.axis() != 1);
    face.ok_or_else(|| given.is_not(name, r#""north", "east", "south" or "west""#))
}

fn points(name: &str, given: Given) -> Result<Vec<WorldPos>, String> {
    match given {
        Given::List(points) if (1..=POINTS_MAX).contains(&points.len()) => {
            points.into_iter().map(|it| place("a point", it)).collect()
        }
        _ => Err(given.is_not(name, &format!("a list of 1 to {POINTS_MAX} of [x, y, z]"))),
    }
}

fn strewn(name: &str, given: Given) -> Result<Strewn, String> {
    let all =
        [("trees", Strewn::Trees), ("plants", Strewn::Plants), ("clipboard", Strewn::Clipboard)];
    let is_it =
        |it: &str| matches!(&given, Given::Text(text) if text.trim().eq_ignore_ascii_case(it));
    let found = all.into_iter().find(|it| is_it(it.0));
    Ok(found.ok_or_else(|| given.is_not(name, r#""trees", "plants" or "clipboard""#))?.1)
}

fn shell(name: &str, given: Given) -> Result<u16, String> {
    match given {
        Given::Flag(is_hollow) => Ok(is_hollow.into()),
        _ => UpTo::<16>::read(name, given.clone())
            .map_err(|_| given.is_not(name, "true, false or a thickness up to 16")),
    }
}

fn factor(name: &str, given: Given) -> Result<u32, String> {
    let factor = Some(number(name, &given)?).filter(|it| (0.05..=16.0).contains(it));
    Ok((factor.ok_or_else(|| given.is_not(name, "from 0.05 to 16"))? * 100.0).round() as u32)
}

fn writes(name: &str, given: Given) -> Result<Vec<(WorldPos, Voxel)>, String> {
    let write = |index: usize, [x, y, z, voxel]: &[Given; 4]| {
        let write = || Ok((place_of([x, y, z])?, voxel_of("the voxel", voxel)?));
        write().map_err(|cause: String| format!("write {index}: {cause}"))
    };
    match &given {
        Given::List(items) if let (writes, []) = items.as_chunks() => {
            writes.iter().enumerate().map(|(index, it)| write(index, it)).collect()
        }
        Given::Numbers(numbers) if let (writes, []) = numbers.as_chunks() => writes
            .iter()
            .enumerate()
            .map(|(index, it)| write(index, &it.map(Given::Number)))
            .collect(),
        Given::TooLong(length) => Err(Error::TooLarge(length / 4).to_string()),
        _ => Err(format!("{name} must be a flat list: x, y, z, voxel, x, y, z, voxel, …")),
    }
}

fn axis(name: &str, given: Given) -> Result<Axis, String> {
    let axes = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];
    let is_it = |it: &str| matches!(&given, Given::Text(text) if text.eq_ignore_ascii_case(it));
    let found = axes.into_iter().find(|(letter, _)| is_it(letter));
    Ok(found.ok_or_else(|| given.is_not(name, r#""x", "y" or "z""#))?.1)
}

fn hour(name: &str, given: Given) -> Result<TimeOfDay, String> {
    TimeOfDay::from_hour(number(name, &given)?).ok_or_else(|| given.is_not(name, "from 0 to 24"))
}

fn role(name: &str, given: Given) -> Result<Role, String> {
    let role = if let Given::Text(text) = &given { Role::named(text) } else { None };
    let all = r#""owner", "admin", "builder", "keeper" or "viewer""#;
    role.ok_or_else(|| given.is_not(name, all))
}

fn look(name: &str, given: Given) -> Result<Look, String> {
    let Given::Fields(fields) = &given else { return Err(given.is_not(name, "{ yaw, pitch }")) };
    let angle = |name| {
        let field = fields.iter().find(|(key, _)| key == name);
        number(name, field.map_or(&Given::Nothing, |(_, value)| value))
    };
    // Whole turns go first, since an `f32` cannot hold every yaw.
    let (yaw, pitch) = ((angle("yaw")? % TAU) as f32, angle("pitch")? as f32);
    Ok(Look { yaw, pitch: pitch.clamp(-PITCH_MAX, PITCH_MAX) })
}

fn flag(name: &str, given: Given) -> Result<bool, String> {
    if let Given::Flag(flag) = given { Ok(flag) } else { Err(given.is_not(name, "true or false")) }
}

fn text(name: &str, given: Given) -> Result<String, String> {
    if let Given::Text(text) = given { Ok(text) } else { Err(given.is_not(name, "a string")) }
}

fn id(name: &str, given: Given, list: &str) -> Result<u64, String> {
    let id = if let Given::Text(text) = &given { parse_id(text) } else { None };
    id.ok_or_else(|| given.is_not(name, &format!("an id, as {list} gives it")))
}
