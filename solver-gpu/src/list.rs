//! Which solve kernel runs a job.

use tassel_shaders::Kernel;

/// The jobs of a packet lie in this order, so that each solve kernel has a run of them. Each can run those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    #[default]
    Plain,
    Extras,
    Sheets,
    /// Without passes.
    Idle,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Extras, Self::Sheets, Self::Idle];

    pub fn kernel(self) -> Option<Kernel> {
        match self {
            Self::Plain => Some(Kernel::SolvePlain),
            Self::Extras => Some(Kernel::SolveExtras),
            Self::Sheets => Some(Kernel::SolveSheets),
            Self::Idle => None,
        }
    }

    /// This one, or that of the extras if they are `needed` and it lacks them.
    #[inline(always)]
    pub fn with_extras(self, needed: bool) -> Self {
        if needed { self.max(Self::Extras) } else { self }
    }
}
