//! Joins the network and the tabs to the world worker, and says where the room can be reached.

use cairn_net::{Event, Mesh, MeshStatus, Network, ServerState, signal_url_of};
use cairn_sync::PeerId;
use gloo::utils::document;
use gloo_timers::future::TimeoutFuture;

use super::{App, dom};
use crate::address::{self, Reach};
use crate::browser::random;
use crate::messages::Input;

/// Past this lag, frames are dropped and come again, so a flood cannot use up the page's memory.
const RING_LAG_BYTES_MAX: u64 = 16 * 1024 * 1024;
const WELCOME_POLL_MS: u32 = 20;

impl App {
    pub(super) fn start_transports(&'static self) {
        let signal_url = self.other_server().unwrap_or_else(|| signal_url_of(&dom::page_url()));
        let mesh = Mesh::new(self.id, &self.visit.link, &signal_url, random());
        self.network.replace(Some(Network::new(mesh, |event| match event {
            Event::Route(peer, via) => self.workers.send(&Input::Route(peer, via)),
            Event::Frame(peer, frame) => self.receive_frame(peer, frame),
            Event::ForTab(peer, frame) => self.tabs.send(peer, &frame),
        })));
        self.start_tabs();
    }

    /// The signaling server that the link or a static host names, if either does.
    fn other_server(&self) -> Option<String> {
        let tag =
            || document().query_selector("meta[name=cairn-signal]").ok()??.get_attribute("content");
        let url = self
            .visit
            .link
            .signal()
            .map(String::from)
            .or_else(tag)
            .filter(|url| !url.is_empty())?;
        Some(format!("{}/", url.trim_end_matches('/')))
    }

    pub(super) fn receive_frame(&self, from: PeerId, frame: Vec<u8>) {
        if self.workers.ring_status().lag < RING_LAG_BYTES_MAX {
            self.workers.send(&Input::Frame(from, frame.into()));
        }
    }

    pub(super) fn with_mesh(&self, input: impl FnOnce(&mut Mesh, u64)) {
        if let Some(network) = &*self.network.borrow() {
            network.update(input);
        }
    }

    pub(super) fn tick_transports(&self) {
        self.tick_tabs();
        self.with_mesh(Mesh::handle_tick);
    }

    /// Tells the others at once, where a time-out would leave a ghost standing.
    pub(super) fn leave_room(&self) {
        self.tabs.leave();
        self.network.take();
    }

    /// What a new world worker must be told of the connections that are already up.
    pub(super) fn routes(&self) -> Vec<Input> {
        let routes = |network: &Network| {
            network.mesh().routes().map(|(peer, via)| Input::Route(peer, Some(via))).collect()
        };
        self.network.borrow().as_ref().map(routes).unwrap_or_default()
    }

    pub(super) fn mesh_status(&self) -> MeshStatus {
        let gone = MeshStatus {
            server: ServerState::Unreachable,
            connecting: 0,
            unreachable: 0,
            other_version: None,
        };
        self.network
            .borrow()
            .as_ref()
            .map_or(gone, |network| network.mesh().status(Network::now_ms()))
    }

    /// The link to give a friend, under the address that the most people can open.
    pub(super) async fn link_to_share(&self, is_view: bool) -> String {
        let (page, other_server) = (dom::page_url(), self.other_server());
        // The server's other addresses come with its welcome. Another server's are not the app's.
        let needs_welcome = other_server.is_none() && Reach::of(&page) < Reach::Internet;
        while needs_welcome && self.mesh_status().server == ServerState::Connecting {
            TimeoutFuture::new(WELCOME_POLL_MS).await;
        }
        let welcome =
            self.network.borrow().as_ref().and_then(|network| network.mesh().welcome().cloned());
        let link = if is_view { self.visit.link.to_view() } else { self.visit.link.clone() };
        link.with_signal(other_server)
            .to_url(&address::to_share(&page, welcome.as_ref().filter(|_| needs_welcome)))
    }
}
