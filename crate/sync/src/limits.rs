//! Every size, count and delay of the protocol, with its reason.

/// Data channels silently drop large messages; every browser and native stack carries this.
pub const FRAME_BYTES_MAX: usize = 16 * 1024;
/// What is left of a frame after its envelope and header.
pub(crate) const SEGMENT_BYTES_MAX: usize = FRAME_BYTES_MAX - 128;
/// Unacknowledged bytes on a connection. Data channels have no backpressure of their own.
pub const WINDOW_BYTES_MAX: usize = 256 * 1024;
/// Bulk gets half of the window, so that a live edit never waits for room.
pub(crate) const WINDOW_BULK_BYTES_MAX: usize = WINDOW_BYTES_MAX / 2;
/// Unacknowledged frames on a connection, however small.
pub(crate) const WINDOW_FRAMES_MAX: usize = 256;
/// Frames of one peer that may wait to be read. An honest peer's window fits several times.
pub(crate) const INBOX_FRAMES_MAX: usize = 4 * WINDOW_FRAMES_MAX;
/// The same, in bytes.
pub(crate) const INBOX_BYTES_MAX: usize = 4 * WINDOW_BYTES_MAX;
/// One message, which frames carry in pieces. The worst page fits.
pub const MESSAGE_BYTES_MAX: usize = 2 * 1024 * 1024;
/// One operation's body. The worst explicit writes fit.
pub const BODY_BYTES_MAX: usize = 512 * 1024;
/// Our own operations that may queue for a slow neighbour. It asks for the rest when it can.
pub(crate) const PUSH_BYTES_MAX: usize = 4 * 1024 * 1024;
/// A neighbour that lacks more than this gets a snapshot in place of operations.
pub(crate) const CATCH_UP_BYTES_MAX: usize = 128 * 1024;
/// Region hashes in a snapshot request. Regions past these are sent even if they match.
pub(crate) const REGION_HASHES_MAX: usize = 50_000;
/// Ranges of operations in one request. The rest are asked for next time.
pub(crate) const RANGES_MAX: usize = 4096;
/// Writers in a room. Their vector must fit a message, at 18 bytes each at worst.
pub const WRITERS_MAX: usize = 50_000;
/// One update of the room document. The longest name fits, and the fullest claim.
pub const DOCUMENT_UPDATE_BYTES_MAX: usize = 560;
/// A chat message, in characters.
pub const CHAT_CHARS_MAX: usize = 400;
/// The update that holds the longest message.
pub(crate) const CHAT_UPDATE_BYTES_MAX: usize = 4 * CHAT_CHARS_MAX + 80;
/// Lines of chat that are kept. With the bounds below, the fullest document fits one message.
pub const CHAT_LINES_MAX: usize = 200;
/// Players whose names are kept: those who wrote last.
pub const PLAYER_NAMES_MAX: usize = 1024;
/// Keys of places, and of claims, deleted ones included. It is four times what an author may
/// make, so that lists which were filled apart merge whole.
pub(crate) const LIST_KEYS_MAX: usize = 512;
/// Named places in a room.
pub const PLACES_MAX: usize = LIST_KEYS_MAX / 4;
/// Claims in a room.
pub const CLAIMS_MAX: usize = LIST_KEYS_MAX / 4;
/// Claims of one player, so that nobody takes them all.
pub const CLAIMS_OF_PLAYER_MAX: usize = 16;
/// Guests of one claim.
pub const CLAIM_GUESTS_MAX: usize = 16;
/// A neighbour's past sessions that are remembered. Past this, we take a new one ourselves.
pub(crate) const RETIRED_SESSIONS_MAX: usize = 16;
/// Sightings that may wait to be sent. Newer ones push out older.
pub(crate) const SIGHTINGS_QUEUED_MAX: usize = 256;
/// Peers connected to one peer.
pub const NEIGHBOURS_MAX: usize = 128;
/// Players whose presence one peer keeps.
pub const PRESENCES_MAX: usize = 256;
/// A player's or a world's name, in characters.
pub const NAME_CHARS_MAX: usize = 40;

