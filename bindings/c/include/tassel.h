// tassel: bone dynamics for crowds of avatars. MIT OR Apache-2.0.
//
// Units are metres, seconds and radians, in glTF's axes: right-handed, with Y up. Quaternions are x, y, z, w.
//
// Errors. A function returns TASSEL_STATUS_OK, or a code whose message tassel_last_error() gives. Null pointers and
//   stale ids are errors. Any other pointer must be aligned and valid for the whole call; none is kept after it.
//   A call that fails leaves its world or object as it was, unless its own comment says otherwise, or the code is
//   TASSEL_STATUS_GPU or TASSEL_STATUS_PANIC. What it was to write through a pointer may be partly written.
// Sized structs. A struct whose first field is `size` may grow in later releases. Fill one by its _default function or
//   a getter, passing its sizeof, and then change what you need. Its flags are 0 or 1.
// Lists and text. A function with `capacity` and `count` always sets `count`. Pass a null buffer and a capacity of 0 to
//   ask for the count alone. Text is UTF-8, and its count includes the closing zero.
// Threads. Use a world, description, clip or animator from one thread at a time; functions that take a world as const
//   may run on many at once, while no other is called on it. Any thread may share rigs and animations. Objects may be
//   freed in any order, and freeing null does nothing.

#ifndef TASSEL_H
#define TASSEL_H

// Made by cbindgen. To renew it: TASSEL_BLESS=1 cargo test -p tassel-c

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// No node.
#define TASSEL_NONE 4294967295

// How a call ended. Later releases may add codes.
enum TasselStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  TASSEL_STATUS_OK = 0,
  // A pointer that is needed was null.
  TASSEL_STATUS_NULL_POINTER = 1,
  // A description, setting or argument is wrong.
  TASSEL_STATUS_INVALID = 2,
  // The avatar, collider or grab is gone.
  TASSEL_STATUS_STALE_ID = 3,
  // The avatar has not been through a step.
  TASSEL_STATUS_NO_RESULTS = 4,
  // The buffer is too small. `count` says how much is needed.
  TASSEL_STATUS_BUFFER_TOO_SMALL = 5,
  // A snapshot is damaged, too new, or made for other rigs.
  TASSEL_STATUS_SNAPSHOT = 6,
  // A file is missing or damaged.
  TASSEL_STATUS_FILE = 7,
  // There is no GPU, it was lost, or the crowd does not fit on it. See `tassel_last_error_is_fatal`.
  TASSEL_STATUS_GPU = 8,
  // The library was built without the feature that this needs.
  TASSEL_STATUS_UNSUPPORTED = 9,
  // A bug in tassel. Free the object that the call was changing.
  TASSEL_STATUS_PANIC = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselStatus TasselStatus;
#else
typedef uint32_t TasselStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What chains show between ticks.
enum TasselSmoothing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The last tick.
  TASSEL_SMOOTHING_NONE = 0,
  // A blend of the last two ticks, so up to a tick late.
  TASSEL_SMOOTHING_INTERPOLATE = 1,
  // A guess from the last two ticks.
  TASSEL_SMOOTHING_EXTRAPOLATE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselSmoothing TasselSmoothing;
#else
typedef uint32_t TasselSmoothing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a teleport does to chains.
enum TasselTeleport
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // They keep their shape and velocity.
  TASSEL_TELEPORT_KEEP = 0,
  // They return to rest.
  TASSEL_TELEPORT_RESET = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselTeleport TasselTeleport;
#else
typedef uint32_t TasselTeleport;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which skinning matrices each step writes.
enum TasselSkinning
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // None.
  TASSEL_SKINNING_OFF = 0,
  // This frame's.
  TASSEL_SKINNING_CURRENT = 1,
  // This frame's and then the last frame's.
  TASSEL_SKINNING_WITH_PREVIOUS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselSkinning TasselSkinning;
#else
typedef uint32_t TasselSkinning;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of `TasselShape`.
enum TasselShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Around `start`.
  TASSEL_SHAPE_KIND_SPHERE = 0,
  // Around the line from `start` to `end`.
  TASSEL_SHAPE_KIND_CAPSULE = 1,
  // Through `start`, with `end` as its normal, which points to the free side.
  TASSEL_SHAPE_KIND_PLANE = 2,
  // The convex hull of a sphere of `radius` around `start` and one around `end`. The second radius is the
  // `end_radius` beside the shape.
  TASSEL_SHAPE_KIND_TAPERED_CAPSULE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselShapeKind TasselShapeKind;
#else
typedef uint32_t TasselShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of `TasselLimit`.
enum TasselLimitKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Any direction.
  TASSEL_LIMIT_KIND_NONE = 0,
  // Within `angle` of +Y.
  TASSEL_LIMIT_KIND_CONE = 1,
  // Turning about X, by `angle` to each side.
  TASSEL_LIMIT_KIND_HINGE = 2,
  // Turning about X by `angle`, and then towards it by `yaw`.
  TASSEL_LIMIT_KIND_SPHERICAL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselLimitKind TasselLimitKind;
#else
typedef uint32_t TasselLimitKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of an avatar's hands.
enum TasselHand
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Its own left.
  TASSEL_HAND_LEFT = 0,
  // Its own right.
  TASSEL_HAND_RIGHT = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselHand TasselHand;
#else
typedef uint32_t TasselHand;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a bone with several children aims at.
enum TasselMultiChild
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing: it does not turn.
  TASSEL_MULTI_CHILD_IGNORE = 0,
  // Its first child.
  TASSEL_MULTI_CHILD_FIRST = 1,
  // The mean of its children.
  TASSEL_MULTI_CHILD_AVERAGE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselMultiChild TasselMultiChild;
#else
typedef uint32_t TasselMultiChild;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which force model a PhysBone follows.
enum TasselPhysBoneVersion
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Gravity is a force, and only a grab stretches.
  TASSEL_PHYS_BONE_VERSION_V1_0 = 0,
  // Gravity turns the target direction, and motion can stretch.
  TASSEL_PHYS_BONE_VERSION_V1_1 = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselPhysBoneVersion TasselPhysBoneVersion;
#else
typedef uint32_t TasselPhysBoneVersion;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which settings shape a PhysBone's motion.
enum TasselIntegration
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `pull` and `spring`.
  TASSEL_INTEGRATION_SIMPLIFIED = 0,
  // `pull`, `momentum` and `stiffness`.
  TASSEL_INTEGRATION_ADVANCED = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselIntegration TasselIntegration;
#else
typedef uint32_t TasselIntegration;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The motion that `immobile` takes away.
enum TasselImmobile
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All motion of the root's parent.
  TASSEL_IMMOBILE_ALL_MOTION = 0,
  // The translation of the avatar alone.
  TASSEL_IMMOBILE_WORLD = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselImmobile TasselImmobile;
#else
typedef uint32_t TasselImmobile;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kind of a PhysBone's limit.
enum TasselLimitType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Any direction.
  TASSEL_LIMIT_TYPE_NONE = 0,
  // A cone of `max_angle_x`.
  TASSEL_LIMIT_TYPE_ANGLE = 1,
  // A hinge of `max_angle_x`.
  TASSEL_LIMIT_TYPE_HINGE = 2,
  // A pitch of `max_angle_x` and a yaw of `max_angle_z`.
  TASSEL_LIMIT_TYPE_POLAR = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselLimitType TasselLimitType;
#else
typedef uint32_t TasselLimitType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A group of layers with one weight. Playables apply in this order.
enum TasselPlayable
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Locomotion.
  TASSEL_PLAYABLE_BASE = 0,
  // Small changes, such as breathing.
  TASSEL_PLAYABLE_ADDITIVE = 1,
  // Parts of the body.
  TASSEL_PLAYABLE_GESTURE = 2,
  // Emotes. Starts at weight 0.
  TASSEL_PLAYABLE_ACTION = 3,
  // Sitting down. Starts at weight 0.
  TASSEL_PLAYABLE_SITTING = 4,
  // Everything else.
  TASSEL_PLAYABLE_FX = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselPlayable TasselPlayable;
