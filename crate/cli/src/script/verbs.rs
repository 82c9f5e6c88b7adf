//! What each op does. `room` has those of the room document.

use cairn_world::WorldPos;
use serde_json::{Value, json};

use super::Script;
use super::fields::{self, Fields, OPS};
use crate::commands::failure::Result;
use crate::files;

impl Script<'_> {
    /// An op with nothing to tell gives `true`.
    pub(super) async fn obey(&mut self, given: Fields) -> Result<Value> {
        let bot = self.bot;
        let point = |name| given.read(name, fields::point);
        let voxel = || given.read("voxel", fields::voxel);
        let radius = || given.read("radius", fields::radius);
        let axis = || given.read("axis", fields::axis);
        let count = |name| given.read(name, fields::count);
        let position = || given.read("position", fields::position);
        match given.op {
            "get" => return Ok(bot.get(point("at")?)?.bits().into()),
            "undo" => return Ok(bot.undo().await?.into()),
            "redo" => return Ok(bot.redo().await?.into()),
            "status" => return Ok(self.status()),
            "help" => return Ok(help()),
            "link" => {
                let is_view = given.has("view") && given.read("view", fields::flag)?;
                let link = &self.address.link;
                let link = if is_view { &link.to_view() } else { link };
                return Ok(link.to_url(&self.address.page).into());
            }
            "set" => bot.set(point("at")?, voxel()?).await?,
            "setMany" => bot.set_many(given.read("writes", fields::writes)?).await?,
            "fill" => bot.fill(point("from")?, point("to")?, voxel()?).await?,
            "replace" => {
                let was = given.read("was", fields::voxel)?;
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
                let (path, [x, y, z]) = (given.read("path", fields::text)?, point("at")?);
                let model = files::read(path.as_ref())?.0.into_model();
                bot.node().place(&model, WorldPos::new(x, y, z), drop).await?
            }
            "goTo" => {
                let look =
                    given.has("look").then(|| given.read("look", fields::look)).transpose()?;
                bot.go_to(position()?)?;
                bot.with_avatar(|avatar| avatar.look = look.unwrap_or(avatar.look));
            }
            "walkTo" => bot.walk_to(position()?).await?,
            "on" => self.follow(given.read("event", fields::text)?)?,
            "delivered" => bot.delivered().await?,
            "synced" => bot.synced().await?,
            _ => return super::room::obey(bot, &given).await,
        }
        Ok(true.into())
    }

    fn status(&self) -> Value {
        let mut status = json!(self.bot.status());
        status["server"] = json!(self.bot.node().status().mesh.server);
        status["player"] = self.bot.with_avatar(|avatar| {
            let id = cairn::id_text(avatar.player.0);
            json!({ "id": id, "name": avatar.name, "position": avatar.feet, "look": avatar.look })
        });
        status
    }
}

fn help() -> Value {
    let listed = |fields: &str| fields.split_whitespace().collect::<Value>();
    OPS.iter().map(|&(op, fields)| (op, listed(fields))).collect()
}
