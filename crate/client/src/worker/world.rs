//! The world worker: it gives a [`Game`] its inputs, its time and its store.

use std::collections::VecDeque;

use cairn_sync::{Batch, Link, Peer};
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::LocalBoxFuture;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::{MessageChannel, MessagePort};

use super::store::{Loaded, Outcome, Recaller, Records, Store, free_space};
use super::{scope, tell_page};
use crate::browser::converter::convert;
use crate::browser::database::StoreError;
use crate::browser::shared::RingMemory;
use crate::browser::{
    bytes_of, data_of, elapsed_ms, enter_phase, field, js_bytes, memory_bytes, now, random, scribe,
    shelf,
};
use crate::game::{Game, Later};
use crate::messages::{Health, Input, Output, Setup, Timings, decode, encode};
use crate::ring::Consumer;

/// The time for each of input, protocol and meshing in one turn. Together they fit a physics step.
const SLICE_MS: f64 = 4.0;
const HEARTBEAT_MS: u64 = 200;
/// Between checks of a store that has failed.
const STORE_CHECK_MS: u64 = 1000;
/// Between questions about its free space.
const SPACE_CHECK_MS: u64 = 10_000;

/// Why the worker wakes.
enum Wake {
    /// A timer, the ring's doorbell, or work left over.
    Turn,
    /// What the store has free, if the browser tells.
    Space(Option<u64>),
    /// A record, where there is no ring.
    Record(Vec<u8>),
    /// A port to a new render worker.
    Renderer(MessagePort),
    Saved(Store, Result<Outcome, StoreError>),
    /// More of the stored world, or of its history.
    Loaded(Result<Loaded, StoreError>),
    Recalled(Recaller, Records),
    Converting(f32),
    Converted(Result<Vec<u8>, String>),
    /// With the clipboard that the store has.
    Fetched(Option<Later>, Option<Vec<u8>>),
}

struct WorldWorker {
    game: Game,
    health: Health,
    reported_ms: Option<u64>,
    wakes: UnboundedSender<Wake>,
    ring: Option<Consumer<RingMemory>>,
    posted: VecDeque<Vec<u8>>,
    renderer: Option<MessagePort>,
    /// `None` while it is saving.
    store: Option<Store>,
    /// `None` while it is reading.
    recaller: Option<Recaller>,
    /// When the store last answered.
    stored_ms: u64,
    /// When it was last asked for its free space.
    measured_ms: Option<u64>,
    /// Receipts that the page holds: since the last batch began, and from before it.
    receipts_new: usize,
    receipts_saving: usize,
}

pub(super) fn start(message: &JsValue) {
    let (wakes, woken) = unbounded();
    let from_page = wakes.clone();
    EventListener::new(&scope(), "message", move |event| {
        let wake = match data_of(event).dyn_into() {
            Ok(port) => Wake::Renderer(port),
            Err(data) => bytes_of(&data).map_or(Wake::Turn, Wake::Record),
        };
        from_page.unbounded_send(wake).ok();
    })
    .forget();

    let setup = decode(&bytes_of(&field(message, "setup")).unwrap_or_default());
    let ring = RingMemory::of(&field(message, "ring")).map(Consumer::new);
    spawn_local(async move {
        match WorldWorker::load(setup, ring, wakes).await {
            Ok(worker) => worker.run(woken).await,
            Err(cause) => tell_page(&vec![Output::Fatal(cause)]),
        }
    });
}

#[wasm_split(later, fallible)]
fn later_code() -> Result<LocalBoxFuture<'static, Wake>, SplitLoaderError> {
    let mut code = Later::CODE;
    code.scribe = Some(scribe::draw);
    Ok(Box::pin(async move {
        Wake::Fetched(Some(code), shelf::get(shelf::CLIPBOARD).await.ok().flatten())
    }))
}

/// Repeats `work` until it has no more or the slice is used up. Returns whether there is more.
fn slice(phase: &str, longest_ms: &mut f32, mut work: impl FnMut() -> bool) -> bool {
    enter_phase(phase);
    let start_ms = elapsed_ms();
    let mut has_more = work();
    while has_more && elapsed_ms() - start_ms < SLICE_MS {
        has_more = work();
    }
    *longest_ms = longest_ms.max((elapsed_ms() - start_ms) as f32);
    has_more
}

