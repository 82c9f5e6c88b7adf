//! Files in and out.

use cairn_sync::{Archive, File, Now};
use cairn_world::{Model, WorldPos, vox};

use super::{Failure, Game};
use crate::messages::Answer;

/// A world whose history is being checked, a slice at a time.
pub(super) struct Import {
    archive: Box<Archive>,
    secret: [u8; 16],
    /// From 0 to 1.
    pub progress: f32,
}

impl Game {
    /// With a place, puts a file's voxels there. Without, a model is held up for the player to
    /// place, and a world becomes a new room.
    pub(super) fn import(
        &mut self,
        bytes: &[u8],
        at: Option<WorldPos>,
        secret: [u8; 16],
        now: Now,
    ) -> Result<Answer, Failure> {
        match (File::open(bytes, now)?, at) {
            (file, Some(at)) => {
                self.workshop.begin_job(file.into_model().placing(at)?, &self.peer)?;
                Ok(Answer::Done)
            }
            (File::Model(model), None) if model.is_empty() => {
                Err("the file holds no voxels".into())
            }
            (File::Model(model), None) => {
                self.peer.next_stamp()?;
                self.hand.is_pasting = true;
                Ok(self.set_clipboard(model))
            }
            (File::World(archive), None) => {
                self.import = Some(Import { archive, secret, progress: 0.0 });
                Ok(Answer::Done)
            }
        }
    }

    /// A move is an import of our own export.
    pub(super) fn move_world(&mut self, secret: [u8; 16], now: Now) -> Result<Answer, Failure> {
        self.peer.next_stamp()?;
        self.peer.check_history()?;
        self.import(&self.peer.export(), None, secret, now)
    }

    /// Does one slice of the import, if there is one. The last gives the new room.
    pub(super) fn continue_import(&mut self) -> Result<Option<Answer>, Failure> {
        let Some(Import { mut archive, secret, .. }) = self.import.take() else { return Ok(None) };
        let progress = archive.check_signatures()?;
        if progress < 1.0 {
            self.import = Some(Import { archive, secret, progress });
            return Ok(None);
        }
        let name = archive.name();
        let (link, batch) = archive.into_room(secret);
        let room = link.room();
        let records =
            batch.put.into_iter().map(|(key, bytes)| (key.in_room(room).into(), bytes.into()));
        Ok(Some(Answer::Room { link: link.to_url(""), name, records: records.collect() }))
    }

    pub(super) fn export_world(&self) -> Answer {
        let mut notes = self.export_notes(None);
        if self.peer.is_complete() && self.peer.check_history().is_err() {
            notes.push(
                "The file holds the whole world, but not all of its history has arrived.".into(),
            );
        }
        Answer::File { bytes: self.peer.export().into(), notes }
    }

    /// The selection, or else all that is built.
    pub(super) fn export_vox(&self) -> Result<Answer, Failure> {
        let model = Model::built(self.peer.world(), self.hand.selection());
        if model.is_empty() {
            let place =
                if self.hand.selection().is_some() { "the selection" } else { "this world" };
            return Err(format!(
                "nothing has been built in {place}, and the ground is not exported"
            )
            .into());
        }
        let vox::Export { bytes, colours_reduced_from } = vox::write(&model)?;
        Ok(Answer::File { bytes: bytes.into(), notes: self.export_notes(colours_reduced_from) })
    }

    fn export_notes(&self, colours_reduced_from: Option<usize>) -> Vec<String> {
        let colours = colours_reduced_from.map(|count| {
            format!("{count} colours were reduced to the 255 that a .vox file holds.")
        });
        let partial = (!self.peer.is_complete()).then(|| {
            "Not all of this world has arrived yet, so the file holds only a part.".into()
        });
        colours.into_iter().chain(partial).collect()
    }
}
