//! Whom to let in. Nothing of the world passes a connection until each side has welcomed the other.
//!
//! Each first proves who it is, and says where its roll ends. Then each sends the acts that the other
//! lacks, and only then its verdict. So a member who has been away hears of a removal before they
//! give the world to anyone who knows of it.

use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use super::act::{Act, ActId};
use super::bits::Bits;
use super::heads::Heads;
use super::roll::Roll;
use super::trial::Trial;
use super::{Exclusion, Standing};
use crate::connection::channel::Lane;
use crate::connection::{Clearance, Verdict};
use crate::identity::certificate::Certificate;
use crate::identity::keys::{Purpose, Signature};
use crate::limits::ACTS_A_MESSAGE;
use crate::replication::Context;
use crate::wire::message::Message;
use crate::{Notice, PeerId, Role};

/// What peers say to each other at the gate.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Word {
    /// Its writer signs the handshake, which ties the certificate to this very connection.
    Introduce { certificate: Box<Certificate>, signature: Signature, heads: Vec<ActId>, acts: u64 },
    /// Parents first.
    Acts(Vec<Act>),
    /// Whether the sender lets the receiver in. It follows the acts that the receiver lacked.
    Welcome(bool),
    /// The sender's store has all that the receiver's first so many `Acts` have brought.
    Stored(u64),
    /// Those of the receiver's heads that the sender has by now.
    Has(Vec<ActId>),
}

#[derive(Default)]
struct Caller {
    /// Once it is proven.
    certificate: Option<Certificate>,
    heads: Heads,
    /// Its roll is the longer, so it sends first.
    goes_first: bool,
    /// How long our roll was when we introduced ourselves.
    told_acts: usize,
    has: Bits,
    /// How many acts it is shown, with the sizes of our roll, of `has` and of the trial then. That is
    /// costly to find, and a stranger can have us review as often as it likes.
    shown: Option<(usize, [usize; 3])>,
    /// Its acts count only if they change a verdict.
    trial: Trial,
    we_welcome: Option<bool>,
    they_welcome: Option<bool>,
    /// The version of our roll when there was last nothing to do.
    reviewed: Option<usize>,
    /// Messages of acts from it.
    received: u64,
    /// Of those, how many we have called stored.
    stored: u64,
    /// Messages of acts to it.
    sent: u64,
    /// For each message that it has yet to call stored, its number and how far our roll went.
    unstored: Vec<(u64, usize)>,
}

#[derive(Default)]
pub(crate) struct Gate {
    callers: LiteMap<PeerId, Caller>,
    /// How much of our roll some other store is known to have.
    stored_acts: usize,
}

impl Gate {
    pub fn handle_secured(&mut self, id: PeerId, context: &mut Context) {
        let (identity, roll) = (context.identity, context.holdings.roll());
        let signed = (context.connections.binding(id), identity.id());
        let word = Word::Introduce {
            certificate: Box::new(identity.certificate().clone()),
            signature: identity.sign(Purpose::Introduce, &signed),
            heads: roll.heads(),
            acts: roll.version() as u64,
        };
        self.callers.insert(id, Caller { told_acts: roll.version(), ..Caller::default() });
        context.connections.send(id, Lane::Live, &Message::Gate(word));
    }

    pub fn handle_closed(&mut self, id: PeerId) {
        self.callers.remove(&id);
    }

