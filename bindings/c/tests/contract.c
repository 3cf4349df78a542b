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

// A cone that leans by the angle whose sine is 0.6. Its side is 1 cm into the ball at the tip of the tail.
static const TasselShape CONE = {
    TASSEL_SHAPE_KIND_TAPERED_CAPSULE, {-0.18f, 0.6f, -0.11f}, {-0.18f, 0.6f, 0.04f}, 0.12f};
static const float CONE_END_RADIUS = 0.03f;

// Whether a tick moves the tip of the tail, which hangs at (-0.1, 0.6, 0), away from the cone's axis and thick end.
static bool cone_pushes(const TasselDescription *description, const TasselWorldCollider *prop) {
    const TasselPlacement origin = placed_at(0);
    TasselSettings settings;
    TasselWorld *own;
    TasselRig *compiled;
    TasselAvatarId wearer;
    TasselColliderId id;
    TasselWorldMatrix tip;
    OK(tassel_settings_default(&settings, sizeof settings));
    settings.smoothing = TASSEL_SMOOTHING_NONE;
    OK(tassel_world_new(&settings, 1, &own));
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_world_spawn(own, compiled, &origin, NULL, &wearer));
    if (prop) OK(tassel_world_add_collider(own, prop, &origin, &id));
    OK(tassel_world_step(own, 0));
    OK(tassel_world_step(own, 1.0 / 60));
    OK(tassel_avatar_node_matrix(own, wearer, TAIL_TIP, &tip));
    tassel_world_free(own);
    tassel_rig_free(compiled);
    return tip.rows[0][3] > -0.093 && tip.rows[0][3] < -0.091 && tip.rows[2][3] > 0.005 && tip.rows[2][3] < 0.007;
}

static void a_tapered_capsule_pushes_as_a_prop_a_global_collider_and_a_hand(void) {
    TasselDescription *description = describe();
    TasselWorldCollider prop;
    TasselCollider collider;
    TasselShape on_head = CONE;
    uint32_t index;
    on_head.start[1] = on_head.end[1] = -0.4f;
    REQUIRE(!cone_pushes(description, NULL));
    OK(tassel_world_collider_default(&prop, sizeof prop));
    prop.shape = CONE;
    REQUIRE(!cone_pushes(description, &prop));
    prop.end_radius = CONE_END_RADIUS;
    REQUIRE(cone_pushes(description, &prop));

    OK(tassel_collider_default(&collider, sizeof collider));
    collider.shape = on_head;
    collider.end_radius = CONE_END_RADIUS;
    OK(tassel_description_add_collider(description, &collider, &index));
    OK(tassel_description_set_collider_global(description, index, true, false));
    REQUIRE(cone_pushes(description, NULL));

    OK(tassel_description_set_collider_global(description, index, false, false));
    FAILS(tassel_description_add_hand(description, TASSEL_HAND_RIGHT, HEAD, &on_head), INVALID, "add_tapered_hand");
    OK(tassel_description_add_tapered_hand(description, TASSEL_HAND_RIGHT, HEAD, &on_head, CONE_END_RADIUS));
    REQUIRE(cone_pushes(description, NULL));
    tassel_description_free(description);
}

static void a_program_without_end_radius_keeps_it_and_no_other_kind_reads_it(void) {
    const size_t older = offsetof(TasselCollider, end_radius);
    const TasselPlacement far_off = placed_at(500);
    TasselCollider original, collider;
    TasselWorldCollider prop;
    TasselColliderId id;
    REQUIRE(sizeof(TasselShape) == 32 && older == 52 && offsetof(TasselWorldCollider, end_radius) == 64);
    OK(tassel_avatar_collider(world, avatar, 0, &original, sizeof original));
    collider = original;
    collider.shape = CONE;
    memset(&collider.end_radius, 0xff, sizeof collider.end_radius);
    FAILS(tassel_avatar_set_collider(world, avatar, 0, &collider), INVALID, "end_radius");
    collider.end_radius = CONE_END_RADIUS;
    OK(tassel_avatar_set_collider(world, avatar, 0, &collider));

    collider.end_radius = 7;
    OK(tassel_avatar_collider(world, avatar, 0, &collider, older));
    REQUIRE(collider.size == older && collider.end_radius == 7);
    collider.enabled = 0;
    OK(tassel_avatar_set_collider(world, avatar, 0, &collider));
    OK(tassel_avatar_collider(world, avatar, 0, &collider, sizeof collider));
    REQUIRE(memcmp(&collider.shape, &CONE, sizeof CONE) == 0 && collider.end_radius == CONE_END_RADIUS);
    REQUIRE(!collider.enabled);

    memset(&original.end_radius, 0xff, sizeof original.end_radius);
    OK(tassel_avatar_set_collider(world, avatar, 0, &original));
    memset(&prop, 0xff, sizeof prop);
    OK(tassel_world_collider_default(&prop, offsetof(TasselWorldCollider, end_radius)));
    OK(tassel_world_add_collider(world, &prop, &far_off, &id));
    prop.size = sizeof prop;
    OK(tassel_world_set_collider(world, id, &prop));
    OK(tassel_world_remove_collider(world, id));
}

