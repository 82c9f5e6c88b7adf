//! Standard input and output. Each pipe has a thread and a short queue, so whoever is slowest
//! sets the pace, and a blocked pipe never makes the bot deaf to a signal.

use std::io::{self, BufRead, Read, Write};

use tokio::sync::{mpsc, oneshot};

/// Room for half a million voxels in one `setMany`.
const LINE_BYTES_MAX: usize = 16 << 20;
const LINES_QUEUED_MAX: usize = 8;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A line that is not blank.
pub(super) struct Line {
    /// From 1, blank lines included.
    pub number: u64,
    /// Or why it cannot be read.
    pub text: Result<String, String>,
}

pub(super) fn read_lines() -> mpsc::Receiver<io::Result<Line>> {
    let (sender, lines) = mpsc::channel(LINES_QUEUED_MAX);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        for number in 1.. {
            let line = match read_line(&mut input) {
                Ok(None) => break,
                Ok(Some(Ok(text))) if text.is_empty() => continue,
                Ok(Some(text)) => Ok(Line { number, text }),
                Err(error) => Err(io::Error::other(format!("cannot read line {number}: {error}"))),
            };
            if sender.blocking_send(line).is_err() {
                break;
            }
        }
    });
    lines
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, String>>> {
    let mut bytes = Vec::new();
    if input.take(LINE_BYTES_MAX as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() > LINE_BYTES_MAX && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        let cause = format!("it is longer than {} MiB: send it in parts", LINE_BYTES_MAX >> 20);
        return Ok(Some(Err(cause)));
    }
    if bytes.contains(&0) {
        return Ok(Some(Err("it holds zero bytes, as UTF-16 does: send UTF-8".into())));
    }
    Ok(Some(match str::from_utf8(&bytes) {
        // Files that were joined have a mark at the start of each.
        Ok(text) => Ok(text.trim_start_matches(BYTE_ORDER_MARK).trim_end().to_owned()),
        Err(error) => Err(format!("byte {} is not UTF-8: send UTF-8", error.valid_up_to() + 1)),
    }))
}

pub(super) struct Output {
    lines: mpsc::Sender<String>,
    end: oneshot::Receiver<io::Result<()>>,
}

impl Output {
    pub fn start() -> Self {
        let (lines, mut queue) = mpsc::channel::<String>(LINES_QUEUED_MAX);
        let (ended, end) = oneshot::channel();
        std::thread::spawn(move || {
            let mut output = io::stdout().lock();
            let mut lines = std::iter::from_fn(|| queue.blocking_recv());
            let write =
                |text: String| output.write_all(text.as_bytes()).and_then(|()| output.flush());
            ended.send(lines.try_for_each(write)).ok();
        });
        Self { lines, end }
    }

    /// After an error, nothing more may be called.
    pub async fn send(&mut self, messages: &[String]) -> io::Result<()> {
        let text = messages.iter().map(|message| format!("{message}\n")).collect();
        match self.lines.send(text).await {
            Ok(()) => Ok(()),
            Err(_) => outcome(&mut self.end).await,
        }
    }

    /// Waits until all is written.
    pub async fn finish(mut self) -> io::Result<()> {
        drop(self.lines);
        outcome(&mut self.end).await
    }
}

async fn outcome(end: &mut oneshot::Receiver<io::Result<()>>) -> io::Result<()> {
    let written = end.await.expect("the thread says how it ended");
    written.map_err(|error| io::Error::new(error.kind(), format!("cannot write replies: {error}")))
}
