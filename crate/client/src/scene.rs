//! What the world worker tells the render worker, as postcard over a `MessageChannel`.

use cairn_mesher::Surface;
use cairn_mesher::far::{FarSurface, TilePos};
use cairn_room::TimeOfDay;
use cairn_world::contact::Span;
use cairn_world::physics::Look;
use cairn_world::{Bounds, Face, Kind, RegionPos, Voxel, WorldPos};
use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

/// What a ghost has where a voxel is to go away. `voxel.glsl` stripes it.
pub const REMOVAL: Voxel = Voxel::new(Kind::Matte, 0xff_3b31);
/// The colour of our own selection.
pub const OWN_SELECTION: u32 = 0xff_c452;
/// The colour of the outline around our own ghost.
pub const OWN_GHOST: u32 = 0x80_d9ff;
/// About twice as wide as a handle looks, from however far.
pub const HANDLE_RADIANS: f64 = 0.032;

/// Where the handle of a box's face is.
pub fn handle_place(bounds: Bounds, face: Face) -> DVec3 {
    bounds.min().vector().as_dvec3() + (bounds.size() * (face.normal() + 1)).as_dvec3() / 2.0
}

/// One change to what is drawn. A message holds a list of them.
#[derive(Debug, Serialize, Deserialize)]
pub enum Scene {
    /// Forget all meshes, avatars and outlines: a new world worker has started.
    Clear,
    /// A region's new surface. An empty one removes it.
    Mesh(RegionPos, Surface),
    /// A tile of far terrain. An empty one removes it.
    Tile(TilePos, FarSurface),
    /// Where far terrain is drawn.
    Reach(Reach),
    /// Our own player has moved or turned, or points at something else.
    View(View),
    /// What a friend's tool is about to do, or else ours, in place of the last.
    Ghost(Option<u64>, Vec<(RegionPos, Surface)>),
    /// Everyone else who is here.
    Avatars(Vec<Avatar>),
    /// Every outline that is not part of our own [`View`].
    Outlines(Vec<Outline>),
    /// The signs that are near enough to be read.
    Inscriptions(Vec<Inscription>),
}

/// From where to where far terrain is drawn, in voxels from the view's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// Every region that is nearer has been meshed.
    pub near: u16,
    /// Every tile that is nearer has been made. Fog is whole by then.
    pub far: u16,
}

/// What a sign says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inscription {
    /// Where it is.
    pub at: WorldPos,
    /// The sign.
    pub voxel: Voxel,
    /// Its lines.
    pub text: String,
}

/// A box that is drawn by its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The voxels inside.
    pub bounds: Bounds,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// What it stands for.
    pub style: Style,
}

/// How an [`Outline`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// Only the near faces, tinted.
    Target,
    /// All edges, and tinted faces.
    Selection,
    /// The same with a fainter tint, to let the ghost show.
    Frame,
    /// Dashed edges, and clear faces: people live inside it.
    Claim,
    /// Only a knob on each face, of which one may be lit. They show through everything.
    Handles(Option<Face>),
    /// Only the circle that fits its top, which does too.
    Ring,
}

/// What our own player sees from, as of the last physics step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The camera's place.
    pub eye: DVec3,
    /// The camera's direction.
    pub look: Look,
    /// What the camera turns about, if it is the orbit camera.
    pub pivot: Option<DVec3>,
    /// For the view from behind, in which `eye` is at the shoulder.
    pub behind: Option<Behind>,
    /// A box around the shape that is pointed at.
    pub target: Option<Span>,
    /// The box to outline as the selection.
    pub selection: Option<Bounds>,
    /// The box to outline around our ghost.
    pub frame: Option<Bounds>,
    /// How far to slide that ghost, until the one for its new place is ready.
    pub ghost_shift: IVec3,
    /// How far and how wide it sees.
    pub lens: Lens,
    /// The room's time of day, unless the lens has its own.
    pub time: TimeOfDay,
    /// The colour of the liquid that the camera is in.
    pub liquid: Option<u32>,
}

/// Our own player, as seen from behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Behind {
    /// From the camera to the shoulder.
    pub distance: f64,
    /// From the shoulder to the middle of the soles.
    pub to_feet: DVec3,
    /// `0xRRGGBB`.
    pub colour: u32,
}

impl View {
    /// What the meshes, the fog and the shadows lie around.
    pub fn centre(&self) -> DVec3 {
        self.pivot.unwrap_or(self.eye)
    }

    /// Whether any of a box is within the view distance.
    pub fn reaches(&self, min: DVec3, max: DVec3) -> bool {
        self.centre().distance(self.centre().clamp(min, max)) < self.lens.distance.into()
    }
}

/// How far and how wide the camera sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lens {
    /// How far the world is meshed, in voxels. Without far terrain, fog is whole by then.
    pub distance: u16,
    /// How far there is to be far terrain, or 0.
    pub horizon: u16,
    /// From the top of the view to its bottom.
    pub field_of_view_degrees: u16,
    /// How bright a place with no light is: 100 is as bright as the shade by day.
    pub brightness_percent: u16,
    /// The player's own time of day.
    pub time: Option<TimeOfDay>,
}

/// Another player, as last heard of. News comes up to 20 times a second, and unevenly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avatar {
    /// The same for as long as they stay.
    pub id: u64,
    /// Shown above their head. Any script, emoji included.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// The middle of their soles.
    pub feet: DVec3,
    /// Where they look.
    pub look: Look,
}
