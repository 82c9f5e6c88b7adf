//! The bot. It has no rules of its own: each method is one of the room's commands, or what such a
//! command calls, with Rust's types.

/// Runs a command, and gives what is in the kind of answer that it has.
macro_rules! ask {
    ($bot:expr, $command:expr, $kind:ident) => {
        $bot.node.run($command).await.map(|answer| match answer {
            Answer::$kind(told) => told,
            other => unreachable!("the command does not answer {other:?}"),
        })
    };
}

mod admin;
mod options;
mod status;

use std::time::{Duration, Instant};

use cairn_room::commands::{Answer, Command};
use cairn_room::views::between;
use cairn_room::{ClaimId, File, PlayerName, TimeOfDay};
use cairn_sync::{PlayerId, clean_name, id_text, parse_id};
use cairn_world::WorldPos;

pub use self::admin::{Admin, InviteOptions};
pub use self::options::{Options, RevertOptions};
pub use self::status::{Peer, Status, Via};
use crate::node::{self, Address, Avatar, Node, Settings, Storage};
use crate::{
    Activity, Axis, Blame, Change, ChatLine, Claim, Covered, Deed, Error, Events, History, Look,
    Member, Place, Player, Point, Voxel,
};

/// In voxels a second, as a player walks.
const WALK_SPEED: f64 = 5.0;

fn pos([x, y, z]: Point) -> WorldPos {
    WorldPos::new(x, y, z)
}

fn id_of(text: &str) -> Result<u64, Error> {
    let advice = "an id is 16 hexadecimal digits, as claims and players give it";
    parse_id(text).ok_or_else(|| Error::invalid(advice))
}

/// A peer of a room, with an avatar and a name that is marked as a bot's.
///
/// It holds the whole world, so reads of voxels never wait. It reconnects for as long as it lives, and what
/// it builds meanwhile is sent then. End with [`leave`](Self::leave): a bot has no store, so
/// dropping it loses what nobody has saved yet.
pub struct Bot {
    node: Node,
    patience: Duration,
}

impl Bot {
    /// Joins the room of a link, and waits until the whole world is here.
    ///
    /// # Errors
    ///
    /// It never waits for ever. Chiefly: [`Error::Link`], [`Error::Unreachable`] if the server
    /// does not answer, and [`Error::EmptyRoom`] if it does, but nobody there has the world.
    pub async fn join(link: &str, name: &str) -> Result<Self, Error> {
        Self::join_with(link, Options::new(name)).await
    }

    /// [`join`](Self::join), with more settings.
    pub async fn join_with(link: &str, options: Options) -> Result<Self, Error> {
        let Options { name, colour, key, patience, is_relay_only } = options;
        let address = Address::parse(link)?;
        let peer = match key {
            Some(key) => node::new_peer(&address.link, &cairn_sync::Player::new(key)),
            None => node::passing_peer(&address.link),
        };
        let given = PlayerName::of(peer.player());
        let settings = Settings {
            server: None,
            name: Some(if clean_name(&name).is_empty() { given.name } else { name }),
            colour: colour.unwrap_or(given.colour),
            storage: Storage::None,
            is_relay_only,
            patience,
        };
        let node = Node::start(&address, peer, settings);
        node.within(patience).synced().await?;
        Ok(Self { node, patience })
    }

    /// Waits until the bot and all its peers hold the same world, which takes a pause in building.
    pub async fn synced(&self) -> Result<(), Error> {
        self.node.within(self.patience).level().await
    }

    /// Waits until a browser or a keeper has saved all that the bot has done so far.
    ///
    /// # Errors
    ///
    /// [`Error::Undelivered`] once patience has run out. Nothing is lost yet: it may be called again.
    pub async fn delivered(&self) -> Result<(), Error> {
        self.node.within(self.patience).delivered().await
    }

    /// Waits until all is [`delivered`](Self::delivered), and leaves the room even if it is not.
    pub async fn leave(self) -> Result<(), Error> {
        let outcome = self.delivered().await;
        self.node.close().await;
        outcome
    }

    #[doc(hidden)]
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// How things stand.
    pub fn status(&self) -> Status {
        self.node.with(Status::of)
    }

    /// The bot as others know it. They need its id to make it a guest of a claim.
    pub fn player(&self) -> Player {
        self.node.with(|me, _| Player::of(me.peer.player(), me))
    }

