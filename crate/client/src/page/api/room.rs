//! Chat, places and claims in `window.cairn`.

use cairn_room::{ClaimId, NamedPlace};
use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_sync::{PlayerId, id_text};
use js_sys::Array;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use super::arguments::{bounds, check_options, id, shown, text};
use crate::browser::field;
use crate::room::{ClaimView, CoveredView, Line, Person, RoomCall, RoomView};

/// The call that a method makes, if it is one of these.
pub fn call(method: &str, given: &Array) -> Result<Option<RoomCall>, String> {
    let (a, b) = (given.get(0), given.get(1));
    let (name, claim) = (|| text("a place's name", &a), || id("claims", &a).map(ClaimId));
    Ok(Some(match method {
        "chat" => RoomCall::Read(line_count(&a)?),
        "places" | "claims" | "players" | "covered" => RoomCall::Read(0),
        "bringBack" => RoomCall::BringBack(PlayerId(id("covered", &a)?)),
        "leaveCovered" => RoomCall::LeaveCovered(PlayerId(id("covered", &a)?)),
        "say" => RoomCall::Say(text("a message", &a)?),
        "savePlace" => RoomCall::SavePlace(name()?),
        "goToPlace" => RoomCall::GoToPlace(name()?),
        "deletePlace" => RoomCall::DeletePlace(name()?),
        "claim" => RoomCall::Claim(Some(bounds(&a, &b)?)),
        "addGuest" | "removeGuest" => {
            RoomCall::SetGuest(claim()?, PlayerId(id("players", &b)?), method == "addGuest")
        }
        "releaseClaim" => RoomCall::Release(claim()?),
        "restoreClaim" => RoomCall::Restore(claim()?),
        "acceptTrespass" => RoomCall::Keep(claim()?),
        _ => return Ok(None),
    }))
}

fn line_count(options: &JsValue) -> Result<usize, String> {
    check_options(options, &["count"])?;
    let count = field(options, "count");
    match count.as_f64() {
        _ if count.is_undefined() => Ok(CHAT_LINES_KEPT),
        Some(count) if count >= 0.0 && count.floor() == count => Ok(count as usize),
        _ => {
            Err(format!("count must be a whole number from 0, or Infinity, not {}", shown(&count)))
        }
    }
}

/// The part of the document that a method asked for.
pub fn describe(method: &str, view: &RoomView) -> Value {
    match method {
        "chat" => view.chat.iter().map(describe_line).collect(),
        "places" => view.places.iter().map(describe_place).collect(),
        "claims" => view.claims.iter().map(describe_claim).collect(),
        "covered" => view.covered.iter().map(describe_covered).collect(),
        _ => describe_people(&view.players),
    }
}

pub fn describe_line(line: &Line) -> Value {
    let author = describe_person(&line.author);
    json!({ "author": author, "mine": line.is_ours, "time": line.unix_ms, "text": line.text })
}

pub fn describe_person(person: &Person) -> Value {
    json!({ "id": id_text(person.id.0), "name": person.name, "colour": person.colour })
}

fn describe_people(people: &[Person]) -> Value {
    people.iter().map(describe_person).collect()
}

fn describe_place(place: &NamedPlace) -> Value {
    json!({ "name": place.name, "position": place.feet, "look": place.look })
}

fn describe_covered(CoveredView { by, work }: &CoveredView) -> Value {
    json!({
        "by": describe_person(by),
        "voxels": work.voxels,
        "from": work.near.min().vector(),
        "to": work.near.max().vector(),
        "time": work.unix_ms,
    })
}

fn describe_claim(claim: &ClaimView) -> Value {
    json!({
        "id": id_text(claim.id.0),
        "from": claim.bounds.min().vector(),
        "to": claim.bounds.max().vector(),
        "owner": describe_person(&claim.owner),
        "mine": claim.is_ours,
        "guests": describe_people(&claim.guests),
        "trespassers": describe_people(&claim.trespassers),
        "unaware": describe_people(&claim.unaware),
    })
}
