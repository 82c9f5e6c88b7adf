//! Tells the renderer what has changed, and nothing else: an idle room draws no frame.

use cairn_room::{Participant, PlayerName};
use cairn_sync::limits::FULL_MESH_MAX;
use cairn_sync::{Arrival, Document, Now, Presence};
use cairn_world::{Bounds, World, WorldPos};
use glam::DVec3;

use super::distance::{Distance, DistanceCode, REACH_STEP};
use super::lettering::Lettering;
use crate::scene::{Avatar, Inscription, Outline, Reach, Scene, Style, View};
use crate::terrain::Terrain;

/// In a crowd, what players point at is shown only for those within this many voxels.
const POINTING_REACH: f64 = 16.0;

/// What the renderer has been told, and is yet to be.
#[derive(Default)]
pub(super) struct Scenery {
    untold: Vec<Scene>,
    terrain: Terrain,
    /// `None` until it is wanted, and its code has come.
    distance: Option<Box<dyn Distance>>,
    /// What the renderer's tiles cover.
    far: u16,
    /// While a large world arrives: how far from the eye all of it has.
    arrived: Option<u16>,
    reach: Reach,
    view: Option<View>,
    avatars: Vec<Avatar>,
    outlines: Vec<Outline>,
    lettering: Lettering,
    inscriptions: Vec<Inscription>,
}

/// Gives `new` back if it is news, and notes it as shown.
fn news<T: Clone + PartialEq>(shown: &mut T, new: T) -> Option<T> {
    (*shown != new).then(|| {
        shown.clone_from(&new);
        new
    })
}

impl Scenery {
    /// For a renderer that may hold anything, or have lost everything.
    pub fn new() -> Self {
        Self { untold: vec![Scene::Clear], ..Self::default() }
    }

    pub fn take_scenes(&mut self) -> Vec<Scene> {
        let far = self.arrived.map_or(self.far, |arrived| arrived.min(self.far));
        let near = if far > 0 { self.terrain.whole_distance() } else { 0 };
        self.untold.extend(news(&mut self.reach, Reach { near, far }).map(Scene::Reach));
        std::mem::take(&mut self.untold)
    }

    /// Regions and tiles that wait to be meshed.
    pub fn pending(&self) -> usize {
        let tiles = self.distance.as_ref().map_or(self.lacks_distance().into(), |it| it.pending());
        self.terrain.pending() + tiles
    }

    /// Whether far terrain is wanted, and has not begun.
    pub fn lacks_distance(&self) -> bool {
        self.distance.is_none() && self.view.is_some_and(|view| view.lens.horizon > 0)
    }

    pub fn invalidate(&mut self, changed: &[Bounds]) {
        for &bounds in changed {
            self.terrain.invalidate(bounds);
            self.distance.iter_mut().for_each(|it| it.invalidate(bounds));
            self.lettering.invalidate();
        }
    }

    /// For ghosts, which are made elsewhere.
    pub fn untold(&mut self) -> &mut Vec<Scene> {
        &mut self.untold
    }

    pub fn show_view(&mut self, view: View) {
        if self.view.replace(view) != Some(view) {
            self.terrain.look_from(view.centre(), view.lens.distance);
            self.distance.iter_mut().for_each(|it| it.look_from(&view));
            self.untold.push(Scene::View(view));
        }
    }

    /// Draws nothing where a large world has not come. In a small one the ground would only flicker.
    pub fn withhold(&mut self, arrival: Arrival) {
        let lacks = |bounds| arrival.lacks(bounds);
        self.terrain.withhold(arrival.is_slow().then_some(&lacks));
        self.arrived = self.view.filter(|_| arrival.is_slow()).map(|view| {
            let eye = Bounds::point(WorldPos::containing(view.centre()));
            let reaches = (0..=view.lens.horizon).step_by(REACH_STEP.into());
            reaches.take_while(|&reach| !lacks(eye.grow(reach))).last().unwrap_or(0)
        });
    }

    pub fn show_signs(&mut self, document: &Document, world: &World) {
        let near = self.view.and_then(|view| self.lettering.poll(document, world, view.eye));
        self.untold
            .extend(near.and_then(|it| news(&mut self.inscriptions, it)).map(Scene::Inscriptions));
    }

    pub fn show_others(&mut self, me: &Participant, claims: &[Outline], ours: &[Outline]) {
        let (mut avatars, mut outlines) = (Vec::new(), [claims, ours].concat());
        let is_crowd = me.peer.others().count() > FULL_MESH_MAX;
        let here = me.peer.presence().filter(|_| is_crowd).map(|it| DVec3::from(it.feet));
        for (id, PlayerName { name, colour }, them) in me.others() {
            let Presence { feet, look, pointing, .. } = *them;
            avatars.push(Avatar { id: id.0, name, colour, feet: feet.into(), look });
            if here.is_some_and(|here| here.distance(feet.into()) > POINTING_REACH) {
                continue;
            }
            let outline = |style| move |bounds| Outline { bounds, colour, style };
            outlines.extend(pointing.selection.map(outline(Style::Selection)));
            outlines.extend(pointing.target.map(Bounds::point).map(outline(Style::Target)));
        }
        self.untold.extend(news(&mut self.avatars, avatars).map(Scene::Avatars));
        self.untold.extend(news(&mut self.outlines, outlines).map(Scene::Outlines));
    }

    /// Meshes one region. Returns whether there was one to mesh.
    pub fn mesh(&mut self, world: &World) -> bool {
        self.view.is_some() && self.terrain.work(world, &mut self.untold)
    }

    /// Does a little for far terrain. Returns whether there was anything to do.
    pub fn survey(&mut self, world: &World, start: DistanceCode, now: Now) -> bool {
        if let Some(view) = self.view.filter(|_| self.lacks_distance()) {
            self.distance.insert(start(world)).look_from(&view);
        }
        let Some(distance) = &mut self.distance else { return false };
        let has_worked = distance.work(world, now.ms, &mut self.untold);
        self.far = distance.reach();
        has_worked
    }
}
