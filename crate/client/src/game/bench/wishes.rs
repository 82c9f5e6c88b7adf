//! Turns presses, clicks and drags into lines, given the tool in hand.

use cairn_room::commands::Stance;
use cairn_room::{EditError, Kit, Workshop, typed};
use cairn_world::{Bounds, Face, Voxel};
use glam::IVec3;

use super::drag::{Drag, Stroke};
use super::grip::Grip;
use super::handles::{self, Pull};
use super::pose::Pose;
use super::preview::Plan;
use super::{Lent, Showing};
use crate::actions::{Tool, Way};
use crate::game::Failure;
use crate::game::hand::Wish;
use crate::game::sight::Sight;
use crate::messages::{BenchCall, Call, Click, Held, Reply};
use crate::scene::{OWN_GHOST, OWN_SELECTION, Outline, Style};
use crate::toolbox::{Entry, Use};

/// The commands that change nothing in the world.
const HARMLESS: &str = "pos1 pos2 hpos1 hpos2 desel expand contract shift outset inset size count \
    distr copy rotate flip scale tp help wand select deselect resize fit selectBuild gmask mask mirror schem";

type Wished = Result<Wish, Failure>;

#[derive(Default)]
pub(super) struct Wishes {
    grip: Option<Grip>,
    /// The lines of the tools whose fields have been set, by id.
    stems: Vec<(String, String)>,
    has_handles: bool,
    drag: Option<Drag>,
    /// While the call under way builds what is in hand: what to select afterwards.
    spending: Option<Option<Bounds>>,
}

fn typing(line: String, stance: Stance) -> Wish {
    let builds =
        typed::name_of(&line).is_some_and(|name| !HARMLESS.split(' ').any(|it| it == name));
    Wish::Type { line, stance, builds }
}

impl Wishes {
    pub fn plan(&self, sight: &Sight, kit: &Kit, held: Voxel) -> Option<Plan> {
        let is_stroke = matches!(self.drag, Some(Drag::Stroke(_)));
        let grip = self.grip.as_ref().filter(|it| it.entry.kind != Use::Pointed && !is_stroke)?;
        grip.plan(grip.pose(sight, kit), kit, held)
    }

    pub fn hold_paste(&mut self) {
        self.grip = Entry::with_id("paste").map(|it| self.grip_of(it));
    }

    pub fn handle_end(&mut self, is_done: bool, workshop: &mut Workshop) {
        if !is_done {
            self.let_go(workshop);
        }
        if let Some(selection) = self.spending.take().filter(|_| is_done) {
            self.grip = None;
            selection.inspect(|&it| drop(workshop.kit_mut().select(it)));
        }
    }

    pub fn show(&self, showing: &mut Showing, problem: Option<String>, sight: &Sight, kit: &Kit) {
        if let Some((bounds, is_carried)) = self.handled(sight, kit) {
            let lit = match self.drag {
                Some(Drag::Resizing(pull, _) | Drag::Carrying(pull, _)) => Some(pull.face),
                _ => handles::pointed(bounds, Pose::of(sight, 0)),
            };
            let colour = if is_carried { OWN_GHOST } else { OWN_SELECTION };
            showing.outlines.push(Outline { bounds, colour, style: Style::Handles(lit) });
        }
        let Some(grip) = &self.grip else { return };
        let (pose, is_brush) = (grip.pose(sight, kit), grip.entry.kind == Use::Brush);
        showing.frame = grip.frame(pose, kit).or(showing.frame).filter(|_| !is_brush);
        let outline = |bounds, style| Outline { bounds, colour: OWN_GHOST, style };
        showing
            .outlines
            .extend(grip.points.iter().map(|&it| outline(Bounds::point(it), Style::Selection)));
        if is_brush && pose.is_on_something() {
            let reach = IVec3::new(1, 0, 1) * grip.number("radius").unwrap_or(0).clamp(0, 127);
            showing.outlines.push(outline(
                Bounds::new(pose.hit.at.offset(-reach), pose.hit.at.offset(reach)),
                Style::Ring,
            ));
        }
        let (title, verb) = grip.words(showing.frame);
        showing.held =
            Some(Held { id: grip.entry.id.into(), title, verb: verb.into(), problem, is_brush });
    }

