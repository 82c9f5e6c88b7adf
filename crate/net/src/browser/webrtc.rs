//! One WebRTC connection in a page. `web/webrtc.js` mends what matchbox_socket does badly here.

use futures::channel::mpsc::unbounded;
use futures::future::{self, AbortHandle};
use futures::{Stream, StreamExt};
use matchbox_socket::RtcIceServerConfig;
use wasm_bindgen::prelude::*;

use super::Handle;
use crate::channels::{Channels, News};
use crate::{Call, IceServer, Signal};

#[wasm_bindgen(raw_module = "./webrtc.js")]
extern "C" {
    fn prepare(token: &str, ice_servers: &str, on_news: &Closure<dyn Fn(Option<String>)>) -> bool;
    fn close(token: &str);
    fn release(token: &str, exports: JsValue);
}

pub(super) struct Line {
    pub channels: Channels,
    token: String,
    task: AbortHandle,
    _on_news: Closure<dyn Fn(Option<String>)>,
}

impl Line {
    /// `None` if this browser has no WebRTC.
    pub fn dial(
        call: Call,
        is_caller: bool,
        ice_servers: &[IceServer],
        handle: Handle,
    ) -> Option<Self> {
        let own_news = unbounded();
        let from_adapter = own_news.0.clone();
        let on_news = Closure::new(move |candidate: Option<String>| {
            let news = candidate.map_or(News::Closed, |json| News::Signal(Signal::Candidate(json)));
            from_adapter.unbounded_send(news).ok();
        });
        let token = format!("cairn:{}-{}", call.peer.0, call.number);
        if !prepare(&token, &serde_json::to_string(ice_servers).ok()?, &on_news) {
            return None;
        }
        let stand_in =
            RtcIceServerConfig { urls: vec![token.clone()], username: None, credential: None };
        let (channels, news) = Channels::open(is_caller, stand_in, own_news)?;
        let (task, abort) = future::abortable(report(call, news, handle));
        let ended = token.clone();
        wasm_bindgen_futures::spawn_local(async move {
            task.await.ok();
            // By now matchbox has dropped all that it ever will.
            release(&ended, wasm_bindgen::exports());
        });
        Some(Self { channels, token, task: abort, _on_news: on_news })
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.task.abort();
        close(&self.token);
    }
}

async fn report(call: Call, mut news: impl Stream<Item = News> + Unpin, handle: Handle) {
    while let Some(news) = news.next().await.filter(|news| !matches!(news, News::Closed)) {
        handle.update(|mesh, now_ms| news.tell(mesh, call, now_ms));
    }
    handle.update(|mesh, now_ms| mesh.handle_call_closed(call, now_ms));
}
