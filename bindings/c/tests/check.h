// What the C tests share.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tassel.h"

#define REQUIRE(condition)                                                                           \
    do {                                                                                             \
        if (!(condition)) {                                                                          \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, tassel_last_error()); \
            exit(1);                                                                                 \
        }                                                                                            \
    } while (0)
#define OK(call) REQUIRE((call) == TASSEL_STATUS_OK)
#define FAILS(call, status, words) REQUIRE((call) == TASSEL_STATUS_##status && strstr(tassel_last_error(), words))

enum { HEAD, HAIR, HAIR_MIDDLE, HAIR_TIP, TAIL, TAIL_MIDDLE, TAIL_TIP, HAND, NODES };

static inline TasselPlacement placed_at(double x) {
    TasselPlacement placement = {{x, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return placement;
}

// A head with hair, a tail and a hand.
static inline TasselDescription *describe(void) {
    static const char *const names[NODES] = {"head", "hair", "", "", "tail", "", "", "hand"};
    static const uint32_t parents[NODES] = {TASSEL_NONE, HEAD, HAIR, HAIR_MIDDLE, HEAD, TAIL, TAIL_MIDDLE, HEAD};
    static const float offsets[NODES][3] = {{0, 1, 0},     {0.1f, 0, 0},  {0, -0.1f, 0}, {0, -0.1f, 0},
                                            {-0.1f, 0, 0}, {0, -0.2f, 0}, {0, -0.2f, 0}, {0.3f, -0.3f, 0}};
    const TasselCurveKey keys[2] = {{0, 1, 0, -0.5f}, {1, 0.5f, -0.5f, 0}};
    const TasselShape palm = {TASSEL_SHAPE_KIND_SPHERE, {0, 0, 0}, {0, 0, 0}, 0.05f};
    const TasselMatrix inverse_bind = {{{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 0, 1, 0}}};
    TasselDescription *description;
    TasselCollider collider;
    TasselSpring spring;
    TasselSpringJoint joint;
    TasselPhysBone physbone;
    uint32_t index, neck;

    OK(tassel_description_new(&description));
    for (uint32_t node = 0; node < NODES; node++) {
        TasselTransform rest = {{offsets[node][0], offsets[node][1], offsets[node][2]}, {0, 0, 0, 1}, {1, 1, 1}};
        OK(tassel_description_add_node(description, names[node], parents[node], &rest, &index));
        REQUIRE(index == node);
    }
    OK(tassel_collider_default(&collider, sizeof collider));
    collider.shape.kind = TASSEL_SHAPE_KIND_CAPSULE;
    collider.shape.end[1] = -0.3f;
    collider.shape.radius = 0.07f;
    OK(tassel_description_add_collider(description, &collider, &neck));

    OK(tassel_spring_default(&spring, sizeof spring));
    OK(tassel_description_add_spring(description, &spring, &neck, 1, &index));
    OK(tassel_spring_joint_default(&joint, sizeof joint));
    joint.hit_radius = 0.02f;
    joint.limit.kind = TASSEL_LIMIT_KIND_CONE;
    joint.limit.angle = 0.5f;
    for (joint.node = HAIR; joint.node <= HAIR_TIP; joint.node++) {
        OK(tassel_description_add_spring_joint(description, index, &joint));
    }

    OK(tassel_physbone_default(&physbone, sizeof physbone));
    physbone.root = TAIL;
    physbone.integration = TASSEL_INTEGRATION_ADVANCED;
    physbone.radius = 0.02f;
    physbone.max_stretch = 0.5f;
    OK(tassel_description_add_physbone(description, &physbone, "Tail", &neck, 1, &index));
    OK(tassel_description_set_curve(description, index, "pull", keys, 2));
    OK(tassel_description_add_hand(description, TASSEL_HAND_LEFT, HAND, &palm));
    OK(tassel_description_add_skin_joint(description, HAIR_MIDDLE, &inverse_bind));
    return description;
}

#endif
