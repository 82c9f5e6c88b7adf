//! Answers STUN binding requests (RFC 8489), so that a peer learns its public address from us and
//! not from a third party.
//!
//! The answer depends on the request's fixed header alone, so strangers' attributes are never parsed.

use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::net::UdpSocket;
use tokio::time::Instant;

use crate::address::subscriber;
use crate::rate::Bucket;
use crate::state::State;

const BINDING_REQUEST: u16 = 0x0001;
const BINDING_SUCCESS: u16 = 0x0101;
const XOR_MAPPED_ADDRESS: u16 = 0x0020;
const MAGIC_COOKIE: [u8; 4] = [0x21, 0x12, 0xA4, 0x42];
const HEADER_BYTES: usize = 20;
const REQUEST_BYTES_MAX: usize = 1500;
/// Addresses share this many rate buckets, by a keyed hash: UDP sources can be forged, so a bucket
/// for each would take memory without bound.
const RATE_BUCKETS: usize = 1024;

pub(crate) async fn answer(socket: UdpSocket, state: Arc<State>) {
    let mut buckets = vec![Bucket::new(state.config.limits.stun_rate); RATE_BUCKETS];
    let hasher = RandomState::new();
    let mut request = [0; REQUEST_BYTES_MAX];
    loop {
        // An error concerns one datagram: Windows reports an unreachable client this way.
        let Ok((length, source)) = socket.recv_from(&mut request).await else { continue };
        let Some(response) = respond(&request[..length], source) else { continue };
        let bucket = hasher.hash_one(subscriber(source.ip())) as usize % RATE_BUCKETS;
        if !buckets[bucket].try_spend(1, Instant::now()) {
            state.counters.dropped_stun_requests.add(1);
        } else if socket.send_to(&response, source).await.is_ok() {
            state.counters.stun_answers.add(1);
        }
    }
}

fn respond(request: &[u8], source: SocketAddr) -> Option<Vec<u8>> {
    let (header, attributes) = request.split_first_chunk::<HEADER_BYTES>()?;
    let field = |at: usize| u16::from_be_bytes([header[at], header[at + 1]]);
    // The cookie and the transaction id: echoed, and also the mask of the address.
    let mask = &header[4..];
    if field(0) != BINDING_REQUEST
        || usize::from(field(2)) != attributes.len()
        || !mask.starts_with(&MAGIC_COOKIE)
    {
        return None;
    }
    let (family, ip, value_bytes): (u16, _, u16) = match source.ip().to_canonical() {
        IpAddr::V4(ip) => (1, ip.octets().to_vec(), 8),
        IpAddr::V6(ip) => (2, ip.octets().to_vec(), 20),
    };
    let port = source.port() ^ field(4);
    let mut response = [BINDING_SUCCESS, 4 + value_bytes].map(u16::to_be_bytes).concat();
    response.extend(mask);
    response.extend([XOR_MAPPED_ADDRESS, value_bytes, family, port].map(u16::to_be_bytes).concat());
    response.extend(ip.iter().zip(mask).map(|(byte, mask)| byte ^ mask));
    Some(response)
}
