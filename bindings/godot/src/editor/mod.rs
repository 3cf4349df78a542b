//! What runs only in the editor.

mod export;
pub mod help;
mod plugin;
mod vrm_importer;
