//! Requests to the world worker that wait for an answer.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures::channel::oneshot;

use super::App;
use crate::messages::{Answer, Call, Input};

type Reply = Result<Answer, String>;

#[derive(Default)]
pub struct Calls {
    last_id: Cell<u32>,
    /// A script may make any number at once, so a sorted list will not do.
    open: RefCell<BTreeMap<u32, (Call, oneshot::Sender<Reply>)>>,
    /// The call that was next when a worker last died.
    suspect: Cell<Option<u32>>,
    /// Why no call can be answered any more.
    failure: RefCell<Option<String>>,
}

impl Calls {
    pub fn answer(&self, id: u32, reply: Reply) {
        if let Some((_, sender)) = self.open.borrow_mut().remove(&id) {
            sender.send(reply).ok();
        }
    }

    /// A running worker has died. A call that was next both this time and the last is taken for
    /// the cause, and refused, or it would be tried for ever.
    pub fn handle_death(&self) {
        let next = self.open.borrow().keys().next().copied();
        if let Some(id) = self.suspect.replace(next).filter(|&id| Some(id) == next) {
            self.answer(
                id,
                Err("that stopped the world twice, and was given up: try it in smaller parts"
                    .into()),
            );
        }
    }

    /// The calls that a dead worker left unanswered, for its successor.
    pub fn unanswered(&self) -> Vec<Input> {
        self.open.borrow().iter().map(|(&id, (call, _))| Input::Call(id, call.clone())).collect()
    }

    pub fn fail_all(&self, cause: String) {
        self.failure.replace(Some(cause));
        self.open.take();
    }
}

impl App {
    /// Sends a call at once, so that calls run in the order made, awaited or not.
    pub(super) fn call(&'static self, call: Call) -> impl Future<Output = Reply> {
        let calls = &self.calls;
        let (sender, receiver) = oneshot::channel();
        if calls.failure.borrow().is_none() {
            let id = calls.last_id.get().wrapping_add(1);
            calls.last_id.set(id);
            self.workers.send(&Input::Call(id, call.clone()));
            calls.open.borrow_mut().insert(id, (call, sender));
        }
        async {
            receiver
                .await
                .unwrap_or_else(|_| Err(calls.failure.borrow().clone().unwrap_or_default()))
        }
    }
}
