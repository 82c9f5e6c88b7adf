//! The methods of `window.cairn` that deal with files.

use futures::future::{FutureExt, LocalBoxFuture, TryFutureExt};
use js_sys::Array;
use wasm_bindgen::JsValue;

use super::arguments;
use crate::page::{App, dom, transfer};

type Outcome = LocalBoxFuture<'static, Result<JsValue, String>>;

fn warn(notes: &[String]) {
    notes.iter().for_each(|note| gloo::console::warn!(note));
}

/// Begins a method, if it is one of these.
pub fn call(app: &'static App, method: &str, given: &Array) -> Option<Outcome> {
    let begun = match method {
        "importFile" => import(app, given),
        "exportFile" => export(app, &given.get(0)),
        "copyToNewLink" => Ok(copy(app)),
        _ => return None,
    };
    let outcome = async { begun?.await };
    let name = given.get(0).as_string().filter(|_| method == "importFile");
    let named = |cause: String| name.map_or(cause.clone(), |name| format!("{name}: {cause}"));
    Some(outcome.map_err(named).boxed_local())
}

fn import(app: &'static App, given: &Array) -> Result<Outcome, String> {
    let at = given.get(2);
    let at = (!at.is_undefined()).then(|| arguments::place(&at)).transpose()?;
    let import = transfer::import_bytes(app, &arguments::bytes(&given.get(1))?, at);
    let url = |link: cairn_sync::Link| link.to_url(&dom::page_url()).into();
    Ok(import.map_ok(move |link| link.map_or(JsValue::UNDEFINED, url)).boxed_local())
}

fn export(app: &'static App, kind: &JsValue) -> Result<Outcome, String> {
    let Some(known) = kind.as_string().filter(|kind| kind == "cairn" || kind == "vox") else {
        return Err(format!(
            r#"a kind of file must be "cairn" or "vox", not {}"#,
            arguments::shown(kind)
        ));
    };
    let export = transfer::export(app, known == "vox").map_ok(|file| {
        warn(&file.notes);
        file.joined().into()
    });
    Ok(export.boxed_local())
}

fn copy(app: &'static App) -> Outcome {
    let copy = transfer::copy_to_new_room(app).map_ok(|(link, notes)| {
        warn(&notes);
        link.to_url(&dom::page_url()).into()
    });
    copy.boxed_local()
}
