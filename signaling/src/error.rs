//! Why the server could not start.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::PathBuf;

/// A failure to start. Each message says what happened, then what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The TCP address, or a STUN address that was asked for, cannot be bound.
    #[error("cannot listen on {address}: {source}\n{}", listen_advice(source, flag))]
    #[non_exhaustive]
    Listen {
        /// What was asked for.
        address: SocketAddr,
        /// The flag that sets it.
        flag: &'static str,
        /// What the system said.
        source: io::Error,
    },
    /// A file is missing, unreadable or of the wrong kind.
    #[error("cannot use {path:?}: {cause}\nGive {flag} a readable file that holds {expected}.")]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The flag that names it.
        flag: &'static str,
        /// What is wrong with it.
        cause: String,
        /// What it should hold.
        expected: &'static str,
    },
    /// The authority gave no certificate.
    #[error("cannot get a certificate for {domain} from {directory}: {cause}\n{advice}")]
    #[non_exhaustive]
    Acme {
        /// What it was to be for.
        domain: String,
        /// The authority.
        directory: String,
        /// What went wrong.
        cause: String,
        /// What to do.
        advice: &'static str,
    },
    /// Certificates cannot be stored or read back.
    #[error(
        "cannot keep certificates in {path:?}: {source}\n\
         Give --acme-data a folder that this user can write, and that outlasts a restart."
    )]
    #[non_exhaustive]
    AcmeFolder {
        /// The folder, or a file in it.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The system refused threads or signal handlers.
    #[error("cannot start: {0}\nCheck this process's limits on threads and open files.")]
    System(#[source] io::Error),
}

fn listen_advice(error: &io::Error, flag: &str) -> String {
    match error.kind() {
        ErrorKind::AddrInUse => format!(
            "That port is in use, perhaps by another Cairn. Stop that program, or choose another \
             port with {flag} (port 0 picks a free one)."
        ),
        ErrorKind::PermissionDenied => format!(
            "Choose a port above 1023 with {flag}, or on Linux give this program the capability \
             CAP_NET_BIND_SERVICE."
        ),
        _ => format!("Give {flag} an address of this machine, or 0.0.0.0:PORT for all of them."),
    }
}
