//! The runtime of a command.

use super::failure::Result;

pub fn run(command: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        survive_file_limit()?;
        command.await
    })
}

/// With a handler for SIGXFSZ, a write past `ulimit -f` fails, and does not kill us. Tokio never
/// takes a handler away again.
pub fn survive_file_limit() -> Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    drop(tokio::signal::unix::signal(25.into())?);
    Ok(())
}
