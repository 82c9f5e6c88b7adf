//! What each op does.

use cairn::Bot;
use cairn_world::WorldPos;
use serde_json::{Value, json};

use super::fields::{Fields, OPS};
use super::{Script, values};
use crate::commands::failure::Result;
use crate::reading;

impl Script<'_> {
    /// An op with nothing to tell gives `true`.
    pub(super) async fn obey(&mut self, given: Fields) -> Result<Value> {
        let bot = self.bot;
        let point = |name| given.read(name, values::point);
        let voxel = || given.read("voxel", values::voxel);
        let radius = || given.read("radius", values::radius);
        let axis = || given.read("axis", values::axis);
        let count = |name| given.read(name, values::count);
        let position = || given.read("position", values::position);
        let name = || given.read("name", values::text);
        let id = |name| given.read(name, values::id);
        match given.op {
            "get" => return Ok(bot.get(point("at")?)?.bits().into()),
            "undo" => return Ok(bot.undo().await?.into()),
            "redo" => return Ok(bot.redo().await?.into()),
            "status" => return Ok(self.status()),
            "chat" => return Ok(json!(bot.chat_history())),
            "players" => return Ok(json!(bot.players())),
            "places" => return Ok(json!(bot.places())),
            "claims" => return Ok(json!(bot.claims())),
            "claim" => return Ok(paced(bot).await.claim(point("from")?, point("to")?)?.into()),
            "help" => return Ok(help()),
            "link" => {
                let is_view = given.has("view") && given.read("view", values::flag)?;
                let link = &self.address.link;
                let link = if is_view { &link.to_view() } else { link };
                return Ok(link.to_url(&self.address.page).into());
            }
            "set" => bot.set(point("at")?, voxel()?).await?,
            "setMany" => bot.set_many(given.read("writes", values::writes)?).await?,
            "fill" => bot.fill(point("from")?, point("to")?, voxel()?).await?,
            "replace" => {
                let was = given.read("was", values::voxel)?;
                bot.replace(point("from")?, point("to")?, was, voxel()?).await?
            }
            "walls" => bot.walls(point("from")?, point("to")?, voxel()?).await?,
            "line" => bot.line(point("from")?, point("to")?, voxel()?).await?,
            "sphere" => bot.sphere(point("centre")?, radius()?, voxel()?).await?,
            "cylinder" => {
                bot.cylinder(point("base")?, radius()?, count("height")?, voxel()?).await?
            }
            "paint" => bot.paint(point("centre")?, radius()?, voxel()?).await?,
            "stack" => bot.stack(point("from")?, point("to")?, axis()?, count("count")?).await?,
            "copy" => bot.copy(point("from")?, point("to")?).await?,
            "paste" => bot.paste(point("at")?).await?,
            "rotate" => bot.rotate().await?,
            "flip" => bot.flip(axis()?).await?,
            "mirror" if !given.has("axis") && !given.has("coordinate") => bot.mirror(None).await?,
            "mirror" => bot.mirror(Some((axis()?, count("coordinate")?))).await?,
            "importFile" => {
                let (path, [x, y, z]) = (given.read("path", values::text)?, point("at")?);
                let model = reading::read(path.as_ref())?.into_model();
                bot.node().place(&model, WorldPos::new(x, y, z), drop).await?
            }
            "goTo" => {
                let look =
                    given.has("look").then(|| given.read("look", values::look)).transpose()?;
                bot.go_to(position()?)?;
                look.map_or(Ok(()), |look| bot.turn_to(look))?
            }
            "walkTo" => bot.walk_to(position()?).await?,
            "say" => paced(bot).await.say(given.read("text", values::text)?)?,
            "savePlace" => paced(bot).await.save_place(name()?)?,
            "goToPlace" => bot.go_to_place(name()?)?,
            "deletePlace" => paced(bot).await.delete_place(name()?)?,
            "addGuest" => paced(bot).await.add_guest(id("claim")?, id("player")?)?,
            "removeGuest" => paced(bot).await.remove_guest(id("claim")?, id("player")?)?,
            "releaseClaim" => paced(bot).await.release_claim(id("claim")?)?,
            "on" => self.follow(given.read("event", values::text)?)?,
            "delivered" => bot.delivered().await?,
            "synced" => bot.synced().await?,
            op => unreachable!("{op} is listed, so it is handled"),
        }
        Ok(true.into())
    }

    fn status(&self) -> Value {
        let (bot, player) = (self.bot, self.bot.player());
        let mut status = json!(bot.status());
        status["server"] = json!(bot.node().status().mesh.server);
        status["player"] = json!({
            "id": player.id, "name": player.name, "position": bot.position(), "look": bot.look(),
        });
        status
    }
}

/// The bot, once the network has room for more. Only its building waits for that by itself.
async fn paced(bot: &Bot) -> &Bot {
    bot.node().room_to_write().await;
    bot
}

fn help() -> Value {
    let listed = |fields: &str| fields.split_whitespace().collect::<Value>();
    OPS.iter().map(|&(op, fields)| (op, listed(fields))).collect()
}
