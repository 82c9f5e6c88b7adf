//! Carries out an action in slices, each of which waits for the network to take the last.

use cairn_room::{Action, EditError, Participant, Workshop};
use cairn_world::{Model, WorldPos};

use super::Node;
use crate::Error;

impl Node {
    /// Puts a model in the world by its lowest corner, as one action.
    pub async fn place(
        &self,
        model: &Model,
        at: WorldPos,
        on_progress: impl FnMut(f32),
    ) -> Result<(), Error> {
        let job = cairn_tools::placing(model, at).map_err(Error::refused)?;
        self.carry_out(|workshop, me| workshop.begin_job(job, me), on_progress).await
    }

    /// Returns `false` if there was nothing to undo or redo.
    pub(crate) async fn act(&self, action: Action) -> Result<bool, Error> {
        self.carry_out(|workshop, me| workshop.begin(action, me), drop).await
    }

    async fn carry_out<T>(
        &self,
        begin: impl FnOnce(&mut Workshop, &mut Participant) -> Result<T, EditError>,
        mut on_progress: impl FnMut(f32),
    ) -> Result<T, Error> {
        let mut workshop = self.workshop.lock().await;
        self.room_to_write().await;
        let outcome = self.change(|me, now| {
            let outcome = begin(&mut workshop, me)?;
            workshop.work(me, None, now).map(|()| outcome)
        })?;
        while let Some(progress) = workshop.progress() {
            on_progress(progress);
            self.room_to_write().await;
            self.change(|me, now| workshop.work(me, None, now))?;
        }
        on_progress(1.0);
        Ok(outcome)
    }
}
