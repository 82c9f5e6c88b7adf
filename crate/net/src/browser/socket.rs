//! A WebSocket to the signaling server or a Nostr relay.

use gloo::events::EventListener;
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

use super::Handle;
use crate::SocketId;

/// Relayed frames are dropped past this much unsent, and come again. The browser would queue
/// them without end.
const UNSENT_BYTES_MAX: u32 = 4 * 1024 * 1024;

pub(super) struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl Socket {
    pub fn open(id: SocketId, url: &str, handle: Handle) -> Result<Self, JsValue> {
        let socket = WebSocket::new(url)?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let (on_open, on_close) = (handle.clone(), handle.clone());
        let listeners = [
            EventListener::new(&socket, "open", move |_| {
                on_open.update(|mesh, _| mesh.handle_socket_open(id));
            }),
            EventListener::new(&socket, "close", move |event| {
                let code = event.unchecked_ref::<CloseEvent>().code();
                on_close.update(|mesh, now_ms| mesh.handle_socket_closed(id, Some(code), now_ms));
            }),
            EventListener::new(&socket, "message", move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                handle.update(|mesh, now_ms| match data.as_string() {
                    Some(text) => mesh.handle_socket_text(id, &text, now_ms),
                    None => mesh.handle_socket_binary(id, &Uint8Array::new(&data).to_vec(), now_ms),
                });
            }),
        ];
        Ok(Self { socket, _listeners: listeners })
    }

    // A failed send needs no handling: the socket's `close` event follows.

    pub fn send_text(&self, text: &str) {
        self.socket.send_with_str(text).ok();
    }

    pub fn send_binary(&self, bytes: &[u8]) {
        if self.socket.buffered_amount() < UNSENT_BYTES_MAX {
            self.socket.send_with_u8_array(bytes).ok();
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.close().ok();
    }
}
