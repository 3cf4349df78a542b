//! Clips, and the layers that mix them.

use std::sync::Arc;

use js_sys::Float32Array;
use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::pose::{Animator, Blend, BodyPart, Layer, Mask, Playable};
use wasm_bindgen::{JsCast, JsValue};

use crate::macros::words;
use crate::{Entries, Fault, Plain, Result, object, records};

fn empty_clip() -> Clip {
    Clip::new("", Arc::default(), Vec::new())
}

records! {
    Clip = empty_clip() => { skeleton, tracks; name }
    Layer = Self::new(Playable::Base, empty_clip()) => {
        clip; playable, retarget, blend, weight, write_defaults, mask, plant_feet
    }
    Mask = Self::default() => { ; body, disabled }
}

words! {
    Interpolation { Step "step", Linear "linear", Cubic "cubic" }
    Property { Translation "translation", Rotation "rotation", Scale "scale" }
    Blend { Override "override", Additive "additive" }
    Playable { Base "base", Additive "additive", Gesture "gesture", Action "action", Sitting "sitting", Fx "fx" }
    BodyPart {
        Root "root", Body "body", Head "head", LeftLeg "leftLeg", RightLeg "rightLeg", LeftArm "leftArm",
        RightArm "rightArm", LeftFingers "leftFingers", RightFingers "rightFingers",
    }
}

/// A `Float32Array`, which is copied whole. On the way in, any list of numbers will do.
struct Floats(Vec<f32>);

impl Plain for Floats {
    fn to_js(&self) -> JsValue {
        Float32Array::from(&self.0[..]).into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        // One that was transferred to a worker is empty, and throws when it is copied.
        match value.dyn_ref::<Float32Array>().filter(|floats| floats.length() > 0) {
            Some(floats) => Ok(Self(floats.to_vec())),
            None => Vec::from_js(value).map(Self),
        }
    }
}

impl Plain for Track {
    fn to_js(&self) -> JsValue {
        object! {
            node: self.node,
            property: self.property,
            interpolation: self.interpolation,
            times: Floats(self.times.clone()),
            values: Floats(self.values.as_flattened().to_vec()),
        }
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        let entries = Entries::of(value)?;
        entries.only(&["node", "property", "interpolation", "times", "values"])?;
        let mut interpolation = Interpolation::default();
        entries.update("interpolation", &mut interpolation)?;
        let Floats(times) = entries.get("times")?;
        let Floats(numbers) = entries.get("values")?;
        let (values, []) = numbers.as_chunks() else {
            return Err(Fault::new("expected four numbers for each value").under("values"));
        };
        Ok(Self::new(entries.get("node")?, entries.get("property")?, interpolation, times, values.to_vec()))
    }
}

impl Plain for Animator {
    fn to_js(&self) -> JsValue {
        let weight = |&playable: &Playable| (playable.name(), self.playable_weight(playable).to_js());
        let weights: Vec<_> = Playable::ALL.iter().map(weight).collect();
        object(&[
            ("layers", self.layers.to_js()),
            ("ik_pose", self.ik_pose.to_js()),
            ("playable_weights", object(&weights)),
        ])
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        let entries = Entries::of(value)?;
        entries.only(&["layers", "ik_pose", "playable_weights"])?;
        let mut animator = Self::default();
        entries.update("layers", &mut animator.layers)?;
        entries.update("ik_pose", &mut animator.ik_pose)?;
        if let Some(weights) = entries.get::<Option<JsValue>>("playable_weights")? {
            set_weights(&mut animator, &weights).map_err(|fault| fault.under("playableWeights"))?;
        }
        Ok(animator)
    }
}

fn set_weights(animator: &mut Animator, weights: &JsValue) -> Result<()> {
    Entries::of(weights)?.each(|name, weight| {
        animator.set_playable_weight(Playable::from_js(&name.into())?, weight);
        Ok(())
    })
}
