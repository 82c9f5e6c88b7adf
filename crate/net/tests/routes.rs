//! Two meshes, a model of the server, and calls that connect or not, in virtual time.

#[path = "support/app.rs"]
mod app;

use app::{App, at, player};
use cairn_net::{Action, Call, Event, IceServer, Mesh, Places, ServerState, Signal, SocketId};
use cairn_sync::{Link, Order, PeerId, Rules, Transmit, Via, Wanted};
use cairn_world::Ground;
use serde_json::{Value, json};

const IDS: [PeerId; 2] = [PeerId(1), PeerId(2)];
const TICK_MS: u64 = 100;

struct Pair {
    meshes: [Mesh; 2],
    apps: [App; 2],
    now_ms: u64,
    has_server: bool,
    has_relay: bool,
    has_udp: bool,
    addresses: [Option<uuid::Uuid>; 2],
    sockets_tried: u128,
    calls: [Option<Call>; 2],
    /// Calls on whose reliable channel nothing more leaves that side.
    stalled: [Option<Call>; 2],
    dials: usize,
    /// The STUN and TURN servers of the last call.
    ice_servers: Vec<IceServer>,
    frames: usize,
}

impl Pair {
    fn new() -> Self {
        Self::by(Wanted::Shared { is_view: false })
    }

    /// The first is the owner, and the second comes by this link.
    fn by(wanted: Wanted) -> Self {
        let link = Link::found(&player(IDS[0]), [7; 16], Ground::VOID);
        let mut owner = App::new(IDS[0], &link);
        let guest = App::new(IDS[1], &owner.0.link(wanted, at(0)).unwrap());
        Self {
            apps: [owner, guest],
            meshes: IDS.map(|id| {
                Mesh::new(id, &link, Places::parse("", "http://server/"), [id.0 as u8; 32])
            }),
            now_ms: 0,
            has_server: true,
            has_relay: true,
            has_udp: true,
            addresses: [None; 2],
            sockets_tried: 0,
            calls: [None; 2],
            stalled: [None; 2],
            dials: 0,
            ice_servers: Vec::new(),
            frames: 0,
        }
    }

    /// Both peers send a frame of each kind on every tick, as a connected peer does now and then.
    fn run(&mut self, for_ms: u64) -> [Option<Via>; 2] {
        for _ in 0..for_ms / TICK_MS {
            self.now_ms += TICK_MS;
            for (us, mesh) in self.meshes.iter_mut().enumerate() {
                mesh.handle_tick(self.now_ms);
                for is_reliable in [false, true] {
                    mesh.send(
                        Transmit { to: IDS[1 - us], is_reliable, frame: vec![1] },
                        self.now_ms,
                    );
                }
                self.apps[us].turn(mesh, self.now_ms);
            }
            while let Some((us, action)) =
                (0..2).find_map(|us| Some((us, self.meshes[us].poll_action()?)))
            {
                self.act(us, 1 - us, action);
            }
        }
        self.meshes.each_ref().map(|mesh| mesh.routes().next().map(|(_, via)| via))
    }

    fn tell(&mut self, who: usize, message: Value) {
        if self.addresses[who].is_some() && self.has_server {
            self.meshes[who].handle_socket_text(
                SocketId::Server,
                &message.to_string(),
                self.now_ms,
            );
        }
    }

