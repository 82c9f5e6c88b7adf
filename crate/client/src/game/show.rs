//! Tells the page and the renderer what has changed, and nothing else: an idle room draws no frame.

use cairn_room::PlayerName;
use cairn_sync::Presence;
use cairn_world::{Bounds, WorldPos};

use super::{Game, ghost};
use crate::messages::{Output, Place};
use crate::scene::{Avatar, Lens, Outline, Scene, Style, View};

/// What the other threads were last told.
#[derive(Default)]
pub(super) struct Shown {
    place: Option<Place>,
    view: Option<View>,
    avatars: Vec<Avatar>,
    outlines: Vec<Outline>,
    pub has_ghost: bool,
}

/// Gives `new` back if it is news, and notes it as shown.
fn news<T: Clone + PartialEq>(shown: &mut T, new: T) -> Option<T> {
    (*shown != new).then(|| {
        shown.clone_from(&new);
        new
    })
}

impl Game {
    pub(super) fn show_place(&mut self) {
        // A newcomer's place is not remembered: after a reload they still go to their friend.
        let place = Some(self.place()).filter(|_| !self.arrival.is_newcomer());
        self.outputs.extend(news(&mut self.shown.place, place).flatten().map(Output::Moved));
    }

    pub(super) fn show_scene(&mut self, target: Option<WorldPos>) {
        let Some(lens) = self.lens else { return };
        self.show_view(target, lens);
        self.show_others();
    }

    fn show_others(&mut self) {
        let (mut avatars, mut outlines) = (Vec::new(), self.room.outlines.clone());
        for (id, PlayerName { name, colour }, them) in self.me.others() {
            let Presence { feet, look, pointing, .. } = *them;
            avatars.push(Avatar { id: id.0, name, colour, feet: feet.into(), look });
            let outline = |style| move |bounds| Outline { bounds, colour, style };
            outlines.extend(pointing.selection.map(outline(Style::Selection)));
            outlines.extend(pointing.target.map(Bounds::point).map(outline(Style::Target)));
        }
        self.scenes.extend(news(&mut self.shown.avatars, avatars).map(Scene::Avatars));
        self.scenes.extend(news(&mut self.shown.outlines, outlines).map(Scene::Outlines));
    }

    fn show_view(&mut self, target: Option<WorldPos>, lens: Lens) {
        let (eye, look) = (self.body.eye(), self.controls.look);
        let (selection, paste) = (self.shown_selection(), self.paste_bounds(self.sight()));
        // A copy that is under way is about to replace the clipboard.
        if paste.is_some()
            && self.workshop.progress().is_none()
            && !std::mem::replace(&mut self.shown.has_ghost, true)
        {
            self.scenes
                .extend(self.workshop.clipboard.as_ref().map(ghost::meshes).map(Scene::Ghost));
        }
        let pivot = self.orbiter.map(|orbiter| orbiter.rig.pivot);
        let view = View { eye, look, pivot, target, selection, paste, lens };
        if self.shown.view.replace(view) != Some(view) {
            self.terrain.look_from(view.centre(), lens.distance);
            self.scenes.push(Scene::View(view));
        }
    }

    /// Meshes one region. Returns whether there was one to mesh.
    pub fn mesh(&mut self) -> bool {
        let is_ready = self.shown.view.is_some() && !self.past.is_seeking();
        let scene = is_ready.then(|| self.terrain.poll(self.past.world(self.me.world()))).flatten();
        scene.map(|scene| self.scenes.push(scene)).is_some()
    }
}
