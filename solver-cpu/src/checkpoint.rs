//! What the solver keeps for a crowd, copied into a checkpoint and back.

use tassel_core::host::avatar::Avatar;

use crate::avatar::AvatarState;
use crate::pose::Hands;

#[derive(Default)]
pub struct SavedCrowd {
    pub states: Vec<AvatarState>,
    pub hands: Vec<Hands>,
}

/// Gives `target` the entries that `source` has for `avatars`, and empties its others.
pub fn copy_entries<T: Default>(
    target: &mut Vec<T>,
    source: &[T],
    avatars: &[Option<Avatar>],
    copy: impl Fn(&mut T, &T, &Avatar),
) {
    target.resize_with(avatars.len(), T::default);
    for (index, (target, avatar)) in target.iter_mut().zip(avatars).enumerate() {
        match avatar {
            Some(avatar) => copy(target, &source[index], avatar),
            None => *target = T::default(),
        }
    }
}