/// Between heartbeats, greetings and presence, when nothing changes.
pub const HEARTBEAT_MS: u64 = 1000;
/// Between heartbeats, when the world is changing.
pub(crate) const HEARTBEAT_MS_MIN: u64 = 100;
/// Between presence frames of a moving player.
pub(crate) const PRESENCE_MS_MIN: u64 = 50;
/// A player who is known only through others is gone after this long without news.
pub(crate) const PRESENCE_EXPIRY_MS: u64 = 5000;
/// A neighbour is gone after this long without a frame. A busy machine can stall for seconds.
pub const SILENCE_MS_MAX: u64 = 15_000;
/// Before unacknowledged frames are sent again. It doubles each time. Transports lose frames
/// only when they fail or change, so it errs on the slow side.
pub(crate) const RETRANSMIT_MS_MIN: u64 = 1500;
/// Where that doubling stops.
pub(crate) const RETRANSMIT_MS_MAX: u64 = 6000;
/// A difference from a neighbour must last this long to be looked into: most are edits in flight.
pub(crate) const DIFFERENCE_GRACE_MS: u64 = 150;
/// Before comparing again with a neighbour that had nothing for us.
pub(crate) const COMPARE_AGAIN_MS: u64 = 500;
/// A neighbour that sends nothing of what we asked for this long stops holding up the others.
pub(crate) const STALL_MS: u64 = 3000;
/// Before asking again for what a neighbour could not give, or we could not take.
pub(crate) const ASK_AGAIN_MS: u64 = 3000;
/// Where the pause between fruitless requests for history stops doubling.
pub(crate) const HISTORY_PAUSE_MS_MAX: u64 = 16_000;
/// Before a player who writes signs their name again, which shows that they are still around.
pub(crate) const SIGN_AGAIN_MS: u64 = 24 * 60 * 60 * 1000;
/// Anyone may release the claims of a player who has been away for this long.
pub const CLAIM_ABANDONED_MS: u64 = 30 * SIGN_AGAIN_MS;
/// A notice stands for this long after its cause was last seen.
pub(crate) const NOTICE_MS: u64 = 10_000;

/// Operations kept as history: some half a million single voxels.
pub const HISTORY_BYTES_MAX: usize = 64 * 1024 * 1024;
/// Operations this recent fold only when the store is full, so there is a week to revert them.
pub const HISTORY_KEPT_MS: u64 = 7 * 24 * 60 * 60 * 1000;
/// Between rounds of folding. A log of recent operations stays over its budget.
pub(crate) const FOLD_AGAIN_MS: u64 = 5000;
/// The replica, as estimated. A WASM memory ends at 4 GiB, and the estimate can be low.
pub const MEMORY_BYTES_MAX: usize = 768 * 1024 * 1024;
/// What a region counts as in that estimate: 64 quadrants of one colour each.
pub(crate) const REGION_BYTES_ESTIMATE: usize = 16 * 1024;

/// Operations that a reload may have to replay before the store gets a new checkpoint.
pub(crate) const REPLAY_OPERATIONS_MAX: usize = 512;
/// The same, in bytes.
pub(crate) const REPLAY_BYTES_MAX: usize = 1024 * 1024;
/// Pages and coverages in a section, beyond two a region, before it gets a new checkpoint.
pub(crate) const OUTDATED_RECORDS_MAX: usize = 64;
/// Between checkpoints, each of which writes the whole world.
pub(crate) const CHECKPOINT_MS_MIN: u64 = 10_000;
/// Before a failed save is tried again.
pub(crate) const SAVE_AGAIN_MS: u64 = 2000;

/// A file that is read. A `.cairn` file holds a world, its history checkpoint and its log.
pub const ARCHIVE_BYTES_MAX: usize = 256 * 1024 * 1024;