    fn act(&mut self, us: usize, them: usize, action: Action) {
        let (now_ms, our_address) = (self.now_ms, self.addresses[us]);
        match action {
            Action::Open(..) => {
                self.sockets_tried += 1;
                if !self.has_server {
                    return self.meshes[us].handle_socket_closed(SocketId::Server, None, now_ms);
                }
                let address = uuid::Uuid::from_u128(self.sockets_tried);
                self.addresses[us] = Some(address);
                self.tell(us, json!({ "Welcome": { "relay": self.has_relay } }));
                self.tell(us, json!({ "IdAssigned": address }));
                self.tell(them, json!({ "NewPeer": address }));
            }
            Action::Close(_) => self.addresses[us] = None,
            Action::SendText(_, text) => {
                match &serde_json::from_str::<Value>(&text).unwrap()["Signal"] {
                    Value::Null => self.tell(us, json!("Alive")),
                    signal => self.tell(
                        them,
                        json!({ "Signal": { "sender": our_address, "data": signal["data"] } }),
                    ),
                }
            }
            Action::SendBinary(bytes) => {
                let relayed = [our_address.unwrap().as_bytes(), &bytes[16..]].concat();
                self.meshes[them].handle_socket_binary(SocketId::Server, &relayed, now_ms);
            }
            Action::Dial { call, is_caller, ice_servers } => {
                assert_eq!(self.calls[us].replace(call), None, "the last call was not hung up");
                if is_caller {
                    self.dials += 1;
                    self.ice_servers = ice_servers;
                    self.meshes[us].handle_call_signal(call, Signal::Offer("offer".into()), now_ms);
                }
            }
            Action::Signal(call, Signal::Offer(_)) => {
                self.meshes[us].handle_call_signal(call, Signal::Answer("answer".into()), now_ms);
            }
            Action::Signal(..) if self.has_udp => {
                (0..2).for_each(|who| {
                    self.meshes[who].handle_call_open(self.calls[who].unwrap(), now_ms)
                });
            }
            Action::Send { call, is_reliable: true, .. } if self.stalled[us] == Some(call) => {}
            Action::Send { is_reliable, frame, .. } if self.has_udp => {
                if let Some(call) = self.calls[them] {
                    self.meshes[them].handle_call_frame(call, is_reliable, frame, now_ms);
                }
            }
            Action::HangUp(call) => assert_eq!(self.calls[us].take(), Some(call)),
            Action::Tell(event) => {
                self.frames += usize::from(matches!(event, Event::Frame(..)));
                self.apps[us].handle(event, &mut self.meshes[us], now_ms);
            }
            Action::Signal(..) | Action::Send { .. } => {}
            other => panic!("{other:?} is not modelled"),
        }
    }
}

const WEBRTC: [Option<Via>; 2] = [Some(Via::WebRtc); 2];
const MEETING: [Option<Via>; 2] = [Some(Via::Meeting); 2];
const RELAY: [Option<Via>; 2] = [Some(Via::Relay); 2];

#[test]
fn one_call_is_made_and_kept() {
    let mut pair = Pair::new();
    assert_eq!(pair.run(TICK_MS), WEBRTC);
    assert_eq!((pair.run(60_000), pair.dials, pair.sockets_tried), (WEBRTC, 1, 2));
}

#[test]
fn the_relay_steps_in_and_webrtc_is_tried_until_it_works() {
    let mut pair = Pair { has_udp: false, ..Pair::new() };
    assert_eq!(pair.run(1000), MEETING);
    assert_eq!(pair.run(2000), RELAY);
    assert_eq!(pair.run(120_000), RELAY);
    assert!(pair.frames > 4000 && (5..12).contains(&pair.dials), "{} dials", pair.dials);
    pair.has_udp = true;
    assert_eq!(pair.run(20_000), WEBRTC);
}

#[test]
fn a_call_that_goes_quiet_gives_way_to_the_relay_and_comes_back() {
    let mut pair = Pair::new();
    pair.run(1000);
    pair.has_udp = false;
    assert_eq!(pair.run(3000), RELAY);
    pair.has_udp = true;
    assert_eq!((pair.run(200), pair.dials), (WEBRTC, 1));
}

#[test]
fn a_call_that_carries_only_presence_is_replaced() {
    for sides in [&[0][..], &[1], &[0, 1]] {
        let mut pair = Pair::new();
        pair.run(1000);
        sides.iter().for_each(|&side| pair.stalled[side] = pair.calls[side]);
        assert!(pair.run(3000).contains(&Some(Via::Relay)));
        assert_eq!((pair.run(40_000), pair.dials), (WEBRTC, 2));
    }
}

#[test]
fn with_no_way_through_a_peer_is_reported_unreachable() {
    let mut pair = Pair { has_udp: false, has_relay: false, ..Pair::new() };
    let counts = |pair: &Pair| {
        pair.meshes
            .each_ref()
            .map(|mesh| mesh.status(pair.now_ms))
            .map(|status| (status.connecting, status.unreachable))
    };
    pair.run(5000);
    assert_eq!(counts(&pair), [(1, 0); 2]);
    pair.run(6000);
    assert_eq!(counts(&pair), [(0, 1); 2]);
}