    /// Everyone else who is here or has written something.
    pub fn players(&self) -> Vec<Player> {
        self.node.with(|me, _| Player::others(me))
    }

    /// Where voxels change from now on, and by whom. No change is missed: a reader that falls
    /// behind gets a larger box, with no author.
    ///
    /// ```
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), cairn::Error> {
    /// # let sandbox = cairn::Sandbox::start().await?;
    /// # let bot = cairn::Bot::join(sandbox.link(), "Watcher").await?;
    /// let mut changes = bot.changes();
    /// bot.set([1, 2, 3], cairn::Voxel::new(cairn::Kind::Glass, 0x88ccff)).await?;
    /// let change = changes.next().await.unwrap();
    /// assert!((change.from[1]..=change.to[1]).contains(&2));
    /// assert_eq!(change.author, Some(bot.player()));
    /// # Ok(())
    /// # }
    /// ```
    pub fn changes(&self) -> Events<Change> {
        let state = &mut *self.node.lock();
        state.feeds.follow_changes(&mut state.me)
    }
}

/// Reading and building.
///
/// Corners are included, and may come in any order. Each call that writes is one action, and one
/// step of [`undo`](Self::undo). It takes effect here at once, and waits only while the network
/// is behind. Dropping its future may leave a large action half done.
///
/// An action fails with [`Error::Refused`], and changes nothing, if the link is a view link, or if
/// it reaches out of the world or into another player's claim, or covers more than 256³ voxels,
/// or if the world has no room for it.
impl Bot {
    /// What is at a place: the last voxel written there, or else the ground. A place outside the
    /// world is refused.
    pub fn get(&self, at: Point) -> Result<Voxel, Error> {
        let at = pos(at).validate().map_err(Error::refused)?;
        Ok(self.node.with(|me, _| me.world().get(at)))
    }

    /// The name of what is at a place, such as `oak_stairs[facing=east]`.
    pub fn describe(&self, at: Point) -> Result<String, Error> {
        self.get(at).map(cairn_names::describe)
    }

    /// All of a box of at most 256³ voxels, from its lowest corner: x runs fastest, then z, then y.
    pub fn get_box(&self, from: Point, to: Point) -> Result<Vec<Voxel>, Error> {
        self.node.with(|me, _| me.voxels_in(between(from, to))).map_err(Error::refused)
    }

    /// The y of the highest solid voxel in a column, built or ground.
    pub fn height_at(&self, x: i32, z: i32) -> Result<Option<i32>, Error> {
        self.node.with(|me, _| me.height_at(x, z)).map_err(Error::refused)
    }

    /// Writes one voxel. [`Voxel::AIR`] digs, and [`Voxel::GROUND`] brings the ground back.
    pub async fn set(&self, at: Point, voxel: Voxel) -> Result<(), Error> {
        self.fill(at, at, voxel).await
    }

    /// Writes any voxels, far faster than one by one. Of two to one place, the later counts.
    pub async fn set_many(
        &self,
        writes: impl IntoIterator<Item = (Point, Voxel)>,
    ) -> Result<(), Error> {
        let writes = writes.into_iter().map(|(at, voxel)| (pos(at), voxel)).collect();
        self.act(Command::SetMany { writes }).await
    }

