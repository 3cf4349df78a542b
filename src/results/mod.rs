//! Everything that comes back from a step.

mod contact_tracker;
mod debug;
mod event_log;
mod events;
mod lines;
mod view;

pub(crate) use contact_tracker::{ContactKey, ContactTracker};
pub use debug::DebugStyle;
pub(crate) use event_log::EventLog;
pub use events::{Contact, ContactPhase, Event, Statistics, Touched};
pub use lines::DebugLine;
pub(crate) use view::skinned_avatar;
pub use view::{Parameters, Results};
