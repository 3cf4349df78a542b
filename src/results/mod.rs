//! Everything that comes back from a step.

mod debug;
mod event_log;
mod events;
mod lines;
mod view;

pub use debug::DebugStyle;
pub(crate) use event_log::EventLog;
pub use events::{Contact, ContactPhase, Event, Statistics, Touched};
pub use lines::DebugLine;
pub use view::{Parameters, Results};
