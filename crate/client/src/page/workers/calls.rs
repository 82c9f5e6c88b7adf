//! Requests to the world worker that wait for an answer.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{FutureExt, LocalBoxFuture, TryFutureExt};

use crate::messages::{self, Call, Input};

type Reply = Result<messages::Reply, String>;

#[derive(Default)]
pub struct Calls {
    last_id: Cell<u32>,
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
            let cause = "that stopped the world twice, and was given up: try it in smaller parts";
            self.answer(id, Err(cause.into()));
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

    pub fn have_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    /// Numbers a call, has it sent at once, and keeps it until it is answered.
    pub fn open(
        self: &Rc<Self>,
        call: Call,
        send: impl FnOnce(&Input),
    ) -> LocalBoxFuture<'static, Reply> {
        let ((sender, receiver), calls) = (oneshot::channel(), self.clone());
        if !self.have_failed() {
            let id = self.last_id.get().wrapping_add(1);
            self.last_id.set(id);
            send(&Input::Call(id, call.clone()));
            self.open.borrow_mut().insert(id, (call, sender));
        }
        let failure = move |_| Err(calls.failure.borrow().clone().unwrap_or_default());
        receiver.unwrap_or_else(failure).boxed_local()
    }
}
