//! Where a room's peers meet, as a link or a static site names it.

use std::fmt;

use crate::signal_url_of;

const RELAY_PREFIX: &str = "nostr:";

/// A signaling server, Nostr relays, or both, and the STUN servers to use with them.
///
/// As text it is words with spaces between them: `nostr:URL` is a relay, `stun:HOST` is a STUN
/// server, and a bare URL is the signaling server.
///
/// ```
/// let places = cairn_net::Places::parse("nostr:wss://a.test stun:b.test", "https://c.test/");
/// assert_eq!((places.server, places.relays), (None, vec!["wss://a.test".into()]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// The URL of a matchbox server, which ends in a slash.
    pub server: Option<String>,
    /// The URLs of Nostr relays.
    pub relays: Vec<String>,
    /// `stun:` URLs.
    pub stun: Vec<String>,
}

impl Places {
    /// Each costs every peer a socket. Further ones in a text are left out.
    pub const RELAYS_MAX: usize = 8;
    /// What a link has room for.
    pub const TEXT_BYTES_MAX: usize = 600;

    /// Reads the text. If it names nowhere to meet, that is the server beside the app at `page`.
    pub fn parse(text: &str, page: &str) -> Self {
        let mut places = Self::default();
        for word in text.split_ascii_whitespace() {
            if let Some(url) = word.strip_prefix(RELAY_PREFIX) {
                if places.relays.len() < Self::RELAYS_MAX {
                    places.relays.push(url.into());
                }
            } else if word.starts_with("stun:") || word.starts_with("stuns:") {
                places.stun.push(word.into());
            } else if places.server.is_none() {
                places.server = Some(format!("{}/", word.trim_end_matches('/')));
            }
        }
        if places.server.is_none() && places.relays.is_empty() {
            places.server = Some(signal_url_of(page));
        }
        places
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relays = self.relays.iter().map(|url| format!("{RELAY_PREFIX}{url}"));
        let words = self.server.iter().cloned().chain(relays).chain(self.stun.iter().cloned());
        f.write_str(&words.collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        Places::parse(text, "https://page/app/").to_string()
    }

    #[test]
    fn a_bare_url_is_a_server_and_nothing_is_the_one_beside_the_page() {
        assert_eq!(read("wss://a/signal"), "wss://a/signal/");
        assert_eq!(read(""), "wss://page/app/signal/");
        assert_eq!(read("stun:b"), "wss://page/app/signal/ stun:b");
    }

    #[test]
    fn relays_stand_in_for_the_server_or_beside_it() {
        assert_eq!(read(" stun:c\n nostr:wss://b "), "nostr:wss://b stun:c");
        assert_eq!(read("nostr:wss://b wss://a/"), "wss://a/ nostr:wss://b");
        assert_eq!(Places::parse(&"nostr:ws://a ".repeat(20), "").relays.len(), Places::RELAYS_MAX);
    }
}
