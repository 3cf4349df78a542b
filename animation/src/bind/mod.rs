//! Decides, once, which values each layer writes on one skeleton.
//!
//! A [`Binding`] holds a *channel* for each property of each node that a layer writes. A clip made for this skeleton
//! is matched by name (`matching`), and another humanoid's is retargeted through both T-poses (`retarget`), unless
//! it is this skeleton in another rest pose (`reposed`). Its feet may then be planted (`plant`). The reference plays
//! the channels as they are, and a layer program bakes them.

mod binding;
mod budget;
mod channel;
mod check;
mod controls;
mod detached;
mod extent;
mod figure;
mod ground;
mod keys;
mod losses;
mod mask;
mod matching;
mod neutral;
mod plant;
mod reposed;
mod retarget;
mod straighten;
mod t_pose;

pub use binding::Binding;
pub(crate) use channel::{Channel, Target, read_property};
pub(crate) use check::{check_weight, place_of};
pub use controls::Controls;
pub use extent::{Extent, distance};
pub(crate) use figure::LIMBS;
pub(crate) use t_pose::TPose;