    /// Fills a box.
    pub async fn fill(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Command::Fill { from: pos(from), to: pos(to), voxel: voxel.into() }).await
    }

    /// In a box, writes `voxel` wherever `was` shows, be that ground or air.
    pub async fn replace(
        &self,
        from: Point,
        to: Point,
        was: Voxel,
        voxel: Voxel,
    ) -> Result<(), Error> {
        self.act(Command::Replace {
            from: pos(from),
            to: pos(to),
            was: was.into(),
            voxel: voxel.into(),
        })
        .await
    }

    /// The four upright sides of a box.
    pub async fn walls(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Command::Walls { from: pos(from), to: pos(to), voxel: voxel.into() }).await
    }

    /// A straight line.
    pub async fn line(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Command::Line {
            from: pos(from),
            to: pos(to),
            voxel: voxel.into(),
            radius: None,
            hollow: None,
        })
        .await
    }

    /// A solid ball. The radius is at most 127.
    pub async fn sphere(&self, centre: Point, radius: u16, voxel: Voxel) -> Result<(), Error> {
        self.act(Command::Sphere { centre: pos(centre), radius, voxel: voxel.into(), hollow: None })
            .await
    }

    /// Upright, from the middle of its base. A negative height goes down.
    pub async fn cylinder(
        &self,
        base: Point,
        radius: u16,
        height: i32,
        voxel: Voxel,
    ) -> Result<(), Error> {
        self.act(Command::Cylinder {
            base: pos(base),
            radius,
            height,
            voxel: voxel.into(),
            hollow: None,
        })
        .await
    }

    /// Writes over all that is solid within a sphere.
    pub async fn paint(&self, centre: Point, radius: u16, voxel: Voxel) -> Result<(), Error> {
        self.act(Command::Paint { centre: pos(centre), radius, voxel: voxel.into() }).await
    }

    /// Repeats a box along an axis, or against it if the count is negative.
    pub async fn stack(&self, from: Point, to: Point, axis: Axis, count: i32) -> Result<(), Error> {
        self.act(Command::Stack {
            from: pos(from),
            to: pos(to),
            axis: axis.into(),
            count,
            air: None,
        })
        .await
    }

    /// Puts what a box shows on the bot's clipboard.
    pub async fn copy(&self, from: Point, to: Point) -> Result<(), Error> {
        self.act(Command::Copy { from: pos(from), to: pos(to), ground: None }).await
    }

    /// Copies what is built in a box, and takes it away. The land is left as it was before.
    pub async fn cut(&self, from: Point, to: Point) -> Result<(), Error> {
        self.act(Command::Cut { from: pos(from), to: pos(to), ground: None }).await
    }

    /// Places the clipboard by its lowest corner. Its air writes nothing.
    pub async fn paste(&self, at: Point) -> Result<(), Error> {
        self.act(Command::Paste { at: pos(at), air: None }).await
    }

    /// Turns the clipboard a quarter about the vertical.
    pub async fn rotate(&self) -> Result<(), Error> {
        self.act(Command::Rotate { axis: None, quarters: None }).await
    }

    /// Reverses the clipboard along an axis.
    pub async fn flip(&self, axis: Axis) -> Result<(), Error> {
        self.act(Command::Flip { axis }).await
    }

    /// Carries out a line as it is typed in the chat, and says in words what came of it. Every tool
    /// can be had this way.
    ///
    /// ```
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), cairn::Error> {
    /// # let sandbox = cairn::Sandbox::start().await?;
    /// # let bot = cairn::Bot::join(sandbox.link(), "Mason").await?;
    /// bot.run("/select from=0,200,0 to=8,203,4").await?;
    /// bot.run("//walls 70%stone_bricks,30%cobblestone").await?;
    /// bot.run("/gableRoof oak_planks").await?;
    /// assert_eq!(bot.run("//count stone_bricks,cobblestone").await?, "96 voxels");
    /// # Ok(())
    /// # }
    /// ```
    pub async fn run(&self, line: &str) -> Result<String, Error> {
        let answer = self.node.run(Command::Run { line: line.into() }).await?;
        Ok(if let Answer::Text(text) = answer { text } else { String::new() })
    }

    /// Opens or shuts a door, a gate or a trapdoor. Returns `false` if there is none there.
    pub async fn toggle(&self, at: Point) -> Result<bool, Error> {
        ask!(self, Command::Toggle { at: pos(at) }, Flag)
    }

    /// What the sign at a place says, if there is one.
    pub async fn sign(&self, at: Point) -> Result<Option<String>, Error> {
        ask!(self, Command::Sign { at: pos(at) }, Sign)
    }

    /// Writes on a sign: up to 4 lines, and 120 characters in all.
    pub async fn set_sign(&self, at: Point, text: &str) -> Result<(), Error> {
        self.act(Command::SetSign { at: pos(at), text: text.into() }).await
    }

    /// The room's time of day, as an hour from 0 to under 24.
    pub async fn time(&self) -> Result<f64, Error> {
        ask!(self, Command::Time {}, Time).map(TimeOfDay::hour)
    }

    /// Sets that for everyone.
    pub async fn set_time(&self, hour: f64) -> Result<(), Error> {
        let refusal = || Error::refused(cairn_room::EditError::NoSuchHour);
        self.act(Command::SetTime { hour: TimeOfDay::from_hour(hour).ok_or_else(refusal)? }).await
    }

    /// Mirrors later actions through the voxels at a coordinate, or with `None` stops.
    pub async fn mirror(&self, through: Option<(Axis, i32)>) -> Result<(), Error> {
        let (axis, coordinate) = through.unzip();
        self.act(Command::Mirror { axis, coordinate }).await
    }

    /// Places the voxels of a file by their lowest corner. It may be of any kind that `cairn import`
    /// reads, as long as it needs no other file.
    pub async fn import(&self, file: &[u8], at: Point) -> Result<(), Error> {
        let file = File::read(file, node::now()).map_err(Error::bad_file)?;
        self.node.place(&file.into_model().0, pos(at), drop).await
    }

    /// Takes back the bot's last action, sparing what others have built over or claimed since.
    /// Returns `false` if there is none.
    pub async fn undo(&self) -> Result<bool, Error> {
        ask!(self, Command::Undo {}, Flag)
    }

    /// Takes back the last undo. Returns `false` if there is none.
    pub async fn redo(&self) -> Result<bool, Error> {
        ask!(self, Command::Redo {}, Flag)
    }

    async fn act(&self, command: Command) -> Result<(), Error> {
        self.node.run(command).await.map(drop)
    }
}

