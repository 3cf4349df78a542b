//! Changing a world's settings while it runs.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::clock::ticks_per_second;

use super::state::World;
use crate::{AvatarId, Result, Settings};

impl World {
    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes its settings from the next step on, and wakes every avatar.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        let old = std::mem::replace(&mut self.settings, settings);
        if old == settings {
            return Ok(());
        }
        if ticks_per_second(&old) != ticks_per_second(&settings)
            && let Err(error) = self.retune_all()
        {
            self.settings = old;
            return self.retune_all().and(Err(error));
        }
        self.commands.configure(&settings);
        self.avatars.items.iter_mut().flatten().for_each(Avatar::note_new_settings);
        Ok(())
    }

    fn retune_all(&mut self) -> Result<()> {
        let all: Vec<AvatarId> = self.avatars().collect();
        all.into_iter().try_for_each(|id| self.retune(id, self.avatar(id)?.1.edits.clone(), 1))
    }
}
