// Generated from the Rust layout by `TASSEL_BLESS=1 cargo test -p tassel-gpu`.

const NONE = 4294967295u;
const TaskKind_Nodes = 0u;
const TaskKind_Colliders = 1u;
const TaskKind_Centers = 2u;
const TaskKind_Springs = 3u;
const TaskKind_PhysBones = 4u;
const TaskKind_Sheet = 5u;
const SHAPE_INSIDE = 1u;
const SHAPE_TAILS_ONLY = 2u;
const SHAPE_OFF = 4u;
const ShapeKind_Sphere = 0u;
const ShapeKind_Capsule = 1u;
const ShapeKind_Plane = 2u;
const ShapeKind_TaperedCapsule = 3u;
const PLAN_DISTURBED = 1u;
const PLAN_MAY_SLEEP = 2u;
const PLAN_FLEXIBLE = 4u;
const PLAN_MOVED = 8u;
const PLAN_FRESH = 16u;
const PLAN_HANDS = 32u;
const PLAN_FRESH_HANDS = 64u;
const PLAN_HAND_TRAIL = 128u;
const PLAN_STILL_HANDS = 256u;
const PLAN_REFRESH = 512u;
const PLAN_FRESH_SKIN = 1024u;
const PLAN_FRESH_TRAIL = 2048u;
const PLAN_CUT = 4096u;
const PLAN_LEADS = 8192u;
const PLAN_RESMOOTH = 16384u;
const TRAIL_TICKS = 8u;
const GRAB_ITERATIONS = 32u;
const GRAB_LIMITED_ITERATIONS = 2u;
const PassMode_Tick = 0u;
const PassMode_Reset = 1u;
const PassMode_Reattach = 2u;
const PassMode_Pause = 3u;
const PassMode_Resume = 4u;
const PassMode_Lead = 5u;
const ColliderSource_Rig = 0u;
const ColliderSource_World = 1u;
const ColliderSource_OwnHands = 2u;
const ColliderSource_OtherHands = 3u;
const ColliderSource_OwnGlobal = 4u;
const ColliderSource_OtherGlobal = 5u;
const ROW_LANES = 16u;
const AVATARS_PER_WORKGROUP = 4u;
const SHARED_QUADS = 96u;
const LARGEST_SHARED = 4u;
const ALL_REGIONS = 15u;
const JOB_PAUSED = 2147483648u;
const JOB_LATE = 1073741824u;
const JOB_SWEEPS = 536870912u;
const JOB_OPENS_ANNEX = 268435456u;
const JOB_NEW_ORIENTATION = 134217728u;
const JOB_MIRROR_X = 16777216u;
const KEPT = 4294967294u;
const SheetPhase_Begin = 0u;
const SheetPhase_Predict = 1u;
const SheetPhase_Hinge = 2u;
const SheetPhase_Finish = 3u;
const POSE_LANES = 8u;
const ROTATION_QUAD = 1u;
const SCALE_QUAD = 2u;
const ConstraintKind_Rotation = 0u;
const ConstraintKind_Roll = 1u;
const ConstraintKind_Aim = 2u;
const MASK_SWINGS = 1u;
const MASK_HOLDS = 2u;
const MASK_LIMITED = 4u;
const MASK_CONES = 8u;
const MASK_CONTINUOUS = 16u;
const MASK_ELASTIC = 32u;
const MASK_SIMPLIFIED = 64u;
const MASK_FALLS = 128u;
const MASK_FALLOFF = 256u;
const MASK_RINGS = 512u;
const MASK_FOLLOWS_CENTER = 1024u;
const MASK_FOLLOWS_AVATAR = 2048u;
const MASK_WORLD_COLLIDERS = 4096u;
const MASK_OWN_HANDS = 8192u;
const MASK_OTHER_HANDS = 16384u;
const MASK_IN_SHEET = 32768u;
const BLEND_CORRECTION = 6.666667e-1f;
const NEARLY_ALONG_X = 9e-1f;
const OPPOSITE = 1e-6f;
const TINY_SQUARED = 1e-18f;
const STILL_TURN_SQUARED = 7.6e-9f;
const SHORTEST_BONE = 1e-6f;
const FULLY_LED_MOVEMENT = 5e-1f;
const CANCELLED_SQUARED = 1e-10f;
const PRESSED_SLOWING = 3e0f;
const OVERSHOOT_MARGIN = 5.5e-1f;
const FALLOFF_MARGIN = 1.5e0f;
const NO_BALANCE = 1e-6f;
const SHORTEST_WANTED = 1e-4f;
const LEAST_SINE = 1e-1f;
const TREMOR = 1e-4f;
const LEAST_SLACK = 1e-7f;
const LEAST_PRESSED = 1e-5f;
const PRESSING_MOVE = 2e-3f;
const MOST_SURPLUS = 1e2f;
const DEGENERATE = 1e-4f;
const FAR_BEYOND = 5e-1f;
const LENGTH_MARGIN = 1e-3f;
const HEAD_FADE = 1e-1f;
const LEAST_FRACTION = 5e-2f;
const PARALLEL_BIAS = 1e-4f;
const SHORTEST_PATH_SQUARED = 5e-1f;
const SKIPPED_PATH = 6.7e-1f;
const SWEEP_MARGIN = 5e-2f;
const LEAD_SECONDS = 1.6666668e-2f;
const MOST_LEAD = 2e0f;
const LINK_SHARE = 3e-1f;
const FAN_SHARE = 1e-2f;
const SIDE_MARGIN = 3e-1f;
const SLIDE_COST = 3e-1f;
const MOST_FILLED = 9.8e-1f;
const FARTHEST_BALL = 1.920982e0f;
const LOWEST_BOUND = -1e0f;
const HIGHEST_BOUND = 3.732051e0f;
const ALONG_BOUND = 2.5e0f;
const TOUCHING_PUSH = 2e-3f;
const FADING_PACE = 9e0f;
const CALM_SPEED = 5e-2f;
const HOLD_START = 7.5e-1f;
const HOLD_END = 1e0f;
const HELD_LEVER = 8e0f;
const ROUNDING_MOVE = 2e-6f;
const REACHED = 1e-5f;
const STRAIGHT = 9.999e-1f;
const IN_LINE = 1e-2f;
const FIRST_BEND = 5e-2f;
const WORTHWHILE = 9e-1f;
const EVEN = 5e-4f;
const LARGEST = 1e9f;
const SMALLEST_PART = 1e-6f;
const POSE_TINY_SQUARED = 1e-16f;
const OPPOSITE_SQUARED = 1e-10f;

struct Globals { tick_seconds: f32, sleep_speed: f32, sleep_time: f32, contact_correction: f32, contact_slop: f32, max_contact_push: f32, contact_iterations: u32, contact_capacity: u32, past_ticks: u32, past_time: f32, past_spacing: f32 }

struct Dispatch { first_job: u32, jobs: u32, first_pass: u32, passes: u32, sends_bones: u32, globals: Globals }

struct Span { start: u32, end: u32 }

struct DeviceTask { kind: u32, items: Span, step: u32 }
const DeviceTask_quads = 1u;
fn decode_DeviceTask(q0: vec4<u32>) -> DeviceTask { return DeviceTask(q0.x, Span(q0.y, q0.z), q0.w); }
fn read_DeviceTask(at: u32) -> DeviceTask { return decode_DeviceTask(constants[at]); }

struct Link { offset: vec3<f32>, scale: f32, rotation: vec4<f32> }

struct NodeOp { transform: u32, parent: u32, slot: u32, involved: u32, reads_pose: u32, parent_rest_scale: f32, inverse_rest_scale: f32, rest: Link }