    pub fn receive(&mut self, id: PeerId, word: Word, context: &mut Context) {
        let Some(caller) = self.callers.get_mut(&id) else { return };
        caller.reviewed = None;
        let is_sound = match (word, &caller.certificate) {
            (Word::Introduce { certificate, signature, heads, acts }, None) => {
                let (room, signed) =
                    (context.identity.room(), (context.connections.binding(id), id));
                let writer = room.with_key(certificate.vouch.writer);
                let is_proven = certificate.is_of(room)
                    && writer.has_signed(Purpose::Introduce, &signed, signature)
                    && certificate.is_signed(room);
                caller.heads = Heads::new(&heads);
                caller.goes_first = acts > caller.told_acts as u64;
                caller.certificate = is_proven.then_some(*certificate);
                is_proven
            }
            (Word::Introduce { .. }, _) | (_, None) => false,
            (Word::Acts(acts), _) => acts.len() <= ACTS_A_MESSAGE && caller.take(&acts, context),
            (Word::Welcome(is_welcome), _) => {
                caller.they_welcome = Some(is_welcome);
                true
            }
            (Word::Has(heads), _) => {
                caller.has.add_all(&context.holdings.roll().up_to(&heads));
                true
            }
            (Word::Stored(count), _) => {
                let stored = caller.unstored.extract_if(.., |&mut (number, _)| number <= count);
                self.stored_acts = stored.fold(self.stored_acts, |most, (_, acts)| most.max(acts));
                true
            }
        };
        if !is_sound {
            context.notices.raise(Notice::Refused, context.now);
        }
    }

    /// Acts on whatever has changed in the roll, or has been heard.
    pub fn review(&mut self, context: &mut Context) {
        for (&id, caller) in &mut self.callers {
            if caller.reviewed != Some(context.holdings.roll().version()) {
                caller.review(id, context);
            }
            let Caller { received, stored, .. } = caller;
            let is_stored = context.has_store && context.holdings.is_saved();
            if *received > *stored && is_stored && context.connections.is_open(id) {
                *stored = *received;
                context.connections.send(id, Lane::Live, &Message::Gate(Word::Stored(*stored)));
            }
        }
    }

    /// Whether someone has let us in, and so has given us all of their roll.
    pub fn has_met_member(&self) -> bool {
        self.callers.values().any(|caller| caller.they_welcome == Some(true))
    }

    /// Whether some have answered, and none has let us in.
    pub fn is_turned_away(&self) -> bool {
        !self.has_met_member() && self.callers.values().any(|it| it.they_welcome.is_some())
    }

    pub fn stored_acts(&self) -> usize {
        self.stored_acts
    }

    pub fn certificate_of(&self, id: PeerId) -> Option<&Certificate> {
        self.callers.get(&id)?.certificate.as_ref()
    }

    /// Those whom we have let in.
    pub fn present(&self) -> impl Iterator<Item = (PeerId, &Certificate)> {
        let welcome = self.callers.iter().filter(|(_, caller)| caller.we_welcome == Some(true));
        welcome.filter_map(|(&id, caller)| Some((id, caller.certificate.as_ref()?)))
    }
}

impl Caller {
    /// Returns whether all were signed as they should be.
    fn take(&mut self, acts: &[Act], context: &mut Context) -> bool {
        let (ours, room) = (context.identity.certificate(), context.identity.room().mark());
        self.received += 1;
        for act in acts {
            let (id, roll) = (act.id(), context.holdings.roll());
            if roll.place_of(id).is_none() {
                if !act.is_sound(room) {
                    return false;
                } else if standings(roll, ours, &self.certificate)[1].is_ok()
                    || roll.is_news_to(ours)
                {
                    self.end_trial(context);
                    context.holdings.keep_act(act);
                } else {
                    self.trial.add(act, roll);
                }
            }
            self.has.add_all(&context.holdings.roll().up_to(&[id]));
        }
        self.decide_trial(context);
        true
    }

    /// Keeps its acts if it is let in, or if they change a verdict.
    fn decide_trial(&mut self, context: &mut Context) {
        let (roll, ours) = (context.holdings.roll(), context.identity.certificate());
        let verdicts = |roll| standings(roll, ours, &self.certificate).map(|it| it.is_ok());
        if self.trial.len() > 0
            && (verdicts(roll)[1] || verdicts(roll) != verdicts(self.trial.after(roll).0))
        {
            self.end_trial(context);
        }
    }