// Hips with a leg and a ring of springs. The strands start at the nodes in `strands`.
enum { STRANDS = 8 };
static TasselDescription *describe_skirt(uint32_t strands[STRANDS]) {
    static const float ring[STRANDS] = {1, 0.7f, 0, -0.7f, -1, -0.7f, 0, 0.7f};
    TasselTransform rest = {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    TasselDescription *description;
    TasselCollider leg;
    TasselSpring spring;
    TasselSpringJoint joint;
    uint32_t hips, index;
    OK(tassel_description_new(&description));
    OK(tassel_description_add_node(description, "hips", TASSEL_NONE, &rest, &hips));
    OK(tassel_collider_default(&leg, sizeof leg));
    leg.shape.kind = TASSEL_SHAPE_KIND_TAPERED_CAPSULE;
    leg.shape.end[1] = -0.4f;
    leg.shape.radius = 0.08f;
    leg.end_radius = 0.05f;
    OK(tassel_description_add_collider(description, &leg, NULL));
    OK(tassel_spring_default(&spring, sizeof spring));
    OK(tassel_spring_joint_default(&joint, sizeof joint));
    for (int strand = 0; strand < STRANDS; strand++) {
        OK(tassel_description_add_spring(description, &spring, NULL, 0, &index));
        joint.node = hips;
        for (int depth = 0; depth < 4; depth++) {
            const float outwards = depth == 0 ? 0.16f : 0.03f;
            rest.translation[0] = outwards * ring[strand];
            rest.translation[1] = depth == 0 ? 0 : -0.12f;
            rest.translation[2] = outwards * ring[(strand + 2) % STRANDS];
            OK(tassel_description_add_node(description, "skirt", joint.node, &rest, &joint.node));
            OK(tassel_description_add_spring_joint(description, index, &joint));
            if (depth == 0) strands[strand] = joint.node;
        }
    }
    return description;
}

static void a_sheet_is_added_and_read_back_from_its_rig(void) {
    const uint32_t leg = 0;
    uint32_t strands[STRANDS], found[STRANDS], index;
    TasselDescription *description = describe_skirt(strands);
    TasselSheet sheet, read;
    TasselRig *compiled;
    TasselRigInfo info;
    char name[8];
    size_t count;
    OK(tassel_sheet_default(&sheet, sizeof sheet));
    REQUIRE(sheet.closed == 1 && sheet.link == 0.5f && sheet.slack == 0.1f);
    REQUIRE(sheet.thickness == 0.03f && sheet.friction == 0.5f);
    sheet.closed = 0;
    sheet.friction = 0.25f;
    FAILS(tassel_description_add_sheet(description, &sheet, "", NULL, 2, NULL, 0, NULL), NULL_POINTER, "strands");
    OK(tassel_description_add_sheet(description, &sheet, "coat", strands, STRANDS, &leg, 1, &index));
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_rig_info(compiled, &info, sizeof info));
    OK(tassel_rig_sheet(compiled, index, &read, sizeof read));
    OK(tassel_rig_sheet_name(compiled, index, name, sizeof name, &count));
    REQUIRE(info.sheets == 1 && memcmp(&read, &sheet, sizeof sheet) == 0 && strcmp(name, "coat") == 0);
    OK(tassel_rig_sheet_strands(compiled, index, found, STRANDS, &count));
    REQUIRE(count == STRANDS && memcmp(found, strands, sizeof strands) == 0);
    OK(tassel_rig_sheet_colliders(compiled, index, found, STRANDS, &count));
    REQUIRE(count == 1 && found[0] == leg);
    FAILS(tassel_rig_sheet(compiled, 1, &read, sizeof read), INVALID, "no sheet 1, only 1");
    tassel_rig_free(compiled);

    OK(tassel_description_add_sheet(description, &sheet, "rag", strands, 1, NULL, 0, NULL));
    FAILS(tassel_rig_compile(description, &compiled), INVALID, "rag");
    tassel_description_free(description);
}

static void a_skirt_is_found_once_and_hair_and_tails_are_not(void) {
    uint32_t strands[STRANDS], added, leg;
    TasselDescription *description = describe_skirt(strands), *other = describe();
    TasselRig *compiled;
    TasselSheet sheet;
    char report[1024];
    size_t count;
    OK(tassel_description_find_sheets(other, &added));
    OK(tassel_description_sheet_report(other, report, sizeof report, &count));
    REQUIRE(added == 0 && strstr(report, "no sheet at nodes"));
    FAILS(tassel_description_find_sheet_colliders(other, 0), INVALID, "sheet 0");
    FAILS(tassel_description_find_sheets(NULL, &added), NULL_POINTER, "description");

    OK(tassel_description_find_sheets(description, &added));
    OK(tassel_description_sheet_report(description, report, sizeof report, &count));
    REQUIRE(added == 1 && strstr(report, "sheet 0") && strstr(report, "8 strands"));
    OK(tassel_description_find_sheets(description, &added));
    REQUIRE(added == 0);
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_rig_sheet(compiled, 0, &sheet, sizeof sheet));
    OK(tassel_rig_sheet_strands(compiled, 0, NULL, 0, &count));
    REQUIRE(sheet.closed && count == STRANDS);
    tassel_rig_free(compiled);
    tassel_description_free(description);

    description = describe_skirt(strands);
    OK(tassel_description_add_sheet(description, &sheet, "", strands, STRANDS, NULL, 0, NULL));
    OK(tassel_description_find_sheet_colliders(description, 0));
    OK(tassel_rig_compile(description, &compiled));
    OK(tassel_rig_sheet_colliders(compiled, 0, &leg, 1, &count));
    REQUIRE(count == 1 && leg == 0);
    tassel_rig_free(compiled);
    tassel_description_free(description);
    tassel_description_free(other);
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
    a_tapered_capsule_pushes_as_a_prop_a_global_collider_and_a_hand();
    a_program_without_end_radius_keeps_it_and_no_other_kind_reads_it();
    a_sheet_is_added_and_read_back_from_its_rig();
    a_skirt_is_found_once_and_hair_and_tails_are_not();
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
