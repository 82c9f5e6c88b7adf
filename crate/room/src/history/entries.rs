//! Taking back what a player has done to the world's name, time of day, places, claims and signs.

use cairn_sync::{Change, Map, Peer, PlayerId};
use litemap::LiteMap;

const MAPS: [Map; 5] = [Map::About, Map::Time, Map::Places, Map::Claims, Map::Signs];

/// Each entry that a player was the last to write goes back to what someone else had it as.
pub(crate) fn taking_back(player: PlayerId, peer: &Peer) -> Vec<Change> {
    let (log, mut changes) = (peer.log(), LiteMap::<(u8, u64), (Change, bool)>::new());
    for operation in log.between(..).rev() {
        let Some((map, entry)) = operation.entry().filter(|(map, _)| MAPS.contains(map)) else {
            continue;
        };
        let is_theirs = log.player_of(operation.stamp().writer) == Some(player);
        let key = (map as u8, entry.key);
        match changes.get_mut(&key) {
            Some((change, is_settled @ false)) if !is_theirs => {
                (change.value, *is_settled) = (entry.value.into(), true);
            }
            None if is_theirs && peer.document().get(map, entry.key) == Some(entry) => {
                let folded = peer.checkpoint_document().get(map, entry.key);
                let value =
                    folded.filter(|it| it.time < entry.time).map_or(&[][..], |it| it.value).into();
                changes.insert(key, (Change { map, key: entry.key, value, after: None }, false));
            }
            _ => {}
        }
    }
    let is_change =
        |it: &Change| peer.document().get(it.map, it.key).is_some_and(|now| now.value != it.value);
    // The text of a sign of their own goes with its voxel, and must come back with that.
    let is_own_sign = |it: &Change| it.map == Map::Signs && it.value.is_empty();
    changes
        .into_iter()
        .map(|(_, (change, _))| change)
        .filter(|it| is_change(it) && !is_own_sign(it))
        .collect()
}
