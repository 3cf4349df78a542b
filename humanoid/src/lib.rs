//! Finds the humanoid bones of a skeleton from its names and geometry.
//!
//! [`detect`] scores every run of three joints that could be a limb, pairs the limbs, and keeps the legs and arms that
//! make the most plausible body. Names are evidence, not rules, so a skeleton may have none.
//!
//! ```
//! use tassel_humanoid::{HumanBone, Joint, Stance, detect};
//!
//! let mut joints = vec![
//!     Joint::new("Hips", None, [0.0, 1.0, 0.0]),
//!     Joint::new("Spine", Some(0), [0.0, 1.2, 0.0]),
//!     Joint::new("Head", Some(1), [0.0, 1.6, 0.0]),
//! ];
//! for x in [1.0, -1.0] {
//!     let leg = [[0.1 * x, 0.95, 0.0], [0.1 * x, 0.5, 0.02], [0.1 * x, 0.1, 0.0]];
//!     let arm = [[0.2 * x, 1.45, 0.0], [0.5 * x, 1.45, 0.0], [0.75 * x, 1.45, 0.0]];
//!     for (mut parent, limb) in [(0, leg), (1, arm)] {
//!         for position in limb {
//!             joints.push(Joint::new("", Some(parent), position));
//!             parent = joints.len() - 1;
//!         }
//!     }
//! }
//! let humanoid = detect(&joints)?;
//! assert_eq!(humanoid.bones.get(HumanBone::LeftHand), Some(8));
//! assert_eq!(humanoid.stance, Stance::TPose);
//! # Ok::<(), tassel_humanoid::NotHumanoid>(())
//! ```

mod body;
mod bone;
mod detection;
mod findings;
mod graft;
mod hand;
mod head;
mod joint;
mod limb;
mod map;
mod name;
mod orientation;
mod outcome;
mod pair;
mod rigs;
mod search;
mod tree;
mod trunk;

pub use bone::HumanBone;
pub use detection::{detect, detect_posed};
pub use joint::Joint;
pub use map::BoneMap;
pub use outcome::{Choice, Humanoid, NotHumanoid, Stance};
