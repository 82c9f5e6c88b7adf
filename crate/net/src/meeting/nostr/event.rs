//! NIP-01: what is said to a relay, and what it says.

use cairn_sync::Entropy;
use k256::schnorr::SigningKey;
use k256::schnorr::signature::hazmat::PrehashSigner;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Kinds from 20000 to 29999 are ephemeral: a relay passes them on, and need not store them.
const KIND: u32 = 25_871;
const SUBSCRIPTION: &str = "c";

/// The public key that a peer signs with for one run.
pub(super) type Address = [u8; 32];

/// A signed event, ready to send.
#[derive(Clone)]
pub(super) struct Event {
    pub id: String,
    pub message: String,
}

/// A throw-away key, which is there only because relays demand a signature.
pub(super) struct Signer(SigningKey);

impl Signer {
    pub fn new(entropy: &mut Entropy) -> Self {
        loop {
            if let Ok(key) = SigningKey::from_slice(&entropy.bytes::<32>()) {
                return Self(key);
            }
        }
    }

    pub fn address(&self) -> Address {
        self.0.verifying_key().to_bytes().into()
    }

    pub fn sign(&self, topic: &str, content: &str, unix_s: u64) -> Event {
        let (pubkey, tags) = (hex::encode(self.address()), json!([["t", topic]]));
        let hash = Sha256::digest(json!([0, pubkey, unix_s, KIND, tags, content]).to_string());
        let signature = self.0.sign_prehash(&hash).expect("a hash is never a nonce of zero");
        let (id, sig) = (hex::encode(hash), hex::encode(signature.to_bytes()));
        let event = json!({
            "id": id, "pubkey": pubkey, "created_at": unix_s, "kind": KIND, "tags": tags,
            "content": content, "sig": sig,
        });
        Event { id, message: json!(["EVENT", event]).to_string() }
    }
}

/// Asks for events from now on. It names no time, since our clock may be wrong.
pub(super) fn subscription(topics: [&str; 2]) -> String {
    json!(["REQ", SUBSCRIPTION, { "kinds": [KIND], "#t": topics, "limit": 0 }]).to_string()
}

/// A message from a relay.
pub(super) enum Heard {
    /// Its signature is not checked: the seal on its content covers the author.
    Event {
        id: String,
        author: Address,
        topic: String,
        content: String,
    },
    /// The subscription stands, and whatever was stored has been sent.
    Live,
    Accepted {
        id: String,
    },
    Refused(String),
    Unsubscribed(String),
    Notice(String),
}

impl Heard {
    /// `None` for what is malformed, or is none of our business.
    pub fn parse(text: &str) -> Option<Self> {
        let message: Value = serde_json::from_str(text).ok()?;
        let string = |value: &Value| value.as_str().map(String::from);
        let words = |at: usize| string(&message[at]).unwrap_or_default();
        Some(match message[0].as_str()? {
            "EVENT" => {
                let (event, mut author) = (&message[2], Address::default());
                hex::decode_to_slice(event["pubkey"].as_str()?, &mut author).ok()?;
                let (id, topic) = (string(&event["id"])?, string(&event["tags"][0][1])?);
                Self::Event { id, author, topic, content: string(&event["content"])? }
            }
            "EOSE" => Self::Live,
            "OK" if message[2] == true || words(3).starts_with("duplicate:") => {
                Self::Accepted { id: words(1) }
            }
            "OK" => Self::Refused(words(3)),
            "CLOSED" => Self::Unsubscribed(words(2)),
            "NOTICE" => Self::Notice(words(1)),
            _ => return None,
        })
    }
}
