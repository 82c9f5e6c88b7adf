//! Recent changes, by player and place, so that damage can be found without guessing.

use cairn_sync::limits::CLOCK_LEAD_MS_MAX;
use cairn_sync::{Age, Now, Operation, Peer, PlayerId};
use cairn_world::{Bounds, Stamp, WriterId};
use serde::{Deserialize, Serialize};

use super::index::{Footprint, Index};

/// Edits that are read for one list: days of building by hand.
const EDITS_MAX: usize = 20_000;
/// Edits are one activity while each is this close to the rest, in voxels and in time.
const GAP_VOXELS_MAX: u16 = 8;
const GAP_MS_MAX: u64 = 5 * 60_000;

/// What one player did in one place, without a long pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// Who.
    pub player: PlayerId,
    /// A box around all of it.
    pub bounds: Bounds,
    /// How many actions.
    pub actions: u32,
    /// Whether any placed a voxel.
    pub builds: bool,
    /// Whether any cleared one.
    pub clears: bool,
    /// When it began, by their clock.
    pub since_unix_ms: u64,
    /// When it ended.
    pub unix_ms: u64,
}

/// Of one player or of all, the latest first. Those by a clock that is ahead come last, or they
/// would head the list for years.
pub(crate) fn activities(
    peer: &Peer,
    index: &Index,
    (only, count): (Option<PlayerId>, usize),
    now: Now,
) -> Vec<Activity> {
    let horizon = now.unix_ms.saturating_add(CLOCK_LEAD_MS_MAX);
    let first_ahead = (Stamp::new(horizon, WriterId(0)), 0);
    let mut ages: Vec<Age> = Vec::new();
    if let Some(player) = only {
        // Their latest writers first.
        let mut writers: Vec<_> =
            peer.log().by_player(player).map(|it| it.rev().peekable()).collect();
        let mut order: Vec<_> = (writers.iter_mut().enumerate())
            .filter_map(|(number, it)| Some((it.peek()?.stamp().time, number)))
            .collect();
        tiny_sort::stable::sort_by_key(&mut order, |&(time, _)| (time >= horizon, !time));
        for (_, number) in order {
            ages.extend(writers[number].by_ref().take(EDITS_MAX - ages.len()).map(Operation::age));
        }
        tiny_sort::stable::sort_by(&mut ages, |a, b| b.cmp(a));
    } else {
        let all = index.footprints();
        for part in [all.range(..first_ahead), all.range(first_ahead..)] {
            ages.extend(part.rev().take(EDITS_MAX).map(|(&age, _)| age));
        }
    }
    let known = |age: Age| {
        let (footprint, player) =
            (index.footprints().get(&age)?, peer.log().player_of(age.0.writer)?);
        Some((peer.log().at(age)?.unix_ms(), age.0, player, *footprint))
    };
    let mut edits: Vec<_> = ages.into_iter().filter_map(known).collect();
    tiny_sort::stable::sort_by_key(&mut edits, |&(unix_ms, ..)| (unix_ms > horizon, !unix_ms));

    // Each with the stamp of the last edit that joined it.
    let mut found: Vec<(Activity, Stamp)> = Vec::new();
    for (unix_ms, stamp, player, Footprint { bounds, builds, clears }) in edits {
        let is_part_of = |(it, last): &&mut (Activity, Stamp)| {
            let is_near = it.bounds.grow(GAP_VOXELS_MAX).intersect(bounds).is_some()
                && it.since_unix_ms.abs_diff(unix_ms) <= GAP_MS_MAX;
            it.player == player && (is_near || *last == stamp)
        };
        if let Some((it, last)) = found.iter_mut().find(is_part_of) {
            it.actions += u32::from(std::mem::replace(last, stamp) != stamp);
            (it.bounds, it.since_unix_ms) = (it.bounds.union(bounds), unix_ms);
            (it.builds, it.clears) = (it.builds || builds, it.clears || clears);
        } else if found.len() < count {
            let since_unix_ms = unix_ms;
            let activity =
                Activity { player, bounds, actions: 1, builds, clears, since_unix_ms, unix_ms };
            found.push((activity, stamp));
        }
    }
    found.into_iter().map(|(activity, _)| activity).collect()
}
