// Runs a scene and prints every result's bits. examples/scene.rs does the same through the Rust API.
// Usage: scene THREADS|gpu FILE
#include "check.h"

static void print_floats(const void *numbers, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)numbers + at, sizeof bits);
        printf(" %08lx", (unsigned long)bits);
    }
    printf("\n");
}

static TasselAnimation *nodding(const TasselDescription *description, const TasselRig *rig) {
    const float times[2] = {0, 1}, values[8] = {0, 0, 0, 1, 0.6f, 0, 0, 0.8f};
    TasselClip *clip;
    TasselAnimator *animator;
    TasselAnimation *animation;
    TasselLayer layer;
    OK(tassel_clip_new(description, &clip));
    OK(tassel_clip_add_track(clip, HEAD, TASSEL_PROPERTY_ROTATION, TASSEL_INTERPOLATION_LINEAR, times, values, 2));
    OK(tassel_animator_new(&animator));
    OK(tassel_layer_default(&layer, sizeof layer));
    layer.weight = 0.75f;
    OK(tassel_animator_add_layer(animator, clip, &layer, NULL));
    OK(tassel_animation_compile(rig, animator, &animation));
    tassel_clip_free(clip);
    tassel_animator_free(animator);
    return animation;
}

static void cue(TasselWorld *world, const TasselAvatarId *avatars, int frame) {
    static TasselGrabId grab;
    TasselGrabber grabber;
    TasselSpringJoint joint;
    TasselPhysBone physbone;
    TasselCollider collider;
    TasselDetail detail;
    const TasselPlacement far_away = placed_at(2);
    bool posed;
    OK(tassel_grabber_default(&grabber, sizeof grabber));
    if (frame == 10) {
        grabber.avatar = avatars[0];
        grabber.snaps = 1;
        OK(tassel_grab_node(world, &grabber, avatars[1], TAIL_TIP, &grab));
    } else if (frame == 20) {
        OK(tassel_grab_release_posed(world, grab, &posed));
        REQUIRE(posed);
        OK(tassel_avatar_spring_joint(world, avatars[0], 0, 1, &joint, sizeof joint));
        joint.gravity_power = 2;
        OK(tassel_avatar_set_spring_joint(world, avatars[0], 0, 1, &joint));
        OK(tassel_avatar_physbone(world, avatars[0], 0, &physbone, sizeof physbone));
        physbone.pull = 0.5f;
        OK(tassel_avatar_set_physbone(world, avatars[0], 0, &physbone));
    } else if (frame == 30) {
        OK(tassel_avatar_release_poses(world, avatars[1], TASSEL_NONE));
        OK(tassel_avatar_collider(world, avatars[1], 0, &collider, sizeof collider));
        collider.shape.radius = 0.09f;
        OK(tassel_avatar_set_collider(world, avatars[1], 0, &collider));
        OK(tassel_avatar_detail(world, avatars[2], &detail, sizeof detail));
        detail.stride = 2;
        OK(tassel_avatar_set_detail(world, avatars[2], &detail));
    } else if (frame == 40) {
        OK(tassel_avatar_teleport(world, avatars[2], &far_away, TASSEL_TELEPORT_RESET));
        OK(tassel_grab_nearest(world, &grabber, 10, &grab));
    } else if (frame == 45) {
        const TasselPoint point = {{0, 0, 0.25}};
        OK(tassel_grab_move(world, grab, &point));
    }
}

static void print_results(TasselWorld *world, const TasselAvatarId *avatars) {
    TasselParameters tail;
    TasselStatistics statistics;
    TasselMatrix matrices[2];
    TasselEvent event;
    uint32_t events;
    size_t count;
    OK(tassel_world_driven(world, avatars, 3, NULL, 0, &count));
    TasselBone *bones = (TasselBone *)malloc(count * sizeof *bones);
    OK(tassel_world_driven(world, avatars, 3, bones, count, &count));
    for (size_t bone = 0; bone < count; bone++) {
        printf("bone %u %u", bones[bone].avatar, bones[bone].node);
        print_floats(&bones[bone].local, sizeof(TasselTransform));
    }
    free(bones);
    OK(tassel_avatar_parameters(world, avatars[1], 0, &tail, sizeof tail));
    const float measures[3] = {tail.angle, tail.stretch, tail.squish};
    printf("tail %u %u", tail.is_grabbed, tail.is_posed);
    print_floats(measures, sizeof measures);
    OK(tassel_avatar_skinning_matrices(world, avatars[0], matrices, 2, &count));
    printf("skin");
    print_floats(matrices, count * sizeof *matrices);
    OK(tassel_world_event_count(world, &events));
    for (uint32_t index = 0; index < events; index++) {
        OK(tassel_world_event(world, index, &event, sizeof event));
        if (event.kind == TASSEL_EVENT_KIND_CONTACT_BEGAN) {
            printf("touch %llx %u\n", (unsigned long long)event.avatar, event.node);
        }
    }
    OK(tassel_world_statistics(world, &statistics, sizeof statistics));
    printf("ticks %u %u\n", statistics.ticks_run, statistics.avatar_ticks);
}

