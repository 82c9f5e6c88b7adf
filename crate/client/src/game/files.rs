//! What becomes of a file that has been read, and what an export says of itself.

use cairn_formats::{Conversion, Converted};
use cairn_room::history;
use cairn_sync::Now;
use cairn_world::Model;

use super::transfer::Outcome;
use super::{Failure, Game};
use crate::messages::{Answer, ExportPart};

impl Game {
    pub(super) fn export_world(&mut self, part: ExportPart, now: Now) -> Result<Answer, Failure> {
        // A backup is never refused. A move leaves this room, and so whoever has more of it.
        if part.is_for_move && part.is_first {
            self.me.peer.writer()?;
            history::check(&self.me.peer, now)?;
        }
        self.transfers.begin_export(part.id, part.is_first, &mut self.me.peer)?;
        Ok(Answer::Done)
    }

    /// Does one slice of an import or an export, if there is one. The last gives the answer.
    ///
    /// With a place, a file's voxels go there. Without, a model is held up for the player to place,
    /// and a world becomes a new room.
    pub(super) fn continue_transfer(&mut self) -> Result<Option<Answer>, Failure> {
        Ok(match self.transfers.work(&mut self.me.peer)? {
            None => None,
            Some(Outcome::Answer(answer)) => Some(answer),
            Some(Outcome::Model(model, Some(at))) => {
                self.workshop.begin_job(cairn_tools::placing(&model, at)?, &mut self.me)?;
                Some(Answer::Done)
            }
            Some(Outcome::Model(model, None)) => {
                let model = Some(model).filter(|model| !model.is_empty());
                let model = model.ok_or("the file holds no voxels")?;
                self.me.peer.writer()?;
                self.hand.is_pasting = true;
                Some(self.set_clipboard(model))
            }
        })
    }

    /// What a call waits to have done, until [`Self::handle_converted`].
    pub fn poll_conversion(&mut self) -> Option<Conversion> {
        self.transfers.poll_conversion()
    }

    /// What that came to.
    pub fn handle_converted(&mut self, outcome: Result<Converted, String>) {
        self.transfers.handle_converted(outcome);
    }

    /// The selection, or else all that is built.
    pub(super) fn export_vox(&mut self) -> Result<Answer, Failure> {
        let model = Model::built(self.me.world(), self.hand.selection());
        if model.is_empty() {
            let place =
                if self.hand.selection().is_some() { "the selection" } else { "this world" };
            return Err(format!(
                "nothing has been built in {place}, and the ground is not exported"
            )
            .into());
        }
        self.transfers.begin_vox(model);
        Ok(Answer::Done)
    }
}
