//! Detection on skeletons written after the conventions of common tools. The expected maps are model-labelled.

mod conventions;
mod hands;
mod more_conventions;
mod names;
mod refusals;
mod rig;
mod shapes;
