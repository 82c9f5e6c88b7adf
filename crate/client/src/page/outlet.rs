//! The way out of a panel or a control: to the world worker, or to the rest of the page.

use std::rc::Rc;

use cairn_room::TimeOfDay;
use cairn_room::commands::{Answer, Command};
use cairn_sync::{Link, PeerId};
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::channel::oneshot;
use wasm_bindgen_futures::spawn_local;

use super::visitor::ProfileChange;
use super::workers::WorldLink;
use crate::actions::Action;
use crate::messages::{Call, Input, Reply};
use crate::settings::Settings;

/// Takes a text, or why there is none.
pub type Outcome = oneshot::Sender<Result<String, String>>;

/// What the player has asked for that is another part's business. The page acts on it before the
/// next event.
pub enum Intent {
    /// Show a short message for a moment.
    Toast(String),
    /// A key or a button was pressed.
    Act(Action),
    /// The button of a tool of the [toolbox](crate::toolbox) was pressed.
    Take(&'static str),
    /// Have the panels that come later ready.
    LoadExtras,
    /// Carry out a line that was typed in the chat.
    Typed(String),
    /// The same for a script, which is told what came of it.
    Run(String, Outcome),
    /// Open the chat for one line, which begins so.
    Chat(&'static str),
    CloseSide,
    Follow(PeerId),
    /// Give the open world this name.
    Rename(String),
    /// The game has taken the mouse or felt a finger, or has given the mouse back.
    Playing(bool),
    Profile(ProfileChange),
    Settings(Box<dyn FnOnce(&mut Settings)>),
    /// Show this time of day for now, without keeping it, or stop doing so.
    PreviewTime(Option<TimeOfDay>),
    /// Tell a link's URL, under the address that the most people can open. While that is not known
    /// yet, first tell it under the best so far, with `false`.
    Address(Link, Box<dyn FnMut(String, bool)>),
    /// Give the notice board's text, after setting it if one is given.
    Board(Option<String>, Outcome),
    /// Offer to write on the sign at a place, which says this.
    Sign(cairn_world::WorldPos, String),
    /// The world has been copied to a new room, which is to be opened.
    MovedTo(Link),
    CloseDeletedWorld,
}

#[derive(Clone)]
pub struct Outlet {
    world: Rc<WorldLink>,
    intents: UnboundedSender<Intent>,
}

impl Outlet {
    pub fn new(world: Rc<WorldLink>) -> (Self, UnboundedReceiver<Intent>) {
        let (intents, receiver) = unbounded();
        (Self { world, intents }, receiver)
    }

    pub fn emit(&self, intent: Intent) {
        self.intents.unbounded_send(intent).expect("the page listens for as long as it lives");
    }

    pub fn toast(&self, text: &str) {
        self.emit(Intent::Toast(text.into()));
    }

    /// A link as a friend is to get it.
    pub async fn url_of(&self, link: Link) -> String {
        let (sender, url) = oneshot::channel();
        let mut sender = Some(sender);
        let tell = move |url, is_final| _ = sender.take_if(|_| is_final).map(|it| it.send(url));
        self.emit(Intent::Address(link, Box::new(tell)));
        url.await.expect("every link gets a final address")
    }

    /// For an intent that a panel answers, which comes later.
    pub fn ask_panel<F: FnOnce(Outcome) -> Intent>(
        &self,
        intent: F,
    ) -> impl Future<Output = Result<String, String>> + use<F> {
        let (sender, outcome) = oneshot::channel();
        self.emit(intent(sender));
        async { outcome.await.unwrap_or_else(|_| Err("that part of Cairn did not load".into())) }
    }

    /// Gives the world worker an input, without waiting.
    pub fn send(&self, input: &Input) {
        self.world.send(input);
    }

    /// Sends a call at once, so that calls run in the order made, awaited or not.
    pub fn call(&self, call: Call) -> impl Future<Output = Result<Reply, String>> + use<> {
        self.world.call(call)
    }

    /// The same, with a toast if it is refused or changes nothing.
    pub fn ask(&self, call: Call) -> impl Future<Output = Option<Answer>> + use<> {
        let (reply, outlet) = (self.call(call), self.clone());
        async move {
            match reply.await.inspect_err(|cause| outlet.toast(cause)) {
                Ok(Reply::Answer(answer)) => Some(answer),
                Ok(Reply::Unchanged) => {
                    outlet.toast("Nothing changed");
                    None
                }
                _ => None,
            }
        }
    }

    /// The same, for a command.
    pub fn run(&self, command: Command) -> impl Future<Output = Option<Answer>> + use<> {
        self.ask(Call::Run(command))
    }

    /// The same, for a call whose answer is not needed.
    pub fn attempt(&self, call: Call) {
        let answer = self.ask(call);
        spawn_local(async { drop(answer.await) });
    }
}
