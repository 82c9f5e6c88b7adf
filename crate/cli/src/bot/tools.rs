//! Reading and building.

use cairn_room::{Action, File};
use cairn_world::{Axis, Voxel};

use super::{Bot, Point, corners, world_pos};
use crate::{Error, node};

/// Reading and building.
///
/// Corners are included, and may come in any order. Each call that writes is one action, and one
/// step of [`undo`](Self::undo). It takes effect here at once, and waits only while the network
/// is behind. Dropping its future may leave a large action half done.
///
/// An action fails with [`Error::Refused`], and changes nothing, if the link is a view link, or if
/// it reaches out of the world or into another player's claim, or covers more than 256³ voxels,
/// or if the world has no room for it.
impl Bot {
    /// What is at a place: the last voxel written there, or else the ground. A place outside the
    /// world is refused.
    pub fn get(&self, at: Point) -> Result<Voxel, Error> {
        let at = world_pos(at).validate().map_err(Error::refused)?;
        Ok(self.node.with(|me, _| me.world().get(at)))
    }

    /// Writes one voxel. [`Voxel::AIR`] digs, and [`Voxel::GROUND`] brings the ground back.
    pub async fn set(&self, at: Point, voxel: Voxel) -> Result<(), Error> {
        self.fill(at, at, voxel).await
    }

    /// Writes any voxels, far faster than one by one. Of two to one place, the later counts.
    pub async fn set_many(
        &self,
        writes: impl IntoIterator<Item = (Point, Voxel)>,
    ) -> Result<(), Error> {
        let writes = writes.into_iter().map(|(at, voxel)| (world_pos(at), voxel)).collect();
        self.act(Action::SetMany(writes)).await
    }

    /// Fills a box.
    pub async fn fill(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Action::Fill(corners(from, to), voxel)).await
    }

    /// In a box, writes `voxel` wherever `was` shows, be that ground or air.
    pub async fn replace(
        &self,
        from: Point,
        to: Point,
        was: Voxel,
        voxel: Voxel,
    ) -> Result<(), Error> {
        self.act(Action::Replace(corners(from, to), was, voxel)).await
    }

    /// The four upright sides of a box.
    pub async fn walls(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Action::Walls(corners(from, to), voxel)).await
    }

    /// A straight line.
    pub async fn line(&self, from: Point, to: Point, voxel: Voxel) -> Result<(), Error> {
        self.act(Action::Line(world_pos(from), world_pos(to), voxel)).await
    }

    /// A solid ball. The radius is at most 127.
    pub async fn sphere(&self, centre: Point, radius: u16, voxel: Voxel) -> Result<(), Error> {
        self.act(Action::Sphere(world_pos(centre), radius, voxel)).await
    }

    /// Upright, from the middle of its base. A negative height goes down.
    pub async fn cylinder(
        &self,
        base: Point,
        radius: u16,
        height: i32,
        voxel: Voxel,
    ) -> Result<(), Error> {
        self.act(Action::Cylinder(world_pos(base), radius, height, voxel)).await
    }

    /// Writes over all that is solid within a sphere.
    pub async fn paint(&self, centre: Point, radius: u16, voxel: Voxel) -> Result<(), Error> {
        self.act(Action::Paint(world_pos(centre), radius, voxel)).await
    }

    /// Repeats a box along an axis, or against it if the count is negative.
    pub async fn stack(&self, from: Point, to: Point, axis: Axis, count: i32) -> Result<(), Error> {
        self.act(Action::Stack(corners(from, to), axis, count)).await
    }

    /// Puts what a box shows on the bot's clipboard.
    pub async fn copy(&self, from: Point, to: Point) -> Result<(), Error> {
        self.act(Action::Copy(corners(from, to))).await
    }

    /// Places the clipboard by its lowest corner. Its air writes nothing.
    pub async fn paste(&self, at: Point) -> Result<(), Error> {
        self.act(Action::Paste(world_pos(at))).await
    }

    /// Turns the clipboard a quarter about the vertical.
    pub async fn rotate(&self) -> Result<(), Error> {
        self.act(Action::Rotate).await
    }

    /// Reverses the clipboard along an axis.
    pub async fn flip(&self, axis: Axis) -> Result<(), Error> {
        self.act(Action::Flip(axis)).await
    }

    /// Mirrors later actions through the voxels at a coordinate, or with `None` stops.
    pub async fn mirror(&self, through: Option<(Axis, i32)>) -> Result<(), Error> {
        self.act(Action::Mirror(through)).await
    }

    /// Places the voxels of a `.vox` or `.cairn` file by their lowest corner.
    pub async fn import(&self, file: &[u8], at: Point) -> Result<(), Error> {
        let file = File::read(file, node::now()).map_err(Error::bad_file)?;
        self.node.place(&file.into_model(), world_pos(at), drop).await
    }

    /// Takes back the bot's last action, sparing what others have built over or claimed since.
    /// Returns `false` if there is none.
    pub async fn undo(&self) -> Result<bool, Error> {
        self.node.act(Action::Undo).await
    }

    /// Takes back the last undo. Returns `false` if there is none.
    pub async fn redo(&self) -> Result<bool, Error> {
        self.node.act(Action::Redo).await
    }

    async fn act(&self, action: Action) -> Result<(), Error> {
        self.node.act(action).await.map(drop)
    }
}
