//! What the world should be, worked out with none of the product's merge, log or store.
//!
//! It lists every write ever made to each place, with the real time at which it was made.

use std::collections::{BTreeMap, BTreeSet};

use cairn_sync::limits::CLOCK_LEAD_MS_MAX;
use cairn_sync::{Map, OperationId, Peer, PlayerId, Stream};
use cairn_world::{Voxel, World, WorldPos};

use crate::support::STEP_MS;

/// Time, writer and voxel. The greatest wins.
pub type Write = (u64, u64, u32);

pub fn read(world: &World, at: WorldPos) -> Option<Write> {
    world.cell(at).map(|cell| (cell.stamp.time, cell.stamp.writer.0, cell.voxel.bits()))
}

/// What must become of an operation. It is settled once the faults have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Somebody has it, and so everybody must get it.
    Kept,
    /// Nobody was told that it was safe, or its store was destroyed, and there is no trace of it.
    Gone,
    /// Only a part of it is left, or its effect.
    Doubtful,
}

/// One operation.
pub struct Deed {
    pub id: OperationId,
    pub player: PlayerId,
    pub real_ms: u64,
    pub is_clock_right: bool,
    /// Each with what its author saw there before.
    pub writes: Vec<(WorldPos, Write, Option<Write>)>,
    /// What it set in the room document: a map, a key and a time.
    pub entry: Option<(Map, u64, u64)>,
    /// The line of chat, or the name of the world.
    pub text: Option<String>,
    /// The tab whose running peer made or recovered it.
    pub holder: Option<usize>,
    /// The tab that has its receipt.
    pub receipt: Option<usize>,
    /// The store in which its author was told that it was saved, or delivered.
    pub saved: Option<usize>,
    /// Of a bot's: whether any store has ever had it.
    pub was_stored: bool,
    pub fate: Fate,
}

impl Deed {
    pub fn is_promised(&self) -> bool {
        self.holder.or(self.saved).is_some()
    }

    fn must_survive(&self) -> bool {
        self.is_promised() || self.fate == Fate::Kept
    }

    /// Panics unless each of its writes is in `world`, or has been beaten there.
    pub fn assert_is_in(&self, world: &World, why: &str) {
        for &(at, write, _) in &self.writes {
            assert!(read(world, at) >= Some(write), "{why}: {write:?} is missing at {at:?}");
        }
    }

    pub fn shows_in(&self, peer: &Peer) -> bool {
        let is_set =
            |(map, key, time)| peer.document().get(map, key).is_some_and(|it| it.time == time);
        self.entry.is_some_and(is_set)
            || self.writes.iter().any(|&(at, write, _)| read(peer.world(), at) == Some(write))
    }
}

#[derive(Clone, Copy)]
struct Written {
    write: Write,
    deed: usize,
    /// By a wrong clock, or over a write that was: its time tells nothing.
    is_misdated: bool,
}

#[derive(Default)]
pub struct Model {
    pub deeds: Vec<Deed>,
    places: BTreeMap<WorldPos, Vec<Written>>,
}

impl Model {
    pub fn add(&mut self, deed: Deed) {
        for &(at, write, before) in &deed.writes {
            let all = self.places.entry(at).or_default();
            let is_over_misdated = all.iter().any(|it| it.is_misdated && Some(it.write) == before);
            let is_misdated = !deed.is_clock_right || is_over_misdated;
            all.push(Written { write, deed: self.deeds.len(), is_misdated });
        }
        self.deeds.push(deed);
    }

    pub fn places(&self) -> impl Iterator<Item = WorldPos> {
        self.places.keys().copied()
    }

    /// Whether exactly one world and one history are right.
    pub fn is_exact(&self) -> bool {
        self.deeds.iter().all(|deed| deed.fate != Fate::Doubtful)
    }

    /// With nothing in doubt, it allows one write at each place.
    pub fn assert_matches(&self, world: &World, built: u64, who: &str) {
        let mut solid = 0;
        for (&at, all) in &self.places {
            let found = read(world, at);
            let least = self.surviving(all).map(|it| it.write).max();
            let may_show =
                |it: &Written| Some(it.write) == found && self.deeds[it.deed].fate != Fate::Gone;
            let is_allowed = found >= least && (found.is_none() || all.iter().any(may_show));
            assert!(is_allowed, "{who} has {found:?} at {at:?}, not {least:?}");
            solid += u64::from(found.is_some_and(|(.., voxel)| (1..=3).contains(&(voxel >> 24))));
        }
        assert_eq!(built, solid, "{who} has voxels that nobody built");
    }

