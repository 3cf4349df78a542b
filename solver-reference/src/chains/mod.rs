//! Swings the joints that hang from the animated pose.
//!
//! A *joint* is a node with a *bone*, which runs from its *head*, where its parent puts it, to its *tail*. Only the
//! tail is simulated, and the joint then turns to point at it. All positions are in the avatar's space.

mod attach;
mod collide;
mod colliders;
mod commit;
mod constrain;
mod contact;
mod fabrik;
mod grab;
mod gravity;
mod guard;
mod history;
mod input;
mod integrate;
mod joint;
mod lead;
mod limit;
mod order;
mod pass;
mod push;
mod runner;
mod sheet;
mod sleep;
mod sweep;
mod tick;
mod transforms;

pub use history::History;
pub use input::{FrameContext, PassInput};
pub use joint::JointState;
pub use lead::with_leads;
pub use limit::arc_from_y;
pub use order::joint_order;
pub use pass::run_pass;
pub use sleep::count_stillness;