#else
typedef uint32_t TasselPlayable;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a layer joins the pose so far.
enum TasselBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Moves it towards the clip.
  TASSEL_BLEND_OVERRIDE = 0,
  // Adds the clip's change from its first frame.
  TASSEL_BLEND_ADDITIVE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselBlend TasselBlend;
#else
typedef uint32_t TasselBlend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a local transform that a track moves.
enum TasselProperty
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // As x, y, z, 0.
  TASSEL_PROPERTY_TRANSLATION = 0,
  // As x, y, z, w.
  TASSEL_PROPERTY_ROTATION = 1,
  // As x, y, z, 0.
  TASSEL_PROPERTY_SCALE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselProperty TasselProperty;
#else
typedef uint32_t TasselProperty;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a value moves between two keys.
enum TasselInterpolation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It holds until the next key.
  TASSEL_INTERPOLATION_STEP = 0,
  // In a straight line, or along the shortest arc.
  TASSEL_INTERPOLATION_LINEAR = 1,
  // Along a Hermite curve. Each key has three values: the slope before, the value, and the slope after.
  TASSEL_INTERPOLATION_CUBIC = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselInterpolation TasselInterpolation;
#else
typedef uint32_t TasselInterpolation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of `TasselEvent`.
enum TasselEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One that this release of the C API cannot describe.
  TASSEL_EVENT_KIND_OTHER = 0,
  // `node` has come to touch a collider.
  TASSEL_EVENT_KIND_CONTACT_BEGAN = 1,
  // It still does.
  TASSEL_EVENT_KIND_CONTACT_PERSISTED = 2,
  // It no longer does.
  TASSEL_EVENT_KIND_CONTACT_ENDED = 3,
  // The grab `other` holds the bone of `node`.
  TASSEL_EVENT_KIND_GRAB_BEGAN = 4,
  // The grab `other` is over.
  TASSEL_EVENT_KIND_GRAB_ENDED = 5,
  // The transform of `node` was not finite, so the avatar kept its last good pose.
  TASSEL_EVENT_KIND_POSE_REFUSED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselEventKind TasselEventKind;
#else
typedef uint32_t TasselEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a contact is with.
enum TasselTouched
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The avatar's own collider `index`.
  TASSEL_TOUCHED_OWN = 0,
  // The world collider `other`.
  TASSEL_TOUCHED_WORLD = 1,
  // Hand part `index` of the avatar `other`.
  TASSEL_TOUCHED_HAND = 2,
  // The global collider `index` of the avatar `other`.
  TASSEL_TOUCHED_GLOBAL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselTouched TasselTouched;
#else
typedef uint32_t TasselTouched;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bits of a layer's mask.
enum TasselBodyPart
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The hips' translation.
  TASSEL_BODY_PART_ROOT = 1,
  // The hips' rotation, the spine and the chest.
  TASSEL_BODY_PART_BODY = 2,
  // The neck, head, eyes and jaw.
  TASSEL_BODY_PART_HEAD = 4,
  // From the left thigh to its toes.
  TASSEL_BODY_PART_LEFT_LEG = 8,
  // From the right thigh to its toes.
  TASSEL_BODY_PART_RIGHT_LEG = 16,
  // From the left shoulder to its hand.
  TASSEL_BODY_PART_LEFT_ARM = 32,
  // From the right shoulder to its hand.
  TASSEL_BODY_PART_RIGHT_ARM = 64,
  // The left hand's fingers.
  TASSEL_BODY_PART_LEFT_FINGERS = 128,
  // The right hand's fingers.
  TASSEL_BODY_PART_RIGHT_FINGERS = 256,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselBodyPart TasselBodyPart;
#else
typedef uint32_t TasselBodyPart;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a description holds that an upload can strip.
enum TasselPart
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No chain swings it or its descendants, or aims at them. They keep their places in a pose.
  TASSEL_PART_NODE = 0,
  // It covers no node.
  TASSEL_PART_PHYS_BONE = 1,
  // It touches nothing.
  TASSEL_PART_COLLIDER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TasselPart TasselPart;
#else
typedef uint32_t TasselPart;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An animator, compiled for one rig.
typedef struct TasselAnimation TasselAnimation;

// Layers of clips, as their author stacks them.
typedef struct TasselAnimator TasselAnimator;

// A moment of one world, kept in memory. It keeps the rigs and animations of that moment alive.
typedef struct TasselCheckpoint TasselCheckpoint;

// An animation of some skeleton.
typedef struct TasselClip TasselClip;

// A skeleton and everything that moves it. Nodes, colliders and chains are counted from 0, and their indices are
// checked when it is compiled. An `index` argument gets that of the new item, and may be null.
typedef struct TasselDescription TasselDescription;

// A compiled description, which any number of avatars and worlds can share.
typedef struct TasselRig TasselRig;

// A crowd of avatars, the colliders around them, and a clock.
typedef struct TasselWorld TasselWorld;

// How a clip is mixed in.
typedef struct TasselLayer {
  // The struct's sizeof.
  uint32_t size;
  // A `TasselPlayable`. Default base.
  uint32_t playable;
  // A `TasselBlend`. Default override.
  uint32_t blend;
  // The weight that each avatar starts with. Default 1.
  float weight;
  // When 0, it returns to rest what an earlier playable moved and it does not. Default 1.
  uint32_t write_defaults;
  // The `TasselBodyPart` bits that it may move. Default `TASSEL_NONE`, for no mask.
  uint32_t mask;
  // When 1, retargeting keeps the feet on the floor where the clip's are. Default 0.
  uint32_t plant_feet;
} TasselLayer;

// An avatar in a world. It is never zero, and goes stale when the avatar is despawned.
typedef uint64_t TasselAvatarId;

// An avatar's own settings.
typedef struct TasselAvatarOptions {
  // The struct's sizeof.
  uint32_t size;
  // A `TasselSkinning`. Default off.
  uint32_t skinning;
  // A player's id, so that results do not depend on the order of spawning. Default `UINT64_MAX`, for none.
  uint64_t key;
  // The layers that it is on. Default all.
  uint32_t group;
  // The layers that it touches. Default all.
  uint32_t mask;
  // Whether it may sleep. Default 1.
  uint32_t sleep;
  // Zero.
  uint32_t reserved;
  // A budget takes it to be so many times nearer than it is, up to 1,000. At 0 it is paused. Default 1.
  float priority;
  // Whether a budget leaves its level of detail as it is, and pays for that first. Default 0.
  uint32_t keeps_detail;
} TasselAvatarOptions;

// What `tassel_world_choose_detail` may spend. Distances are from the viewer.
typedef struct TasselDetailBudget {
  // The struct's sizeof.
  uint32_t size;
  // The most joints to tick, on average, in each of the world's ticks. With a `frame_rate`, the most that the
  // avatars' `tassel_avatar_frame_cost` may add up to. Default `UINT32_MAX`.
  uint32_t joints;
  // Nearer avatars get every tick, and each further such distance adds one to the stride. Default 10.
  double full_distance;
  // Farther avatars lose their colliders. Default 20.
  double collider_distance;
  // Farther avatars are paused. Default 80.
  double pause_distance;
  // The engine's frames in a second, for a budget by real cost. Default 0, for none.
  double frame_rate;
  // By what share a threshold must be passed before a level changes, up to 0.5. Default 0; 0.1 suits most.
  double hysteresis;
} TasselDetailBudget;

// A transform in the world.
typedef struct TasselPlacement {
  // In metres.
  double translation[3];
  // It need not be normalised, but must not be zero.
  double rotation[4];
  // A negative axis mirrors.
  double scale[3];
} TasselPlacement;

