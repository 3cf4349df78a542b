// The rules at the top of the header, and the calls that scene.c does not make.
// Usage: contract FILE SETUP
#include "check.h"

static TasselRig *rig;
static TasselWorld *world;
static TasselAvatarId avatar;

static void null_pointers_are_errors(void) {
    const TasselPlacement origin = placed_at(0);
    TasselRig *missing = rig;
    size_t count;
    FAILS(tassel_world_step(NULL, 0.1), NULL_POINTER, "world");
    FAILS(tassel_world_spawn(world, NULL, &origin, NULL, &avatar), NULL_POINTER, "rig");
    FAILS(tassel_world_spawn(world, rig, &origin, NULL, NULL), NULL_POINTER, "out");
    FAILS(tassel_world_set_settings(world, NULL), NULL_POINTER, "null");
    FAILS(tassel_world_set_placements(world, &avatar, 1, NULL), NULL_POINTER, "placements");
    FAILS(tassel_world_driven(world, &avatar, 1, NULL, 5, &count), NULL_POINTER, "buffer");
    FAILS(tassel_world_snapshot(world, NULL, 0, NULL), NULL_POINTER, "count");
    FAILS(tassel_rig_compile(NULL, &missing), NULL_POINTER, "description");
    REQUIRE(missing == NULL);
    tassel_rig_free(missing);
    OK(tassel_world_avatars(world, NULL, 0, &count));
    REQUIRE(count == 1);
}

static void wrong_values_and_stale_ids_are_errors(void) {
    const TasselPlacement origin = placed_at(0);
    const uint8_t junk[4] = {1, 2, 3, 4};
    TasselDescription *description = describe(), *damaged;
    TasselSettings settings;
    TasselSpring spring;
    TasselAvatarId gone;
    TasselRig *broken;
    bool asleep;
    OK(tassel_world_spawn(world, rig, &origin, NULL, &gone));
    FAILS(tassel_avatar_is_asleep(world, gone, &asleep), NO_RESULTS, "step");
    OK(tassel_world_despawn(world, gone));
    FAILS(tassel_avatar_reset(world, gone), STALE_ID, "avatar");
    FAILS(tassel_avatar_spring(world, 0, 0, &spring, sizeof spring), STALE_ID, "avatar");
    FAILS(tassel_grab_release(world, 1), STALE_ID, "grab");
    FAILS(tassel_world_remove_collider(world, 1), STALE_ID, "collider");
    FAILS(tassel_avatar_spring(world, avatar, 5, &spring, sizeof spring), INVALID, "only 1");
    FAILS(tassel_avatar_teleport(world, avatar, &origin, 9), INVALID, "9 is no TasselTeleport");
    FAILS(tassel_world_set_placements(world, &avatar, SIZE_MAX, &origin), INVALID, "count");
    FAILS(tassel_avatar_restore(world, avatar, junk, 4), SNAPSHOT, "not a tassel snapshot");
    FAILS(tassel_description_load("no such file.vrm", &damaged), FILE, "no such file.vrm");
    FAILS(tassel_description_load_bytes(junk, 4, &damaged), FILE, "memory");
    FAILS(tassel_description_set_human_bone(description, "\xff", 0), INVALID, "UTF-8");
    FAILS(tassel_description_set_human_bone(description, "wing", 0), INVALID, "wing");
    OK(tassel_world_settings(world, &settings, sizeof settings));
    settings.substeps = 99;
    FAILS(tassel_world_set_settings(world, &settings), INVALID, "substeps: 99 is outside the range 1 to 16");
    OK(tassel_description_ignore_node(description, 0, 1000));
    FAILS(tassel_rig_compile(description, &broken), INVALID, "1000");
    tassel_description_free(description);
}

