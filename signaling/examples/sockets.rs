//! Measures a server's memory with 5,000 sockets in 1,000 rooms. Linux only.
//!
//! ```sh
//! ./dev build
//! cargo run -p cairn-signaling --example sockets -- target/release/cairn serve
//! ```

use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::Stdio;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::process::Command;
use tokio_tungstenite::WebSocketStream;
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;
use uuid::Uuid;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROOMS: u32 = 1000;
const MEMBERS: usize = 5;
/// A generous sealed offer or answer.
const SIGNAL_BYTES: usize = 4096;
const RELAY_PAYLOAD_BYTES: usize = 16 * 1024;
const RESIDENT_MB_MAX: f64 = 150.0;

struct Member {
    socket: WebSocketStream<TcpStream>,
    id: Uuid,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let program = arguments.next().ok_or("give the server's command, such as `cairn serve`")?;
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut server = Command::new(program);
    server.args(arguments).args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped());
    let mut server = server.kill_on_drop(true).spawn()?;
    let process = server.id().ok_or("the server has ended")?;
    let mut output = BufReader::new(server.stdout.take().ok_or("no output")?).lines();
    let greeting = output.next_line().await?.unwrap_or_default();
    let address = greeting.split('/').nth(2).ok_or("the server printed no address")?.parse()?;
    report(process, "no sockets")?;

    let mut rooms = Vec::new();
    for room in 0..ROOMS {
        let mut members = Vec::new();
        for _ in 0..MEMBERS {
            members.push(join(address, room).await?);
        }
        rooms.push(members);
    }
    report(process, "all joined")?;

    let data = "x".repeat(SIGNAL_BYTES);
    let signal = |to| json!({"Signal": {"receiver": to, "data": data}}).to_string().into();
    exchange(&mut rooms, signal).await?;
    let connected = report(process, "each has signalled the others of its room")?;

    // The worst case, in which WebRTC failed for everybody. The target does not cover it.
    let frame = |to: Uuid| [&to.as_bytes()[..], &[0; RELAY_PAYLOAD_BYTES]].concat().into();
    exchange(&mut rooms, frame).await?;
    report(process, "each has also relayed a full frame to them")?;
    if connected >= RESIDENT_MB_MAX {
        return Err(format!("signaling took more than {RESIDENT_MB_MAX} MB").into());
    }
    Ok(())
}

/// Each room comes from a loopback address of its own, so the server keeps its default limits.
async fn join(server: SocketAddr, room: u32) -> Result<Member> {
    let source = Ipv4Addr::from_bits(Ipv4Addr::new(127, 1, 0, 1).to_bits() + room);
    let socket = TcpSocket::new_v4()?;
    socket.bind((source, 0).into())?;
    socket.set_nodelay(true)?;
    let stream = socket.connect(server).await?;
    let url = format!("ws://{server}/signal/{room:032x}?cairn=1");
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let (mut socket, _) =
        tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await?;
    loop {
        let message = socket.next().await.ok_or("the server closed a socket")??;
        if let Some(id) = serde_json::from_str::<Value>(message.to_text()?)?["IdAssigned"].as_str()
        {
            return Ok(Member { socket, id: id.parse()? });
        }
    }
}

/// Every member sends one message to every other of its room, and all must arrive.
async fn exchange(rooms: &mut [Vec<Member>], message_to: impl Fn(Uuid) -> Message) -> Result<()> {
    for members in rooms {
        let ids: Vec<_> = members.iter().map(|member| member.id).collect();
        for member in &mut *members {
            for &other in ids.iter().filter(|&&id| id != member.id) {
                member.socket.send(message_to(other)).await?;
            }
        }
        for member in members {
            let mut awaited = MEMBERS - 1;
            while awaited > 0 {
                let message = member.socket.next().await.ok_or("the server closed a socket")??;
                // Pings and notices are far shorter.
                awaited -= usize::from(message.len() >= SIGNAL_BYTES);
            }
        }
    }
    Ok(())
}

/// Prints and gives the most that has been resident so far, in MB.
fn report(process: u32, stage: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    let megabytes = line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6;
    println!("{megabytes:6.1} MB  {stage}");
    Ok(megabytes)
}
