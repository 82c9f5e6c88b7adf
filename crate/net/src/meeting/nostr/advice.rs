//! What to tell a player, or whoever runs a bot. It is here so that a page fetches it on demand.

pub(super) const WRONG_CLOCK: &str = "This device's clock looks wrong, so the Nostr relays refuse \
    its messages and friends cannot find it. Set the date and time, and it will try again.";

pub(super) const REFUSED: &str = "The Nostr relays refuse Cairn's messages, so nobody new can \
    join. If this stays, ask whoever publishes the site to name other relays.";

pub(super) const NO_ANSWER: &str = "No Nostr relay answers, so nobody new can join. Check the \
    connection. If this stays, ask whoever publishes the site to name other relays.";

pub(super) const NO_ROUTE: &str = "Someone is in the room, but there is no direct route to them: \
    a firewall or a strict NAT is in the way. Try another network, or have a friend or a keeper \
    join whom you both reach. A server of your own (cairn serve) needs no such route.";

pub(super) const NO_ROUTE_WITHOUT_STUN: &str = "Someone is in the room, but there is no direct \
    route to them: no STUN server is named, so players connect only within one network. Ask \
    whoever publishes the site to add one, with cairn site --stun.";