struct LinkedNodeOp { operation: NodeOp, has_linked_parent: u32 }
const LinkedNodeOp_quads = 4u;
fn decode_LinkedNodeOp(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> LinkedNodeOp { return LinkedNodeOp(NodeOp(q0.x, q0.y, q0.z, q0.w, q1.x, bitcast<f32>(q1.y), bitcast<f32>(q1.z), Link(bitcast<vec3<f32>>(vec3(q1.w, q2.xy)), bitcast<f32>(q2.z), bitcast<vec4<f32>>(vec4(q2.w, q3.xyz)))), q3.w); }
fn read_LinkedNodeOp(at: u32) -> LinkedNodeOp { return decode_LinkedNodeOp(constants[at], constants[at + 1u], constants[at + 2u], constants[at + 3u]); }

struct ColliderOp { collider: u32, transform: u32, involved: u32 }
const ColliderOp_quads = 1u;
fn decode_ColliderOp(q0: vec4<u32>) -> ColliderOp { return ColliderOp(q0.x, q0.y, q0.z); }
fn read_ColliderOp(at: u32) -> ColliderOp { return decode_ColliderOp(constants[at]); }

struct ColliderRun { first: u32, bits: u32, next: u32 }
const ColliderRun_quads = 1u;
fn decode_ColliderRun(q0: vec4<u32>) -> ColliderRun { return ColliderRun(q0.x, q0.y, q0.z); }
fn read_ColliderRun(at: u32) -> ColliderRun { return decode_ColliderRun(constants[at]); }

struct Cell { involved: u32, transform: u32, start: u32, parent: u32, aims: Span, endpoint: vec3<f32> }
const Cell_quads = 3u;
fn decode_Cell(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> Cell { return Cell(q0.x, q0.y, q0.z, q0.w, Span(q1.x, q1.y), bitcast<vec3<f32>>(vec3(q1.zw, q2.x))); }
fn read_Cell(at: u32) -> Cell { return decode_Cell(constants[at], constants[at + 1u], constants[at + 2u]); }

struct Involved { slot: u32, parent: u32, rest_size: f32, rest_rotation: vec4<f32> }
const Involved_quads = 2u;
fn decode_Involved(q0: vec4<u32>, q1: vec4<u32>) -> Involved { return Involved(q0.x, q0.y, bitcast<f32>(q0.z), bitcast<vec4<f32>>(vec4(q0.w, q1.xyz))); }
fn read_Involved(at: u32) -> Involved { return decode_Involved(constants[at], constants[at + 1u]); }

struct RowSettings { radius: f32, stiffness: f32, gravity: vec3<f32>, wind_response: f32, immobility: f32, head_radius: f32, limit_rotation: vec4<f32>, limit: vec4<f32>, gravity_turn: f32, gravity_falloff: f32, rest_down: vec3<f32>, stretch_range: vec2<f32> }
const RowSettings_quads = 6u;
fn decode_RowSettings(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>, q4: vec4<u32>, q5: vec4<u32>) -> RowSettings { return RowSettings(bitcast<f32>(q0.x), bitcast<f32>(q0.y), bitcast<vec3<f32>>(vec3(q0.zw, q1.x)), bitcast<f32>(q1.y), bitcast<f32>(q1.z), bitcast<f32>(q1.w), bitcast<vec4<f32>>(q2.xyzw), bitcast<vec4<f32>>(q3.xyzw), bitcast<f32>(q4.x), bitcast<f32>(q4.y), bitcast<vec3<f32>>(vec3(q4.zw, q5.x)), bitcast<vec2<f32>>(q5.yz)); }
fn read_RowSettings(at: u32) -> RowSettings { return decode_RowSettings(constants[at], constants[at + 16u], constants[at + 32u], constants[at + 48u], constants[at + 64u], constants[at + 80u]); }

struct RowRates { keep: f32, pull: f32, follow: f32, stiffness: f32, gravity: f32, stretch_motion: f32, grab_movement: f32, strain_keep: f32, least_free_length: f32 }
const RowRates_quads = 3u;
fn decode_RowRates(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> RowRates { return RowRates(bitcast<f32>(q0.x), bitcast<f32>(q0.y), bitcast<f32>(q0.z), bitcast<f32>(q0.w), bitcast<f32>(q1.x), bitcast<f32>(q1.y), bitcast<f32>(q1.z), bitcast<f32>(q1.w), bitcast<f32>(q2.x)); }
fn read_RowRates(at: u32) -> RowRates { return decode_RowRates(constants[at], constants[at + 16u], constants[at + 32u]); }

struct ParameterOp { cells: Span, end_bones: Span }
const ParameterOp_quads = 1u;
fn decode_ParameterOp(q0: vec4<u32>) -> ParameterOp { return ParameterOp(Span(q0.x, q0.y), Span(q0.z, q0.w)); }
fn read_ParameterOp(at: u32) -> ParameterOp { return decode_ParameterOp(constants[at]); }

struct Drive { cell: u32, stretched_by: u32, late: u32 }
const Drive_quads = 1u;
fn decode_Drive(q0: vec4<u32>) -> Drive { return Drive(q0.x, q0.y, q0.z); }
fn read_Drive(at: u32) -> Drive { return decode_Drive(constants[at]); }

struct WalkOp { slot: u32, parent: u32, outputs: Span, shares: u32 }
const WalkOp_quads = 2u;
fn decode_WalkOp(q0: vec4<u32>, q1: vec4<u32>) -> WalkOp { return WalkOp(q0.x, q0.y, Span(q0.z, q0.w), q1.x); }
fn read_WalkOp(at: u32) -> WalkOp { return decode_WalkOp(constants[at], constants[at + 1u]); }

struct SkinOutput { inverse_bind: Affine, matrix: u32 }
const SkinOutput_quads = 4u;
fn decode_SkinOutput(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> SkinOutput { return SkinOutput(Affine(bitcast<vec4<f32>>(q0.xyzw), bitcast<vec4<f32>>(q1.xyzw), bitcast<vec4<f32>>(q2.xyzw)), q3.x); }
fn read_SkinOutput(at: u32) -> SkinOutput { return decode_SkinOutput(constants[at], constants[at + 1u], constants[at + 2u], constants[at + 3u]); }

struct HandOutput { start: vec3<f32>, radius: f32, end: vec3<f32>, part: u32, taper: f32 }
const HandOutput_quads = 3u;
fn decode_HandOutput(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> HandOutput { return HandOutput(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec3<f32>>(q1.xyz), q1.w, bitcast<f32>(q2.x)); }
fn read_HandOutput(at: u32) -> HandOutput { return decode_HandOutput(constants[at], constants[at + 1u], constants[at + 2u]); }

struct SheetSettings { strands: u32, closed: u32, anchor: u32, facing: f32, link: f32, taut: f32, thickness: f32, friction: f32, pace: f32 }

struct SheetStep { phase: u32, is_first_depth: u32, cells: u32, first_cell: u32, colliders: u32, collider_count: u32, settings: SheetSettings }
const SheetStep_quads = 4u;
fn decode_SheetStep(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> SheetStep { return SheetStep(q0.x, q0.y, q0.z, q0.w, q1.x, q1.y, SheetSettings(q1.z, q1.w, q2.x, bitcast<f32>(q2.y), bitcast<f32>(q2.z), bitcast<f32>(q2.w), bitcast<f32>(q3.x), bitcast<f32>(q3.y), bitcast<f32>(q3.z))); }
fn read_SheetStep(at: u32) -> SheetStep { return decode_SheetStep(constants[at], constants[at + 1u], constants[at + 2u], constants[at + 3u]); }

struct SheetCell { cell: u32, has_panel: u32, width: f32 }
const SheetCell_quads = 1u;
fn decode_SheetCell(q0: vec4<u32>) -> SheetCell { return SheetCell(q0.x, q0.y, bitcast<f32>(q0.z)); }
fn read_SheetCell(at: u32) -> SheetCell { return decode_SheetCell(constants[at]); }

struct LayerTables { channels: Span }
const LayerTables_quads = 1u;
fn decode_LayerTables(q0: vec4<u32>) -> LayerTables { return LayerTables(Span(q0.x, q0.y)); }
fn read_LayerTables(at: u32) -> LayerTables { return decode_LayerTables(constants[at]); }

struct Channel { value: u32, column: u32, layers: Span }
const Channel_quads = 1u;
fn decode_Channel(q0: vec4<u32>) -> Channel { return Channel(q0.x, q0.y, Span(q0.z, q0.w)); }
fn read_Channel(at: u32) -> Channel { return decode_Channel(constants[at]); }

struct Keys { time_control: u32, playable_control: u32, columns: u32, ends_playable: u32, times: u32, last_key: u32, last_time: f32, key_rate: f32, points: u32, degree: u32, additive: u32 }
const Keys_quads = 3u;
fn decode_Keys(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> Keys { return Keys(q0.x, q0.y, q0.z, q0.w, q1.x, q1.y, bitcast<f32>(q1.z), bitcast<f32>(q1.w), q2.x, q2.y, q2.z); }
fn read_Keys(at: u32) -> Keys { return decode_Keys(constants[at], constants[at + 1u], constants[at + 2u]); }

struct ModifierLane { early: Span, twists: Span, late: Span }
const ModifierLane_quads = 2u;
fn decode_ModifierLane(q0: vec4<u32>, q1: vec4<u32>) -> ModifierLane { return ModifierLane(Span(q0.x, q0.y), Span(q0.z, q0.w), Span(q1.x, q1.y)); }
fn read_ModifierLane(at: u32) -> ModifierLane { return decode_ModifierLane(constants[at], constants[at + 1u]); }

struct Constraint { node: u32, source: u32, kind: u32, weight: f32, rest: vec4<f32>, inverse_source_rest: vec4<f32>, axis: vec3<f32>, route: u32, up: u32, route_length: u32 }
const Constraint_quads = 5u;
fn decode_Constraint(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>, q4: vec4<u32>) -> Constraint { return Constraint(q0.x, q0.y, q0.z, bitcast<f32>(q0.w), bitcast<vec4<f32>>(q1.xyzw), bitcast<vec4<f32>>(q2.xyzw), bitcast<vec3<f32>>(q3.xyz), q3.w, q4.x, q4.y); }
fn read_Constraint(at: u32) -> Constraint { return decode_Constraint(constants[at], constants[at + 1u], constants[at + 2u], constants[at + 3u], constants[at + 4u]); }

struct Twist { inverse_twist_from: vec4<f32>, end_rotation: vec4<f32>, bones: Span, angle: u32, weighted: u32, following: u32 }
const Twist_quads = 4u;
fn decode_Twist(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> Twist { return Twist(bitcast<vec4<f32>>(q0.xyzw), bitcast<vec4<f32>>(q1.xyzw), Span(q2.x, q2.y), q2.z, q2.w, q3.x); }
fn read_Twist(at: u32) -> Twist { return decode_Twist(constants[at], constants[at + 1u], constants[at + 2u], constants[at + 3u]); }

struct TwistedBone { fixed_offset: vec3<f32>, offset: u32, rotation: u32, amount: f32, own_weight: f32, next_weight: f32 }
const TwistedBone_quads = 2u;
fn decode_TwistedBone(q0: vec4<u32>, q1: vec4<u32>) -> TwistedBone { return TwistedBone(bitcast<vec3<f32>>(q0.xyz), q0.w, q1.x, bitcast<f32>(q1.y), bitcast<f32>(q1.z), bitcast<f32>(q1.w)); }
fn read_TwistedBone(at: u32) -> TwistedBone { return decode_TwistedBone(constants[at], constants[at + 1u]); }

struct CellLinks { start: u32, published: u32, center: u32, slot: u32, tests: ColliderRun, chain: u32 }
const CellLinks_quads = 2u;
fn decode_CellLinks(q0: vec4<u32>, q1: vec4<u32>) -> CellLinks { return CellLinks(q0.x, q0.y, q0.z, q0.w, ColliderRun(q1.x, q1.y, q1.z), q1.w); }
fn read_CellLinks(at: u32) -> CellLinks { return decode_CellLinks(constants[at], constants[at + 16u]); }

struct RowGeometry { offset: vec3<f32>, rotation: vec4<f32>, axis: vec3<f32>, length: f32, size: f32, handedness: f32 }
const RowGeometry_quads = 4u;
fn decode_RowGeometry(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> RowGeometry { return RowGeometry(bitcast<vec3<f32>>(q0.xyz), bitcast<vec4<f32>>(vec4(q0.w, q1.xyz)), bitcast<vec3<f32>>(vec3(q1.w, q2.xy)), bitcast<f32>(q2.z), bitcast<f32>(q2.w), bitcast<f32>(q3.x)); }
fn read_RowGeometry(at: u32) -> RowGeometry { return decode_RowGeometry(constants[at], constants[at + 16u], constants[at + 32u], constants[at + 48u]); }
fn encode_RowGeometry(value: RowGeometry) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.offset[0]), bitcast<u32>(value.offset[1]), bitcast<u32>(value.offset[2]), bitcast<u32>(value.rotation[0])), vec4(bitcast<u32>(value.rotation[1]), bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3]), bitcast<u32>(value.axis[0])), vec4(bitcast<u32>(value.axis[1]), bitcast<u32>(value.axis[2]), bitcast<u32>(value.length), bitcast<u32>(value.size)), vec4(bitcast<u32>(value.handedness), 0u, 0u, 0u)); }
fn load_RowGeometry(at: u32) -> RowGeometry { return decode_RowGeometry(state_quad(at), state_quad(at + 16u), state_quad(at + 32u), state_quad(at + 48u)); }
fn store_RowGeometry(at: u32, value: RowGeometry) { let quads = encode_RowGeometry(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); set_state_quad(at + 32u, quads[2]); set_state_quad(at + 48u, quads[3]); }

struct PackedShape { kind: u32, flags: u32, start: vec3<f32>, radius: f32, end: vec3<f32>, taper: f32 }
const PackedShape_quads = 3u;
fn decode_PackedShape(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> PackedShape { return PackedShape(q0.x, q0.y, bitcast<vec3<f32>>(vec3(q0.zw, q1.x)), bitcast<f32>(q1.y), bitcast<vec3<f32>>(vec3(q1.zw, q2.x)), bitcast<f32>(q2.y)); }
fn read_PackedShape(at: u32) -> PackedShape { return decode_PackedShape(constants[at], constants[at + 1u], constants[at + 2u]); }
fn packet_PackedShape(at: u32) -> PackedShape { return decode_PackedShape(packet[at], packet[at + 1u], packet[at + 2u]); }

struct RigidMotion { rotation: vec4<f32>, translation: vec3<f32>, moves: u32 }
const RigidMotion_quads = 2u;
fn decode_RigidMotion(q0: vec4<u32>, q1: vec4<u32>) -> RigidMotion { return RigidMotion(bitcast<vec4<f32>>(q0.xyzw), bitcast<vec3<f32>>(q1.xyz), q1.w); }
fn packet_RigidMotion(at: u32) -> RigidMotion { return decode_RigidMotion(packet[at], packet[at + 1u]); }

struct Nearby { kind: u32, owner: u32, hands: u32 }
const Nearby_quads = 1u;
fn decode_Nearby(q0: vec4<u32>) -> Nearby { return Nearby(q0.x, q0.y, q0.z); }
fn packet_Nearby(at: u32) -> Nearby { return decode_Nearby(packet[at]); }

struct NearbyParts { range: Span, second_hand: u32, collider: u32, lanes: u32, flags: u32, reach: f32 }
const NearbyParts_quads = 2u;
fn decode_NearbyParts(q0: vec4<u32>, q1: vec4<u32>) -> NearbyParts { return NearbyParts(Span(q0.x, q0.y), q0.z, q0.w, q1.x, q1.y, bitcast<f32>(q1.z)); }
fn packet_NearbyParts(at: u32) -> NearbyParts { return decode_NearbyParts(packet[at], packet[at + 1u]); }

struct GrabOp { cell: u32, root: u32, fraction: f32, owner: u32, palm: u32, firm: u32, lead: f32, coasts: u32, to_avatar: Affine }
const GrabOp_quads = 5u;
fn decode_GrabOp(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>, q4: vec4<u32>) -> GrabOp { return GrabOp(q0.x, q0.y, bitcast<f32>(q0.z), q0.w, q1.x, q1.y, bitcast<f32>(q1.z), q1.w, Affine(bitcast<vec4<f32>>(q2.xyzw), bitcast<vec4<f32>>(q3.xyzw), bitcast<vec4<f32>>(q4.xyzw))); }
fn packet_GrabOp(at: u32) -> GrabOp { return decode_GrabOp(packet[at], packet[at + 1u], packet[at + 2u], packet[at + 3u], packet[at + 4u]); }

struct Sleep { asleep: u32, still_time: f32 }

struct Progress { sleep: Sleep, ticks: u32, writes_output: u32, passes: u32, skin_moved: u32, lost_contacts: u32 }
const Progress_quads = 2u;
fn decode_Progress(q0: vec4<u32>, q1: vec4<u32>) -> Progress { return Progress(Sleep(q0.x, bitcast<f32>(q0.y)), q0.z, q0.w, q1.x, q1.y, q1.z); }
fn encode_Progress(value: Progress) -> array<vec4<u32>, 2> { return array(vec4(value.sleep.asleep, bitcast<u32>(value.sleep.still_time), value.ticks, value.writes_output), vec4(value.passes, value.skin_moved, value.lost_contacts, 0u)); }
fn load_Progress(at: u32) -> Progress { return decode_Progress(state_quad(at), state_quad(at + 1u)); }
fn store_Progress(at: u32, value: Progress) { let quads = encode_Progress(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); }

struct LocalTransform { translation: vec3<f32>, rotation: vec4<f32>, scale: vec3<f32> }
const LocalTransform_quads = 3u;
fn decode_LocalTransform(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> LocalTransform { return LocalTransform(bitcast<vec3<f32>>(q0.xyz), bitcast<vec4<f32>>(q1.xyzw), bitcast<vec3<f32>>(q2.xyz)); }
fn encode_LocalTransform(value: LocalTransform) -> array<vec4<u32>, 3> { return array(vec4(bitcast<u32>(value.translation[0]), bitcast<u32>(value.translation[1]), bitcast<u32>(value.translation[2]), 0u), vec4(bitcast<u32>(value.rotation[0]), bitcast<u32>(value.rotation[1]), bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3])), vec4(bitcast<u32>(value.scale[0]), bitcast<u32>(value.scale[1]), bitcast<u32>(value.scale[2]), 0u)); }
fn load_LocalTransform(at: u32) -> LocalTransform { return decode_LocalTransform(state_quad(at), state_quad(at + 1u), state_quad(at + 2u)); }
fn store_LocalTransform(at: u32, value: LocalTransform) { let quads = encode_LocalTransform(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); }

struct RowState { tail: vec3<f32>, velocity: vec3<f32>, rotation: vec4<f32>, previous_rotation: vec4<f32> }
const RowState_quads = 4u;
fn decode_RowState(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> RowState { return RowState(bitcast<vec3<f32>>(q0.xyz), bitcast<vec3<f32>>(vec3(q0.w, q1.xy)), bitcast<vec4<f32>>(vec4(q1.zw, q2.xy)), bitcast<vec4<f32>>(vec4(q2.zw, q3.xy))); }
fn encode_RowState(value: RowState) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.tail[0]), bitcast<u32>(value.tail[1]), bitcast<u32>(value.tail[2]), bitcast<u32>(value.velocity[0])), vec4(bitcast<u32>(value.velocity[1]), bitcast<u32>(value.velocity[2]), bitcast<u32>(value.rotation[0]), bitcast<u32>(value.rotation[1])), vec4(bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3]), bitcast<u32>(value.previous_rotation[0]), bitcast<u32>(value.previous_rotation[1])), vec4(bitcast<u32>(value.previous_rotation[2]), bitcast<u32>(value.previous_rotation[3]), 0u, 0u)); }
fn load_RowState(at: u32) -> RowState { return decode_RowState(state_quad(at), state_quad(at + 16u), state_quad(at + 32u), state_quad(at + 48u)); }
fn store_RowState(at: u32, value: RowState) { let quads = encode_RowState(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); set_state_quad(at + 32u, quads[2]); set_state_quad(at + 48u, quads[3]); }

