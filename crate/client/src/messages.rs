//! What the main thread and the world worker say to each other, as postcard.

use cairn_formats::{Format, Options};
use cairn_room::commands::{Answer, Command};
use cairn_room::typed::Slip;
use cairn_room::views::{self, Blame, ChatLine, Claim, Covered, Player, Removal, Removed};
use cairn_room::{Draft, Post, TimeOfDay, Viewing};
use cairn_sync::{Admission, PeerId, Status, Via};
use cairn_world::physics::{Controls, Look};
use cairn_world::{Bounds, Stamp, Voxel, WorldPos, WriterId};
use glam::{DVec3, IVec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::actions::Tool;
use crate::orbit::Orbit;
use crate::profile::Profile;
use crate::scene::Lens;
use crate::sound::Sound;

/// All that a world worker starts from.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    /// This page's peer. It stays the same if the worker is restarted.
    pub peer: PeerId,
    /// The room's link, as a URL.
    pub link: String,
    /// The secret of this browser's player.
    pub player_seed: [u8; 32],
    /// Whether the room is new. Once its first save is done, the store says that it is complete.
    pub is_creator: bool,
    /// Whether an earlier worker found the store wiped.
    pub was_wiped: bool,
    /// When the page was opened.
    pub since_unix_ms: u64,
    /// Name and colour.
    pub profile: Profile,
    /// Where to stand.
    pub start: Start,
    /// This tab's steps of undo from before a reload.
    pub steps: Vec<Stamp>,
}

/// Where a player stands when the page opens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Start {
    /// This browser has not been in the room.
    Newcomer,
    /// Where this browser last was, in some other tab.
    Returning(Place),
    /// Where this very tab was before it was reloaded.
    Reloaded(Place),
}

impl Start {
    /// A newcomer is at the origin, until the world says where to go.
    pub fn place(self) -> WorldPos {
        match self {
            Self::Newcomer => WorldPos::default(),
            Self::Returning(it) | Self::Reloaded(it) => WorldPos::containing(it.feet),
        }
    }
}

/// What is remembered of a player's position. Web Storage holds it by these field names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The middle of the soles.
    pub feet: DVec3,
    /// The view's direction.
    pub look: Look,
    /// Whether gravity is off.
    pub is_flying: bool,
}

/// What a mouse button does to the target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Click {
    /// Removes it.
    Break,
    /// Puts this voxel against it.
    Place(Voxel),
    /// Copies it to the hotbar.
    Pick,
}

/// One record of the ring. Mouse, scripts and remote frames all go this one way, in order.
#[derive(Debug, Serialize, Deserialize)]
pub enum Input {
    /// How a peer is reached now, if at all.
    Route(PeerId, Option<Via>),
    /// A frame from a peer.
    Frame(PeerId, ByteBuf),
    /// Whether this is a phone or a hidden tab.
    Frail(bool),
    /// The keys held, and the direction of view.
    Controls(Controls),
    /// Start or stop flying.
    ToggleFlight,
    /// News for the orbit camera.
    Orbit(Orbit),
    /// The voxel that is in hand.
    Hold(Voxel),
    /// A new name or colour.
    Profile(Profile),
    /// How far and how wide to see. It also says that there is a renderer.
    Lens(Lens),
    /// Go and stand beside another player.
    Visit(PeerId),
    /// Keep behind another player, or stop doing so.
    Follow(Option<PeerId>),
    /// Start or stop seeing ourselves from behind.
    ToggleBehind,
    /// Tell the page of more of the chat.
    ShowEarlierChat,
    /// The renderer has lost its meshes.
    Remesh,
    /// Stop waiting for someone who has the world.
    StartAfresh,
    /// The receipt of an edit that an earlier worker may not have saved.
    Recover(ByteBuf),
    /// A numbered request, which gets a [`Output::Reply`].
    Call(u32, Call),
    /// Stop the large action or the file that is under way.
    Cancel,
    /// Load the code that comes later, before a call needs it.
    Prefetch,
}