// How much work an avatar gets.
typedef struct TasselDetail {
  // The struct's sizeof.
  uint32_t size;
  // It runs one long tick for every so many of the world's, 1 to 8.
  uint32_t stride;
  // Whether its chains collide.
  uint32_t colliders;
  // Whether its chains hold their shape.
  uint32_t paused;
} TasselDetail;

// A point in the world.
typedef struct TasselPoint {
  // In metres.
  double xyz[3];
} TasselPoint;

// A chain of either kind. A rig's springs count from zero, and its PhysBones follow them.
typedef uint32_t TasselChainId;

// A collider's shape, in its own space.
typedef struct TasselShape {
  // A `TasselShapeKind`.
  uint32_t kind;
  // A centre, an end, or a point of a plane.
  float start[3];
  // The other end, or a normal.
  float end[3];
  // In metres.
  float radius;
} TasselShape;

// A floor, a prop or any other collider that is no avatar's.
typedef struct TasselWorldCollider {
  // The struct's sizeof.
  uint32_t size;
  // Default 1.
  uint32_t enabled;
  // Orders colliders at equal distances. Default 0.
  uint64_t key;
  // Default a sphere of radius 0.
  struct TasselShape shape;
  // Keeps bones inside a sphere or capsule. Default 0.
  uint32_t inside;
  // Tests only a PhysBone's tail. Default 0.
  uint32_t bones_as_spheres;
  // The layers that it is on. Default all.
  uint32_t group;
  // The layers that it touches. Default all.
  uint32_t mask;
  // A tapered capsule's radius at `shape.end`. Other kinds ignore it. Default 0.
  float end_radius;
  // Zero.
  uint32_t reserved;
} TasselWorldCollider;

// A world collider. It is never zero, and goes stale when the collider is removed.
typedef uint64_t TasselColliderId;

// A shape that moves with a node.
typedef struct TasselCollider {
  // The struct's sizeof.
  uint32_t size;
  // The node that carries it.
  uint32_t node;
  // Default a sphere of radius 0.
  struct TasselShape shape;
  // Keeps bones inside a sphere or capsule. Default 0.
  uint32_t inside;
  // Tests only a PhysBone's tail. Default 0.
  uint32_t bones_as_spheres;
  // Default 1.
  uint32_t enabled;
  // A tapered capsule's radius at `shape.end`. Other kinds ignore it. Default 0.
  float end_radius;
} TasselCollider;

// A node's transform relative to its parent: scale, then rotation, then translation.
typedef struct TasselTransform {
  // In the parent's units.
  float translation[3];
  // It need not be normalised, but must not be zero.
  float rotation[4];
  // May be uneven, negative or zero.
  float scale[3];
} TasselTransform;

// A 3×4 matrix. Its last column is the translation.
typedef struct TasselMatrix {
  // Row by row.
  float rows[3][4];
} TasselMatrix;

// A VRM spring, without its joints.
typedef struct TasselSpring {
  // The struct's sizeof.
  uint32_t size;
  // A node whose motion adds no inertia. Default `TASSEL_NONE`.
  uint32_t center;
  // A tail for the last joint, local to it. At zero, the default, that joint is only a tail.
  float end[3];
  // Default 1.
  uint32_t enabled;
  // From 0, the animation alone, to 1, the default.
  float weight;
  // Sweeps tails and colliders. Default 0.
  uint32_t continuous;
  // Multiplies the wind. Default 1.
  float wind_response;
  // Whether world colliders touch it. Default 1.
  uint32_t world_collision;
  // Whether the wearer's hands push it. Default 0.
  uint32_t wearer_collides;
  // Whether others' hands push it. Default 0.
  uint32_t others_collide;
  // Whether the wearer may grab it. Default 0.
  uint32_t wearer_grabs;
  // Whether others may grab it. Default 0.
  uint32_t others_grab;
} TasselSpring;

// The directions that a spring's bone may take.
typedef struct TasselLimit {
  // A `TasselLimitKind`.
  uint32_t kind;
  // From 0 to π.
  float angle;
  // From 0 to π/2.
  float yaw;
} TasselLimit;

// One joint of a spring. Its settings move the bone from its node to the next joint's.
typedef struct TasselSpringJoint {
  // The struct's sizeof.
  uint32_t size;
  // The node that turns.
  uint32_t node;
  // The pull towards rest, in metres a second. Default 1.
  float stiffness;
  // The share of velocity lost in a sixtieth of a second. Default 0.5.
  float drag;
  // In metres a second. Default 0.
  float gravity_power;
  // In the world. Default (0, −1, 0).
  float gravity_direction[3];
  // The radius of the tail. Default 0.
  float hit_radius;
  // Default none.
  struct TasselLimit limit;
  // Turns the limit's frame. Default identity.
  float limit_rotation[4];
} TasselSpringJoint;

// A PhysBone component: its root and all descendants swing. What has no stated default is 0.
typedef struct TasselPhysBone {
  // The struct's sizeof.
  uint32_t size;
  // The first node.
  uint32_t root;
  // A tail for each leaf, local to it. At zero a leaf is only a tail.
  float endpoint[3];
  // A `TasselMultiChild`.
  uint32_t multi_child;
  // A `TasselPhysBoneVersion`. Default 1.1.
  uint32_t version;
  // A `TasselIntegration`.
  uint32_t integration;
  // The share of the way to the target covered in a sixtieth of a second. Default 0.2.
  float pull;
  // The share of velocity kept, when simplified. Default 0.2.
  float spring;
  // The share of velocity kept, when advanced. Default 0.2.
  float momentum;
  // The share of its last direction that a bone keeps, when advanced. Default 0.2.
  float stiffness;
  // From −1, up, to 1, down.
  float gravity;
  // The share of gravity lost in the rest direction.
  float gravity_falloff;
  // The share of motion that adds no inertia.
  float immobile;
  // A `TasselImmobile`.
  uint32_t immobile_type;
  // A `TasselLimitType`.
  uint32_t limit_type;
  // Default π/4.
  float max_angle_x;
  // Default π/4.
  float max_angle_z;
  // Turns the limit's frame about X, then Y, then Z.
  float limit_rotation[3];
  // In metres.
  float radius;
  // Whether the wearer's hands push it. Default 1.
  uint32_t wearer_collides;
  // Whether others' hands push it. Default 1.
  uint32_t others_collide;
  // Whether the wearer may grab it. Default 1.
  uint32_t wearer_grabs;
  // Whether others may grab it. Default 1.
  uint32_t others_grab;
  // Whether the wearer may leave it posed. Default 1.
  uint32_t wearer_poses;
  // Whether others may leave it posed. Default 1.
  uint32_t others_pose;
  // At 1 a grabbed bone reaches the hand in one tick. Default 0.5.
  float grab_movement;
  // Drops the offset between the hand and the grabbed point.
  uint32_t snap_to_hand;
  // The length that a bone may gain, as a multiple of its own.
  float max_stretch;
  // The share of its length that a bone may lose.
  float max_squish;
  // The share of motion that stretches and squishes.
  float stretch_motion;
  // Whether its bones' input rotations count.
  uint32_t is_animated;
  // While disabled it returns to rest, instead of holding its shape.
  uint32_t reset_when_disabled;
  // Default 1.
  uint32_t enabled;
  // From 0, the animation alone, to 1, the default.
  float weight;
  // Sweeps tails and colliders.
  uint32_t continuous;
  // Multiplies the wind. Default 1.
  float wind_response;
  // Whether world colliders touch it. Default 1.
  uint32_t world_collision;
} TasselPhysBone;

