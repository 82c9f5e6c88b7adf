//! Talking and listening.

use cairn_sync::limits::CHAT_LINES_KEPT;

use super::{Bot, ChatLine, Events};
use crate::Error;

/// The chat.
impl Bot {
    /// Adds one line of at most 400 characters to the chat.
    pub fn say(&self, text: &str) -> Result<(), Error> {
        self.node.change(|me, now| me.say(text, now))
    }

    /// Each line of the chat from now on, the bot's own included. Up to 4,096 wait to be read.
    ///
    /// ```
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), cairn::Error> {
    /// # let sandbox = cairn::Sandbox::start().await?;
    /// # let bot = cairn::Bot::join(sandbox.link(), "Echo").await?;
    /// # let friend = cairn::Bot::join(sandbox.link(), "Friend").await?;
    /// let mut chat = bot.chat();
    /// # friend.say("hello")?;
    /// # friend.say("bye")?;
    /// while let Some(line) = chat.next().await {
    ///     match line.text.as_str() {
    ///         _ if line.mine => {}
    ///         "bye" => break,
    ///         _ => bot.say(&format!("Hello, {}!", line.author.name))?,
    ///     }
    /// }
    /// # bot.leave().await
    /// # }
    /// ```
    pub fn chat(&self) -> Events<ChatLine> {
        let state = &mut *self.node.lock();
        Events(state.feeds.follow_chat(&mut state.me))
    }

    /// The last 200 lines of the chat, oldest first.
    pub fn chat_history(&self) -> Vec<ChatLine> {
        self.node.with(|me, now| {
            me.chat(CHAT_LINES_KEPT, now).into_iter().map(|line| ChatLine::of(line, me)).collect()
        })
    }
}