/// A request from a script or a panel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Call {
    /// A command of the room's vocabulary.
    Run(Command),
    /// The same without its wait, for a panel that asks all the time and must hold nothing up.
    Glance(Command),
    /// A click, or a repeat of a held button, with the aim that the player had.
    Click(Click, Look),
    /// A tool's key or button, with the held voxel and the aim that the player had.
    Tool(Tool, Voxel, Look),
    /// Something for the tools that are taken in hand, perhaps with those two.
    Bench(BenchCall, Option<(Voxel, Look)>),
    /// Claims what is selected, and if told so and that is low, room above and below it.
    ClaimSelection(bool),
    /// Brings back a place that was deleted.
    PutPlace(views::Place),
    /// Makes what is selected as it was at a step.
    RestoreSelection(u32),
    /// Asks who is behind what the player points at, in the world that is shown.
    BlameTarget,
    /// Takes the player to where a box can be seen whole.
    LookAt(Bounds),
    /// Names the world: now, or as of an earlier time.
    Rename(String, Option<u64>),
    /// Puts up the sign that the world has moved, or takes it down.
    SetMoved(bool),
    /// Asks for the notice board's posts, less those that this run of the worker has given before.
    Posts(Option<(WriterId, usize)>),
    /// Changes the notice board.
    Post(Draft),
    /// A [`cairn_map::Query`]. It is coded apart, so that the code for that can come later.
    Map(ByteBuf),
    /// Asks which parts of a box have not arrived, at any height.
    Unknown(Bounds),
    /// A part of a file's way in or out.
    File(FileCall),
    /// Reports how things stand.
    Status,
}

impl Call {
    /// Whether it is of a panel whose code comes later, as does the code that answers it.
    pub fn is_for_panels(&self) -> bool {
        matches!(
            self,
            Self::Bench(..)
                | Self::BlameTarget
                | Self::Post(_)
                | Self::Posts(_)
                | Self::Map(_)
                | Self::Unknown(_)
        )
    }

    /// Whether it changes the world where the player points, or what they have selected.
    pub fn builds_by_hand(&self) -> bool {
        match self {
            Self::Click(click, _) => *click != Click::Pick,
            Self::Tool(tool, ..) => tool.builds(),
            _ => false,
        }
    }
}

/// A request about the [toolbox](crate::toolbox).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BenchCall {
    /// A press of a tool's key or button. If it is in hand already, it is built.
    Take {
        /// Its entry's.
        id: String,
        /// `false` if the cursor is on the button, and not where the tool is to go.
        is_pointing: bool,
    },
    /// A drag has begun. It gets [`Reply::Grabbed`] unless it is for the camera.
    Grab {
        /// Whether it may be for a handle.
        takes_handle: bool,
        /// Whether it may be for a brush.
        strokes: bool,
    },
    /// The button is still down.
    Drag,
    /// It has come up.
    LetGo,
    /// What the panel has.
    Tune {
        /// The lines of the tools, with their fields, by id.
        stems: Vec<(String, String)>,
        /// Whether it is open.
        has_handles: bool,
    },
    /// Shows what a line would do. An empty one stops that.
    Try(String),
    /// Carries it out.
    Type(String),
    /// Asks for the clipboard, as a blueprint or else to keep over a reload.
    Pack(bool),
    /// Makes such voxels the clipboard, and holds it up.
    Unpack(ByteBuf),
}

/// A clipboard for the browser's store.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Packed {
    /// See [`cairn_room::Clipboard::to_bytes`].
    pub voxels: ByteBuf,
    /// For a blueprint.
    pub size: IVec3,
    /// For a blueprint: see [`cairn_palette::model_picture`].
    pub picture: ByteBuf,
}

/// A request about a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FileCall {
    /// Reads the next part of a file of either kind.
    Import(FilePart),
    /// Makes the next part of a `.cairn` file.
    ExportWorld(ExportPart),
    /// Makes another program's file.
    ExportModel(ModelExport),
    /// Gives up on a file that is half read or half made.
    Abandon(TransferId),
}

impl FileCall {
    /// The file that it carries a part of.
    pub fn transfer(&self) -> Option<TransferId> {
        match self {
            Self::Import(FilePart { id, .. }) | Self::ExportWorld(ExportPart { id, .. }) => {
                Some(*id)
            }
            Self::ExportModel(_) | Self::Abandon(_) => None,
        }
    }
}

/// A file goes between the threads in parts of about this size.
pub const FILE_PART_BYTES: usize = 4 << 20;

/// Tells the parts of one file from another's. It is random.
pub type TransferId = [u8; 16];

