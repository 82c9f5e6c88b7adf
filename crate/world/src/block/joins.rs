//! How a block meets its neighbours. It follows Minecraft's rules, so that builds keep their look.

use super::{Block, Shape};
use crate::{Face, Voxel};

/// How stairs turn. Left and right are those of someone who climbs them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Corner {
    /// They do not.
    #[default]
    Straight,
    /// Only the far left quarter is high.
    OuterLeft,
    /// Only the far right quarter is high.
    OuterRight,
    /// The left side is high too.
    InnerLeft,
    /// The right side is high too.
    InnerRight,
}

/// What a block's neighbours make of it. The default is a block on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joins {
    /// The sides that a fence, a wall or a pane reaches out to, as [bits](Face::bit).
    pub sides: u8,
    /// For stairs.
    pub corner: Corner,
    /// Whether a wall rises to meet what is above it.
    pub is_tall: bool,
    /// Whether a wall runs straight through, and so needs no post.
    pub is_flush: bool,
}

impl Joins {
    /// Whether it reaches out to a side.
    pub fn reaches(self, side: Face) -> bool {
        self.sides & side.bit() != 0
    }
}

impl Block {
    /// `beside` gives the neighbour on a side. Most shapes never ask.
    pub fn joins(self, beside: impl Fn(Face) -> Voxel) -> Joins {
        let mut joins = Joins::default();
        if matches!(self.shape, Shape::Fence | Shape::Wall | Shape::Pane) {
            let met = Face::LEVEL.into_iter().filter(|&side| self.meets(beside(side), side));
            joins.sides = met.map(Face::bit).sum();
        }
        if self.shape == Shape::Wall {
            let above = beside(Face::Up);
            let is_carried_on = matches!(above.shape(), Some(Shape::Wall | Shape::Pane));
            joins.is_tall = is_carried_on || above.covered_sides() & Face::Down.bit() != 0;
            let is_straight = [Face::North, Face::East]
                .into_iter()
                .any(|side| joins.sides == side.bit() | side.opposite().bit());
            joins.is_flush = is_straight && (joins.is_tall || above == Voxel::AIR);
        } else if self.shape == Shape::Stairs {
            joins.corner = self.corner(beside);
        }
        joins
    }

    fn meets(self, other: Voxel, side: Face) -> bool {
        match other.block() {
            Some(Block { shape: Shape::Fence, .. }) => self.shape == Shape::Fence,
            Some(Block { shape: Shape::Wall | Shape::Pane, .. }) => self.shape != Shape::Fence,
            Some(Block { shape: Shape::Gate, pose, .. }) => {
                self.shape != Shape::Pane && pose.facing.axis() != side.axis()
            }
            Some(Block { material, .. }) if material.is_liquid() => false,
            Some(Block { material: super::Material::Leaves, .. }) => false,
            _ => other.covered_sides() & side.opposite().bit() != 0,
        }
    }

    fn corner(self, beside: impl Fn(Face) -> Voxel) -> Corner {
        let ahead = self.pose.facing;
        let stairs_at = |side| {
            let is_alike =
                |it: &Block| it.shape == Shape::Stairs && it.pose.is_top == self.pose.is_top;
            beside(side).block().filter(is_alike).map(|it| it.pose.facing)
        };
        let across = |side| stairs_at(side).filter(|it| it.axis() != ahead.axis());
        // A flight that goes on beside it stays straight.
        let is_free = |side| stairs_at(side) != Some(ahead);
        if let Some(turn) = across(ahead).filter(|it| is_free(it.opposite())) {
            if turn == ahead.left() { Corner::OuterLeft } else { Corner::OuterRight }
        } else if let Some(turn) = across(ahead.opposite()).filter(|&it| is_free(it)) {
            if turn == ahead.left() { Corner::InnerLeft } else { Corner::InnerRight }
        } else {
            Corner::Straight
        }
    }
}
