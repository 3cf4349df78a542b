//! An avatar on the host: what it holds, what changes it, and how its frame begins.

mod begin;
mod changes;
mod copy;
mod grab;
mod input;
mod joint;
mod late_pose;
mod locate;
mod off_rest;
mod playback;
mod pose_mut;
mod record;
mod requests;
mod tick_schedule;
mod usable;

pub use changes::check_warm_up;
pub use grab::{Grab, Holder};
pub use input::Input;
pub use joint::{JointLimit, JointSettings};
pub use playback::Playback;
pub use pose_mut::PoseMut;
pub use record::{ALL_REGIONS, Avatar};
pub(crate) use record::{CONTROLS, History};
pub(crate) use requests::{Change, MAX_WARM_UP, Requests};
pub use tick_schedule::TickSchedule;
pub use usable::SMALLEST_PART;
pub(crate) use usable::is_usable;