struct PhysBoneState { bone: vec3<f32>, stretch: f32, previous_stretch: f32, slack: f32, surplus: f32, pressed: f32 }
const PhysBoneState_quads = 2u;
fn decode_PhysBoneState(q0: vec4<u32>, q1: vec4<u32>) -> PhysBoneState { return PhysBoneState(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<f32>(q1.x), bitcast<f32>(q1.y), bitcast<f32>(q1.z), bitcast<f32>(q1.w)); }
fn encode_PhysBoneState(value: PhysBoneState) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.bone[0]), bitcast<u32>(value.bone[1]), bitcast<u32>(value.bone[2]), bitcast<u32>(value.stretch)), vec4(bitcast<u32>(value.previous_stretch), bitcast<u32>(value.slack), bitcast<u32>(value.surplus), bitcast<u32>(value.pressed))); }
fn load_PhysBoneState(at: u32) -> PhysBoneState { return decode_PhysBoneState(state_quad(at), state_quad(at + 16u)); }
fn store_PhysBoneState(at: u32, value: PhysBoneState) { let quads = encode_PhysBoneState(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); }

struct RowHold { rotation: vec4<f32>, previous_rotation: vec4<f32>, stretch: f32, previous_stretch: f32 }
const RowHold_quads = 3u;
fn decode_RowHold(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> RowHold { return RowHold(bitcast<vec4<f32>>(q0.xyzw), bitcast<vec4<f32>>(q1.xyzw), bitcast<f32>(q2.x), bitcast<f32>(q2.y)); }
fn encode_RowHold(value: RowHold) -> array<vec4<u32>, 3> { return array(vec4(bitcast<u32>(value.rotation[0]), bitcast<u32>(value.rotation[1]), bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3])), vec4(bitcast<u32>(value.previous_rotation[0]), bitcast<u32>(value.previous_rotation[1]), bitcast<u32>(value.previous_rotation[2]), bitcast<u32>(value.previous_rotation[3])), vec4(bitcast<u32>(value.stretch), bitcast<u32>(value.previous_stretch), 0u, 0u)); }
fn load_RowHold(at: u32) -> RowHold { return decode_RowHold(state_quad(at), state_quad(at + 16u), state_quad(at + 32u)); }
fn store_RowHold(at: u32, value: RowHold) { let quads = encode_RowHold(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); set_state_quad(at + 32u, quads[2]); }

