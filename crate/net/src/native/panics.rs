//! matchbox has no errors for a handshake: it panics at whatever the WebRTC stack refuses, and when
//! the other side hangs up halfway, as any peer that passes by may. That is a call that has ended.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::task::Poll;

use futures::{Stream, StreamExt, stream};

thread_local! {
    static IS_CAUGHT: Cell<bool> = const { Cell::new(false) };
}

/// Ends a call's stream at a panic. One in matchbox's own source is not printed; any other is.
pub(super) fn end_at_panic<S: Stream + Unpin>(mut news: S) -> impl Stream<Item = S::Item> + Unpin {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_theirs =
                panic.location().is_some_and(|at| at.file().contains("matchbox_socket"));
            if !(is_theirs && IS_CAUGHT.get()) {
                print(panic);
            }
        }));
    });
    stream::poll_fn(move |context| {
        IS_CAUGHT.set(true);
        let polled = panic::catch_unwind(AssertUnwindSafe(|| news.poll_next_unpin(context)));
        IS_CAUGHT.set(false);
        polled.unwrap_or(Poll::Ready(None))
    })
}
