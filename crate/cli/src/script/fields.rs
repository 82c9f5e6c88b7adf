//! The ops, and which fields each takes.

use serde_json::{Map, Value};

use super::values::shown;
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
