//! Introduces the peers of a room to each other, and stores nothing of them.
//!
//! A WebSocket at `/signal/ROOM` speaks the [matchbox protocol](matchbox_protocol). One opened
//! with `?cairn=1` is also told how to reach other peers (the `Welcome` message), and may use the
//! relay when WebRTC cannot connect. The same port number answers STUN over UDP.
//! `docs/hosts/self-hosting.md` describes the messages, and `docs/hosts/limits.md` the [`Limits`].
//!
//! ```
//! use cairn_signaling::{Config, Server};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), cairn_signaling::Error> {
//! let server = Server::bind(Config::new(([127, 0, 0, 1], 0).into())).await?;
//! println!("listening on {}", server.local_url());
//! // A real program passes a future that ends on Ctrl+C. This one ends at once.
//! server.serve(axum::Router::new(), async {}).await;
//! # Ok(())
//! # }
//! ```

mod acme;
mod address;
mod audience;
mod config;
mod error;
mod gate;
mod ice;
mod lan;
mod limits;
mod metrics;
mod options;
mod outbox;
mod process;
mod rate;
mod rooms;
mod routes;
mod server;
mod socket;
mod state;
mod stun;
mod tls;
mod welcome;

pub use acme::{Acme, DirectoryUrl, Domain};
pub use config::{Config, PublicUrl};
pub use error::Error;
pub use ice::{StunUrl, Turn, TurnUrl};
pub use limits::{Limits, QueueLimit, Rate};
pub use server::Server;
pub use tls::Tls;

// These serve the two commands, and may change in any release.
#[doc(hidden)]
pub use self::{
    options::Options,
    process::{Stop, run, run_with, stop_signal},
};
