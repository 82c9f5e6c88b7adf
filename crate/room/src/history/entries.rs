//! Taking back what a player has done to the world's name, its places and its claims.

use cairn_sync::{Change, Map, Peer, PlayerId};

const MAPS: [Map; 3] = [Map::About, Map::Places, Map::Claims];

/// Each entry that a player was the last to write goes back to what someone else had it as.
pub(crate) fn taking_back(player: PlayerId, peer: &Peer) -> Vec<Change> {
    let (log, mut changes) = (peer.log(), Vec::<(Change, bool)>::new());
    for operation in log.between(..).rev() {
        let Some((map, entry)) = operation.entry().filter(|(map, _)| MAPS.contains(map)) else {
            continue;
        };
        let is_theirs = log.player_of(operation.stamp().writer) == Some(player);
        let found = changes.iter_mut().find(|(it, _)| (it.map, it.key) == (map, entry.key));
        match found {
            Some((change, is_settled @ false)) if !is_theirs => {
                (change.value, *is_settled) = (entry.value.into(), true);
            }
            None if is_theirs && peer.document().get(map, entry.key) == Some(entry) => {
                let folded = peer.checkpoint_document().get(map, entry.key);
                let value =
                    folded.filter(|it| it.time < entry.time).map_or(&[][..], |it| it.value).into();
                changes.push((Change { map, key: entry.key, value, after: None }, false));
            }
            _ => {}
        }
    }
    let is_change =
        |it: &Change| peer.document().get(it.map, it.key).is_some_and(|now| now.value != it.value);
    changes.into_iter().map(|(change, _)| change).filter(is_change).collect()
}