/// Merges some records, and sends for the rest.
fn load(peer: &mut Peer, loaded: Loaded, wakes: &UnboundedSender<Wake>) -> Result<(), String> {
    let load = |(key, bytes): (_, Vec<u8>)| peer.load(key, &bytes);
    loaded.records.into_iter().try_for_each(load).map_err(|format| {
        format!("this world was saved by {format}: reload the page, or ask whoever runs the server to update it")
    })?;
    peer.set_history_due(loaded.rest.is_some());
    peer.set_loaded_so_far(loaded.so_far);
    if let Some(rest) = loaded.rest {
        let wakes = wakes.clone();
        spawn_local(async move { drop(wakes.unbounded_send(Wake::Loaded(rest.load().await))) });
    }
    Ok(())
}

impl WorldWorker {
    async fn load(
        setup: Setup,
        ring: Option<Consumer<RingMemory>>,
        wakes: UnboundedSender<Wake>,
    ) -> Result<Self, String> {
        let link = Link::from_url(&setup.link).ok().flatten().expect("the page made this link");
        let mut peer = Game::peer(&setup, &link, random());
        let mut store = Store::new(link.room(), setup.start.place());
        let mut health = Health { was_wiped: setup.was_wiped, ..Health::default() };
        match store.load().await {
            Ok(loaded) => load(&mut peer, loaded, &wakes)?,
            // It is tried again with each save, and whatever is built meanwhile merges.
            Err(StoreError(cause)) => health.store_error = Some(cause),
        }
        Ok(Self {
            game: Game::new(setup, peer, now()),
            health,
            reported_ms: None,
            wakes,
            ring,
            posted: VecDeque::new(),
            renderer: None,
            store: Some(store),
            recaller: Some(Recaller::new(link.room())),
            stored_ms: 0,
            measured_ms: None,
            receipts_new: 0,
            receipts_saving: 0,
        })
    }

    async fn run(mut self, mut woken: UnboundedReceiver<Wake>) {
        // A message to ourselves lets other tasks in, without the 4 ms that a timer would add.
        let again = MessageChannel::new().expect("workers have message channels");
        let wakes = self.wakes.clone();
        let _listener = EventListener::new(&again.port1(), "message", move |_| {
            drop(wakes.unbounded_send(Wake::Turn))
        });
        again.port1().start();

        // Says that loading is over, so that a death from here on is laid to an input.
        tell_page(&Vec::<Output>::new());

        let mut is_turn_booked = false;
        loop {
            while let Ok(wake) = woken.try_recv() {
                is_turn_booked &= !matches!(wake, Wake::Turn);
                self.handle(wake);
            }
            let has_more = self.turn();
            if has_more && !std::mem::replace(&mut is_turn_booked, true) {
                again.port2().post_message(&JsValue::NULL).ok();
            }
            let wakes = self.wakes.clone();
            let pause_ms = self.game.pause_ms(now()) as u32;
            let _timer = Timeout::new(pause_ms, move || drop(wakes.unbounded_send(Wake::Turn)));
            loop {
                let wake = woken.next().await.expect("we hold a sender");
                // Without a ring each record is a task of its own. With a turn for each, a join
                // would wait for a mesh after every frame.
                let can_wait = is_turn_booked && matches!(wake, Wake::Record(_));
                is_turn_booked &= !matches!(wake, Wake::Turn);
                self.handle(wake);
                if !can_wait {
                    break;
                }
            }
        }
    }

