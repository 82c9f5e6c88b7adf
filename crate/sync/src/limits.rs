//! Every size, count and delay of the protocol, with its reason.

/// Data channels silently drop large messages; every browser and native stack carries this.
pub const FRAME_BYTES_MAX: usize = 16 * 1024;
/// What is left of a frame after its envelope and header.
pub(crate) const SEGMENT_BYTES_MAX: usize = FRAME_BYTES_MAX - 128;
/// Through a meeting place, where a frame must fit the smallest event that Nostr relays take.
pub(crate) const GUEST_SEGMENT_BYTES_MAX: usize = 2700;
/// Unacknowledged frames there.
pub(crate) const GUEST_WINDOW_FRAMES_MAX: usize = 4;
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
/// A world of more regions asks for a snapshot with the hashes of its districts first.
pub(crate) const REGIONS_LISTED_MAX: usize = 256;
/// Hashes of regions in a snapshot request, and of districts. Those past these are sent even if they match.
pub(crate) const REGION_HASHES_MAX: usize = 50_000;
/// Ranges of operations in one request. The rest are asked for next time.
pub(crate) const RANGES_MAX: usize = 4096;
/// Branches of a vector in one comparison. The entries of all of them fit a message.
pub(crate) const BRANCHES_MAX: usize = 1024;
/// A branch that differs is sent whole up to this many entries, and else compared by its children.
pub(crate) const LEAF_ENTRIES_MAX: usize = 64;
/// Entries of a vector in one part of a snapshot or a file.
pub(crate) const VECTOR_PART_ENTRIES: usize = 16 * 1024;
/// The first pages of a snapshot are packed full, and name writers. Later ones are a region each, as
/// the sender has it coded, so a large world costs it no coding.
pub(crate) const PACKED_PAGES_MAX: usize = 256;
/// Regions of a first snapshot between two notes in the store of how far it has come.
pub(crate) const FRONTIER_REGIONS: usize = 256;
/// A joiner asks for pages from where its player is now, if any within this many voxels are to come.
pub(crate) const NEAR_VOXELS: u16 = 96;
/// Between such requests.
pub(crate) const TURN_MS_MIN: u64 = 500;
/// Writers of a snapshot's pages that its end need not name again.
pub(crate) const NAMED_WRITERS_MAX: usize = 50_000;
/// Writers, and entries of the document, that an operation names as seen.
pub(crate) const SEEN_MAX: usize = 64;
/// Sources in one request for confirmations.
pub(crate) const INQUIRY_SOURCES_MAX: usize = 256;
/// Such requests that one peer keeps for others.
pub(crate) const INQUIRIES_MAX: usize = 256;
/// Where a part of the room document, or a block of a file, is ended.
pub(crate) const PART_BYTES: usize = 256 * 1024;
/// Updates in a part of the room document. The fullest document of format version 1 fits.
pub(crate) const DOCUMENT_PART_UPDATES_MAX: usize = 4096;
/// One update of the room document. The longest name fits, and the fullest claim.
pub const DOCUMENT_UPDATE_BYTES_MAX: usize = 560;
/// A chat message, in characters.
pub const CHAT_CHARS_MAX: usize = 400;
/// The update that holds the longest message.
pub(crate) const CHAT_UPDATE_BYTES_MAX: usize = 4 * CHAT_CHARS_MAX + 80;
/// The latest lines of chat, which come with the world. Older ones come with the history.
pub const CHAT_LINES_KEPT: usize = 200;
/// One update of the notice board. A whole new text fits, with the removal of the old one.
pub const BOARD_UPDATE_BYTES_MAX: usize = 128 * 1024;
/// One act of the roll. It names a thousand acts that were made apart.
pub(crate) const ACT_BYTES_MAX: usize = 24 * 1024;
/// Acts in one message. Each takes a signature to check, and the largest fit.
pub(crate) const ACTS_A_MESSAGE: usize = 32;
/// Acts that are tried for a peer that is not let in, to see whether they change that.
pub(crate) const ACTS_ON_TRIAL_MAX: usize = 1024;
/// Of those, the ones that take something away. Each act may be weighed against each of them.
pub(crate) const CUTS_ON_TRIAL_MAX: usize = 128;
/// The same, in bytes, since an act can be padded.
pub(crate) const TRIAL_BYTES_MAX: usize = 512 * 1024;
/// The latest acts that a peer can say it has, which is more than an act can name. What only
/// further ones cover is sent to it again.
pub(crate) const HEADS_MAX: usize = 2048;
/// Further invitations that are open at one time: a list that can still be read.
pub const INVITATIONS_OPEN_MAX: usize = 256;
/// A neighbour's past sessions that are remembered. Past this, we take a new one ourselves.
pub(crate) const RETIRED_SESSIONS_MAX: usize = 16;
/// Sightings that may wait to be sent. Newer ones push out older.
pub(crate) const SIGHTINGS_QUEUED_MAX: usize = 512;
/// Sightings in one frame, which then fits one packet, and is not lost with a part of it.
pub(crate) const SIGHTINGS_A_FRAME: usize = 28;
/// Peers that one peer talks to, those that it does not let in included.
pub const NEIGHBOURS_MAX: usize = 128;
/// With up to this many others in a room, each is connected to each. More are a crowd.
pub const FULL_MESH_MAX: usize = 8;
/// Peers in a room that one peer keeps track of: four full rooms, since some linger after leaving.
pub const TREES_MAX: usize = 1024;
/// A way to a writer that is this long goes round in a circle. A hop counts 1 to 24.
pub(crate) const DISTANCE_MAX: u8 = 120;
/// In a crowd, players are followed closely only within this many voxels.
pub(crate) const NEARBY_VOXELS: u64 = 128;
/// The nearest of those, whose every sighting is wanted.
pub(crate) const NEAR_PLAYERS: usize = 8;
/// The next nearest.
pub(crate) const MIDDLE_PLAYERS: usize = 16;
/// Players of each kind that a peer follows, for itself and others. That bounds what it is sent.
pub(crate) const NEAR_FOLLOWED_MAX: usize = 22;
/// See [`NEAR_FOLLOWED_MAX`].
pub(crate) const MIDDLE_FOLLOWED_MAX: usize = 36;
/// Newcomers to a crowd that one peer gives the world to, before it sends them on to others.
pub(crate) const COPIES_MAX: usize = 8;
/// A player's or a world's name, in characters.
pub const NAME_CHARS_MAX: usize = 40;
/// Of a preview that is shown to friends.
pub const SKETCH_BYTES_MAX: usize = 48 * 1024;

