//! Checks what scripts pass in. Nothing is rounded or coerced: a slip gets an error that names it.

use cairn_sync::parse_id;
use cairn_world::physics::{Look, PITCH_MAX};
use cairn_world::{ACTION_VOXELS_MAX, Axis, Bounds, COORDINATE_MAX, Error, Voxel, WorldPos};
use glam::DVec3;
use js_sys::{Array, ArrayBuffer, Float64Array, JSON, Object, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use crate::browser::field;

/// A value as a script's author would have typed it, cut short.
pub fn shown(value: &JsValue) -> String {
    let text = value
        .as_f64()
        .map(|number| number.to_string())
        .or_else(|| JSON::stringify(value).ok()?.as_string());
    text.or_else(|| value.js_typeof().as_string()).unwrap_or_default().chars().take(40).collect()
}

fn number(name: &str, value: &JsValue) -> Result<f64, String> {
    value
        .as_f64()
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("{name} must be a number, not {}", shown(value)))
}

fn whole(name: &str, number: f64) -> Result<i64, String> {
    match number.fract() == 0.0 {
        true => Ok(number as i64),
        false => Err(format!("{name} must be a whole number, not {number}")),
    }
}

fn numbers([x, y, z]: [JsValue; 3]) -> Result<[f64; 3], String> {
    Ok([number("x", &x)?, number("y", &y)?, number("z", &z)?])
}

fn position_of([x, y, z]: [f64; 3]) -> Result<WorldPos, String> {
    WorldPos::checked(whole("x", x)?, whole("y", y)?, whole("z", z)?)
        .map_err(|error| error.to_string())
}

fn voxel_of(number: f64) -> Result<Voxel, String> {
    let bits = u32::try_from(whole("a voxel", number)?);
    let bits =
        bits.map_err(|_| format!("{number} is not a voxel: use 0 for air, or 0xKKRRGGBB"))?;
    Voxel::try_from(bits).map_err(|error| error.to_string())
}

fn triple(value: &JsValue) -> Result<[JsValue; 3], String> {
    let items = value.dyn_ref::<Array>().filter(|array| array.length() == 3);
    let items = items.ok_or_else(|| format!("a place must be [x, y, z], not {}", shown(value)))?;
    Ok([0, 1, 2].map(|index| items.get(index)))
}

pub fn position(coordinates: [JsValue; 3]) -> Result<WorldPos, String> {
    position_of(numbers(coordinates)?)
}

pub fn bounds(from: &JsValue, to: &JsValue) -> Result<Bounds, String> {
    Ok(Bounds::new(place(from)?, place(to)?))
}

pub fn place(value: &JsValue) -> Result<WorldPos, String> {
    position(triple(value)?)
}

/// A whole number of either sign, no larger than a coordinate.
pub fn count(name: &str, value: &JsValue) -> Result<i32, String> {
    let count = i32::try_from(whole(name, number(name, value)?)?).ok();
    count
        .filter(|count| count.unsigned_abs() <= COORDINATE_MAX as u32)
        .ok_or_else(|| format!("{name} must be within ±{COORDINATE_MAX}, not {}", shown(value)))
}

pub fn radius(value: &JsValue) -> Result<u16, String> {
    u16::try_from(count("the radius", value)?)
        .map_err(|_| format!("the radius must be from 0 to 127, not {}", shown(value)))
}

pub fn axis(value: &JsValue) -> Result<Axis, String> {
    match value.as_string().as_deref() {
        Some("x") => Ok(Axis::X),
        Some("y") => Ok(Axis::Y),
        Some("z") => Ok(Axis::Z),
        _ => Err(format!(r#"an axis must be "x", "y" or "z", not {}"#, shown(value))),
    }
}

/// Refuses all but an object of these options, or nothing. A slip must not pass for the default.
pub fn check_options(value: &JsValue, known: &[&str]) -> Result<(), String> {
    let is_known = |key: JsValue| key.as_string().is_some_and(|key| known.contains(&&*key));
    let fits = |options: &Object| !options.is_array() && Object::keys(options).iter().all(is_known);
    match value.is_undefined() || value.dyn_ref().is_some_and(fits) {
        true => Ok(()),
        false => Err(format!("the options are {{ {} }}, not {}", known.join(", "), shown(value))),
    }
}

/// An option that is `true`, `false` or left out.
pub fn flag(options: &JsValue, name: &str) -> Result<bool, String> {
    let value = field(options, name);
    let flag = if value.is_undefined() { Some(false) } else { value.as_bool() };
    flag.ok_or_else(|| format!("{name} must be true or false, not {}", shown(&value)))
}

pub fn text(what: &str, value: &JsValue) -> Result<String, String> {
    value.as_string().ok_or_else(|| format!("{what} must be a string, not {}", shown(value)))
}

/// An id from the answer of the method `list`.
pub fn id(list: &str, value: &JsValue) -> Result<u64, String> {
    let id = value.as_string().and_then(|text| parse_id(&text));
    id.ok_or_else(|| format!("{} is not an id: take one from cairn.{list}()", shown(value)))
}

pub fn bytes(value: &JsValue) -> Result<Uint8Array, String> {
    if !value.has_type::<Uint8Array>() && !value.has_type::<ArrayBuffer>() {
        return Err("a file's content must be a Uint8Array or an ArrayBuffer".into());
    }
    Ok(value.dyn_ref().cloned().unwrap_or_else(|| Uint8Array::new(value)))
}

/// A place that need not be on the grid.
pub fn point(value: &JsValue) -> Result<DVec3, String> {
    let point = numbers(triple(value)?)?;
    position_of(point.map(f64::floor)).map(|_| point.into())
}

pub fn look(value: &JsValue) -> Result<Option<Look>, String> {
    if value.is_undefined() {
        return Ok(None);
    }
    let angle = |name| number(name, &field(value, name));
    let pitch_max = f64::from(PITCH_MAX);
    let (yaw, pitch) =
        (angle("yaw")? % std::f64::consts::TAU, angle("pitch")?.clamp(-pitch_max, pitch_max));
    Ok(Some(Look { yaw: yaw as f32, pitch: pitch as f32 }))
}

pub fn voxel(value: &JsValue) -> Result<Voxel, String> {
    voxel_of(number("a voxel", value)?)
}

pub fn writes(value: &JsValue) -> Result<Vec<(WorldPos, Voxel)>, String> {
    let is_list = value.is_array() || ArrayBuffer::is_view(value);
    let length = field(value, "length")
        .as_f64()
        .map(|length| length as u64)
        .filter(|length| is_list && length % 4 == 0);
    let count = length
        .ok_or("writes must be a flat list of numbers: x, y, z, voxel, x, y, z, voxel, …")?
        / 4;
    if count > ACTION_VOXELS_MAX {
        return Err(Error::TooLarge(count).to_string());
    }
    let numbers = match value.dyn_ref::<Array>() {
        Some(items) => items.iter().map(|item| item.as_f64().unwrap_or(f64::NAN)).collect(),
        None => Float64Array::new(value).to_vec(),
    };
    let write = |&[x, y, z, voxel]: &[f64; 4]| Ok((position_of([x, y, z])?, voxel_of(voxel)?));
    let writes = numbers.as_chunks().0.iter().map(write).enumerate();
    writes
        .map(|(index, write)| write.map_err(|cause: String| format!("write {index}: {cause}")))
        .collect()
}
