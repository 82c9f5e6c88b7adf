//! Keeps the open world's name and picture in the list up to date.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::browser::database::StoreError;
use crate::browser::now;
use crate::messages::Report;
use crate::page::library::Entry;
use crate::page::{App, dom};

const THUMBNAIL_SIZE: [u32; 2] = [192, 120];
/// Reading the view back stalls the GPU, so it is done seldom, and only while the view is still.
const THUMBNAIL_MS_MIN: u64 = 60_000;

fn thumbnail() -> Option<String> {
    let view: HtmlCanvasElement = dom::by_id("view");
    let small: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    small.set_width(THUMBNAIL_SIZE[0]);
    small.set_height(THUMBNAIL_SIZE[1]);
    let [width, height] = THUMBNAIL_SIZE.map(f64::from);
    let [view_width, view_height] = [view.client_width(), view.client_height()].map(f64::from);
    let scale = f64::max(width / view_width, height / view_height);
    let (wide, high) = (view_width * scale, view_height * scale);
    let context: CanvasRenderingContext2d = small.get_context("2d").ok()??.unchecked_into();
    context
        .draw_image_with_html_canvas_element_and_dw_and_dh(
            &view,
            (width - wide) / 2.0,
            (height - high) / 2.0,
            wide,
            high,
        )
        .ok()?;
    small.to_data_url_with_type("image/jpeg").ok()
}

impl App {
    /// Failures go unreported: the status line already says when the store is failing.
    pub(in crate::page) fn tend_entry(&'static self, report: &Report) {
        let (panel, name) = (&self.panels.worlds, report.sync.name.clone());
        if panel.noted_name.replace(name.clone()) != name {
            let can_edit = self.visit.link.can_edit();
            let noted = Entry::update(self.visit.link.room(), move |entry| {
                entry.name = name;
                // A name given in another tab's list is older than this one.
                entry.new_name.take_if(|_| can_edit);
            });
            spawn_local(async { drop(noted.await) });
        }
        let is_still = self
            .workers
            .render_stats
            .get()
            .is_some_and(|stats| stats.is_idle && stats.regions_drawn > 0);
        if is_still && report.meshes_pending == 0 && now().ms >= panel.thumbnail_due_ms.get() {
            panel.thumbnail_due_ms.set(now().ms + THUMBNAIL_MS_MIN);
            spawn_local(async { drop(self.note_thumbnail().await) });
        }
    }

    pub(super) async fn note_thumbnail(&self) -> Result<(), StoreError> {
        let has_drawn = self.workers.render_stats.get().is_some_and(|stats| stats.frames > 0);
        match has_drawn.then(thumbnail).flatten() {
            Some(picture) => {
                Entry::update(self.visit.link.room(), |entry| entry.thumbnail = Some(picture)).await
            }
            None => Ok(()),
        }
    }
}