static void play(TasselWorld *world, const TasselAvatarId *avatars, int frame) {
    const double sway = 0.03125 * abs(frame % 16 - 8);
    const TasselPlacement placements[3] = {placed_at(sway), placed_at(0.5 - sway), placed_at(2 + sway)};
    const TasselBone bone = {1, HEAD, {{0, 1, 0}, {0, (float)sway, 0, 1}, {1, 1, 1}}};
    OK(tassel_world_set_placements(world, avatars, 3, placements));
    OK(tassel_world_set_bones(world, avatars, 3, &bone, 1));
    OK(tassel_avatar_set_layer_time(world, avatars[0], 0, (float)frame / 64));
    cue(world, avatars, frame);
    OK(tassel_world_step(world, 0.02));
    print_results(world, avatars);
}

int main(int argc, char **argv) {
    TasselDescription *built = describe(), *loaded;
    TasselRig *rigs[2];
    TasselSettings settings;
    TasselAvatarOptions options;
    TasselWorldCollider ground;
    TasselColliderId ground_id;
    TasselWorld *world;
    TasselAvatarId avatars[3];
    const TasselPlacement origin = placed_at(0);
    size_t size;

    REQUIRE(argc == 3);
    OK(tassel_description_load(argv[2], &loaded));
    OK(tassel_rig_compile(built, &rigs[0]));
    OK(tassel_rig_compile(loaded, &rigs[1]));
    TasselAnimation *animation = nodding(built, rigs[0]);
    tassel_description_free(built);
    tassel_description_free(loaded);

    OK(tassel_settings_default(&settings, sizeof settings));
    settings.substeps = 2;
    settings.smoothing = TASSEL_SMOOTHING_EXTRAPOLATE;
    settings.wind[2] = 0.25f;
    settings.contact_events = 1;
    OK(strcmp(argv[1], "gpu") == 0 ? tassel_world_new_on_gpu(&settings, &world)
                                   : tassel_world_new(&settings, (uint32_t)atoi(argv[1]), &world));
    OK(tassel_world_collider_default(&ground, sizeof ground));
    ground.shape.kind = TASSEL_SHAPE_KIND_PLANE;
    ground.shape.start[1] = 0.625f;
    ground.shape.end[1] = 1;
    OK(tassel_world_add_collider(world, &ground, &origin, &ground_id));
    OK(tassel_avatar_options_default(&options, sizeof options));
    options.skinning = TASSEL_SKINNING_WITH_PREVIOUS;
    OK(tassel_world_spawn(world, rigs[0], &origin, &options, &avatars[0]));
    OK(tassel_world_spawn(world, rigs[0], &origin, NULL, &avatars[1]));
    OK(tassel_world_spawn(world, rigs[1], &origin, NULL, &avatars[2]));
    OK(tassel_avatar_set_animation(world, avatars[0], animation));
    tassel_animation_free(animation);
    tassel_rig_free(rigs[0]);

    for (int frame = 0; frame < 25; frame++) play(world, avatars, frame);
    OK(tassel_world_snapshot(world, NULL, 0, &size));
    uint8_t *snapshot = (uint8_t *)malloc(size);
    OK(tassel_world_snapshot(world, snapshot, size, &size));
    for (int frame = 25; frame < 35; frame++) play(world, avatars, frame);
    OK(tassel_world_despawn(world, avatars[2]));
    OK(tassel_world_restore(world, snapshot, size, (const TasselRig *const *)&rigs[1], 1, NULL, 0));
    for (int frame = 25; frame < 60; frame++) play(world, avatars, frame);

    free(snapshot);
    tassel_rig_free(rigs[1]);
    tassel_world_free(world);
    return 0;
}
