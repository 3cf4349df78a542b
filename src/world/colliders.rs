//! Colliders that belong to the world.

use tassel_core::surroundings::Prop;

use super::World;
use crate::{ColliderId, Error, Placement, Result, WorldCollider};

impl World {
    /// Adds a floor, a prop or any other collider that is no avatar's.
    ///
    /// # Errors
    /// A number is not finite, or a plane has no normal.
    pub fn add_collider(&mut self, collider: WorldCollider, placement: Placement) -> Result<ColliderId> {
        collider.check()?;
        placement.check()?;
        Ok(ColliderId::from_bits(self.surroundings.props_mut().insert(Prop::new(collider, placement))))
    }

    /// Removes a world collider.
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        let (index, _) = self.prop(collider)?;
        self.surroundings.props_mut().remove(index);
        Ok(())
    }

    /// Moves a world collider over the next frame. A jump past `teleport_distance` sweeps nothing.
    pub fn move_collider(&mut self, collider: ColliderId, placement: Placement) -> Result<()> {
        placement.check()?;
        let (index, &prop) = self.prop(collider)?;
        self.replace_prop(index, prop, Prop { wanted: placement, ..prop });
        Ok(())
    }

    /// Changes a world collider's shape or settings.
    pub fn edit_world_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut WorldCollider)) -> Result<()> {
        let (index, &prop) = self.prop(collider)?;
        let mut edited = prop;
        edit(&mut edited.collider);
        edited.collider.check()?;
        self.replace_prop(index, prop, edited);
        Ok(())
    }

    fn prop(&self, id: ColliderId) -> Result<(usize, &Prop)> {
        self.surroundings.props().get(id.to_bits()).ok_or(Error::StaleId("collider"))
    }

    /// Writing the same again leaves the broad phase as it is.
    fn replace_prop(&mut self, index: usize, old: Prop, new: Prop) {
        if new != old {
            self.surroundings.props_mut().items[index] = Some(new);
        }
    }
}