#[test]
fn a_call_outlives_a_server_that_goes_silent_and_retries_back_off() {
    let mut pair = Pair::new();
    pair.run(1000);
    pair.has_server = false;
    assert_eq!(pair.run(80_000), WEBRTC);
    assert_eq!(pair.meshes[0].status(pair.now_ms).server, ServerState::Unreachable);
    assert!((20..60).contains(&pair.sockets_tried), "{} tries", pair.sockets_tried);

    pair.has_server = true;
    assert_eq!((pair.run(6000), pair.dials), (WEBRTC, 1));
    assert_eq!(pair.meshes[0].status(pair.now_ms).server, ServerState::Online);
}

#[test]
fn renewed_turn_credentials_leave_a_call_alone_and_are_used_for_the_next() {
    let mut pair = Pair::new();
    pair.run(1000);
    let turn = json!({ "urls": ["turn:a"], "username": "later", "credential": "new" });
    pair.tell(0, json!({ "Welcome": { "ice_servers": [turn] } }));
    assert_eq!((pair.run(1000), pair.dials, pair.ice_servers.len()), (WEBRTC, 1, 0));

    pair.meshes[0].handle_call_closed(pair.calls[0].unwrap(), pair.now_ms);
    assert_eq!((pair.run(1000), pair.dials), (WEBRTC, 2));
    assert_eq!(json!(pair.ice_servers), json!([turn]));
}

#[test]
fn tabs_need_no_call() {
    let mut pair = Pair::new();
    pair.run(1000);
    (0..2).for_each(|us| pair.meshes[us].handle_tab(IDS[1 - us], true, pair.now_ms));
    assert_eq!((pair.run(30_000), pair.calls, pair.dials), ([Some(Via::Tab); 2], [None; 2], 1));
}

#[test]
fn nothing_is_kept_of_a_peer_that_has_left() {
    let mut pair = Pair::new();
    pair.run(1000);
    pair.meshes[0].handle_call_closed(pair.calls[0].unwrap(), pair.now_ms);
    pair.tell(0, json!({ "PeerLeft": pair.addresses[1] }));
    assert_eq!((pair.run(30_000)[0], pair.calls[0], pair.dials), (None, None, 1));
    let status = pair.meshes[0].status(pair.now_ms);
    assert_eq!((status.connecting, status.unreachable), (0, 0));
}

#[test]
fn a_viewer_goes_by_the_relay_and_is_called_only_while_the_owner_allows_it() {
    let mut pair = Pair::by(Wanted::Shared { is_view: true });
    assert_eq!((pair.run(TICK_MS), pair.run(60_000), pair.dials), (RELAY, RELAY, 0));
    for (direct, routes) in [(true, WEBRTC), (false, RELAY)] {
        let rules = Order::Rules(Rules { direct, ..Rules::default() });
        pair.apps[0].0.govern(rules, at(pair.now_ms)).unwrap();
        assert_eq!((pair.run(5000), pair.dials), (routes, 1));
    }
    assert_eq!(pair.calls, [None; 2]);
}

#[test]
fn without_a_relay_a_viewer_is_told_why_nobody_connects() {
    let mut pair = Pair { has_relay: false, ..Pair::by(Wanted::Shared { is_view: true }) };
    assert_eq!((pair.run(60_000), pair.dials), (MEETING, 0));
    let status = pair.meshes[1].status(pair.now_ms);
    assert_eq!((status.shielded, status.connecting, status.unreachable), (1, 0, 0));
}

#[test]
fn one_who_is_removed_is_not_called_and_not_waited_for() {
    let mut pair = Pair { has_relay: false, ..Pair::new() };
    assert_eq!(pair.run(1000), WEBRTC);
    pair.apps[0].0.govern(Order::Assign(player(IDS[1]).id(), None), at(pair.now_ms)).unwrap();
    pair.run(1000);
    (0..2).for_each(|us| pair.meshes[us].handle_call_closed(pair.calls[us].unwrap(), pair.now_ms));
    assert_eq!((pair.run(60_000), pair.dials), (MEETING, 1));
    assert!(pair.meshes[0].status(pair.now_ms).is_settled());
}

#[test]
fn a_call_that_only_one_side_knows_to_be_over_is_made_again() {
    for us in 0..2 {
        let mut pair = Pair { has_relay: false, ..Pair::new() };
        pair.run(1000);
        pair.meshes[us].handle_call_closed(pair.calls[us].unwrap(), pair.now_ms);
        assert_eq!((pair.run(1000), pair.dials), (WEBRTC, 2));
    }
}