/// Between heartbeats, greetings and presence, when nothing changes.
pub const HEARTBEAT_MS: u64 = 1000;
/// Between heartbeats, when the world is changing.
pub(crate) const HEARTBEAT_MS_MIN: u64 = 100;
/// Between presence frames of a moving player.
pub(crate) const PRESENCE_MS_MIN: u64 = 50;
/// The same in a crowd, where the frames themselves would add up.
pub(crate) const CROWD_PRESENCE_MS_MIN: u64 = 100;
/// Between sightings of a player who is not among the nearest.
pub(crate) const MIDDLE_PRESENCE_MS: u64 = 300;
/// The same for one who is far or stands still. These are gathered and leave with the heartbeat, so
/// it is a little under one of those. What a quiet crowd costs is mostly the number of its packets.
pub(crate) const FAR_PRESENCE_MS: u64 = 950;
/// Between previews.
pub(crate) const SKETCH_MS_MIN: u64 = 200;
/// A neighbour that passes on nothing of a player for this long is passed over. By then a
/// fault further up the tree has been mended.
pub(crate) const PRESENCE_OVERDUE_MS: u64 = 5000;
/// For how long it is.
pub(crate) const SHUN_MS: u64 = 30_000;
/// A peer that has lost its way to a writer waits this long for all behind it to hear of that.
pub(crate) const HOLD_MS: u64 = 400;
/// If it has found no other this long after that, the writer has left.
pub(crate) const LOST_MS: u64 = 1000;
/// Between looks at who is here and how they are reached.
pub(crate) const REVIEW_MS: u64 = 250;
/// What a tree should bring is asked for once it has been lacking for this long.
pub(crate) const TREE_DELAY_MS: u64 = 400;
/// That is so only of a tree that has stood for this long. A new one lacks what came before it.
pub(crate) const TREE_SETTLED_MS: u64 = 3000;
/// In a crowd, between heartbeats, and between comparisons with any neighbour. Some edit is always
/// in flight there, so vectors are seldom level.
pub(crate) const CROWD_PAUSE_MS: u64 = 300;
/// A peer that has given its copies of the world gives one more after resting this long.
pub(crate) const COPY_AGAIN_MS: u64 = 10_000;
/// A player who is known only through others is gone after this long without news.
pub(crate) const PRESENCE_EXPIRY_MS: u64 = 8000;
/// A neighbour is gone after this long without a frame. A busy machine can stall for seconds.
pub const SILENCE_MS_MAX: u64 = 15_000;
/// A live connection carries a frame each second. After this long without, another way is tried.
pub const HUSH_MS: u64 = 2500;
/// Three heartbeats. After this a neighbour is shown as not answering.
pub const QUIET_MS_MAX: u64 = 3500;
/// Before unacknowledged frames are sent again. It doubles each time. Transports lose frames
/// only when they fail or change, so it errs on the slow side.
pub(crate) const RETRANSMIT_MS_MIN: u64 = 1500;
/// Where that doubling stops.
pub(crate) const RETRANSMIT_MS_MAX: u64 = 6000;
/// What goes through a meeting place is repeated after this. A crowd can keep it queued for seconds.
pub(crate) const GUEST_REPEAT_MS: u64 = 9000;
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
/// Where the pause between requests for confirmations stops doubling.
pub(crate) const INQUIRY_PAUSE_MS_MAX: u64 = 16_000;
/// Such a request is forgotten after this long.
pub(crate) const INQUIRY_EXPIRY_MS: u64 = 60_000;
/// A time that is further than this ahead of the wall clock does not move the clock of stamps.
pub const CLOCK_LEAD_MS_MAX: u64 = 60_000;
/// Two wall clocks differ plainly past this. Less could be a heartbeat that was held up.
pub(crate) const CLOCK_DIFFERENCE_MS: u64 = 5 * 60_000;
/// The start of 2026. A wall clock that says less is wrong.
pub const UNIX_MS_MIN: u64 = 1_767_225_600_000;
/// A notice stands for this long after its cause was last seen.
pub(crate) const NOTICE_MS: u64 = 10_000;