// One of an avatar's twist chains. Its dispersal and its axes are kept as its setup file gave them.
typedef struct TasselTwist {
  // The struct's sizeof.
  uint32_t size;
  // The first node.
  uint32_t root;
  // The last node.
  uint32_t end;
  // Whether the end counts as a bone, whose own roll is the one that is shared out.
  uint32_t extend_end;
  // Whether the bones' axes come from the pose, and not from rest.
  uint32_t mutable_axes;
  // Whether it follows a roll past a half turn.
  uint32_t follow_through;
  // Whether it acts.
  uint32_t enabled;
} TasselTwist;

// Something that happened. Fields that its kind does not use are zero.
typedef struct TasselEvent {
  // The struct's sizeof.
  uint32_t size;
  // A `TasselEventKind`.
  uint32_t kind;
  // The avatar that it happened to.
  TasselAvatarId avatar;
  // The id of a grab, a world collider or an avatar.
  uint64_t other;
  // A contact's point in the world, with `contact_points`.
  double point[3];
  // The node.
  uint32_t node;
  // A contact's `TasselTouched`.
  uint32_t touched;
  // The index of a collider or a hand part.
  uint32_t index;
  // Zero.
  uint32_t reserved;
} TasselEvent;

// What takes hold of a bone: an avatar's palm, or a point. The default is all zero.
typedef struct TasselGrabber {
  // The struct's sizeof.
  uint32_t size;
  // The `TasselHand` of `avatar`.
  uint32_t hand;
  // The avatar whose palm it is, or zero for a point.
  TasselAvatarId avatar;
  // The point in the world, which `tassel_grab_move` then moves.
  double point[3];
  // Gives it the wearer's own permissions.
  uint32_t as_wearer;
  // Drops the offset to the point that it holds.
  uint32_t snaps;
  // Holds as if the PhysBone had a `grab_movement` of 1.
  uint32_t firm;
  // Zero.
  uint32_t reserved;
} TasselGrabber;

// A hold on a bone. It is never zero, and goes stale when the hold ends.
typedef uint64_t TasselGrabId;

// One node of one avatar.
typedef struct TasselBone {
  // The avatar's position in the list that the call was given.
  uint32_t avatar;
  // The node.
  uint32_t node;
  // Its local transform.
  struct TasselTransform local;
} TasselBone;

// A key of a cubic Hermite curve along a chain.
typedef struct TasselCurveKey {
  // From 0 at the root to 1 at the tip.
  float position;
  // The multiplier here.
  float value;
  // The slope before the key. An infinite slope makes a step.
  float in_slope;
  // The slope after it.
  float out_slope;
} TasselCurveKey;

// A 3×4 matrix that leads to the world.
typedef struct TasselWorldMatrix {
  // Row by row.
  double rows[3][4];
} TasselWorldMatrix;

// The five parameters of a PhysBone.
typedef struct TasselParameters {
  // The struct's sizeof.
  uint32_t size;
  // Whether something holds it.
  uint32_t is_grabbed;
  // Whether it was left posed.
  uint32_t is_posed;
  // The largest angle of an end bone from where it points at rest; 1 is 180°.
  float angle;
  // The largest stretch of any bone; 1 is `max_stretch`.
  float stretch;
  // The largest squish of any bone; 1 is `max_squish`.
  float squish;
} TasselParameters;

// The counts of one frame.
typedef struct TasselStatistics {
  // The struct's sizeof.
  uint32_t size;
  // All avatars.
  uint32_t avatars;
  // The number of its step, from 1.
  uint64_t frame;
  // Ticks that were due, and were past `max_catch_up`.
  uint64_t ticks_dropped;
  // The world's ticks, with substeps.
  uint32_t ticks_run;
  // Those that are not asleep.
  uint32_t awake_avatars;
  // Ticks summed over avatars.
  uint32_t avatar_ticks;
  // Avatars with more near them than `max_world_colliders` or `max_neighbours`.
  uint32_t crowded_avatars;
  // Events that were past `event_capacity`.
  uint32_t events_dropped;
  // Zero.
  uint32_t reserved;
  // Avatars on the slower path, awake or not: their chains are animated, or lie under an uneven or negative scale.
  uint64_t flexible_avatars;
} TasselStatistics;

// A debug line in the world.
typedef struct TasselLine {
  // One end.
  double start[3];
  // The other.
  double end[3];
  // As red, green, blue and alpha.
  uint8_t color[4];
} TasselLine;

// What a rig holds, and what an avatar that wears it costs.
typedef struct TasselRigInfo {
  // The struct's sizeof.
  uint32_t size;
  // All nodes: the length of a pose.
  uint32_t nodes;
  // VRM springs.
  uint32_t springs;
  // PhysBone components.
  uint32_t physbones;
  // All colliders.
  uint32_t colliders;
  // Bones that swing.
  uint32_t joints;
  // Tests of a row of joints against a collider in a tick.
  uint32_t collider_tests;
  // The most that it takes on the CPU, with both sets of skinning matrices.
  uint32_t bytes_per_avatar;
  // Skinning matrices in a frame.
  uint32_t skin_matrices;
  // Node constraints.
  uint32_t constraints;
  // The bones of all twist chains.
  uint32_t twist_bones;
  // The radius, in metres at rest, that holds its hands and global colliders.
  float hand_reach;
  // All that a frame takes, in ordinary joints.
  uint32_t work;
  // Skirts, coats and capes.
  uint32_t sheets;
} TasselRigInfo;

// The settings of a world. All can change while it runs.
typedef struct TasselSettings {
  // The struct's sizeof.
  uint32_t size;
  // Ticks a second, 1 to 1000. Default 60.
  float tick_rate;
  // Shorter ticks in each tick, 1 to 16. Default 1.
  uint32_t substeps;
  // The most that a frame simulates, in sixtieths of a second, 1 to 60. Default 4.
  uint32_t max_catch_up;
  // A `TasselSmoothing`. Default interpolate.
  uint32_t smoothing;
  // Whether still avatars stop ticking. Default 1.
  uint32_t sleep;
  // The speed that all tails must stay under to sleep. Default 0.03.
  float sleep_speed;
  // How long an avatar must be still to sleep. Default 0.5.
  float sleep_time;
  // A longer jump in one frame is a teleport. Default 3.
  float teleport_distance;
  // A `TasselTeleport`: what such a jump does. Default keep.
  uint32_t teleport;
  // In the world's axes, and the units of `gravity_power`. Default zero.
  float wind[3];
  // How far gusts change the wind, as a share of it, 0 to 10. Default 0.
  float gust_strength;
  // Gusts a second, 0 to 100. Default 0.5.
  float gust_frequency;
  // Picks the sequence of gusts. Default 0.
  uint32_t gust_seed;
  // The share of an overlap that a contact removes. Default 1.
  float contact_correction;
  // The depth of overlap that is left alone. Default 0.
  float contact_slop;
  // The most overlap that a contact removes in a tick. Default infinity.
  float max_contact_push;
  // Passes over a joint's colliders and limit, 1 to 16. Default 1.
  uint32_t contact_passes;
  // Whether contacts give events. Default 0.
  uint32_t contact_events;
  // Whether those events have their point. Default 0.
  uint32_t contact_points;
  // The most events kept until results are read. Default 4096.
  uint32_t event_capacity;
  // The most world colliders that touch one avatar, 0 to 256. Default 16.
  uint32_t max_world_colliders;
  // The most other avatars whose hands touch one avatar, 0 to 64. Default 8.
  uint32_t max_neighbours;
} TasselSettings;

// A row of strands that acts as one surface, without its lists of strands and colliders.
typedef struct TasselSheet {
  // The struct's sizeof.
  uint32_t size;
  // Whether the last strand joins the first, as in a skirt. A cape is open. Default 1.
  uint32_t closed;
  // How hard neighbours pull together once they are taut, from 0 to 1. Default 0.5.
  float link;
  // How much farther apart than at rest neighbours may be before that, as a share. Default 0.1.
  float slack;
  // How far it stays from its colliders, unless a joint's own radius is more. Default 0.03.
  float thickness;
  // How much of its sliding a tail loses when it is touched, from 0 to 1. Default 0.5.
  float friction;
} TasselSheet;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills in the defaults.
TasselStatus tassel_layer_default(struct TasselLayer *out, size_t size);

