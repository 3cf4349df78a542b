//! Colliders that belong to the world.

use tassel_core::host::broad_phase::{MovingCollider, check_world_collider};
use tassel_model::build;
use tassel_model::placement::PlacementExt;

use super::state::World;
use crate::{ColliderId, Error, Placement, Result, WorldCollider};

impl World {
    /// Adds a floor, a prop or any other collider that is no avatar's.
    ///
    /// # Errors
    /// A number is not finite, or a plane has no normal.
    pub fn add_collider(&mut self, collider: WorldCollider, placement: Placement) -> Result<ColliderId> {
        build::require_full("world colliders", true)?;
        check_world_collider(&collider)?;
        placement.check()?;
        Ok(ColliderId::from_bits(self.broad_phase.colliders_mut().insert(MovingCollider::new(collider, placement))))
    }

    /// Removes a world collider.
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        let (index, _) = self.moving_collider(collider)?;
        self.broad_phase.colliders_mut().remove(index);
        Ok(())
    }

    /// Moves a world collider over the next frame. A jump past `teleport_distance` sweeps nothing, nor does a move
    /// in the frame in which it is enabled.
    pub fn move_collider(&mut self, collider: ColliderId, placement: Placement) -> Result<()> {
        placement.check()?;
        // Writing the same again leaves the broad phase as it is.
        if self.moving_collider(collider)?.1.wanted != placement {
            self.moving_collider_mut(collider)?.wanted = placement;
        }
        Ok(())
    }

    /// Changes a world collider's shape or settings.
    pub fn edit_world_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut WorldCollider)) -> Result<()> {
        let old = self.moving_collider(collider)?.1.collider;
        let mut edited = old;
        edit(&mut edited);
        check_world_collider(&edited)?;
        if edited != old {
            self.moving_collider_mut(collider)?.edit(edited);
        }
        Ok(())
    }

    fn moving_collider(&self, id: ColliderId) -> Result<(usize, &MovingCollider)> {
        self.broad_phase.colliders().get(id.to_bits()).ok_or(Error::StaleId("collider"))
    }

    fn moving_collider_mut(&mut self, id: ColliderId) -> Result<&mut MovingCollider> {
        let found = self.broad_phase.colliders_mut().get_mut(id.to_bits());
        found.map(|(_, moving)| moving).ok_or(Error::StaleId("collider"))
    }
}
