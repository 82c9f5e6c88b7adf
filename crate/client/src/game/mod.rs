//! What the world worker does, apart from its clock, its ports and its store.
//!
//! [`Game`] only conducts. Each part owns its state, and is lent what it needs of the others:
//!
//! | Part | Owns |
//! | --- | --- |
//! | `walker` | The player's body, their keys, the cameras, and whom they follow |
//! | `arrival` | Whether a player who has just come is yet to be put beside a friend |
//! | `doorbell` | Which friends have been here lately |
//! | `persona` | The name and colour that the player goes by |
//! | `calls` | The calls that wait, and the `hand`, `bench`, executor and `transfers` that answer them, partly with code that comes `later` |
//! | `bulletin` | What the page was last told of chat, places and claims |
//! | `scenery` | What the renderer was last told, and the regions and far tiles to mesh |

mod arrival;
mod bench;
mod bulletin;
mod calls;
mod chase;
mod distance;
mod hand;
mod later;
mod lettering;
mod orbiter;
mod persona;
mod scenery;
mod sight;
mod transfers;
mod walker;

use cairn_room::{Attention, Participant, TimeOfDay, Viewing, views};
use cairn_sync::{Changed, Event, Link, Now, Peer, Player, Presence, Role, Stream, Transmit};

use self::arrival::Arrival;
use self::bulletin::Crier;
use self::calls::{Calls, Turn};
use self::distance::DistanceCode;
pub use self::later::{Later, MISSING};
use self::persona::Persona;
use self::scenery::Scenery;
use self::sight::Sight;
use self::walker::Walker;
use crate::messages::{Health, Input, Output, Place, Reply, Report, Rights, Setup};
use crate::scene::Scene;
use crate::sound::Doorbell;

/// Why a call failed, in words for the player.
type Failure = Box<dyn std::error::Error>;

/// One player in one world.
///
/// Each turn: [`handle`](Self::handle) the inputs, [`answer`](Self::answer) calls,
/// [`step`](Self::step), let the peer work,
/// [`publish`](Self::publish), and [`mesh`](Self::mesh) and [`survey`](Self::survey) while there is time.
pub struct Game {
    /// The player's part in the room. Its store is the caller's business.
    pub me: Participant,
    /// For the main thread. The caller takes them.
    pub outputs: Vec<Output>,
    since_unix_ms: u64,
    persona: Persona,
    /// Where the page was last told that the player is.
    told_place: Option<Place>,
    walker: Walker,
    arrival: Arrival,
    doorbell: Doorbell,
    calls: Calls,
    crier: Crier,
    scenery: Scenery,
    distance_code: Option<DistanceCode>,
}

impl Game {
    /// The peer for a game, to be loaded before [`Self::new`].
    pub fn peer(setup: &Setup, link: &Link, seed: [u8; 32]) -> Peer {
        Peer::new(setup.peer, link, &Player::new(setup.player_seed), seed)
    }

    /// Puts the player into a loaded world.
    pub fn new(setup: Setup, mut peer: Peer, now: Now) -> Self {
        if setup.is_creator {
            peer.declare_complete();
        }
        peer.take_changes();
        let mut me = Participant::new(peer, Attention::Building);
        Self {
            persona: Persona::new(setup.profile.clone(), false, &mut me, now),
            walker: Walker::new(setup.start, me.world(), now),
            arrival: Arrival::new(&setup, now),
            me,
            outputs: Vec::new(),
            since_unix_ms: setup.since_unix_ms,
            told_place: None,
            doorbell: Doorbell::default(),
            calls: Calls::new(setup.steps),
            crier: Crier::default(),
            scenery: Scenery::new(),
            distance_code: None,
        }
    }

    /// Takes one input.
    pub fn handle(&mut self, input: Input, now: Now) {
        match input {
            Input::Route(peer, Some(via)) => self.me.peer.handle_connected(peer, via, now),
            Input::Route(peer, None) => self.me.peer.handle_disconnected(peer),
            Input::Frame(peer, frame) => self.me.peer.handle_frame(peer, frame.into_vec()),
            Input::Frail(is_frail) => self.me.peer.set_frail(is_frail),
            Input::Controls(controls) => {
                // The time up to now belongs to the keys as they were.
                self.step(now);
                self.walker.set_controls(controls, self.calls.executor().shown(&self.me));
            }
            Input::ToggleFlight => self.walker.toggle_flight(),
            Input::Orbit(news) => self.walker.orbit(news, self.calls.executor().shown(&self.me)),
            Input::Lens(lens) => self.walker.set_lens(lens),
            Input::Visit(friend) => self.walker.visit(friend, &self.me.peer),
            Input::Follow(friend) => self.walker.follow(friend, self.me.world()),
            Input::ToggleBehind => self.walker.toggle_behind(),
            Input::Profile(profile) => {
                self.persona = Persona::new(profile, true, &mut self.me, now);
                self.crier.tell_again();
                // A report has the name that the others are shown, and one may be asked for next.
                self.publish(now);
            }
            Input::ShowEarlierChat => self.crier.show_earlier_chat(),
            Input::Hold(voxel) => self.calls.hold(voxel),
            Input::Remesh => {
                self.scenery = Scenery::new();
                self.calls.handle_remesh();
            }
            Input::StartAfresh => self.me.peer.declare_complete(),
            Input::Recover(receipt) => self.me.peer.recover(&receipt, now),
            Input::Cancel => self.calls.cancel(),
            Input::Prefetch => self.calls.prefetch(),
            Input::Call(id, call) => self.calls.push(id, call),
        }
    }

