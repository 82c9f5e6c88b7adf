//! Everyone who is here or has written, each with a name and a colour that tell them apart.
//!
//! Anyone may call themselves anything. Whoever had a name first keeps it, and the next Ada shows
//! as "Ada #3f2a", from her id. Every peer works out the same from the same room.

use std::collections::BTreeMap;

use cairn_sync::{BOT_MARK, Change, Map, Now, Peer, PeerId, PlayerId, Presence, id_text};
use litemap::LiteMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::PlayerName;
use crate::entries::Entry;
use crate::limits::SIGN_AGAIN_MS;
use crate::names::{COLOURS, Signing};

/// Two colours that differ by less, over all three channels, look the same.
const COLOUR_DISTANCE_MIN: u32 = 48;
/// Others of one name, and others who are here, whose colours a player's must differ from. More cannot be told apart by eye.
const NAMESAKES_MAX: usize = 32;

#[derive(Default)]
pub(crate) struct Roster {
    ours: Option<PlayerName>,
    /// What it was made from: the document's names, who is here, and the roll.
    sources: Option<(u128, u64, usize)>,
    /// Each player's own choice, and what is shown.
    players: LiteMap<PlayerId, (PlayerName, PlayerName)>,
    /// Whose each shown name is, by its [`likeness`].
    bearers: BTreeMap<String, PlayerId>,
    /// Those who are here more than once.
    in_tabs: Vec<PlayerId>,
}