/// The history. It follows the world to a bot that has just joined, and the async methods wait for it.
impl Bot {
    /// How many steps it has, who made them, and how much of it is here.
    pub fn history(&self) -> History {
        self.node.with(History::of)
    }

    /// Who placed a voxel and when, or who removed the one that was there.
    pub async fn blame(&self, at: Point) -> Result<Blame, Error> {
        Ok(*ask!(self, Command::Blame { at: pos(at) }, Blame)?)
    }

    /// The last 40 spells of work, of one player or of all, the latest first.
    pub async fn recent_changes(&self, player: Option<&str>) -> Result<Vec<Activity>, Error> {
        let player = player.map(id_of).transpose()?.map(PlayerId);
        ask!(self, Command::RecentChanges { player }, Activities)
    }

    /// Begins to bring back the folded history. It is done once [`History::folded`] is 0.
    pub async fn fetch_history(&self) -> Result<(), Error> {
        self.act(Command::FetchHistory {}).await
    }

    /// Has [`copy`](Self::copy) read the world as it was after a number of actions, and gives the
    /// last of them. With `None`, it reads the present again.
    pub async fn show_past(&self, step: Option<u32>) -> Result<Option<Deed>, Error> {
        ask!(self, Command::ShowPast { step }, Step)
    }

    /// Makes a box as it was after a number of actions.
    pub async fn restore(&self, from: Point, to: Point, step: u32) -> Result<(), Error> {
        self.act(Command::Restore { from: pos(from), to: pos(to), step }).await
    }

    /// Counts the voxels that [`revert`](Self::revert) would change. A revert that follows takes
    /// back no more than this has counted.
    pub async fn preview_revert(&self, player: &str, options: RevertOptions) -> Result<u64, Error> {
        let (player, RevertOptions { since, after, restores }) =
            (PlayerId(id_of(player)?), options);
        Ok(ask!(self, Command::PreviewRevert { player, since, after, restores }, Reverted)?.voxels)
    }

    /// Brings back what a player built over, sparing others' later work and claims that are closed
    /// to the bot. Counts the voxels that look different.
    pub async fn revert(&self, player: &str, options: RevertOptions) -> Result<u64, Error> {
        let (player, RevertOptions { since, after, restores }) =
            (PlayerId(id_of(player)?), options);
        Ok(ask!(self, Command::Revert { player, since, after, restores }, Reverted)?.voxels)
    }

    /// What others have covered of the bot's work without having seen it, player by player.
    pub async fn covered(&self) -> Result<Vec<Covered>, Error> {
        ask!(self, Command::Covered {}, Covered)
    }

    /// Brings back what one player has covered, as one step of undo. Counts the voxels.
    pub async fn bring_back(&self, player: &str) -> Result<u64, Error> {
        Ok(ask!(self, Command::BringBack { player: PlayerId(id_of(player)?) }, Reverted)?.voxels)
    }

