//! Colliders that belong to the world.

use tassel_core::host::broad_phase::{MovingCollider, check_world_collider};
use tassel_model::placement::PlacementExt;

use super::state::World;
use crate::{ColliderId, Error, Placement, Result, WorldCollider};

impl World {
    /// Adds a floor, a prop or any other collider that is no avatar's.
    ///
    /// # Errors
    /// A number is not finite, or a plane has no normal.
    pub fn add_collider(&mut self, collider: WorldCollider, placement: Placement) -> Result<ColliderId> {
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

    /// Moves a world collider over the next frame. A jump past `teleport_distance` sweeps nothing.
    pub fn move_collider(&mut self, collider: ColliderId, placement: Placement) -> Result<()> {
        placement.check()?;
        let (index, &moving) = self.moving_collider(collider)?;
        self.replace_collider(index, moving, MovingCollider { wanted: placement, ..moving });
        Ok(())
    }

    /// Changes a world collider's shape or settings.
    pub fn edit_world_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut WorldCollider)) -> Result<()> {
        let (index, &moving) = self.moving_collider(collider)?;
        let mut edited = moving;
        edit(&mut edited.collider);
        check_world_collider(&edited.collider)?;
        self.replace_collider(index, moving, edited);
        Ok(())
    }

    fn moving_collider(&self, id: ColliderId) -> Result<(usize, &MovingCollider)> {
        self.broad_phase.colliders().get(id.to_bits()).ok_or(Error::StaleId("collider"))
    }

    /// Writing the same again leaves the broad phase as it is.
    fn replace_collider(&mut self, index: usize, old: MovingCollider, new: MovingCollider) {
        if new != old {
            self.broad_phase.colliders_mut().items[index] = Some(new);
        }
    }
}