    pub fn answer(&mut self, call: &Call, mut lent: Lent) -> Result<Option<Wish>, Failure> {
        let (held, look) = match *call {
            Call::Click(Click::Place(held), look)
            | Call::Tool(_, held, look)
            | Call::Bench(_, Some((held, look))) => (held, look),
            Call::Click(_, look) => (lent.held, look),
            _ => (lent.held, lent.walker.aim()),
        };
        let (sight, kit) = (
            Sight::new(lent.walker, lent.executor.shown(lent.me)).toward(look),
            lent.executor.workshop().kit(),
        );
        let (live, handled, stance) =
            (Pose::of(&sight, 0), self.handled(&sight, kit), sight.stance(held));
        let pose = self.grip.as_ref().map_or(live, |it| it.pose(&sight, kit));
        let is_placed = self.grip.as_ref().is_some_and(|it| {
            it.has_place() || it.entry.kind == Use::Carried || !it.points.is_empty()
        });
        lent.held = held;
        Ok(Some(match call {
            Call::Click(Click::Break, _)
            | Call::Bench(BenchCall::Grab { takes_handle: true, .. }, _)
                if let Some((bounds, is_carried)) = handled
                    && let Some(face) = handles::pointed(bounds, live) =>
            {
                let pull = Pull::new(bounds, face, live);
                self.drag = Some(match &self.grip {
                    Some(grip) if is_carried => Drag::Carrying(pull, grip.step),
                    _ => Drag::Resizing(pull, lent.kit().corners()),
                });
                Wish::Reply(Reply::Grabbed)
            }
            Call::Click(Click::Place(_), _)
            | Call::Bench(BenchCall::Grab { strokes: true, .. }, _)
                if self.is_holding(Use::Brush) =>
            {
                self.drag = Some(Drag::Stroke(Stroke::new(live, lent.now.ms)));
                lent.executor.workshop_mut().set_grouping(true);
                Wish::Then(
                    Box::new(self.dab(live, &mut lent).unwrap_or(Wish::Nothing)),
                    Reply::Grabbed,
                )
            }
            Call::Click(Click::Place(_), _) | Call::Tool(Tool::Corner, ..)
                if self.add_point(live) =>
            {
                Wish::Reply(Reply::Ended)
            }
            Call::Click(Click::Place(_), _) if self.grip.is_some() => {
                Wish::Then(Box::new(self.build(pose, &mut lent)?), Reply::Ended)
            }
            Call::Click(Click::Break, _) | Call::Tool(Tool::Deselect, ..)
                if self.grip.take().is_some() =>
            {
                Wish::Reply(Reply::Ended)
            }
            Call::Tool(Tool::Corner, ..)
                if let Some(grip) = self
                    .grip
                    .as_mut()
                    .filter(|it| it.has_place() && it.entry.kind != Use::Brush) =>
            {
                (grip.pin, grip.step) = (grip.pin.is_none().then_some(pose), IVec3::ZERO);
                Wish::Nothing
            }
            Call::Tool(Tool::Undo, ..)
                if self.grip.as_mut().and_then(|it| it.points.pop()).is_some() =>
            {
                Wish::Nothing
            }
            Call::Tool(Tool::Raise, ..) if is_placed => self.nudge(Face::Up, pose, lent.kit())?,
            Call::Tool(Tool::Lower, ..) if is_placed => self.nudge(Face::Down, pose, lent.kit())?,
            Call::Bench(BenchCall::Take { id, is_pointing }, _) => self.take(
                Entry::with_id(id).ok_or("there is no such tool")?,
                *is_pointing,
                [live, pose],
                &mut lent,
            )?,
            Call::Bench(BenchCall::Type(line), _) => {
                self.grip.take_if(|it| it.is_paste() && typed::name_of(line) == Some("paste"));
                typing(line.clone(), stance)
            }
            Call::Bench(BenchCall::Drag, _) => self.drag_on(live, &mut lent)?,
            Call::Bench(BenchCall::LetGo, _) => {
                self.let_go(lent.executor.workshop_mut());
                Wish::Nothing
            }
            Call::Bench(BenchCall::Tune { stems, has_handles }, _) => {
                (self.stems, self.has_handles) = (stems.clone(), *has_handles);
                self.grip =
                    self.grip.take().map(|it| Grip { stem: self.grip_of(it.entry).stem, ..it });
                Wish::Nothing
            }
            Call::Bench(..) => Wish::Nothing,
            _ => return Ok(None),
        }))
    }

    fn let_go(&mut self, workshop: &mut Workshop) {
        if let Some(Drag::Stroke(_)) = self.drag.take() {
            workshop.set_grouping(false);
        }
    }

    fn grip_of(&self, entry: &'static Entry) -> Grip {
        let stem = self.stems.iter().find(|it| it.0 == entry.id).map_or(entry.line, |it| &it.1);
        Grip::new(entry, stem.into())
    }

    fn is_holding(&self, kind: Use) -> bool {
        self.grip.as_ref().is_some_and(|it| it.entry.kind == kind)
    }

    /// The box that has handles, and whether they carry it. Otherwise it is the selection.
    fn handled(&self, sight: &Sight, kit: &Kit) -> Option<(Bounds, bool)> {
        match &self.grip {
            _ if !self.has_handles => None,
            Some(grip) if grip.entry.kind == Use::Carried && !grip.follows_aim() => {
                Some((grip.frame(grip.pose(sight, kit), kit)?, true))
            }
            Some(grip) if !grip.entry.takes("from") => None,
            _ => Some((kit.selection().ok()?, false)),
        }
    }

