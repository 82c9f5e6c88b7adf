//! One WebRTC connection outside the browser.

use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use tokio::sync::mpsc::Sender;
use tokio::task::JoinHandle;

use super::{ice, panics};
use crate::channels::{Channels, News};
use crate::{Call, IceServer, Signal};

/// Candidates that may wait for their description. A machine has a few for each interface.
const EARLY_CANDIDATES_MAX: usize = 64;

pub(super) struct Line {
    pub channels: Channels,
    is_caller: bool,
    /// matchbox ignores candidates that overtake the description. `None` once that has come.
    early: Option<Vec<Signal>>,
    task: JoinHandle<()>,
}

impl Line {
    pub fn dial(
        call: Call,
        is_caller: bool,
        ice_servers: &[IceServer],
        listener: Sender<(Call, News)>,
    ) -> Option<Self> {
        let (channels, news) = Channels::open(is_caller, ice::config(ice_servers), unbounded())?;
        let mut news = panics::end_at_panic(news);
        let task = tokio::spawn(async move {
            while let Some(news) = news.next().await
                && !matches!(news, News::Closed)
            {
                listener.send((call, news)).await.ok();
            }
            listener.send((call, News::Closed)).await.ok();
        });
        Some(Self { channels, is_caller, early: Some(Vec::new()), task })
    }

    /// Passes on the other side's signal. Returns whether the call can go on.
    pub fn signal(&mut self, signal: Signal) -> bool {
        match (&signal, &mut self.early) {
            (Signal::Candidate(_), None) => self.channels.signal(signal),
            (Signal::Candidate(_), Some(early)) => {
                early.extend((early.len() < EARLY_CANDIDATES_MAX).then_some(signal))
            }
            (Signal::Offer(sdp) | Signal::Answer(sdp), early) => {
                let is_due = matches!(signal, Signal::Answer(_)) == self.is_caller;
                let Some(early) = early.take().filter(|_| is_due && is_description(sdp)) else {
                    return false;
                };
                [signal].into_iter().chain(early).for_each(|signal| self.channels.signal(signal));
            }
        }
        true
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Whether it has all that a data channel needs.
fn is_description(sdp: &str) -> bool {
    let needed = ["m=application ", "a=mid:", "a=ice-ufrag:", "a=ice-pwd:", "a=fingerprint:"];
    let has = |start| sdp.lines().any(|line| line.starts_with(start));
    sdp.starts_with("v=0") && needed.into_iter().all(has)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use cairn_sync::PeerId;
    use tokio::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_bad_offer_ends_its_call_and_nothing_else() {
        let (listener, mut news) = mpsc::channel(8);
        let call = Call { peer: PeerId(1), number: 1 };
        let answering = || Line::dial(call, false, &[], listener.clone()).unwrap();
        let lookalike = "v=0\nm=application ?\na=mid:\na=ice-ufrag:\na=ice-pwd:\na=fingerprint:";

        assert!(!answering().signal(Signal::Offer("hello".into())));
        assert!(!answering().signal(Signal::Answer(lookalike.into())));

        let mut line = answering();
        assert!(line.signal(Signal::Candidate("{".into())));
        assert!(line.signal(Signal::Offer(lookalike.into())));
        let heard = tokio::time::timeout(Duration::from_secs(60), news.recv()).await;
        assert!(matches!(heard, Ok(Some((_, News::Closed)))));
        assert!(!line.signal(Signal::Offer(lookalike.into())), "a second offer");
    }

    #[test]
    fn our_own_panics_are_printed_and_those_of_matchbox_are_not() {
        let printed = |test: &str| {
            let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
            let output = tests.args([test, "--nocapture"]).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
            String::from_utf8(output.stderr).unwrap()
        };
        assert_eq!(printed("a_bad_offer_ends_its_call"), "");
        assert!(printed("a_panic_of_ours_ends_its_call").contains("our own fault"));
    }

    #[tokio::test]
    async fn a_panic_of_ours_ends_its_call() {
        let news = futures::stream::repeat_with(|| -> News { panic!("our own fault") });
        assert!(panics::end_at_panic(news).next().await.is_none());
    }
}
