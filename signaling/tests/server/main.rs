//! The server as its clients and its operator see it, one scenario a file.
//!
//! The ignored tests need the private network that `./dev test` makes. The rest use loopback.

mod support;

mod acme;
mod bad_messages;
mod bad_settings;
mod connection_limits;
mod dead_clients;
mod guide;
mod logs;
mod meeting;
mod monitoring;
mod nginx;
mod rates;
mod relay;
mod shutdown;
mod slow_receiver;
mod stock_client;
mod stun;
mod tls;
mod turn_renewal;
mod welcome;
