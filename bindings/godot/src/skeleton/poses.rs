//! The calls that are made for each bone of each frame.
//!
//! The `godot` crate asks the engine whether an object is alive before every call, under a lock. That also keeps the
//! processor from fetching one bone while it waits for another, and a crowd's bones do not fit its caches. Here a
//! skeleton is checked once for all its bones.

#![allow(unsafe_code, reason = "these are bindings of the engine's methods")]

use std::marker::PhantomData;
use std::sync::OnceLock;

use glam::{Affine3A, Mat3A};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// Godot finds a method by its name and the hash of its signature, so it returns none that takes other arguments.
const METHODS: [(&str, i64); 4] = [
    ("get_bone_pose", 1_965_739_696),
    ("get_bone_pose_rotation", 476_865_136),
    ("set_bone_pose_rotation", 2_823_819_782),
    ("set_bone_pose_position", 1_530_502_735),
];

#[derive(Clone, Copy)]
struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: a method bind is immutable, and lives as long as the engine.
unsafe impl Send for Method {}
// SAFETY: as above.
unsafe impl Sync for Method {}

/// The bits of a `Transform3D`, which compare several times as fast as its floats.
#[derive(Clone, Copy)]
pub struct Pose([u64; 6]);

impl Pose {
    /// All NaN, of a kind that no arithmetic gives.
    pub const NONE: Self = Self([u64::MAX; 6]);

    /// An array's own comparison would call `memcmp`.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }

    #[inline]
    pub fn affine(&self) -> Affine3A {
        let [x, y, z, origin]: [[f32; 3]; 4] = bytemuck::cast(self.0);
        Affine3A { matrix3: Mat3A::from_cols_array_2d(&[x, y, z]).transpose(), translation: origin.into() }
    }
}

/// Nothing may run a script while this lives, since a script could free the skeleton. Its own calls run none.
pub struct Poses<'a> {
    skeleton: sys::GDExtensionObjectPtr,
    methods: [Method; 4],
    borrow: PhantomData<&'a Gd<Skeleton3D>>,
}

impl<'a> Poses<'a> {
    /// `None` if the skeleton has been freed.
    pub fn of(skeleton: &'a Gd<Skeleton3D>) -> Option<Self> {
        static FOUND: OnceLock<[Method; 4]> = OnceLock::new();
        let methods = *FOUND.get_or_init(|| METHODS.map(find));
        skeleton.is_instance_valid().then(|| Self { skeleton: skeleton.obj_sys(), methods, borrow: PhantomData })
    }

    #[inline]
    pub fn pose(&self, bone: i32) -> Pose {
        const { assert!(size_of::<Pose>() == size_of::<Transform3D>()) };
        let mut pose = Pose([0; 6]);
        // SAFETY: it takes an integer, and returns a transform, which is twelve floats.
        unsafe { self.call(self.methods[0], &[i64::from(bone).sys()], pose.0.as_mut_ptr().cast()) };
        pose
    }

    #[inline]
    pub fn rotation(&self, bone: i32) -> Quaternion {
        let mut rotation = Quaternion::IDENTITY;
        // SAFETY: it takes an integer, and returns a quaternion.
        unsafe { self.call(self.methods[1], &[i64::from(bone).sys()], rotation.sys_mut()) };
        rotation
    }

    #[inline]
    pub fn set_rotation(&self, bone: i32, rotation: Quaternion) {
        // SAFETY: it takes an integer and a quaternion, and returns nothing.
        unsafe { self.call(self.methods[2], &[i64::from(bone).sys(), rotation.sys()], std::ptr::null_mut()) };
    }

    #[inline]
    pub fn set_position(&self, bone: i32, position: Vector3) {
        // SAFETY: it takes an integer and a vector, and returns nothing.
        unsafe { self.call(self.methods[3], &[i64::from(bone).sys(), position.sys()], std::ptr::null_mut()) };
    }

    /// Godot checks the bone's index itself.
    ///
    /// # Safety
    /// `arguments` and `result` point to values of the method's types.
    #[inline]
    unsafe fn call(&self, method: Method, arguments: &[sys::GDExtensionConstTypePtr], result: sys::GDExtensionTypePtr) {
        // SAFETY: the skeleton was alive when `self` was made, and the rest is the caller's promise.
        unsafe { sys::interface_fn!(object_method_bind_ptrcall)(method.0, self.skeleton, arguments.as_ptr(), result) };
    }
}

fn find((name, hash): (&str, i64)) -> Method {
    let (class, method) = (StringName::from("Skeleton3D"), StringName::from(name));
    // SAFETY: both names outlive the call.
    let found = unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) };
    assert!(!found.is_null(), "this Godot has no Skeleton3D.{name} of 4.6's signature");
    Method(found)
}
