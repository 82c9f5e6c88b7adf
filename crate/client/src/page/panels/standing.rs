//! What follows from our role: which controls there are, and the offer to revert edits that came
//! after their author's removal.

use cairn_room::commands::{Answer, Command};
use cairn_room::views::Removed;
use cairn_sync::{Link, PlayerId, Role};
use wasm_bindgen_futures::spawn_local;

use super::list::List;
use super::rows::{append_button, append_player, clicked_id};
use super::words;
use crate::messages::{Call, Report};
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

/// The body's class for the owner and admins.
pub const ADMIN: &str = "admin";

pub struct Standing {
    late: List<Removed>,
}

impl Standing {
    /// Until the first report, the link says.
    pub fn new(outlet: &Outlet, link: &Link) -> Self {
        dom::set_mode("owned", link.is_owned());
        dom::set_mode(pointer::VIEWER, !link.can_edit());
        dom::set_mode("muted", !link.can_edit());
        let late = List::new("late");
        dom::listen(outlet, late.element(), "click", |outlet, event| {
            // Removing them again takes note of all that has come.
            if let Some(player) = clicked_id(event, "data-keep-it").map(PlayerId) {
                outlet.attempt(Call::Run(Command::RemoveMember { player }));
            } else if let Some(player) = clicked_id(event, "data-revert-all").map(PlayerId) {
                let (answer, outlet) = (outlet.run(Command::CleanUp { player }), outlet.clone());
                spawn_local(async move {
                    if let Some(Answer::Reverted(outcome)) = answer.await {
                        outlet.toast(&words::done(outcome, "reverted"));
                    }
                });
            }
        });
        Self { late }
    }

    pub fn show(&self, Report { sync, rights, .. }: &Report) {
        let modes = [
            (pointer::VIEWER, !rights.can_edit),
            ("muted", !rights.can_chat),
            ("deaf", !rights.can_read_chat),
            (ADMIN, sync.role.is_ok_and(|role| role >= Role::Admin)),
            ("owner", sync.role == Ok(Role::Owner)),
        ];
        modes.into_iter().for_each(|(class, is_on)| dom::set_mode(class, is_on));
    }

    pub fn show_late(&self, late: Vec<Removed>) {
        self.late.show(late, |list, Removed { player, late, .. }| {
            let card = dom::append(list, "div", "card offer", "");
            let text = dom::append(&card, "p", "", "");
            append_player(&text, player);
            let edits = words::counted(*late, "edit");
            text.append_with_str_1(&format!(
                " got in {edits} through someone who had not heard of their removal."
            ))
            .ok();
            append_button(&card, "Revert all", &player.id, &player.name).set_class_name("primary");
            append_button(&card, "Keep it", &player.id, &player.name);
        });
    }
}
