//! The name and colour that the player goes by: this browser's, or on a second device the first's.

use cairn_room::{Participant, PlayerName};
use cairn_sync::{Map, Now};

use crate::profile::Profile;

pub(super) struct Persona {
    own: Profile,
    /// Whether the player has set it during this visit.
    is_chosen: bool,
    shown: Profile,
    /// What that was worked out from: the roll, the document's names, and whether the world is here.
    sources: Option<(usize, u128, bool)>,
}

impl Persona {
    pub fn new(own: Profile, is_chosen: bool, me: &mut Participant, now: Now) -> Self {
        let mut persona = Self { shown: own.clone(), own, is_chosen, sources: None };
        persona.follow(me, now);
        persona
    }

    pub fn follow(&mut self, me: &mut Participant, now: Now) {
        let peer = &me.peer;
        let sources = Some((
            peer.roll().version(),
            peer.document().digest_of(Map::Players),
            peer.is_complete(),
        ));
        if std::mem::replace(&mut self.sources, sources) != sources {
            let set = if self.is_chosen {
                Participant::set_player_name
            } else {
                Participant::set_usual_name
            };
            let PlayerName { name, colour } = set(me, &self.own.name, self.own.colour, now);
            self.shown = Profile { name, colour };
        }
    }

    pub fn shown(&self) -> &Profile {
        &self.shown
    }

    pub fn adopted(&self) -> Option<Profile> {
        (self.shown != self.own).then(|| self.shown.clone())
    }
}