    fn handle(&mut self, wake: Wake) {
        match wake {
            Wake::Turn => {}
            Wake::Converting(part) => self.game.handle_converting(part),
            Wake::Converted(outcome) => self.game.handle_converted(outcome),
            Wake::Fetched(code, clipboard) => {
                self.game.handle_fetched(code);
                clipboard.inspect(|it| self.game.handle_kept(it));
            }
            Wake::Space(free) => {
                free.into_iter().for_each(|it| self.game.me.peer.set_free_space(it))
            }
            Wake::Record(record) => self.posted.push_back(record),
            Wake::Renderer(port) => {
                self.renderer = Some(port);
                self.game.handle(Input::Remesh, now());
            }
            // A store that was wiped meanwhile has been written anew, from what had been loaded.
            Wake::Loaded(_) if !self.game.me.peer.is_history_due() => {}
            Wake::Loaded(Ok(loaded)) => self.take_loaded(loaded),
            // Nothing that was not read will be deleted, and neighbours can supply it.
            Wake::Loaded(Err(_)) => self.game.me.peer.set_history_due(false),
            Wake::Recalled(recaller, records) => {
                self.recaller = Some(recaller);
                self.game.me.peer.handle_read(records);
            }
            Wake::Saved(store, outcome) => {
                (self.store, self.stored_ms) = (Some(store), now().ms);
                self.health.store_error =
                    outcome.as_ref().err().map(|StoreError(cause)| cause.clone());
                match outcome {
                    Ok(Outcome::Saved) => {
                        self.game.me.peer.handle_saved();
                        self.game
                            .outputs
                            .push(Output::Saved(std::mem::take(&mut self.receipts_saving)));
                    }
                    Ok(Outcome::Wiped) => {
                        self.health.was_wiped = true;
                        self.game.me.peer.handle_store_wiped();
                        self.game.outputs.push(Output::StoreWiped);
                    }
                    Ok(Outcome::Loaded(loaded)) => {
                        self.game.me.peer.handle_save_failed(now());
                        self.take_loaded(loaded);
                    }
                    Err(error) if error.is_full() => {
                        self.game.me.peer.handle_store_full(now());
                        // If all of it could be left out, saving goes on.
                        self.health
                            .store_error
                            .take_if(|_| self.game.me.peer.has_saved_what_fits());
                    }
                    Err(_) => self.game.me.peer.handle_save_failed(now()),
                }
            }
        }
    }

    fn take_loaded(&mut self, loaded: Loaded) {
        let failure = load(&mut self.game.me.peer, loaded, &self.wakes).err();
        self.game.outputs.extend(failure.map(Output::Fatal));
    }

    /// Does a slice of everything. Returns whether any work is left.
    fn turn(&mut self) -> bool {
        let mut timings = self.health.timings;
        let mut has_input = self.hurry(&mut timings);
        slice("physics", &mut timings.physics_ms, || {
            self.game.step(now());
            false
        });
        let has_sync = slice("sync", &mut timings.sync_ms, || {
            self.game.me.work(now()) || self.game.rest(now())
        });
        has_input |= self.hurry_if_called(&mut timings);
        // Before the view is told, which slides the old ghost until there is a new one.
        let has_ghosts = slice("mesh", &mut timings.mesh_ms, || self.game.sketch(now()));
        enter_phase("publish");
        self.game.publish(now());
        // Frames leave before meshing, which a peer need not wait for.
        self.flush_outputs();
        self.save();
        self.recall();
        self.measure_space();
        self.convert();
        self.fetch_code();

        let has_meshes = slice("mesh", &mut timings.mesh_ms, || self.game.mesh());
        self.flush_scenes();
        has_input |= self.hurry_if_called(&mut timings);
        // What is near does not wait for what is far, and leaves it one step a turn.
        let has_tiles =
            slice("horizon", &mut timings.mesh_ms, || self.game.survey(now()) && !has_meshes);
        self.flush_scenes();
        (self.health.timings, self.health.memory_bytes) = (timings, memory_bytes());
        if self.reported_ms.is_none_or(|ms| now().ms - ms >= HEARTBEAT_MS) {
            tell_page(&vec![Output::Report(self.game.report(&self.health, now()))]);
            (self.reported_ms, self.health.timings) = (Some(now().ms), Timings::default());
        }
        enter_phase("");
        has_input
            || has_sync
            || has_ghosts
            || has_meshes
            || has_tiles
            || self.ring.as_ref().is_some_and(|ring| !ring.try_sleep())
    }

    /// Takes inputs, and sees edits on their way, ours and our friends'. Returns whether more waits.
    fn hurry(&mut self, timings: &mut Timings) -> bool {
        let has_input = slice("input", &mut timings.input_ms, || self.take_input());
        slice("sync", &mut timings.sync_ms, || self.game.me.work_live(now()));
        enter_phase("publish");
        self.game.pass_on_news(now());
        self.flush_outputs();
        has_input
    }