static void a_late_pose_shows_in_matrices_read_from_a_const_world(void) {
    const TasselPlacement there = placed_at(80);
    const TasselWorld *shared = world;
    TasselBone head = {0, HEAD, {{0.5f, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    TasselAvatarOptions options;
    TasselAvatarId skinned;
    TasselMatrix stepped, shown;
    size_t count;
    OK(tassel_avatar_options_default(&options, sizeof options));
    options.skinning = TASSEL_SKINNING_CURRENT;
    OK(tassel_world_spawn(world, rig, &there, &options, &skinned));
    FAILS(tassel_avatar_shared_skinning_matrices(shared, skinned, &stepped, 1, &count), NO_RESULTS, "step");
    OK(tassel_world_step(world, 0));
    OK(tassel_world_wait(world));
    OK(tassel_avatar_shared_skinning_matrices(shared, skinned, &stepped, 1, &count));
    OK(tassel_world_set_bones(world, &skinned, 1, &head, 1));
    OK(tassel_world_show_late_poses(world, &skinned, 1));
    OK(tassel_avatar_shared_skinning_matrices(shared, skinned, &shown, 1, &count));
    REQUIRE(count == 1 && shown.rows[0][3] > stepped.rows[0][3] + 0.49f);
    head.local.rotation[3] = 0;
    OK(tassel_world_set_bones(world, &skinned, 1, &head, 1));
    FAILS(tassel_world_show_late_poses(world, &skinned, 1), INVALID, "node 0");
    FAILS(tassel_world_show_late_poses(world, NULL, 1), NULL_POINTER, "avatars");
    OK(tassel_world_despawn(world, skinned));
}

static uint32_t joints_of(const TasselDescription *description) {
    TasselRig *compiled;
    TasselRigInfo info;
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_rig_info(compiled, &info, sizeof info));
    tassel_rig_free(compiled);
    return info.joints;
}

static void nested_and_editor_only_parts_give_up_their_bones(void) {
    TasselDescription *description = describe();
    const uint32_t all = joints_of(description);
    TasselPhysBone inner;
    uint32_t index;
    OK(tassel_physbone_default(&inner, sizeof inner));
    inner.root = TAIL_MIDDLE;
    OK(tassel_description_add_physbone(description, &inner, "", NULL, 0, &index));
    REQUIRE(joints_of(description) == all);
    OK(tassel_description_ignore_other_physbones(description, 0, true));
    REQUIRE(joints_of(description) == all - 1);
    OK(tassel_description_set_editor_only(description, TASSEL_PART_PHYS_BONE, index, true));
    REQUIRE(joints_of(description) == all);
    OK(tassel_description_set_editor_only(description, TASSEL_PART_NODE, TAIL, true));
    REQUIRE(joints_of(description) == all - 2);
    FAILS(tassel_description_set_editor_only(description, TASSEL_PART_COLLIDER, 9, true), INVALID, "collider 9");
    tassel_description_free(description);
}

static void the_reach_of_hands_outlives_a_change_of_the_other_settings(void) {
    TasselSettings settings;
    float reach;
    OK(tassel_world_set_max_hand_reach(world, 12));
    FAILS(tassel_world_set_max_hand_reach(world, -1), INVALID, "max_hand_reach");
    OK(tassel_world_settings(world, &settings, sizeof settings));
    OK(tassel_world_set_settings(world, &settings));
    OK(tassel_world_max_hand_reach(world, &reach));
    REQUIRE(reach == 12);
}

static void a_collider_is_global_as_described_and_as_edited(void) {
    const TasselPlacement there = placed_at(50);
    TasselDescription *description = describe();
    TasselRig *compiled;
    TasselAvatarId wearer;
    TasselCollider collider;
    bool own, others;
    OK(tassel_description_set_collider_global(description, 0, false, true));
    FAILS(tassel_description_set_collider_global(description, 9, true, true), INVALID, "collider 9");
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_world_spawn(world, compiled, &there, NULL, &wearer));
    OK(tassel_avatar_collider(world, wearer, 0, &collider, sizeof collider));
    OK(tassel_avatar_set_collider(world, wearer, 0, &collider));
    OK(tassel_avatar_collider_global(world, wearer, 0, &own, &others));
    REQUIRE(!own && others);
    OK(tassel_avatar_set_collider_global(world, wearer, 0, true, false));
    OK(tassel_avatar_collider_global(world, wearer, 0, &own, &others));
    REQUIRE(own && !others);
    OK(tassel_world_despawn(world, wearer));
    tassel_rig_free(compiled);
    tassel_description_free(description);
}

static void weights_are_set_by_chain_and_read_back(void) {
    TasselChainId tail, unknown;
    TasselPhysBone physbone;
    TasselTwist twist;
    float weight;
    size_t count;
    OK(tassel_rig_node_chain(rig, TAIL_TIP, &tail));
    OK(tassel_rig_find_chain(rig, "no such chain", &unknown));
    OK(tassel_rig_chain_name(rig, tail, NULL, 0, &count));
    REQUIRE(tail == 1 && unknown == TASSEL_NONE && count == 1);
    OK(tassel_avatar_set_chain_weight(world, avatar, tail, 0.25f));
    OK(tassel_avatar_set_weight(world, avatar, 0.5f));
    FAILS(tassel_avatar_set_chain_weight(world, avatar, 2, 1), INVALID, "chain 2");
    FAILS(tassel_avatar_set_weight(world, avatar, 2), INVALID, "0 to 1");
    FAILS(tassel_avatar_twist(world, avatar, 0, &twist, sizeof twist), INVALID, "twist 0");
    OK(tassel_avatar_physbone(world, avatar, 0, &physbone, sizeof physbone));
    OK(tassel_avatar_chain_weight(world, avatar, tail, &weight));
    REQUIRE(weight == 0.25f && physbone.weight == 0.25f);
    OK(tassel_avatar_weight(world, avatar, &weight));
    REQUIRE(weight == 0.5f);
    OK(tassel_avatar_set_chain_weight(world, avatar, tail, 1));
    OK(tassel_avatar_set_weight(world, avatar, 1));
}

static void older_and_newer_structs_work(void) {
    struct { uint32_t size; float tick_rate; uint32_t beyond; } older = {0, 0, 77};
    struct { TasselSettings known; uint32_t added; } newer;
    OK(tassel_settings_default((TasselSettings *)&older, 8));
    REQUIRE(older.size == 8 && older.tick_rate == 60 && older.beyond == 77);
    older.tick_rate = 90;
    OK(tassel_world_set_settings(world, (TasselSettings *)&older));
    OK(tassel_world_settings(world, &newer.known, sizeof newer));
    REQUIRE(newer.known.tick_rate == 90 && newer.known.substeps == 1 && newer.added == 0);
    newer.known.tick_rate = 60;
    OK(tassel_world_set_settings(world, &newer.known));
    newer.added = 1;
    FAILS(tassel_world_set_settings(world, &newer.known), UNSUPPORTED, "later release");
    newer.known.size = 0;
    FAILS(tassel_world_set_settings(world, &newer.known), INVALID, "_default");
}

static void a_short_buffer_is_an_error_and_is_not_overrun(void) {
    char name[6] = "#####";
    size_t count;
    FAILS(tassel_rig_node_name(rig, HEAD, name, 4, &count), BUFFER_TOO_SMALL, "needs 5");
    REQUIRE(count == 5 && name[4] == '#');
    OK(tassel_rig_parameter_name(rig, 0, name, sizeof name, &count));
    REQUIRE(strcmp(name, "Tail") == 0);
}

static void whole_poses_go_in_and_come_out_in_bulk(void) {
    const TasselPlacement there = placed_at(10);
    TasselAvatarId both[2] = {avatar, 0};
    TasselTransform poses[2 * NODES];
    TasselWorldMatrix matrix;
    TasselPoint low, high;
    size_t count;
    OK(tassel_world_spawn(world, rig, &there, NULL, &both[1]));
    OK(tassel_rig_rest_pose(rig, poses, NODES, &count));
    OK(tassel_rig_rest_pose(rig, poses + NODES, NODES, &count));
    poses[NODES + HEAD].translation[1] = 3;
    FAILS(tassel_world_set_poses(world, both, 2, poses, NODES), INVALID, "16 nodes");
    OK(tassel_world_set_poses(world, both, 2, poses, 2 * NODES));
    OK(tassel_world_step(world, 0.02));
    memset(poses, 0, sizeof poses);
    FAILS(tassel_world_poses(world, both, 2, poses, NODES + HEAD + 1, &count), BUFFER_TOO_SMALL, "needs");
    REQUIRE(count == 2 * NODES && poses[NODES + HEAD].translation[1] == 3);
    OK(tassel_world_poses(world, both, 2, poses, 2 * NODES, &count));
    REQUIRE(count == 2 * NODES && poses[HEAD].translation[1] == 1 && poses[NODES + HEAD].translation[1] == 3);
    OK(tassel_avatar_node_matrix(world, both[1], HEAD, &matrix));
    OK(tassel_avatar_bounds(world, both[1], &low, &high));
    REQUIRE(matrix.rows[0][3] == 10 && matrix.rows[1][3] == 3 && low.xyz[0] < 10 && high.xyz[1] == 3);
    OK(tassel_world_debug_lines(world, both, 2, NULL, 0, &count));
    REQUIRE(count > 100);
}

static void a_world_goes_back_to_its_checkpoint(void) {
    TasselCheckpoint *checkpoint;
    TasselSettings settings;
    TasselWorld *other;
    TasselWorldMatrix matrices[2];
    OK(tassel_checkpoint_new(&checkpoint));
    FAILS(tassel_world_restore_checkpoint(world, checkpoint), INVALID, "empty");
    FAILS(tassel_world_save_checkpoint(world, NULL), NULL_POINTER, "checkpoint");
    OK(tassel_world_save_checkpoint(world, checkpoint));
    for (int run = 0; run < 2; run++) {
        const TasselPlacement moved = placed_at(0.05);
        OK(tassel_world_set_placements(world, &avatar, 1, &moved));
        OK(tassel_world_step(world, 0.04));
        OK(tassel_avatar_node_matrix(world, avatar, TAIL_TIP, &matrices[run]));
        OK(tassel_world_despawn(world, avatar));
        OK(tassel_world_restore_checkpoint(world, checkpoint));
    }
    REQUIRE(memcmp(&matrices[0], &matrices[1], sizeof matrices[0]) == 0);
    OK(tassel_world_step(world, 0));
    OK(tassel_settings_default(&settings, sizeof settings));
    OK(tassel_world_new(&settings, 1, &other));
    FAILS(tassel_world_restore_checkpoint(other, checkpoint), INVALID, "another world");
    tassel_world_free(other);
    tassel_checkpoint_free(checkpoint);
}

static void a_spring_is_held_only_once_it_allows_hands(void) {
    const TasselPlacement there = placed_at(70);
    TasselDescription *description = describe();
    TasselRig *compiled;
    TasselAvatarId wearer;
    TasselSpring spring;
    TasselSpringJoint joint;
    TasselGrabber grabber;
    TasselGrabId grab;
    OK(tassel_grabber_default(&grabber, sizeof grabber));
    grabber.firm = 1;
    OK(tassel_avatar_spring_joint(world, avatar, 0, 0, &joint, sizeof joint));
    FAILS(tassel_grab_node(world, &grabber, avatar, joint.node, &grab), INVALID, "allows grabbing");
    OK(tassel_description_allow_hands_on_springs(description, false, true));
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_world_spawn(world, compiled, &there, NULL, &wearer));
    OK(tassel_avatar_spring(world, wearer, 0, &spring, sizeof spring));
    REQUIRE(!spring.wearer_collides && spring.others_collide && !spring.wearer_grabs && spring.others_grab);
    OK(tassel_grab_node(world, &grabber, wearer, joint.node, &grab));
    OK(tassel_avatar_cut(world, wearer));
    OK(tassel_world_step(world, 0.02));
    spring.others_grab = 0;
    OK(tassel_avatar_set_spring(world, wearer, 0, &spring));
    REQUIRE(grab != 0);
    FAILS(tassel_grab_release(world, grab), STALE_ID, "grab");
    OK(tassel_world_despawn(world, wearer));
    FAILS(tassel_avatar_cut(world, wearer), STALE_ID, "avatar");
    tassel_rig_free(compiled);
    tassel_description_free(description);
}

