//! What a snapshot need not send, since the asker has it.
//!
//! A small world lists the hash of each region. A large one lists those of its districts, and if
//! the sender names some that differ, asks again with the regions of these.

use std::collections::BTreeMap;

use cairn_world::{RegionPos, World};
use serde::{Deserialize, Serialize};

use crate::limits::{REGION_HASHES_MAX, REGIONS_LISTED_MAX};
use crate::replica::frontier::spread;

/// Both lists are sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inventory {
    /// Each by its [first region](RegionPos::district), with the sum of its regions' hashes.
    districts: Vec<(RegionPos, [u8; 8])>,
    regions: Vec<(RegionPos, [u8; 8])>,
    /// Whether the asker would list more regions, if told which districts differ.
    is_coarse: bool,
}

fn districts(world: &mut World) -> BTreeMap<RegionPos, u64> {
    let mut sums = BTreeMap::<_, u64>::new();
    for (at, hash) in world.region_hashes() {
        let sum = sums.entry(at.district()).or_default();
        *sum = sum.wrapping_add(hash);
    }
    sums
}

/// The nearest of them, if they are too many for a message.
fn listed(
    hashes: &mut dyn Iterator<Item = (RegionPos, u64)>,
    near: RegionPos,
) -> Vec<(RegionPos, [u8; 8])> {
    let mut list: Vec<_> = hashes.map(|(at, hash)| (at, hash.to_le_bytes())).collect();
    if list.len() > REGION_HASHES_MAX {
        let mut spreads: Vec<_> = list.iter().map(|it| spread(it.0, near)).collect();
        tiny_sort::stable::sort(&mut spreads);
        list.retain(|it| spread(it.0, near) < spreads[REGION_HASHES_MAX]);
    }
    list
}

fn find(list: &[(RegionPos, [u8; 8])], at: RegionPos) -> Option<u64> {
    Some(u64::from_le_bytes(list[list.binary_search_by_key(&at, |it| it.0).ok()?].1))
}

impl Inventory {
    /// `differing` is the sender's answer to a coarse one.
    pub fn of(world: &mut World, near: RegionPos, differing: Option<&[RegionPos]>) -> Self {
        let is_large = world.regions().len() > REGIONS_LISTED_MAX;
        let is_opened = |at: RegionPos| {
            !is_large || differing.is_some_and(|it| it.binary_search(&at.district()).is_ok())
        };
        Self {
            districts: listed(
                &mut districts(world).into_iter().filter(|it| !is_opened(it.0)),
                near,
            ),
            regions: listed(&mut world.region_hashes().filter(|it| is_opened(it.0)), near),
            is_coarse: is_large && differing.is_none(),
        }
    }

    pub fn is_coarse(&self) -> bool {
        self.is_coarse
    }

    /// The regions of our world that the asker lacks, or else the districts to ask it about.
    pub fn lacks(&self, world: &mut World) -> Result<Vec<RegionPos>, Vec<RegionPos>> {
        let ours = districts(world);
        let is_same = |at: RegionPos| Some(find(&self.districts, at)? == ours[&at]);
        let differing: Vec<_> =
            ours.keys().copied().filter(|&at| is_same(at) == Some(false)).collect();
        if self.is_coarse && !differing.is_empty() {
            return Err(differing);
        }
        let is_lacking = |&(at, hash): &(RegionPos, u64)| {
            is_same(at.district()) != Some(true) && find(&self.regions, at) != Some(hash)
        };
        Ok(world.region_hashes().filter(is_lacking).map(|(at, _)| at).collect())
    }
}