    /// Leaves it covered, and stops listing it.
    pub async fn leave_covered(&self, player: &str) -> Result<(), Error> {
        self.act(Command::LeaveCovered { player: PlayerId(id_of(player)?) }).await
    }
}

/// The chat.
impl Bot {
    /// Adds one line of at most 400 characters to the chat.
    pub fn say(&self, text: &str) -> Result<(), Error> {
        self.node.change(|me, now| me.say(text, now))
    }

    /// Each line of the chat from now on, the bot's own included. Up to 4,096 wait to be read.
    ///
    /// ```
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), cairn::Error> {
    /// # let sandbox = cairn::Sandbox::start().await?;
    /// # let bot = cairn::Bot::join(sandbox.link(), "Echo").await?;
    /// # let friend = cairn::Bot::join(sandbox.link(), "Friend").await?;
    /// let mut chat = bot.chat();
    /// # friend.say("hello")?;
    /// # friend.say("bye")?;
    /// while let Some(line) = chat.next().await {
    ///     match line.text.as_str() {
    ///         _ if line.mine => {}
    ///         "bye" => break,
    ///         _ => bot.say(&format!("Hello, {}!", line.author.name))?,
    ///     }
    /// }
    /// # bot.leave().await
    /// # }
    /// ```
    pub fn chat(&self) -> Events<ChatLine> {
        let state = &mut *self.node.lock();
        state.feeds.follow_chat(&mut state.me)
    }

    /// The last 200 lines of the chat, oldest first.
    pub fn chat_history(&self) -> Vec<ChatLine> {
        self.node.with(|me, now| ChatLine::latest(None, me, now))
    }
}

/// The avatar. It stays where it is put, and neither falls nor collides.
impl Bot {
    /// Where its feet are. It starts beside a player.
    pub fn position(&self) -> [f64; 3] {
        self.avatar(|avatar| avatar.stance().feet)
    }

    /// Puts its feet at a place at once. The middle of voxel `[0, 0, 0]`'s top is `[0.5, 1.0, 0.5]`.
    pub fn go_to(&self, feet: [f64; 3]) -> Result<(), Error> {
        self.avatar(|avatar| avatar.go_to(feet))
    }

    /// Where it looks.
    pub fn look(&self) -> Look {
        self.avatar(|avatar| avatar.stance().look)
    }

    /// Turns it to a direction. The pitch stops just short of straight up or down.
    pub fn turn_to(&self, look: Look) -> Result<(), Error> {
        self.avatar(|avatar| avatar.turn_to(look))
    }

    /// Turns it to face a place.
    pub fn look_at(&self, point: [f64; 3]) -> Result<(), Error> {
        self.avatar(|avatar| avatar.look_at(point))
    }

    /// Walks in a straight line, at a player's pace of five voxels a second.
    pub async fn walk_to(&self, feet: [f64; 3]) -> Result<(), Error> {
        self.look_at(feet)?;
        self.turn_to(Look { pitch: 0.0, ..self.look() })?;
        let (from, started) = (self.position(), Instant::now());
        let [x, y, z] = [0, 1, 2].map(|axis| feet[axis] - from[axis]);
        let seconds = x.hypot(y).hypot(z) / WALK_SPEED;
        while started.elapsed().as_secs_f64() < seconds {
            let share = (started.elapsed().as_secs_f64() / seconds).min(1.0);
            self.go_to([0, 1, 2].map(|axis| from[axis] + (feet[axis] - from[axis]) * share))?;
            self.node.turn().await;
        }
        self.go_to(feet)
    }

    fn avatar<T>(&self, use_it: impl FnOnce(&mut Avatar) -> T) -> T {
        use_it(self.node.lock().avatar.as_mut().expect("a bot has a name, so an avatar"))
    }
}

/// Named places, which the whole room shares.
impl Bot {
    /// All of them, by name.
    pub fn places(&self) -> Vec<Place> {
        self.node.with(|me, _| Place::all(me))
    }

    /// Names where the bot is. A place that has the name already is moved.
    pub fn save_place(&self, name: &str) -> Result<(), Error> {
        let place = self.avatar(|avatar| avatar.stance()).named(name.into());
        self.node.change(|me, now| me.save_place(place, now))
    }

