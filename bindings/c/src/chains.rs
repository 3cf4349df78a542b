//! Chains of either kind, and the weights that blend them with the animation.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tassel::{AvatarId, ChainId, Rig};

use crate::mirror::{Mirror, item};
use crate::pointers::{Buffer, give, need, text};
use crate::rig::TasselRig;
use crate::status::{Result, TasselStatus, guard, invalid};
use crate::transform::TasselAvatarId;
use crate::world::TasselWorld;

/// A chain of either kind. A rig's springs count from zero, and its PhysBones follow them.
pub type TasselChainId = u32;

pub(crate) fn chain_in(rig: &Rig, chain: TasselChainId) -> Result<ChainId> {
    let description = rig.description();
    let index = item("chain", 0..description.springs.len() + description.physbones.len(), chain)?;
    Ok(index.checked_sub(description.springs.len()).map_or(ChainId::Spring(index), ChainId::PhysBone))
}

/// Gets the first chain with this name, or `TASSEL_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_find_chain(
    rig: Option<&TasselRig>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<TasselChainId>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        give(out, || Ok(Mirror::of(&need!(rig).rig.chains().position(|chain| chain.1 == name))))
    })
}

/// Gets the chain that swings a node, or else its nearest ancestor that swings; or `TASSEL_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_rig_node_chain(
    rig: Option<&TasselRig>,
    node: u32,
    out: Option<&mut MaybeUninit<TasselChainId>>,
) -> TasselStatus {
    guard(|| {
        let rig = &need!(rig).rig;
        item("node", &rig.description().nodes, node)?;
        let wanted = rig.chain_of(node as usize);
        give(out, || Ok(Mirror::of(&rig.chains().position(|chain| Some(chain.0) == wanted))))
    })
}

/// Gets a chain's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_chain_name(
    rig: Option<&TasselRig>,
    chain: TasselChainId,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let found = need!(rig).rig.chains().nth(chain as usize);
        buffer.finish_text(found.ok_or_else(|| invalid(format!("there is no chain {chain}")))?.1)
    })
}

/// Sets a whole avatar's weight, which multiplies each chain's: from 0, the animation alone, to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_weight(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    weight: f32,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.input(AvatarId::from_bits(avatar))?.set_weight(weight)?))
}

/// Gets a whole avatar's weight.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_weight(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    out: Option<&mut MaybeUninit<f32>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.weight(AvatarId::from_bits(avatar))?)))
}

/// Sets the `weight` of one of an avatar's chains. It compiles and allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_chain_weight(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    chain: TasselChainId,
    weight: f32,
) -> TasselStatus {
    guard(|| {
        let world = &mut need!(world).0;
        let avatar = AvatarId::from_bits(avatar);
        let chain = chain_in(world.rig(avatar)?, chain)?;
        Ok(world.input(avatar)?.set_chain_weight(chain, weight)?)
    })
}

/// Gets the weight of one of an avatar's chains, before the avatar's own multiplies it.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_chain_weight(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    chain: TasselChainId,
    out: Option<&mut MaybeUninit<f32>>,
) -> TasselStatus {
    guard(|| {
        let world = &need!(world).0;
        let avatar = AvatarId::from_bits(avatar);
        give(out, || Ok(world.chain_weight(avatar, chain_in(world.rig(avatar)?, chain)?)?))
    })
}
