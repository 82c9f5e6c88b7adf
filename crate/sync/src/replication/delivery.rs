//! Which operations are safe in somebody else's store.
//!
//! A peer that needs to know sends out an inquiry, which neighbours pass on. Each store answers it,
//! and again whenever it has committed more, with a signed list of the operations that it holds.
//! Having their effect is not enough: a viewer cannot pass that on, and history cannot be told from it.

use std::collections::BTreeSet;

use litemap::LiteMap;

use super::Context;
use crate::connection::channel::Lane;
use crate::identity::keys::Purpose;
use crate::limits::{
    HEARTBEAT_MS, INQUIRIES_MAX, INQUIRY_EXPIRY_MS, INQUIRY_PAUSE_MS_MAX, INQUIRY_SOURCES_MAX,
    RANGES_MAX,
};
use crate::replica::spans::{Range, Spans};
use crate::store::Confirmed;
use crate::wire::message::{Confirmation, Inquiry, Message, Statement};
use crate::{Keeping, Notice, OperationId, PeerId, Role, Source};

/// An inquiry, ours or another's, that stands.
struct Standing {
    inquiry: Inquiry,
    /// The way back to its asker.
    from: PeerId,
    heard_ms: u64,
    passed_to: BTreeSet<PeerId>,
    answered: Vec<Range>,
}

#[derive(Default)]
pub(crate) struct Delivery {
    is_storeless: bool,
    /// With no store: our own operations, and those of them that no store has confirmed.
    written: Spans,
    undelivered: Spans,
    /// What each neighbour has confirmed of those. `None` if it has said that it has no store.
    confirmed_by: LiteMap<PeerId, Option<Spans>>,
    /// What a keeper has for good, of what we have asked about.
    kept: Spans,
    inquiries: LiteMap<PeerId, Standing>,
    /// Before we ask again. It doubles while the question stays the same.
    pause_ms: u64,
    /// Whether any store has answered since we last asked.
    is_answered: bool,
}

impl Delivery {
    pub fn declare_storeless(&mut self) {
        self.is_storeless = true;
    }

    pub fn has_store(&self) -> bool {
        !self.is_storeless
    }