static void a_budget_by_real_cost_heeds_priorities(void) {
    const TasselPoint viewer = {{200, 0, 0}};
    TasselDetailBudget budget;
    TasselDetail detail;
    TasselAvatarOptions options;
    double costs[3];
    OK(tassel_detail_budget_default(&budget, sizeof budget));
    OK(tassel_avatar_options(world, avatar, &options, sizeof options));
    REQUIRE(budget.frame_rate == 0 && budget.hysteresis == 0 && options.priority == 1 && !options.keeps_detail);
    budget.frame_rate = 90;
    budget.hysteresis = 0.1;
    OK(tassel_avatar_wake(world, avatar));
    OK(tassel_world_step(world, 0.02));
    for (int round = 0; round < 3; round++) {
        options.priority = round == 1 ? 100 : 1;
        options.keeps_detail = round == 2;
        OK(tassel_avatar_set_options(world, avatar, &options));
        OK(tassel_world_choose_detail(world, &viewer, &budget));
        OK(tassel_avatar_detail(world, avatar, &detail, sizeof detail));
        OK(tassel_avatar_frame_cost(world, avatar, 90, &costs[round]));
        REQUIRE(detail.paused == (round == 0));
    }
    REQUIRE(costs[0] > 0 && costs[0] < costs[1] && costs[1] == costs[2]);
    options.keeps_detail = 0;
    OK(tassel_avatar_set_options(world, avatar, &options));
    options.priority = -1;
    FAILS(tassel_avatar_set_options(world, avatar, &options), INVALID, "priority");
}

