//! Every limit of the server. The table in `docs/hosts/limits.md` follows this file.

use std::time::Duration;

const KIB: u32 = 1024;
const MIB: u32 = 1024 * KIB;

/// How fast something may happen.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// The lasting rate.
    pub per_second: u32,
    /// How much may happen at once, after a pause.
    pub burst: u32,
}

/// How much of one kind of message may wait for slow receivers.
#[derive(Clone, Copy, Debug)]
pub struct QueueLimit {
    /// For one receiver.
    pub socket_bytes_max: u32,
    /// For all receivers together.
    pub server_bytes_max: u32,
}

/// What the server lets its clients use. The defaults suit a public address on a small machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Open WebSockets.
    pub sockets_max: u32,
    /// Open WebSockets of one IPv4 address or IPv6 /64.
    pub sockets_per_address_max: u32,
    /// Connections that are not, or not yet, WebSockets.
    pub http_connections_max: u32,
    /// The same for one address. Trusted proxies are exempt.
    pub http_connections_per_address_max: u32,
    /// Members of one room.
    pub room_size_max: u32,
    /// A room's name.
    pub room_name_bytes_max: u32,
    /// A request's line and headers. Less than 8 KiB counts as that.
    pub request_head_bytes_max: u32,
    /// Any WebSocket message.
    pub message_bytes_max: u32,
    /// A relayed payload, without the peer id before it.
    pub relay_payload_bytes_max: u32,
    /// The least that a message costs in a rate or a queue, so that tiny ones are not free.
    pub message_cost_bytes_min: u32,
    /// Bytes read from one socket, other than for the relay.
    pub signal_rate: Rate,
    /// Bytes relayed from one socket.
    pub relay_rate: Rate,
    /// Bytes relayed from all sockets together.
    pub relay_total_rate: Rate,
    /// STUN answers to one address.
    pub stun_rate: Rate,
    /// Waiting signals. More are dropped.
    pub signal_queue: QueueLimit,
    /// Waiting relay frames. More are dropped.
    pub relay_queue: QueueLimit,
    /// The server's own messages waiting for one socket. These cannot be dropped, so more close it.
    pub notice_queue_bytes_max: u32,
    /// For the TLS handshake, and for each request's head.
    pub request_timeout: Duration,
    /// When an HTTP connection is asked to end. It then has as long again to finish its response.
    pub http_connection_age_max: Duration,
    /// Between pings.
    pub ping_interval: Duration,
    /// How long a socket may send nothing, not even a pong.
    pub silence_timeout: Duration,
    /// How long a socket may take to accept one message.
    pub write_timeout: Duration,
    /// For a socket's closing handshake, and for responses under way at shutdown.
    pub close_timeout: Duration,
    /// How long TURN credentials stay valid.
    pub turn_credential_lifetime: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sockets_max: 10_000,
            // A school or a LAN party shares one address, and may fill a room and still reload.
            sockets_per_address_max: 512,
            http_connections_max: 4096,
            http_connections_per_address_max: 512,
            // Every pair of members greets once, and each hears of every other's place each second.
            room_size_max: 256,
            room_name_bytes_max: 128,
            // Cookies are shared by all ports of a host, so other programs' cookies arrive too.
            request_head_bytes_max: 32 * KIB,
            // A sealed offer with its candidates is a few KiB.
            message_bytes_max: 32 * KIB,
            relay_payload_bytes_max: 16 * KIB,
            message_cost_bytes_min: 256,
            // The burst lets a joiner answer a full room at once.
            signal_rate: Rate { per_second: 64 * KIB, burst: MIB },
            relay_rate: Rate { per_second: 4 * MIB, burst: 4 * MIB },
            relay_total_rate: Rate { per_second: 32 * MIB, burst: 32 * MIB },
            stun_rate: Rate { per_second: 100, burst: 500 },
            signal_queue: QueueLimit { socket_bytes_max: 512 * KIB, server_bytes_max: 64 * MIB },
            // Eight senders, each with its whole window of 256 KiB in flight.
            relay_queue: QueueLimit { socket_bytes_max: 2 * MIB, server_bytes_max: 128 * MIB },
            // A full room leaving and joining again, twice.
            notice_queue_bytes_max: 256 * KIB,
            request_timeout: Duration::from_secs(10),
            http_connection_age_max: Duration::from_secs(300),
            // Proxies commonly drop a connection that has been idle for a minute.
            ping_interval: Duration::from_secs(15),
            silence_timeout: Duration::from_secs(45),
            write_timeout: Duration::from_secs(20),
            close_timeout: Duration::from_secs(2),
            // Credentials come once a socket, so they must outlast an evening's building.
            turn_credential_lifetime: Duration::from_secs(12 * 3600),
        }
    }
}

impl Limits {
    /// What a message of this length counts as, in a rate or a queue.
    pub(crate) fn cost(&self, length: usize) -> u32 {
        u32::try_from(length).unwrap_or(u32::MAX).max(self.message_cost_bytes_min)
    }
}
