//! The events that a script has asked for with `on`.

use cairn::{Bot, Change};
use futures::stream::{self, BoxStream, SelectAll, StreamExt};
use serde_json::{Value, json};

/// Boxes in one line.
const BOXES_MAX: usize = 256;

#[derive(Default)]
pub(super) struct Following {
    names: Vec<String>,
    events: SelectAll<BoxStream<'static, Value>>,
}

fn by_author(changes: Vec<Change>) -> Vec<Value> {
    let runs = changes.chunk_by(|one, next| one.author == next.author);
    runs.map(|boxes| json!({ "author": boxes[0].author, "boxes": boxes })).collect()
}

impl Following {
    pub fn add(&mut self, name: String, bot: &Bot) -> Result<(), &'static str> {
        let events = match &name[..] {
            _ if self.names.contains(&name) => return Ok(()),
            "change" => {
                bot.changes().ready_chunks(BOXES_MAX).map(by_author).flat_map(stream::iter).boxed()
            }
            "chat" => bot.chat().map(|line| json!(line)).boxed(),
            _ => return Err(r#"event must be "change" or "chat""#),
        };
        self.names.push(name.clone());
        let named = events.map(move |mut event| {
            event["event"] = json!(name);
            event
        });
        self.events.push(named.boxed());
        Ok(())
    }

    /// `None` while nothing is followed.
    pub async fn next(&mut self) -> Option<Value> {
        self.events.next().await
    }
}
