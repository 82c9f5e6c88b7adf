//! What a peer says of itself, for others to choose their neighbours by.

use serde::{Deserialize, Serialize};

/// It is taken on trust, since all that a lie can win is to be asked sooner or later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub is_viewer: bool,
    pub is_keeper: bool,
    /// A phone or a hidden tab.
    pub is_frail: bool,
    pub is_in_crowd: bool,
}
