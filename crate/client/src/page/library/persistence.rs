//! Asks the browser not to clear its storage when space runs short.
//!
//! Firefox asks the player in turn. So this waits until there is something to lose and the mouse is
//! free, and gives the reason if the answer does not come at once.

use std::cell::Cell;

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::browser::{field, now};
use crate::page::outlet::Outlet;
use crate::page::pointer;

/// From the first edit, so that the first minute is not interrupted.
const DELAY_MS: u64 = 60_000;
const PROMPT_MS: u32 = 1000;
const REASON: &str = "Your worlds are kept in this browser. If you allow it, the browser will not \
    clear them when space runs short.";

#[derive(Default)]
pub struct Persistence {
    due_ms: Cell<Option<u64>>,
}

impl Persistence {
    pub fn handle_edit(&self) {
        self.due_ms.update(|due_ms| due_ms.or(Some(now().ms + DELAY_MS)));
    }

    pub fn handle_tick(&self, outlet: &Outlet) {
        if self.due_ms.get().is_none_or(|due_ms| now().ms < due_ms) || pointer::is_locked() {
            return;
        }
        self.due_ms.set(Some(u64::MAX));
        let (navigator, outlet) = (window().navigator(), outlet.clone());
        // Plain HTTP cannot ask.
        if field(&navigator, "storage").is_object()
            && let Ok(answer) = navigator.storage().persist()
        {
            spawn_local(async move {
                let _reason = Timeout::new(PROMPT_MS, move || outlet.toast(REASON));
                JsFuture::from(answer).await.ok();
            });
        }
    }
}
