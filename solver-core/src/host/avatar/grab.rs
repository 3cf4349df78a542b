//! A hand's hold on one of an avatar's bones.

use glam::DVec3;
use tassel_model::description::Hand;

use crate::host::ids::{AvatarId, GrabId};
use crate::rig::Chain;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    /// A point in the world that the engine moves: where it is wanted, and where it was on this frame and the last.
    Point { wanted: DVec3, now: DVec3, before: DVec3 },
    /// An avatar's palm.
    Hand { avatar: AvatarId, hand: Hand },
}

impl Holder {
    pub fn hand(self) -> Option<(AvatarId, Hand)> {
        match self {
            Self::Point { .. } => None,
            Self::Hand { avatar, hand } => Some((avatar, hand)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grab {
    pub id: GrabId,
    /// Among the springs if it `holds_spring`, or else among the PhysBones.
    pub chain_index: usize,
    pub holds_spring: bool,
    /// The joint whose bone is held, and where along it.
    pub node: usize,
    pub fraction: f32,
    pub holder: Holder,
    /// From the holder to the held point, in the world or in the space of the hand's avatar.
    pub offset: DVec3,
    /// Whether the holder is the avatar's own wearer.
    pub by_wearer: bool,
    /// Whether the bones go all the way to their goals in each tick.
    pub firm: bool,
    /// How many ticks have given the bones goals, up to the two that a lead needs.
    pub ticks: u8,
    /// The share of its lead that is shown. It grows after the grab, and fades after the release.
    pub lead: f32,
}

impl Grab {
    pub fn chain(&self) -> Chain {
        if self.holds_spring { Chain::Spring(self.chain_index) } else { Chain::PhysBone(self.chain_index) }
    }
}
