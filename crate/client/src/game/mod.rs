//! What the world worker does, apart from its clock, its ports and its store.

mod aim;
mod arrival;
mod calls;
mod files;
mod ghost;
mod hand;
mod motion;
mod orbiter;
mod past;
mod room;
mod show;
mod transfer;
mod workshop;

use cairn_room::{Attention, Participant, Workshop};
use cairn_sync::{Event, Link, Now, Peer, Player, PlayerId, Pointing, Presence, Transmit};
use cairn_world::physics::{Body, Controls, Look};

use self::arrival::Arrival;
use self::calls::Calls;
use self::hand::Hand;
use self::orbiter::Orbiter;
use self::past::Past;
use self::room::Room;
use self::show::Shown;
use self::transfer::Transfers;
use crate::messages::{Health, Input, Output, Place, Report, Setup, Start, ToolState};
use crate::profile::Profile;
use crate::scene::{Lens, Scene};
use crate::terrain::Terrain;

/// Why a call failed, in words for the player.
type Failure = Box<dyn std::error::Error>;

/// One player in one world.
///
/// Each turn: [`handle`](Self::handle) the inputs, [`answer`](Self::answer) calls,
/// [`step`](Self::step), let the peer work,
/// [`publish`](Self::publish), and [`mesh`](Self::mesh) while there is time.
pub struct Game {
    /// The player's part in the room. Its store is the caller's business.
    pub me: Participant,
    /// For the main thread. The caller takes them.
    pub outputs: Vec<Output>,
    /// For the render worker. The caller takes them.
    pub scenes: Vec<Scene>,
    player: PlayerId,
    since_unix_ms: u64,
    profile: Profile,
    body: Body,
    controls: Controls,
    /// A jump that was pressed and let go between two steps.
    is_jump_owed: bool,
    is_moving: bool,
    stepped_ms: f64,
    arrival: Arrival,
    calls: Calls,
    hand: Hand,
    transfers: Transfers,
    /// `Some` while the orbit camera is on.
    orbiter: Option<Orbiter>,
    past: Past,
    room: Room,
    workshop: Workshop,
    terrain: Terrain,
    lens: Option<Lens>,
    shown: Shown,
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
        me.set_player_name(&setup.profile.name, setup.profile.colour, now);
        let (body, look) = match setup.start {
            Start::Newcomer => {
                (cairn_world::spawn::at_origin(me.world()), Look { yaw: 0.0, pitch: -0.1 })
            }
            Start::Returning(place) | Start::Reloaded(place) => {
                (Body::new(place.feet, place.is_flying), place.look)
            }
        };
        Self {
            me,
            outputs: vec![Output::Turned(look)],
            scenes: vec![Scene::Clear],
            player: Player::new(setup.player_seed).id(),
            since_unix_ms: setup.since_unix_ms,
            arrival: Arrival::new(&setup, now),
            profile: setup.profile,
            body,
            controls: Controls { look, ..Controls::default() },
            is_jump_owed: false,
            is_moving: true,
            stepped_ms: now.ms as f64,
            calls: Calls::default(),
            hand: Hand::default(),
            transfers: Transfers::default(),
            orbiter: None,
            past: Past::default(),
            room: Room::default(),
            workshop: Workshop::default(),
            terrain: Terrain::default(),
            lens: None,
            shown: Shown::default(),
        }
    }

    /// Takes one input.
    pub fn handle(&mut self, input: Input, now: Now) {
        match input {
            Input::Route(peer, Some(via)) => self.me.peer.handle_connected(peer, via, now),
            Input::Route(peer, None) => self.me.peer.handle_disconnected(peer),
            Input::Frame(peer, frame) => self.me.peer.handle_frame(peer, frame.into_vec()),
            Input::Controls(controls) => self.set_controls(controls, now),
            Input::ToggleFlight => self.toggle_flight(),
            Input::Orbit(orbit) => self.handle_orbit(orbit),
            Input::Profile(profile) => self.set_profile(profile, now),
            Input::Lens(lens) => self.lens = Some(lens),
            Input::Visit(peer) => {
                self.arrival = Arrival::Settled;
                self.go_beside(peer, true);
            }
            Input::Remesh => {
                (self.terrain, self.shown) = (Terrain::default(), Shown::default());
                self.scenes.push(Scene::Clear);
            }
            Input::StartAfresh => self.me.peer.declare_complete(),
            Input::Recover(receipt) => self.me.peer.recover(&receipt, now),
            Input::Call(id, call) => self.calls.waiting.push_back((id, call)),
        }
    }

    /// Tells the peers, the page and the renderer whatever has changed.
    pub fn publish(&mut self, now: Now) {
        self.arrive(now);
        let pointing = self.pointing();
        self.me.peer.set_presence(self.presence(pointing), now);
        self.me.peer.handle_tick(now);
        while let Some(Transmit { to, is_reliable, frame }) = self.me.peer.poll_transmit(now) {
            self.outputs.push(Output::Transmit { to, is_reliable, frame: frame.into() });
        }
        self.pass_on_news();
        self.publish_room(now);

        self.show_place();
        self.show_scene(pointing.target);
    }

    fn pass_on_news(&mut self) {
        while let Some(Event::Authored(receipt)) = self.me.peer.poll_event() {
            self.outputs.push(Output::Receipt(receipt.into()));
        }
        let changes = self.me.peer.take_changes();
        if !changes.is_empty() {
            changes.iter().for_each(|&changed| self.terrain.invalidate(changed));
            self.outputs.push(Output::Changes(changes));
        }
    }

    /// How things stand.
    pub fn report(&mut self, health: &Health, now: Now) -> Box<Report> {
        Box::new(Report {
            sync: self.me.status(now),
            label: self.me.label().unwrap_or_else(|| self.profile.name.clone()),
            place: self.place(),
            target: self.aim(self.sight()).map(|hit| hit.at),
            tools: ToolState {
                selection: self.shown_selection(),
                is_selection_open: self.hand.selection().is_none(),
                paste: self.paste_bounds(self.sight()),
                is_mirrored: self.workshop.mirror.is_some(),
                progress: self.progress(),
            },
            viewing: self.past.viewing(),
            meshes_pending: self.terrain.pending(),
            health: health.clone(),
        })
    }

    fn place(&self) -> Place {
        Place { feet: self.body.feet, look: self.controls.look, is_flying: self.body.is_flying }
    }

    fn presence(&self, pointing: Pointing) -> Presence {
        Presence {
            player: self.player,
            since_unix_ms: self.since_unix_ms,
            name: self.profile.name.clone(),
            colour: self.profile.colour,
            feet: self.body.feet.into(),
            look: self.controls.look,
            is_arriving: self.arrival.is_newcomer(),
            pointing,
        }
    }
}