/// Keys and values for the store.
pub type Records = Vec<(ByteBuf, ByteBuf)>;

/// Some of a file that is being opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FilePart {
    /// It is also the secret of the new room that a world may need.
    pub id: TransferId,
    /// Where the file's lowest corner goes, if that is known.
    pub at: Option<WorldPos>,
    /// For a mesh or a picture. `None` for a model that the page has had converted already.
    pub options: Option<Options>,
    /// Of the whole file, or 0 if that is not known.
    pub size: u64,
    /// Where in it this part begins.
    pub offset: u64,
    /// Its content.
    pub bytes: ByteBuf,
    /// Whether the file ends with it.
    pub is_last: bool,
}

/// Asks for a model of the selection, or else of all that is built.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelExport {
    /// What to write.
    pub format: Format,
    /// Whether the land goes in too.
    pub has_ground: bool,
    /// As for [`cairn_formats::write`].
    pub stem: Option<String>,
}

/// Asks for some of a file that is being made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ExportPart {
    /// Which file.
    pub id: TransferId,
    /// Whether it is to be begun.
    pub is_first: bool,
    /// Whether it is to become a new room.
    pub is_for_move: bool,
    /// Whether it is to have the build alone.
    pub is_to_share: bool,
}

/// The result of a [`Call`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// For a command, or a call that comes to one or has nothing to tell.
    Answer(Answer),
    /// For a tool after which the world looks as it did.
    Unchanged,
    /// For a click that has found nothing to act on, with the reason.
    Missed(String),
    /// For a click that has ended a tool or a selection, or opened a door, and so must not repeat.
    Ended,
    /// For a click that has begun a drag. [`BenchCall::Drag`] and [`BenchCall::LetGo`] are to follow.
    Grabbed,
    /// For [`BenchCall::Try`]: what is wrong with the line.
    Tried(Option<Slip>),
    /// For [`BenchCall::Pack`].
    Packed(Packed),
    /// For a click on a sign, or one that has put a sign up, with what that says.
    Sign(WorldPos, String),
    /// For [`Call::BlameTarget`]: the voxel, if one is pointed at, and a hole in front of it.
    Pointed(Box<(Option<Blame>, Option<Removal>)>),
    /// For [`Call::Posts`], with the run that gives them.
    Posts(WriterId, Vec<Post>),
    /// For [`Call::Map`]: its [`cairn_map::Findings`].
    Map(ByteBuf),
    /// For [`Call::Unknown`].
    Unknown(Vec<Bounds>),
    /// For an export that has more to come.
    FilePart(ByteBuf),
    /// For an import that has more to come.
    Records(Records),
    /// For the end of an export.
    File {
        /// The rest of its content.
        bytes: ByteBuf,
        /// A file that belongs beside it, with its name.
        companion: Option<(String, ByteBuf)>,
        /// What it holds, and in what ways it falls short of the world.
        notes: Vec<String>,
    },
    /// For the end of the import of a world.
    Room {
        /// The new room's link.
        link: String,
        /// The world's name.
        name: Option<String>,
        /// The rest of its records.
        records: Records,
    },
    /// For [`Call::Status`].
    Report(Box<Report>),
}

/// From the world worker. A message holds a list of them.
#[derive(Debug, Serialize, Deserialize)]
pub enum Output {
    /// A frame for a peer.
    Transmit {
        /// Who it is for.
        to: PeerId,
        /// `false` for presence.
        is_reliable: bool,
        /// The sealed bytes.
        frame: ByteBuf,
    },
    /// Which ways to a peer may be tried.
    Judged(PeerId, Admission),
    /// What bears on the choice of neighbours.
    Outlook(cairn_sync::Outlook),
    /// An edit of ours that is not yet saved. The page holds on to it until [`Self::Saved`].
    Receipt(ByteBuf),
    /// This many of the oldest receipts are now saved.
    Saved(usize),
    /// The store had lost everything, and is being written again.
    StoreWiped,
    /// The answer to a call, or why it failed.
    Reply(u32, Result<Reply, String>),
    /// The worker's heartbeat.
    Report(Box<Report>),
    /// Boxes around voxels that have changed, and whose edits did it.
    Changed(Option<Player>, Vec<Bounds>),
    /// What the panels list, whenever it has changed.
    Bulletin(Bulletin),
    /// A new line of chat.
    Said(ChatLine),
    /// Something for the player to hear.
    Sound(Sound),
    /// The steps of undo, whenever they have changed.
    Steps(Vec<Stamp>),
    /// Where the player is now.
    Moved(Place),
    /// The player was put somewhere, and faces this way.
    Turned(Look),
    /// The ring has room again.
    RingDrained,
    /// The world cannot be opened, for this reason.
    Fatal(String),
}

