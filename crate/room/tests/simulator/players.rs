//! What the players do, and what each must see at once.

use std::collections::BTreeMap;

use cairn_room::commands::Command;
use cairn_room::{EditError, NamedPlace, history};
use cairn_sync::{Now, WriteError};
use cairn_world::physics::Look;
use cairn_world::{Bounds, Cell, Kind, Original, Voxel, World, WorldPos};

use crate::ledger::Ledger;
use crate::support::{self, BLUE, Builder, RED, Random, Room};

/// Most edits fall this near to the origin, where eight regions meet, so that they collide.
const ARENA: u64 = 5;
const FAR: u64 = 400;

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Set,
    Fill,
    Scatter,
    /// An operation of more than a frame, which later and smaller ones overtake.
    Import,
    Undo,
    Redo,
    Revert,
    Restore,
    BringBack,
    Say,
    Rename,
    /// A place or a claim.
    Mark,
    /// Enough for a snapshot of several pages.
    Found,
}

impl Move {
    pub const ODDS: [(Self, usize); 12] = [
        (Self::Set, 80),
        (Self::Fill, 40),
        (Self::Scatter, 24),
        (Self::Import, 1),
        (Self::Undo, 16),
        (Self::Redo, 8),
        (Self::Revert, 4),
        (Self::Restore, 4),
        (Self::BringBack, 4),
        (Self::Say, 7),
        (Self::Rename, 6),
        (Self::Mark, 6),
    ];

    pub fn draw(random: &mut Random) -> Self {
        let mut left = random.below(Self::ODDS.iter().map(|(_, odds)| odds).sum());
        let is_drawn =
            |&(_, odds): &(_, usize)| left.checked_sub(odds).map(|it| left = it).is_none();
        Self::ODDS.into_iter().find(is_drawn).unwrap().0
    }
}

/// For each place, what an action wrote and what it replaced.
type Step = Vec<(WorldPos, Original, Original)>;

/// One run of a tab, with its own idea of what undo and redo should do.
#[derive(Clone, Default)]
pub struct Player {
    done: Vec<Step>,
    undone: Vec<Step>,
}

fn place(random: &mut Random, reach: u64) -> WorldPos {
    let [x, y, z] = [(); 3].map(|()| random.within(0..2 * reach) as i32 - reach as i32);
    WorldPos::new(x, y, z)
}

fn voxel(random: &mut Random) -> Voxel {
    random.pick(&[Voxel::AIR, Voxel::AIR, Voxel::GROUND, RED, BLUE, Voxel::new(Kind::Glowing, 1)])
}

fn original(world: &World, at: WorldPos) -> Original {
    world.cell(at).unwrap_or(Cell::UNWRITTEN).original()
}

/// What it writes, for the moves that need no history.
fn draw_writes(kind: Move, random: &mut Random) -> Option<(Command, Vec<(WorldPos, Voxel)>)> {
    let (reach, count) = match kind {
        Move::Set => (ARENA, 1),
        Move::Scatter => (random.pick(&[ARENA, ARENA, FAR]), 12),
        Move::Found => (FAR, 150),
        Move::Fill => {
            let (bounds, voxel) =
                (Bounds::new(place(random, ARENA), place(random, ARENA)), voxel(random));
            return Some((
                support::fill(bounds, voxel),
                bounds.voxels().map(|at| (at, voxel)).collect(),
            ));
        }
        Move::Import => {
            let places = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(15, 19, 15)).voxels();
            let writes: Vec<_> = places.map(|at| (at, random.colour())).collect();
            return Some((Command::SetMany { writes: writes.clone() }, writes));
        }
        _ => return None,
    };
    let writes: Vec<_> = (0..count).map(|_| (place(random, reach), voxel(random))).collect();
    Some((Command::SetMany { writes: writes.clone() }, writes))
}

/// Few names and boxes, so that they collide. Claims lie where nobody builds.
fn mark(me: &mut Builder, random: &mut Random, now: Now) -> Result<(), EditError> {
    let number = random.below(4);
    let (name, plot) = (format!("Name {number}"), WorldPos::new(number as i32, 2 * FAR as i32, 0));
    match random.below(4) {
        0 => me.save_place(NamedPlace { name, feet: [0.0; 3], look: Look::default() }, now),
        1 => me.delete_place(&name, now),
        2 => me.claim(Bounds::point(plot), now).map(drop),
        _ => me.claims().first().map_or(Ok(()), |claim| me.release(claim.id, now)),
    }
}

