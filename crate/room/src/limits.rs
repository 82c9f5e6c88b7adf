//! What one author may make, with the reasons. What was made apart merges whole, even past these.

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Named places in a room: a list that can still be read.
pub const PLACES_MAX: usize = 128;
/// Claims in a room. Every edit is checked against all of them.
pub const CLAIMS_MAX: usize = 128;
/// Claims of one player, so that nobody takes them all.
pub const CLAIMS_OF_PLAYER_MAX: usize = 16;
/// Guests of one claim, and former guests that it remembers. Both fit one update.
pub const CLAIM_GUESTS_MAX: usize = 16;
/// Before a player who writes signs their name again, which shows that they are still around.
pub(crate) const SIGN_AGAIN_MS: u64 = DAY_MS;
/// Anyone may release the claims of a player who has been away for this long.
pub const CLAIM_ABANDONED_MS: u64 = 30 * DAY_MS;
/// New lines of chat that wait to be polled. The oldest give way, and stay in the chat.
pub(crate) const CHAT_NEWS_MAX: usize = 4096;
/// Lines on a sign, as in Minecraft.
pub const SIGN_LINES_MAX: usize = 4;
/// Characters on a sign. In any script, they fit one update.
pub const SIGN_CHARS_MAX: usize = 120;
/// Signs with a text in one action. Each is an operation, and stays in the room document.
pub const SIGNS_AN_ACTION_MAX: usize = 65_536;
/// The notice board, in characters: a few pages.
pub const BOARD_CHARS_MAX: usize = 8000;
/// Changes that one page of the board takes. A hostile one can cost a step for each of the others.
pub(crate) const PAGE_POSTS_MAX: usize = 16_384;
/// UTF-16 units that it takes, whether or not they are deleted again.
pub(crate) const PAGE_UNITS_MAX: u64 = 1 << 20;
/// What may go into another program's file, unpacked. Such a file is made in one piece.
pub const MODEL_BYTES_MAX: u64 = 768 << 20;
/// Steps of undo that outlast a reload.
pub const STEPS_KEPT: usize = 100;
/// Characters of a text that is built.
pub const TEXT_CHARS_MAX: usize = 100;
