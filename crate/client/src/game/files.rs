//! What becomes of a file that has been read, and what an export says of itself.

use cairn_room::history;
use cairn_sync::{File, Now};
use cairn_world::{Model, vox};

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
        let Some(outcome) = self.transfers.work(&mut self.me.peer)? else { return Ok(None) };
        Ok(Some(match outcome {
            Outcome::Read(records) => Answer::Records(records),
            Outcome::Imported(File::World(archive), _, Some(link), records) => {
                Answer::Room { link: link.to_url(""), name: archive.name(), records }
            }
            Outcome::Imported(file, Some(at), ..) => {
                self.workshop.begin_job(file.into_model().placing(at)?, &mut self.me)?;
                Answer::Done
            }
            Outcome::Imported(file, None, ..) => {
                let model = Some(file.into_model()).filter(|model| !model.is_empty());
                let model = model.ok_or("the file holds no voxels")?;
                self.me.peer.writer()?;
                self.hand.is_pasting = true;
                self.set_clipboard(model)
            }
            Outcome::Written(bytes) => Answer::FilePart(bytes.into()),
            Outcome::Exported(bytes, shortfall) => {
                let notes = shortfall.map(|shortfall| format!("Note: {shortfall}."));
                Answer::File { bytes: bytes.into(), notes: notes.into_iter().collect() }
            }
        }))
    }

    /// The selection, or else all that is built.
    pub(super) fn export_vox(&self) -> Result<Answer, Failure> {
        let model = Model::built(self.me.world(), self.hand.selection());
        if model.is_empty() {
            let place =
                if self.hand.selection().is_some() { "the selection" } else { "this world" };
            return Err(format!(
                "nothing has been built in {place}, and the ground is not exported"
            )
            .into());
        }
        let vox::Export { bytes, colours_reduced_from } = vox::write(&model)?;
        let colours = colours_reduced_from.map(|count| {
            format!("{count} colours were reduced to the 255 that a .vox file holds.")
        });
        let partial = (!self.me.peer.is_complete()).then(|| {
            "Not all of this world has arrived yet, so the file holds only a part.".into()
        });
        Ok(Answer::File {
            bytes: bytes.into(),
            notes: colours.into_iter().chain(partial).collect(),
        })
    }
}
