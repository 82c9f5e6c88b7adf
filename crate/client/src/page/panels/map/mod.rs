//! The map: the world from above, on which a click goes there. `cairn_map` has its tiles.

mod easel;
mod input;
mod marks;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_map::{Atlas, Step, View};
use cairn_room::commands::{Answer, Command};
use cairn_world::{Bounds, Ground};
use glam::DVec2;
use gloo::utils::window;
use serde_bytes::ByteBuf;
use wasm_bindgen_futures::spawn_local;

use self::easel::Easel;
use self::marks::{Marks, Pin, Subject};
use super::dialog::Dialog;
use super::files;
use crate::browser::now;
use crate::messages::{Call, Input, Reply, Report, decode, encode};
use crate::page::dom;
use crate::page::outlet::Outlet;

/// A click within this many points of a pin is on it.
const PIN_RADIUS: f64 = 12.0;
/// While tiles come, they are shown this often.
const PAINT_MS: u64 = 120;
/// The least time between two requests for the places, claims and recent changes.
const LIST_MS: u64 = 1000;

pub struct MapPanel {
    outlet: Outlet,
    dialog: Dialog,
    easel: Easel,
    view: Cell<View>,
    /// The view that the easel has the land of.
    painted: Cell<Option<View>>,
    atlas: RefCell<Atlas>,
    marks: RefCell<Marks>,
    is_working: Cell<bool>,
    are_lists_stale: Cell<bool>,
    listed_ms: Cell<u64>,
}

