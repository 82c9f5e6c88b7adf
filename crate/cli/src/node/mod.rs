//! A [`Participant`] with a network, on a thread of its own. Bots, the keeper, import and export are all
//! made of one.

mod address;
mod avatar;
mod driver;
mod feeds;
mod scribe;
mod settings;
mod state;
mod waits;

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use cairn_net::{Mesh, MeshStatus, Places};
use cairn_room::commands::{Answer, Command, Executor, Reads};
use cairn_room::{Attention, EditError, Participant};
use cairn_sync::limits::HISTORY_BYTES_MAX;
use cairn_sync::{Budgets, Keeping, Link, Now, Peer, PeerId, Player, Status};
use cairn_world::{Model, WorldPos};
use tokio::sync::{Notify, watch};

pub use self::address::Address;
pub(crate) use self::avatar::Avatar;
pub use self::feeds::Events;
pub use self::settings::{Settings, Storage};
use self::state::State;
pub use self::waits::{PATIENCE, Waits};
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

/// An empty peer.
pub fn new_peer(link: &Link, player: &Player) -> Peer {
    Peer::new(PeerId(u64::from_le_bytes(random())), link, player, random())
}

/// An empty peer whose player lasts for this run.
pub fn passing_peer(link: &Link) -> Peer {
    new_peer(link, &Player::passing(random()))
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
    page: String,
    server: String,
    patience: Duration,
    /// Locked for a whole command, so that concurrent ones take turns.
    executor: tokio::sync::Mutex<Executor>,
}

struct Shared {
    state: Mutex<State>,
    /// Held while waiting for the state, so that a tight loop cannot keep the other side out.
    turnstile: Mutex<()>,
    wake: Notify,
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
        let Settings { name, colour, storage, is_relay_only, patience, server } = settings;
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
        let places = server.as_ref().map_or_else(|| address.places(), |url| Places::parse(url, ""));
        let server = server.unwrap_or_else(|| address.signal_url());
        let mesh = Mesh::new(peer.id(), &address.link, places, random()).relay_only(is_relay_only);
        let avatar = name.map(|name| Avatar::new(&peer, &name, colour));
        let attention = if avatar.is_some() { Attention::Building } else { Attention::Nothing };
        let me = Participant::new(peer, attention);
        let state = Mutex::new(State::new(me, avatar, mesh.status(0), storage));
        let shared = Arc::new(Shared { state, turnstile: Mutex::default(), wake: Notify::new() });
        let turns = driver::spawn(Arc::clone(&shared), mesh);
        Self {
            shared,
            turns,
            page: address.page.clone(),
            server,
            patience,
            executor: scribe::executor().into(),
        }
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

    /// Carries out a command, once what it reads is here.
    pub async fn run(&self, command: Command) -> Result<Answer, Error> {
        let (mut executor, reads) = (self.executor.lock().await, command.reads());
        let waits = self.within(self.patience);
        waits.room_to_write().await;
        if matches!(reads, Reads::History | Reads::Findings) {
            waits.history().await;
        }
        loop {
            if let Some(mut state) = Some(self.lock()).filter(|it| reads.is_here(&it.me, now())) {
                let stance = state.avatar.as_ref().map(Avatar::stance).unwrap_or_default();
                executor.begin(command, &mut state.me, stance, now()).map_err(Error::refused)?;
                break;
            }
            self.turn().await;
        }
        let answer = self.finish(&mut executor, drop).await?;
        if let (Answer::Move(feet, look), Some(avatar)) = (&answer, &mut self.lock().avatar) {
            avatar.go_to(*feet)?;
            look.map(|look| avatar.turn_to(look)).transpose()?;
        }
        Ok(match answer {
            Answer::Link(link) => Answer::Text(link.to_url(&self.page)),
            answer => answer,
        })
    }

    /// What the notice board says, once it has been made to say `text`, if that is given.
    pub async fn board(&self, text: Option<&str>) -> Result<String, Error> {
        // Its changes come with the history.
        self.within(self.patience).history().await;
        self.change(|me, now| {
            let mut board = me.board();
            if let Some(draft) = text.map(|text| board.write(text, now)).transpose()?.flatten() {
                me.post(draft, now)?;
            }
            Ok(board.text())
        })
    }

    /// Puts a model in the world by its lowest corner, as one action.
    pub async fn place(
        &self,
        model: &Model,
        at: WorldPos,
        on_progress: impl FnMut(f32),
    ) -> Result<(), Error> {
        let mut executor = self.executor.lock().await;
        self.within(self.patience).room_to_write().await;
        self.change(|me, _| executor.begin_placing(model, at, me))?;
        self.finish(&mut executor, on_progress).await.map(drop)
    }

    /// Each slice waits for the network to take the last.
    async fn finish(
        &self,
        executor: &mut Executor,
        mut on_progress: impl FnMut(f32),
    ) -> Result<Answer, Error> {
        loop {
            let answer = self.change(|me, now| executor.work(me, now))?;
            on_progress(executor.progress().unwrap_or(1.0));
            match answer {
                Some(answer) => return Ok(answer),
                None => self.within(self.patience).room_to_write().await,
            }
        }
    }

    /// For waiting on others, while they make progress at least this often.
    pub fn within(&self, patience: Duration) -> Waits<'_> {
        Waits::new(self, patience)
    }

    /// How many of our operations no store is known to have.
    pub fn undelivered(&self) -> u64 {
        self.with(|me, _| me.peer.undelivered())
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
        self.lock().status()
    }

    /// Ends after the next turn of the peer, which is at most 50 ms away.
    pub async fn turn(&self) {
        let mut turns = self.turns.clone();
        turns.mark_unchanged();
        if turns.changed().await.is_err() {
            tokio::task::yield_now().await;
        }
    }

    /// Says goodbye and disconnects, whether or not all is [delivered](Waits::delivered).
    pub async fn close(&self) {
        self.stop();
        let mut turns = self.turns.clone();
        while turns.changed().await.is_ok() {}
    }

    fn stop(&self) {
        if let Ok(mut state) = self.shared.state.lock() {
            state.close();
        }
        self.wake();
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.stop();
    }
}