// Makes an animator without layers.
TasselStatus tassel_animator_new(struct TasselAnimator **out);

// Frees an animator.
void tassel_animator_free(struct TasselAnimator *animator);

// Adds a layer. `index`, unless null, gets its index.
TasselStatus tassel_animator_add_layer(struct TasselAnimator *animator,
                                       const struct TasselClip *clip,
                                       const struct TasselLayer *layer,
                                       uint32_t *index);

// Matches or retargets an animator's clips to a rig.
TasselStatus tassel_animation_compile(const struct TasselRig *rig,
                                      const struct TasselAnimator *animator,
                                      struct TasselAnimation **out);

// Frees an animation. Avatars that play it keep what they need.
void tassel_animation_free(struct TasselAnimation *animation);

// Gets the length of a layer's clip, in seconds.
TasselStatus tassel_animation_duration(const struct TasselAnimation *animation, uint32_t layer, float *out);

// Has the world pose an avatar with an animation, over its input pose; or, with null, no longer.
TasselStatus tassel_avatar_set_animation(struct TasselWorld *world,
                                         TasselAvatarId avatar,
                                         const struct TasselAnimation *animation);

// Sets the time of a layer's clip. A clip holds its last key; to loop, wrap the time.
TasselStatus tassel_avatar_set_layer_time(struct TasselWorld *world,
                                          TasselAvatarId avatar,
                                          uint32_t layer,
                                          float seconds);

// Sets a layer's weight, from 0 to 1.
TasselStatus tassel_avatar_set_layer_weight(struct TasselWorld *world,
                                            TasselAvatarId avatar,
                                            uint32_t layer,
                                            float weight);

// Sets the weight of a `TasselPlayable`, from 0 to 1.
TasselStatus tassel_avatar_set_playable_weight(struct TasselWorld *world,
                                               TasselAvatarId avatar,
                                               uint32_t playable,
                                               float weight);

// Fills in the defaults.
TasselStatus tassel_avatar_options_default(struct TasselAvatarOptions *out, size_t size);

// Fills in the defaults.
TasselStatus tassel_detail_budget_default(struct TasselDetailBudget *out, size_t size);

// Adds an avatar in its rest pose. Null `options` are the defaults.
TasselStatus tassel_world_spawn(struct TasselWorld *world,
                                const struct TasselRig *rig,
                                const struct TasselPlacement *placement,
                                const struct TasselAvatarOptions *options,
                                TasselAvatarId *out);

// Removes an avatar, and ends the grabs of it and by it.
TasselStatus tassel_world_despawn(struct TasselWorld *world, TasselAvatarId avatar);

// Gets an avatar's own settings.
TasselStatus tassel_avatar_options(const struct TasselWorld *world,
                                   TasselAvatarId avatar,
                                   struct TasselAvatarOptions *out,
                                   size_t size);

// Changes an avatar's own settings.
TasselStatus tassel_avatar_set_options(struct TasselWorld *world,
                                       TasselAvatarId avatar,
                                       const struct TasselAvatarOptions *options);

// Gets an avatar's level of detail.
TasselStatus tassel_avatar_detail(const struct TasselWorld *world,
                                  TasselAvatarId avatar,
                                  struct TasselDetail *out,
                                  size_t size);

// Sets an avatar's level of detail.
TasselStatus tassel_avatar_set_detail(struct TasselWorld *world,
                                      TasselAvatarId avatar,
                                      const struct TasselDetail *detail);

// Sets every avatar's level of detail, by its distance from the viewer and a budget. After `TASSEL_STATUS_GPU`, the
// avatars that are nearer than the one at fault have their new level.
TasselStatus tassel_world_choose_detail(struct TasselWorld *world,
                                        const struct TasselPoint *viewer,
                                        const struct TasselDetailBudget *budget);

// Gets an estimate of what an avatar costs in an average frame as it runs now, in the unit of a budget that has this
// `frame_rate`.
TasselStatus tassel_avatar_frame_cost(const struct TasselWorld *world,
                                      TasselAvatarId avatar,
                                      double frame_rate,
                                      double *out);

// Moves an avatar without its chains feeling the move. `chains` is a `TasselTeleport`.
TasselStatus tassel_avatar_teleport(struct TasselWorld *world,
                                    TasselAvatarId avatar,
                                    const struct TasselPlacement *placement,
                                    uint32_t chains);

// Says that an avatar's next pose does not continue the last one, as when it snaps into a seat. Its chains are
// carried along, and nothing is swept across the cut. A sudden move of its placement belongs to the cut.
TasselStatus tassel_avatar_cut(struct TasselWorld *world, TasselAvatarId avatar);

// Puts an avatar's chains at rest in the next step.
TasselStatus tassel_avatar_reset(struct TasselWorld *world, TasselAvatarId avatar);

// Has the next step run so many ticks, up to 3600, on an avatar's standing pose.
TasselStatus tassel_avatar_warm_up(struct TasselWorld *world, TasselAvatarId avatar, uint32_t ticks);

// Wakes an avatar. Any change to it or near it does so too.
TasselStatus tassel_avatar_wake(struct TasselWorld *world, TasselAvatarId avatar);

// Gives an avatar another rig. Nodes with the same names keep their pose and motion.
TasselStatus tassel_avatar_swap_rig(struct TasselWorld *world, TasselAvatarId avatar, const struct TasselRig *rig);

// Gets the first chain with this name, or `TASSEL_NONE`.
TasselStatus tassel_rig_find_chain(const struct TasselRig *rig, const char *name, TasselChainId *out);

// Gets the chain that swings a node, or else its nearest ancestor that swings; or `TASSEL_NONE`.
TasselStatus tassel_rig_node_chain(const struct TasselRig *rig, uint32_t node, TasselChainId *out);

// Gets a chain's name.
TasselStatus tassel_rig_chain_name(const struct TasselRig *rig,
                                   TasselChainId chain,
                                   char *buffer,
                                   size_t capacity,
                                   size_t *count);

// Sets a whole avatar's weight, which multiplies each chain's: from 0, the animation alone, to 1.
TasselStatus tassel_avatar_set_weight(struct TasselWorld *world, TasselAvatarId avatar, float weight);

// Gets a whole avatar's weight.
TasselStatus tassel_avatar_weight(const struct TasselWorld *world, TasselAvatarId avatar, float *out);

// Sets the `weight` of one of an avatar's chains. It compiles and allocates nothing.
TasselStatus tassel_avatar_set_chain_weight(struct TasselWorld *world,
                                            TasselAvatarId avatar,
                                            TasselChainId chain,
                                            float weight);

// Gets the weight of one of an avatar's chains, before the avatar's own multiplies it.
TasselStatus tassel_avatar_chain_weight(const struct TasselWorld *world,
                                        TasselAvatarId avatar,
                                        TasselChainId chain,
                                        float *out);

// Makes an empty checkpoint.
TasselStatus tassel_checkpoint_new(struct TasselCheckpoint **out);

// Frees a checkpoint, before or after its world.
void tassel_checkpoint_free(struct TasselCheckpoint *checkpoint);

// Saves a world into a checkpoint, in place of what that held and in the same memory. A failure leaves it empty.
TasselStatus tassel_world_save_checkpoint(struct TasselWorld *world, struct TasselCheckpoint *checkpoint);

// Goes back to a checkpoint that this world saved. Results come with the next step. A failure changes nothing.
TasselStatus tassel_world_restore_checkpoint(struct TasselWorld *world, const struct TasselCheckpoint *checkpoint);

