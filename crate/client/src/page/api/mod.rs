//! What `window.cairn` calls. Most of its methods are the room's commands, and the rest are here.

mod files;
mod given;
mod status;

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use cairn_room::typed::Shelving;
use cairn_room::views::{Change, ChatLine, Player};
use cairn_world::{Bounds, Voxel};
use futures::future::{FutureExt, LocalBoxFuture, TryFutureExt};
use js_sys::{Array, JSON, Promise, Uint32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use self::status::describe_status;
use super::outlet::{Intent, Outlet};
use super::workers::Vitals;
use crate::game::MISSING;
use crate::messages::{Call, Input, Reply, Report};

#[wasm_bindgen(raw_module = "./events.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasListeners)]
    fn has_listeners(event: &str) -> bool;
    fn emit(event: &str, detail: JsValue);
}

type Outcome = LocalBoxFuture<'static, Result<JsValue, String>>;

cairn_room::declare! {
    /// The methods that only a page has, but for `importFile`, `exportFile` and `on`, which take
    /// what no command can. `web/cairn.d.ts` documents them.
    enum Method {
        /// What the notice board says.
        "board" Board();
        /// Changes that.
        "setBoard" SetBoard(text: String);
        /// Takes back the action or gives up the file that is under way.
        "cancel" Cancel();
        /// How things stand.
        "status" Status();
        /// Adds a copy of the world to this browser.
        "copyToNewLink" CopyToNewLink();
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    let json = serde_json::to_string(value).expect("plain data serializes");
    JSON::parse(&json).expect("serde_json writes JSON")
}

fn answer_to_js(answer: Answer) -> JsValue {
    #[derive(Serialize)]
    struct Bare(#[serde(serialize_with = "Answer::serialize_bare")] Answer);
    match answer {
        Answer::Voxel(voxel) => voxel.bits().into(),
        Answer::Voxels(voxels) => {
            Uint32Array::from(&voxels.into_iter().map(u32::from).collect::<Vec<_>>()[..]).into()
        }
        _ if answer.is_empty() => JsValue::UNDEFINED,
        _ => to_js(&Bare(answer)),
    }
}

pub(super) fn announce_change(author: Option<Player>, boxes: &[Bounds]) {
    // `json!` would bring all of `Value` into the first download.
    #[derive(Serialize)]
    struct Detail {
        author: Option<Player>,
        boxes: Vec<Change>,
    }
    if has_listeners("change") {
        let boxes = boxes.iter().map(|&bounds| Change::of(bounds, None)).collect();
        emit("change", to_js(&Detail { author, boxes }));
    }
}

pub(super) fn announce_line(line: &ChatLine) {
    emit("chat", to_js(line));
}

/// Gives what a status holds beside the report: the vitals, and the held voxel.
type Survey = dyn Fn(&Report) -> (Vitals, Voxel);
type Runner = fn(&Api, &str, &Array) -> Promise;

/// Most visits run no script, so the methods are in a file of their own. See
/// `crate/cli/build/split.rs`.
#[wasm_split(script, fallible)]
fn runner() -> Result<Runner, SplitLoaderError> {
    Ok(|api, method, given| {
        let begun = api.begin(method, given);
        future_to_promise(async { begun?.await }.map_err(|cause| JsError::new(&cause).into()))
    })
}

/// Fetches that file, so that scripts still work once the server has gone.
pub(super) fn prefetch() {
    spawn_local(runner().map(drop));
}

/// The running page.
#[wasm_bindgen]
pub struct Api {
    outlet: Outlet,
    survey: Rc<Survey>,
    runner: Rc<Cell<Option<Runner>>>,
}

#[wasm_bindgen]
impl Api {
    /// Fetches the methods' code. It may be tried again if it fails.
    pub fn load(&self) -> Promise {
        let slot = self.runner.clone();
        future_to_promise(runner().map(move |runner| {
            slot.set(Some(runner.map_err(|_| JsError::new(MISSING))?));
            Ok(JsValue::UNDEFINED)
        }))
    }

    /// Runs a method, once [`Self::load`] is done.
    pub fn call(&self, method: &str, given: &Array) -> Promise {
        self.runner.get().expect("`web/main.js` waits for the code")(self, method, given)
    }

    pub(super) fn new(
        outlet: &Outlet,
        survey: impl Fn(&Report) -> (Vitals, Voxel) + 'static,
    ) -> Self {
        Self { outlet: outlet.clone(), survey: Rc::new(survey), runner: Rc::default() }
    }

    fn begin(&self, method: &str, given: &Array) -> Result<Outcome, String> {
        let arguments = || given.iter().map(|value| given::of(&value)).collect();
        let call = match (Command::signature(method), Method::signature(method)) {
            (Some(command), _) => match command.by_position(arguments())? {
                Command::Run { line } if Shelving::of(&line).is_some() => {
                    return Ok(self
                        .outlet
                        .ask_panel(|it| Intent::Run(line, it))
                        .map_ok(JsValue::from)
                        .boxed_local());
                }
                command => Call::Run(command),
            },
            (_, Some(own)) => match own.by_position(arguments())? {
                Method::Cancel {} => {
                    self.outlet.send(&Input::Cancel);
                    return Ok(Box::pin(async { Ok(JsValue::UNDEFINED) }));
                }
                Method::Status {} => Call::Status,
                Method::CopyToNewLink {} => return Ok(files::copy(&self.outlet)),
                Method::Board {} => {
                    return Ok(self
                        .outlet
                        .ask_panel(|it| Intent::Board(None, it))
                        .map_ok(JsValue::from)
                        .boxed_local());
                }
                Method::SetBoard { text } => {
                    return Ok(self
                        .outlet
                        .ask_panel(|it| Intent::Board(Some(text), it))
                        .map_ok(|_| JsValue::UNDEFINED)
                        .boxed_local());
                }
            },
            _ if method == "exportFile" => return files::export(&self.outlet, given),
            _ if method == "importFile" => return Ok(files::import(&self.outlet, given)),
            _ => return Err(format!("there is no method {method}")),
        };
        let (reply, survey, outlet) =
            (self.outlet.call(call), self.survey.clone(), self.outlet.clone());
        let told = async move {
            Ok(match reply.await? {
                Reply::Answer(Answer::Link(link)) => outlet.url_of(link).await.into(),
                Reply::Answer(answer) => answer_to_js(answer),
                Reply::Report(report) => {
                    let (vitals, held) = survey(&report);
                    to_js(&describe_status(&report, &vitals, held))
                }
                _ => unreachable!("a command gets an answer"),
            })
        };
        Ok(told.boxed_local())
    }
}
