//! Prints `[[physbone]]`.

use tassel_model::description::{Curve, Description, Integration, LimitType, PhysBone, PhysBoneVersion};

use super::keys::{Keys, Literal};
use super::numbers::{metres, shortest};
use super::references::References;
use super::text::Text;
use crate::Result;
use crate::physbone_fields::{IMMOBILE_TYPES, INTEGRATIONS, LIMIT_TYPES, MULTI_CHILD_TYPES, NUMBERS, Unit};
use crate::setup::comments::Comments;
use crate::setup::lengths::Scales;
use crate::setup::physbones::LIMIT_AXIS_CURVES;
use crate::text::shortened;

/// Neighbours that differ only in their roots share a section.
pub(super) fn write(
    text: &mut Text,
    description: &Description,
    comments: &Comments,
    references: &References,
    scales: &Scales,
) -> Result<()> {
    let settings = |(index, bone): (usize, &'_ PhysBone)| {
        (index, comments.physbones.get(&index), keys(bone, description, references, scales))
    };
    let mut bones = description.physbones.iter().enumerate().map(settings).peekable();
    while let Some((first, comment, shared)) = bones.next() {
        let mut roots = vec![description.physbones[first].root];
        // A list has each root once, and deals the ignored nodes out among them.
        while let Some((index, ..)) = bones.next_if(|(index, other_comment, other)| {
            let bone = &description.physbones[*index];
            *other_comment == comment && *other == shared && bone.ignored.is_empty() && !roots.contains(&bone.root)
        }) {
            roots.push(description.physbones[index].root);
        }
        let mut keys = Keys::default();
        match roots[..] {
            [only] => keys.raw("root_transform", &references.node(only)),
            _ => keys.list("root_transform", references.nodes(&roots)),
        }
        keys.append(&shared);
        text.section("physbone", comment, &keys)?;
    }
    Ok(())
}

/// All but the root.
fn keys(bone: &PhysBone, description: &Description, references: &References, scales: &Scales) -> Keys {
    let mut keys = Keys::default();
    if !bone.name.is_empty() {
        keys.unless("name", bone.name.as_str(), &shortened(&description.nodes[bone.root].name));
    }
    if bone.version == PhysBoneVersion::V1_0 {
        keys.put("version", "1.0");
    }
    keys.list_unless_empty("ignore_transforms", references.nodes(&bone.ignored));
    keys.unless("ignore_other_physbones", bone.ignore_other_physbones, false);
    if bone.endpoint != [0.0; 3] {
        keys.put("endpoint_position", metres(bone.endpoint, scales.of_leaves(bone.root, &bone.ignored).0));
    }
    keys.choice("multi_child_type", MULTI_CHILD_TYPES, bone.multi_child);
    keys.choice("integration_type", INTEGRATIONS, bone.integration);
    numbers(&mut keys, bone);
    keys.list_unless_empty("colliders", references.colliders(&bone.colliders));
    keys.unless("allow_collision", bone.allow_collision, true.into());
    keys.unless("allow_grabbing", bone.allow_grabbing, true.into());
    keys.unless("allow_posing", bone.allow_posing, true.into());
    keys.unless("snap_to_hand", bone.snap_to_hand, false);
    keys.unless("parameter", bone.parameter.as_str(), "");
    keys.unless("is_animated", bone.is_animated, false);
    keys.unless("reset_when_disabled", bone.reset_when_disabled, false);
    keys.options(&bone.options);
    keys.unless("editor_only", bone.editor_only, false);
    keys
}

/// Those that count under the bone's choices, each followed by its curve.
fn numbers(keys: &mut Keys, bone: &PhysBone) {
    let is_advanced = bone.integration == Integration::Advanced;
    let is_limited = bone.limit_type != LimitType::None;
    let mut copy = bone.clone();
    let mut default = PhysBone::new(bone.root);
    for number in NUMBERS {
        let key = number.setup_key;
        let field = &*(number.field)(&mut copy);
        let is_shown = match key {
            "pull" | "gravity" | "immobile" | "radius" => true,
            "spring" => !is_advanced,
            "momentum" | "stiffness" => is_advanced,
            "gravity_falloff" if bone.gravity.value != 0.0 => true,
            "max_angle_x" => is_limited,
            "max_angle_z" => bone.limit_type == LimitType::Polar,
            _ => field != (number.field)(&mut default),
        };
        if key == "max_angle_x" {
            keys.choice("immobile_type", IMMOBILE_TYPES, bone.immobile_type);
            keys.choice("limit_type", LIMIT_TYPES, bone.limit_type);
        }
        if key == "radius" && is_limited {
            limit_rotation(keys, bone);
        }
        if is_shown {
            match number.unit {
                Unit::Degrees => keys.put(key, degrees(field.value)),
                Unit::Metres | Unit::Stretch => keys.put(key, field.value.max(0.0)),
                Unit::Share | Unit::SignedShare => keys.put(key, field.value),
            }
            keys.list_unless_empty(&format!("{key}_curve"), points(&field.curve));
        }
    }
}

fn limit_rotation(keys: &mut Keys, bone: &PhysBone) {
    keys.unless("limit_rotation", bone.limit_rotation.each_ref().map(|angle| degrees(angle.value)), [0.0; 3]);
    for (key, angle) in LIMIT_AXIS_CURVES.into_iter().zip(&bone.limit_rotation) {
        keys.list_unless_empty(key, points(&angle.curve));
    }
}

/// Unity's degrees are read in f32, so the number that was typed is the nearest f32 to this one, or next to that.
fn degrees(radians: f32) -> f64 {
    let read = |degrees: f64| (degrees as f32).to_radians();
    let near = radians.to_degrees();
    let candidates = [near, near.next_down(), near.next_up()].into_iter().filter(|near| near.to_radians() == radians);
    let decimals = candidates.map(|near| shortest(near.into(), radians, read));
    decimals
        .min_by_key(|decimal| decimal.literal().len())
        .unwrap_or_else(|| shortest(near.into(), near, |near| near as f32))
}

/// With slopes, unless straight lines give the same curve.
fn points(curve: &Curve) -> Vec<String> {
    let points: Vec<[f32; 2]> = curve.keys.iter().map(|key| [key.position, key.value]).collect();
    let straight = Curve::linear(&points);
    let spans = |curve: &Curve| -> Vec<[f32; 2]> {
        curve.keys.windows(2).map(|pair| [pair[0].out_slope, pair[1].in_slope]).collect()
    };
    if spans(&straight) == spans(curve) {
        return points.iter().map(Literal::literal).collect();
    }
    curve.keys.iter().map(|key| [key.position, key.value, key.in_slope, key.out_slope].literal()).collect()
}
