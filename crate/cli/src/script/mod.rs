//! `cairn bot`: a [`Bot`] that takes JSON Lines.

mod args;
mod fields;
mod pipes;
mod room;
mod verbs;

use std::io::{self, Write};

use futures::stream::{BoxStream, SelectAll};
use futures::{FutureExt, StreamExt};
use serde_json::{Map, Value, json};
use tokio::sync::watch;

pub use self::args::{Args, HELP};
use self::fields::Fields;
use self::pipes::{Line, Output};
use crate::node::Address;
use crate::{Bot, Error};

/// Why a line failed, in words for its author.
type Failure = Box<dyn std::error::Error>;

/// Answers standard input until that ends, and then delivers what was built.
///
/// A first signal ends the input, and a second gives up on delivery.
pub fn run(link: &str, args: Args) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let signals = pipes::count_signals()?;
        let address = Address::parse(link)?;
        let bot = tokio::select! {
            bot = Bot::join_with(link, args.options()?) => bot?,
            () = signalled(&signals, 1) => return Err(Error::Interrupted),
        };
        let mut script = Script {
            bot: &bot,
            address,
            followed: Vec::new(),
            events: SelectAll::new(),
            failures: 0,
        };
        let to_the_end = async {
            let mut output = Output::start();
            let answered = script.answer_all(&mut output, &signals).await;
            bot.delivered().await?;
            answered?;
            tokio::select! {
                written = output.finish() => Ok(written?),
                () = signalled(&signals, 1) => Err(Error::Interrupted),
            }
        };
        let outcome = tokio::select! {
            outcome = to_the_end => outcome,
            () = signalled(&signals, 2) => Err(match bot.node.undelivered() {
                0 => Error::Interrupted,
                operations => Error::Undelivered { operations },
            }),
        };
        bot.node.close().await;
        // Replies often go unread, to a file.
        if script.failures > 0 {
            let warning =
                format!("warning: {} line(s) got an error as their reply", script.failures);
            writeln!(io::stderr(), "{warning}").ok();
        }
        outcome
    })
}

async fn signalled(signals: &watch::Receiver<u32>, times: u32) {
    signals.clone().wait_for(|&count| count >= times).await.ok();
}

struct Script<'a> {
    bot: &'a Bot,
    address: Address,
    followed: Vec<&'static str>,
    events: SelectAll<BoxStream<'static, Value>>,
    failures: u64,
}

impl Script<'_> {
    async fn answer_all(
        &mut self,
        output: &mut Output,
        signals: &watch::Receiver<u32>,
    ) -> Result<(), Error> {
        let (mut input, mut last_line) = (pipes::read_lines(), 0);
        while *signals.borrow() == 0 {
            let messages = tokio::select! {
                line = input.recv() => {
                    let Some(line) = line.transpose()? else { return Ok(()) };
                    last_line = line.number;
                    let reply = self.answer(line).await;
                    // What a line has changed is told before its reply.
                    let ready = std::iter::from_fn(|| self.events.next().now_or_never().flatten());
                    ready.chain([reply]).collect()
                }
                Some(event) = self.events.next() => vec![event],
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
        Err(Error::Interrupted)
    }

    async fn answer(&mut self, Line { number, text }: Line) -> Value {
        let mut id = None;
        let outcome = async {
            let mut request = parse(&text?)?;
            id = request.remove("id");
            self.obey(Fields::new(request)?).await
        };
        let mut reply = match outcome.await {
            Ok(answer) => json!({ "ok": answer }),
            Err(cause) => json!({ "error": format!("line {number}: {cause}"), "line": number }),
        };
        self.failures += u64::from(reply.get("error").is_some());
        if let Some(id) = id {
            reply["id"] = id;
        }
        reply
    }

    fn follow(&mut self, event: &str) -> Result<(), Failure> {
        let (name, stream) = match event {
            _ if self.followed.contains(&event) => return Ok(()),
            "change" => {
                let lots = self.bot.changes().ready_chunks(256);
                ("change", lots.map(|boxes| json!({ "boxes": boxes })).boxed())
            }
            "chat" => ("chat", self.bot.chat().map(|line| json!(line)).boxed()),
            _ => return Err(r#""event" must be "change" or "chat""#.into()),
        };
        let named = stream.map(move |mut event| {
            event["event"] = name.into();
            event
        });
        self.events.push(named.boxed());
        self.followed.push(name);
        Ok(())
    }
}

fn parse(text: &str) -> Result<Map<String, Value>, Failure> {
    match serde_json::from_str(text) {
        Ok(Value::Object(request)) => Ok(request),
        Ok(_) => Err(r#"a line must be one object, such as {"op":"status"}"#.into()),
        Err(error) => {
            // Its own "line 1" would contradict ours.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            Err(format!("not valid JSON: {cause}").into())
        }
    }
}
