//! Standard output on a thread of its own, so that a reader who has stopped cannot stop the keeper.

use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use crate::commands::terminal;

const LINES_QUEUED_MAX: usize = 1024;

pub struct Printer {
    lines: SyncSender<String>,
    thread: JoinHandle<()>,
}

impl Printer {
    pub fn start() -> Self {
        let (lines, queue) = mpsc::sync_channel(LINES_QUEUED_MAX);
        // That nobody can read the log is no reason to stop keeping.
        let print_all = || queue.into_iter().for_each(|line| drop(terminal::print(line)));
        Self { lines, thread: std::thread::spawn(print_all) }
    }

    /// Never waits. Returns whether there was room for the line.
    pub fn print(&self, line: String) -> bool {
        self.lines.try_send(line).is_ok()
    }

    /// Gives the last lines a moment to get out.
    pub fn finish(self) {
        drop(self.lines);
        terminal::unless_stuck(|| drop(self.thread.join()));
    }
}
