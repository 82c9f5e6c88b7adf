//! The server as a whole process: logging, signals and the exit code.

use std::io::{self, Write};
use std::pin::Pin;
use std::process::ExitCode;

use axum::Router;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::{Error, Options, Server};

/// Ends at Ctrl+C or `SIGTERM`.
pub type Stop = Pin<Box<dyn Future<Output = ()>>>;

/// Serves until Ctrl+C or `SIGTERM`, with `app` answering the paths that are not the server's.
///
/// Once the server listens, what `greeting` returns goes to standard output. A failure to start
/// goes to standard error.
pub fn run(options: Options, app: Router, greeting: impl FnOnce(&Server) -> String) -> ExitCode {
    run_with(options, async |server, stop| {
        // Nobody may be reading, which is no reason to stop.
        let _ = io::stdout().write_all(greeting(&server).as_bytes());
        server.serve(app, stop).await;
        ExitCode::SUCCESS
    })
}

/// Starts a server as [`run`] does, and leaves the rest to `serve`, which has this thread to itself.
pub fn run_with(options: Options, serve: impl AsyncFnOnce(Server, Stop) -> ExitCode) -> ExitCode {
    // Only our own events: libraries log paths and payloads.
    let logger = tracing_subscriber::registry()
        .with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), options.log))
        .with(tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false));
    // A program that has set its own logger keeps it.
    let _ = tracing::subscriber::set_global_default(logger);
    // The usual soft limit, 1,024, is far below the limit on sockets.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }

    let serving = async {
        let mut stop: Stop = Box::pin(stop_signal().map_err(Error::System)?);
        let server = tokio::select! {
            server = Server::bind(options.into_config()?) => server?,
            // A certificate can take a while.
            () = &mut stop => return Ok(ExitCode::SUCCESS),
        };
        Ok(serve(server, stop).await)
    };
    let runtime = tokio::runtime::Runtime::new().map_err(Error::System);
    match runtime.and_then(|runtime| runtime.block_on(serving)) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Ends at Ctrl+C or `SIGTERM`. The handlers are installed now and not at the first poll, so an
/// early signal is a clean stop too.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Ends at Ctrl+C.
#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
