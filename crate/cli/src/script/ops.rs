//! What a line can ask for: any of the room's commands, or one of the few that only a bot has.

use cairn::Bot;
use cairn_room::commands::arguments::Position;
use cairn_room::commands::{Answer, Command, Given, Signature};
use cairn_world::WorldPos;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::following::Following;
use crate::commands::failure::{Code, Failure};
use crate::commands::terminal;
use crate::reading;

cairn_room::declare! {
    pub(super) enum Own {
        /// Places a file's voxels by their lowest corner.
        "importFile" ImportFile(path: String, at: WorldPos);
        /// Walks there in a straight line, and answers once it has arrived.
        "walkTo" WalkTo(position: Position);
        /// What the notice board says.
        "board" Board();
        /// Makes it say this. What others type elsewhere in it is kept.
        "setBoard" SetBoard(text: String);
        /// How things stand.
        "status" Status();
        /// Has each `"change"` or each line of `"chat"` told from now on.
        "on" On(event: String);
        /// Waits until a browser or a keeper has saved all that was done so far.
        "delivered" Delivered();
        /// Waits until all peers hold the same world.
        "synced" Synced();
        /// Every op with its fields, or what the op of one name does.
        "help" Help(name: Option<String>);
    }
}

pub(super) enum Op {
    Room(Command),
    Own(Own),
}

/// What goes after `"ok"`.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Told {
    Answer(#[serde(serialize_with = "Answer::serialize_bare")] Answer),
    Json(Value),
}

fn given(value: Value) -> Given {
    match value {
        Value::Null => Given::Null,
        Value::Bool(flag) => Given::Flag(flag),
        Value::Number(number) => number.as_f64().map_or(Given::Null, Given::Number),
        Value::String(text) => Given::Text(text),
        Value::Array(items) => Given::List(items.into_iter().map(given).collect()),
        Value::Object(fields) => Given::Fields(named(fields)),
    }
}

fn named(fields: Map<String, Value>) -> Vec<(String, Given)> {
    fields.into_iter().map(|(name, value)| (name, given(value))).collect()
}

fn no_such_op(name: Value) -> String {
    format!(r#"there is no op {}: {{"op":"help"}} lists them"#, given(name).shown())
}

impl Op {
    /// An op that has a field `id` takes the line's for it.
    pub fn read(mut fields: Map<String, Value>, id: Option<&RawValue>) -> Result<Self, String> {
        let name = fields.remove("op").ok_or(r#""op" is missing: {"op":"help"} lists them"#)?;
        match name.as_str().map(|name| (Command::signature(name), Own::signature(name))) {
            Some((Some(command), _)) => {
                let id = id.filter(|_| command.fields().iter().any(|name| name == "id"));
                fields.extend(id.and_then(|id| Some(("id".into(), id.get().parse().ok()?))));
                command.by_name(named(fields)).map(Self::Room)
            }
            Some((_, Some(own))) => own.by_name(named(fields)).map(Self::Own),
            _ => Err(no_such_op(name)),
        }
    }

    /// Whether it only takes time, and so can be cut short.
    pub fn is_wait(&self) -> bool {
        matches!(self, Self::Own(Own::WalkTo { .. } | Own::Delivered {} | Own::Synced {}))
    }

    pub async fn obey(self, bot: &Bot, following: &mut Following) -> Result<Told, Failure> {
        let own = match self {
            Self::Room(command) => return Ok(Told::Answer(bot.node().run(command).await?)),
            Self::Own(own) => own,
        };
        match own {
            Own::Status {} => return Ok(Told::Json(status(bot))),
            Own::Help { name } => return help(name).map(Told::Json),
            Own::Board {} => return Ok(Told::Json(bot.board().await?.into())),
            Own::SetBoard { text } => bot.set_board(&text).await?,
            Own::ImportFile { path, at } => {
                let (model, notes) = reading::read(path.as_ref(), Default::default())?.into_model();
                terminal::notes(&notes);
                bot.node().place(&model, at, drop).await?
            }
            Own::WalkTo { position } => bot.walk_to(position).await?,
            Own::On { event } => following.add(event, bot).map_err(|it| Code::Usage.because(it))?,
            Own::Delivered {} => bot.delivered().await?,
            Own::Synced {} => bot.synced().await?,
        }
        Ok(Told::Answer(Answer::Done))
    }
}

fn status(bot: &Bot) -> Value {
    let (mut status, player) = (json!(bot.status()), bot.player());
    status["server"] = json!(bot.node().status().mesh.server);
    status["player"] = json!({
        "id": player.id, "name": player.name, "position": bot.position(), "look": bot.look(),
    });
    status
}

fn help(name: Option<String>) -> Result<Value, Failure> {
    fn entry<T>(op: &Signature<T>) -> (&'static str, Value) {
        (op.name, json!({ "does": op.help.concat().trim(), "fields": op.fields() }))
    }
    let mut all = Command::SIGNATURES.iter().map(entry).chain(Own::SIGNATURES.iter().map(entry));
    let Some(name) = name else {
        return Ok(all.map(|(op, mut about)| (op, about["fields"].take())).collect());
    };
    let found = all.find(|(op, _)| *op == name);
    Ok(found.ok_or_else(|| Code::Usage.because(no_such_op(name.into())))?.1)
}