static void slices_of_nodes_go_in_and_driven_nodes_land_in_place(void) {
    TasselTransform pose[NODES], whole[NODES], locals[2];
    TasselBone bones[NODES];
    TasselStatistics statistics;
    uint32_t nodes[2] = {HEAD, NODES};
    size_t count, driven, written = 0;
    OK(tassel_rig_rest_pose(rig, pose, NODES, &count));
    locals[0] = locals[1] = pose[HEAD];
    locals[0].scale[1] = 2;
    FAILS(tassel_avatar_set_nodes(world, avatar, nodes, locals, 2), INVALID, "node");
    OK(tassel_world_step(world, 0.02));
    OK(tassel_world_statistics(world, &statistics, sizeof statistics));
    REQUIRE(statistics.flexible_avatars == 0);
    OK(tassel_avatar_set_nodes(world, avatar, nodes, locals, 1));
    OK(tassel_world_step(world, 0.02));
    OK(tassel_world_statistics(world, &statistics, sizeof statistics));
    REQUIRE(statistics.flexible_avatars == 1);
    // A program that was built before that field keeps the memory after its own struct.
    statistics.flexible_avatars = 7;
    OK(tassel_world_statistics(world, &statistics, offsetof(TasselStatistics, flexible_avatars)));
    REQUIRE(statistics.size == 48 && statistics.flexible_avatars == 7);

    memset(pose, 0, sizeof pose);
    FAILS(tassel_world_copy_driven(world, &avatar, 1, pose, NODES - 1), INVALID, "8 nodes");
    OK(tassel_world_copy_driven(world, &avatar, 1, pose, NODES));
    OK(tassel_world_driven(world, &avatar, 1, bones, NODES, &driven));
    OK(tassel_world_poses(world, &avatar, 1, whole, NODES, &count));
    for (size_t node = 0; node < NODES; node++) written += pose[node].scale[0] != 0;
    REQUIRE(driven > 0 && written == driven && whole[HEAD].scale[1] == 2);
    for (size_t bone = 0; bone < driven; bone++) {
        REQUIRE(memcmp(&pose[bones[bone].node], &whole[bones[bone].node], sizeof *pose) == 0);
    }
}

