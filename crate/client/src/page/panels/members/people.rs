//! The list of members, with their roles, and the way to take one out.

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use cairn_room::views::{Member, Removed};
use cairn_sync::{PlayerId, Role, id_text};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlElement, HtmlInputElement, HtmlSelectElement};

use crate::page::dom;
use crate::page::panels::dialog::Dialog;
use crate::page::panels::list::List;
use crate::page::panels::rows::{append_button, append_player, clicked_id};
use crate::page::panels::words;

pub struct People {
    dialog: Dialog,
    /// Each with our own role, which says what we may do to them.
    members: List<(Member, Role)>,
    removed: List<Removed>,
    /// Whom we are being asked about removing.
    leaving: Cell<Option<PlayerId>>,
}

fn append_member(list: &HtmlElement, (member, ours): &(Member, Role)) {
    let Member { id, name, role, .. } = member;
    let row = dom::append(list, "li", "", "");
    dom::set_attribute(&row, "data-member", id);
    let what = dom::append(&row, "div", "what", "");
    dom::set_colour(&dom::append(&what, "bdi", "person", name), member.colour);
    dom::append(
        &what,
        "small",
        "",
        [["away", "here"][usize::from(member.online)], "you"][usize::from(member.mine)],
    );
    if member.mine || *ours < Role::Admin.max(*role) {
        dom::append(&row, "span", "role", role.name());
        return;
    }
    let choice: HtmlSelectElement = dom::append(&row, "select", "role", "").unchecked_into();
    choice.set_id(&format!("role-{id}"));
    dom::set_attribute(&choice, "aria-label", &format!("Role: {name}"));
    let is_offered = |it: &Role| it <= ours && (*it != Role::Owner || *role >= Role::Builder);
    Role::ALL
        .iter()
        .rev()
        .copied()
        .filter(is_offered)
        .for_each(|it| _ = dom::append(&choice, "option", "", it.name()));
    choice.set_value(role.name());
    append_button(&row, "Remove", id, name);
}

fn append_removed(list: &HtmlElement, Removed { player, .. }: &Removed) {
    let row = dom::append(list, "li", "", "");
    append_player(&dom::append(&row, "div", "what", ""), player);
    append_button(&row, "Revert", &player.id, &player.name);
    append_button(&row, "Let back in", &player.id, &player.name);
}

impl People {
    pub fn new(dialog: &Dialog) -> Rc<Self> {
        let (members, removed) = (List::new("members-list"), List::new("removed-list"));
        let people =
            Rc::new(Self { dialog: dialog.clone(), members, removed, leaving: None.into() });
        dom::listen(&people, people.members.element(), "change", |it, event| {
            _ = it.choose_role(event)
        });
        for list in [people.members.element(), people.removed.element()] {
            dom::listen(&people, list, "click", |it, event| it.press(event));
        }
        dom::listen(&people, &dom::element("remove-cancel"), "click", |it, _| it.cancel());
        dom::listen(&people, &dom::element("remove-confirm"), "click", |it, _| {
            it.leaving.get().inspect(|&player| spawn_local(it.clone().remove(player)));
            it.cancel();
        });
        people
    }

    pub fn show(&self, members: Vec<Member>) {
        let ours = members.iter().find(|it| it.mine).map_or(Role::Viewer, |it| it.role);
        // Our own view link shows what a viewer gets.
        let ours =
            if dom::is_mode(crate::page::panels::standing::ADMIN) { ours } else { Role::Viewer };
        self.members.show(members.into_iter().map(|it| (it, ours)).collect(), append_member);
    }

    pub fn show_removed(&self, removed: Vec<Removed>) {
        dom::element("removed").set_hidden(removed.is_empty());
        self.removed.show(removed, append_removed);
    }

    pub fn cancel(&self) {
        self.leaving.set(None);
        dom::element("removing").set_hidden(true);
    }

    fn member(&self, id: u64) -> Option<Member> {
        self.members.find(|(it, _)| it.id == id_text(id)).map(|(member, _)| member)
    }

    fn press(self: &Rc<Self>, event: &Event) {
        let player = |attribute| clicked_id(event, attribute).map(PlayerId);
        if let Some((player, member)) =
            player("data-remove").and_then(|it| Some((it, self.member(it.0)?)))
        {
            self.leaving.set(Some(player));
            dom::set_text(&dom::element("removing-name"), &member.name);
            dom::by_id::<HtmlInputElement>("remove-revert").set_checked(false);
            dom::element("removing-viewer").set_hidden(member.role != Role::Viewer);
            dom::element("removing").set_hidden(false);
            self.dialog.tell("");
            dom::element("remove-cancel").focus().ok();
        } else if let Some(player) = player("data-let-back-in") {
            self.dialog.run(Command::SetRole { player, role: Role::Builder });
        } else if let Some(player) = player("data-revert") {
            let people = self.clone();
            spawn_local(async move { people.dialog.tell(&people.clean_up(player).await) });
        }
    }

    fn choose_role(&self, event: &Event) -> Option<()> {
        let choice: HtmlSelectElement = event.target()?.dyn_into().ok()?;
        let id = clicked_id(event, "data-member")?;
        let (member, role) = (self.member(id)?, Role::named(&choice.value())?);
        let question = format!(
            "Hand this room to {}? You become an admin, and only they can hand it back.",
            member.name
        );
        // The list shows what the roll says, once that has changed.
        choice.set_value(member.role.name());
        (role != Role::Owner || dom::confirm(&question))
            .then(|| self.dialog.run(Command::SetRole { player: PlayerId(id), role }))
    }

    async fn remove(self: Rc<Self>, player: PlayerId) {
        let reverts = dom::by_id::<HtmlInputElement>("remove-revert").checked();
        let outcome = match self.dialog.answer(Command::RemoveMember { player }).await {
            Ok(_) if reverts => format!("Removed. {}", self.clean_up(player).await),
            Ok(_) => "Removed. What they built stays".into(),
            Err(cause) => cause,
        };
        self.dialog.tell(&outcome);
    }

    /// Gives what there is to say of it.
    async fn clean_up(&self, player: PlayerId) -> String {
        match self.dialog.answer(Command::CleanUp { player }).await {
            Ok(Answer::Reverted(outcome)) => words::reverted(outcome, "reverted"),
            outcome => format!("Nothing was reverted: {}", outcome.err().unwrap_or_default()),
        }
    }
}
