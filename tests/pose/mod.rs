//! Layers, constraints and twist, through the public API on every back end.

mod agreement;
mod constraints;
mod corpus_clips;
mod figure;
mod layers;
mod live;
mod masks;
mod player;
mod posed_rests;
mod refusals;
mod retargeting;
mod swinging;
mod twist;
