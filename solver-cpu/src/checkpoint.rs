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
///
/// A ring of checkpoints outgrows the cache, so each pair is given to `prefetch` an avatar before it is copied.
pub fn copy_entries<T: Default>(
    target: &mut Vec<T>,
    source: &[T],
    avatars: &[Option<Avatar>],
    prefetch: impl Fn(&T, &T, &Avatar),
    copy: impl Fn(&mut T, &T, &Avatar),
) {
    target.resize_with(avatars.len(), T::default);
    for (index, avatar) in avatars.iter().enumerate() {
        if let Some(Some(next)) = avatars.get(index + 1) {
            prefetch(&target[index + 1], &source[index + 1], next);
        }
        match avatar {
            Some(avatar) => copy(&mut target[index], &source[index], avatar),
            None => target[index] = T::default(),
        }
    }
}