static void an_avatars_state_goes_back_to_its_snapshot(void) {
    const TasselPoint viewer = {{1000, 0, 0}};
    TasselDetailBudget budget;
    TasselDetail detail;
    TasselAvatarOptions options;
    TasselSpring spring;
    uint8_t saved[8192];
    size_t size;
    OK(tassel_avatar_snapshot(world, avatar, saved, sizeof saved, &size));
    OK(tassel_detail_budget_default(&budget, sizeof budget));
    OK(tassel_world_choose_detail(world, &viewer, &budget));
    OK(tassel_avatar_options(world, avatar, &options, sizeof options));
    options.mask = 6;
    OK(tassel_avatar_set_options(world, avatar, &options));
    OK(tassel_avatar_spring(world, avatar, 0, &spring, sizeof spring));
    spring.weight = 0.5f;
    OK(tassel_avatar_set_spring(world, avatar, 0, &spring));
    for (int restored = 0; restored < 2; restored++) {
        OK(tassel_avatar_detail(world, avatar, &detail, sizeof detail));
        OK(tassel_avatar_options(world, avatar, &options, sizeof options));
        OK(tassel_avatar_spring(world, avatar, 0, &spring, sizeof spring));
        REQUIRE(restored ? !detail.paused && options.mask == UINT32_MAX && spring.weight == 1
                         : detail.paused && options.mask == 6 && spring.weight == 0.5f);
        OK(tassel_avatar_restore(world, avatar, saved, size));
    }
}