    fn end_trial(&mut self, context: &mut Context) {
        for act in self.trial.end() {
            context.holdings.keep_act(&act);
            self.has.add_all(&context.holdings.roll().up_to(&[act.id()]));
        }
    }

    fn review(&mut self, id: PeerId, context: &mut Context) {
        self.decide_trial(context);
        let ours = context.identity.certificate();
        let (roll, Some(certificate)) = (context.holdings.roll(), &self.certificate) else {
            return;
        };
        let standings = standings(roll, ours, &self.certificate);
        let clearance = match standings {
            [Ok(us), Ok(them)] => Some(clear(us, them, certificate, roll)),
            _ => None,
        };
        // What was under way was agreed on other terms, and what is queued may no longer be theirs
        // to read.
        if context.connections.clearance(id).is_some_and(|old| Some(old) != clearance) {
            return context.connections.start_over(id, context.now);
        }
        self.has.add_all(&self.heads.find_in(roll));
        // It shows us only what it takes to see that we are out, which depends on what we have.
        if standings[0].is_ok()
            && self.they_welcome == Some(false)
            && let Some(heads) = self.heads.take_news()
        {
            context.connections.send(id, Lane::Live, &Message::Gate(Word::Has(heads)));
        }
        if self.goes_first && self.heads.are_lacking() && self.they_welcome.is_none() {
            self.reviewed = Some(roll.version());
            return;
        }
        let sizes = [roll.version(), self.has.len(), self.trial.len()];
        let known = self.shown.filter(|it| it.1 == sizes).map(|it| it.0);
        let shown = known
            .unwrap_or_else(|| roll.shown_to(certificate, &self.has, self.trial.after(roll), ours));
        self.shown = Some((shown, sizes));
        let lacking: Vec<usize> = (0..shown).filter(|&at| !self.has.contains(at)).collect();
        for places in lacking.chunks(ACTS_A_MESSAGE) {
            if !context.connections.has_room(id, Lane::Live) {
                return;
            }
            places.iter().for_each(|&at| self.has.insert(at));
            self.sent += 1;
            self.unstored.push((self.sent, places[places.len() - 1] + 1));
            let acts = places.iter().map(|&at| roll.act_at(at).clone()).collect();
            context.connections.send(id, Lane::Live, &Message::Gate(Word::Acts(acts)));
        }
        let is_welcome = clearance.is_some();
        if self.we_welcome.replace(is_welcome) != Some(is_welcome) {
            context.connections.send(id, Lane::Live, &Message::Gate(Word::Welcome(is_welcome)));
        }
        let verdict = match (clearance, self.they_welcome) {
            (Some(clearance), Some(true)) => Verdict::Cleared(clearance),
            (Some(_), None) => Verdict::Pending,
            _ => Verdict::Refused,
        };
        context.connections.judge(id, verdict, context.now);
        self.reviewed = Some(roll.version());
    }
}

/// Ours and theirs.
fn standings(
    roll: &Roll,
    ours: &Certificate,
    theirs: &Option<Certificate>,
) -> [Result<Standing, Exclusion>; 2] {
    let theirs = theirs.as_ref().ok_or(Exclusion::Unknown);
    [roll.standing(ours, ours), theirs.and_then(|it| roll.standing(it, ours))]
}

fn clear(us: Standing, them: Standing, theirs: &Certificate, roll: &Roll) -> Clearance {
    let (rules, roles) = (roll.rules(), [us.role, them.role]);
    let has_viewer = roles.contains(&Role::Viewer);
    Clearance {
        player: them.player,
        writer: theirs.vouch.writer,
        writer_id: theirs.writer_id(),
        is_editor: them.role > Role::Viewer,
        are_we_editor: us.role > Role::Viewer,
        has_talk: !has_viewer || rules.read,
        is_direct: !has_viewer || rules.direct || roles.contains(&Role::Keeper),
    }
}
