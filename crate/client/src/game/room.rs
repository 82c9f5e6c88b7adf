//! The room document, as the game uses it.

use std::collections::BTreeSet;

use cairn_room::history::{self, CoveredWork};
use cairn_room::{ChatLine, Claim, ClaimId, EditError, NamedPlace, Trespass, sorted_by_name};
use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_sync::{Now, PlayerId};
use cairn_tools::Unwanted;

use super::{Failure, Game};
use crate::messages::{Answer, Output};
use crate::profile::Profile;
use crate::room::{ClaimView, CoveredView, Line, Person, RoomCall, RoomView};
use crate::scene::{Outline, Style};

/// What the page was last told of the room document.
#[derive(Default)]
pub(super) struct Room {
    sources: Option<Sources>,
    /// How many lines the player has scrolled back by.
    earlier_lines: usize,
    /// Of the claims.
    pub outlines: Vec<Outline>,
}

/// What a [`RoomView`] is made from, besides our profile, in a form that is quick to compare.
#[derive(PartialEq)]
struct Sources {
    digest: u128,
    presence_version: u64,
    /// How many lines are shown, and whether there are more.
    chat: (usize, bool),
    /// Each with how many trespassers there are, and how many others.
    trespasses: Vec<(ClaimId, usize, usize)>,
    covered: Vec<CoveredWork>,
}

impl Game {
    pub(super) fn set_profile(&mut self, profile: Profile, now: Now) {
        self.me.set_player_name(&profile.name, profile.colour, now);
        (self.profile, self.room.sources) = (profile, None);
    }

    /// Tells the page what has changed in the room document.
    pub(super) fn publish_room(&mut self, now: Now) {
        let mut has_heard = false;
        while let Some(line) = self.me.poll_chat() {
            has_heard = true;
            self.outputs.push(Output::Said(self.line(line)));
        }
        let (lines, known) = (CHAT_LINES_KEPT + self.room.earlier_lines, self.me.chat_len());
        let counted = |it: &Trespass| (it.claim, it.trespassers.len(), it.unaware.len());
        let sources = Some(Sources {
            digest: self.me.peer.document().digest(),
            presence_version: self.me.peer.presence_version(),
            chat: (lines.min(known), known > lines),
            trespasses: self.me.watch().trespasses().iter().map(counted).collect(),
            covered: self.me.watch().covered().to_vec(),
        });
        if sources != self.room.sources || has_heard {
            let view = self.room_view(lines, now);
            let outlines = view.claims.iter().map(|claim| Outline {
                bounds: claim.bounds,
                colour: claim.owner.colour,
                style: Style::Claim,
            });
            (self.room.sources, self.room.outlines) = (sources, outlines.collect());
            self.outputs.push(Output::Document(view));
        }
    }

    pub(super) fn call_room(&mut self, call: RoomCall, now: Now) -> Result<Answer, Failure> {
        match call {
            RoomCall::Read(lines) => return Ok(Answer::Document(self.room_view(lines, now))),
            RoomCall::ShowEarlierChat => self.room.earlier_lines += CHAT_LINES_KEPT,
            RoomCall::Say(text) => self.me.say(&text, now)?,
            RoomCall::SavePlace(name) => {
                let (feet, look) = (self.body.feet.into(), self.controls.look);
                self.me.save_place(NamedPlace { name, feet, look }, now)?;
            }
            RoomCall::GoToPlace(name) => {
                let place = self.me.place(&name)?;
                self.go_to(place.feet.into(), Some(place.look));
            }
            RoomCall::DeletePlace(name) => self.me.delete_place(&name, now)?,
            RoomCall::Claim(bounds) => {
                let bounds = bounds.or(self.hand.selection());
                let bounds = bounds.ok_or("mark two corners first, with Corner in the tools")?;
                return Ok(Answer::Claimed(self.me.claim(bounds, now)?));
            }
            RoomCall::GoToClaim(id) => {
                let claim = self.me.claims().into_iter().find(|claim| claim.id == id);
                self.look_at(claim.ok_or(EditError::NoSuchClaim)?.bounds);
            }
            RoomCall::SetGuest(id, guest, is_welcome) => {
                self.me.set_guest(id, guest, is_welcome, now)?
            }
            RoomCall::Release(id) => self.me.release(id, now)?,
            RoomCall::Restore(id) => return self.restore_claim(id, now),
            RoomCall::Keep(id) => self.me.accept_trespass(id, now)?,
            RoomCall::GoToCovered(by) => self.look_at(self.covered_by(by)?.near),
            RoomCall::BringBack(by) => {
                return self.covered_by(by).and_then(|_| self.bring_back(by));
            }
            RoomCall::LeaveCovered(by) => {
                self.covered_by(by)?;
                self.me.accept_covered(by, now)?;
            }
        }
        Ok(Answer::Done)
    }

