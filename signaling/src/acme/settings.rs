//! What to get a certificate for, and from whom.

use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;

use axum::http::Uri;

use crate::address::is_host_and_port;

pub(crate) const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

/// A certificate from an ACME authority, whose terms of service using this accepts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Acme {
    /// Its port 443 must lead to the server.
    pub domain: Domain,
    /// Where the account and the certificate are kept.
    pub folder: PathBuf,
    /// The authority.
    pub directory: DirectoryUrl,
    /// A PEM file of the roots that vouch for the directory, in place of the system's.
    pub directory_root: Option<PathBuf>,
    /// Given to the authority when the account is made.
    pub email: Option<String>,
}

impl Acme {
    /// A certificate from Let's Encrypt.
    pub fn new(domain: Domain, folder: PathBuf) -> Self {
        let directory = DirectoryUrl(LETS_ENCRYPT.into());
        Self { domain, folder, directory, directory_root: None, email: None }
    }
}

/// One DNS name, in lower case.
#[derive(Clone, Debug)]
pub struct Domain(String);

impl Domain {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Domain {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase();
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.trim_matches('-') == label
                && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        if name.parse::<IpAddr>().is_ok() {
            Err("give a domain name that leads to this address, like example.org")
        } else if name.len() <= 253 && name.split('.').all(is_label) {
            Ok(Self(name))
        } else {
            Err("write one domain name in ASCII, like example.org, with no https://, port or *")
        }
    }
}

/// The `https` address of an ACME directory.
#[derive(Clone, Debug)]
pub struct DirectoryUrl(String);

impl DirectoryUrl {
    /// The address as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for DirectoryUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_https = |uri: Uri| {
            uri.scheme_str() == Some("https")
                && uri.authority().is_some_and(|host| is_host_and_port(host.as_str()))
        };
        match text.parse().is_ok_and(is_https) {
            true => Ok(Self(text.into())),
            false => Err("write it like https://ca.example.org/directory"),
        }
    }
}