// Makes a clip without tracks, for the nodes that `skeleton` has now.
TasselStatus tassel_clip_new(const struct TasselDescription *skeleton, struct TasselClip **out);

// Frees a clip.
void tassel_clip_free(struct TasselClip *clip);

// Adds the keys of one `TasselProperty` of one node. `values` has four numbers for each time, or twelve if cubic.
TasselStatus tassel_clip_add_track(struct TasselClip *clip,
                                   uint32_t node,
                                   uint32_t property,
                                   uint32_t interpolation,
                                   const float *times,
                                   const float *values,
                                   size_t key_count);

// Fills in the defaults.
TasselStatus tassel_world_collider_default(struct TasselWorldCollider *out, size_t size);

// Adds a world collider.
TasselStatus tassel_world_add_collider(struct TasselWorld *world,
                                       const struct TasselWorldCollider *collider,
                                       const struct TasselPlacement *placement,
                                       TasselColliderId *out);

// Moves a world collider over the next frame.
TasselStatus tassel_world_move_collider(struct TasselWorld *world,
                                        TasselColliderId id,
                                        const struct TasselPlacement *placement);

// Changes a world collider's shape and settings.
TasselStatus tassel_world_set_collider(struct TasselWorld *world,
                                       TasselColliderId id,
                                       const struct TasselWorldCollider *collider);

// Removes a world collider.
TasselStatus tassel_world_remove_collider(struct TasselWorld *world, TasselColliderId id);

// Fills in the defaults.
TasselStatus tassel_collider_default(struct TasselCollider *out, size_t size);

// Makes an empty description.
TasselStatus tassel_description_new(struct TasselDescription **out);

// Frees a description.
void tassel_description_free(struct TasselDescription *description);

// Adds a node. The parent of a top node is `TASSEL_NONE`.
TasselStatus tassel_description_add_node(struct TasselDescription *description,
                                         const char *name,
                                         uint32_t parent,
                                         const struct TasselTransform *rest,
                                         uint32_t *index);

// Adds a collider, which chains can then list.
TasselStatus tassel_description_add_collider(struct TasselDescription *description,
                                             const struct TasselCollider *collider,
                                             uint32_t *index);

// Says whether an upload strips a `TasselPart`, as it does what Unity tags `EditorOnly`. No index changes.
TasselStatus tassel_description_set_editor_only(struct TasselDescription *description,
                                                uint32_t part,
                                                uint32_t index,
                                                bool editor_only);

// Says whether a collider pushes the `wearer`'s PhysBones and `others`' as a hand does, without their listing it.
TasselStatus tassel_description_set_collider_global(struct TasselDescription *description,
                                                    uint32_t collider,
                                                    bool wearer,
                                                    bool others);

// Adds a part to a `TasselHand`: first its palm, then any fingers. Without any, they are sized from the humanoid.
TasselStatus tassel_description_add_hand(struct TasselDescription *description,
                                         uint32_t hand,
                                         uint32_t node,
                                         const struct TasselShape *shape);

// The same for a part that may be a tapered capsule, with its radius at `shape->end`. Other kinds ignore that.
TasselStatus tassel_description_add_tapered_hand(struct TasselDescription *description,
                                                 uint32_t hand,
                                                 uint32_t node,
                                                 const struct TasselShape *shape,
                                                 float end_radius);

// Says which node is a humanoid bone, by its VRM 1.0 name, such as `leftUpperArm`.
TasselStatus tassel_description_set_human_bone(struct TasselDescription *description, const char *bone, uint32_t node);

// Adds a node that vertices are bound to. Skinning matrices come in this order.
TasselStatus tassel_description_add_skin_joint(struct TasselDescription *description,
                                               uint32_t node,
                                               const struct TasselMatrix *inverse_bind);

// Gets one of an avatar's springs.
TasselStatus tassel_avatar_spring(struct TasselWorld *world,
                                  TasselAvatarId avatar,
                                  uint32_t spring,
                                  struct TasselSpring *out,
                                  size_t size);

// Changes a spring for one avatar. Its centre and end cannot change.
TasselStatus tassel_avatar_set_spring(struct TasselWorld *world,
                                      TasselAvatarId avatar,
                                      uint32_t spring,
                                      const struct TasselSpring *value);

// Gets a joint of one of an avatar's springs, counted from its root.
TasselStatus tassel_avatar_spring_joint(struct TasselWorld *world,
                                        TasselAvatarId avatar,
                                        uint32_t spring,
                                        uint32_t joint,
                                        struct TasselSpringJoint *out,
                                        size_t size);

// Changes a spring's joint for one avatar. Its node cannot change.
TasselStatus tassel_avatar_set_spring_joint(struct TasselWorld *world,
                                            TasselAvatarId avatar,
                                            uint32_t spring,
                                            uint32_t joint,
                                            const struct TasselSpringJoint *value);

// Gets one of an avatar's PhysBones.
TasselStatus tassel_avatar_physbone(struct TasselWorld *world,
                                    TasselAvatarId avatar,
                                    uint32_t physbone,
                                    struct TasselPhysBone *out,
                                    size_t size);

// Changes a PhysBone for one avatar, and keeps its curves. Its root, endpoint and `multi_child` cannot change.
TasselStatus tassel_avatar_set_physbone(struct TasselWorld *world,
                                        TasselAvatarId avatar,
                                        uint32_t physbone,
                                        const struct TasselPhysBone *value);

// Gets one of an avatar's own colliders.
TasselStatus tassel_avatar_collider(struct TasselWorld *world,
                                    TasselAvatarId avatar,
                                    uint32_t collider,
                                    struct TasselCollider *out,
                                    size_t size);

// Changes a collider for one avatar. Its node cannot change.
TasselStatus tassel_avatar_set_collider(struct TasselWorld *world,
                                        TasselAvatarId avatar,
                                        uint32_t collider,
                                        const struct TasselCollider *value);

// Gets whether one of an avatar's colliders is global for its `wearer`, and for `others`.
TasselStatus tassel_avatar_collider_global(struct TasselWorld *world,
                                           TasselAvatarId avatar,
                                           uint32_t collider,
                                           bool *wearer,
                                           bool *others);

// Changes that for one avatar.
TasselStatus tassel_avatar_set_collider_global(struct TasselWorld *world,
                                               TasselAvatarId avatar,
                                               uint32_t collider,
                                               bool wearer,
                                               bool others);

// Gets one of an avatar's twist chains.
TasselStatus tassel_avatar_twist(struct TasselWorld *world,
                                 TasselAvatarId avatar,
                                 uint32_t twist,
                                 struct TasselTwist *out,
                                 size_t size);

// Changes a twist chain for one avatar.
TasselStatus tassel_avatar_set_twist(struct TasselWorld *world,
                                     TasselAvatarId avatar,
                                     uint32_t twist,
                                     const struct TasselTwist *value);

// Gets the number of events up to the last step, since the last step whose results were read.
TasselStatus tassel_world_event_count(struct TasselWorld *world, uint32_t *out);

// Gets one of those events. They are in order of time.
TasselStatus tassel_world_event(struct TasselWorld *world, uint32_t event, struct TasselEvent *out, size_t size);

// Reads an avatar from a VRM, glTF, FBX, Blender or Unity file. Its nodes are in the file's order.
TasselStatus tassel_description_load(const char *path, struct TasselDescription **out);

// Reads an avatar from a file in memory, without touching the disk.
TasselStatus tassel_description_load_bytes(const uint8_t *bytes, size_t byte_count, struct TasselDescription **out);

// Adds a setup file's colliders, chains, twists and humanoid bones. `layers`, unless null, gets its layers.
TasselStatus tassel_description_apply_setup(struct TasselDescription *description,
                                            const char *path,
                                            struct TasselAnimator **layers);

// Reads the clip `FILE#NAME`, or the first clip of `FILE`.
TasselStatus tassel_clip_load(const char *reference, struct TasselClip **out);

