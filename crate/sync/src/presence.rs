//! Who is here and where they stand. It is never logged or stored.

use cairn_world::COORDINATE_MAX;
use cairn_world::physics::Look;
use serde::{Deserialize, Serialize};

use crate::PlayerId;
use crate::limits::NAME_CHARS_MAX;

/// What a peer says of its own player. Nothing in it is verified.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// Tabs of one browser share this.
    pub player: PlayerId,
    /// When the peer came, by its wall clock. It numbers the tabs of one player.
    pub since_unix_ms: u64,
    /// What the player is called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// The middle of their soles.
    pub feet: [f64; 3],
    /// Where they look.
    pub look: Look,
    /// Whether they have yet to pick their place. Newcomers go beside those who have.
    pub is_arriving: bool,
}

impl Presence {
    /// Fit to be shown, or `None` if its numbers make no sense.
    pub(crate) fn cleaned(self) -> Option<Self> {
        let is_near = |coordinate: &f64| coordinate.abs() <= 2.0 * f64::from(COORDINATE_MAX);
        let is_sane = self.feet.iter().all(is_near)
            && self.look.yaw.is_finite()
            && self.look.pitch.is_finite();
        is_sane.then(|| Self {
            name: clean_name(&self.name),
            colour: self.colour & 0xff_ffff,
            ..self
        })
    }
}

/// A name on one line and within the limit, that cannot reorder the text around it.
pub fn clean_name(name: &str) -> String {
    let overrides_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spaced = name.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let kept = spaced.filter(|&c| !c.is_control() && !overrides_direction(c));
    kept.take(NAME_CHARS_MAX).collect::<String>().trim().to_owned()
}
