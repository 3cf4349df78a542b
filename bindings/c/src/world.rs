//! Making, stepping and setting up a world.

use std::mem::MaybeUninit;

use tassel::{AvatarId, CpuOptions, Settings, Threads, World, rayon};

use crate::mirror::{read, write};
use crate::pointers::{Buffer, give, give_object, list, need};
use crate::settings::TasselSettings;
use crate::status::{Result, TasselStatus, free, guard, invalid};
use crate::transform::TasselAvatarId;

/// A crowd of avatars, the colliders around them, and a clock.
pub struct TasselWorld(pub(crate) World);

/// Makes a world on the CPU. With 1 thread it runs on the caller's; otherwise it starts so many of its own, where 0 is
/// one for each core. Results are the same bits on any number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_new(
    settings: *const TasselSettings,
    threads: u32,
    out: Option<&mut MaybeUninit<Option<Box<TasselWorld>>>>,
) -> TasselStatus {
    guard(|| {
        give_object(out, || {
            // SAFETY: the caller keeps the header's rules for pointers.
            let settings = unsafe { read(settings, Settings::default()) }?;
            Ok(TasselWorld(World::on_cpu(settings, CpuOptions::on(start_threads(threads)?))?))
        })
    })
}

/// Makes a world on a GPU device of its own. It never falls back to the CPU. Reading results waits for the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_new_on_gpu(
    settings: *const TasselSettings,
    out: Option<&mut MaybeUninit<Option<Box<TasselWorld>>>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| give_object(out, || on_gpu(unsafe { read(settings, Settings::default()) }?).map(TasselWorld)))
}

#[cfg(feature = "gpu")]
fn on_gpu(settings: Settings) -> Result<World> {
    Ok(World::on_gpu(settings, tassel::GpuOptions::reading(tassel::Readback::Skinning))?)
}

#[cfg(not(feature = "gpu"))]
fn on_gpu(_: Settings) -> Result<World> {
    Err(crate::status::Failure::new(
        TasselStatus::Unsupported,
        "this library was built without the feature `gpu`".into(),
    ))
}

fn start_threads(count: u32) -> Result<Threads> {
    const MOST: u32 = 1024;
    match count {
        1 => Ok(Threads::Caller),
        0..=MOST => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count as usize).build();
            Ok(Threads::Pool(pool.map_err(|error| invalid(format!("threads: {error}")))?.into()))
        }
        _ => Err(invalid(format!("threads: {count} is outside the range 0 to {MOST}"))),
    }
}

/// Frees a world and all in it.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_free(world: Option<Box<TasselWorld>>) {
    free(world);
}

/// Advances by `dt` seconds. One of zero, below zero or not finite only gives new avatars their first results.
/// If a GPU fails, the time has passed all the same.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_step(world: Option<&mut TasselWorld>, dt: f64) -> TasselStatus {
    guard(|| Ok(need!(world).0.step(dt)?))
}

/// Brings in the last step's results, as reading any of them does. On a GPU it waits for them.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_wait(world: Option<&mut TasselWorld>) -> TasselStatus {
    guard(|| Ok(need!(world).0.wait().map(drop)?))
}

/// Shows the poses and layer times that were written for these avatars after the last step, in their results and
/// skinning matrices. Swinging bones keep their local rotations, and later ticks are as they would be without this call.
/// An avatar whose pose is unusable keeps what it showed and is an error, but the others are shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_show_late_poses(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let avatars = unsafe { list(avatars, avatar_count, "avatars") }?;
        Ok(need!(world).0.show_late_poses(avatars.iter().map(|&avatar| AvatarId::from_bits(avatar)))?)
    })
}

/// Lists the avatars.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_avatars(
    world: Option<&TasselWorld>,
    buffer: *mut TasselAvatarId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        unsafe { Buffer::new(buffer, capacity, count) }?.finish(need!(world).0.avatars().map(|avatar| avatar.to_bits()))
    })
}

/// Gets a world's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_settings(
    world: Option<&TasselWorld>,
    out: *mut TasselSettings,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(need!(world).0.settings())) }
}

/// Changes a world's settings from the next step on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_set_settings(
    world: Option<&mut TasselWorld>,
    settings: *const TasselSettings,
) -> TasselStatus {
    guard(|| {
        let world = &mut need!(world).0;
        // SAFETY: the caller keeps the header's rules for pointers.
        Ok(world.set_settings(unsafe { read(settings, world.settings()) }?)?)
    })
}

/// Gets how far from where the engine has put an avatar its hands and global colliders can touch others, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_max_hand_reach(
    world: Option<&TasselWorld>,
    out: Option<&mut MaybeUninit<f32>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.settings().max_hand_reach)))
}

/// Sets that reach, from 0 to infinity. A placement that enlarges an avatar multiplies it. The default is 5.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_set_max_hand_reach(world: Option<&mut TasselWorld>, metres: f32) -> TasselStatus {
    guard(|| {
        let world = &mut need!(world).0;
        let mut settings = world.settings();
        settings.max_hand_reach = metres;
        Ok(world.set_settings(settings)?)
    })
}
