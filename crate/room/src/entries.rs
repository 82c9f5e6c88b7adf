//! Gives types to the bytes of the room document.

use cairn_sync::{Change, Document, Map};
use cairn_world::decode_exactly;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value of one map, coded with postcard. Whatever else a key holds counts as deleted.
pub(crate) trait Entry: Serialize + DeserializeOwned {
    const MAP: Map;

    fn key(&self) -> u64;

    /// Fit to be used and shown, or `None` if it makes no sense.
    fn cleaned(self) -> Option<Self>;

    fn decode(bytes: &[u8]) -> Option<Self> {
        decode_exactly(bytes).ok()
    }

    fn read(entry: cairn_sync::Entry) -> Option<Self> {
        Self::decode(entry.value)?.cleaned().filter(|value| value.key() == entry.key)
    }

    fn get(document: &Document, key: u64) -> Option<Self> {
        Self::read(document.get(Self::MAP, key)?)
    }

    /// In the order in which they were last written.
    fn all(document: &Document) -> impl Iterator<Item = Self> {
        document.entries(Self::MAP).filter_map(Self::read)
    }

    /// Adds it, or replaces the one with its key.
    fn setting(&self) -> Change {
        let value = postcard::to_stdvec(self).expect("plain data serializes");
        Change { value, ..self.deleting() }
    }

    fn deleting(&self) -> Change {
        Change { map: Self::MAP, key: self.key(), value: Vec::new(), after: None }
    }
}

pub(crate) fn filled(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use cairn_sync::limits::{CHAT_CHARS_MAX, NAME_CHARS_MAX};
    use cairn_sync::{Link, Now, Peer, PeerId, Player, PlayerId};
    use cairn_world::physics::Look;
    use cairn_world::{Bounds, COORDINATE_MAX, Ground, WorldPos, WriterId};

    use super::*;
    use crate::accepted::{Accepted, Topic};
    use crate::limits::CLAIM_GUESTS_MAX;
    use crate::names::Signing;
    use crate::{ChatLine, Claim, ClaimId, NamedPlace, PlayerName};

    const NOW: Now = Now { ms: 0, unix_ms: 1_800_000_000_000 };
    const PLAYER: PlayerId = PlayerId(u64::MAX);

    /// What a peer reads after it has set an entry. Once that is deleted, it reads nothing.
    fn read_back<T: Entry>(entry: &T) -> Option<Vec<u8>> {
        let link = Link::new([7; 16], Ground::VOID);
        let mut peer = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
        peer.set(entry.setting(), NOW).unwrap();
        let read = T::get(peer.document(), entry.key());
        peer.set(entry.deleting(), NOW).unwrap();
        assert_eq!(T::all(peer.document()).count(), 0);
        read.map(|read| read.setting().value)
    }

    fn assert_is_kept(entry: &impl Entry) {
        assert_eq!(read_back(entry), Some(entry.setting().value));
    }

    fn line(text: &str) -> ChatLine {
        ChatLine { id: u64::MAX, player: PLAYER, unix_ms: u64::MAX, text: text.into() }
    }

    fn claim(bounds: Bounds) -> Claim {
        Claim {
            id: ClaimId(u64::MAX),
            bounds,
            owner: PLAYER,
            guests: vec![PLAYER; CLAIM_GUESTS_MAX],
            made: (u64::MAX, u64::MAX),
            former_guests: vec![(PLAYER, u64::MAX); CLAIM_GUESTS_MAX],
            room: [0; 4],
        }
    }

    #[test]
    fn the_largest_entry_of_each_kind_is_kept_until_it_is_deleted() {
        let name = "🪨".repeat(NAME_CHARS_MAX);
        assert_is_kept(&line(&"🌲".repeat(CHAT_CHARS_MAX)));
        assert_is_kept(&NamedPlace { name: name.clone(), feet: [0.5; 3], look: Look::default() });
        let name = PlayerName { name, colour: 0xff_ffff };
        assert_is_kept(&Signing {
            player: PLAYER,
            name,
            unix_ms: u64::MAX,
            since_unix_ms: u64::MAX,
        });
        let corner = WorldPos::new(COORDINATE_MAX, COORDINATE_MAX, COORDINATE_MAX);
        assert_is_kept(&claim(Bounds::point(corner)));
        let topic = Topic::Claim(ClaimId(u64::MAX));
        assert_is_kept(&Accepted { topic, writer: WriterId(u64::MAX), seq: u64::MAX });
    }

    #[test]
    fn entries_that_make_no_sense_are_cleaned_or_left_out() {
        let place = NamedPlace { name: "Void".into(), feet: [f64::NAN; 3], look: Look::default() };
        let everything =
            Bounds::new(WorldPos::new(i32::MIN, 0, 0), WorldPos::new(i32::MAX, i32::MAX, 9));
        assert_eq!([read_back(&place), read_back(&claim(everything))], [None, None]);
        assert_eq!(read_back(&line("a\n\u{202e}b\0")), Some(line("a b").setting().value));
    }
}
