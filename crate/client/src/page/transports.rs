//! Joins the network and the tabs to the world worker, and says where the room can be reached.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_net::{Event, Mesh, MeshStatus, Network, Places, ServerState};
use cairn_sync::{Admission, Link, Outlook, PeerId, Transmit};
use gloo::utils::document;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::dom;
use super::tabs::{News, Tabs};
use super::workers::WorldLink;
use crate::address::{self, Reach};
use crate::browser::random;
use crate::messages::Input;

/// Past this lag, frames are dropped and come again, so a flood cannot use up the page's memory.
const RING_LAG_BYTES_MAX: u64 = 16 * 1024 * 1024;
const WELCOME_POLL_MS: u32 = 20;
const REFETCH_MS: u32 = 5000;

/// Keeps all code for Nostr in a file of its own. See `crate/cli/build/split.rs`.
#[wasm_split(nostr, fallible)]
fn nostr_starter() -> Result<fn(&mut Mesh, u64), SplitLoaderError> {
    Ok(Mesh::start_nostr)
}

pub struct Transports {
    id: PeerId,
    link: Link,
    world: Rc<WorldLink>,
    tabs: Rc<Tabs>,
    /// `None` before the start, and once the page is going away.
    network: RefCell<Option<Network>>,
}

impl Transports {
    pub fn new(id: PeerId, link: Link, world: Rc<WorldLink>) -> Rc<Self> {
        let tabs = Rc::new(Tabs::new(link.room(), id));
        Rc::new(Self { id, link, world, tabs, network: RefCell::default() })
    }

    /// Calls back when a tab says that it has deleted the world.
    pub fn on_deletion(&self, handle: impl Fn() + 'static) {
        self.tabs.on_deletion(handle);
    }

    pub fn start(self: &Rc<Self>) {
        let places = Places::parse(&self.other_places().unwrap_or_default(), &dom::page_url());
        let (mesh, this) = (Mesh::new(self.id, &self.link, places, random()), self.clone());
        if mesh.awaits_nostr() {
            spawn_local(self.clone().start_nostr());
        }
        self.network.replace(Some(Network::new(mesh, move |event| match event {
            Event::Route(peer, via) => this.world.send(&Input::Route(peer, via)),
            Event::Frame(peer, frame) => this.receive(peer, frame),
            Event::ForTab(peer, frame) => this.tabs.send(peer, &frame),
        })));
        let this = self.clone();
        self.tabs.start(move |news| this.handle_tab(news));
    }

    async fn start_nostr(self: Rc<Self>) {
        loop {
            match nostr_starter().await {
                Ok(start) => return self.with_mesh(start),
                Err(_) => self.with_mesh(|mesh, _| mesh.handle_nostr_missing()),
            }
            TimeoutFuture::new(REFETCH_MS).await;
        }
    }

    pub fn send(&self, transmit: Transmit) {
        self.with_mesh(|mesh, now_ms| mesh.send(transmit, now_ms));
    }

    pub fn handle_judged(&self, peer: PeerId, admission: Admission) {
        self.with_mesh(|mesh, now_ms| mesh.handle_judged(peer, admission, now_ms));
    }

    pub fn handle_outlook(&self, outlook: Outlook) {
        self.with_mesh(|mesh, now_ms| mesh.handle_outlook(outlook, now_ms));
    }

    pub fn tick(&self) {
        self.tabs.tick().into_iter().for_each(|news| self.handle_tab(news));
        self.network.borrow().iter().for_each(Network::tick);
    }

    /// Tells the others at once, where a time-out would leave a ghost standing.
    pub fn leave(&self) {
        self.tabs.leave();
        self.with_mesh(Mesh::say_goodbye);
        self.network.take();
    }

    /// What a new world worker must be told of the connections that are already up.
    pub fn routes(&self) -> Vec<Input> {
        let routes = |network: &Network| {
            network.mesh().routes().map(|(peer, via)| Input::Route(peer, Some(via))).collect()
        };
        self.network.borrow().as_ref().map(routes).unwrap_or_default()
    }

    pub fn status(&self) -> MeshStatus {
        let status = |network: &Network| network.mesh().status(Network::now_ms());
        self.network.borrow().as_ref().map_or(MeshStatus::CLOSED, status)
    }

    /// The link to give a friend, under the address that the most people can open.
    pub async fn link_to_share(&self, link: Link) -> String {
        while self.may_learn_address() {
            TimeoutFuture::new(WELCOME_POLL_MS).await;
        }
        self.link_so_far(link)
    }

    /// Whether the server may yet name an address that more people can open.
    pub fn may_learn_address(&self) -> bool {
        self.needs_welcome() && self.is_connecting()
    }

    /// The server's other addresses come with its welcome. Another server's are not the app's.
    fn needs_welcome(&self) -> bool {
        self.other_places().is_none() && Reach::of(&dom::page_url()) < Reach::Internet
    }

    /// As [`Self::link_to_share`], without its wait.
    pub fn link_so_far(&self, link: Link) -> String {
        let (page, other_places) = (dom::page_url(), self.other_places());
        let welcome =
            self.network.borrow().as_ref().and_then(|network| network.mesh().welcome().cloned());
        link.with_signal(other_places)
            .to_url(&address::to_share(&page, welcome.as_ref().filter(|_| self.needs_welcome())))
    }

    /// Whether the server has yet to answer, or to be asked.
    fn is_connecting(&self) -> bool {
        let is_unstarted = self.network.borrow().is_none() && !self.world.is_stopped();
        is_unstarted || self.status().server == ServerState::Connecting
    }

    /// The text of the [`Places`] that the link or a static host names, if either does.
    fn other_places(&self) -> Option<String> {
        let tag =
            || document().query_selector("meta[name=cairn-signal]").ok()??.get_attribute("content");
        self.link.signal().map(String::from).or_else(tag).filter(|text| !text.is_empty())
    }

    fn handle_tab(&self, news: News) {
        match news {
            News::Came(id) => self.with_mesh(|mesh, now_ms| mesh.handle_tab(id, true, now_ms)),
            News::Went(id) => self.with_mesh(|mesh, now_ms| mesh.handle_tab(id, false, now_ms)),
            News::Frame(id, frame) => self.receive(id, frame),
        }
    }

    fn receive(&self, from: PeerId, frame: Vec<u8>) {
        if self.world.ring_status().lag < RING_LAG_BYTES_MAX {
            self.world.send(&Input::Frame(from, frame.into()));
        }
    }

    fn with_mesh(&self, input: impl FnOnce(&mut Mesh, u64)) {
        if let Some(network) = &*self.network.borrow() {
            network.update(input);
        }
    }
}
