//! How Cairn's peers find and reach each other: signaling, WebRTC and the relay.
