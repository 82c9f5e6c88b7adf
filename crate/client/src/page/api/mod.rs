//! What `window.cairn` calls. `web/cairn.d.ts` documents it.

mod arguments;
mod files;
mod history;
mod methods;
mod room;
mod status;

use cairn_sync::id_text;
use cairn_world::Bounds;
use futures::TryFutureExt;
use js_sys::{Array, JSON, Promise};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::App;
use crate::messages::Answer;
use crate::room::Line;

#[wasm_bindgen(raw_module = "./events.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasListeners)]
    fn has_listeners(event: &str) -> bool;
    fn emit(event: &str, detail: JsValue);
}

fn to_js(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).expect("serde_json writes JSON")
}

pub(super) fn announce_changes(boxes: &[Bounds]) {
    if has_listeners("change") {
        let corners =
            |bounds: &Bounds| json!({ "from": bounds.min().vector(), "to": bounds.max().vector() });
        emit("change", to_js(&json!({ "boxes": boxes.iter().map(corners).collect::<Value>() })));
    }
}

pub(super) fn announce_line(line: &Line) {
    emit("chat", to_js(&room::describe_line(line)));
}

/// The running page.
#[wasm_bindgen]
pub struct Api {
    app: &'static App,
}

impl Api {
    pub(super) fn new(app: &'static App) -> Self {
        Self { app }
    }
}

#[wasm_bindgen]
impl Api {
    /// Runs a method.
    pub fn call(&self, method: &str, given: &Array) -> Promise {
        let app = self.app;
        if method == "link" {
            let options = given.get(0);
            let is_view = arguments::check_options(&options, &["view"])
                .and_then(|()| arguments::flag(&options, "view"))
                .map_err(|cause| JsError::new(&cause));
            return future_to_promise(async move { Ok(app.link_to_share(is_view?).await.into()) });
        }
        let thrown = |cause: String| JsError::new(&cause).into();
        if let Some(outcome) = files::call(app, method, given) {
            return future_to_promise(outcome.map_err(thrown));
        }
        let reply = methods::call(method, given).map(|call| app.call(call));
        let is_reversal = matches!(method, "undo" | "redo");
        let method = method.to_owned();
        let answer = async move {
            Ok(match reply?.await? {
                Answer::Done if is_reversal => JsValue::TRUE,
                Answer::Done => JsValue::UNDEFINED,
                Answer::Nothing => JsValue::FALSE,
                Answer::Voxel(voxel) => voxel.bits().into(),
                Answer::Report(report) => to_js(&status::describe(app, &report)),
                Answer::Document(view) => to_js(&room::describe(&method, &view)),
                Answer::Claimed(id) => id_text(id.0).into(),
                Answer::History(finding) => to_js(&history::describe(finding)),
                Answer::FilePart(_)
                | Answer::File { .. }
                | Answer::Records(_)
                | Answer::Room { .. } => {
                    unreachable!("files have methods of their own")
                }
            })
        };
        future_to_promise(answer.map_err(thrown))
    }
}
