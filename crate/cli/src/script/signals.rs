//! SIGINT and SIGTERM, of which the first and the second mean different things.

use std::io;

use tokio::sync::watch;

/// Counts them. From now on they do not end the process.
pub(super) fn count() -> io::Result<watch::Receiver<u32>> {
    #[cfg(unix)]
    let sources = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let sources = [tokio::signal::windows::ctrl_c()?];

    let (counter, count) = watch::channel(0);
    for mut source in sources {
        let counter = counter.clone();
        tokio::spawn(async move {
            while source.recv().await.is_some() {
                counter.send_modify(|count| *count += 1);
            }
        });
    }
    Ok(count)
}

/// Ends once that many have come.
pub(super) async fn signalled(signals: &watch::Receiver<u32>, times: u32) {
    signals.clone().wait_for(|&count| count >= times).await.ok();
}
