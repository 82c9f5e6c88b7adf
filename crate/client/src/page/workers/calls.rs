//! Requests to the world worker that wait for an answer.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{FutureExt, LocalBoxFuture, TryFutureExt};

use crate::messages::{self, Call, Input, encode};

type Reply = Result<messages::Reply, String>;
/// A call's number, its record for the ring, and who waits for it.
type Open = (u32, Vec<u8>, oneshot::Sender<Reply>);

#[derive(Default)]
pub struct Calls {
    last_id: Cell<u32>,
    /// In the order of their answers.
    open: RefCell<VecDeque<Open>>,
    /// The call that was next when a worker last died.
    suspect: Cell<Option<u32>>,
    /// Why no call can be answered any more.
    failure: RefCell<Option<String>>,
}

impl Calls {
    pub fn answer(&self, id: u32, reply: Reply) {
        let mut open = self.open.borrow_mut();
        if let Some((.., sender)) =
            open.iter().position(|it| it.0 == id).and_then(|it| open.remove(it))
        {
            sender.send(reply).ok();
        }
    }

    /// A running worker has died. A call that was next both this time and the last is taken for
    /// the cause, and refused, or it would be tried for ever.
    pub fn handle_death(&self) {
        let next = self.open.borrow().front().map(|it| it.0);
        if let Some(id) = self.suspect.replace(next).filter(|&id| Some(id) == next) {
            let cause = "that stopped the world twice, and was given up: try it in smaller parts";
            self.answer(id, Err(cause.into()));
        }
    }

    /// The calls that a dead worker left unanswered, for its successor.
    pub fn unanswered(&self) -> Vec<Vec<u8>> {
        self.open.borrow().iter().map(|it| it.1.clone()).collect()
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
        send: impl FnOnce(&[u8]),
    ) -> LocalBoxFuture<'static, Reply> {
        let ((sender, receiver), calls) = (oneshot::channel(), self.clone());
        if !self.have_failed() {
            let id = self.last_id.get().wrapping_add(1);
            self.last_id.set(id);
            let record = encode(&Input::Call(id, call));
            send(&record);
            self.open.borrow_mut().push_back((id, record, sender));
        }
        let failure = move |_| Err(calls.failure.borrow().clone().unwrap_or_default());
        receiver.unwrap_or_else(failure).boxed_local()
    }
}
