//! Reads the value of a field. Nothing is rounded or coerced: a slip gets an error that names it.

use cairn::{Axis, Look, Point, Voxel};
use cairn_world::{COORDINATE_MAX, WorldPos};
use serde_json::Value;

/// A value as it was typed, cut short.
pub(super) fn shown(value: &Value) -> String {
    value.to_string().chars().take(40).collect()
}

fn expected(what: &str, value: &Value) -> String {
    format!("expected {what}, not {}", shown(value))
}

fn number(value: &Value) -> Result<f64, String> {
    value.as_f64().ok_or_else(|| expected("a number", value))
}

/// Many languages write a whole number as `1.0`.
fn whole(value: &Value) -> Result<i64, String> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0);
    number.map(|number| number as i64).ok_or_else(|| expected("a whole number", value))
}

pub(super) fn count(value: &Value) -> Result<i32, String> {
    let count = whole(value)?;
    match count.unsigned_abs() <= COORDINATE_MAX as u64 {
        true => Ok(count as i32),
        false => Err(expected(&format!("a number within ±{COORDINATE_MAX}"), value)),
    }
}

pub(super) fn radius(value: &Value) -> Result<u16, String> {
    let radius = u16::try_from(whole(value)?).ok().filter(|&radius| radius <= 127);
    radius.ok_or_else(|| expected("0 to 127", value))
}

fn triple(value: &Value) -> Result<&[Value; 3], String> {
    let items = value.as_array().and_then(|items| items.as_slice().try_into().ok());
    items.ok_or_else(|| expected("[x, y, z]", value))
}

/// A place just outside the world is left for the bot to refuse, as is a shape that reaches there.
fn point_of([x, y, z]: [&Value; 3]) -> Result<Point, String> {
    let [x, y, z] = [whole(x)?, whole(y)?, whole(z)?];
    match [x, y, z].map(i32::try_from) {
        [Ok(x), Ok(y), Ok(z)] => Ok([x, y, z]),
        _ => Err(WorldPos::checked(x, y, z).expect_err("the world is within i32").to_string()),
    }
}

pub(super) fn point(value: &Value) -> Result<Point, String> {
    point_of(triple(value)?.each_ref())
}

/// A place that need not be on the grid.
pub(super) fn position(value: &Value) -> Result<[f64; 3], String> {
    let [x, y, z] = triple(value)?;
    Ok([number(x)?, number(y)?, number(z)?])
}

pub(super) fn voxel(value: &Value) -> Result<Voxel, String> {
    let bits = whole(value).ok().and_then(|bits| u32::try_from(bits).ok());
    let bits =
        bits.ok_or_else(|| expected("0 for air, or 0xKKRRGGBB as a decimal number", value))?;
    Voxel::try_from(bits).map_err(|error| error.to_string())
}

pub(super) fn writes(value: &Value) -> Result<Vec<(Point, Voxel)>, String> {
    let Some((writes, [])) = value.as_array().map(|items| items.as_chunks()) else {
        return Err("expected a flat list of numbers: x, y, z, voxel, x, y, z, voxel, …".into());
    };
    let write = |[x, y, z, bits]: &[Value; 4]| Ok((point_of([x, y, z])?, voxel(bits)?));
    let numbered = writes.iter().map(write).enumerate();
    numbered
        .map(|(index, write)| write.map_err(|cause: String| format!("write {index}: {cause}")))
        .collect()
}

pub(super) fn axis(value: &Value) -> Result<Axis, String> {
    match value.as_str() {
        Some("x") => Ok(Axis::X),
        Some("y") => Ok(Axis::Y),
        Some("z") => Ok(Axis::Z),
        _ => Err(expected(r#""x", "y" or "z""#, value)),
    }
}

pub(super) fn text(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| expected("a string", value))
}

pub(super) fn flag(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub(super) fn id(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| expected("an id that claims or players gave", value))
}

pub(super) fn look(value: &Value) -> Result<Look, String> {
    let angles = value["yaw"].as_f64().zip(value["pitch"].as_f64());
    let (yaw, pitch) = angles.ok_or_else(|| expected(r#"{"yaw":…,"pitch":…}"#, value))?;
    // Whole turns go first, since an `f32` cannot hold every yaw.
    Ok(Look { yaw: (yaw % std::f64::consts::TAU) as f32, pitch: pitch as f32 })
}
