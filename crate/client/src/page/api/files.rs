//! The methods of `window.cairn` that deal with files.

use cairn_formats::{Format, Meaning, Options};
use cairn_room::commands::Given;
use cairn_room::commands::arguments::{Argument, Count};
use cairn_sync::Link;
use cairn_world::WorldPos;
use futures::future::{FutureExt, TryFutureExt};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{Outcome, given};
use crate::browser::field;
use crate::messages::ModelExport;
use crate::page::outlet::Outlet;
use crate::page::transfer::Wanted;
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

/// A field of an object of options, which may itself be left out.
fn option<T: Argument>(options: &JsValue, name: &str) -> Result<Option<T::Value>, String> {
    Option::<T>::read(name, given::of(&field(options, name)))
}

fn options(given: &JsValue) -> Result<Options, String> {
    let count = |name| option::<Count>(given, name).map(|count| count.map(|it| it as u32));
    let height = count("height")?;
    let picture = match option::<String>(given, "picture")? {
        Some(name) => Meaning::named(&name).ok_or_else(|| {
            Given::Text(name).is_not("a meaning", r#""upright", "flat" or "height-map""#)
        })?,
        None => Meaning::unless_given(height),
    };
    Ok(Options { size: count("size")?, picture, height })
}

/// Takes a name for its messages, the content, and perhaps a place and options.
pub fn import(outlet: &Outlet, given: &Array) -> Outcome {
    let begun = Option::<WorldPos>::read("at", given::of(&given.get(2))).and_then(|at| {
        let options = Some(options(&given.get(3))?);
        Ok(transfer::import_bytes(outlet, &bytes(&given.get(1))?, at, options))
    });
    let name = given.get(0).as_string();
    let named = |cause: String| name.map_or(cause.clone(), |name| format!("{name}: {cause}"));
    async { Ok(begun?.await?.map_or(JsValue::UNDEFINED, url)) }.map_err(named).boxed_local()
}

/// Takes a kind of file, and perhaps options.
pub fn export(outlet: &Outlet, given: &Array) -> Result<Outcome, String> {
    const KINDS: &str = r#""cairn", "share", "vox", "schem", "glb", "obj" or "stl""#;
    let kind = String::read("kind", given::of(&given.get(0)))?;
    let has_ground = option::<bool>(&given.get(1), "ground")?.unwrap_or(false);
    let wanted = match (kind.as_str(), Format::named(&kind)) {
        ("cairn", _) => Wanted::Backup,
        ("share", _) => Wanted::CopyToShare,
        (_, Some(format)) => Wanted::Model(ModelExport { format, has_ground, stem: None }),
        _ => return Err(Given::Text(kind).is_not("a kind of file", KINDS)),
    };
    let export = transfer::export(outlet, wanted).map_ok(|file| {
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