/// What is left of a name without case, spaces and what cannot be seen.
fn likeness(name: &str) -> String {
    let is_blank =
        |c| matches!(c, ' ' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    name.to_lowercase().chars().filter(|&c| !is_blank(c)).collect()
}

fn are_alike(a: u32, b: u32) -> bool {
    let channels = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    channels.map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>() < COLOUR_DISTANCE_MIN
}

/// The colour that a player chose, or else the first that is unlike all `taken`.
fn free_colour(player: PlayerId, chosen: u32, taken: &[u32]) -> u32 {
    let usual = COLOURS.iter().cycle().skip(player.0 as u8 as usize).take(COLOURS.len());
    let random = (0..256).map(|seed| xxh3_64_with_seed(&player.0.to_le_bytes(), seed) as u32 >> 8);
    let mut colours = [chosen].into_iter().chain(usual.map(|&(_, colour)| colour)).chain(random);
    colours.find(|&colour| !taken.iter().any(|&other| are_alike(colour, other))).unwrap_or(chosen)
}

impl Roster {
    /// Returns whether that is a change.
    pub fn set_ours(&mut self, name: Option<PlayerName>) -> bool {
        let is_new = self.ours != name;
        if is_new {
            (self.ours, self.sources) = (name, None);
        }
        is_new
    }

    /// What puts our name in the document, unless it is there and recent.
    pub fn signing(&self, peer: &Peer, now: Now) -> Option<Change> {
        let (player, name) = (peer.player(), self.ours.clone()?);
        let known = Signing::get(peer.document(), player.0);
        let is_recent = |known: &Signing| known.unix_ms.abs_diff(now.unix_ms) < SIGN_AGAIN_MS;
        if known.as_ref().is_some_and(|known| known.name == name && is_recent(known)) {
            return None;
        }
        let same = known.filter(|known| likeness(&known.name.name) == likeness(&name.name));
        let since_unix_ms = same.map_or(now.unix_ms, |known| known.since_unix_ms);
        Some(Signing { player, name, unix_ms: now.unix_ms, since_unix_ms }.setting())
    }

    /// The same for another, who has only stood here, and so would be nameless once they left.
    pub fn introducing(&self, player: PlayerId, peer: &Peer, now: Now) -> Option<Change> {
        let (name, unix_ms) = (self.players.get(&player)?.0.clone(), now.unix_ms);
        let is_new = Signing::get(peer.document(), player.0).is_none();
        is_new.then(|| Signing { player, name, unix_ms, since_unix_ms: unix_ms }.setting())
    }

    pub fn shown(&self, player: PlayerId) -> Option<&PlayerName> {
        self.players.get(&player).map(|(_, shown)| shown)
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.players.keys().copied()
    }

    /// How a peer that is here appears. A player's second and later tabs get a number.
    pub fn label(&self, id: PeerId, of: &Presence, peer: &Peer) -> PlayerName {
        let PlayerName { name, colour } = match self.players.get(&of.player) {
            Some((chosen, shown)) if (&chosen.name, chosen.colour) == (&of.name, of.colour) => {
                shown.clone()
            }
            _ => PlayerName { name: self.free_name(of.player, &of.name), colour: of.colour },
        };
        let is_current = self.sources.is_some_and(|(_, here, _)| here == peer.presence_version());
        if is_current && !self.in_tabs.contains(&of.player) {
            return PlayerName { name, colour };
        }
        let everyone = peer.others().chain(peer.presence().map(|ours| (peer.id(), ours)));
        let is_earlier_tab = |(other, tab): &(PeerId, &Presence)| {
            tab.player == of.player && (tab.since_unix_ms, *other) < (of.since_unix_ms, id)
        };
        match everyone.filter(is_earlier_tab).count() {
            0 => PlayerName { name, colour },
            earlier => PlayerName { name: format!("{name} {}", earlier + 1), colour },
        }
    }

    pub fn refresh(&mut self, peer: &Peer) {
        let sources = Some((
            peer.document().digest_of(Map::Players),
            peer.presence_version(),
            peer.roll().version(),
        ));
        if std::mem::replace(&mut self.sources, sources) == sources {
            return;
        }
        let here: Vec<&Presence> = peer.others().map(|(_, it)| it).chain(peer.presence()).collect();
        let (mut colours_here, mut namesakes) = (Vec::new(), BTreeMap::<_, Vec<u32>>::new());
        (self.players, self.bearers, self.in_tabs) = Default::default();
        let mut players = Vec::new();
        for (player, chosen) in self.by_seniority(peer, &here) {
            let tabs = here.iter().filter(|presence| presence.player == player).count();
            let is_here = tabs > 0;
            self.in_tabs.extend((tabs > 1).then_some(player));
            let namesakes = namesakes.entry(likeness(&chosen.name)).or_default();
            let taken = [&namesakes[..], if is_here { &colours_here } else { &[] }].concat();
            let colour = free_colour(player, chosen.colour, &taken);
            namesakes.extend((namesakes.len() < NAMESAKES_MAX).then_some(colour));
            colours_here.extend((is_here && colours_here.len() < NAMESAKES_MAX).then_some(colour));

            let name = self.free_name(player, &chosen.name);
            self.bearers.insert(likeness(&name), player);
            players.push((player, (chosen, PlayerName { name, colour })));
        }
        tiny_sort::stable::sort_by_key(&mut players, |(player, _)| *player);
        self.players = LiteMap::from_sorted_store_unchecked(players);
    }

    /// A presence can give any time, so those who have signed their names come first.
    fn by_seniority(&self, peer: &Peer, here: &[&Presence]) -> Vec<(PlayerId, PlayerName)> {
        let mut players: LiteMap<_, _> = LiteMap::new();
        for presence in here {
            let name = PlayerName::cleaned(&presence.name, presence.colour);
            let entry = name.map(|name| ((true, presence.since_unix_ms), name));
            if let Some(entry) = entry
                && players.get(&presence.player).is_none_or(|(known, _)| entry.0 < *known)
            {
                players.insert(presence.player, entry);
            }
        }
        for Signing { player, name, since_unix_ms, .. } in Signing::all(peer.document()) {
            // Who a device was before is nobody now.
            if peer.roll().player_of(player) == player {
                players.insert(player, ((false, since_unix_ms), name));
            }
        }
        if let Some(ours) = &self.ours {
            let known = players.get(&peer.player()).filter(|(_, known)| known.name == ours.name);
            let rank = known.map_or((true, u64::MAX), |(rank, _)| *rank);
            players.insert(peer.player(), (rank, ours.clone()));
        }
        let mut players: Vec<_> = players.into_iter().collect();
        tiny_sort::stable::sort_by_key(&mut players, |(_, (rank, _))| *rank);
        players.into_iter().map(|(player, (_, name))| (player, name)).collect()
    }

    /// The name, with as much of the player's id as it takes for nobody else to bear it.
    fn free_name(&self, player: PlayerId, name: &str) -> String {
        let (stem, mark) = name.strip_suffix(BOT_MARK).map_or((name, ""), |stem| (stem, BOT_MARK));
        let tagged = |digits| format!("{stem} #{}{mark}", &id_text(player.0)[..digits]);
        let is_free =
            |name: &String| self.bearers.get(&likeness(name)).is_none_or(|it| *it == player);
        let mut names = [name.to_owned()].into_iter().chain((4..16).map(tagged));
        names.find(is_free).unwrap_or_else(|| tagged(16))
    }
}