/// Operations that a browser or a bot keeps in memory: some half a million single voxels.
pub const HISTORY_BYTES_MAX: usize = 64 * 1024 * 1024;
/// Operations this recent stay in memory past that, so there is a week to revert them.
pub const HISTORY_KEPT_MS: u64 = 7 * 24 * 60 * 60 * 1000;
/// Where even those are folded.
pub const RECENT_HISTORY_BYTES_MAX: usize = 4 * HISTORY_BYTES_MAX;
/// Between rounds of folding. A log of recent operations stays over its budget.
pub(crate) const FOLD_AGAIN_MS: u64 = 5000;
/// Operations that a full store gives up in one transaction.
pub(crate) const DISCARDS_MAX: usize = 100_000;
/// Operations that are read from the store at a time.
pub(crate) const RECALL_OPERATIONS_MAX: u64 = 64;
/// What has been read, and not yet used.
pub(crate) const RECALL_BYTES_MAX: usize = 8 * 1024 * 1024;
/// What may stand in a world, in memory. A peer may come to hold twice this, and its history
/// checkpoint as much again, and a WASM memory ends at 4 GiB.
pub const WORLD_BYTES_MAX: u64 = 768 * 1024 * 1024;

/// Operations that a reload may have to replay before the store gets a new checkpoint.
pub(crate) const REPLAY_OPERATIONS_MAX: usize = 512;
/// The same, in bytes.
pub(crate) const REPLAY_BYTES_MAX: usize = 1024 * 1024;
/// Pages that a reload may have to decode: two for each region, up to this.
pub(crate) const LOOSE_PAGES_MAX: usize = 256;
/// Further pages, documents and coverages in a section, before it gets a new checkpoint.
pub(crate) const OUTDATED_RECORDS_MAX: usize = 64;
/// Between checkpoints, each of which writes the room document and the regions that have changed.
pub(crate) const CHECKPOINT_MS_MIN: u64 = 10_000;
/// How fast a store that has left out some of a world tries to write that after all.
pub(crate) const OWED_BYTES_A_MS: u64 = 100;
/// Before a failed save is tried again.
pub(crate) const SAVE_AGAIN_MS: u64 = 2000;
/// Operations of format version 1 that move to their new keys in one transaction.
pub(crate) const MIGRATIONS_A_BATCH: usize = 1024;
/// Before such a move that failed is tried again.
pub(crate) const MIGRATE_AGAIN_MS: u64 = 60_000;

/// One block of a `.cairn` file, or one record of version 1's. The worst page fits.
pub(crate) const BLOCK_BYTES_MAX: usize = 2 * MESSAGE_BYTES_MAX;
