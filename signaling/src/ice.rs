//! The STUN and TURN servers that clients are offered.
//!
//! Their URLs are checked at start-up, because one bad URL makes a browser refuse them all.

use std::path::Path;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::hmac;
use serde::Serialize;

use crate::Error;
use crate::address::is_host_and_port;

/// `stun:HOST[:PORT]`, or `stuns:` (RFC 7064).
#[derive(Clone, Debug, Serialize)]
pub struct StunUrl(String);

impl FromStr for StunUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':') {
            Some(("stun" | "stuns", host)) if is_host_and_port(host) => Ok(Self(text.into())),
            _ => Err("write it like stun:example.org:3478, with no slashes"),
        }
    }
}

/// `turn:HOST[:PORT][?transport=udp|tcp]`, or `turns:` (RFC 7065).
#[derive(Clone, Debug, Serialize)]
pub struct TurnUrl(String);

impl FromStr for TurnUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let server = text.strip_suffix("?transport=udp").or(text.strip_suffix("?transport=tcp"));
        match server.unwrap_or(text).split_once(':') {
            Some(("turn" | "turns", host)) if is_host_and_port(host) => Ok(Self(text.into())),
            _ => {
                Err("write it like turn:example.org:3478, or turns:example.org:5349?transport=tcp")
            }
        }
    }
}

/// A TURN server that shares a secret with us, as coturn's `use-auth-secret` has it.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) urls: Vec<TurnUrl>,
    key: hmac::Key,
}

impl Turn {
    /// `secret` is coturn's `static-auth-secret`.
    pub fn new(urls: Vec<TurnUrl>, secret: &[u8]) -> Self {
        Self { urls, key: hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, secret) }
    }

    /// Takes the secret from a file, without the white space around it.
    pub fn load(urls: Vec<TurnUrl>, secret_file: &Path) -> Result<Self, Error> {
        let unusable = |cause| Error::File {
            path: secret_file.into(),
            flag: "--turn-secret-file",
            cause,
            expected: "the TURN server's static-auth-secret",
        };
        let secret = std::fs::read(secret_file).map_err(|error| unusable(error.to_string()))?;
        match secret.trim_ascii() {
            [] => Err(unusable("it is empty".into())),
            secret => Ok(Self::new(urls, secret)),
        }
    }

    /// The password for a user name of the form `EXPIRY:NAME`.
    pub(crate) fn credential(&self, username: &str) -> String {
        BASE64_STANDARD.encode(hmac::sign(&self.key, username.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_urls_that_a_browser_takes_are_taken() {
        for good in ["stun:a", "stuns:a.example:5349", "stun:[fd00::1]:1", "stun:192.0.2.1:3478"] {
            assert!(good.parse::<StunUrl>().is_ok(), "{good}");
        }
        for host in ["", "//a", "a:", "a:0", "a:65536", "a:+1", "me@a", "a/", "a b", "[a]", ":1"] {
            assert!(format!("stun:{host}").parse::<StunUrl>().is_err(), "{host}");
            assert!(format!("turn:{host}").parse::<TurnUrl>().is_err(), "{host}");
        }
        assert!("turn:a".parse::<StunUrl>().is_err());
        assert!("stun:a?transport=udp".parse::<StunUrl>().is_err());
        assert!("turns:a:443?transport=tcp".parse::<TurnUrl>().is_ok());
        assert!("turn:a?transport=quic".parse::<TurnUrl>().is_err());
    }

    #[test]
    fn a_credential_is_hmac_sha1_in_base64() {
        // RFC 2202, test case 2.
        let credential = Turn::new(Vec::new(), b"Jefe").credential("what do ya want for nothing?");
        assert_eq!(credential, "7/zfauXrL6LSdBbV8YTfnCWafHk=");
    }
}