    pub fn confirmed(&self) -> Confirmed<'_> {
        Confirmed { undelivered: &self.undelivered, kept: &self.kept }
    }

    pub fn undelivered(&self) -> u64 {
        self.undelivered.len()
    }

    /// Summed over those of these neighbours that may have a store.
    pub fn unconfirmed(&self, neighbours: impl Iterator<Item = PeerId>) -> u64 {
        let lacks = |id| match self.confirmed_by.get(&id) {
            None => self.written.len(),
            Some(None) => 0,
            Some(Some(confirmed)) => self.written.len() - confirmed.len(),
        };
        neighbours.map(lacks).sum()
    }

    pub fn handle_authored(&mut self, id: OperationId) {
        if self.is_storeless {
            self.written.insert(Range::of(id));
            self.undelivered.insert(Range::of(id));
        }
    }

    pub fn handle_heartbeat(&mut self, from: PeerId, has_store: bool) {
        if !has_store {
            self.confirmed_by.insert(from, None);
        }
    }

    pub fn handle_closed(&mut self, id: PeerId) {
        self.confirmed_by.remove(&id);
        self.inquiries.retain(|_, standing| standing.from != id);
        self.inquiries.iter_mut().for_each(|(_, standing)| _ = standing.passed_to.remove(&id));
    }

    pub fn handle_inquiry(&mut self, from: PeerId, mut inquiry: Inquiry, context: &Context) {
        let is_news = match self.inquiries.get(&inquiry.asker) {
            // Of a neighbour, only its own word counts.
            Some(known) => {
                from == inquiry.asker
                    || (known.from != inquiry.asker && inquiry.number > known.inquiry.number)
            }
            None => self.inquiries.len() < INQUIRIES_MAX,
        };
        if is_news && inquiry.asker != context.identity.id() {
            inquiry.sources.truncate(INQUIRY_SOURCES_MAX);
            inquiry.sources.shrink_to_fit();
            self.stand(inquiry, from, context);
        }
    }

    pub fn handle_confirmation(&mut self, from: PeerId, it: Confirmation, context: &mut Context) {
        let Some(standing) = self.inquiries.get(&it.statement.asker) else { return };
        if it.statement.asker != context.identity.id() {
            if context.connections.has_room(standing.from, Lane::Live) {
                context.connections.send(standing.from, Lane::Live, &Message::Confirmation(it));
            }
            return;
        }
        let (Confirmation { statement, by_store }, room) = (it, context.identity.room());
        let keeper = statement.keeper.as_deref();
        if !room.with_key(statement.key).has_signed(Purpose::Confirm, &statement, by_store)
            || keeper.is_some_and(|it| it.vouch.writer != statement.key || !it.is_signed(room))
        {
            return context.notices.raise(Notice::Refused, context.now);
        }
        self.is_answered = true;
        let standing = |it| context.holdings.roll().standing(it, context.identity.certificate());
        let is_kept = keeper.is_some_and(|it| standing(it).is_ok_and(|it| it.role > Role::Viewer));
        for &range in statement.holds.iter().take(RANGES_MAX) {
            if is_kept {
                self.kept.insert(range);
            }
            for ours in self.written.within(range) {
                self.undelivered.remove(ours);
                if statement.store == from {
                    let confirmed = self.confirmed_by.entry(from).or_insert(None);
                    confirmed.get_or_insert_default().insert(ours);
                }
            }
        }
    }

    pub fn handle_tick(&mut self, context: &mut Context) {
        let (us, now) = (context.identity.id(), context.now);
        self.inquiries.retain(|_, standing| now.ms - standing.heard_ms < INQUIRY_EXPIRY_MS);
        self.inquire(context);
        for (&asker, standing) in &mut self.inquiries {
            let onward = match standing.inquiry.along {
                _ if asker == us => context.connections.open_ids(),
                Some(_) if !self.is_storeless => Vec::new(),
                Some(writer) => context.trees.followers(writer).map(|(id, _)| id).collect(),
                None => context.connections.ids_apart_from(asker),
            };
            for id in onward.into_iter().filter(|&id| id != standing.from) {
                if context.connections.has_room(id, Lane::Live) && standing.passed_to.insert(id) {
                    let message = Message::WantConfirmation(standing.inquiry.clone());
                    context.connections.send(id, Lane::Live, &message);
                }
            }
            if asker != us && !self.is_storeless {
                standing.answer(context);
            }
        }
    }

    /// Asks anew if the question has changed, and now and then, since a way back may have broken.
    fn inquire(&mut self, context: &mut Context) {
        let (us, now) = (context.identity.id(), context.now);
        let is_unsure = self.undelivered() + self.unconfirmed(context.connections.ids()) > 0;
        let ours = self.written.ranges().map(|range| range.source).filter(|_| is_unsure);
        let sources: Vec<Source> =
            ours.chain(context.holdings.sources_to_discard().iter().copied()).collect();
        let last = self.inquiries.get(&us);
        let same = last.filter(|last| last.inquiry.sources == sources);
        if sources.is_empty() || same.is_some_and(|last| now.ms - last.heard_ms < self.pause_ms) {
            return;
        }
        self.pause_ms = same.map_or(HEARTBEAT_MS, |_| INQUIRY_PAUSE_MS_MAX.min(2 * self.pause_ms));
        // Starting from the wall clock, the numbers keep growing across a restart.
        let number = last.map_or(now.unix_ms, |last| last.inquiry.number + 1);
        // In a crowd the nearest stores will do, unless none answers or it is a keeper that we need.
        let is_stuck = same.is_some() && !std::mem::take(&mut self.is_answered);
        let is_any_store_enough = context.holdings.sources_to_discard().is_empty();
        let along = (context.trees.is_crowd() && is_any_store_enough && !is_stuck)
            .then(|| context.identity.writer());
        self.stand(Inquiry { asker: us, number, sources, along }, us, context);
        if self.pause_ms == INQUIRY_PAUSE_MS_MAX {
            self.offer_undelivered(context);
        }
    }

    /// A store never asks for what its history checkpoint stands in for, so that is sent unasked.
    fn offer_undelivered(&self, Context { holdings, connections, .. }: &mut Context) {
        let (log, ids) = (holdings.replica().log(), self.undelivered.ranges().flat_map(Range::ids));
        let old: Vec<_> = ids.take(RANGES_MAX).filter_map(|id| log.get(id)).collect();
        for id in connections.open_ids() {
            let has_talk = connections.clearance(id).is_some_and(|it| it.has_talk);
            for &operation in old.iter().filter(|it| has_talk || !it.is_talk()) {
                if connections.has_room(id, Lane::Bulk) {
                    connections.send(id, Lane::Bulk, &Message::Operation(operation.clone()));
                }
            }
        }
    }

    fn stand(&mut self, inquiry: Inquiry, from: PeerId, context: &Context) {
        let (heard_ms, (passed_to, answered)) = (context.now.ms, Default::default());
        self.inquiries
            .insert(inquiry.asker, Standing { inquiry, from, heard_ms, passed_to, answered });
    }
}

impl Standing {
    fn answer(&mut self, Context { identity, holdings, connections, .. }: &mut Context) {
        let held = self.inquiry.sources.iter().flat_map(|&source| holdings.confirmable(source));
        let holds: Vec<Range> = held.take(RANGES_MAX).collect();
        if holds == self.answered || !connections.has_room(self.from, Lane::Live) {
            return;
        }
        self.answered.clone_from(&holds);
        let (asker, store, key) = (self.inquiry.asker, identity.id(), identity.public_key());
        let is_keeper = holdings.budgets().history == Keeping::Stored;
        let keeper = is_keeper.then(|| Box::new(identity.certificate().clone()));
        let statement = Statement { asker, store, key, keeper, holds };
        let confirmation =
            Confirmation { by_store: identity.sign(Purpose::Confirm, &statement), statement };
        connections.send(self.from, Lane::Live, &Message::Confirmation(confirmation));
    }
}
