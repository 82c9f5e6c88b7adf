//! The orbit camera, which needs no pointer lock.

use serde::{Deserialize, Serialize};

/// What the page tells the world worker about the orbit camera.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Orbit {}
