// Model transforms: where nodes are in the avatar's space. Segments hang from them, and colliders sit on them.
//
// The CPU goes from each node to its children. Here every lane works out one node's link, and then joins the links
// above its own, so that a spine of ten nodes needs no ten barriers.

const ORIGIN = ModelTransform(vec3(0.0), 1.0, QUATERNION_IDENTITY, 1.0);

fn model_transform(index: u32) -> ModelTransform {
    return shared_ModelTransform(index * ModelTransform_quads);
}

fn share_model_transform(index: u32, transform: ModelTransform) {
    share_ModelTransform(index * ModelTransform_quads, transform);
}

// The animated pose at the time of this pass.
fn local_at_time(slot: u32) -> LocalTransform {
    let is_after_cut = has_flag(PLAN_CUT) && pass_mode() == PassMode_Tick;
    let is_now = pass_time() == 1.0 || !has_flag(PLAN_MOVED) || has_flag(PLAN_FRESH) || is_after_cut;
    // Both are asked for without a branch, so that they are waited for together.
    let now = load_LocalTransform(in_pose(my_pose(), slot));
    let before = load_LocalTransform(select(before_at(slot), in_pose(my_pose(), slot), is_now));
    let blended = interpolate(before, now, pass_time());
    return LocalTransform(
        select(blended.translation, now.translation, is_now),
        select(blended.rotation, normalize(now.rotation), is_now),
        select(blended.scale, now.scale, is_now),
    );
}

fn follow_link(parent: ModelTransform, link: Link) -> ModelTransform {
    let position = parent.position + rotate(parent.rotation, link.offset * (parent.scale * parent.stretch));
    return ModelTransform(position, parent.scale * link.scale, multiply(parent.rotation, link.rotation), 1.0);
}

fn link_of(operation: NodeOp) -> Link {
    if is_flexible() {
        return rigid_node(operation.involved).link;
    }
    if operation.reads_pose == 0u {
        return operation.rest;
    }
    let local = local_at_time(operation.slot);
    let offset = local.translation * operation.parent_rest_scale;
    return Link(offset, local.scale.x * operation.inverse_rest_scale, local.rotation);
}

// A node operation's model transform, and its link.
struct OwnLink {
    transform: u32,
    link: NodeLink,
}

// Leaves the link in the place of the model transform.
fn share_link(index: u32) -> OwnLink {
    const_assert NodeLink_quads == ModelTransform_quads;
    let node = read_LinkedNodeOp(my_nodes() + index * LinkedNodeOp_quads);
    let link = NodeLink(link_of(node.operation), node.operation.parent, node.has_linked_parent);
    share_NodeLink(node.operation.transform * NodeLink_quads, link);
    return OwnLink(node.operation.transform, link);
}

fn follow_links(own: NodeLink) -> ModelTransform {
    var top = own;
    var below = Link(vec3(0.0), 1.0, QUATERNION_IDENTITY);
    while top.has_linked_parent != 0u {
        let joined = follow_link(ModelTransform(top.link.offset, top.link.scale, top.link.rotation, 1.0), below);
        below = Link(joined.position, joined.scale, joined.rotation);
        top = shared_NodeLink(top.parent * NodeLink_quads);
    }
    // The top link is kept apart, since its parent's stretch moves only that one.
    return follow_link(follow_link(model_transform(top.parent), top.link), below);
}

// Takes a point that is fixed to a node from where that node was to where it is.
fn motion_between(before: ModelTransform, now: ModelTransform) -> Affine {
    let axes = matrix_of(multiply(now.rotation, inverse(before.rotation)));
    return affine_from(axes, now.position - axes * before.position);
}
