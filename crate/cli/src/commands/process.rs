//! The runtime of a command.

use super::failure::Result;

pub fn run(command: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // With a handler for SIGXFSZ, a write past `ulimit -f` fails, and does not kill us.
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        let _handler = tokio::signal::unix::signal(25.into())?;
        command.await
    })
}