    /// Does a slice of the oldest call. Returns whether there was one to do.
    pub fn answer(&mut self, health: &Health, now: Now) -> bool {
        let reply = match self.calls.work(&mut self.me, &mut self.walker, now) {
            Turn::Idle => return false,
            Turn::Busy => None,
            Turn::Over(id, outcome) => Some((id, outcome)),
            Turn::Status(id) => Some((id, Ok(Reply::Report(self.report(health, now))))),
        };
        // Receipts and changes go first, so both are in hand when the caller hears "done".
        self.pass_on_news(now);
        self.outputs.extend(reply.map(|(id, outcome)| Output::Reply(id, outcome)));
        true
    }

    /// The encoded [`cairn_formats::Conversion`] that a call waits for, until [`Self::handle_converted`].
    pub fn poll_conversion(&mut self) -> Option<Vec<u8>> {
        self.calls.poll_conversion()
    }

    /// How far that has come, from 0 to 1.
    pub fn handle_converting(&mut self, part: f32) {
        self.calls.handle_converting(part);
    }

    /// What that came to.
    pub fn handle_converted(&mut self, outcome: Result<Vec<u8>, String>) {
        self.calls.handle_converted(outcome);
    }

    /// Whether to fetch the [`Later`] code now, for [`Self::handle_fetched`].
    pub fn poll_fetch(&mut self, now: Now) -> bool {
        self.calls.poll_fetch(now)
    }

    /// That code, unless it did not come.
    pub fn handle_fetched(&mut self, code: Option<Later>) {
        self.distance_code = code.map(|it| it.distance).or(self.distance_code);
        self.calls.handle_fetched(code);
    }

    /// The clipboard that the store has, to go with that code.
    pub fn handle_kept(&mut self, clipboard: &[u8]) {
        self.calls.handle_kept(clipboard);
    }

    /// Does a slice of the previews, ours and our friends'. Returns whether there was any.
    pub fn sketch(&mut self, now: Now) -> bool {
        self.calls.sketch(&mut self.me, &mut self.walker, self.scenery.untold(), now)
    }

    /// Does a slice of what nobody waits for. Returns whether there was any.
    pub fn rest(&mut self, now: Now) -> bool {
        self.calls.rest(&mut self.me, now)
    }

    /// Runs the physics steps that are due.
    pub fn step(&mut self, now: Now) {
        let executor = self.calls.executor();
        let world = (!executor.is_seeking()).then(|| executor.shown(&self.me));
        self.walker.step(
            world,
            self.me.peer.arrival(now),
            !self.me.peer.can_edit() || executor.viewing() != Viewing::Now,
            now,
        );
    }

    /// How long the next turn may wait, if no input comes.
    pub fn pause_ms(&self, now: Now) -> u64 {
        self.walker.pause_ms(now)
    }

