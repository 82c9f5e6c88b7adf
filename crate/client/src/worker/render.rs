//! The render worker. The page sends it the canvas's size, and a port to each new world worker.

use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessagePort;

use super::{scope, tell_page};
use crate::browser::{bytes_of, data_of};
use crate::messages::decode;
use crate::render::{Host, RenderNews};

pub(super) fn start(setup: &JsValue) {
    let Ok(host) = Host::start(setup, Rc::new(|news| tell_page(&news))) else {
        return tell_page(&RenderNews::Failed);
    };
    EventListener::new(&scope(), "message", move |event| {
        match data_of(event).dyn_into::<MessagePort>() {
            Ok(port) => host.connect(&port),
            Err(size) => host.resize(&decode(&bytes_of(&size).unwrap_or_default())),
        }
    })
    .forget();
}