struct RowRest { rotation: vec4<f32> }
const RowRest_quads = 1u;
fn decode_RowRest(q0: vec4<u32>) -> RowRest { return RowRest(bitcast<vec4<f32>>(q0.xyzw)); }
fn encode_RowRest(value: RowRest) -> array<vec4<u32>, 1> { return array(vec4(bitcast<u32>(value.rotation[0]), bitcast<u32>(value.rotation[1]), bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3]))); }
fn load_RowRest(at: u32) -> RowRest { return decode_RowRest(state_quad(at)); }
fn store_RowRest(at: u32, value: RowRest) { let quads = encode_RowRest(value); set_state_quad(at, quads[0]); }

struct RowGoal { tail: vec3<f32>, grabbed: f32, movement: f32, firm: f32 }
const RowGoal_quads = 2u;
fn decode_RowGoal(q0: vec4<u32>, q1: vec4<u32>) -> RowGoal { return RowGoal(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<f32>(q1.x), bitcast<f32>(q1.y)); }
fn encode_RowGoal(value: RowGoal) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.tail[0]), bitcast<u32>(value.tail[1]), bitcast<u32>(value.tail[2]), bitcast<u32>(value.grabbed)), vec4(bitcast<u32>(value.movement), bitcast<u32>(value.firm), 0u, 0u)); }
fn load_RowGoal(at: u32) -> RowGoal { return decode_RowGoal(state_quad(at), state_quad(at + 16u)); }
fn store_RowGoal(at: u32, value: RowGoal) { let quads = encode_RowGoal(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); }