impl MapPanel {
    pub fn new(outlet: &Outlet, ground: Ground) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            dialog: Dialog::new("map", outlet),
            easel: Easel::new(),
            view: View::new(DVec2::ONE).into(),
            painted: None.into(),
            atlas: Atlas::new(ground).into(),
            marks: RefCell::default(),
            is_working: false.into(),
            are_lists_stale: true.into(),
            listed_ms: 0.into(),
        });
        input::listen(&panel);
        dom::listen(&panel, &window(), "resize", |it, _| it.steer(|_| {}));
        panel
    }

    /// On the player, at the scale that it last had.
    pub fn open(self: &Rc<Self>) {
        self.dialog.open();
        dom::set_attribute(self.easel.canvas(), "aria-busy", "true");
        self.are_lists_stale.set(true);
        self.show_us();
    }

    pub fn show_report(self: &Rc<Self>, report: &Report) {
        let is_first = self.marks.borrow().us().is_none();
        let has_moved = self.marks.borrow_mut().handle_report(report);
        if !self.dialog.is_open() {
            return;
        }
        if is_first {
            self.show_us();
        } else if has_moved {
            self.paint();
        }
        self.are_lists_stale.update(|it| {
            it || !report.sync.is_complete || !self.marks.borrow().unknown().is_empty()
        });
        if now().ms >= self.listed_ms.get() + LIST_MS && self.are_lists_stale.take() {
            self.listed_ms.set(now().ms);
            spawn_local(self.clone().list());
        }
        spawn_local(self.clone().work());
    }

    pub fn handle_changes(&self, boxes: &[Bounds]) {
        boxes.iter().for_each(|&changed| self.atlas.borrow_mut().invalidate(changed));
        self.are_lists_stale.set(true);
    }

    pub fn handle_bulletin(&self) {
        self.are_lists_stale.set(true);
    }

    async fn list(self: Rc<Self>) {
        let shown = self.view.get().sheet().bounds();
        if let Ok(Reply::Unknown(parts)) = self.outlet.call(Call::Unknown(shown)).await {
            self.marks.borrow_mut().set_unknown(parts);
        }
        for command in
            [Command::Places {}, Command::Claims {}, Command::RecentChanges { player: None }]
        {
            if let Ok(Reply::Answer(answer)) = self.outlet.call(Call::Glance(command)).await {
                self.marks.borrow_mut().handle_answer(answer);
            }
        }
        self.paint();
    }

    /// Draws tiles until all that are in view are up to date.
    async fn work(self: Rc<Self>) {
        if self.is_working.replace(true) {
            return;
        }
        let (mut has_news, mut painted_ms) = (false, now().ms);
        let next_step = || self.atlas.borrow_mut().work(self.view.get().sheet());
        while let Some(step) = self.dialog.is_open().then(next_step).flatten() {
            dom::set_attribute(self.easel.canvas(), "aria-busy", "true");
            match step {
                Step::Drawn => dom::next_task().await,
                Step::Ask(query) => {
                    match self.outlet.call(Call::Map(ByteBuf::from(encode(&query)))).await {
                        Ok(Reply::Map(findings)) => {
                            self.atlas.borrow_mut().handle_findings(decode(&findings))
                        }
                        failure => {
                            self.dialog.tell(&failure.err().unwrap_or_default());
                            break;
                        }
                    }
                }
            }
            has_news = true;
            if now().ms >= painted_ms + PAINT_MS {
                self.painted.take();
                self.paint();
                painted_ms = now().ms;
            }
        }
        if has_news {
            self.painted.take();
            self.paint();
        }
        dom::set_attribute(self.easel.canvas(), "aria-busy", "false");
        self.is_working.set(false);
    }

    fn paint(&self) {
        let view = self.view.get();
        if self.dialog.is_open() {
            if self.painted.replace(Some(view)) != Some(view) {
                self.easel.set_land(view, &self.atlas.borrow().picture(view.sheet()));
            }
            self.easel.paint(view, &self.marks.borrow());
        }
    }

    fn steer(self: &Rc<Self>, change: impl FnOnce(&mut View)) {
        let mut view = self.view.get();
        view.resize(self.easel.size());
        change(&mut view);
        self.view.set(view);
        if self.painted.get() != Some(view) {
            self.paint();
            spawn_local(self.clone().work());
        }
    }

    fn show_us(self: &Rc<Self>) {
        let place = self.marks.borrow().us().map(Pin::place);
        self.steer(|view| place.into_iter().for_each(|place| view.centre_on(place)));
        self.tell_place(self.easel.size() / 2.0);
    }

    fn show_all(self: &Rc<Self>) {
        let extents = [self.atlas.borrow().extent(), self.marks.borrow().extent()];
        let all = extents.into_iter().flatten().reduce(Bounds::union);
        self.steer(|view| all.into_iter().for_each(|all| view.fit(all)));
    }

    fn tell_place(&self, point: DVec2) {
        let at = self.view.get().place_at(point).floor().as_ivec2();
        dom::set_text(&dom::element("map-place"), &format!("x {}, z {}", at.x, at.y));
    }

    /// Takes the player to the pin at a point, or else on top of whatever is there.
    fn go(self: &Rc<Self>, point: DVec2) {
        let (view, marks) = (self.view.get(), self.marks.borrow());
        let gap = |pin: &Pin| view.point_of(pin.place()).distance(point);
        let pins = marks.pins().filter(|pin| pin.subject != Subject::Us && gap(pin) <= PIN_RADIUS);
        let pin = pins.min_by(|a, b| gap(a).total_cmp(&gap(b))).cloned();
        let (panel, own_y) = (self.clone(), marks.us().map_or(0.0, |us| us.feet.y));
        let edge = DVec2::splat(cairn_world::COORDINATE_MAX.into());
        let at = view.place_at(point).floor().clamp(-edge, edge);
        let journey = async move {
            let command = match pin {
                Some(Pin { subject: Subject::Peer(peer), .. }) => {
                    panel.outlet.send(&Input::Visit(peer));
                    return Ok(Answer::Done);
                }
                Some(Pin { name, .. }) => Command::GoToPlace { name },
                None => {
                    let (x, z) = (at.x as i32, at.y as i32);
                    let y = match panel.dialog.answer(Command::HeightAt { x, z }).await? {
                        Answer::Height(Some(top)) => f64::from(top + 1),
                        _ => own_y,
                    };
                    Command::GoTo { position: [at.x + 0.5, y, at.y + 0.5], look: None }
                }
            };
            panel.dialog.answer(command).await
        };
        let dialog = self.dialog.clone();
        spawn_local(async move {
            match journey.await {
                Ok(_) => dialog.close(),
                Err(cause) => dialog.tell(&cause),
            }
        });
    }

    fn save(&self) {
        let dialog = self.dialog.clone();
        files::save_canvas(self.easel.canvas(), "map.png", move |outcome| dialog.tell(outcome));
    }
}