// Fills in the defaults.
TasselStatus tassel_grabber_default(struct TasselGrabber *out, size_t size);

// Grabs the nearest allowed bone of any avatar within `reach` metres. `out` gets zero if there is none.
TasselStatus tassel_grab_nearest(struct TasselWorld *world,
                                 const struct TasselGrabber *grabber,
                                 double reach,
                                 TasselGrabId *out);

// Grabs a node, from any distance. `out` gets zero if its chain does not allow that.
TasselStatus tassel_grab_node(struct TasselWorld *world,
                              const struct TasselGrabber *grabber,
                              TasselAvatarId avatar,
                              uint32_t node,
                              TasselGrabId *out);

// Moves the point that holds a grab, over the next frame.
TasselStatus tassel_grab_move(struct TasselWorld *world, TasselGrabId grab, const struct TasselPoint *point);

// Lets go, so that the chain swings home.
TasselStatus tassel_grab_release(struct TasselWorld *world, TasselGrabId grab);

// Lets go, and leaves the PhysBone in its shape. `out` gets whether the grabber was allowed to pose it.
TasselStatus tassel_grab_release_posed(struct TasselWorld *world, TasselGrabId grab, bool *out);

// Lets one of an avatar's posed PhysBones swing again, or with `TASSEL_NONE` all of them.
TasselStatus tassel_avatar_release_poses(struct TasselWorld *world, TasselAvatarId avatar, uint32_t physbone);

// Puts each avatar at its placement. On an error, those before the one at fault have moved.
TasselStatus tassel_world_set_placements(struct TasselWorld *world,
                                         const TasselAvatarId *avatars,
                                         size_t avatar_count,
                                         const struct TasselPlacement *placements);

// Writes whole poses: every node of the first avatar, then of the second, and so on. Never write results back.
TasselStatus tassel_world_set_poses(struct TasselWorld *world,
                                    const TasselAvatarId *avatars,
                                    size_t avatar_count,
                                    const struct TasselTransform *locals,
                                    size_t local_count);

// Writes single nodes, which is cheaper where few move. On an error, those before the one at fault are written.
TasselStatus tassel_world_set_bones(struct TasselWorld *world,
                                    const TasselAvatarId *avatars,
                                    size_t avatar_count,
                                    const struct TasselBone *bones,
                                    size_t bone_count);

// Writes each of an avatar's `nodes` from the same place in `locals`. On an error it writes nothing.
TasselStatus tassel_avatar_set_nodes(struct TasselWorld *world,
                                     TasselAvatarId avatar,
                                     const uint32_t *nodes,
                                     const struct TasselTransform *locals,
                                     size_t count);

// Says where the lift or vehicle that an avatar rides stands in the world, or with null that it rides none.
TasselStatus tassel_avatar_set_carrier(struct TasselWorld *world,
                                       TasselAvatarId avatar,
                                       const struct TasselPlacement *carrier);

// Fills in the defaults.
TasselStatus tassel_physbone_default(struct TasselPhysBone *out, size_t size);

// Adds a PhysBone that hits these colliders. Its parameters are computed unless `parameter` is empty.
TasselStatus tassel_description_add_physbone(struct TasselDescription *description,
                                             const struct TasselPhysBone *physbone,
                                             const char *parameter,
                                             const uint32_t *colliders,
                                             size_t collider_count,
                                             uint32_t *index);

// Leaves a node and its descendants out of a PhysBone.
TasselStatus tassel_description_ignore_node(struct TasselDescription *description, uint32_t physbone, uint32_t node);

// Says whether a PhysBone also leaves out the roots of other PhysBones below its own. At first it does not.
TasselStatus tassel_description_ignore_other_physbones(struct TasselDescription *description,
                                                       uint32_t physbone,
                                                       bool ignore);

// Multiplies one of a PhysBone's numbers by a curve. `field` is its name, such as `pull` or `limit_rotation_x`.
TasselStatus tassel_description_set_curve(struct TasselDescription *description,
                                          uint32_t physbone,
                                          const char *field,
                                          const struct TasselCurveKey *keys,
                                          size_t key_count);

// Gets the nodes that chains, constraints and twist move, for each avatar in turn, parents first.
TasselStatus tassel_world_driven(struct TasselWorld *world,
                                 const TasselAvatarId *avatars,
                                 size_t avatar_count,
                                 struct TasselBone *buffer,
                                 size_t capacity,
                                 size_t *count);

// Gets every node's local transform, for each avatar in turn.
TasselStatus tassel_world_poses(struct TasselWorld *world,
                                const TasselAvatarId *avatars,
                                size_t avatar_count,
                                struct TasselTransform *buffer,
                                size_t capacity,
                                size_t *count);

// Writes the driven nodes to their places in whole poses, which lie as for `tassel_world_set_poses`, and leaves the
// other nodes as they are. On an error it writes nothing.
TasselStatus tassel_world_copy_driven(struct TasselWorld *world,
                                      const TasselAvatarId *avatars,
                                      size_t avatar_count,
                                      struct TasselTransform *locals,
                                      size_t local_count);

// Gets an avatar's skinning matrices, in its own space: one for each skin joint, or each node if there is no skin.
// Its options must have `skinning` on.
TasselStatus tassel_avatar_skinning_matrices(struct TasselWorld *world,
                                             TasselAvatarId avatar,
                                             struct TasselMatrix *buffer,
                                             size_t capacity,
                                             size_t *count);

// Gets the same matrices from a const world, so that many threads can do so at once while no other call is made on
// it. On a GPU, call `tassel_world_wait` first.
TasselStatus tassel_avatar_shared_skinning_matrices(const struct TasselWorld *world,
                                                    TasselAvatarId avatar,
                                                    struct TasselMatrix *buffer,
                                                    size_t capacity,
                                                    size_t *count);

// Gets the matrix from a node's space to the world.
TasselStatus tassel_avatar_node_matrix(struct TasselWorld *world,
                                       TasselAvatarId avatar,
                                       uint32_t node,
                                       struct TasselWorldMatrix *out);

// Gets the corners of a box in the world that holds an avatar's nodes and tails.
TasselStatus tassel_avatar_bounds(struct TasselWorld *world,
                                  TasselAvatarId avatar,
                                  struct TasselPoint *low,
                                  struct TasselPoint *high);

// Gets the parameters of a PhysBone that has a parameter name.
TasselStatus tassel_avatar_parameters(struct TasselWorld *world,
                                      TasselAvatarId avatar,
                                      uint32_t physbone,
                                      struct TasselParameters *out,
                                      size_t size);

// Gets whether an avatar is asleep.
TasselStatus tassel_avatar_is_asleep(struct TasselWorld *world, TasselAvatarId avatar, bool *out);

// Gets the last frame's counts.
TasselStatus tassel_world_statistics(struct TasselWorld *world, struct TasselStatistics *out, size_t size);

// Gets lines for the world's colliders, and for these avatars' bones, radii, limits and colliders.
TasselStatus tassel_world_debug_lines(struct TasselWorld *world,
                                      const TasselAvatarId *avatars,
                                      size_t avatar_count,
                                      struct TasselLine *buffer,
                                      size_t capacity,
                                      size_t *count);

// Checks and compiles a description.
TasselStatus tassel_rig_compile(const struct TasselDescription *description, struct TasselRig **out);

// Frees a rig. Avatars that wear it keep what they need.
void tassel_rig_free(struct TasselRig *rig);

// Gets a rig's counts.
TasselStatus tassel_rig_info(const struct TasselRig *rig, struct TasselRigInfo *out, size_t size);

// Gets the warnings of a rig and its files, one on each line: where motion may differ from what the author expects.
TasselStatus tassel_rig_warnings(const struct TasselRig *rig, char *buffer, size_t capacity, size_t *count);

