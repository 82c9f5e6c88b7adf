//! A tool that is in hand, and the line that it comes to.

use cairn_room::Kit;
use cairn_tools::POINTS_MAX;
use cairn_world::{Bounds, Voxel, WorldPos};
use glam::IVec3;

use super::pose::Pose;
use super::preview::Plan;
use crate::game::sight::Sight;
use crate::toolbox::{Entry, Use, value_in};

pub(super) struct Grip {
    pub entry: &'static Entry,
    /// With its fields.
    pub stem: String,
    /// Where it stays, however the player turns.
    pub pin: Option<Pose>,
    /// How far it has been nudged from there.
    pub step: IVec3,
    pub points: Vec<WorldPos>,
}

fn spelled(at: IVec3) -> String {
    format!("{},{},{}", at.x, at.y, at.z)
}

pub(super) fn measures(bounds: Bounds) -> String {
    spelled(bounds.size()).replace(',', " × ")
}

impl Grip {
    pub fn new(entry: &'static Entry, stem: String) -> Self {
        Self { entry, stem, pin: None, step: IVec3::ZERO, points: Vec::new() }
    }

    /// Whether it has a place of its own, and does not go by the selection.
    pub fn has_place(&self) -> bool {
        ["at", "centre", "base", "start"].iter().any(|it| self.entry.takes(it))
    }

    /// Whether it depends on where the player points just now.
    pub fn follows_aim(&self) -> bool {
        self.pin.is_none() && self.aims()
    }

    fn aims(&self) -> bool {
        self.has_place() || self.stem.contains("aim")
    }

    pub fn is_paste(&self) -> bool {
        self.entry.kind == Use::Carried && self.has_place()
    }

    /// The pose that it goes by, before any nudge.
    pub fn pose(&self, sight: &Sight, kit: &Kit) -> Pose {
        let size = kit.clipboard().ok().filter(|_| self.is_paste()).map(|it| it.model().size());
        self.pin.unwrap_or_else(|| Pose::of(sight, size.map_or(0, IVec3::max_element)))
    }

    /// The box of a paste or a move.
    pub fn frame(&self, pose: Pose, kit: &Kit) -> Option<Bounds> {
        let bounds = match self.entry.kind {
            Use::Carried if self.is_paste() => {
                pose.place(kit.clipboard().ok()?.model().size().max(IVec3::ONE))
            }
            Use::Carried => kit.selection().ok()?,
            _ => return None,
        };
        Some(Bounds::new(bounds.min().offset(self.step), bounds.max().offset(self.step)))
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        value_in(&self.stem, name)?.parse().ok()
    }

    /// The box that a cylinder stands in. It is selected afterwards, so that a roof can go on it.
    pub fn tower(&self, pose: Pose) -> Option<Bounds> {
        let (radius, height) =
            (self.number("radius")?, self.number("height").filter(|_| self.entry.takes("base"))?);
        let (base, reach) =
            (pose.hit.at.offset(pose.hit.normal + self.step), IVec3::new(radius, 0, radius));
        Some(Bounds::new(base.offset(-reach), base.offset(reach.with_y(height - height.signum()))))
    }

    /// Returns `false` if it is the last one again, which ends the line.
    pub fn add_point(&mut self, at: WorldPos) -> bool {
        let is_new = self.points.last() != Some(&at) && self.points.len() < POINTS_MAX;
        self.points.extend(is_new.then_some(at));
        is_new
    }

    /// `None` while there is nothing to build.
    pub fn plan(&self, mut pose: Pose, kit: &Kit, held: Voxel) -> Option<Plan> {
        let corner = self.frame(pose, kit).filter(|_| self.is_paste()).map(|it| it.min().vector());
        let words = match self.entry.kind {
            Use::Carried if let Some(corner) = corner => format!(" at={}", spelled(corner)),
            Use::Carried if !self.is_paste() => format!(" by={}", spelled(self.step)),
            Use::Points if self.points.is_empty() => return None,
            Use::Points => {
                let points: Vec<_> = self.points.iter().map(|it| spelled(it.vector())).collect();
                format!(" points={}", points.join(";"))
            }
            Use::Brush if !pose.is_on_something() => return None,
            _ => String::new(),
        };
        pose.hit.at = pose.hit.at.offset(self.step);
        Some(Plan {
            stem: self.stem.clone(),
            kit_version: kit.version(),
            line: self.stem.clone() + &words,
            stance: pose.stance(held, self.aims() && !self.is_paste()),
            corner: corner.filter(|_| kit.mirror().is_none()),
        })
    }

    /// What to call it, and what the button that places does to it.
    pub fn words(&self, bounds: Option<Bounds>) -> (String, &'static str) {
        let (label, size) = (self.entry.label, bounds.map(measures).unwrap_or_default());
        match self.entry.kind {
            Use::Carried if self.is_paste() => (format!("Pasting {size}"), "puts it down"),
            Use::Carried => {
                (format!("Moving by {}", spelled(self.step).replace(',', ", ")), "puts it down")
            }
            Use::Points if self.points.is_empty() => (label.into(), "marks a point"),
            Use::Points => (label.into(), "marks the next point, or on the last builds it"),
            Use::Brush => (label.into(), "uses it while held"),
            Use::Pointed => (label.into(), "selects it"),
            _ => ([label, &size].join(" ").trim_end().into(), "builds it"),
        }
    }
}