static void a_file_takes_a_setup_and_can_be_swapped_in(const char *file, const char *setup) {
    TasselDescription *description;
    TasselRig *loaded;
    TasselRigInfo info;
    uint32_t tip, parent;
    size_t count;
    OK(tassel_description_load(file, &description));
    OK(tassel_description_apply_setup(description, setup, NULL));
    OK(tassel_rig_compile(description, &loaded));
    OK(tassel_rig_info(loaded, &info, sizeof info));
    OK(tassel_rig_find_node(loaded, "tip", &tip));
    OK(tassel_rig_node_parent(loaded, tip, &parent));
    REQUIRE(info.nodes == 4 && info.joints == 2 && info.colliders == 1 && tip == 3 && parent == 2);
    OK(tassel_avatar_swap_rig(world, avatar, loaded));
    OK(tassel_world_step(world, 0));
    OK(tassel_world_driven(world, &avatar, 1, NULL, 0, &count));
    REQUIRE(count == 2);
    tassel_description_free(description);
    tassel_rig_free(loaded);
}

int main(int argc, char **argv) {
    const TasselPlacement origin = placed_at(0);
    TasselDescription *description = describe();
    TasselSettings settings;
    REQUIRE(argc == 3 && strchr(tassel_version(), '.') && strcmp(tassel_last_error(), "") == 0);
    OK(tassel_rig_compile(description, &rig));
    OK(tassel_settings_default(&settings, sizeof settings));
    OK(tassel_world_new(&settings, 1, &world));
    OK(tassel_world_spawn(world, rig, &origin, NULL, &avatar));
    OK(tassel_world_step(world, 0));

    null_pointers_are_errors();
    wrong_values_and_stale_ids_are_errors();
    a_late_pose_shows_in_matrices_read_from_a_const_world();
    nested_and_editor_only_parts_give_up_their_bones();
    the_reach_of_hands_outlives_a_change_of_the_other_settings();
    a_collider_is_global_as_described_and_as_edited();
    weights_are_set_by_chain_and_read_back();
    older_and_newer_structs_work();
    a_short_buffer_is_an_error_and_is_not_overrun();
    whole_poses_go_in_and_come_out_in_bulk();
    slices_of_nodes_go_in_and_driven_nodes_land_in_place();
    a_world_goes_back_to_its_checkpoint();
    a_spring_is_held_only_once_it_allows_hands();
    a_budget_by_real_cost_heeds_priorities();
    an_avatars_state_goes_back_to_its_snapshot();
    a_file_takes_a_setup_and_can_be_swapped_in(argv[1], argv[2]);

    tassel_world_free(world);
    tassel_rig_free(rig);
    tassel_description_free(description);
    return 0;
}