struct RowLead { turn: vec4<f32>, stretch: f32 }
const RowLead_quads = 2u;
fn decode_RowLead(q0: vec4<u32>, q1: vec4<u32>) -> RowLead { return RowLead(bitcast<vec4<f32>>(q0.xyzw), bitcast<f32>(q1.x)); }
fn encode_RowLead(value: RowLead) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.turn[0]), bitcast<u32>(value.turn[1]), bitcast<u32>(value.turn[2]), bitcast<u32>(value.turn[3])), vec4(bitcast<u32>(value.stretch), 0u, 0u, 0u)); }
fn load_RowLead(at: u32) -> RowLead { return decode_RowLead(state_quad(at), state_quad(at + 16u)); }
fn store_RowLead(at: u32, value: RowLead) { let quads = encode_RowLead(value); set_state_quad(at, quads[0]); set_state_quad(at + 16u, quads[1]); }

struct RigidNode { link: Link, basis: mat3x3<f32>, size: f32, handedness: f32 }
const RigidNode_quads = 5u;
fn decode_RigidNode(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>, q4: vec4<u32>) -> RigidNode { return RigidNode(Link(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec4<f32>>(q1.xyzw)), mat3x3<f32>(bitcast<vec3<f32>>(q2.xyz), bitcast<vec3<f32>>(vec3(q2.w, q3.xy)), bitcast<vec3<f32>>(vec3(q3.zw, q4.x))), bitcast<f32>(q4.y), bitcast<f32>(q4.z)); }
fn encode_RigidNode(value: RigidNode) -> array<vec4<u32>, 5> { return array(vec4(bitcast<u32>(value.link.offset[0]), bitcast<u32>(value.link.offset[1]), bitcast<u32>(value.link.offset[2]), bitcast<u32>(value.link.scale)), vec4(bitcast<u32>(value.link.rotation[0]), bitcast<u32>(value.link.rotation[1]), bitcast<u32>(value.link.rotation[2]), bitcast<u32>(value.link.rotation[3])), vec4(bitcast<u32>(value.basis[0][0]), bitcast<u32>(value.basis[0][1]), bitcast<u32>(value.basis[0][2]), bitcast<u32>(value.basis[1][0])), vec4(bitcast<u32>(value.basis[1][1]), bitcast<u32>(value.basis[1][2]), bitcast<u32>(value.basis[2][0]), bitcast<u32>(value.basis[2][1])), vec4(bitcast<u32>(value.basis[2][2]), bitcast<u32>(value.size), bitcast<u32>(value.handedness), 0u)); }
fn load_RigidNode(at: u32) -> RigidNode { return decode_RigidNode(state_quad(at), state_quad(at + 1u), state_quad(at + 2u), state_quad(at + 3u), state_quad(at + 4u)); }
fn store_RigidNode(at: u32, value: RigidNode) { let quads = encode_RigidNode(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); set_state_quad(at + 3u, quads[3]); set_state_quad(at + 4u, quads[4]); }

struct GrabLimb { span: vec3<f32>, stretch: f32, end: vec3<f32>, turns: u32, local_rotation: vec4<f32>, tail: vec3<f32>, cell: u32 }
const GrabLimb_quads = 4u;
fn decode_GrabLimb(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> GrabLimb { return GrabLimb(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec3<f32>>(q1.xyz), q1.w, bitcast<vec4<f32>>(q2.xyzw), bitcast<vec3<f32>>(q3.xyz), q3.w); }
fn encode_GrabLimb(value: GrabLimb) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.span[0]), bitcast<u32>(value.span[1]), bitcast<u32>(value.span[2]), bitcast<u32>(value.stretch)), vec4(bitcast<u32>(value.end[0]), bitcast<u32>(value.end[1]), bitcast<u32>(value.end[2]), value.turns), vec4(bitcast<u32>(value.local_rotation[0]), bitcast<u32>(value.local_rotation[1]), bitcast<u32>(value.local_rotation[2]), bitcast<u32>(value.local_rotation[3])), vec4(bitcast<u32>(value.tail[0]), bitcast<u32>(value.tail[1]), bitcast<u32>(value.tail[2]), value.cell)); }
fn load_GrabLimb(at: u32) -> GrabLimb { return decode_GrabLimb(state_quad(at), state_quad(at + 1u), state_quad(at + 2u), state_quad(at + 3u)); }
fn store_GrabLimb(at: u32, value: GrabLimb) { let quads = encode_GrabLimb(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); set_state_quad(at + 3u, quads[3]); }

struct ParameterValues { chord_squared: f32, stretch: f32, squish: f32 }
const ParameterValues_quads = 1u;
fn decode_ParameterValues(q0: vec4<u32>) -> ParameterValues { return ParameterValues(bitcast<f32>(q0.x), bitcast<f32>(q0.y), bitcast<f32>(q0.z)); }
fn encode_ParameterValues(value: ParameterValues) -> array<vec4<u32>, 1> { return array(vec4(bitcast<u32>(value.chord_squared), bitcast<u32>(value.stretch), bitcast<u32>(value.squish), 0u)); }
fn load_ParameterValues(at: u32) -> ParameterValues { return decode_ParameterValues(state_quad(at)); }
fn store_ParameterValues(at: u32, value: ParameterValues) { let quads = encode_ParameterValues(value); set_state_quad(at, quads[0]); }

struct RowCalm { seconds: f32 }
const RowCalm_quads = 1u;
fn decode_RowCalm(q0: vec4<u32>) -> RowCalm { return RowCalm(bitcast<f32>(q0.x)); }
fn encode_RowCalm(value: RowCalm) -> array<vec4<u32>, 1> { return array(vec4(bitcast<u32>(value.seconds), 0u, 0u, 0u)); }
fn load_RowCalm(at: u32) -> RowCalm { return decode_RowCalm(state_quad(at)); }
fn store_RowCalm(at: u32, value: RowCalm) { let quads = encode_RowCalm(value); set_state_quad(at, quads[0]); }

struct SheetStrand { head: vec3<f32>, length: f32, bone: vec3<f32>, margin: f32, heading: vec3<f32>, is_grabbed: u32, size: f32 }
const SheetStrand_quads = 4u;
fn decode_SheetStrand(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> SheetStrand { return SheetStrand(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec3<f32>>(q1.xyz), bitcast<f32>(q1.w), bitcast<vec3<f32>>(q2.xyz), q2.w, bitcast<f32>(q3.x)); }
fn encode_SheetStrand(value: SheetStrand) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.head[0]), bitcast<u32>(value.head[1]), bitcast<u32>(value.head[2]), bitcast<u32>(value.length)), vec4(bitcast<u32>(value.bone[0]), bitcast<u32>(value.bone[1]), bitcast<u32>(value.bone[2]), bitcast<u32>(value.margin)), vec4(bitcast<u32>(value.heading[0]), bitcast<u32>(value.heading[1]), bitcast<u32>(value.heading[2]), value.is_grabbed), vec4(bitcast<u32>(value.size), 0u, 0u, 0u)); }
fn load_SheetStrand(at: u32) -> SheetStrand { return decode_SheetStrand(state_quad(at), state_quad(at + 1u), state_quad(at + 2u), state_quad(at + 3u)); }
fn store_SheetStrand(at: u32, value: SheetStrand) { let quads = encode_SheetStrand(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); set_state_quad(at + 3u, quads[3]); }

