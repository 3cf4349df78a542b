//! Says what VRM cannot hold of an avatar's PhysBones, sheets and shapes: one sentence for each kind of loss.

use tassel_model::message::listed;

use super::bones::{Bone, Bones};
use super::line::MAX_BONES;
use super::strands::Strand;
use crate::Rig;
use crate::description::{Collider, Description, PhysBone, Shape};

/// `unfitted` are the PhysBones that have a strand which was not run.
pub fn losses(rig: &Rig, strands: &[Strand], bones: &Bones, unfitted: &[usize]) -> Vec<String> {
    let description = rig.description();
    let mut losses = of_physbones(rig, strands, bones, unfitted);

    let sheets = description.sheets.iter().enumerate().map(|(index, sheet)| name_or(&sheet.name, "sheet", index));
    let what = "VRM has no sheets, so their strands swing apart and a leg can pass between two";
    losses.extend(sentence(what, "sheet", sheets.collect()));

    let mut note = |what: &str, has: &dyn Fn(&Collider) -> bool| {
        let colliders = description.colliders.iter().enumerate().filter(|(_, own)| !own.editor_only && has(own));
        let name = |(index, collider): (usize, &Collider)| {
            name_of(description, &collider.name, collider.node, "collider", index)
        };
        losses.extend(sentence(what, "collider", colliders.map(name).collect()));
    };
    let is_tapered = |collider: &Collider| match collider.shape {
        Shape::TaperedCapsule { start_radius, end_radius, .. } => start_radius != end_radius,
        _ => false,
    };
    note("VRM has no tapered capsules, so plain ones follow the taper in steps", &|own| is_tapered(own) && !own.inside);
    note("VRM has no tapered capsules, so one that keeps bones inside has its larger radius", &|own| {
        is_tapered(own) && own.inside
    });
    note("VRM has no global colliders, so these push only the springs that list them", &|own| {
        own.enabled && (own.global.wearer || own.global.others)
    });
    losses
}

fn of_physbones(rig: &Rig, strands: &[Strand], bones: &Bones, unfitted: &[usize]) -> Vec<String> {
    let description = rig.description();
    let mut swung: Vec<Vec<&Bone>> = vec![Vec::new(); description.physbones.len()];
    for strand in strands {
        swung[strand.physbone].extend(strand.nodes.iter().map(|node| &bones[node]));
    }
    let mut losses = Vec::new();
    let mut note = |what: &str, has: &dyn Fn(usize, &PhysBone) -> bool| {
        let physbones = description.physbones.iter().enumerate().filter(|&(index, own)| has(index, own));
        let name = |(index, own): (usize, &PhysBone)| name_of(description, &own.name, own.root, "PhysBone", index);
        losses.extend(sentence(what, "PhysBone", physbones.map(name).collect()));
    };
    let any = |index: usize, has: fn(&Bone) -> bool| swung[index].iter().any(|bone| has(bone));
    let swings = |index: usize| !swung[index].is_empty();

    note("a PhysBone that swings no bone of its own is left out", &|index, own| !swings(index) && !own.editor_only);
    note(
        "there are too many different chains to run, so some springs are estimates that were not measured",
        &|index, _| unfitted.binary_search(&index).is_ok(),
    );
    let long = Vec::from_iter(strands.iter().filter(|strand| strand.nodes.len() > MAX_BONES).map(|long| long.physbone));
    note(&format!("only the first {MAX_BONES} bones of a chain are fitted and measured"), &|index, _| {
        long.binary_search(&index).is_ok()
    });
    note("a spring collides only at its tails, so a thin collider can pass between two", &|index, own| {
        let tests_bones = |collider: &Collider| {
            let is_solid = !collider.inside && !matches!(collider.shape, Shape::Plane { .. });
            is_solid && collider.enabled && !collider.editor_only && !collider.bones_as_spheres
        };
        swings(index) && own.colliders.iter().any(|&collider| tests_bones(&description.colliders[collider]))
    });
    note("VRM has no gravity falloff, so springs keep the shape at rest and sag less when tilted", &|index, _| {
        any(index, |bone| bone.numbers.falloff > 0.0)
    });
    note("VRM has no share of immobility, so a centre or a firmer spring stands in for it", &|index, _| {
        any(index, |bone| bone.numbers.immobile > 0.0)
    });
    note("springs do not stretch or squish", &|index, own| {
        let is_elastic = own.max_stretch.value > 0.0 || own.max_squish.value > 0.0;
        let is_pulled = own.allow_grabbing.wearer || own.allow_grabbing.others;
        (swings(index) && is_elastic && is_pulled)
            || any(index, |bone| bone.numbers.max_stretch + bone.numbers.max_squish > 0.0)
    });
    note("hands cannot touch, grab or pose VRM's springs", &|index, own| {
        swings(index) && [own.allow_collision, own.allow_grabbing].iter().any(|hands| hands.wearer || hands.others)
    });
    note("VRM has no parameters, such as _IsGrabbed and _Angle", &|_, own| own.has_parameters());
    losses
}

fn sentence(what: &str, kind: &str, names: Vec<String>) -> Option<String> {
    match names.len() {
        0 => None,
        1 => Some(format!("{what}: {kind} {}", listed(names))),
        _ => Some(format!("{what}: {kind}s {}", listed(names))),
    }
}

/// An item's own name, or else its node's, or else its number.
fn name_of(description: &Description, name: &str, node: usize, kind: &str, index: usize) -> String {
    name_or(if name.is_empty() { &description.nodes[node].name } else { name }, kind, index)
}

/// A message shows only the start of a long name, so no more than that is copied.
fn name_or(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { name.chars().take(256).collect() }
}
