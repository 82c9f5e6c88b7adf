//! Checks of the addresses that flags take.

use cairn_net::Places;
use cairn_signaling::StunUrl;

use super::failure::{self, Code};

/// Where players meet, if not at the server that hands out the app.
#[derive(clap::Args, Default)]
pub struct PlaceArgs {
    /// A signaling server, for an app on a static host
    #[arg(long, value_name = "URL", value_parser = signal_url)]
    signal: Option<String>,
    /// A Nostr relay to meet through, with or without a server; give several
    #[arg(long, value_name = "URL", value_parser = relay_url)]
    nostr: Vec<String>,
    /// A STUN server, which players behind different routers need
    #[arg(long, value_name = "URL", value_parser = stun_url)]
    stun: Vec<String>,
}

impl PlaceArgs {
    /// Fails if they would not fit in a link.
    pub fn to_places(&self) -> failure::Result<Places> {
        let places = Places {
            server: self.signal.clone(),
            relays: without_repeats(&self.nostr),
            stun: without_repeats(&self.stun),
        };
        let (relays, bytes) = (places.relays.len(), places.to_string().len());
        let (relays_max, bytes_max) = (Places::RELAYS_MAX, Places::TEXT_BYTES_MAX);
        let cause = if relays > relays_max {
            format!("--nostr names {relays} relays: give at most {relays_max}")
        } else if bytes > bytes_max {
            format!(
                "--signal, --nostr and --stun take {bytes} bytes, and a link has room for \
                 {bytes_max}: give fewer or shorter addresses"
            )
        } else {
            return Ok(places);
        };
        Err(Code::Usage.because(cause))
    }
}

fn without_repeats(urls: &[String]) -> Vec<String> {
    let firsts = urls.iter().enumerate().filter(|&(at, url)| !urls[..at].contains(url));
    firsts.map(|(_, url)| url.clone()).collect()
}

/// A relay's path is kept as it is given, since a slash at its end may matter.
fn relay_url(text: &str) -> Result<String, &'static str> {
    let folder = signal_url(text).map_err(|_| "give an address like wss://relay.example.org")?;
    let is_bare_host = folder.matches('/').count() == 3;
    Ok(if is_bare_host { text.trim_end_matches('/') } else { text }.into())
}

fn stun_url(text: &str) -> Result<String, &'static str> {
    text.parse::<StunUrl>().map(|_| text.into())
}

/// Checks the address of a signaling server, and ends it with a slash.
pub fn signal_url(text: &str) -> Result<String, &'static str> {
    folder_url(text, ["ws://", "wss://"]).ok_or("give an address like wss://example.org/signal/")
}

/// Checks the address of the app, and ends it with a slash.
pub fn page_url(text: &str) -> Result<String, &'static str> {
    folder_url(text.trim_end_matches("index.html"), ["http://", "https://"])
        .ok_or("give the app's address, like https://example.org/ or http://localhost:3536/")
}

fn folder_url(text: &str, schemes: [&str; 2]) -> Option<String> {
    let rest = schemes.iter().find_map(|scheme| text.strip_prefix(scheme))?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c);
    (!rest.is_empty() && !rest.starts_with(['/', ':']) && rest.chars().all(is_allowed))
        .then(|| format!("{}/", text.trim_end_matches('/')))
}
