//! The page's end of the world worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_bytes::ByteBuf;
use web_sys::MessagePort;

use super::calls::Calls;
use super::inlet::{Inlet, RingStatus};
use super::thread::{Launcher, Thread};
use crate::browser::shared::RingMemory;
use crate::browser::{js_bytes, object};
use crate::messages::{Call, Input, Output, Reply, Report, Setup, decode, encode};

pub struct WorldLink {
    launcher: Launcher,
    worker: RefCell<Option<(Thread, Inlet)>>,
    calls: Rc<Calls>,
    restarts: Cell<u32>,
}

impl WorldLink {
    pub fn new(launcher: Launcher) -> Rc<Self> {
        let (worker, calls, restarts) = Default::default();
        Rc::new(Self { launcher, worker, calls, restarts })
    }

    /// Starts a worker, in place of any other. It gets the receipts, and then the calls that wait.
    pub fn start(&self, setup: &Setup, unsaved: Vec<ByteBuf>, handle: impl Fn(Output) + 'static) {
        let on_message = move |bytes: &[u8]| decode::<Vec<_>>(bytes).into_iter().for_each(&handle);
        let thread = self.launcher.spawn("world", on_message);
        let (ring, setup) = (RingMemory::allocate(), js_bytes(&encode(setup)));
        thread.post(&object(&[("ring", &ring), ("setup", &setup)]));
        self.worker.replace(Some((thread, Inlet::new(&ring))));
        unsaved.into_iter().for_each(|receipt| self.send(&Input::Recover(receipt)));
        self.calls.unanswered().iter().for_each(|record| self.send_record(record));
    }

    /// For good. Calls fail with this cause from now on.
    pub fn stop(&self, cause: String) {
        self.worker.take();
        self.calls.fail_all(cause);
    }

    pub fn is_started(&self) -> bool {
        self.worker.borrow().is_some()
    }

    pub fn is_stopped(&self) -> bool {
        self.calls.have_failed()
    }

    /// Only calls outlive a worker that dies.
    pub fn send(&self, input: &Input) {
        self.send_record(&encode(input));
    }

    fn send_record(&self, record: &[u8]) {
        self.with(|thread, inlet| inlet.send(thread, record));
    }

    pub fn call(&self, call: Call) -> impl Future<Output = Result<Reply, String>> + use<> {
        self.calls.open(call, |record| self.send_record(record))
    }

    pub fn hand_over(&self, port: &MessagePort) {
        self.with(|thread, _| thread.hand_over(port, port));
    }

    pub fn handle_reply(&self, id: u32, reply: Result<Reply, String>) {
        self.calls.answer(id, reply);
    }

    pub fn handle_report(&self, report: &Report) {
        self.with(|_, inlet| inlet.handle_taken(report.health.input_bytes));
    }

    pub fn flush_ring(&self) {
        self.with(|thread, inlet| inlet.flush(thread));
    }

    pub fn ring_status(&self) -> RingStatus {
        self.with(|_, inlet| inlet.status()).unwrap_or_default()
    }

    pub fn is_lively(&self) -> bool {
        self.with(|thread, _| thread.is_lively()) == Some(true)
    }

    pub fn restarts(&self) -> u32 {
        self.restarts.get()
    }

    /// Call this once a second. If the worker has died, gives whether it had got as far as running.
    pub fn check(&self) -> Option<bool> {
        let was_running = self.with(|thread, _| thread.check().then(|| thread.has_spoken()))??;
        if was_running {
            self.calls.handle_death();
        }
        self.restarts.update(|count| count + 1);
        Some(was_running)
    }

    fn with<T>(&self, use_it: impl FnOnce(&Thread, &mut Inlet) -> T) -> Option<T> {
        self.worker.borrow_mut().as_mut().map(|(thread, inlet)| use_it(thread, inlet))
    }
}
