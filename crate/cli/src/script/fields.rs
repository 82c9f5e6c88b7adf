//! Checks a request's fields. Nothing is rounded or coerced: a slip gets an error that names it.

use cairn::Point;
use cairn_world::{Axis, COORDINATE_MAX, Voxel, WorldPos};
use serde_json::{Map, Value};

use crate::commands::failure::{Code, Failure};

/// Each op with its fields, in the order of the arguments of `window.cairn`. `?` marks one that
/// may be left out.
pub(super) const OPS: &[(&str, &str)] = &[
    ("get", "at"),
    ("set", "at voxel"),
    ("setMany", "writes"),
    ("fill", "from to voxel"),
    ("replace", "from to was voxel"),
    ("walls", "from to voxel"),
    ("line", "from to voxel"),
    ("sphere", "centre radius voxel"),
    ("cylinder", "base radius height voxel"),
    ("paint", "centre radius voxel"),
    ("stack", "from to axis count"),
    ("copy", "from to"),
    ("paste", "at"),
    ("rotate", ""),
    ("flip", "axis"),
    ("mirror", "axis? coordinate?"),
    ("undo", ""),
    ("redo", ""),
    ("importFile", "path at"),
    ("goTo", "position look?"),
    ("walkTo", "position"),
    ("say", "text"),
    ("chat", ""),
    ("players", ""),
    ("places", ""),
    ("savePlace", "name"),
    ("goToPlace", "name"),
    ("deletePlace", "name"),
    ("claims", ""),
    ("claim", "from to"),
    ("addGuest", "claim player"),
    ("removeGuest", "claim player"),
    ("releaseClaim", "claim"),
    ("link", "view?"),
    ("status", ""),
    ("on", "event"),
    ("delivered", ""),
    ("synced", ""),
    ("help", ""),
];

/// A request whose op is known, and which has that op's fields and no others.
pub(super) struct Fields {
    pub op: &'static str,
    given: Map<String, Value>,
}

/// A value as it was typed, cut short.
fn shown(value: &Value) -> String {
    value.to_string().chars().take(40).collect()
}

impl Fields {
    pub fn new(given: Map<String, Value>) -> Result<Self, Failure> {
        Self::check(given).map_err(|cause| Code::Usage.because(cause))
    }

    fn check(mut given: Map<String, Value>) -> Result<Self, String> {
        let name = given.remove("op").ok_or(r#""op" is missing: {"op":"help"} lists them"#)?;
        let &(op, wanted) = OPS.iter().find(|(op, _)| name == *op).ok_or_else(|| {
            format!(r#"there is no op {}: {{"op":"help"}} lists them"#, shown(&name))
        })?;
        let names = || wanted.split_whitespace().map(|name| name.trim_end_matches('?'));
        if let Some(extra) = given.keys().find(|key| names().all(|name| name != *key)) {
            let known = if wanted.is_empty() { "none".into() } else { wanted.replace(' ', ", ") };
            return Err(format!(
                "{op} has no field {}: it takes {known}",
                shown(&extra[..].into())
            ));
        }
        Ok(Self { op, given })
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.get(name).is_some_and(|value| !value.is_null())
    }

    /// Reads a field, whose name goes before any complaint.
    pub fn read<'a, T>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a Value) -> Result<T, String>,
    ) -> Result<T, Failure> {
        let missing = || Code::Usage.because(format!(r#"{} needs "{name}""#, self.op));
        let value = self.given.get(name).ok_or_else(missing)?;
        read(value).map_err(|cause| Code::Usage.because(format!(r#""{name}": {cause}"#)))
    }
}

fn expected(what: &str, value: &Value) -> String {
    format!("expected {what}, not {}", shown(value))
}

pub(super) fn number(value: &Value) -> Result<f64, String> {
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

fn point_of([x, y, z]: [&Value; 3]) -> Result<Point, String> {
    let at = WorldPos::checked(whole(x)?, whole(y)?, whole(z)?);
    at.map(|at| at.vector().into()).map_err(|error| error.to_string())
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

pub(super) fn id(value: &Value) -> Result<u64, String> {
    let id = value.as_str().and_then(|text| u64::from_str_radix(text, 16).ok());
    id.ok_or_else(|| expected("an id that claims or players gave", value))
}

pub(super) fn look(value: &Value) -> Result<cairn_world::physics::Look, String> {
    let angles = value["yaw"].as_f64().zip(value["pitch"].as_f64());
    let (yaw, pitch) = angles.ok_or_else(|| expected(r#"{"yaw":…,"pitch":…}"#, value))?;
    let pitch_max = std::f64::consts::FRAC_PI_2 - 0.001;
    let (yaw, pitch) = (yaw % std::f64::consts::TAU, pitch.clamp(-pitch_max, pitch_max));
    Ok(cairn_world::physics::Look { yaw: yaw as f32, pitch: pitch as f32 })
}
