//! Writing VRM 1.0.

mod clips;
mod damage;
mod licences;
mod migration;
mod springs;
mod stance;
mod support;
