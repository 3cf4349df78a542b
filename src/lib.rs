//! Bone dynamics for crowds of avatars: VRM springs and PhysBones, on SIMD CPUs and on GPUs.
//!
//! A [`Description`](description::Description), built in code or imported, is compiled into a [`Rig`]. A [`World`]
//! holds avatars that wear rigs. On each frame an engine writes their poses, steps the world, and reads [`Results`].
//!
//! ```
//! use tassel::description::{Description, Spring};
//! use tassel::{Placement, Rig, Settings, Transform, World};
//!
//! let mut description = Description::default();
//! let head = description.add_node("head", None, Transform::from_translation([0.0, 1.6, 0.0]));
//! let hair = description.add_node("hair", Some(head), Transform::IDENTITY);
//! let tip = description.add_node("tip", Some(hair), Transform::from_translation([0.0, -0.2, 0.0]));
//! description.springs.push(Spring::through([hair, tip]));
//!
//! let mut world = World::new(Settings::default())?;
//! let avatar = world.spawn(&Rig::compile(&description)?, Placement::IDENTITY)?;
//! for frame in 0..30 {
//!     world.set_placement(avatar, Placement::at([0.02 * f64::from(frame), 0.0, 0.0]))?;
//!     world.step(1.0 / 60.0)?;
//! }
//! let (node, local) = world.wait()?.driven(avatar)?.next().unwrap();
//! assert!(node == hair && local.rotation[2] < -0.1, "the hair trails behind");
//! # Ok::<(), tassel::Error>(())
//! ```
//!
//! Units are metres, seconds and radians, in glTF's axes: right-handed, with Y up. Quaternions are x, y, z, w.
//! Any call that takes an id fails with [`Error::StaleId`] if what it named is gone.
//!
//! | Feature | Default | What it adds |
//! | --- | --- | --- |
//! | `gpu` | on | Worlds on wgpu. |
//! | `import` | on | The `import` module, which reads avatar files of every format. |
//! | `import-gltf`, `-unity`, `-fbx`, `-blend`, `-setup`, `-bake`, `-export` | on | That module with one format, with baking, or with writing VRM. |
//! | `suggest` | on | The `suggest` module, which proposes dynamics for a bare model. `import` includes it. |

#[cfg(feature = "import-bake")]
pub mod bake;
pub mod fit;
pub mod procedural;
mod results;
mod world;

pub use results::{Contact, ContactPhase, DebugLine, DebugStyle, Event, Parameters, Results, Statistics, Touched};
pub use tassel_core::host::avatar::PoseMut;
pub use tassel_core::host::broad_phase::WorldCollider;
pub use tassel_core::host::ids::{AvatarId, ColliderId, GrabId};
#[cfg(feature = "gpu")]
pub use tassel_core::host::options::DevicePose;
pub use tassel_core::host::options::{AvatarOptions, Detail, Filter, Skinning};
pub use tassel_core::rig::{ChainId, Rig, RigCost};
pub use tassel_cpu::{CpuOptions, Threads, rayon};
#[cfg(feature = "gpu")]
pub use tassel_gpu::Gpu;
#[cfg(feature = "gpu")]
pub use tassel_gpu::GpuOptions;
#[cfg(feature = "gpu")]
pub use tassel_gpu::GpuStatistics;
#[cfg(feature = "gpu")]
pub use tassel_gpu::GpuTimings;
#[cfg(feature = "gpu")]
pub use tassel_gpu::Readback;
#[cfg(feature = "gpu")]
pub use tassel_gpu::SkinRange;
#[cfg(feature = "gpu")]
pub use tassel_gpu::wgpu;
#[cfg(any(
    feature = "import-gltf",
    feature = "import-unity",
    feature = "import-fbx",
    feature = "import-blend",
    feature = "import-setup"
))]
pub use tassel_import as import;
pub use tassel_model::error::{Error, Result};
pub use tassel_model::placement::Placement;
pub use tassel_model::settings::{Settings, Smoothing, Teleport};
pub use tassel_model::transform::Transform;
#[cfg(feature = "suggest")]
pub use tassel_suggest as suggest;
pub use world::{Checkpoint, Commands, DetailBudget, Grabber, Input, World};

/// Keyed animation, as files hold it.
pub mod clip {
    pub use tassel_model::clip::{Clip, Interpolation, Property, Track};
}

/// An avatar as its author made it: editable, and compiled into a rig.
pub mod description {
    pub use tassel_model::description::{
        Axis, BoneMap, ChainOptions, Collider, Constraint, ConstraintKind, Curve, CurveKey, Curved, Description,
        Dispersal, Hand, HandCollider, HumanBone, Immobile, Integration, Limit, LimitType, MAX_COLLIDERS, MAX_DEPTH,
        MAX_NODES, MultiChild, Node, Permission, PhysBone, PhysBoneVersion, Shape, Sheet, SkinJoint, Spring,
        SpringJoint, Twist,
    };
    pub use tassel_model::sheets::{FoundSheet, PassedOver, SheetReport, find_sheet_colliders, find_sheets};
}

/// Layers of clips, then constraints, then twist. They make the pose that the chains hang from.
pub mod pose {
    pub use tassel_core::pose::{
        Animation, Animator, Blend, BodyPart, Layer, Mask, Playable, add_humanoid_twists, bend_directions,
        t_pose_from_clip,
    };
}

/// Has the tests compile and run the manual's code.
#[cfg(all(doctest, feature = "gpu", feature = "import"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }

    pages! {
        readme: "../README.md",
        baking: "../docs/baking.md",
        export: "../docs/export.md",
        fitting: "../docs/fitting.md",
        formats: "../docs/formats.md",
        gpu: "../docs/gpu.md",
        humanoids: "../docs/humanoids.md",
        integrating: "../docs/integrating.md",
        posing: "../docs/posing.md",
        settings: "../docs/settings.md",
        setup_file: "../docs/setup-file.md",
        sheets: "../docs/sheets.md",
        suggestions: "../docs/suggestions.md",
        tuning: "../docs/tuning.md",
    }
}
