//! Choosing a player's changes, previewing their revert, and confirming it.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_room::Reverted;
use cairn_room::commands::{Answer, Command};
use cairn_room::views::Builder;
use cairn_world::Bounds;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlButtonElement, HtmlElement, HtmlInputElement, HtmlSelectElement};

use super::builders::BuilderChoice;
use super::timeline::Timeline;
use crate::browser::now;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;
use crate::page::panels::words::{done, reverted};

pub struct RevertForm {
    outlet: Outlet,
    timeline: Rc<Timeline>,
    player: BuilderChoice,
    since: HtmlSelectElement,
    restores: HtmlInputElement,
    preview: HtmlButtonElement,
    outcome: HtmlElement,
    count: HtmlElement,
    look: HtmlButtonElement,
    confirm: HtmlButtonElement,
    /// The revert whose preview is up, and a box around some of what it would change.
    shown: RefCell<Option<(Command, Option<Bounds>)>>,
}

impl RevertForm {
    pub fn new(outlet: &Outlet, timeline: &Rc<Timeline>) -> Rc<Self> {
        let form = Rc::new(Self {
            outlet: outlet.clone(),
            timeline: timeline.clone(),
            player: BuilderChoice::new("revert-player"),
            since: dom::by_id("revert-since"),
            restores: dom::by_id("revert-restores"),
            preview: dom::by_id("revert-preview"),
            outcome: dom::element("revert-outcome"),
            count: dom::element("revert-count"),
            look: dom::by_id("revert-look"),
            confirm: dom::by_id("revert-confirm"),
            shown: RefCell::default(),
        });
        dom::listen(&form, &form.preview, "click", |it, _| spawn_local(it.clone().preview()));
        dom::listen(&form, &form.confirm, "click", |it, _| spawn_local(it.clone().confirm()));
        dom::listen(&form, &form.look, "click", |it, _| {
            if let Some((_, Some(near))) = *it.shown.borrow() {
                it.outlet.attempt(Call::LookAt(near));
            }
        });
        dom::listen(&form, &dom::element("revert-choices"), "change", |it, _| {
            if it.shown.borrow().is_some() {
                spawn_local(it.clone().preview());
            }
        });
        form
    }

    pub fn show_builders(&self, builders: &[Builder]) {
        self.player.show(builders);
        self.preview.set_disabled(self.player.chosen().is_none());
    }

    /// The preview that has been chosen, and its revert.
    fn chosen(&self) -> Result<[Command; 2], &'static str> {
        let player = self.player.chosen().ok_or("nobody has built yet")?;
        let (since, after) = match self.since.value().as_str() {
            "ever" => (None, None),
            "timeline" => {
                let advice = "first move the timeline to just before the changes";
                (None, Some(self.timeline.step().ok_or(advice)?))
            }
            minutes => {
                (Some(now().unix_ms.saturating_sub(60_000 * minutes.parse().unwrap_or(0))), None)
            }
        };
        let restores = Some(self.restores.checked());
        Ok([
            Command::PreviewRevert { player, since, after, restores },
            Command::Revert { player, since, after, restores },
        ])
    }

    async fn preview(self: Rc<Self>) {
        let [preview, revert] = match self.chosen() {
            Ok(commands) => commands,
            Err(cause) => {
                self.timeline.go_to(None);
                return self.outlet.toast(cause);
            }
        };
        self.timeline.stop();
        let Some(Answer::Reverted(outcome)) = self.outlet.run(preview).await else { return };
        let Reverted { voxels, claimed, near, .. } = outcome;
        let mut count = reverted(outcome, "would change");
        if voxels + claimed == 0 && !self.restores.checked() {
            count += " Try an earlier time, or count what they brought back.";
        }
        dom::set_text(&self.count, &count);
        [&self.look, &self.confirm].iter().for_each(|button| button.set_disabled(voxels == 0));
        self.shown.replace(Some((revert, near)));
        self.outcome.set_hidden(false);
        self.outcome.scroll_into_view_with_bool(false);
        let form = self.clone();
        self.timeline.lend_view(move || {
            form.shown.take();
            form.outcome.set_hidden(true);
        });
    }

    async fn confirm(self: Rc<Self>) {
        let Some((revert, _)) = self.shown.take() else { return };
        self.timeline.stop();
        let answer = self.outlet.run(revert).await;
        self.timeline.go_to(None);
        if let Some(Answer::Reverted(outcome)) = answer {
            self.outlet.toast(&done(outcome, "reverted"));
        }
    }
}