    /// This goes by real time alone, whatever the stamps say.
    pub fn assert_later_work_wins(&self, world: &World) {
        // A right clock follows a wrong one that is only a little ahead.
        let are_all_right = self.deeds.iter().all(|deed| deed.is_clock_right);
        let margin_ms = if are_all_right { STEP_MS } else { CLOCK_LEAD_MS_MAX };
        for (&at, all) in &self.places {
            let is_shown = |it: &&Written| Some(it.write) == read(world, at) && !it.is_misdated;
            let Some(shown) = all.iter().find(is_shown) else { continue };
            for later in self.surviving(all).map(|it| &self.deeds[it.deed]) {
                let lead_ms = later.real_ms.saturating_sub(self.deeds[shown.deed].real_ms);
                assert!(
                    !later.is_clock_right || lead_ms <= margin_ms,
                    "later work has lost: at {at:?}, to what was done {lead_ms} ms before it"
                );
            }
        }
    }

    /// Those who have plainly covered a player's work unseen, and all who may have.
    pub fn coverers(&self, player: PlayerId, world: &World) -> [BTreeSet<PlayerId>; 2] {
        let [mut plain, mut possible] = [BTreeSet::new(), BTreeSet::new()];
        for (&at, all) in &self.places {
            let mut all: Vec<&Written> = self.surviving(all).collect();
            all.sort_by_key(|it| std::cmp::Reverse(it.write));
            let is_theirs = |it: &&Written| self.deeds[it.deed].player == player;
            let Some(index @ 1..) = all.iter().position(is_theirs) else { continue };
            let (cover, work) = (&self.deeds[all[index - 1].deed], all[index].write);
            let saw = || cover.writes.iter().filter_map(|&(at, _, before)| Some((at, before?)));
            if saw().any(|seen| seen == (at, work)) {
                continue;
            }
            possible.insert(cover.player);
            let look = |index: usize| {
                let voxel = all.get(index).map(|it| Voxel::try_from(it.write.2));
                world.shown_as(at, voxel.map_or(Voxel::GROUND, Result::unwrap))
            };
            let is_work = look(index) != look(0) && look(index) != look(index + 1);
            let is_first = !all[index + 1..].iter().any(is_theirs);
            if is_work && is_first && saw().all(|(_, it)| it.1 != work.1 || it.0 < work.0) {
                plain.insert(cover.player);
            }
        }
        [plain, possible]
    }

    pub fn assert_allows_chat(&self, mut chat: Vec<String>) {
        for deed in self.deeds.iter().filter(|deed| deed.id.source.stream == Stream::Chat) {
            match chat.iter().position(|text| Some(text) == deed.text.as_ref()) {
                Some(index) if deed.fate != Fate::Gone => drop(chat.remove(index)),
                _ => assert!(!deed.must_survive(), "{:?} is lost", deed.text),
            }
        }
        assert!(chat.is_empty(), "nobody said {chat:?}");
    }

    /// Each key of the document holds what was set last.
    pub fn assert_has_entries(&self, peer: &Peer) {
        for deed in self.deeds.iter().filter(|deed| deed.must_survive()) {
            let Some((map, key, time)) = deed.entry.filter(|it| it.0 != Map::Chat) else {
                continue;
            };
            let found = peer.document().get(map, key).map(|entry| entry.time);
            assert!(found >= Some(time), "an entry of {map:?} is lost");
        }
        let (name, about) = (peer.document().name(), peer.document().get(Map::About, 0));
        let named = about.map(|about| (Map::About, 0, about.time));
        let is_its = |deed: &Deed| deed.entry == named && deed.text == name;
        assert!(name.is_none() || self.deeds.iter().any(is_its), "nobody said {name:?}");
    }

    /// Repair would hide a vector that ran ahead, so this is checked while the faults go on.
    pub fn assert_vector_is_true(&self, peer: &Peer) {
        for deed in self.deeds.iter().filter(|it| peer.seq_reached(it.id.source) >= it.id.seq) {
            deed.assert_is_in(peer.world(), "a vector is ahead of its data");
        }
    }

    /// Whether a viewer, which cannot pass on all that it has, lacks nothing of an editor's.
    pub fn is_within(&self, editor: &World, viewer: &World) -> bool {
        self.places().all(|at| read(editor, at) <= read(viewer, at))
    }

    fn surviving<'a>(&self, all: &'a [Written]) -> impl Iterator<Item = &'a Written> {
        all.iter().filter(|it| self.deeds[it.deed].must_survive())
    }
}
