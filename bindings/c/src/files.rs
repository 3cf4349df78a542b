//! Reading descriptions, setups and clips from files.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::animation::TasselAnimator;
use crate::clip::TasselClip;
use crate::description::TasselDescription;
use crate::pointers::{give_object, list, need, text};
use crate::status::{Result, TasselStatus, guard};

#[cfg(feature = "import")]
mod reader {
    use tassel::import::{self, Asset, Options, setup::Setup};

    use super::*;
    use crate::status::Failure;

    impl From<import::Error> for Failure {
        fn from(error: import::Error) -> Self {
            Self::new(TasselStatus::File, error.to_string())
        }
    }

    pub fn description(name: &str, bytes: Option<&[u8]>) -> Result<TasselDescription> {
        let asset =
            bytes.map_or_else(|| import::load(name), |bytes| import::load_bytes(name, bytes, &Options::default()));
        let Asset { description, warnings, .. } = asset?;
        Ok(TasselDescription { description, warnings, ..Default::default() })
    }

    pub fn setup(path: &str, target: &mut TasselDescription) -> Result<TasselAnimator> {
        let setup = Setup::load(path, &target.description, Default::default())?;
        target.description = setup.description;
        target.warnings.extend(setup.warnings);
        Ok(TasselAnimator(setup.animator))
    }

    pub fn clip(reference: &str) -> Result<TasselClip> {
        Ok(TasselClip(import::load_clip(reference, &Options::default())?.clip.into()))
    }
}

#[cfg(not(feature = "import"))]
mod reader {
    use super::*;
    use crate::status::Failure;

    fn absent<T>() -> Result<T> {
        Err(Failure::new(TasselStatus::Unsupported, "this library was built without the feature `import`".into()))
    }

    pub fn description(_: &str, _: Option<&[u8]>) -> Result<TasselDescription> {
        absent()
    }

    pub fn setup(_: &str, _: &mut TasselDescription) -> Result<TasselAnimator> {
        absent()
    }

    pub fn clip(_: &str) -> Result<TasselClip> {
        absent()
    }
}

/// Reads an avatar from a VRM, glTF, FBX, Blender or Unity file. Its nodes are in the file's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Option<Box<TasselDescription>>>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| give_object(out, || reader::description(unsafe { text(path, "path") }?, None)))
}

/// Reads an avatar from a file in memory, without touching the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_load_bytes(
    bytes: *const u8,
    byte_count: usize,
    out: Option<&mut MaybeUninit<Option<Box<TasselDescription>>>>,
) -> TasselStatus {
    guard(|| {
        give_object(out, || {
            // SAFETY: the caller keeps the header's rules for pointers.
            reader::description("the file in memory", Some(unsafe { list(bytes, byte_count, "bytes") }?))
        })
    })
}

/// Adds a setup file's colliders, chains, twists and humanoid bones. `layers`, unless null, gets its layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_apply_setup(
    description: Option<&mut TasselDescription>,
    path: *const c_char,
    layers: Option<&mut MaybeUninit<Option<Box<TasselAnimator>>>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let apply = || reader::setup(unsafe { text(path, "path") }?, need!(description));
        if layers.is_some() { give_object(layers, apply) } else { apply().map(drop) }
    })
}

/// Reads the clip `FILE#NAME`, or the first clip of `FILE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_clip_load(
    reference: *const c_char,
    out: Option<&mut MaybeUninit<Option<Box<TasselClip>>>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| give_object(out, || reader::clip(unsafe { text(reference, "reference") }?)))
}
