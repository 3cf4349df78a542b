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
    let now = load_LocalTransform(in_pose(my_pose(), slot));
    let is_after_cut = has_flag(PLAN_CUT) && pass_mode() == PassMode_Tick;
    if pass_time() == 1.0 || !has_flag(PLAN_MOVED) || has_flag(PLAN_FRESH) || is_after_cut {
        return LocalTransform(now.translation, normalize(now.rotation), now.scale);
    }
    return interpolate(load_LocalTransform(before_at(slot)), now, pass_time());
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

// Leaves a node operation's link in the place of its model transform, and returns which that is.
fn share_link(index: u32) -> u32 {
    const_assert NodeLink_quads == ModelTransform_quads;
    let node = read_LinkedNodeOp(my_nodes() + index * LinkedNodeOp_quads);
    let link = NodeLink(link_of(node.operation), node.operation.parent, node.has_linked_parent);
    share_NodeLink(node.operation.transform * NodeLink_quads, link);
    return node.operation.transform;
}

fn follow_links(transform: u32) -> ModelTransform {
    var node = shared_NodeLink(transform * NodeLink_quads);
    while node.has_linked_parent != 0u {
        let above = shared_NodeLink(node.parent * NodeLink_quads);
        let upper = above.link;
        let joined = follow_link(ModelTransform(upper.offset, upper.scale, upper.rotation, 1.0), node.link);
        node = NodeLink(Link(joined.position, joined.scale, joined.rotation), above.parent, above.has_linked_parent);
    }
    return follow_link(model_transform(node.parent), node.link);
}

// Takes a point that is fixed to a node from where that node was to where it is.
fn motion_between(before: ModelTransform, now: ModelTransform) -> Affine {
    let axes = matrix_of(multiply(now.rotation, inverse(before.rotation)));
    return affine_from(axes, now.position - axes * before.position);
}
