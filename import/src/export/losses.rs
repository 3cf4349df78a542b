//! Lists what a description has and VRM cannot hold.

use tassel_model::description::{Collider, Description, Permission, Spring};
use tassel_model::message::listed;

use super::{chains, colliders};

/// What is lost, what becomes of it, and whether an item has it.
type Loss<T> = (&'static str, &'static str, fn(&T) -> bool);

const OF_SPRINGS: [Loss<Spring>; 5] = [
    ("a chain's weight", "swing fully", |spring| spring.options.weight != 1.0),
    ("continuous collision", "are tested once a tick", |spring| spring.options.continuous),
    ("a response to wind", "feel what the player gives", |spring| spring.options.wind_response != 1.0),
    ("ignoring the world's colliders", "hit what the player gives", |spring| !spring.options.world_collision),
    ("hands that push and grab", "ignore hands", |spring| {
        spring.allow_collision != Permission::default() || spring.allow_grabbing != Permission::default()
    }),
];

const OF_COLLIDERS: [Loss<Collider>; 2] = [
    ("disabled colliders", "are left out", |collider| !colliders::is_on(collider)),
    ("global colliders", "push only the springs that list them", |collider| {
        colliders::is_on(collider) && collider.global != Permission::default()
    }),
];

/// `file` is what the source holds. `idle` are the springs that swing nothing.
pub(super) fn list(avatar: &Description, file: &Description, idle: &[usize]) -> Vec<String> {
    let mut losses = Vec::new();
    let mut add = |what: &str, outcome: &str, names: Vec<&str>| {
        losses.extend((!names.is_empty()).then(|| format!("{what}: these {outcome}: {}", listed(names))));
    };
    let name_of = |node: usize| avatar.nodes[node].name.as_str();
    let springs = |has: &dyn Fn(&Spring) -> bool| -> Vec<&str> {
        avatar.springs.iter().filter(|spring| has(spring)).map(|spring| spring_name(avatar, spring)).collect()
    };
    add("disabled chains", "are left out", springs(&|spring| !chains::is_on(spring)));
    let idle = idle.iter().map(|&spring| spring_name(avatar, &avatar.springs[spring]));
    add("chains with no bone of their own to swing", "are left out", idle.collect());
    for (what, outcome, has) in OF_SPRINGS {
        add(what, outcome, springs(&|spring| chains::is_on(spring) && has(spring)));
    }
    for (what, outcome, has) in OF_COLLIDERS {
        let affected = avatar.colliders.iter().filter(|collider| has(collider));
        add(what, outcome, affected.map(|it| if it.name.is_empty() { name_of(it.node) } else { &it.name }).collect());
    }
    let hands = avatar.hands.iter().flatten();
    add("colliders of hands", "lose theirs", hands.map(|hand| name_of(hand.node)).collect());
    add("twist dispersal", "keep their twist", avatar.twists.iter().map(|twist| name_of(twist.end)).collect());
    if avatar.constraints != file.constraints {
        losses.push("changes to node constraints: the file keeps those that it had".into());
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
