//! An avatar on the host: what it holds, what changes it, and how its frame begins.

mod begin;
mod changes;
mod copy;
mod grab;
mod input;
mod joint;
mod locate;
mod playback;
mod record;
mod requests;
mod tick_schedule;

pub use changes::check_warm_up;
pub use grab::{Grab, Holder};
pub(crate) use input::is_usable;
pub use input::{Input, PoseMut};
pub use joint::{JointLimit, JointSettings};
pub use playback::Playback;
pub(crate) use record::History;
pub use record::{ALL_REGIONS, Avatar};
pub(crate) use requests::{Change, MAX_WARM_UP, Requests};
pub use tick_schedule::TickSchedule;
