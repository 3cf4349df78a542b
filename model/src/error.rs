//! The one error type of the model and the solvers.

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
///
/// A call that fails changes nothing, unless the error is [`Error::Gpu`]. A device that is full or lost can stop these
/// part-way: `step` and `record_step` have applied the queued commands and advanced the clock; `choose_detail` has set
/// the avatars nearer than the one at fault; and `set_settings` keeps the old settings, but may have woken avatars.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A description, setting or argument is wrong.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// What holds the wrong value, such as `spring 2 "Hair", joint 0`.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The avatar, collider or grab is gone.
    #[error("stale id: the {0} is not in this world")]
    StaleId(&'static str),
    /// The avatar has not been through a step whose results have arrived.
    #[error("no results for this avatar yet: step the world and wait")]
    NoResults,
    /// The command queue is full and may not grow.
    #[error("the command queue is full ({0} commands) and may not grow")]
    QueueFull(usize),
    /// A snapshot is damaged, too new, or made for other rigs.
    #[error("snapshot refused: {0}")]
    Snapshot(String),
    /// There is no GPU, it was lost, or the crowd does not fit on it. [`Error::is_fatal`] says if the world goes on.
    #[error("GPU: {0}")]
    Gpu(String),
}

/// How the text of a fatal [`Error::Gpu`] starts. Programs match on that variant, so it cannot gain a field.
const LOST: &str = "the world is lost: ";

impl Error {
    /// Whether the world's state on its GPU is gone. Every later step and read then fails too: restore a snapshot into
    /// a new world. Any other error is a refusal, which leaves the world usable.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Gpu(cause) if cause.starts_with(LOST))
    }
}

/// The [fatal](Error::is_fatal) error that `cause` leads to.
pub fn fatal(cause: Error) -> Error {
    match cause {
        _ if cause.is_fatal() => cause,
        Error::Gpu(cause) => Error::Gpu(format!("{LOST}{cause}")),
        _ => Error::Gpu(format!("{LOST}{cause}")),
    }
}

/// An [`Error::Invalid`].
pub fn invalid(place: impl ToString, cause: impl ToString) -> Error {
    Error::Invalid { place: place.to_string(), cause: cause.to_string() }
}