struct SheetPanel { own_push: vec3<f32>, collider: u32, next_push: vec3<f32>, movement: f32, pulled: vec3<f32>, waist: vec3<f32> }
const SheetPanel_quads = 4u;
fn decode_SheetPanel(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> SheetPanel { return SheetPanel(bitcast<vec3<f32>>(q0.xyz), q0.w, bitcast<vec3<f32>>(q1.xyz), bitcast<f32>(q1.w), bitcast<vec3<f32>>(q2.xyz), bitcast<vec3<f32>>(q3.xyz)); }
fn encode_SheetPanel(value: SheetPanel) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.own_push[0]), bitcast<u32>(value.own_push[1]), bitcast<u32>(value.own_push[2]), value.collider), vec4(bitcast<u32>(value.next_push[0]), bitcast<u32>(value.next_push[1]), bitcast<u32>(value.next_push[2]), bitcast<u32>(value.movement)), vec4(bitcast<u32>(value.pulled[0]), bitcast<u32>(value.pulled[1]), bitcast<u32>(value.pulled[2]), 0u), vec4(bitcast<u32>(value.waist[0]), bitcast<u32>(value.waist[1]), bitcast<u32>(value.waist[2]), 0u)); }
fn load_SheetPanel(at: u32) -> SheetPanel { return decode_SheetPanel(state_quad(at), state_quad(at + 1u), state_quad(at + 2u), state_quad(at + 3u)); }
fn store_SheetPanel(at: u32, value: SheetPanel) { let quads = encode_SheetPanel(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); set_state_quad(at + 3u, quads[3]); }

struct ModelTransform { position: vec3<f32>, scale: f32, rotation: vec4<f32>, stretch: f32 }
const ModelTransform_quads = 3u;
fn decode_ModelTransform(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> ModelTransform { return ModelTransform(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec4<f32>>(q1.xyzw), bitcast<f32>(q2.x)); }
fn encode_ModelTransform(value: ModelTransform) -> array<vec4<u32>, 3> { return array(vec4(bitcast<u32>(value.position[0]), bitcast<u32>(value.position[1]), bitcast<u32>(value.position[2]), bitcast<u32>(value.scale)), vec4(bitcast<u32>(value.rotation[0]), bitcast<u32>(value.rotation[1]), bitcast<u32>(value.rotation[2]), bitcast<u32>(value.rotation[3])), vec4(bitcast<u32>(value.stretch), 0u, 0u, 0u)); }
fn load_ModelTransform(at: u32) -> ModelTransform { return decode_ModelTransform(state_quad(at), state_quad(at + 1u), state_quad(at + 2u)); }
fn store_ModelTransform(at: u32, value: ModelTransform) { let quads = encode_ModelTransform(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); }
fn shared_ModelTransform(at: u32) -> ModelTransform { if at > SHARED_QUADS - ModelTransform_quads { return load_ModelTransform(spilled(at)); } return decode_ModelTransform(pool_quad(at), pool_quad(at + 1u), pool_quad(at + 2u)); }
fn share_ModelTransform(at: u32, value: ModelTransform) { if at > SHARED_QUADS - ModelTransform_quads { store_ModelTransform(spilled(at), value); return; } let quads = encode_ModelTransform(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); set_pool_quad(at + 2u, quads[2]); }

struct NodeLink { link: Link, parent: u32, has_linked_parent: u32 }
const NodeLink_quads = 3u;
fn decode_NodeLink(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> NodeLink { return NodeLink(Link(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec4<f32>>(q1.xyzw)), q2.x, q2.y); }
fn encode_NodeLink(value: NodeLink) -> array<vec4<u32>, 3> { return array(vec4(bitcast<u32>(value.link.offset[0]), bitcast<u32>(value.link.offset[1]), bitcast<u32>(value.link.offset[2]), bitcast<u32>(value.link.scale)), vec4(bitcast<u32>(value.link.rotation[0]), bitcast<u32>(value.link.rotation[1]), bitcast<u32>(value.link.rotation[2]), bitcast<u32>(value.link.rotation[3])), vec4(value.parent, value.has_linked_parent, 0u, 0u)); }
fn load_NodeLink(at: u32) -> NodeLink { return decode_NodeLink(state_quad(at), state_quad(at + 1u), state_quad(at + 2u)); }
fn store_NodeLink(at: u32, value: NodeLink) { let quads = encode_NodeLink(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); }
fn shared_NodeLink(at: u32) -> NodeLink { if at > SHARED_QUADS - NodeLink_quads { return load_NodeLink(spilled(at)); } return decode_NodeLink(pool_quad(at), pool_quad(at + 1u), pool_quad(at + 2u)); }
fn share_NodeLink(at: u32, value: NodeLink) { if at > SHARED_QUADS - NodeLink_quads { store_NodeLink(spilled(at), value); return; } let quads = encode_NodeLink(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); set_pool_quad(at + 2u, quads[2]); }

struct SharedCollider { start: vec3<f32>, radius: f32, axis: vec3<f32>, tags: u32 }
const SharedCollider_quads = 2u;
fn decode_SharedCollider(q0: vec4<u32>, q1: vec4<u32>) -> SharedCollider { return SharedCollider(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w), bitcast<vec3<f32>>(q1.xyz), q1.w); }
fn encode_SharedCollider(value: SharedCollider) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.start[0]), bitcast<u32>(value.start[1]), bitcast<u32>(value.start[2]), bitcast<u32>(value.radius)), vec4(bitcast<u32>(value.axis[0]), bitcast<u32>(value.axis[1]), bitcast<u32>(value.axis[2]), value.tags)); }
fn load_SharedCollider(at: u32) -> SharedCollider { return decode_SharedCollider(state_quad(at), state_quad(at + 1u)); }
fn store_SharedCollider(at: u32, value: SharedCollider) { let quads = encode_SharedCollider(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); }
fn shared_SharedCollider(at: u32) -> SharedCollider { if at > SHARED_QUADS - SharedCollider_quads { return load_SharedCollider(spilled(at)); } return decode_SharedCollider(pool_quad(at), pool_quad(at + 1u)); }
fn share_SharedCollider(at: u32, value: SharedCollider) { if at > SHARED_QUADS - SharedCollider_quads { store_SharedCollider(spilled(at), value); return; } let quads = encode_SharedCollider(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); }

struct HandPart { start: vec3<f32>, end: vec3<f32>, radius: f32, taper: f32 }
const HandPart_quads = 2u;
fn decode_HandPart(q0: vec4<u32>, q1: vec4<u32>) -> HandPart { return HandPart(bitcast<vec3<f32>>(q0.xyz), bitcast<vec3<f32>>(vec3(q0.w, q1.xy)), bitcast<f32>(q1.z), bitcast<f32>(q1.w)); }
fn encode_HandPart(value: HandPart) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.start[0]), bitcast<u32>(value.start[1]), bitcast<u32>(value.start[2]), bitcast<u32>(value.end[0])), vec4(bitcast<u32>(value.end[1]), bitcast<u32>(value.end[2]), bitcast<u32>(value.radius), bitcast<u32>(value.taper))); }
fn load_HandPart(at: u32) -> HandPart { return decode_HandPart(state_quad(at), state_quad(at + 1u)); }
fn store_HandPart(at: u32, value: HandPart) { let quads = encode_HandPart(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); }
fn shared_HandPart(at: u32) -> HandPart { if at > SHARED_QUADS - HandPart_quads { return load_HandPart(spilled(at)); } return decode_HandPart(pool_quad(at), pool_quad(at + 1u)); }
fn share_HandPart(at: u32, value: HandPart) { if at > SHARED_QUADS - HandPart_quads { store_HandPart(spilled(at), value); return; } let quads = encode_HandPart(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); }

