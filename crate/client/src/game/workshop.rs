//! The game's side of the [`Workshop`](cairn_room::Workshop).

use cairn_world::Model;

use super::{Failure, Game};
use crate::commands::Action;
use crate::messages::Answer;

impl Game {
    /// Checks an action, and does it or leaves it to be done in slices.
    pub(super) fn begin(&mut self, action: Action) -> Result<Answer, Failure> {
        if matches!(action, Action::Copy(_) | Action::Cut(_) | Action::Rotate | Action::Flip(_)) {
            self.shown.has_ghost = false;
        }
        let has_begun = self.workshop.begin(action, &mut self.me)?;
        Ok(if has_begun { Answer::Done } else { Answer::Nothing })
    }

    pub(super) fn set_clipboard(&mut self, model: Model) -> Answer {
        self.workshop.clipboard = Some(model);
        self.shown.has_ghost = false;
        Answer::Done
    }
}
