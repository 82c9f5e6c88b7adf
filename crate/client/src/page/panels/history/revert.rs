//! Choosing a player's changes, previewing their revert, and confirming it.

use cairn_world::Stamp;
use web_sys::{HtmlButtonElement, HtmlInputElement};

use super::{choice, say, words};
use crate::browser::now;
use crate::history::{Changes, Finding, Inquiry, Reverted};
use crate::page::{App, dom};

impl App {
    fn chosen_changes(&self) -> Result<Changes, &'static str> {
        let panel = &self.panels.history;
        let index = choice("revert-player").selected_index() as usize;
        let &(player, _) = panel.builders.borrow().get(index).ok_or("nobody has built yet")?;
        let (since_unix_ms, after) = match choice("revert-since").value().as_str() {
            "ever" => (0, Stamp::NEVER),
            "timeline" if panel.wanted.get().is_none() => {
                return Err("first move the timeline to just before the changes");
            }
            "timeline" => (0, panel.last.borrow().as_ref().map_or(Stamp::NEVER, |last| last.stamp)),
            minutes => {
                (now().unix_ms.saturating_sub(60_000 * minutes.parse().unwrap_or(0)), Stamp::NEVER)
            }
        };
        let with_restores = dom::by_id::<HtmlInputElement>("revert-restores").checked();
        Ok(Changes { player, since_unix_ms, after, with_restores })
    }

    pub(super) async fn preview_revert(&'static self) {
        let changes = match self.chosen_changes() {
            Ok(changes) => changes,
            Err(cause) => {
                self.go_to_step(None);
                return self.panels.toast(cause);
            }
        };
        self.take_over();
        let found = self.inquire(Inquiry::Preview(changes)).await;
        let Some(Finding::Reverted(outcome)) = found else { return };
        let Reverted { voxels, claimed, near, .. } = outcome;
        self.panels.history.preview.set(Some((changes, near)));
        let mut count = words::reverted(outcome, "would change");
        if voxels + claimed == 0 && !changes.with_restores {
            count += " Try an earlier time, or count what they brought back.";
        }
        say("revert-count", &count);
        for id in ["revert-look", "revert-confirm"] {
            dom::by_id::<HtmlButtonElement>(id).set_disabled(voxels == 0);
        }
        let outcome = dom::element("revert-outcome");
        outcome.set_hidden(false);
        outcome.scroll_into_view_with_bool(false);
    }

    pub(super) fn look_at_revert(&'static self) {
        if let Some((_, Some(near))) = self.panels.history.preview.get() {
            self.look_at(near);
        }
    }

    pub(super) async fn confirm_revert(&'static self) {
        let Some((changes, _)) = self.panels.history.preview.get() else { return };
        self.take_over();
        let found = self.inquire(Inquiry::Revert(changes)).await;
        self.go_to_step(None);
        if let Some(Finding::Reverted(outcome)) = found {
            let count = words::reverted(outcome, "reverted");
            self.panels.toast(&format!("{count} Undo takes that back."));
        }
    }
}
