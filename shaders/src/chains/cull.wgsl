// The cheap test that rules out a contact before the exact one is tried.
// An invocation tests one pair at a time, so it measures the distance, which the CPU multiplies out.

// Whether a ball that holds all of the joint that can touch meets the collider.
fn may_touch(collider: PlacedCollider, bone: BoneCapsule, stretch: f32, physbone: bool) -> bool {
    var center = bone.tail;
    var radius = bone.tail_radius;
    if physbone && !is_tails_only(collider) {
        center = point_at(bone, 0.5);
        radius = largest_radius(bone) + bone.length * stretch * (0.5 + LENGTH_MARGIN);
    }
    let reach = radius + collider.radius;
    return length_squared(nearest(collider, center).offset) < reach * reach || is_endless(collider);
}