/// What the panels list of the room.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bulletin {
    /// Oldest first.
    pub chat: Vec<ChatLine>,
    /// Whether there are lines before those.
    pub has_earlier_chat: bool,
    /// What others have covered of our work.
    pub covered: Vec<Covered>,
    /// By name.
    pub places: Vec<views::Place>,
    /// Ours first.
    pub claims: Vec<Claim>,
    /// Everyone else who is here or has written something, by name.
    pub players: Vec<Player>,
    /// For an admin: removed players of whom more has come since.
    pub late: Vec<Removed>,
    /// Who has moved the world to a new link.
    pub mover: Option<Player>,
}

/// How the world worker is doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The replica and its peers.
    pub sync: Status,
    /// Our name as others see it.
    pub label: String,
    /// The name and colour that we go by, if those are another device's.
    pub adopted: Option<Profile>,
    /// Whether some of the world has come, and not all.
    pub is_partial: bool,
    /// What our role allows.
    pub rights: Rights,
    /// Where we are.
    pub place: Place,
    /// The voxel under the crosshair.
    pub target: Option<WorldPos>,
    /// What the tools are working on.
    pub tools: ToolState,
    /// Whether the view shows the present.
    pub viewing: Viewing,
    /// The room's time of day.
    pub time: TimeOfDay,
    /// Whom we are following.
    pub following: Option<PeerId>,
    /// Regions and tiles that wait to be meshed.
    pub meshes_pending: usize,
    /// Whether far terrain waits for its code.
    pub lacks_horizon: bool,
    /// What only the worker knows.
    pub health: Health,
}

/// What our role allows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rights {
    /// Building.
    pub can_edit: bool,
    /// Writing in the chat.
    pub can_chat: bool,
    /// Reading it, and the notice board.
    pub can_read_chat: bool,
}

/// What the tools are working on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolState {
    /// The selection, as it is shown.
    pub selection: Option<Bounds>,
    /// Whether its second corner is still following the crosshair.
    pub is_selection_open: bool,
    /// The tool in hand.
    pub held: Option<Held>,
    /// The box around what that would change.
    pub frame: Option<Bounds>,
    /// Where tools may write, if not everywhere.
    pub mask: Option<String>,
    /// It changes whenever the clipboard does. It is 0 while there is nothing new to store.
    pub clipboard: u64,
    /// Whether actions are mirrored.
    pub is_mirrored: bool,
    /// How far a large action has come, from 0 to 1.
    pub progress: Option<f32>,
    /// Whether that is building, which closing the page would cut short. A file is all or nothing.
    pub is_building: bool,
}

/// A tool that is in hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    /// Its [entry](crate::toolbox::Entry)'s.
    pub id: String,
    /// Such as "Pasting 5 × 3 × 2".
    pub title: String,
    /// What the button that places does, such as "puts it down".
    pub verb: String,
    /// Why it would be refused, or is not shown.
    pub problem: Option<String>,
    /// Whether it stays in hand when it is used.
    pub is_brush: bool,
}

/// The world worker's own state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Health {
    /// Why saving fails, while it does.
    pub store_error: Option<String>,
    /// Whether the store has lost everything since the page was opened.
    pub was_wiped: bool,
    /// Bytes of input taken so far.
    pub input_bytes: u64,
    /// The size of its WASM memory.
    pub memory_bytes: usize,
    /// The longest that each phase took since the last heartbeat.
    pub timings: Timings,
}

/// Milliseconds spent in each phase of one turn of the world worker.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timings {
    /// Taking input, scripts' edits included.
    pub input_ms: f32,
    /// Moving the player.
    pub physics_ms: f32,
    /// The protocol.
    pub sync_ms: f32,
    /// Meshing.
    pub mesh_ms: f32,
}

/// A message as bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("plain data serializes")
}

/// A message from another thread of this page.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all threads run the same module")
}
