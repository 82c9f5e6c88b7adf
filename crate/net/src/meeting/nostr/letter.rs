//! What peers put in events, and how it is sealed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cairn_sync::{Entropy, Link, OpenError, PeerId, Sealer};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::event::{self, Address, Event, Signer};
use crate::meeting::{Note, Profile};

#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub from: PeerId,
    /// Counts the sender's letters, so that each is acted on once.
    pub number: u64,
    pub body: Body,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Body {
    /// To the room: "who is here, besides these?"
    Announcement { unix_s: u64, neighbours: Vec<PeerId> },
    /// To the room.
    Goodbye,
    /// To one who announced. An announcement may be a replay, so its sender is asked to answer.
    Greeting { wants_answer: bool, profile: Profile },
    /// To one peer. With no notes, it only answers a greeting.
    Notes(Vec<Note>),
}

/// Turns letters into events and back.
pub(super) struct Post {
    id: PeerId,
    room: [u8; 16],
    signer: Signer,
    sealer: Sealer,
    letters_written: u64,
}

impl Post {
    pub fn new(id: PeerId, link: &Link, entropy: &mut Entropy) -> Self {
        let (signer, sealer) = (Signer::new(entropy), Sealer::new(link, entropy));
        Self { id, room: link.room().to_bytes(), signer, sealer, letters_written: 0 }
    }

    pub fn id(&self) -> PeerId {
        self.id
    }

    pub fn address(&self) -> Address {
        self.signer.address()
    }

    /// Of the whole room, or of one peer in it. Anyone can watch a relay, so it hides the room's
    /// id, with which a stranger could take up the room's seats on a signaling server.
    pub fn topic(&self, of: Option<Address>) -> String {
        let hash = Sha256::new_with_prefix("cairn nostr topic").chain_update(self.room);
        hex::encode(&hash.chain_update(of.unwrap_or_default()).finalize()[..16])
    }

    pub fn subscription(&self) -> String {
        event::subscription([&self.topic(None), &self.topic(Some(self.address()))])
    }

    pub fn write(&mut self, to: Option<Address>, body: Body, unix_s: u64) -> Event {
        self.letters_written += 1;
        let letter = Letter { from: self.id, number: self.letters_written, body };
        let letter = postcard::to_stdvec(&letter).expect("plain data serializes");
        let envelope = self.sealer.seal(&route(self.address(), to), &letter);
        self.signer.sign(&self.topic(to), &STANDARD.encode(envelope), unix_s)
    }

    /// `is_for_us` says that it came to our own topic, and not the room's.
    pub fn read(&self, from: Address, is_for_us: bool, content: &str) -> Result<Letter, OpenError> {
        let envelope = STANDARD.decode(content).map_err(|_| OpenError::Foreign)?;
        let letter =
            self.sealer.open(&route(from, is_for_us.then(|| self.address())), &envelope)?;
        postcard::from_bytes(&letter).map_err(|_| OpenError::Foreign)
    }
}

/// Binds an envelope to both addresses, so a relay cannot pass it off as someone else's.
fn route(from: Address, to: Option<Address>) -> Vec<u8> {
    [from, to.unwrap_or_default()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_keep_their_bytes() {
        let announcement = Body::Announcement { unix_s: 5, neighbours: vec![PeerId(3)] };
        let pinned: [(Body, &[u8]); 4] = [
            (announcement, &[0, 5, 1, 3, 0, 0, 0, 0, 0, 0, 0]),
            (Body::Goodbye, &[1]),
            (
                Body::Greeting { wants_answer: true, profile: Profile::default() },
                &[2, 1, 0, 0, 0, 0],
            ),
            (Body::Notes(vec![Note::Goodbye]), &[3, 1, 2]),
        ];
        for (body, bytes) in pinned {
            let letter = postcard::to_stdvec(&Letter { from: PeerId(9), number: 7, body }).unwrap();
            assert_eq!(letter, [&[9, 0, 0, 0, 0, 0, 0, 0, 7], bytes].concat());
        }
    }
}
