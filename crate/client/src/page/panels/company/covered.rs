//! Tells the player that others have built over their work while they were apart.

use cairn_sync::{PlayerId, id_text, parse_id};
use wasm_bindgen_futures::spawn_local;

use super::{List, append_button, append_person};
use crate::history::Finding;
use crate::messages::{Answer, Call};
use crate::page::panels::date;
use crate::page::panels::history::words;
use crate::page::{App, dom};
use crate::room::{CoveredView, RoomCall};

#[derive(Default)]
pub struct CoveredPanel(List<CoveredView>);

impl CoveredPanel {
    pub fn show(&self, covered: Vec<CoveredView>) {
        self.0.show("covered", covered, |list, CoveredView { by, work }| {
            let card = dom::append(list, "div", "card", "");
            let text = dom::append(&card, "p", "", "While you were apart, ");
            append_person(&text, by);
            let (count, at) = (words::counted(work.voxels, "voxel"), work.near.min());
            let rest = format!(
                " covered {count} of your work, near {}, {}, {} ({}).",
                at.x,
                at.y,
                at.z,
                date(work.unix_ms)
            );
            text.append_with_str_1(&rest).ok();
            let (id, label) = (id_text(by.id.0), format!("what {} covered", by.name));
            append_button(&card, "Look", &id, &label);
            append_button(&card, "Bring back", &id, &label).set_class_name("primary");
            append_button(&card, "Leave", &id, &label);
        });
    }

    pub fn start(app: &'static App) {
        dom::on(&dom::element("covered"), "click", |event| {
            let player = |attribute| parse_id(&dom::clicked(event, attribute)?).map(PlayerId);
            let call = (player("data-look").map(RoomCall::GoToCovered))
                .or(player("data-bring-back").map(RoomCall::BringBack))
                .or(player("data-leave").map(RoomCall::LeaveCovered));
            let Some(answer) = call.map(|call| app.call(Call::Room(call))) else { return };
            spawn_local(async {
                match answer.await {
                    Ok(Answer::History(Finding::Reverted(outcome))) => {
                        let count = words::reverted(outcome, "brought back");
                        app.panels.toast(&format!("{count} Undo takes that back."));
                    }
                    Ok(_) => {}
                    Err(cause) => app.panels.toast(&cause),
                }
            });
        });
    }
}