struct HandState { before: HandPart, now: HandPart }
const HandState_quads = 4u;
fn decode_HandState(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>, q3: vec4<u32>) -> HandState { return HandState(HandPart(bitcast<vec3<f32>>(q0.xyz), bitcast<vec3<f32>>(vec3(q0.w, q1.xy)), bitcast<f32>(q1.z), bitcast<f32>(q1.w)), HandPart(bitcast<vec3<f32>>(q2.xyz), bitcast<vec3<f32>>(vec3(q2.w, q3.xy)), bitcast<f32>(q3.z), bitcast<f32>(q3.w))); }
fn encode_HandState(value: HandState) -> array<vec4<u32>, 4> { return array(vec4(bitcast<u32>(value.before.start[0]), bitcast<u32>(value.before.start[1]), bitcast<u32>(value.before.start[2]), bitcast<u32>(value.before.end[0])), vec4(bitcast<u32>(value.before.end[1]), bitcast<u32>(value.before.end[2]), bitcast<u32>(value.before.radius), bitcast<u32>(value.before.taper)), vec4(bitcast<u32>(value.now.start[0]), bitcast<u32>(value.now.start[1]), bitcast<u32>(value.now.start[2]), bitcast<u32>(value.now.end[0])), vec4(bitcast<u32>(value.now.end[1]), bitcast<u32>(value.now.end[2]), bitcast<u32>(value.now.radius), bitcast<u32>(value.now.taper))); }
fn load_HandState(at: u32) -> HandState { return decode_HandState(state_quad(at), state_quad(at + 1u), state_quad(at + 2u), state_quad(at + 3u)); }
fn store_HandState(at: u32, value: HandState) { let quads = encode_HandState(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); set_state_quad(at + 3u, quads[3]); }
fn shared_HandState(at: u32) -> HandState { if at > SHARED_QUADS - HandState_quads { return load_HandState(spilled(at)); } return decode_HandState(pool_quad(at), pool_quad(at + 1u), pool_quad(at + 2u), pool_quad(at + 3u)); }
fn share_HandState(at: u32, value: HandState) { if at > SHARED_QUADS - HandState_quads { store_HandState(spilled(at), value); return; } let quads = encode_HandState(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); set_pool_quad(at + 2u, quads[2]); set_pool_quad(at + 3u, quads[3]); }

struct PreviousCore { start: vec3<f32>, end: vec3<f32> }
const PreviousCore_quads = 2u;
fn decode_PreviousCore(q0: vec4<u32>, q1: vec4<u32>) -> PreviousCore { return PreviousCore(bitcast<vec3<f32>>(q0.xyz), bitcast<vec3<f32>>(vec3(q0.w, q1.xy))); }
fn packet_PreviousCore(at: u32) -> PreviousCore { return decode_PreviousCore(packet[at], packet[at + 1u]); }
fn encode_PreviousCore(value: PreviousCore) -> array<vec4<u32>, 2> { return array(vec4(bitcast<u32>(value.start[0]), bitcast<u32>(value.start[1]), bitcast<u32>(value.start[2]), bitcast<u32>(value.end[0])), vec4(bitcast<u32>(value.end[1]), bitcast<u32>(value.end[2]), 0u, 0u)); }
fn load_PreviousCore(at: u32) -> PreviousCore { return decode_PreviousCore(state_quad(at), state_quad(at + 1u)); }
fn store_PreviousCore(at: u32, value: PreviousCore) { let quads = encode_PreviousCore(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); }
fn shared_PreviousCore(at: u32) -> PreviousCore { if at > SHARED_QUADS - PreviousCore_quads { return load_PreviousCore(spilled(at)); } return decode_PreviousCore(pool_quad(at), pool_quad(at + 1u)); }
fn share_PreviousCore(at: u32, value: PreviousCore) { if at > SHARED_QUADS - PreviousCore_quads { store_PreviousCore(spilled(at), value); return; } let quads = encode_PreviousCore(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); }
const Affine_quads = 3u;
fn decode_Affine(q0: vec4<u32>, q1: vec4<u32>, q2: vec4<u32>) -> Affine { return Affine(bitcast<vec4<f32>>(q0.xyzw), bitcast<vec4<f32>>(q1.xyzw), bitcast<vec4<f32>>(q2.xyzw)); }
fn packet_Affine(at: u32) -> Affine { return decode_Affine(packet[at], packet[at + 1u], packet[at + 2u]); }
fn encode_Affine(value: Affine) -> array<vec4<u32>, 3> { return array(vec4(bitcast<u32>(value[0][0]), bitcast<u32>(value[0][1]), bitcast<u32>(value[0][2]), bitcast<u32>(value[0][3])), vec4(bitcast<u32>(value[1][0]), bitcast<u32>(value[1][1]), bitcast<u32>(value[1][2]), bitcast<u32>(value[1][3])), vec4(bitcast<u32>(value[2][0]), bitcast<u32>(value[2][1]), bitcast<u32>(value[2][2]), bitcast<u32>(value[2][3]))); }
fn load_Affine(at: u32) -> Affine { return decode_Affine(state_quad(at), state_quad(at + 1u), state_quad(at + 2u)); }
fn store_Affine(at: u32, value: Affine) { let quads = encode_Affine(value); set_state_quad(at, quads[0]); set_state_quad(at + 1u, quads[1]); set_state_quad(at + 2u, quads[2]); }
fn shared_Affine(at: u32) -> Affine { if at > SHARED_QUADS - Affine_quads { return load_Affine(spilled(at)); } return decode_Affine(pool_quad(at), pool_quad(at + 1u), pool_quad(at + 2u)); }
fn share_Affine(at: u32, value: Affine) { if at > SHARED_QUADS - Affine_quads { store_Affine(spilled(at), value); return; } let quads = encode_Affine(value); set_pool_quad(at, quads[0]); set_pool_quad(at + 1u, quads[1]); set_pool_quad(at + 2u, quads[2]); }

struct HandBounds { center: vec3<f32>, radius: f32 }
const HandBounds_quads = 1u;
fn decode_HandBounds(q0: vec4<u32>) -> HandBounds { return HandBounds(bitcast<vec3<f32>>(q0.xyz), bitcast<f32>(q0.w)); }
fn encode_HandBounds(value: HandBounds) -> array<vec4<u32>, 1> { return array(vec4(bitcast<u32>(value.center[0]), bitcast<u32>(value.center[1]), bitcast<u32>(value.center[2]), bitcast<u32>(value.radius))); }

const Status_words = 3u;
const Status_asleep = 0u;
const Status_ticks = 1u;
const Status_lost_contacts = 2u;

const Tally_words = 4u;
const Tally_awake = 0u;
const Tally_ticks = 1u;
const Tally_refused = 2u;
const Tally_contacts = 3u;

const ContactRecord_words = 8u;
const ContactRecord_avatar = 0u;
const ContactRecord_node = 1u;
const ContactRecord_kind = 2u;
const ContactRecord_owner = 3u;
const ContactRecord_part = 4u;
const ContactRecord_point = 5u;

