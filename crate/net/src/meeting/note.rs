//! What one peer says to another before, or apart from, a connection.

use cairn_sync::PeerId;
use serde::{Deserialize, Serialize};

use crate::Signal;

/// Every source carries these, sealed. New kinds go at the end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Note {
    /// Our own id, which outlasts a source's address for us.
    Hello {
        peer: PeerId,
        is_reply: bool,
    },
    Signal {
        call: u64,
        signal: Signal,
    },
    /// We are leaving. A process may end before its calls have closed, which would leave a ghost.
    Goodbye,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These are version 1. Never change them.
    #[test]
    fn notes_keep_their_bytes() {
        let signal = |signal| Note::Signal { call: 5, signal };
        let pinned: [(Note, &[u8]); 5] = [
            (Note::Hello { peer: PeerId(9), is_reply: true }, &[0, 9, 0, 0, 0, 0, 0, 0, 0, 1]),
            (signal(Signal::Offer("a".into())), &[1, 5, 0, 1, b'a']),
            (signal(Signal::Answer("b".into())), &[1, 5, 1, 1, b'b']),
            (signal(Signal::Candidate("c".into())), &[1, 5, 2, 1, b'c']),
            (Note::Goodbye, &[2]),
        ];
        for (note, bytes) in pinned {
            assert_eq!(postcard::to_stdvec(&note).unwrap(), bytes);
        }
    }
}
