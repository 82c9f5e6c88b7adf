//! The ops of chat, places and claims.

use cairn::{Bot, Change, ChatLine, Player, id_text};
use cairn_sync::{Claim, ClaimId, NamedPlace, Peer, PlayerId};
use cairn_world::{Bounds, WorldPos};
use serde_json::{Value, json};

use super::fields::{self, Fields};
use crate::commands::failure::Result;

pub(super) async fn obey(bot: &Bot, given: &Fields) -> Result<Value> {
    let node = bot.node();
    if let Some(list) = node.with(|peer, _| list(given.op, peer)) {
        return Ok(list);
    }
    let name = || given.read("name", fields::text);
    let claim = || given.read("claim", fields::id).map(ClaimId);
    node.room_to_write().await;
    match given.op {
        "say" => bot.say(given.read("text", fields::text)?)?,
        "savePlace" => {
            let (feet, look) = bot.with_avatar(|avatar| (avatar.feet, avatar.look));
            let place = NamedPlace { name: name()?.into(), feet, look };
            node.change(|peer, now| peer.save_place(place, now))?
        }
        "goToPlace" => {
            let name = name()?;
            let place = node.with(|peer, _| peer.place(name))?;
            bot.with_avatar(|avatar| (avatar.feet, avatar.look) = (place.feet, place.look));
        }
        "deletePlace" => {
            let name = name()?;
            node.change(|peer, now| peer.delete_place(name, now))?
        }
        "claim" => {
            let corner =
                |name| given.read(name, fields::point).map(|[x, y, z]| WorldPos::new(x, y, z));
            let bounds = Bounds::new(corner("from")?, corner("to")?);
            return Ok(id_text(node.change(|peer, now| peer.claim(bounds, now))?.0).into());
        }
        "addGuest" | "removeGuest" => {
            let (claim, guest) = (claim()?, PlayerId(given.read("player", fields::id)?));
            node.change(|peer, now| peer.set_guest(claim, guest, given.op == "addGuest", now))?
        }
        "releaseClaim" => {
            let claim = claim()?;
            node.change(|peer, now| peer.release(claim, now))?
        }
        op => unreachable!("{op} is listed, so it is handled"),
    }
    Ok(true.into())
}

fn list(op: &str, peer: &Peer) -> Option<Value> {
    let player = |id| json!(Player::of(id, peer));
    let place = |it: NamedPlace| json!({ "name": it.name, "position": it.feet, "look": it.look });
    let claim = |claim: Claim| {
        let Change { from, to, .. } = Change::of(claim.bounds);
        json!({
            "id": id_text(claim.id.0),
            "from": from,
            "to": to,
            "owner": player(claim.owner),
            "mine": claim.owner == peer.player(),
            "guests": claim.guests.into_iter().map(player).collect::<Value>(),
        })
    };
    Some(match op {
        "chat" => peer.chat().into_iter().map(|line| json!(ChatLine::of(line, peer))).collect(),
        "players" => {
            peer.players().into_keys().filter(|&id| id != peer.player()).map(player).collect()
        }
        "places" => peer.places().into_iter().map(place).collect(),
        "claims" => peer.claims().into_iter().map(claim).collect(),
        _ => return None,
    })
}
