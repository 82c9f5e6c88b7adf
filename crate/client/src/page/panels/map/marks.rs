//! What the map shows on top of the land: players, places, claims and recent changes.

use cairn_room::commands::Answer;
use cairn_room::views::{self, Activity, Claim, Place};
use cairn_sync::PeerId;
use cairn_world::{Bounds, WorldPos};
use glam::{DVec2, DVec3};

use crate::messages::Report;

const PLACE_COLOUR: u32 = 0xff_c552;
const OWN_COLOUR: u32 = 0xff_ffff;

/// What a pin stands for.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Us,
    Peer(PeerId),
    Place,
}

#[derive(Clone, PartialEq)]
pub struct Pin {
    pub subject: Subject,
    pub name: String,
    pub colour: u32,
    pub feet: DVec3,
    /// A player's.
    pub yaw: Option<f32>,
}

impl Pin {
    pub fn place(&self) -> DVec2 {
        DVec2::new(self.feet.x, self.feet.z)
    }
}

pub struct Area {
    pub bounds: Bounds,
    pub colour: u32,
    /// A claim has one, and a recent change none.
    pub owner: Option<String>,
}

#[derive(Default)]
pub struct Marks {
    places: Vec<Pin>,
    /// We are last.
    players: Vec<Pin>,
    changes: Vec<Area>,
    claims: Vec<Area>,
    /// Where the world has not arrived.
    unknown: Vec<Bounds>,
}

impl Marks {
    /// Returns whether anyone has moved.
    pub fn handle_report(&mut self, report: &Report) -> bool {
        let others = report.sync.peers.iter().map(|peer| Pin {
            subject: Subject::Peer(peer.id),
            name: peer.name.clone(),
            colour: peer.colour,
            feet: peer.feet.into(),
            yaw: Some(peer.look.yaw),
        });
        let (feet, yaw) = (report.place.feet, Some(report.place.look.yaw));
        let us = Pin { subject: Subject::Us, name: "You".into(), colour: OWN_COLOUR, feet, yaw };
        std::mem::replace(&mut self.players, others.chain([us]).collect()) != self.players
    }

    pub fn set_unknown(&mut self, parts: Vec<Bounds>) {
        self.unknown = parts;
    }

    pub fn unknown(&self) -> &[Bounds] {
        &self.unknown
    }

    /// Takes a list of places, claims or recent changes.
    pub fn handle_answer(&mut self, answer: Answer) {
        let place = |Place { name, position, .. }| Pin {
            subject: Subject::Place,
            name,
            colour: PLACE_COLOUR,
            feet: position.into(),
            yaw: None,
        };
        let claim = |Claim { from, to, owner, .. }| Area {
            bounds: views::between(from, to),
            colour: owner.colour,
            owner: Some(owner.name),
        };
        let change = |Activity { from, to, player, .. }| Area {
            bounds: views::between(from, to),
            colour: player.colour,
            owner: None,
        };
        match answer {
            Answer::Places(all) => self.places = all.into_iter().map(place).collect(),
            Answer::Claims(all) => self.claims = all.into_iter().map(claim).collect(),
            Answer::Activities(all) => self.changes = all.into_iter().map(change).collect(),
            _ => {}
        }
    }

    pub fn us(&self) -> Option<&Pin> {
        self.players.last()
    }

    /// From the bottom up.
    pub fn pins(&self) -> impl DoubleEndedIterator<Item = &Pin> {
        self.places.iter().chain(&self.players)
    }

    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.changes.iter().chain(&self.claims)
    }

    pub fn extent(&self) -> Option<Bounds> {
        let pins = self.pins().map(|pin| Bounds::point(WorldPos::containing(pin.feet)));
        pins.chain(self.areas().map(|area| area.bounds)).reduce(Bounds::union)
    }
}
