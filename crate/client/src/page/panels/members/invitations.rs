//! The links that let people in, and the form for a further one.

use std::rc::Rc;

use cairn_room::commands::Command;
use cairn_room::views::Invitation;
use cairn_sync::{Role, id_text};
use web_sys::{Event, HtmlElement, HtmlInputElement, HtmlSelectElement};

use crate::page::dom;
use crate::page::panels::dialog::Dialog;
use crate::page::panels::list::List;
use crate::page::panels::rows::{append_button, clicked_id};
use crate::page::panels::share::{SharePanel, Subject};

pub struct Invitations {
    dialog: Dialog,
    share: Rc<SharePanel>,
    list: List<Invitation>,
}

fn is_overused(invitation: &Invitation) -> bool {
    invitation.once && invitation.joined.len() > 1
}

fn append_invitation(list: &HtmlElement, invitation: &Invitation) {
    let Invitation { id, name, role, by, joined, .. } = invitation;
    let name = match role {
        Some(Role::Viewer) if name.is_empty() => format!("{}'s view link", by.name),
        _ if name.is_empty() => format!("{}'s link", by.name),
        _ => name.clone(),
    };
    let names: Vec<&str> = joined.iter().map(|it| &*it.name).collect();
    let facts = [
        role.map(|role| format!("for {}s", role.name())),
        invitation.once.then(|| "one use".into()),
        is_overused(invitation).then(|| "but used more than once, apart".into()),
        (!names.is_empty()).then(|| format!("used by {}", names.join(", "))),
    ];
    let row = dom::append(list, "li", "", "");
    let what = dom::append(&row, "div", "what", "");
    dom::append(&what, "bdi", "", &name);
    let class = if is_overused(invitation) { "bad" } else { "" };
    dom::append(
        &what,
        "small",
        class,
        &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
    );
    invitation.held.then(|| append_button(&row, "Show", id, &name));
    invitation.open.then(|| append_button(&row, "Close link", id, &name));
}

impl Invitations {
    pub fn new(dialog: &Dialog, share: &Rc<SharePanel>) -> Rc<Self> {
        let list = List::new("invitations-list");
        let this = Rc::new(Self { dialog: dialog.clone(), share: share.clone(), list });
        dom::listen(&this, this.list.element(), "click", |it, event| it.press(event));
        dom::listen(&this, &dom::element("invite-form"), "submit", |it, event| {
            event.prevent_default();
            it.invite();
        });
        this
    }

    /// Those that are open, and any single use that has let in more than one.
    pub fn show(&self, mut invitations: Vec<Invitation>) {
        invitations.retain(|it| it.role.is_some() && (it.open || is_overused(it)));
        dom::element("invitations-alert").set_hidden(!invitations.iter().any(is_overused));
        self.list.show(invitations, append_invitation);
    }

    fn invite(&self) {
        let [name, once] = ["invite-name", "invite-once"].map(dom::by_id::<HtmlInputElement>);
        let chosen = dom::by_id::<HtmlSelectElement>("invite-role").value();
        let role = Role::named(&chosen).unwrap_or(Role::Builder);
        let command = Command::Invite {
            role: Some(role),
            name: Some(name.value()),
            once: Some(once.checked()),
        };
        self.share.open_from(&self.dialog, command, Subject::Invitation(role, once.checked()));
        name.set_value("");
    }

    fn press(&self, event: &Event) {
        let shown = clicked_id(event, "data-show")
            .and_then(|id| Some((id, self.list.find(|it| it.id == id_text(id))?)));
        if let Some((id, Invitation { role: Some(role), once, .. })) = shown {
            self.share.open_from(
                &self.dialog,
                Command::InvitationLink { id },
                Subject::Invitation(role, once),
            );
        } else if let Some(id) = clicked_id(event, "data-close-link") {
            let question = "Close this link? Members who came by it stay. Viewers, and anyone new, are turned away.";
            dom::confirm(question).then(|| self.dialog.run(Command::CloseInvitation { id }));
        }
    }
}
