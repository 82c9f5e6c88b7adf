//! Tells the page of chat, places, claims, members and covered work, whenever they change.

use cairn_room::history::CoveredWork;
use cairn_room::views::{self, ChatLine, Claim, Covered, Place, Player, Removed};
use cairn_room::{ClaimId, Participant, Trespass};
use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_sync::{Now, Role};

use crate::messages::{Bulletin, Output};
use crate::scene::{Outline, Style};

/// Between looks for edits that came after a removal, which take a walk through all writers.
const LATE_CHECK_MS: u64 = 1000;

#[derive(Default)]
pub(super) struct Crier {
    late: Vec<Removed>,
    late_due_ms: u64,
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
    /// How many acts the roll has, and how many posts the notice board.
    counts: [usize; 2],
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
        if now.ms >= self.late_due_ms {
            self.late_due_ms = now.ms + LATE_CHECK_MS;
            let is_admin = me.peer.role().is_ok_and(|role| role >= Role::Admin);
            let mut late = if is_admin { Removed::all(me) } else { Vec::new() };
            late.retain(|it| it.late > 0);
            (std::mem::replace(&mut self.late, late) != self.late).then(|| self.tell_again());
        }
        let (lines, known) = (CHAT_LINES_KEPT + self.earlier_lines, me.chat_len());
        let counted = |it: &Trespass| (it.claim, it.trespassers.len(), it.unaware.len());
        let sources = Some(Sources {
            digest: me.peer.document().digest(),
            presence_version: me.peer.presence_version(),
            counts: [me.peer.roll().version(), me.post_count()],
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
                late: self.late.clone(),
                mover: me.mover().map(|player| Player::of(player, me)),
            }));
        }
    }
}
