//! `cairn bot`: a [`Bot`] that takes JSON Lines.

mod args;
mod following;
mod ops;
mod pipes;
mod request;
mod signals;

use std::collections::BTreeMap;
use std::io;

use cairn::Bot;
use futures::FutureExt;
use serde_json::Value;
use tokio::sync::watch;

pub use self::args::{Args, HELP};
use self::following::Following;
use self::ops::Op;
use self::pipes::{Line, Output};
use self::request::Request;
use self::signals::signalled;
use crate::commands::failure::{Code, Failure, Result};

/// Answers standard input until that ends, and then delivers what was built.
///
/// A first signal ends the input, and a second gives up on delivery.
pub async fn run(args: Args) -> Result<()> {
    let (address, signals) = (args.address()?, signals::count()?);
    let link = address.to_url();
    let bot = tokio::select! {
        bot = Bot::join_with(&link, args.options()?) => bot?,
        () = signalled(&signals, 1) => return Err(interrupted()),
    };
    let mut script =
        Script { bot: &bot, signals: &signals, following: Following::default(), failures: None };
    let to_the_end = async {
        let mut output = Output::start();
        let answered = script.answer_all(&mut output).await;
        let delivered = bot.delivered().await;
        let written = async {
            answered?;
            tokio::select! {
                written = output.finish() => Ok(written?),
                () = signalled(&signals, 1) => Err(interrupted()),
            }
        };
        let written = written.await;
        delivered.map_err(Failure::from).and(written)
    };
    let outcome = tokio::select! {
        outcome = to_the_end => outcome,
        () = signalled(&signals, 2) => Err(match bot.node().undelivered() {
            0 => interrupted(),
            operations => Code::Undelivered.because(format!("interrupted, with {operations} operation(s) not delivered")),
        }),
    };
    bot.node().close().await;
    outcome?;
    // Replies often go unread, to a file.
    script.failures.map_or(Ok(()), |(first, count)| {
        Err(first.code.because(format!("{count} line(s) failed, first {}", first.message)))
    })
}

fn interrupted() -> Failure {
    Code::Interrupted.because("interrupted")
}

struct Script<'a> {
    bot: &'a Bot,
    signals: &'a watch::Receiver<u32>,
    following: Following,
    /// The first, and how many there were.
    failures: Option<(Failure, u64)>,
}

impl Script<'_> {
    async fn answer_all(&mut self, output: &mut Output) -> Result<()> {
        let signals = self.signals;
        let (mut input, mut last_line) = (pipes::read_lines(), 0);
        while *signals.borrow() == 0 {
            let messages = tokio::select! {
                line = input.recv() => {
                    let Some(line) = line.transpose()? else { return Ok(()) };
                    last_line = line.number;
                    let reply = self.answer(line).await;
                    // What a line has changed is told before its reply.
                    let ready = std::iter::from_fn(|| self.following.next().now_or_never().flatten());
                    ready.map(|event| event.to_string()).chain([reply]).collect()
                }
                Some(event) = self.following.next() => vec![event.to_string()],
                () = signalled(signals, 1) => break,
            };
            tokio::select! {
                biased;
                sent = output.send(&messages) => sent.map_err(|error| {
                    let cause = format!("{error}, so nothing after line {last_line} was done");
                    io::Error::new(error.kind(), cause)
                })?,
                () = signalled(signals, 1) => break,
            }
        }
        Err(interrupted())
    }

    async fn answer(&mut self, Line { number, text }: Line) -> String {
        let (mut id, signals) = (None, self.signals);
        let outcome = async {
            let request = text.and_then(|text| Request::parse(&text));
            let request = request.map_err(|cause| Code::Usage.because(cause))?;
            id = request.id;
            let op = Op::read(request.fields, id.as_deref())
                .map_err(|cause| Code::Usage.because(cause))?;
            let is_wait = op.is_wait();
            tokio::select! {
                told = op.obey(self.bot, &mut self.following) => told,
                () = signalled(signals, 1), if is_wait => Err(interrupted()),
            }
        };
        match outcome.await {
            Ok(told) => request::reply(id.as_deref(), &BTreeMap::from([("ok", told)])),
            Err(failure) => request::reply(id.as_deref(), &self.fail(number, failure)),
        }
    }

    fn fail(&mut self, line: u64, failure: Failure) -> Value {
        let failure = Failure { message: format!("line {line}: {}", failure.message), ..failure };
        let mut reply = failure.to_json();
        reply["line"] = line.into();
        // Whether all was delivered is only known at the end.
        if failure.code != Code::Undelivered {
            self.failures.get_or_insert((failure, 0)).1 += 1;
        }
        reply
    }
}
