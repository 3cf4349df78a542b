//! What runs only in the editor.

mod export;
pub mod help;
mod plugin;
mod project;
pub mod vrm_importer;