    /// `live` is how the player points now, and `pose` what the tool in hand goes by.
    fn take(
        &mut self,
        entry: &'static Entry,
        is_pointing: bool,
        [live, pose]: [Pose; 2],
        lent: &mut Lent,
    ) -> Wished {
        let axis = |way| ["x", "y", "z"][live.face(way).axis()];
        match (entry.kind, &mut self.grip) {
            (Use::Once, _) => {
                let line = entry
                    .line
                    .replace("{across}", axis(Way::Right))
                    .replace("{ahead}", axis(Way::Ahead));
                Ok(typing(line, live.stance(lent.held, false)))
            }
            (Use::Nudge(way), _) => self.nudge(live.face(way), pose, lent.kit()),
            (Use::Overlook, grip) => {
                let frame = grip
                    .as_mut()
                    .and_then(|it| it.frame(pose, lent.kit()).inspect(|_| it.pin = Some(pose)));
                let bounds = frame.map_or_else(|| lent.kit().selection(), Ok)?;
                lent.walker.look_at(bounds, lent.executor.shown(lent.me), lent.me.world());
                Ok(Wish::Nothing)
            }
            (kind, Some(grip)) if grip.entry.id == entry.id => match kind {
                Use::Brush => {
                    self.grip = None;
                    Ok(Wish::Nothing)
                }
                _ if grip.follows_aim() && !is_pointing => {
                    Err("right-click in the view to say where".into())
                }
                _ => self.build(pose, lent),
            },
            _ => {
                let grip = self.grip_of(entry);
                if entry.takes("from") {
                    lent.kit().selection()?;
                } else if grip.is_paste() {
                    lent.kit().clipboard()?;
                }
                self.grip = Some(grip);
                Ok(Wish::Nothing)
            }
        }
    }

    fn add_point(&mut self, pose: Pose) -> bool {
        self.grip
            .as_mut()
            .is_some_and(|it| it.entry.kind == Use::Points && it.add_point(pose.hit.at))
    }

    /// A step up or down leaves what is held to follow the aim. One sideways pins it.
    fn nudge(&mut self, face: Face, pose: Pose, kit: &mut Kit) -> Wished {
        match self.grip.as_mut().filter(|it| it.entry.kind != Use::Brush) {
            Some(grip) if grip.has_place() || grip.entry.kind == Use::Carried => {
                (grip.pin, grip.step) =
                    (grip.pin.or((face.axis() != 1).then_some(pose)), grip.step + face.normal());
            }
            Some(Grip { points, .. }) if !points.is_empty() => {
                points.last_mut().into_iter().for_each(|last| *last = last.offset(face.normal()));
            }
            _ => kit.shift(face.normal())?,
        }
        Ok(Wish::Nothing)
    }

    fn build(&mut self, pose: Pose, lent: &mut Lent) -> Wished {
        let (grip, held) = (self.grip.as_ref().expect("a tool is in hand"), lent.held);
        let Plan { line, stance, .. } =
            grip.plan(pose, lent.kit(), held).ok_or("mark a point first")?;
        self.spending =
            Some(grip.frame(pose, lent.kit()).filter(|_| !grip.is_paste()).or(grip.tower(pose)));
        Ok(typing(line, stance))
    }

    fn dab(&self, mut pose: Pose, lent: &mut Lent) -> Option<Wish> {
        let (Some(Drag::Stroke(stroke)), Some(grip), held) = (&self.drag, &self.grip, lent.held)
        else {
            return None;
        };
        if grip.entry.id == "flatten" {
            pose.hit.at.y = stroke.level;
        }
        grip.plan(pose, lent.kit(), held).map(|it| typing(it.line, it.stance))
    }

    fn drag_on(&mut self, pose: Pose, lent: &mut Lent) -> Result<Wish, EditError> {
        match (&mut self.drag, &mut self.grip) {
            (Some(Drag::Resizing(pull, corners)), _) if let Some(by) = pull.voxels(pose) => {
                let mut resized = Kit::default();
                resized.set_corners(*corners)?;
                resized.move_faces([(pull.face, by)])?;
                lent.kit().set_corners(resized.corners())?;
            }
            (Some(Drag::Carrying(pull, step)), Some(grip)) if let Some(by) = pull.voxels(pose) => {
                grip.step = *step + pull.face.normal() * by;
            }
            (Some(Drag::Stroke(stroke)), Some(grip)) => {
                let is_due = stroke.advance(pose, grip.number("radius").unwrap_or(0), lent.now.ms);
                return Ok(self.dab(pose, lent).filter(|_| is_due).unwrap_or(Wish::Nothing));
            }
            _ => {}
        }
        Ok(Wish::Nothing)
    }
}
