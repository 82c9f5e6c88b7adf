//! Rooms in which not everyone is connected to everyone. See `docs/contributors/crowds.md`.

pub(crate) mod outlook;
pub(crate) mod trees;
