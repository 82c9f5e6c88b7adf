//! The Members dialog: who belongs and as what, the links that let people in, what viewers may do,
//! and our own devices.

mod invitations;
mod people;

use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;

use self::invitations::Invitations;
use self::people::People;
use super::dialog::Dialog;
use super::share::{SharePanel, Subject};
use super::{recovery, words};
use crate::messages::{Call, Reply};
use crate::page::dom;
use crate::page::outlet::Outlet;

const RULES: [&str; 3] = ["viewers-read", "viewers-chat", "viewers-direct"];

pub struct MembersPanel {
    outlet: Outlet,
    dialog: Dialog,
    people: Rc<People>,
    invitations: Rc<Invitations>,
}

impl MembersPanel {
    pub fn new(outlet: &Outlet, share: &Rc<SharePanel>) -> Rc<Self> {
        let dialog = Dialog::new("members", outlet);
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            people: People::new(&dialog),
            invitations: Invitations::new(&dialog, share),
            dialog,
        });
        for (index, id) in RULES.into_iter().enumerate() {
            dom::listen(&panel, &dom::element(id), "change", move |it, _| {
                let mut given = [None; 3];
                given[index] = Some(dom::by_id::<HtmlInputElement>(id).checked());
                let ([read, chat, direct], panel) = (given, it.clone());
                it.dialog.ask(Call::Run(Command::ViewerRules { read, chat, direct }), move |_| {
                    panel.refresh()
                });
            });
        }
        let owners = (panel.dialog.clone(), share.clone());
        dom::listen(&owners, &dom::element("add-device"), "click", |(dialog, share), _| {
            share.open_from(dialog, Command::DeviceLink {}, Subject::Device);
        });
        dom::listen(&panel, &dom::element("members-recovery"), "click", |it, _| {
            let it = it.clone();
            spawn_local(async move { it.dialog.tell(&recovery::save(&it.outlet).await) });
        });
        dom::listen(&panel, &dom::element("sign-out-devices"), "click", |it, _| {
            let question = "Sign out your other devices? Your device links and recovery files stop working too.";
            dom::confirm(question).then(|| it.dialog.run(Command::SignOutDevices {}));
        });
        panel
    }

    pub fn open(self: &Rc<Self>) {
        self.people.cancel();
        self.dialog.open();
        self.refresh();
    }

    /// Asks for all that it shows, if it is open.
    pub fn refresh(self: &Rc<Self>) {
        let rules = Command::ViewerRules { read: None, chat: None, direct: None };
        let questions =
            [Command::Members {}, Command::RemovedMembers {}, Command::Invitations {}, rules];
        for question in questions.into_iter().filter(|_| self.dialog.is_open()) {
            let (reply, panel) = (self.outlet.call(Call::Glance(question)), self.clone());
            spawn_local(async move {
                if let Ok(Reply::Answer(answer)) = reply.await {
                    panel.show(answer);
                }
            });
        }
    }

    fn show(&self, answer: Answer) {
        match answer {
            Answer::Members(members) => {
                let devices = members.iter().find(|it| it.mine).map_or(1, |it| it.devices);
                let count =
                    format!("You are signed in on {}.", words::counted(devices as u64, "device"));
                dom::set_text(&dom::element("device-count"), &count);
                self.people.show(members);
            }
            Answer::Removed(removed) => self.people.show_removed(removed),
            Answer::Invitations(invitations) => self.invitations.show(invitations),
            Answer::Rules(rules) => {
                for (id, is_allowed) in
                    RULES.into_iter().zip([rules.read, rules.chat, rules.direct])
                {
                    dom::by_id::<HtmlInputElement>(id).set_checked(is_allowed);
                }
            }
            _ => {}
        }
    }
}
