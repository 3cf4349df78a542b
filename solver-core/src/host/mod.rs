//! All of a world that needs f64 or more than one avatar. It is the same for every back end.

pub mod avatar;
pub mod broad_phase;
pub mod clock;
pub mod driver;
pub mod frame;
pub mod ids;
pub mod motion;
pub mod options;
pub mod plan;
pub mod snapshot;
pub mod solver;
pub mod space;
pub mod trajectory;
pub mod wind;
