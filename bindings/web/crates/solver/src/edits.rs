//! Retunes one avatar. The changes are read into a copy, so that a fault among them changes nothing.

use tassel_web_plain::{Plain, Result, changed};
use wasm_bindgen::prelude::*;

use crate::avatars::avatar;
use crate::world::WorldCore;

macro_rules! edits {
    ($($edit:ident $edit_in_js:ident, $edited:ident $edited_in_js:ident;)*) => {$(
        #[wasm_bindgen]
        impl WorldCore {
            #[wasm_bindgen(js_name = $edit_in_js)]
            pub fn $edit(&mut self, id: u64, index: usize, changes: &JsValue) -> Result<()> {
                let edited = changed("changes", self.world.$edited(avatar(id), index)?, changes)?;
                Ok(self.world.$edit(avatar(id), index, |item| *item = edited)?)
            }

            #[wasm_bindgen(js_name = $edited_in_js)]
            pub fn $edited(&self, id: u64, index: usize) -> Result<JsValue> {
                Ok(self.world.$edited(avatar(id), index)?.to_js())
            }
        }
    )*};
}

edits! {
    edit_spring editSpring, edited_spring editedSpring;
    edit_physbone editPhysBone, edited_physbone editedPhysBone;
    edit_collider editCollider, edited_collider editedCollider;
    edit_twist editTwist, edited_twist editedTwist;
}
