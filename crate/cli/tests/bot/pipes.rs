//! Runs `cairn bot`, and talks to it.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::support::soon;

pub struct Script {
    pub child: Child,
    pub input: ChildStdin,
    pub output: Lines<BufReader<ChildStdout>>,
    pub ops: BTreeSet<String>,
}

impl Script {
    pub fn start(link: &str, flags: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_cairn"))
            .args(["bot", link, "--relay-only"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { input: child.stdin.take().unwrap(), output, child, ops: BTreeSet::new() }
    }

    pub async fn read(&mut self) -> Value {
        serde_json::from_str(&soon(self.output.next_line()).await.unwrap().unwrap()).unwrap()
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Value {
        soon(self.input.write_all(bytes)).await.unwrap();
        self.read().await
    }

    pub async fn call(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        self.ops.insert(op.into());
        let reply = self.send(format!("{request}\n").as_bytes()).await;
        reply.get("ok").unwrap_or_else(|| panic!("{request} got {reply}")).clone()
    }

    /// Asks until the answer is as wanted.
    pub async fn until(&mut self, op: &str, request: &Value, is_so: impl Fn(&Value) -> bool) {
        soon(async { while !is_so(&self.call(op, request.clone()).await) {} }).await;
    }

    /// Ends its input, and gives what it complained of, if it failed.
    pub async fn finish(self) -> Result<(), String> {
        drop(self.input);
        outcome(self.child).await
    }
}

pub async fn outcome(child: Child) -> Result<(), String> {
    let output = soon(child.wait_with_output()).await.unwrap();
    let complaint = format!("{}: {}", output.status, String::from_utf8(output.stderr).unwrap());
    output.status.success().then_some(()).ok_or(complaint)
}