/// Takes back all that someone has done, so that none of it shows unless it is folded.
fn revert(
    me: &mut Builder,
    ledger: &Ledger,
    random: &mut Random,
    now: Now,
) -> Result<(), EditError> {
    let deeds = &ledger.model.deeds;
    let player = deeds[random.below(deeds.len())].player;
    let actions = history::actions_of(&me.peer, player, 0);
    match me.revert(player, 0, now) {
        Err(EditError::NothingByThem) if actions.is_empty() => {}
        outcome => drop(outcome?),
    }
    if me.peer.history_checkpoint().extent().is_none() {
        let shows = |at| actions.contains(&original(me.world(), at).origin);
        assert_eq!(ledger.model.places().find(|&at| shows(at)), None, "a revert has left work");
    }
    Ok(())
}

fn restore(me: &mut Builder, random: &mut Random, now: Now) -> Result<(), EditError> {
    let steps: Vec<_> = (1..=history::deeds(&me.peer).count() as u32).chain([0]).collect();
    me.restore(Bounds::new(place(random, ARENA), place(random, ARENA)), random.pick(&steps), now)
}

impl Player {
    /// Returns what is to be tallied.
    pub fn play(&mut self, kind: Move, room: &mut Room, tab: usize, ledger: &mut Ledger) -> String {
        let (before, first) = (room.peer(tab).world().clone(), ledger.model.deeds.len());
        let (mut random, text) = (Random(room.random.number()), format!("Text {first}"));
        let drawn = draw_writes(kind, &mut random);
        let outcome = room.write(tab, |me, now| match (kind, &drawn) {
            (_, Some((action, _))) => me.act(action.clone(), now).map(drop),
            (Move::Undo, _) => me.act(support::UNDO, now).map(drop),
            (Move::Redo, _) => me.act(support::REDO, now).map(drop),
            (Move::Say, _) => me.say(&text, now),
            (Move::Rename, _) => me.rename(&text, now),
            (Move::Mark, _) => mark(me, &mut random, now).or(Ok(())),
            (Move::BringBack, _) => match me.watch().covered().first() {
                Some(covered) => me.bring_back(covered.by, now).map(drop),
                None => Ok(()),
            },
            _ if history::check(&me.peer, now).is_err() => Ok(()),
            (Move::Revert, _) => revert(me, ledger, &mut random, now),
            _ => restore(me, &mut random, now),
        });
        room.tabs[tab].next_turn_ms = 0;
        ledger.enter(room, tab, &before, Some(text));

        let (world, deeds) = (room.peer(tab).world(), &ledger.model.deeds[first..]);
        let writes = deeds.iter().flat_map(|deed| &deed.writes);
        let written: BTreeMap<_, _> = writes.map(|&(at, ..)| (at, original(world, at))).collect();
        match (outcome, drawn) {
            (Err(EditError::Write(WriteError::Full(_))), _) => {
                assert!(written.is_empty(), "an action that was refused has written");
                return "Refused".into();
            }
            (Err(EditError::NotArrived), _) => {
                assert!(written.is_empty(), "an action has written where nothing had come");
                return "Idled".into();
            }
            (Err(error), _) => panic!("{kind:?} has failed: {error}"),
            (Ok(()), Some((_, expected))) => {
                let shown = written.iter().map(|(&at, it)| (at, it.voxel));
                assert!(shown.eq(BTreeMap::from_iter(expected)), "an edit does not show at once");
            }
            (Ok(()), None) => {}
        }
        match kind {
            Move::Undo => reverse(&mut self.done, &mut self.undone, &before, world),
            Move::Redo => reverse(&mut self.undone, &mut self.done, &before, world),
            _ if written.is_empty() => {}
            _ => {
                let step = written.into_iter().map(|(at, it)| (at, it, original(&before, at)));
                self.done.push(step.collect());
                self.undone.clear();
            }
        }
        if deeds.is_empty() { "Idled".into() } else { format!("{kind:?}") }
    }
}

/// Where a step's write still shows, what it replaced comes back. All else stays.
fn reverse(from: &mut Vec<Step>, to: &mut Vec<Step>, before: &World, after: &World) {
    let Some(step) = from.pop() else { return };
    for &(at, wrote, replaced) in &step {
        let expected = if original(before, at) == wrote { replaced } else { original(before, at) };
        assert_eq!(original(after, at).voxel, expected.voxel, "undo or redo is wrong at {at:?}");
    }
    to.push(step.into_iter().map(|(at, wrote, replaced)| (at, replaced, wrote)).collect());
}
