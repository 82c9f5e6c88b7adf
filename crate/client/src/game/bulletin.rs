//! Tells the page of chat, places, claims and covered work, whenever they change.

use cairn_room::history::CoveredWork;
use cairn_room::views::{self, ChatLine, Claim, Covered, Place, Player};
use cairn_room::{ClaimId, Participant, Trespass};
use cairn_sync::Now;
use cairn_sync::limits::CHAT_LINES_KEPT;

use crate::messages::{Bulletin, Output};
use crate::scene::{Outline, Style};

#[derive(Default)]
pub(super) struct Crier {
    told: Option<Sources>,
    /// How many lines the player has scrolled back by.
    earlier_lines: usize,
    outlines: Vec<Outline>,
}

/// What a [`Bulletin`] is made from, besides our profile, in a form that is quick to compare.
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

fn outline(claim: &Claim) -> Outline {
    let bounds = views::between(claim.from, claim.to);
    Outline { bounds, colour: claim.owner.colour, style: Style::Claim }
}

impl Crier {
    /// Of the claims.
    pub fn outlines(&self) -> &[Outline] {
        &self.outlines
    }

    pub fn tell_again(&mut self) {
        self.told = None;
    }

    pub fn show_earlier_chat(&mut self) {
        self.earlier_lines += CHAT_LINES_KEPT;
    }

    pub fn publish(&mut self, me: &mut Participant, outputs: &mut Vec<Output>, now: Now) {
        while let Some(line) = me.poll_chat() {
            outputs.push(Output::Said(ChatLine::of(line, me)));
            self.tell_again();
        }
        let (lines, known) = (CHAT_LINES_KEPT + self.earlier_lines, me.chat_len());
        let counted = |it: &Trespass| (it.claim, it.trespassers.len(), it.unaware.len());
        let sources = Some(Sources {
            digest: me.peer.document().digest(),
            presence_version: me.peer.presence_version(),
            chat: (lines.min(known), known > lines),
            trespasses: me.watch().trespasses().iter().map(counted).collect(),
            covered: me.watch().covered().to_vec(),
        });
        if sources != self.told {
            let claims = Claim::all(me, now);
            (self.told, self.outlines) = (sources, claims.iter().map(outline).collect());
            outputs.push(Output::Bulletin(Bulletin {
                chat: ChatLine::latest(Some(lines), me, now),
                has_earlier_chat: known > lines,
                covered: Covered::all(me),
                places: Place::all(me),
                claims,
                players: Player::others(me),
            }));
        }
    }
}
