//! What one peer says to another before, or apart from, a connection.

use cairn_sync::PeerId;
use serde::{Deserialize, Serialize};

use super::Profile;

/// Every source carries these, sealed. New kinds go at the end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Note {
    /// Our own id, which outlasts a source's address for us.
    Hello { peer: PeerId, is_reply: bool, profile: Option<Profile> },
    /// A [`Signal`](crate::Signal), sealed once more for the pair alone.
    Signal { call: u64, sealed: Vec<u8> },
    /// We are leaving. A process may end before its calls have closed, which would leave a ghost.
    Goodbye,
    /// Of the handshake in which two peers let each other in. `ended` is the sender's last call, if
    /// that is over: the other side may not have noticed, and would answer on it.
    Frame { frame: Vec<u8>, ended: Option<u64> },
    /// We have no place for the receiver, or no longer want the connection.
    Decline(Profile),
    /// The frame that follows is from one who needs a place, even if another must make way.
    Plea,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_keep_their_bytes() {
        let hello = Note::Hello { peer: PeerId(9), is_reply: true, profile: None };
        let profile = Profile { is_keeper: true, ..Profile::default() };
        let pinned: [(Note, &[u8]); 6] = [
            (hello, &[0, 9, 0, 0, 0, 0, 0, 0, 0, 1, 0]),
            (Note::Signal { call: 5, sealed: vec![200] }, &[1, 5, 1, 200]),
            (Note::Goodbye, &[2]),
            (Note::Frame { frame: vec![200], ended: Some(5) }, &[3, 1, 200, 1, 5]),
            (Note::Decline(profile), &[4, 0, 1, 0, 0]),
            (Note::Plea, &[5]),
        ];
        for (note, bytes) in pinned {
            assert_eq!(postcard::to_stdvec(&note).unwrap(), bytes);
        }
    }
}
