//! Which acts are void, because a right was being taken away while they used it.
//!
//! An act is judged first by the acts that came before it. But its author can leave out what they
//! would rather not have seen, so that is not enough: a removed admin could go on acting for ever
//! from just before the removal. So a cut voids what its target did *apart* from it, and with that
//! falls all that rests on a void act. Two cuts that would void each other both take effect,
//! unless the right to one was itself being taken by the other.

use super::act::{Act, ActId, Deed};
use super::bits::Bits;
use crate::{PlayerId, Role};

/// An act in its place among the others.
#[derive(Clone)]
pub(super) struct Entry {
    pub act: Act,
    pub id: ActId,
    pub ancestors: Bits,
    pub authority: Authority,
}

/// By what right an act was made, going by the acts before it.
#[derive(Clone)]
pub(super) struct Authority {
    pub device: PlayerId,
    pub player: PlayerId,
    /// The least role that could have made it.
    pub needs: Role,
    /// The acts that gave that right. For a further device, its join is the first.
    pub bases: Vec<usize>,
    /// Whether it is the join of a device that had been signed out.
    pub is_return: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Stands,
    /// It met a cut that would void it. It takes away, and gives nothing.
    Duels,
    Void,
}

/// Whether `cut` voids an act that was made apart from it.
fn beats(cut: &Entry, Entry { act, authority: by, .. }: &Entry, entries: &[Entry]) -> bool {
    let is_closed = |&base: &usize| cut.act.deed.closes().contains(&entries[base].id);
    if matches!(act.deed, Deed::Join { .. }) && by.bases.iter().any(is_closed) {
        return true;
    }
    match (&cut.act.deed, &act.deed) {
        (Deed::Assign(handover), deed) if handover.role == Some(Role::Owner) => {
            let is_on_heir = matches!(deed, Deed::Assign(it) if it.player == handover.player);
            is_on_heir || (by.player == cut.authority.player && by.needs == Role::Owner)
        }
        (Deed::Assign(it), _) => {
            [by.player, by.device].contains(&it.player) && it.role < Some(by.needs)
        }
        // One device must be left, so of two that sign each other out, the older stays.
        (Deed::SignOut { devices, .. }, Deed::SignOut { devices: theirs, .. })
            if theirs.contains(&cut.authority.device) =>
        {
            devices.contains(&by.device) && age(&cut.authority, entries) < age(by, entries)
        }
        (Deed::SignOut { devices, .. }, _) => devices.contains(&by.device),
        _ => false,
    }
}

/// Less for a device that has been its player's for longer.
fn age(of: &Authority, entries: &[Entry]) -> (Option<u32>, PlayerId) {
    ((of.device != of.player).then(|| entries[of.bases[0]].act.depth), of.device)
}

/// Whether the act at `cut` was made apart from that at `at`, and voids it.
fn strikes(cut: usize, at: usize, entries: &[Entry]) -> bool {
    cut != at
        && !entries[cut.max(at)].ancestors.contains(cut.min(at))
        && beats(&entries[cut], &entries[at], entries)
}

/// Whether the act at `cut` voids something on which that at `at` rests, however indirectly.
fn undermines(cut: usize, at: usize, entries: &[Entry]) -> bool {
    let (mut seen, mut next) = (Bits::default(), entries[at].authority.bases.clone());
    while let Some(base) = next.pop() {
        if strikes(cut, base, entries) {
            return true;
        } else if !seen.contains(base) {
            seen.insert(base);
            next.extend(&entries[base].authority.bases);
        }
    }
    false
}

/// The fate of each act, if those `within` were all that there are. The rest count as void.
pub(super) fn resolve(entries: &[Entry], within: &Bits) -> Vec<Fate> {
    let cuts: Vec<usize> = within.iter().filter(|&at| entries[at].act.deed.is_cut()).collect();
    let mut fates = vec![Some(Fate::Void); entries.len()];
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for at in within.iter() {
        let is_threat = |&cut: &usize| {
            strikes(cut, at, entries)
                && !(entries[at].act.deed.is_cut() && undermines(at, cut, entries))
        };
        fates[at] = None;
        open.push((at, cuts.iter().copied().filter(is_threat).collect()));
    }
    while !open.is_empty() {
        let count = open.len();
        open.retain(|(at, threats)| {
            fates[*at] = fates[*at].or(decide(&entries[*at].authority.bases, threats, &fates));
            fates[*at].is_none()
        });
        if open.len() == count {
            duelling(&open, entries).into_iter().for_each(|at| fates[at] = Some(Fate::Duels));
        }
    }
    fates.into_iter().flatten().collect()
}

fn decide(bases: &[usize], threats: &[usize], fates: &[Option<Fate>]) -> Option<Fate> {
    let any = |of: &[usize], fate| of.iter().any(|&at| fates[at] == fate);
    if any(bases, Some(Fate::Void))
        || any(threats, Some(Fate::Stands))
        || any(threats, Some(Fate::Duels))
    {
        return Some(Fate::Void);
    }
    (!any(bases, None) && !any(threats, None)).then_some(Fate::Stands)
}

/// The cuts on those circles of undecided acts that wait for nothing but themselves.
fn duelling(open: &[(usize, Vec<usize>)], entries: &[Entry]) -> Vec<usize> {
    let place = |at: &usize| open.binary_search_by_key(at, |(at, _)| *at).ok();
    let waits_for = |start: usize| {
        let (mut seen, mut next) = (Bits::default(), vec![start]);
        while let Some((at, threats)) = next.pop().map(|index| &open[index]) {
            for cause in threats.iter().chain(&entries[*at].authority.bases).filter_map(place) {
                next.extend((!seen.contains(cause)).then_some(cause));
                seen.insert(cause);
            }
        }
        seen
    };
    let causes: Vec<Bits> = (0..open.len()).map(waits_for).collect();
    let is_first = |&index: &usize| causes[index].iter().all(|it| causes[it].contains(index));
    let circles: Vec<usize> = (0..open.len()).filter(is_first).collect();
    let is_threat = |at: &usize| circles.iter().any(|&index| open[index].1.contains(at));
    circles.iter().map(|&index| open[index].0).filter(is_threat).collect()
}
