//! The methods of `window.cairn` that deal with the past.

use cairn_room::history::Activity;
use cairn_sync::{PlayerId, id_text};
use cairn_world::Stamp;
use js_sys::{Array, Date};
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};

use super::arguments::{self, shown};
use crate::browser::field;
use crate::history::{Changes, Credit, Finding, Hole, Inquiry};
use crate::room::Person;

pub fn inquiry(method: &str, given: &Array) -> Result<Inquiry, String> {
    let [a, b, c] = [0, 1, 2].map(|index| given.get(index));
    Ok(match method {
        "history" => Inquiry::Survey,
        "blame" => Inquiry::Blame(arguments::position([a, b, c])?),
        "recentChanges" => {
            arguments::check_options(&a, &["player"])?;
            let player = Some(field(&a, "player")).filter(|player| !player.is_undefined());
            let only = player.map(|id| arguments::id("players", &id).map(PlayerId)).transpose()?;
            Inquiry::Recent { only, is_urgent: false }
        }
        "fetchHistory" => Inquiry::Unfold,
        "showPast" => Inquiry::Show((!a.is_null_or_undefined()).then(|| step(&a)).transpose()?),
        "restore" => Inquiry::Restore(Some(arguments::bounds(&a, &b)?), step(&c)?),
        _ => {
            arguments::check_options(&b, &["since", "restores"])?;
            let changes = Changes {
                player: PlayerId(arguments::id("history", &a)?),
                since_unix_ms: time(&field(&b, "since"))?,
                after: Stamp::NEVER,
                with_restores: arguments::flag(&b, "restores")?,
            };
            if method == "revert" { Inquiry::Revert(changes) } else { Inquiry::Preview(changes) }
        }
    })
}

fn step(value: &JsValue) -> Result<u32, String> {
    let step = value.as_f64().filter(|&step| f64::from(step as u32) == step);
    step.map(|step| step as u32)
        .ok_or_else(|| format!("a step must be a whole number from 0, not {}", shown(value)))
}

fn time(value: &JsValue) -> Result<u64, String> {
    if value.is_undefined() {
        return Ok(0);
    }
    let ms = value.dyn_ref::<Date>().map(Date::get_time).or(value.as_f64());
    ms.filter(|ms| ms.is_finite())
        .map(|ms| ms as u64)
        .ok_or_else(|| format!("since must be a Date or Unix milliseconds, not {}", shown(value)))
}

fn deed(Credit { player, unix_ms, .. }: Credit) -> Value {
    let (player, name) = player.map(|(id, name)| (id_text(id.0), name)).unzip();
    json!({ "player": player, "name": name, "time": unix_ms })
}

fn removal(Hole { voxel, built, removed }: Hole) -> Value {
    let mut removal = deed(removed);
    (removal["voxel"], removal["built"]) = (voxel.bits().into(), built.map(deed).into());
    removal
}

fn change((person, activity): &(Person, Activity)) -> Value {
    json!({
        "player": super::room::describe_person(person),
        "from": activity.bounds.min().vector(),
        "to": activity.bounds.max().vector(),
        "actions": activity.actions,
        "builds": activity.builds,
        "clears": activity.clears,
        "since": activity.since_unix_ms,
        "time": activity.unix_ms,
    })
}

pub fn describe(finding: Finding) -> Value {
    match finding {
        Finding::Survey(survey) => {
            let builder = |(last, actions): (Credit, u32)| {
                let mut builder = deed(last);
                builder["actions"] = actions.into();
                builder
            };
            let builders: Value = survey.builders.into_iter().map(builder).collect();
            let cairn_sync::History { is_arriving, missing, folded, .. } = survey.extent;
            json!({
                "steps": survey.steps, "builders": builders, "whole": !is_arriving && missing == 0,
                "arriving": is_arriving, "missing": missing, "folded": folded,
            })
        }
        Finding::Blame(blame, hole) => {
            let (built, restored) = blame.map_or((None, None), |it| (it.built, it.restored));
            let removed = hole.map(|hole| removal(*hole));
            json!({ "built": built.map(deed), "restored": restored.map(deed), "removed": removed })
        }
        Finding::Recent(changes) => changes.iter().map(change).collect(),
        Finding::Step(last) => last.map(deed).into(),
        Finding::Reverted(outcome) => outcome.voxels.into(),
    }
}