    fn covered_by(&self, by: PlayerId) -> Result<CoveredWork, Failure> {
        let work = self.me.watch().covered().iter().find(|work| work.by == by);
        Ok(*work.ok_or("none of your work is covered by that player")?)
    }

    fn restore_claim(&mut self, id: ClaimId, now: Now) -> Result<Answer, Failure> {
        let within = Some(self.me.our_claim(id)?.bounds);
        let trespass = self.me.watch().trespasses().iter().find(|trespass| trespass.claim == id);
        let actions = trespass.map(|trespass| trespass.actions.clone()).unwrap_or_default();
        let unwanted = Unwanted { actions, within, with_restores: true, ..Unwanted::default() };
        history::check(&self.me.peer, now)?;
        self.me.accept_trespass(id, now)?;
        self.begin_revert(unwanted, now)
    }

    fn room_view(&mut self, lines: usize, now: Now) -> RoomView {
        let chat = self.me.chat(lines, now);
        let covered = |&work: &CoveredWork| CoveredView { by: self.person(work.by), work };
        let others = self.me.other_players().into_iter().map(|id| self.person(id));
        let players = sorted_by_name(others, |person| &person.name);
        RoomView {
            has_earlier_chat: self.me.chat_len() > chat.len(),
            covered: self.me.watch().covered().iter().map(covered).collect(),
            chat: chat.into_iter().map(|line| self.line(line)).collect(),
            places: self.me.places(),
            claims: self.me.claims().iter().map(|claim| self.claim_view(claim, now)).collect(),
            players,
        }
    }

    /// One whose name is not known gets the one that they started with.
    pub(super) fn person(&self, id: PlayerId) -> Person {
        let known = self.me.player_name(id);
        let known = known.map(|known| Profile { name: known.name, colour: known.colour });
        let Profile { name, colour } = known.unwrap_or_else(|| Profile::of(id));
        Person { id, name, colour }
    }

    fn line(&self, ChatLine { player, unix_ms, text, .. }: ChatLine) -> Line {
        Line {
            author: self.person(player),
            is_ours: player == self.me.peer.player(),
            unix_ms,
            text,
        }
    }

    fn claim_view(&self, claim: &Claim, now: Now) -> ClaimView {
        let trespass = self.me.watch().trespasses().iter().find(|it| it.claim == claim.id);
        let people = |of: fn(&Trespass) -> &BTreeSet<PlayerId>| {
            trespass.into_iter().flat_map(of).map(|&id| self.person(id)).collect()
        };
        ClaimView {
            id: claim.id,
            bounds: claim.bounds,
            owner: self.person(claim.owner),
            is_ours: claim.owner == self.me.peer.player(),
            may_release: self.me.may_release(claim, now),
            guests: claim.guests.iter().map(|&id| self.person(id)).collect(),
            trespassers: people(|it| &it.trespassers),
            unaware: people(|it| &it.unaware),
        }
    }
}