// Gets the first node with this name, or `TASSEL_NONE`.
TasselStatus tassel_rig_find_node(const struct TasselRig *rig, const char *name, uint32_t *out);

// Gets a node's name.
TasselStatus tassel_rig_node_name(const struct TasselRig *rig,
                                  uint32_t node,
                                  char *buffer,
                                  size_t capacity,
                                  size_t *count);

// Gets a node's parent, or `TASSEL_NONE`.
TasselStatus tassel_rig_node_parent(const struct TasselRig *rig, uint32_t node, uint32_t *out);

// Gets every node's local transform at rest.
TasselStatus tassel_rig_rest_pose(const struct TasselRig *rig,
                                  struct TasselTransform *buffer,
                                  size_t capacity,
                                  size_t *count);

// Gets the name that a PhysBone's parameters start with.
TasselStatus tassel_rig_parameter_name(const struct TasselRig *rig,
                                       uint32_t physbone,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *count);

// Fills in the defaults.
TasselStatus tassel_settings_default(struct TasselSettings *out, size_t size);

// Fills in the defaults.
TasselStatus tassel_sheet_default(struct TasselSheet *out, size_t size);

// Adds a sheet that keeps these spheres and capsules inside. `strands` are the first node of each of its strands, in
// their order along the waist. Its name is for messages, and may be empty.
TasselStatus tassel_description_add_sheet(struct TasselDescription *description,
                                          const struct TasselSheet *sheet,
                                          const char *name,
                                          const uint32_t *strands,
                                          size_t strand_count,
                                          const uint32_t *colliders,
                                          size_t collider_count,
                                          uint32_t *index);

// Makes a sheet of each skirt, coat and cape among the chains, and adds leg colliders where there are none. `added`,
// unless null, gets how many it made. They come after the sheets that were there, whose strands it leaves alone.
TasselStatus tassel_description_find_sheets(struct TasselDescription *description, uint32_t *added);

// Replaces a sheet's colliders with those that lie inside it at rest, and adds leg colliders where there are none.
TasselStatus tassel_description_find_sheet_colliders(struct TasselDescription *description, uint32_t sheet);

// Gets what the last of those two calls did and why, one thing on each line. It is for people, and may change.
TasselStatus tassel_description_sheet_report(const struct TasselDescription *description,
                                             char *buffer,
                                             size_t capacity,
                                             size_t *count);

// Gets one of a rig's sheets. `TasselRigInfo` counts them.
TasselStatus tassel_rig_sheet(const struct TasselRig *rig, uint32_t sheet, struct TasselSheet *out, size_t size);

// Gets a sheet's name.
TasselStatus tassel_rig_sheet_name(const struct TasselRig *rig,
                                   uint32_t sheet,
                                   char *buffer,
                                   size_t capacity,
                                   size_t *count);

// Gets the first node of each of a sheet's strands, in their order.
TasselStatus tassel_rig_sheet_strands(const struct TasselRig *rig,
                                      uint32_t sheet,
                                      uint32_t *buffer,
                                      size_t capacity,
                                      size_t *count);

// Gets the colliders that a sheet keeps inside.
TasselStatus tassel_rig_sheet_colliders(const struct TasselRig *rig,
                                        uint32_t sheet,
                                        uint32_t *buffer,
                                        size_t capacity,
                                        size_t *count);

// Saves a world: its settings, clock, colliders and avatars, with their ids.
TasselStatus tassel_world_snapshot(struct TasselWorld *world, uint8_t *buffer, size_t capacity, size_t *count);

// Goes back to a snapshot. List the rigs and animations that it needs and that no avatar has now. Results come with
// the next step. A failure changes nothing.
TasselStatus tassel_world_restore(struct TasselWorld *world,
                                  const uint8_t *bytes,
                                  size_t byte_count,
                                  const struct TasselRig *const *rigs,
                                  size_t rig_count,
                                  const struct TasselAnimation *const *animations,
                                  size_t animation_count);

// Saves one avatar.
TasselStatus tassel_avatar_snapshot(struct TasselWorld *world,
                                    TasselAvatarId avatar,
                                    uint8_t *buffer,
                                    size_t capacity,
                                    size_t *count);

// Gives an avatar the saved state of one with the same rig and animation, from any world.
TasselStatus tassel_avatar_restore(struct TasselWorld *world,
                                   TasselAvatarId avatar,
                                   const uint8_t *bytes,
                                   size_t byte_count);

// Fills in the defaults.
TasselStatus tassel_spring_default(struct TasselSpring *out, size_t size);

// Fills in the defaults.
TasselStatus tassel_spring_joint_default(struct TasselSpringJoint *out, size_t size);

// Adds a spring that hits these colliders, in this order.
TasselStatus tassel_description_add_spring(struct TasselDescription *description,
                                           const struct TasselSpring *spring,
                                           const uint32_t *colliders,
                                           size_t collider_count,
                                           uint32_t *index);

// Adds a joint to a spring's tip. Its node must descend from the joint before.
TasselStatus tassel_description_add_spring_joint(struct TasselDescription *description,
                                                 uint32_t spring,
                                                 const struct TasselSpringJoint *joint);

// Says whether the `wearer`'s hands and `others`' may push and hold all the springs that a description has so far.
TasselStatus tassel_description_allow_hands_on_springs(struct TasselDescription *description, bool wearer, bool others);

// The message of this thread's last failed call, valid until its next. It is never null.
const char *tassel_last_error(void);

// Whether this thread's last failed call left its object unusable, as a lost GPU or a panic does. If not, the call
// was only refused.
bool tassel_last_error_is_fatal(void);

// The library's version, such as `0.1.0`.
const char *tassel_version(void);

// Makes a world on the CPU. With 1 thread it runs on the caller's; otherwise it starts so many of its own, where 0 is
// one for each core. Results are the same bits on any number.
TasselStatus tassel_world_new(const struct TasselSettings *settings, uint32_t threads, struct TasselWorld **out);

// Makes a world on a GPU device of its own. It never falls back to the CPU. Reading results waits for the device.
TasselStatus tassel_world_new_on_gpu(const struct TasselSettings *settings, struct TasselWorld **out);

// Frees a world and all in it.
void tassel_world_free(struct TasselWorld *world);

// Advances by `dt` seconds. One of zero, below zero or not finite only gives new avatars their first results.
// If a GPU fails, the time has passed all the same.
TasselStatus tassel_world_step(struct TasselWorld *world, double dt);

// Brings in the last step's results, as reading any of them does. On a GPU it waits for them.
TasselStatus tassel_world_wait(struct TasselWorld *world);

// Shows the poses and layer times that were written for these avatars after the last step, in their results and
// skinning matrices. Swinging bones keep their local rotations, and later ticks are as they would be without this call.
// An avatar whose pose is unusable keeps what it showed and is an error, but the others are shown.
TasselStatus tassel_world_show_late_poses(struct TasselWorld *world,
                                          const TasselAvatarId *avatars,
                                          size_t avatar_count);

// Lists the avatars.
TasselStatus tassel_world_avatars(const struct TasselWorld *world,
                                  TasselAvatarId *buffer,
                                  size_t capacity,
                                  size_t *count);

// Gets a world's settings.
TasselStatus tassel_world_settings(const struct TasselWorld *world, struct TasselSettings *out, size_t size);

// Changes a world's settings from the next step on.
TasselStatus tassel_world_set_settings(struct TasselWorld *world, const struct TasselSettings *settings);

// Gets how far from where the engine has put an avatar its hands and global colliders can touch others, in metres.
TasselStatus tassel_world_max_hand_reach(const struct TasselWorld *world, float *out);

// Sets that reach, from 0 to infinity. A placement that enlarges an avatar multiplies it. The default is 5.
TasselStatus tassel_world_set_max_hand_reach(struct TasselWorld *world, float metres);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TASSEL_H */
