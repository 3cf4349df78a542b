//! Takes hold of bones, and lets go.

use tassel::description::Hand;
use tassel::{GrabId, Grabber};
use tassel_web_plain::{Result, object, read, records};
use wasm_bindgen::prelude::*;

use crate::avatars::avatar;
use crate::world::WorldCore;

struct Palm {
    avatar: u64,
    hand: Hand,
}

#[derive(Default)]
struct GrabOptions {
    as_wearer: bool,
    snapping: bool,
    firm: bool,
}

records! {
    Palm = Self { avatar: 0, hand: Hand::Left } => { avatar, hand; }
    GrabOptions = Self::default() => { ; as_wearer, snapping, firm }
}

impl WorldCore {
    /// Without a palm, it is the point that JavaScript has written.
    fn grabber(&self, palm: &JsValue, options: &JsValue) -> Result<Grabber> {
        let options: GrabOptions = read("options", options)?;
        let mut grabber = match read::<Option<Palm>>("grabber", palm)? {
            Some(palm) => Grabber::hand(avatar(palm.avatar), palm.hand),
            None => Grabber::point(self.given_point()),
        };
        if options.as_wearer {
            grabber = grabber.as_wearer();
        }
        if options.snapping {
            grabber = grabber.snapping();
        }
        Ok(if options.firm { grabber.firm() } else { grabber })
    }
}

#[wasm_bindgen]
impl WorldCore {
    #[wasm_bindgen(js_name = grabNearest)]
    pub fn grab_nearest(&mut self, reach: f64, palm: &JsValue, options: &JsValue) -> Result<Option<u64>> {
        Ok(self.world.grab_nearest(self.grabber(palm, options)?, reach)?.map(GrabId::to_bits))
    }

    #[wasm_bindgen(js_name = grabNode)]
    pub fn grab_node(&mut self, id: u64, node: usize, palm: &JsValue, options: &JsValue) -> Result<Option<u64>> {
        Ok(self.world.grab_node(self.grabber(palm, options)?, avatar(id), node)?.map(GrabId::to_bits))
    }

    pub fn grabbed(&self, id: u64) -> Result<JsValue> {
        let (avatar, node) = self.world.grabbed(GrabId::from_bits(id))?;
        Ok(object! { avatar: JsValue::from(avatar.to_bits()), node: node })
    }

    pub fn release(&mut self, id: u64) -> Result<()> {
        Ok(self.world.release(GrabId::from_bits(id))?)
    }

    #[wasm_bindgen(js_name = releasePosed)]
    pub fn release_posed(&mut self, id: u64) -> Result<bool> {
        Ok(self.world.release_posed(GrabId::from_bits(id))?)
    }

    #[wasm_bindgen(js_name = releasePoses)]
    pub fn release_poses(&mut self, id: u64, physbone: Option<usize>) -> Result<()> {
        Ok(self.world.release_poses(avatar(id), physbone)?)
    }
}