const AvatarHeader_quads = 23u;
const Job_quads = 3u;
const SentPass_quads = 5u;
const STAGED_PROGRESS = 26u;
fn job_avatar() -> u32 { return staged[me.member][0].x; }
fn job_flags() -> u32 { return staged[me.member][0].y; }
fn job_changed() -> u32 { return staged[me.member][0].z; }
fn job_alpha() -> f32 { return bitcast<f32>(staged[me.member][0].w); }
fn job_passes() -> u32 { return staged[me.member][1].x; }
fn job_pass_count() -> u32 { return staged[me.member][1].y; }
fn job_repeat() -> u32 { return staged[me.member][1].z; }
fn job_contact_iterations() -> u32 { return staged[me.member][1].w; }
fn job_payload() -> u32 { return staged[me.member][2].x; }
fn job_input() -> u32 { return staged[me.member][2].y; }
fn job_weights() -> u32 { return staged[me.member][2].z; }
fn job_output() -> u32 { return staged[me.member][2].w; }
fn my_holds() -> u32 { return staged[me.member][3].x; }
fn my_chains_before() -> u32 { return staged[me.member][3].y; }
fn my_chains_input() -> u32 { return staged[me.member][3].z; }
fn my_rigid_nodes() -> u32 { return staged[me.member][3].w; }
fn my_flexible_geometries() -> u32 { return staged[me.member][4].x; }
fn my_goals() -> u32 { return staged[me.member][4].y; }
fn my_limbs() -> u32 { return staged[me.member][4].z; }
fn my_whole_pose() -> u32 { return staged[me.member][4].w; }
fn my_late_pose() -> u32 { return staged[me.member][5].x; }
fn my_index() -> u32 { return staged[me.member][6].x; }
fn my_layers() -> u32 { return staged[me.member][6].y; }
fn my_control_quads() -> u32 { return staged[me.member][6].z; }
fn my_computes_pose() -> u32 { return staged[me.member][6].w; }
fn my_source() -> u32 { return staged[me.member][7].x; }
fn my_skin() -> u32 { return staged[me.member][7].y; }
fn my_skin_sets() -> u32 { return staged[me.member][7].z; }
fn my_hands() -> u32 { return staged[me.member][7].w; }
fn my_rows() -> u32 { return staged[me.member][8].x; }
fn my_physbones() -> u32 { return staged[me.member][8].y; }
fn my_rests() -> u32 { return staged[me.member][8].z; }
fn my_calms() -> u32 { return staged[me.member][8].w; }
fn my_centers() -> u32 { return staged[me.member][9].x; }
fn my_previous_cores() -> u32 { return staged[me.member][9].y; }
fn my_parameter_values() -> u32 { return staged[me.member][9].z; }
fn my_angles() -> u32 { return staged[me.member][9].w; }
fn my_rotations() -> u32 { return staged[me.member][10].x; }
fn my_stretches() -> u32 { return staged[me.member][10].y; }
fn my_late_rotations() -> u32 { return staged[me.member][10].z; }
fn my_pose() -> u32 { return staged[me.member][10].w; }
fn my_input() -> u32 { return staged[me.member][11].x; }
fn my_before() -> u32 { return staged[me.member][11].y; }
fn my_turns() -> u32 { return staged[me.member][11].z; }
fn my_strands() -> u32 { return staged[me.member][11].w; }
fn my_spill() -> u32 { return staged[me.member][12].x; }
fn my_tasks() -> u32 { return staged[me.member][12].y; }
fn my_nodes() -> u32 { return staged[me.member][12].z; }
fn my_colliders() -> u32 { return staged[me.member][12].w; }
fn my_center_transforms() -> u32 { return staged[me.member][13].x; }
fn my_links() -> u32 { return staged[me.member][13].y; }
fn my_runs() -> u32 { return staged[me.member][13].z; }
fn my_geometries() -> u32 { return staged[me.member][13].w; }
fn my_cells() -> u32 { return staged[me.member][14].x; }
fn my_involved() -> u32 { return staged[me.member][14].y; }
fn my_flatten_order() -> u32 { return staged[me.member][14].z; }
fn my_aims() -> u32 { return staged[me.member][14].w; }
fn my_node_of_slot() -> u32 { return staged[me.member][15].x; }
fn my_skin_walk() -> u32 { return staged[me.member][15].y; }
fn my_skin_outputs() -> u32 { return staged[me.member][15].z; }
fn my_row_count() -> u32 { return staged[me.member][15].w; }
fn my_spring_rows() -> u32 { return staged[me.member][16].x; }
fn my_task_count() -> u32 { return staged[me.member][16].y; }
fn my_flatten_steps() -> u32 { return staged[me.member][16].z; }
fn my_longest_chain() -> u32 { return staged[me.member][16].w; }
fn my_skin_steps() -> u32 { return staged[me.member][17].x; }
fn my_matrix_count() -> u32 { return staged[me.member][17].y; }
fn my_kinematic_slot() -> u32 { return staged[me.member][17].z; }
fn my_chains_slot() -> u32 { return staged[me.member][17].w; }
fn my_other_slot() -> u32 { return staged[me.member][18].x; }
fn my_slot_count() -> u32 { return staged[me.member][18].y; }
fn my_shared_colliders() -> u32 { return staged[me.member][18].z; }
fn my_shared_motions() -> u32 { return staged[me.member][18].w; }
fn my_shared_cores() -> u32 { return staged[me.member][19].x; }
fn my_shared_end() -> u32 { return staged[me.member][19].y; }
fn my_shared_skin_end() -> u32 { return staged[me.member][19].z; }
fn my_masks() -> u32 { return staged[me.member][19].w; }
fn my_settings() -> u32 { return staged[me.member][20].x; }
fn my_rates() -> u32 { return staged[me.member][20].y; }
fn my_collider_settings() -> u32 { return staged[me.member][20].z; }
fn my_ignores_rotation() -> u32 { return staged[me.member][20].w; }
fn my_parameters() -> u32 { return staged[me.member][21].x; }
fn my_parameter_cells() -> u32 { return staged[me.member][21].y; }
fn my_drives() -> u32 { return staged[me.member][21].z; }
fn my_restored() -> u32 { return staged[me.member][21].w; }
fn my_modifiers() -> u32 { return staged[me.member][22].x; }
fn my_late_reads() -> u32 { return staged[me.member][22].y; }
fn my_late_writes() -> u32 { return staged[me.member][22].z; }
fn my_hand_walk() -> u32 { return staged[me.member][22].w; }
fn my_hand_outputs() -> u32 { return staged[me.member][23].x; }
fn my_global_lanes() -> u32 { return staged[me.member][23].y; }
fn my_parameter_count() -> u32 { return staged[me.member][23].z; }
fn my_has_modifiers() -> u32 { return staged[me.member][23].w; }
fn my_restored_count() -> u32 { return staged[me.member][24].x; }
fn my_late_count() -> u32 { return staged[me.member][24].y; }
fn my_late_read_count() -> u32 { return staged[me.member][24].z; }
fn my_hand_steps() -> u32 { return staged[me.member][24].w; }
fn my_second_hand() -> u32 { return staged[me.member][25].x; }
fn my_first_global() -> u32 { return staged[me.member][25].y; }
fn my_part_count() -> u32 { return staged[me.member][25].z; }
fn my_shared_parts() -> u32 { return staged[me.member][25].w; }
fn progress_asleep() -> u32 { return staged[me.member][26].x; }
fn progress_still_time() -> f32 { return bitcast<f32>(staged[me.member][26].y); }
fn progress_ticks() -> u32 { return staged[me.member][26].z; }
fn progress_writes_output() -> u32 { return staged[me.member][26].w; }
fn progress_passes() -> u32 { return staged[me.member][27].x; }
fn progress_skin_moved() -> u32 { return staged[me.member][27].y; }
fn progress_lost_contacts() -> u32 { return staged[me.member][27].z; }
fn pass_motion() -> u32 { return staged_pass[me.member][0].x; }
fn pass_orientation() -> u32 { return staged_pass[me.member][0].y; }
fn pass_time() -> f32 { return bitcast<f32>(staged_pass[me.member][0].z); }
fn pass_trail_entry() -> u32 { return staged_pass[me.member][0].w; }
fn pass_previous_time() -> f32 { return bitcast<f32>(staged_pass[me.member][1].x); }
fn pass_fresh_cores() -> u32 { return staged_pass[me.member][1].y; }
fn pass_velocity_scale() -> f32 { return bitcast<f32>(staged_pass[me.member][1].z); }
fn pass_contact_share() -> f32 { return bitcast<f32>(staged_pass[me.member][1].w); }
fn pass_wind() -> vec3<f32> { return bitcast<vec3<f32>>(staged_pass[me.member][2].xyz); }
fn pass_stride() -> u32 { return staged_pass[me.member][2].w; }
fn pass_nearby() -> Span { return Span(staged_pass[me.member][3].x, staged_pass[me.member][3].y); }
fn pass_grabs() -> Span { return Span(staged_pass[me.member][3].z, staged_pass[me.member][3].w); }
fn pass_mode() -> u32 { return staged_pass[me.member][4].x; }
