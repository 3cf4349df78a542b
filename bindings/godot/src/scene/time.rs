//! How far a world has come.

#[derive(Clone, Copy, Default)]
pub struct Time {
    /// Those that have had time in them.
    pub steps: u64,
    pub seconds: f64,
}
