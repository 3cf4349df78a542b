//! Says what a description has and VRM cannot hold: one sentence for each kind of loss.

use tassel_model::description::{Collider, Description, Permission, Spring};
use tassel_model::message::listed;

use super::{chains, colliders};

/// What is lost, and whether an item has it.
type Loss<T> = (&'static str, fn(&T) -> bool);

const OF_SPRINGS: [Loss<Spring>; 5] = [
    ("VRM has no weights, so springs swing fully", |spring| spring.options.weight != 1.0),
    ("VRM has no continuous collision, so a fast collider can pass through", |spring| spring.options.continuous),
    ("VRM has no wind response", |spring| spring.options.wind_response != 1.0),
    ("VRM cannot keep the world's colliders off a spring", |spring| !spring.options.world_collision),
    ("hands cannot touch or grab VRM's springs", |spring| {
        spring.allow_collision != Permission::default() || spring.allow_grabbing != Permission::default()
    }),
];

const OF_COLLIDERS: [Loss<Collider>; 2] = [
    ("VRM has no disabled colliders, so these are left out", |collider| !colliders::is_on(collider)),
    ("VRM has no global colliders, so these push only the springs that list them", |collider| {
        colliders::is_on(collider) && collider.global != Permission::default()
    }),
];

/// `file` is what the source holds. `idle` are the springs that swing nothing.
pub(super) fn list(avatar: &Description, file: &Description, idle: &[usize]) -> Vec<String> {
    let mut losses = Vec::new();
    let mut add = |what: &str, kind: &str, names: Vec<&str>| {
        let plural = if names.len() == 1 { "" } else { "s" };
        losses.extend((!names.is_empty()).then(|| format!("{what}: {kind}{plural} {}", listed(names))));
    };
    let name_of = |node: usize| avatar.nodes[node].name.as_str();
    let springs = |has: &dyn Fn(&Spring) -> bool| -> Vec<&str> {
        avatar.springs.iter().filter(|spring| has(spring)).map(|spring| spring_name(avatar, spring)).collect()
    };
    add("VRM has no disabled chains, so these are left out", "spring", springs(&|spring| !chains::is_on(spring)));
    let idle = idle.iter().map(|&spring| spring_name(avatar, &avatar.springs[spring]));
    add("a spring needs a bone of its own to swing, so these are left out", "spring", idle.collect());
    for (what, has) in OF_SPRINGS {
        add(what, "spring", springs(&|spring| chains::is_on(spring) && has(spring)));
    }
    for (what, has) in OF_COLLIDERS {
        let affected = avatar.colliders.iter().filter(|collider| has(collider));
        let names = affected.map(|own| if own.name.is_empty() { name_of(own.node) } else { &own.name });
        add(what, "collider", names.collect());
    }
    let hands = avatar.hands.iter().flatten();
    add("VRM has no colliders for hands", "node", hands.map(|hand| name_of(hand.node)).collect());
    add("VRM has no twist dispersal", "end bone", avatar.twists.iter().map(|twist| name_of(twist.end)).collect());
    if avatar.constraints != file.constraints {
        losses.push("changes to node constraints are not written, so the file keeps those that it had".into());
    }
    losses
}

/// Its own name, or else its first node's.
fn spring_name<'a>(avatar: &'a Description, spring: &'a Spring) -> &'a str {
    match spring.joints.first() {
        Some(first) if spring.name.is_empty() => &avatar.nodes[first.node].name,
        _ => &spring.name,
    }
}
