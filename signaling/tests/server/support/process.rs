//! The real binary, for what only a process has: flags, signals, logs and an exit code.

use std::net::SocketAddr;
use std::process::{Output, Stdio};

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::{Client, soon};

/// Listens on a free loopback port, unless a flag says otherwise.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cairn-signaling"));
    command.env_clear().env("CAIRN_LISTEN", "127.0.0.1:0");
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

pub struct Process {
    pub address: SocketAddr,
    child: Child,
}

impl Process {
    pub async fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let mut line = String::new();
        soon(BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line)).await.unwrap();
        match line.split('/').nth(2) {
            Some(address) => Self { address: address.parse().unwrap(), child },
            None => panic!("no server: {:?}", child.wait_with_output().await),
        }
    }

    pub async fn join(&self, room: &str) -> Client {
        Client::join(TcpStream::connect(self.address).await.unwrap(), room, &[]).await.unwrap()
    }

    /// What follows it in the log may be lost.
    pub async fn log_line(&mut self) -> String {
        let mut lines = BufReader::new(self.child.stderr.as_mut().unwrap()).lines();
        soon(lines.next_line()).await.unwrap().unwrap()
    }

    /// Sends a signal such as `TERM`, and waits for the process to end.
    pub async fn stop(self, signal: &str) -> Output {
        let kill = format!("kill -s {signal} {}", self.child.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        soon(self.child.wait_with_output()).await.unwrap()
    }
}
