//! The notice board. Its text is merged here, beside the field, so typing never waits for the worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::{Board, Earlier, EditError, Splice};
use cairn_world::WriterId;
use futures::lock::Mutex;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;

use super::dialog::Dialog;
use crate::browser::now;
use crate::messages::{Call, Reply};
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

/// A burst of typing becomes one operation, which is sent this long after its first key.
const BURST_MS: u32 = 400;

/// The board of one run of the world worker.
struct Held {
    writer: WriterId,
    board: Board,
    /// How many of the worker's posts it has been given.
    posts: usize,
}

pub struct BoardPanel {
    outlet: Outlet,
    dialog: Dialog,
    field: HtmlTextAreaElement,
    held: RefCell<Option<Held>>,
    /// Locked while posts are being fetched and applied.
    reading: Mutex<()>,
    /// Whether the field has changes that the board has not.
    is_typed_in: Cell<bool>,
    is_composing: Cell<bool>,
    /// Where the last key left the caret.
    caret: Cell<Option<u32>>,
    /// How far back its button has gone since the board was opened.
    earlier: RefCell<Option<Earlier>>,
}

impl BoardPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (held, reading, is_typed_in, is_composing, caret, earlier) = Default::default();
        let (dialog, field) = (Dialog::new("board", outlet), dom::by_id("board-text"));
        let outlet = outlet.clone();
        let panel = Rc::new(Self {
            outlet,
            dialog,
            field,
            held,
            reading,
            is_typed_in,
            is_composing,
            caret,
            earlier,
        });
        // Two changes that lie apart would be taken for one that replaces all between them.
        dom::listen(&panel, &panel.field, "beforeinput", |it, _| {
            (it.field.selection_start().ok().flatten() != it.caret.get()).then(|| it.send_typing());
        });
        dom::listen(&panel, &panel.field, "input", |it, _| {
            it.caret.set(it.field.selection_start().ok().flatten());
            if !it.is_typed_in.replace(true) {
                let it = it.clone();
                Timeout::new(BURST_MS, move || _ = it.send_typing()).forget();
            }
        });
        for (event, is_composing) in [("compositionstart", true), ("compositionend", false)] {
            dom::listen(&panel, &panel.field, event, move |it, _| {
                it.is_composing.set(is_composing);
                it.refresh();
            });
        }
        dom::listen(&panel, &panel.field, "blur", |it, _| _ = it.send_typing());
        dom::listen(&panel, &dom::element("board-back"), "click", |it, _| {
            let it = it.clone();
            spawn_local(
                async move { it.dialog.tell(&it.go_back().await.err().unwrap_or_default()) },
            );
        });
        dom::listen(&panel, &window(), "beforeunload", |it, event| {
            it.is_typed_in.get().then(|| event.prevent_default());
            it.send_typing();
        });
        panel
    }

    pub fn open(self: &Rc<Self>) {
        self.earlier.take();
        self.dialog.open();
        self.refresh();
    }

    /// Catches up, if it is open.
    pub fn refresh(self: &Rc<Self>) {
        let panel = self.clone();
        self.dialog.is_open().then(|| spawn_local(async move { drop(panel.read().await) }));
    }

    /// For a script: gives the text, after setting it if one is given.
    pub async fn run(self: Rc<Self>, text: Option<String>) -> Result<String, String> {
        self.read().await?;
        if let Some(text) = text {
            self.send(&text).map_err(|error| error.to_string())?.await?;
            self.show();
        }
        Ok(self.text())
    }

    /// Makes it say what it did before its last writer, and with each further call the one before.
    async fn go_back(self: &Rc<Self>) -> Result<(), String> {
        self.read().await?;
        let Reply::Posts(_, posts) = self.outlet.call(Call::Posts(None)).await? else {
            return Ok(());
        };
        let shown = self.text();
        let found = self
            .earlier
            .borrow_mut()
            .get_or_insert_with(|| Earlier::new(posts))
            .find(|it| *it != shown && !it.is_empty());
        self.clone().run(Some(found.ok_or("It has said nothing before this")?)).await.map(drop)
    }

    fn text(&self) -> String {
        self.held.borrow().as_ref().map(|it| it.board.text()).unwrap_or_default()
    }

    async fn read(self: &Rc<Self>) -> Result<(), String> {
        let _turn = self.reading.lock().await;
        loop {
            let known = self.held.borrow().as_ref().map(|it| (it.writer, it.posts));
            let (reply, skipped) =
                (self.outlet.call(Call::Posts(known)).await?, known.map_or(0, |it| it.1));
            let Reply::Posts(writer, posts) = reply else { return Ok(()) };
            // Others' changes wait for what is being typed, or the field would undo them.
            if self.is_composing.get() || !self.send_typing() {
                return Ok(());
            }
            let mut held = self.held.borrow_mut();
            let is_same_run = held.as_ref().is_some_and(|it| it.writer == writer);
            if !is_same_run && known.is_some_and(|(known, _)| known == writer) {
                continue;
            }
            held.take_if(|_| !is_same_run);
            let held =
                held.get_or_insert_with(|| Held { writer, board: Board::new(writer), posts: 0 });
            held.posts = posts.len() + if is_same_run { skipped } else { 0 };
            posts.into_iter().for_each(|post| held.board.add(post));
            break;
        }
        while !self.is_composing.get() && self.send_typing() {
            let has_more = self.held.borrow_mut().as_mut().is_some_and(|it| it.board.work());
            self.show();
            if !has_more {
                self.field.set_read_only(dom::is_mode(pointer::VIEWER));
                break;
            }
            dom::next_task().await;
        }
        Ok(())
    }

    /// Changes only what differs, and keeps the caret by its words.
    fn show(&self) {
        let (old, new) = (self.field.value(), self.text());
        let splice = Splice::between(&old, &new);
        let ends = [self.field.selection_start(), self.field.selection_end()];
        let [start, end] = ends.map(|it| splice.moved(it.ok().flatten().unwrap_or(0)));
        if old != new {
            let last = splice.start + splice.removed;
            self.field.set_range_text_with_start_and_end(splice.inserted, splice.start, last).ok();
            self.field.set_selection_range(start, end).ok();
        }
    }

    /// Returns whether the board now says what the field does.
    fn send_typing(self: &Rc<Self>) -> bool {
        let sent = self.is_typed_in.get().then(|| self.send(&self.field.value())).transpose();
        self.is_typed_in.set(sent.is_err());
        match sent {
            Ok(None) => {}
            Ok(Some(posted)) => {
                let dialog = self.dialog.clone();
                spawn_local(async move { dialog.tell(&posted.await.err().unwrap_or_default()) });
            }
            Err(error) => self.dialog.tell(&error.to_string()),
        }
        !self.is_typed_in.get()
    }

    fn send(
        self: &Rc<Self>,
        text: &str,
    ) -> Result<impl Future<Output = Result<(), String>> + use<>, EditError> {
        let draft =
            self.held.borrow_mut().as_mut().map_or(Ok(None), |it| it.board.write(text, now()))?;
        let (reply, panel) = (draft.map(|draft| self.outlet.call(Call::Post(draft))), self.clone());
        Ok(async move {
            let Some(reply) = reply else { return Ok(()) };
            // The board has a change that nobody else will get, so it is read anew.
            reply.await.map(drop).inspect_err(|_| {
                panel.held.take();
                panel.field.set_read_only(true);
                panel.refresh();
            })
        })
    }
}
