//! The methods of `window.cairn` that deal with files.

use cairn_room::commands::Given;
use cairn_room::commands::arguments::Argument;
use cairn_sync::Link;
use cairn_world::WorldPos;
use futures::future::{FutureExt, TryFutureExt};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{Outcome, given};
use crate::page::outlet::Outlet;
use crate::page::{dom, transfer};

fn warn(notes: &[String]) {
    notes.iter().for_each(|note| gloo::console::warn!(note));
}

fn url(link: Link) -> JsValue {
    link.to_url(&dom::page_url()).into()
}

fn bytes(value: &JsValue) -> Result<Uint8Array, String> {
    if !value.has_type::<Uint8Array>() && !value.has_type::<ArrayBuffer>() {
        return Err("a file's content must be a Uint8Array or an ArrayBuffer".into());
    }
    Ok(value.dyn_ref().cloned().unwrap_or_else(|| Uint8Array::new(value)))
}

/// Takes a name for its messages, the content, and perhaps a place.
pub fn import(outlet: &Outlet, given: &Array) -> Outcome {
    let begun = Option::<WorldPos>::read("at", given::of(&given.get(2)))
        .and_then(|at| Ok(transfer::import_bytes(outlet, &bytes(&given.get(1))?, at)));
    let name = given.get(0).as_string();
    let named = |cause: String| name.map_or(cause.clone(), |name| format!("{name}: {cause}"));
    async { Ok(begun?.await?.map_or(JsValue::UNDEFINED, url)) }.map_err(named).boxed_local()
}

pub fn export(outlet: &Outlet, kind: String) -> Result<Outcome, String> {
    if kind != "cairn" && kind != "share" && kind != "vox" {
        return Err(Given::Text(kind).is_not("a kind of file", r#""cairn", "share" or "vox""#));
    }
    let export = transfer::export(outlet, &kind).map_ok(|file| {
        warn(&file.notes);
        file.joined().into()
    });
    Ok(export.boxed_local())
}

pub fn copy(outlet: &Outlet) -> Outcome {
    let copy = transfer::copy_to_new_room(outlet).map_ok(|(link, notes)| {
        warn(&notes);
        url(link)
    });
    copy.boxed_local()
}
