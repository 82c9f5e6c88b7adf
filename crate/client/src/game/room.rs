//! The room document, as the game uses it.

use cairn_sync::{ChatLine, Claim, ClaimId, EditError, NamedPlace, Now, PlayerId, sorted_by_name};
use cairn_world::tools::Unwanted;

use super::{Failure, Game};
use crate::messages::{Answer, Output};
use crate::profile::Profile;
use crate::room::{ClaimView, Line, Person, RoomCall, RoomView};
use crate::scene::{Outline, Style};

/// What the page was last told of the room document.
#[derive(Default)]
pub(super) struct Room {
    sources: Option<Sources>,
    /// Of the claims.
    pub outlines: Vec<Outline>,
}

/// What a [`RoomView`] is made from, besides our profile, in a form that is quick to compare.
#[derive(PartialEq)]
struct Sources {
    digest: u128,
    here: Vec<(PlayerId, String, u32)>,
    /// Each with how many players there are.
    trespasses: Vec<(ClaimId, usize)>,
}

impl Game {
    pub(super) fn set_profile(&mut self, profile: Profile, now: Now) {
        self.peer.set_player_name(&profile.name, profile.colour, now);
        (self.profile, self.room.sources) = (profile, None);
    }

    /// Tells the page what has changed in the room document.
    pub(super) fn publish_room(&mut self, now: Now) {
        while let Some(line) = self.peer.poll_chat() {
            self.outputs.push(Output::Said(self.line(line)));
        }
        let here = self.peer.others().map(|(_, name, them)| (them.player, name, them.colour));
        let sources = Some(Sources {
            digest: self.peer.document_digest(),
            here: here.collect(),
            trespasses: self.peer.trespasses().map(|it| (it.claim, it.players.len())).collect(),
        });
        if sources != self.room.sources {
            let view = self.room_view(now);
            let outlines = view.claims.iter().map(|claim| Outline {
                bounds: claim.bounds,
                colour: claim.owner.colour,
                style: Style::Claim,
            });
            self.room = Room { sources, outlines: outlines.collect() };
            self.outputs.push(Output::Document(view));
        }
    }

    pub(super) fn call_room(&mut self, call: RoomCall, now: Now) -> Result<Answer, Failure> {
        match call {
            RoomCall::Read => return Ok(Answer::Document(self.room_view(now))),
            RoomCall::Say(text) => self.peer.say(&text, now)?,
            RoomCall::SavePlace(name) => {
                let (feet, look) = (self.body.feet.into(), self.controls.look);
                self.peer.save_place(NamedPlace { name, feet, look }, now)?;
            }
            RoomCall::GoToPlace(name) => {
                let place = self.peer.place(&name)?;
                self.go_to(place.feet.into(), Some(place.look));
            }
            RoomCall::DeletePlace(name) => self.peer.delete_place(&name, now)?,
            RoomCall::Claim(bounds) => {
                let bounds = bounds.or(self.hand.selection());
                let bounds = bounds.ok_or("mark two corners first, with Corner in the tools")?;
                return Ok(Answer::Claimed(self.peer.claim(bounds, now)?));
            }
            RoomCall::GoToClaim(id) => {
                let claim = self.peer.claims().into_iter().find(|claim| claim.id == id);
                self.look_at(claim.ok_or(EditError::NoSuchClaim)?.bounds);
            }
            RoomCall::SetGuest(id, guest, is_welcome) => {
                self.peer.set_guest(id, guest, is_welcome, now)?
            }
            RoomCall::Release(id) => self.peer.release(id, now)?,
            RoomCall::Restore(id) => return self.restore_claim(id, now),
            RoomCall::Keep(id) => self.peer.settle(id, now)?,
        }
        Ok(Answer::Done)
    }

    fn restore_claim(&mut self, id: ClaimId, now: Now) -> Result<Answer, Failure> {
        let within = Some(self.peer.our_claim(id)?.bounds);
        let trespass = self.peer.trespasses().find(|trespass| trespass.claim == id);
        let actions = trespass.map(|trespass| trespass.actions.clone()).unwrap_or_default();
        let unwanted = Unwanted { actions, within, with_restores: true, ..Unwanted::default() };
        self.peer.check_history()?;
        self.peer.settle(id, now)?;
        self.begin_revert(unwanted)
    }

    fn room_view(&self, now: Now) -> RoomView {
        let others = self.peer.other_players().into_iter().map(|id| self.person(id));
        let players = sorted_by_name(others, |person| &person.name);
        RoomView {
            chat: self.peer.chat().into_iter().map(|line| self.line(line)).collect(),
            places: self.peer.places(),
            claims: self.peer.claims().iter().map(|claim| self.claim_view(claim, now)).collect(),
            players,
        }
    }

    /// One whose name is not known gets the one that they started with.
    pub(super) fn person(&self, id: PlayerId) -> Person {
        let known = self.peer.player_name(id);
        let known = known.map(|known| Profile { name: known.name, colour: known.colour });
        let Profile { name, colour } = known.unwrap_or_else(|| Profile::of(id));
        Person { id, name, colour }
    }

    fn line(&self, ChatLine { player, unix_ms, text, .. }: ChatLine) -> Line {
        Line { author: self.person(player), is_ours: player == self.peer.player(), unix_ms, text }
    }

    fn claim_view(&self, claim: &Claim, now: Now) -> ClaimView {
        let trespass = self.peer.trespasses().find(|trespass| trespass.claim == claim.id);
        let trespassers = trespass.into_iter().flat_map(|trespass| &trespass.players);
        ClaimView {
            id: claim.id,
            bounds: claim.bounds,
            owner: self.person(claim.owner),
            is_ours: claim.owner == self.peer.player(),
            may_release: self.peer.may_release(claim, now),
            guests: claim.guests.iter().map(|&id| self.person(id)).collect(),
            trespassers: trespassers.map(|&id| self.person(id)).collect(),
        }
    }
}