    /// Tells the peers, the page and the renderer whatever has changed.
    pub fn publish(&mut self, now: Now) {
        self.arrival.work(&mut self.walker, &self.me, self.since_unix_ms, now);
        self.walker.track(&self.me.peer);
        self.persona.follow(&mut self.me, now);
        let shown = self.calls.executor().shown(&self.me);
        let sight = Sight::new(&self.walker, shown);
        let has_come = |&at: &_| !self.me.peer.arrival(now).lacks(cairn_world::Bounds::point(at));
        let (target, (tools, showing)) =
            (sight.target().filter(has_come), self.calls.tools(&sight));
        let (place, time) = (self.walker.place(), TimeOfDay::of(self.me.peer.document()));
        let view = self.walker.view(
            shown,
            target,
            (&tools, showing.ghost_shift),
            self.persona.shown().colour,
            time,
        );
        let presence = Presence {
            player: self.me.peer.player(),
            since_unix_ms: self.since_unix_ms,
            name: self.persona.shown().name.clone(),
            colour: self.persona.shown().colour,
            feet: place.feet.into(),
            look: place.look,
            is_arriving: self.arrival.is_newcomer(),
            is_following: self.walker.following().is_some(),
            pointing: cairn_sync::Pointing { target, selection: tools.frame.or(tools.selection) },
        };
        self.me.peer.set_presence(presence);
        self.me.peer.handle_tick(now);
        self.pass_on_news(now);
        let (us, since) = (self.me.peer.player(), self.since_unix_ms);
        let later = self.me.peer.others().filter(|(_, it)| it.since_unix_ms > since);
        let friends = later.map(|(_, it)| it.player).filter(|&player| player != us);
        let sounds = [
            self.doorbell.look(friends, now.ms),
            self.walker.poll_sound(),
            self.calls.poll_sound(),
        ];
        self.outputs.extend(sounds.into_iter().flatten().map(Output::Sound));
        self.outputs.extend(self.calls.poll_steps().map(Output::Steps));
        self.crier.publish(&mut self.me, &mut self.outputs, now);

        // A newcomer's place is not remembered: after a reload they still go to their friend.
        if !self.arrival.is_newcomer() && self.told_place.replace(place) != Some(place) {
            self.outputs.push(Output::Moved(place));
        }
        if let Some(view) = view {
            self.scenery.show_view(view);
            self.scenery.withhold(self.me.peer.arrival(now));
            self.scenery.show_signs(self.me.peer.document(), self.calls.executor().shown(&self.me));
            self.scenery.show_others(&self.me, self.crier.outlines(), &showing.outlines);
        }
    }

    /// Meshes one region. Returns whether there was one to mesh.
    pub fn mesh(&mut self) -> bool {
        let executor = self.calls.executor();
        !executor.is_seeking() && self.scenery.mesh(executor.shown(&self.me))
    }

    /// Does a little for far terrain. Returns whether there was anything to do.
    pub fn survey(&mut self, now: Now) -> bool {
        let executor = self.calls.executor();
        let code = self.distance_code.filter(|_| !executor.is_seeking());
        code.is_some_and(|code| self.scenery.survey(executor.shown(&self.me), code, now))
    }

    /// What the render worker has yet to be told.
    pub fn take_scenes(&mut self) -> Vec<Scene> {
        self.scenery.take_scenes()
    }

    /// How things stand.
    pub fn report(&mut self, health: &Health, now: Now) -> Box<Report> {
        let (sync, peer) = (self.me.status(now), &self.me.peer);
        let rights = Rights {
            can_edit: peer.can_edit(),
            can_chat: peer.may_write(Stream::Chat).is_ok(),
            can_read_chat: sync.role != Ok(Role::Viewer) || peer.roll().rules().read,
        };
        let sight = Sight::new(&self.walker, self.calls.executor().shown(&self.me));
        let (tools, showing) = self.calls.tools(&sight);
        Box::new(Report {
            sync,
            label: self.me.label().unwrap_or_else(|| self.persona.shown().name.clone()),
            adopted: self.persona.adopted(),
            is_partial: peer.arrival(now).is_partial(),
            rights,
            place: self.walker.place(),
            target: sight.target(),
            tools,
            viewing: self.calls.executor().viewing(),
            time: TimeOfDay::of(peer.document()),
            following: self.walker.following(),
            meshes_pending: self.scenery.pending() + usize::from(showing.is_pending),
            lacks_horizon: self.scenery.lacks_distance(),
            health: health.clone(),
        })
    }

    /// The part of [`Self::publish`] that an edit waits for: frames to send, and news of changes.
    pub fn pass_on_news(&mut self, now: Now) {
        while let Some(Transmit { to, is_reliable, frame }) = self.me.peer.poll_transmit(now) {
            self.outputs.push(Output::Transmit { to, is_reliable, frame: frame.into() });
        }
        self.outputs.extend(self.walker.poll_turned().map(Output::Turned));
        while let Some(event) = self.me.peer.poll_event() {
            self.outputs.push(match event {
                Event::Authored(receipt) => Output::Receipt(receipt.into()),
                Event::Judged(peer, admission) => Output::Judged(peer, admission),
                Event::Outlook(outlook) => Output::Outlook(outlook),
            });
        }
        self.scenery.invalidate(&self.calls.take_shown_changes(&self.me));
        for Changed { author, boxes } in self.me.peer.take_changes() {
            self.scenery.invalidate(&boxes);
            self.calls.invalidate(&boxes);
            let author = author.map(|id| views::Player::of(id, &self.me));
            self.outputs.push(Output::Changed(author, boxes));
        }
    }
}
