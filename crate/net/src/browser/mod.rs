//! Carries out a [`Mesh`]'s actions in a page.

mod socket;
mod webrtc;

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use cairn_sync::Now;
use litemap::LiteMap;
use wasm_bindgen::prelude::*;

use self::socket::Socket;
use self::webrtc::Line;
use crate::{Action, Call, Event, Mesh, SocketId};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

/// A [`Mesh`] with real sockets. Dropping it closes them all.
pub struct Network(Rc<Inner>);

struct Inner {
    mesh: RefCell<Mesh>,
    sockets: RefCell<LiteMap<SocketId, Socket>>,
    lines: RefCell<LiteMap<Call, Line>>,
    on_event: Box<dyn Fn(Event)>,
}

/// How sockets report back, without keeping the network alive.
#[derive(Clone)]
struct Handle(Weak<Inner>);

impl Network {
    /// Starts connecting. `on_event` must not call back into the network.
    pub fn new(mesh: Mesh, on_event: impl Fn(Event) + 'static) -> Self {
        let network = Self(Rc::new(Inner {
            mesh: RefCell::new(mesh),
            sockets: RefCell::default(),
            lines: RefCell::default(),
            on_event: Box::new(on_event),
        }));
        network.tick();
        network
    }

    /// Has the mesh act on the time that has passed. Call it a few times a second.
    pub fn tick(&self) {
        self.update(|mesh, ms| {
            mesh.handle_clock(Now { ms, unix_ms: js_sys::Date::now() as u64 });
            mesh.handle_tick(ms);
        });
    }

    /// Gives the mesh an input and the time, and carries out what follows.
    pub fn update(&self, input: impl FnOnce(&mut Mesh, u64)) {
        input(&mut self.0.mesh.borrow_mut(), Self::now_ms());
        // Popped apart from the loop's body, so that the mesh is free while an action runs.
        let next = || self.0.mesh.borrow_mut().poll_action();
        while let Some(action) = next() {
            self.act(action);
        }
    }

    /// The mesh, to read.
    pub fn mesh(&self) -> Ref<'_, Mesh> {
        self.0.mesh.borrow()
    }

    /// The time, by the clock that the mesh is given.
    pub fn now_ms() -> u64 {
        performance_now() as u64
    }

    fn act(&self, action: Action) {
        let Inner { mesh, sockets, lines, on_event } = &*self.0;
        let handle = Handle(Rc::downgrade(&self.0));
        match action {
            Action::Open(id, url) => match Socket::open(id, &url, handle) {
                Ok(opened) => drop(sockets.borrow_mut().insert(id, opened)),
                Err(_) => mesh.borrow_mut().handle_socket_closed(id, None, Self::now_ms()),
            },
            Action::Close(id) => drop(sockets.borrow_mut().remove(&id)),
            Action::SendText(id, text) => {
                if let Some(socket) = sockets.borrow().get(&id) {
                    socket.send_text(&text);
                }
            }
            Action::SendBinary(bytes) => {
                if let Some(socket) = sockets.borrow().get(&SocketId::Server) {
                    socket.send_binary(&bytes);
                }
            }
            Action::Dial { call, is_caller, ice_servers } => {
                match Line::dial(call, is_caller, &ice_servers, handle) {
                    Some(line) => drop(lines.borrow_mut().insert(call, line)),
                    None => mesh.borrow_mut().handle_call_closed(call, Self::now_ms()),
                }
            }
            Action::Signal(call, signal) => {
                if let Some(line) = lines.borrow().get(&call) {
                    line.channels.signal(signal);
                }
            }
            Action::Send { call, is_reliable, frame } => {
                if let Some(line) = lines.borrow().get(&call) {
                    line.channels.send(is_reliable, frame);
                }
            }
            Action::HangUp(call) => drop(lines.borrow_mut().remove(&call)),
            Action::Tell(event) => on_event(event),
        }
    }
}

impl Handle {
    fn update(&self, input: impl FnOnce(&mut Mesh, u64)) {
        if let Some(inner) = self.0.upgrade() {
            Network(inner).update(input);
        }
    }
}
