//! What runs only in the editor.

mod export;
pub mod help;
mod plugin;
pub mod vrm_importer;
