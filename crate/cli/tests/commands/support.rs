//! Runs `cairn` in a folder of its own. Peers use the relay, so nothing leaves loopback.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use cairn::node::{self, Address, Node, Settings};
use cairn_formats::vox;
use cairn_world::{Edit, Kind, Model, Voxel, WorldPos};
use futures::executor::block_on;
use serde_json::{Value, json};

/// It ends a hang, and measures nothing.
pub const PATIENCE: Duration = Duration::from_secs(60);
const BINARY: &str = env!("CARGO_BIN_EXE_cairn");

pub struct Place(tempfile::TempDir);

impl Place {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Any program, for which `$CAIRN` is the binary.
    pub fn program(&self, program: &str, words: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.0).env_remove("CAIRN_LINK");
        command.env("CAIRN", BINARY).env("CAIRN_RELAY_ONLY", "1");
        command
    }

    pub fn cairn(&self, words: &[&str]) -> Command {
        self.program(BINARY, words)
    }

    pub fn shell(&self, script: &str) -> Command {
        self.program("sh", &["-ec", script])
    }

    pub fn ok(&self, words: &[&str]) -> String {
        let output = self.cairn(words).output().unwrap();
        assert!(output.status.success(), "{words:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[words, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, words: &[&str], code: i32, cause: &str) {
        assert_fails(&self.cairn(words).output().unwrap(), code, cause);
    }

    pub fn figures(&self, file: &str) -> Value {
        let info = self.json(&["info", file]);
        json!({ "voxels": info["voxels"], "size": info["size"], "colours": info["colours"] })
    }

    /// A server, and its address. Port 0 takes a free one.
    pub fn serve(&self, address: &str) -> (Running, String) {
        let listen = address.trim_start_matches("http://").trim_end_matches('/');
        let flags = ["serve", "--listen", listen, "--stun-listen", "127.0.0.1:0"];
        let server = Running::start(self.cairn(&flags));
        let url = server.line().strip_prefix("Open ").unwrap().to_owned();
        (server, url)
    }

    /// A server, and the edit link and view link of a flat room in the folder `data`.
    pub fn room(&self) -> (Running, String, String) {
        let (server, url) = self.serve("127.0.0.1:0");
        let made = self.json(&["new", "--server", &url, "--data", "data", "--ground", "flat"]);
        let [edit, view] = ["link", "viewLink"].map(|name| made[name].as_str().unwrap().into());
        (server, edit, view)
    }

    /// Starts `cairn keep`, and waits until it can be found.
    pub fn keep(&self, words: &[&str]) -> Running {
        let keeper = Running::start(self.cairn(&[&["keep", "--json"], words].concat()));
        keeper.until("server", "state", "online");
        keeper
    }
}

#[track_caller]
pub fn assert_fails(output: &Output, code: i32, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(cause), "{output:?}");
    assert_no_key(&message);
    assert_no_key(&String::from_utf8_lossy(&output.stdout));
}

/// Every key starts with the link format's version.
#[track_caller]
fn assert_no_key(text: &str) {
    assert!(!text.contains("#AQ") && !text.contains("#Ag"), "{text}");
}

#[track_caller]
pub fn until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A process, which is killed when this is dropped.
pub struct Running {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        let mut all = BufReader::new(stdout).lines().map_while(Result::ok);
        std::thread::spawn(move || all.try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    pub fn line(&self) -> String {
        let line = self.secret_line();
        assert_no_key(&line);
        line
    }

    /// A line that may hold a link.
    #[track_caller]
    pub fn secret_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("it prints another line")
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    #[track_caller]
    pub fn next(&self, event: &str) -> Value {
        loop {
            let line: Value = serde_json::from_str(&self.line()).unwrap();
            if line["event"] == event {
                return line;
            }
        }
    }

    /// Reads the log up to an event whose `field` has this value.
    #[track_caller]
    pub fn until(&self, event: &str, field: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        loop {
            let line = self.next(event);
            if line[field] == value {
                return line;
            }
        }
    }

    /// The most memory that it has had.
    pub fn peak_bytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.split_whitespace().next().unwrap().parse::<u64>().unwrap() * 1024
    }

    pub fn signal(&self, signal: &str) {
        let kill = format!("kill -s {signal} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Sends a signal, or with `None` only waits. Gives what has not been read yet.
    pub fn end(mut self, signal: Option<&str>) -> Output {
        signal.into_iter().for_each(|signal| self.signal(signal));
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => stdout.extend(line.bytes().chain([b'\n'])),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(timeout) => panic!("it does not end: {timeout}"),
            }
        }
        self.child.stderr.take().unwrap().read_to_end(&mut stderr).unwrap();
        Output { status: self.child.wait().unwrap(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// A player in this process, who has the world.
pub fn join(link: &str) -> Node {
    join_with(link, PATIENCE)
}

/// The patience is that of its writing.
pub fn join_with(link: &str, patience: Duration) -> Node {
    start(link, Settings { patience, ..Settings::default() })
}

/// A player with a name has an avatar, and reads the chat.
pub fn join_named(link: &str, name: &str) -> Node {
    start(link, Settings { name: Some(name.into()), ..Settings::default() })
}

fn start(link: &str, settings: Settings) -> Node {
    let address = Address::parse(link).unwrap();
    let peer = node::passing_peer(&address.link);
    let node = Node::start(&address, peer, Settings { is_relay_only: true, ..settings });
    block_on(node.within(PATIENCE).synced()).unwrap();
    node
}

/// Builds the voxel with this number, in a row in the sky.
pub fn build(player: &Node, number: u64) {
    let edit = Edit::set(WorldPos::new(number as i32, 99, 0), Voxel::new(Kind::Matte, 0xff_0000));
    player.with(|peer, now| peer.edit(vec![edit], now)).unwrap();
}

/// A `.vox` file of 300 voxels.
pub fn beam() -> Vec<u8> {
    let voxels =
        (0..300).map(|x| (WorldPos::new(x, x % 2, 0), Voxel::new(Kind::Matte, x as u32 % 5)));
    vox::write(&Model::from_voxels(voxels).unwrap()).unwrap().bytes
}
