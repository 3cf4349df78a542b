//! `TasselModifier3D`.

mod class;
mod methods;
