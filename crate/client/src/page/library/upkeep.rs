//! Keeps the open world's entry up to date: its name, its picture, and when it was last used.
//! Failures go unreported: the status line already says when the store is failing.

use std::cell::{Cell, RefCell};

use cairn_sync::{Link, RoomId, clean_name};
use futures::future::OptionFuture;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::Entry;
use crate::browser::now;
use crate::messages::{Call, Report};
use crate::page::outlet::Outlet;
use crate::page::{dom, memory};
use crate::render::RenderStats;

const THUMBNAIL_SIZE: [u32; 2] = [192, 120];
/// Reading the view back stalls the GPU, so it is done seldom, and only while the view is still.
const THUMBNAIL_MS_MIN: u64 = 60_000;

pub struct Upkeep {
    room: RoomId,
    /// The world's name, as its entry has it.
    noted_name: RefCell<Option<String>>,
    thumbnail_due_ms: Cell<u64>,
}

/// The middle of the view, at this size.
pub fn copy_of_view(size: [u32; 2]) -> Option<HtmlCanvasElement> {
    let view: HtmlCanvasElement = dom::by_id("view");
    let small: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    small.set_width(size[0]);
    small.set_height(size[1]);
    let [width, height] = size.map(f64::from);
    let [view_width, view_height] = [view.client_width(), view.client_height()].map(f64::from);
    let scale = f64::max(width / view_width, height / view_height);
    let (wide, high) = (view_width * scale, view_height * scale);
    let (left, top) = ((width - wide) / 2.0, (height - high) / 2.0);
    let context: CanvasRenderingContext2d = small.get_context("2d").ok()??.unchecked_into();
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&view, left, top, wide, high).ok()?;
    Some(small)
}

fn thumbnail() -> Option<String> {
    copy_of_view(THUMBNAIL_SIZE)?.to_data_url_with_type("image/jpeg").ok()
}

impl Upkeep {
    pub fn new(link: &Link) -> Self {
        let (noted_name, thumbnail_due_ms) = Default::default();
        Self { room: link.room(), noted_name, thumbnail_due_ms }
    }

    /// Makes this the world that the bare address opens, if another tab's has been since.
    pub fn note_use(&self) {
        if memory::note_room_in_use(self.room) {
            spawn_local(self.note(Box::new(|entry| entry.used_unix_ms = now().unix_ms as f64)));
        }
    }

    /// A name is noted at once, and until both the world and its entry have it. One from an earlier
    /// visit comes with its time, and may lose to a newer one.
    pub fn rename(&self, outlet: &Outlet, name: String, as_of: Option<u64>) {
        let (room, typed) = (self.room, as_of.is_none().then(|| clean_name(&name)));
        typed.iter().for_each(|name| memory::note_name(room, name));
        let (done, noted) = (outlet.ask(Call::Rename(name, as_of)), memory::noted_name(room));
        let listed = typed.map(|name| self.note(Box::new(|entry| entry.name = Some(name))));
        spawn_local(async move {
            if done.await.is_some() {
                OptionFuture::from(listed).await;
                (memory::noted_name(room) == noted).then(|| memory::forget_name(room));
            }
        });
    }

    pub fn handle_report(&self, report: &Report, render: Option<RenderStats>) {
        let name = report.sync.name.clone();
        if self.noted_name.replace(name.clone()) != name {
            spawn_local(self.note(Box::new(move |entry| {
                entry.name = name;
            })));
        }
        let is_still = render.is_some_and(|stats| stats.is_idle && stats.regions_drawn > 0);
        if is_still && report.meshes_pending == 0 && now().ms >= self.thumbnail_due_ms.get() {
            self.thumbnail_due_ms.set(now().ms + THUMBNAIL_MS_MIN);
            spawn_local(self.note_picture(render));
        }
    }

    /// Ends once the view as it is now has been stored, if anything has been drawn.
    pub fn note_picture(&self, render: Option<RenderStats>) -> impl Future<Output = ()> + use<> {
        let picture = render.filter(|stats| stats.frames > 0).and_then(|_| thumbnail());
        let noted = picture.map(|it| self.note(Box::new(|entry| entry.thumbnail = Some(it))));
        async { _ = OptionFuture::from(noted).await }
    }

    fn note(&self, change: Box<dyn FnOnce(&mut Entry)>) -> impl Future<Output = ()> + use<> {
        let noted = Entry::update(self.room, change);
        async { drop(noted.await) }
    }
}
