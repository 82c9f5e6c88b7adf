//! The server's settings, once they have been checked.

use std::net::SocketAddr;
use std::str::FromStr;

use axum::http::Uri;
use ipnet::IpNet;
use serde::Serialize;

use crate::address::is_host_and_port;
use crate::{Acme, Limits, StunUrl, Tls, Turn};

/// How a [`Server`](crate::Server) behaves. Start from [`Config::new`], and set its fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// The TCP address. Port 0 picks a free port.
    pub listen: SocketAddr,
    /// The UDP address of the STUN responder, if it is not the same as the TCP one.
    pub stun_listen: Option<SocketAddr>,
    /// Where friends find the app.
    pub public_url: Option<PublicUrl>,
    /// STUN servers to offer besides our own.
    pub stun: Vec<StunUrl>,
    /// A TURN server to offer.
    pub turn: Option<Turn>,
    /// Serve HTTPS, and not HTTP.
    pub tls: Option<Tls>,
    /// Serve HTTPS with a certificate that is got and renewed. It takes the place of `tls`.
    pub acme: Option<Acme>,
    /// Carry frames for peers that WebRTC cannot connect.
    pub relay: bool,
    /// Whose `X-Forwarded-For` header is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Answer `/metrics`.
    pub metrics: bool,
    /// Who may read that, besides this machine.
    pub metrics_from: Vec<IpNet>,
    /// What clients may use.
    pub limits: Limits,
}

impl Config {
    /// Plain HTTP with the relay, the default limits and no third party.
    pub fn new(listen: SocketAddr) -> Self {
        Self {
            listen,
            stun_listen: None,
            public_url: None,
            stun: Vec::new(),
            turn: None,
            tls: None,
            acme: None,
            relay: true,
            trusted_proxies: Vec::new(),
            metrics: true,
            metrics_from: Vec::new(),
            limits: Limits::default(),
        }
    }
}

/// An `http` or `https` address that ends in a slash, ready for a room's `#fragment`.
#[derive(Clone, Debug, Serialize)]
pub struct PublicUrl(String);

impl PublicUrl {
    /// The address as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "write it like https://example.org/, with no ?query or #fragment";
        let uri: Uri = text.parse().map_err(|_| EXPECTED)?;
        match (uri.scheme_str(), uri.authority()) {
            (Some(scheme @ ("http" | "https")), Some(host))
                if is_host_and_port(host.as_str()) && !text.contains(['?', '#']) =>
            {
                Ok(Self(format!("{scheme}://{host}{}/", uri.path().trim_end_matches('/'))))
            }
            _ => Err(EXPECTED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_url_gains_its_last_slash() {
        for (given, kept) in [
            ("https://example.org", "https://example.org/"),
            ("http://[fd00::1]:80/cairn", "http://[fd00::1]:80/cairn/"),
            ("https://example.org/cairn/", "https://example.org/cairn/"),
        ] {
            assert_eq!(given.parse::<PublicUrl>().unwrap().as_str(), kept);
        }
    }

    #[test]
    fn what_cannot_start_a_link_is_refused() {
        for bad in ["", "example.org", "ws://a", "http://a/#x", "http://a/?x", "http://me@a/"] {
            assert!(bad.parse::<PublicUrl>().is_err(), "{bad}");
        }
    }
}