    /// Puts the bot at a place at once.
    pub fn go_to_place(&self, name: &str) -> Result<(), Error> {
        let place = self.node.with(|me, _| me.place(name)).map_err(Error::refused)?;
        self.go_to(place.feet).and_then(|()| self.turn_to(place.look))
    }

    /// Deletes a place, whoever saved it.
    pub fn delete_place(&self, name: &str) -> Result<(), Error> {
        self.node.change(|me, now| me.delete_place(name, now))
    }
}

/// Claims. They belong to a player, so a later run needs the same [`key`](crate::Options::key) to
/// build in them or change them.
impl Bot {
    /// Everyone's claims, the bot's own first. Who has built in them uninvited is known only as far
    /// as the history has come: see [`entered_claims`](Self::entered_claims).
    pub fn claims(&self) -> Vec<Claim> {
        self.node.with(|me, now| Claim::all(me, now))
    }

    /// Makes a box of at most 256³ voxels the bot's, and gives the claim's id.
    pub fn claim(&self, from: Point, to: Point) -> Result<String, Error> {
        let id = self.node.change(|me, now| me.claim(between(from, to), now))?;
        Ok(id_text(id.0))
    }

    /// Lets a player build in a claim of the bot's. Both go by id.
    pub fn add_guest(&self, claim: &str, player: &str) -> Result<(), Error> {
        self.set_guest(claim, player, true)
    }

    /// Ends that. What the guest has built stays.
    pub fn remove_guest(&self, claim: &str, player: &str) -> Result<(), Error> {
        self.set_guest(claim, player, false)
    }

    /// Ends a claim of the bot's, or one whose owner has been away for 30 days.
    pub fn release_claim(&self, claim: &str) -> Result<(), Error> {
        let claim = ClaimId(id_of(claim)?);
        self.node.change(|me, now| me.release(claim, now))
    }

    /// The bot's claims in which others have built uninvited. It waits for the history.
    pub async fn entered_claims(&self) -> Result<Vec<Claim>, Error> {
        let mut claims = ask!(self, Command::Claims {}, Claims)?;
        claims.retain(|claim| claim.trespassers.len() + claim.unaware.len() > 0);
        Ok(claims)
    }

    /// Takes back what uninvited players wrote in a claim of the bot's, as one step of undo. Counts
    /// the voxels.
    pub async fn restore_claim(&self, claim: &str) -> Result<u64, Error> {
        Ok(ask!(self, Command::RestoreClaim { claim: ClaimId(id_of(claim)?) }, Reverted)?.voxels)
    }

    /// Keeps what they wrote, and stops listing them.
    pub async fn accept_trespass(&self, claim: &str) -> Result<(), Error> {
        self.act(Command::AcceptTrespass { claim: ClaimId(id_of(claim)?) }).await
    }

    fn set_guest(&self, claim: &str, player: &str, is_welcome: bool) -> Result<(), Error> {
        let (claim, guest) = (ClaimId(id_of(claim)?), PlayerId(id_of(player)?));
        self.node.change(|me, now| me.set_guest(claim, guest, is_welcome, now))
    }
}

/// The group: its members, its links and its notice board.
impl Bot {
    /// All who belong to the room or are in it now, by role and then by name.
    pub fn members(&self) -> Vec<Member> {
        self.node.with(|me, _| Member::all(me))
    }

    /// The link that Share would show. A viewer gets the view link.
    pub async fn link(&self) -> Result<String, Error> {
        ask!(self, Command::Link { view: None }, Text)
    }

    /// A link for those who are only to look.
    pub async fn view_link(&self) -> Result<String, Error> {
        ask!(self, Command::Link { view: Some(true) }, Text)
    }

    /// What an admin can do. Without that role, each of its actions is refused.
    pub fn admin(&self) -> Admin<'_> {
        Admin::new(&self.node)
    }

    /// What the notice board says. It waits for the history.
    pub async fn board(&self) -> Result<String, Error> {
        self.node.board(None).await
    }

    /// Makes it say this, in at most 8,000 characters. What others type elsewhere in it is kept.
    pub async fn set_board(&self, text: &str) -> Result<(), Error> {
        self.node.board(Some(text)).await.map(drop)
    }
}

impl std::fmt::Debug for Bot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bot").finish_non_exhaustive()
    }
}
