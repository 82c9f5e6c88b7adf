//! A whole link: the room's key, and where its app is.

use cairn_net::Places;
use cairn_sync::Link;

use crate::Error;

/// A room's URL, taken apart.
#[derive(Clone, Debug)]
pub struct Address {
    /// The key.
    pub link: Link,
    /// The app's address, with no query or fragment.
    pub page: String,
}

impl Address {
    /// Reads a link as Share gives it. No error repeats the text, which may hold a key.
    pub fn parse(url: &str) -> Result<Self, Error> {
        let url = url.trim_start_matches('\u{feff}').trim();
        let page = url.split(['?', '#']).next().unwrap_or_default();
        let is_web = |scheme| page.strip_prefix(scheme).is_some_and(|rest: &str| !rest.is_empty());
        if !is_web("http://") && !is_web("https://") {
            return Err(Error::Link(
                "that is not a link: it starts with http:// or https://, and Share shows it".into(),
            ));
        }
        match Link::from_url(url) {
            Ok(Some(link)) => Ok(Self { link, page: page.into() }),
            Ok(None) => Err(Error::Link(
                "that is the app's address, and names no room: copy the link from Share".into(),
            )),
            Err(error) => Err(Error::Link(error.to_string())),
        }
    }

    /// Where the link says to meet, or else the server beside its page.
    pub fn places(&self) -> Places {
        Places::parse(self.link.signal().unwrap_or_default(), &self.page)
    }

    /// The signaling server and the Nostr relays, for a message.
    pub fn signal_url(&self) -> String {
        Places { stun: Vec::new(), ..self.places() }.to_string()
    }

    /// The link as text.
    pub fn to_url(&self) -> String {
        self.link.to_url(&self.page)
    }
}

#[cfg(test)]
mod tests {
    use cairn_world::Ground;

    use super::*;

    #[test]
    fn a_link_leads_to_its_server() {
        let link = Link::new([7; 16], Ground::VOID);
        let server = |url: String| Address::parse(&url).unwrap().signal_url();
        assert_eq!(
            server(link.to_url("https://a.test/play/") + "\r\n"),
            "wss://a.test/play/signal/"
        );
        assert_eq!(server(link.to_url("http://[::1]:80")), "ws://[::1]:80/signal/");
        let elsewhere = link.clone().with_signal(Some("wss://b.test/signal".into()));
        assert_eq!(server(elsewhere.to_url("https://a.test/")), "wss://b.test/signal/");

        let refusal = |url: &str| Address::parse(url).unwrap_err().to_string();
        assert!(refusal(&link.to_url("")).contains("not a link"));
        assert!(refusal("http://a.test/").contains("names no room"));
        assert!(refusal("http://a.test/?room").contains("cut off"));
    }
}