    /// Between slices, so that an edit waits for one page or one mesh, and not for a whole turn.
    /// Returns whether there was input, which the next turn must follow up.
    fn hurry_if_called(&mut self, timings: &mut Timings) -> bool {
        let is_called = self.ring.as_ref().is_some_and(|ring| !ring.is_empty());
        is_called.then(|| self.hurry(timings)).is_some()
    }

    fn take_input(&mut self) -> bool {
        // A call is answered before the next input is taken, so that each sees the moves before it.
        // A long one only takes turns with them.
        let has_answered = self.game.answer(&self.health, now());
        let record = self.ring.as_mut().map_or_else(|| self.posted.pop_front(), Consumer::pop);
        let Some(record) = record else { return has_answered };
        self.health.input_bytes += record.len() as u64;
        let input = decode(&record);
        self.receipts_new += usize::from(matches!(input, Input::Recover(_)));
        self.game.handle(input, now());
        true
    }

    fn flush_scenes(&mut self) {
        let scenes = self.game.take_scenes();
        if let Some(renderer) = self.renderer.as_ref().filter(|_| !scenes.is_empty()) {
            renderer.post_message(&js_bytes(&encode(&scenes))).expect("bytes can be posted");
        }
    }

    fn flush_outputs(&mut self) {
        let mut outputs = std::mem::take(&mut self.game.outputs);
        self.receipts_new +=
            outputs.iter().filter(|output| matches!(output, Output::Receipt(_))).count();
        if self.ring.as_ref().is_some_and(Consumer::must_wake_producer) {
            outputs.push(Output::RingDrained);
        }
        if !outputs.is_empty() {
            tell_page(&outputs);
        }
    }

    fn convert(&mut self) {
        if let Some(conversion) = self.game.poll_conversion() {
            let (wakes, progress) = (self.wakes.clone(), self.wakes.clone());
            let hear =
                Box::new(move |part| progress.unbounded_send(Wake::Converting(part)).is_ok());
            spawn_local(async move {
                let outcome = convert(conversion, &js_sys::Array::new(), hear).await;
                wakes.unbounded_send(Wake::Converted(outcome)).ok();
            });
        }
    }

    fn fetch_code(&mut self) {
        if self.game.poll_fetch(now()) {
            let wakes = self.wakes.clone();
            spawn_local(async move {
                let wake = match later_code().await {
                    Ok(fetched) => fetched.await,
                    Err(_) => Wake::Fetched(None, None),
                };
                wakes.unbounded_send(wake).ok();
            });
        }
    }

    /// At the start, and now and then while there is something to save.
    fn measure_space(&mut self) {
        let is_due = |ms| now().ms >= ms + SPACE_CHECK_MS && !self.game.me.peer.is_saved();
        if self.measured_ms.is_none_or(is_due) {
            self.measured_ms = Some(now().ms);
            let wakes = self.wakes.clone();
            spawn_local(async move { drop(wakes.unbounded_send(Wake::Space(free_space().await))) });
        }
    }

    fn recall(&mut self) {
        if let Some(keys) = self.game.me.peer.poll_read() {
            let (recaller, wakes) = (self.recaller.take(), self.wakes.clone());
            let mut recaller = recaller.expect("the peer asks for one read at a time");
            spawn_local(async move {
                let records = recaller.recall(keys).await;
                wakes.unbounded_send(Wake::Recalled(recaller, records)).ok();
            });
        }
    }

    fn save(&mut self) {
        let Some(mut store) = self.store.take() else { return };
        // With nothing to save, an empty batch finds out whether the store was wiped or works
        // again, and settles receipts that turned out to be stored.
        let must_check = self.game.me.peer.is_saved()
            && match self.health.store_error {
                Some(_) => now().ms - self.stored_ms >= STORE_CHECK_MS,
                None => store.was_closed() || self.receipts_new > 0,
            };
        let Some(batch) =
            self.game.me.peer.poll_batch(now()).or_else(|| must_check.then(Batch::default))
        else {
            self.store = Some(store);
            return;
        };
        self.receipts_saving += std::mem::take(&mut self.receipts_new);
        let wakes = self.wakes.clone();
        spawn_local(async move {
            let outcome = store.save(&batch).await;
            wakes.unbounded_send(Wake::Saved(store, outcome)).ok();
        });
    }
}
