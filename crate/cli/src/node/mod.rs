//! A [`Participant`] with a network, on a thread of its own. Bots, the keeper, import and export are all
//! made of one.

mod actions;
mod address;
mod driver;
mod feeds;
mod settings;
mod waits;

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use cairn_net::{Mesh, MeshStatus};
use cairn_room::{Attention, EditError, Participant, Workshop};
use cairn_sync::limits::HISTORY_BYTES_MAX;
use cairn_sync::{
    Budgets, Keeping, Link, Now, Peer, PeerId, Player, Pointing, Presence, Status, bot_name,
};
use cairn_world::physics::Look;
use tokio::sync::{Notify, watch};

pub use self::address::Address;
use self::feeds::Feeds;
pub use self::settings::{Settings, Storage};
pub use self::waits::PATIENCE;
use crate::Error;

/// The time, as every node has it.
pub fn now() -> Now {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let unix = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Now { ms: START.elapsed().as_millis() as u64, unix_ms: unix.as_millis() as u64 }
}

/// Unguessable bytes.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// An empty peer of the player whose secret is `key`.
pub(crate) fn new_peer(link: &Link, key: [u8; 32]) -> Peer {
    Peer::new(PeerId(u64::from_le_bytes(random())), link, &Player::new(key), random())
}

/// An empty peer whose player lasts for this run.
pub fn passing_peer(link: &Link) -> Peer {
    new_peer(link, random())
}

/// How a [`Node`] is doing.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeStatus {
    /// Its peer.
    pub sync: Status,
    /// Its network.
    pub mesh: MeshStatus,
    /// Why the server cannot be reached, if that is known.
    pub server_error: Option<String>,
}

/// A peer that is online, and reconnects for ever. Dropping it disconnects.
pub struct Node {
    shared: Arc<Shared>,
    /// Marked after each turn, and closed after the last.
    turns: watch::Receiver<()>,
    server: String,
    patience: Duration,
    /// Locked for a whole action, so that concurrent ones take turns.
    workshop: tokio::sync::Mutex<Workshop>,
}

struct Shared {
    state: Mutex<State>,
    /// Held while waiting for the state, so that a tight loop cannot keep the other side out.
    turnstile: Mutex<()>,
    wake: Notify,
}

pub(crate) struct State {
    pub me: Participant,
    pub avatar: Option<Presence>,
    pub feeds: Feeds,
    mesh: MeshStatus,
    server_error: Option<String>,
    storage: Storage,
    /// Since when every neighbour has had more waiting than it takes.
    backlogged_since: Option<Instant>,
    is_closing: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        let _turn = self.turnstile.lock();
        self.state.lock().expect("nothing panics while it holds the peer")
    }
}

impl Node {
    /// Takes a peer online.
    pub fn start(address: &Address, mut peer: Peer, settings: Settings) -> Self {
        let Settings { name, colour, storage, is_relay_only, patience } = settings;
        if matches!(storage, Storage::None | Storage::Passing) {
            peer.declare_storeless();
        }
        // A caller with a store of its own has set these before loading it.
        if storage != Storage::Caller {
            let is_stored = storage == Storage::Passing;
            let history =
                if is_stored { Keeping::Stored } else { Keeping::Latest(HISTORY_BYTES_MAX) };
            peer.set_budgets(Budgets { history, ..Budgets::default() });
        }
        let is_relay_only =
            is_relay_only || std::env::var_os("CAIRN_RELAY_ONLY").is_some_and(|it| it == "1");
        let server = address.signal_url();
        let mesh = Mesh::new(peer.id(), &address.link, &server, random()).relay_only(is_relay_only);
        let avatar = name.map(|name| Presence {
            player: peer.player(),
            since_unix_ms: now().unix_ms,
            name: bot_name(&name),
            colour,
            feet: cairn_world::spawn::at_origin(peer.world()).feet.into(),
            look: Look::default(),
            is_arriving: true,
            pointing: Pointing::default(),
        });
        let mut me = Participant::new(
            peer,
            if avatar.is_some() { Attention::Chat } else { Attention::Nothing },
        );
        if let Some(avatar) = &avatar {
            me.set_player_name(&avatar.name, colour, now());
        }
        let state = Mutex::new(State {
            me,
            avatar,
            feeds: Feeds::default(),
            mesh: mesh.status(0),
            server_error: None,
            storage,
            backlogged_since: None,
            is_closing: false,
        });
        let shared = Arc::new(Shared { state, turnstile: Mutex::default(), wake: Notify::new() });
        let turns = driver::spawn(Arc::clone(&shared), mesh);
        Self { shared, turns, server, patience, workshop: Default::default() }
    }

    /// Lends out the participant. The network waits meanwhile.
    pub fn with<T>(&self, use_it: impl FnOnce(&mut Participant, Now) -> T) -> T {
        let mut state = self.lock();
        use_it(&mut state.me, now())
    }

    /// As [`Self::with`], for a change that others should hear of at once.
    pub(crate) fn change<T>(
        &self,
        change: impl FnOnce(&mut Participant, Now) -> Result<T, EditError>,
    ) -> Result<T, Error> {
        let state = &mut *self.lock();
        let outcome = change(&mut state.me, now());
        state.feeds.feed(&mut state.me);
        self.wake();
        outcome.map_err(Error::refused)
    }

    /// Has the next turn come at once.
    pub fn wake(&self) {
        self.shared.wake.notify_one();
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.shared.lock()
    }

    /// How it is doing.
    pub fn status(&self) -> NodeStatus {
        let mut state = self.lock();
        let (sync, server_error) = (state.me.status(now()), state.server_error.clone());
        NodeStatus { sync, mesh: state.mesh, server_error }
    }

    /// Ends after the next turn of the peer, which is at most 50 ms away.
    pub async fn turn(&self) {
        let mut turns = self.turns.clone();
        turns.mark_unchanged();
        if turns.changed().await.is_err() {
            tokio::task::yield_now().await;
        }
    }

    /// Says goodbye and disconnects, whether or not all is [delivered](Self::delivered).
    pub async fn close(&self) {
        self.stop();
        let mut turns = self.turns.clone();
        while turns.changed().await.is_ok() {}
    }

    fn stop(&self) {
        if let Ok(mut state) = self.shared.state.lock() {
            state.is_closing = true;
        }
        self.wake();
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.stop();
    }
}
