//! Cairn's signaling server: introduces peers, and speaks the matchbox protocol.
