//! What `window.cairn` calls. `web/cairn.d.ts` documents it.

mod arguments;
mod status;

use cairn_world::Bounds;
use js_sys::{JSON, Promise};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::App;
use crate::browser::field;
use crate::messages::{Answer, Call};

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

/// The running page.
#[wasm_bindgen]
pub struct Api {
    app: &'static App,
}

impl Api {
    pub(super) fn new(app: &'static App) -> Self {
        Self { app }
    }

    fn run(&self, call: impl FnOnce() -> Result<Call, String>) -> Promise {
        let app = self.app;
        let reply = call().map(|call| app.call(call));
        future_to_promise(async move {
            let reject = |cause: String| JsError::new(&cause);
            Ok(match reply.map_err(reject)?.await.map_err(reject)? {
                Answer::Done => JsValue::UNDEFINED,
                Answer::Voxel(voxel) => voxel.bits().into(),
                Answer::Report(report) => to_js(&status::describe(app, &report)),
            })
        })
    }
}

#[wasm_bindgen]
impl Api {
    /// Writes one voxel.
    pub fn set(&self, x: JsValue, y: JsValue, z: JsValue, voxel: JsValue) -> Promise {
        self.run(|| {
            Ok(Call::Fill(
                Bounds::point(arguments::position([x, y, z])?),
                arguments::voxel(&voxel)?,
            ))
        })
    }

    /// Reads one voxel.
    pub fn get(&self, x: JsValue, y: JsValue, z: JsValue) -> Promise {
        self.run(|| Ok(Call::Get(arguments::position([x, y, z])?)))
    }

    /// Fills a box.
    pub fn fill(&self, from: JsValue, to: JsValue, voxel: JsValue) -> Promise {
        let corner = |corner| arguments::position(arguments::triple(corner)?);
        self.run(|| {
            Ok(Call::Fill(Bounds::new(corner(&from)?, corner(&to)?), arguments::voxel(&voxel)?))
        })
    }

    /// Writes many voxels as one action.
    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&self, writes: JsValue) -> Promise {
        self.run(|| arguments::writes(&writes).map(Call::SetMany))
    }

    /// Moves the player.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, feet: JsValue, look: JsValue) -> Promise {
        self.run(|| Ok(Call::GoTo(arguments::point(&feet)?, arguments::look(&look)?)))
    }

    /// How things stand.
    pub fn status(&self) -> Promise {
        self.run(|| Ok(Call::Status))
    }

    /// The link to give a friend.
    pub fn link(&self, options: JsValue) -> Promise {
        let (app, is_view) = (self.app, field(&options, "view").is_truthy());
        future_to_promise(async move { Ok(app.link_to_share(is_view).await.into()) })
    }
}
