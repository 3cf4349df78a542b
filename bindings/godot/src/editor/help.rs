//! Gives the editor the classes' help pages.

use godot::sys;

const PAGES: [&str; 5] = [
    include_str!("../../help/TasselCollider3D.xml"),
    include_str!("../../help/TasselGrab.xml"),
    include_str!("../../help/TasselModifier3D.xml"),
    include_str!("../../help/TasselWind3D.xml"),
    include_str!("../../help/TasselWorld3D.xml"),
];

/// The `godot` crate can make pages of doc comments, but then warns in every exported game.
#[allow(unsafe_code, reason = "the crate has no safe binding of this function")]
pub fn register_pages() {
    // An export template has no such function.
    if !godot::init::is_editor_hint() {
        return;
    }
    for page in PAGES {
        // SAFETY: Godot has initialised the editor's stage, and copies the text, which is UTF-8 of this length.
        unsafe {
            sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(page.as_ptr().cast(), page.len() as i64)
        };
    }
}
