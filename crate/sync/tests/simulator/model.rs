//! What the world should be, worked out with none of the product's merge, log or store.
//!
//! It lists every write ever made to each place, in plain numbers. An edit whose only known
//! copies were destroyed may or may not have reached someone, so either outcome is allowed.

use std::collections::BTreeMap;

use cairn_sync::Peer;
use cairn_world::{World, WorldPos, WriterId};

/// Lamport time, writer and voxel. The greatest wins.
type Write = (u64, u64, u32);

pub struct Action {
    /// Empty for a change to the room document.
    writes: Vec<(WorldPos, Write)>,
    name: Option<String>,
    said: Option<String>,
    /// Its writer, with the `seq` of its last operation.
    operation: Option<(WriterId, u64)>,
    /// The tab whose running peer made or recovered it.
    pub holder: Option<usize>,
    /// The tab that has its receipt.
    pub receipt: Option<usize>,
    /// The store in which it was reported as saved.
    pub saved: Option<usize>,
}

impl Action {
    fn must_survive(&self) -> bool {
        self.holder.or(self.saved).is_some()
    }

    /// Panics unless each of its writes is in `world`, or has been beaten there.
    pub fn assert_is_in(&self, world: &World, why: &str) {
        for &(at, write) in &self.writes {
            assert!(read(world, at) >= Some(write), "{why}: {write:?} is missing at {at:?}");
        }
    }
}

#[derive(Default)]
pub struct Model {
    pub actions: Vec<Action>,
    /// Each write with the number of its action.
    places: BTreeMap<WorldPos, Vec<(Write, usize)>>,
}

fn read(world: &World, at: WorldPos) -> Option<Write> {
    world.cell(at).map(|cell| (cell.stamp.time, cell.stamp.writer.0, cell.voxel.bits()))
}

impl Model {
    /// Notes an edit that `author` has just made. Only its stamp is taken from the product.
    pub fn edit(&mut self, tab: usize, author: &World, seq: u64, voxels: &[(WorldPos, u32)]) {
        let (time, writer, _) = read(author, voxels[0].0).expect("an edit shows at once");
        let last_to_each_place: BTreeMap<_, _> = voxels.iter().copied().collect();
        let mut writes = Vec::new();
        for (at, voxel) in last_to_each_place {
            let write = (time, writer, voxel);
            assert_eq!(read(author, at), Some(write), "an edit does not show at once at {at:?}");
            self.places.entry(at).or_default().push((write, self.actions.len()));
            writes.push((at, write));
        }
        let operation = Some((WriterId(writer), seq));
        self.actions.push(Action { writes, operation, ..Self::action_of(tab) });
    }

    pub fn rename(&mut self, tab: usize, name: String) {
        self.actions.push(Action { name: Some(name), ..Self::action_of(tab) });
    }

    pub fn write_in_document(&mut self, tab: usize, said: Option<String>) {
        self.actions.push(Action { said, ..Self::action_of(tab) });
    }

    fn action_of(tab: usize) -> Action {
        let (holder, receipt) = (Some(tab), Some(tab));
        Action {
            writes: Vec::new(),
            name: None,
            said: None,
            operation: None,
            holder,
            receipt,
            saved: None,
        }
    }

    /// Whether exactly one world is right.
    pub fn is_certain(&self) -> bool {
        self.actions.iter().all(Action::must_survive)
    }

    pub fn assert_matches(&self, world: &World, built: u64, who: &str) {
        let mut solid = 0;
        for (&at, writes) in &self.places {
            let found = read(world, at);
            let sure = writes.iter().filter(|&&(_, action)| self.actions[action].must_survive());
            let least = sure.map(|&(write, _)| write).max();
            let was_written = found.is_none_or(|found| writes.iter().any(|&(w, _)| w == found));
            assert!(was_written && found >= least, "{who} has {found:?} at {at:?}, not {least:?}");
            solid += u64::from(found.is_some_and(|(.., voxel)| (1..=3).contains(&(voxel >> 24))));
        }
        assert_eq!(built, solid, "{who} has voxels that nobody built");
    }

    /// No run says enough for a line to fall off.
    pub fn assert_allows_chat(&self, peer: &Peer) {
        let mut chat: Vec<String> = peer.chat().into_iter().map(|line| line.text).collect();
        for action in &self.actions {
            let Some(said) = &action.said else { continue };
            match chat.iter().position(|text| text == said) {
                Some(index) => drop(chat.remove(index)),
                None => assert!(!action.must_survive(), "{said:?} is lost"),
            }
        }
        assert!(chat.is_empty(), "nobody said {chat:?}");
    }

    /// Any of several concurrent names may win.
    pub fn assert_allows_name(&self, name: Option<&String>) {
        let mut given = self.actions.iter().filter_map(|action| action.name.as_ref());
        match name {
            Some(name) => assert!(given.any(|given| given == name), "nobody said {name:?}"),
            None => assert!(!self.is_certain() || given.next().is_none(), "the name is lost"),
        }
    }

    /// Repair would hide a vector that ran ahead, so this is checked while the faults go on.
    pub fn assert_vector_is_true(&self, peer: &Peer) {
        for action in &self.actions {
            if action.operation.is_some_and(|(writer, seq)| peer.seq_reached(writer) >= seq) {
                action.assert_is_in(peer.world(), "a vector is ahead of its data");
            }
        }
    }

    /// Whether a viewer, which cannot pass on all that it has, lacks nothing of an editor's.
    pub fn is_within(&self, editor: &World, viewer: &World) -> bool {
        self.places.keys().all(|&at| read(editor, at) <= read(viewer, at))
    }
}
