// Generated from the Rust layout by `TASSEL_BLESS=1 cargo test -p tassel-gpu`.

const NONE = 4294967295u;
const TaskKind_Nodes = 0u;
const TaskKind_Colliders = 1u;
const TaskKind_Centers = 2u;
const TaskKind_Springs = 3u;
const TaskKind_PhysBones = 4u;
const SHAPE_INSIDE = 1u;
const SHAPE_TAILS_ONLY = 2u;
const SHAPE_OFF = 4u;
const ShapeKind_Sphere = 0u;
const ShapeKind_Capsule = 1u;
const ShapeKind_Plane = 2u;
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
const JOB_PAUSED = 2147483648u;
const JOB_LATE = 1073741824u;
const POSE_LANES = 8u;
const NODE_WORDS = 10u;
const ROTATION_WORD = 3u;
const SCALE_WORD = 7u;
const REGION_KINEMATIC = 1u;
const REGION_CHAINS = 2u;
const REGION_OTHER = 3u;
const REGIONS = 4u;
const ConstraintRowKind_Rotation = 0u;
const ConstraintRowKind_Roll = 1u;
const ConstraintRowKind_Aim = 2u;

const Span_words = 2u;
const Span_start = 0u;
const Span_end = 1u;

const Task_words = 3u;
const Task_kind = 0u;
const Task_items = 1u;

const Link_words = 8u;
const Link_offset = 0u;
const Link_scale = 3u;
const Link_rotation = 4u;

const NodeOp_words = 15u;
const NodeOp_transform = 0u;
const NodeOp_parent = 1u;
const NodeOp_slot = 2u;
const NodeOp_involved = 3u;
const NodeOp_reads_pose = 4u;
const NodeOp_parent_rest_scale = 5u;
const NodeOp_inverse_rest_scale = 6u;
const NodeOp_rest = 7u;

const ColliderOp_words = 3u;
const ColliderOp_collider = 0u;
const ColliderOp_transform = 1u;
const ColliderOp_involved = 2u;

const LaneRef_words = 2u;
const LaneRef_index = 0u;
const LaneRef_lanes = 1u;

const Row_words = 8u;
const Row_lanes = 0u;
const Row_published = 1u;
const Row_starts = 2u;
const Row_tests = 4u;
const Row_centers = 6u;

const RowGeometry_words = 208u;
const RowGeometry_offset = 0u;
const RowGeometry_rotation = 48u;
const RowGeometry_axis = 112u;
const RowGeometry_length = 160u;
const RowGeometry_size = 176u;
const RowGeometry_handedness = 192u;

const Cell_words = 9u;
const Cell_involved = 0u;
const Cell_transform = 1u;
const Cell_start = 2u;
const Cell_parent = 3u;
const Cell_aims = 4u;
const Cell_endpoint = 6u;

const Involved_words = 7u;
const Involved_slot = 0u;
const Involved_parent = 1u;
const Involved_rest_size = 2u;
const Involved_rest_rotation = 3u;

const Walk_words = 2u;
const Walk_slot = 0u;
const Walk_parent = 1u;

const HandOp_words = 8u;
const HandOp_walk = 0u;
const HandOp_start = 1u;
const HandOp_end = 4u;
const HandOp_radius = 7u;

const SkinOp_words = 13u;
const SkinOp_walk = 0u;
const SkinOp_inverse_bind = 1u;

const PackedShape_words = 9u;
const PackedShape_kind = 0u;
const PackedShape_flags = 1u;
const PackedShape_start = 2u;
const PackedShape_radius = 5u;
const PackedShape_end = 6u;

const RowMasks_words = 15u;
const RowMasks_swings = 0u;
const RowMasks_holds = 1u;
const RowMasks_limited = 2u;
const RowMasks_cones = 3u;
const RowMasks_continuous = 4u;
const RowMasks_elastic = 5u;
const RowMasks_simplified = 6u;
const RowMasks_falls = 7u;
const RowMasks_falloff = 8u;
const RowMasks_rings = 9u;
const RowMasks_follows_center = 10u;
const RowMasks_follows_avatar = 11u;
const RowMasks_world_colliders = 12u;
const RowMasks_own_hands = 13u;
const RowMasks_other_hands = 14u;

const RowSettings_words = 368u;
const RowSettings_radius = 0u;
const RowSettings_stiffness = 16u;
const RowSettings_gravity = 32u;
const RowSettings_wind_response = 80u;
const RowSettings_immobility = 96u;
const RowSettings_limit_rotation = 112u;
const RowSettings_limit = 176u;
const RowSettings_head_radius = 240u;
const RowSettings_gravity_turn = 256u;
const RowSettings_gravity_falloff = 272u;
const RowSettings_rest_down = 288u;
const RowSettings_stretch_range = 336u;

const RowRates_words = 144u;
const RowRates_keep = 0u;
const RowRates_pull = 16u;
const RowRates_follow = 32u;
const RowRates_stiffness = 48u;
const RowRates_gravity = 64u;
const RowRates_stretch_motion = 80u;
const RowRates_grab_movement = 96u;
const RowRates_strain_keep = 112u;
const RowRates_least_free_length = 128u;

const ColliderSettings_words = 18u;
const ColliderSettings_resting = 0u;
const ColliderSettings_local = 9u;

const ParameterOp_words = 4u;
const ParameterOp_cells = 0u;
const ParameterOp_end_bones = 2u;

const Driven_words = 5u;
const Driven_node = 0u;
const Driven_slot = 1u;
const Driven_cell = 2u;
const Driven_stretched_by = 3u;
const Driven_late = 4u;

const RowState_words = 224u;
const RowState_tail = 0u;
const RowState_velocity = 48u;
const RowState_rotation = 96u;
const RowState_previous_rotation = 160u;

const PhysBoneState_words = 128u;
const PhysBoneState_bone = 0u;
const PhysBoneState_stretch = 48u;
const PhysBoneState_previous_stretch = 64u;
const PhysBoneState_slack = 80u;
const PhysBoneState_surplus = 96u;
const PhysBoneState_pressed = 112u;

const RowHold_words = 160u;
const RowHold_rotation = 0u;
const RowHold_previous_rotation = 64u;
const RowHold_stretch = 128u;
const RowHold_previous_stretch = 144u;

const RowRest_words = 64u;
const RowRest_rotation = 0u;

const Sleep_words = 2u;
const Sleep_asleep = 0u;
const Sleep_still_time = 1u;

const ModelTransform_words = 9u;
const ModelTransform_position = 0u;
const ModelTransform_scale = 3u;
const ModelTransform_rotation = 4u;
const ModelTransform_stretch = 8u;

const PreviousCore_words = 6u;
const PreviousCore_start = 0u;
const PreviousCore_end = 3u;

const ParameterValues_words = 3u;
const ParameterValues_chord_squared = 0u;
const ParameterValues_stretch = 1u;
const ParameterValues_squish = 2u;

const HandPart_words = 7u;
const HandPart_start = 0u;
const HandPart_end = 3u;
const HandPart_radius = 6u;

const HandState_words = 14u;
const HandState_before = 0u;
const HandState_now = 7u;

const HandTrail_words = 48u;
const HandTrail_cores = 0u;

const RigidNode_words = 19u;
const RigidNode_link = 0u;
const RigidNode_basis = 8u;
const RigidNode_size = 17u;
const RigidNode_handedness = 18u;

const RowGoal_words = 96u;
const RowGoal_tail = 0u;
const RowGoal_active = 48u;
const RowGoal_movement = 64u;
const RowGoal_firm = 80u;

const RowLead_words = 80u;
const RowLead_turn = 0u;
const RowLead_stretch = 64u;

const Pass_words = 36u;
const Pass_from_last_tick = 0u;
const Pass_to_avatar = 12u;
const Pass_time = 24u;
const Pass_trail_entry = 25u;
const Pass_previous_time = 26u;
const Pass_fresh_cores = 27u;
const Pass_velocity_scale = 28u;
const Pass_contact_share = 29u;
const Pass_mode = 30u;
const Pass_stride = 31u;
const Pass_nearby = 32u;
const Pass_grabs = 34u;

const NearbyCollider_words = 48u;
const NearbyCollider_kind = 0u;
const NearbyCollider_owner = 1u;
const NearbyCollider_shape = 2u;
const NearbyCollider_previous_core = 11u;
const NearbyCollider_parts = 17u;
const NearbyCollider_now = 24u;
const NearbyCollider_before = 36u;

const NearbyParts_words = 7u;
const NearbyParts_range = 0u;
const NearbyParts_second_hand = 2u;
const NearbyParts_collider = 3u;
const NearbyParts_lanes = 4u;
const NearbyParts_flags = 5u;
const NearbyParts_reach = 6u;

const GrabOp_words = 20u;
const GrabOp_cell = 0u;
const GrabOp_root = 1u;
const GrabOp_fraction = 2u;
const GrabOp_owner = 3u;
const GrabOp_palm = 4u;
const GrabOp_firm = 5u;
const GrabOp_lead = 6u;
const GrabOp_coasts = 7u;
const GrabOp_to_avatar = 8u;

const Globals_words = 10u;
const Globals_tick_seconds = 0u;
const Globals_sleep_speed = 1u;
const Globals_sleep_time = 2u;
const Globals_contact_slop = 3u;
const Globals_max_contact_push = 4u;
const Globals_contact_iterations = 5u;
const Globals_contact_capacity = 6u;
const Globals_past_ticks = 7u;
const Globals_past_time = 8u;
const Globals_past_spacing = 9u;

const ContactRecord_words = 8u;
const ContactRecord_avatar = 0u;
const ContactRecord_node = 1u;
const ContactRecord_kind = 2u;
const ContactRecord_owner = 3u;
const ContactRecord_part = 4u;
const ContactRecord_point = 5u;

const PageHeader_words = 13u;
const PageHeader_globals = 0u;
const PageHeader_jobs = 10u;
const PageHeader_passes_per_dispatch = 11u;
const PageHeader_sends_bones = 12u;

const Job_words = 10u;
const Job_avatar = 0u;
const Job_flags = 1u;
const Job_changed = 2u;
const Job_alpha = 3u;
const Job_passes = 4u;
const Job_repeat = 6u;
const Job_input = 7u;
const Job_weights = 8u;
const Job_output = 9u;

const AvatarHeader_words = 10u;
const AvatarHeader_index = 0u;
const AvatarHeader_rig = 1u;
const AvatarHeader_tuning = 2u;
const AvatarHeader_layers = 3u;
const AvatarHeader_control_words = 4u;
const AvatarHeader_computes_pose = 5u;
const AvatarHeader_source = 6u;
const AvatarHeader_skin = 7u;
const AvatarHeader_skin_sets = 8u;
const AvatarHeader_hands = 9u;

const Progress_words = 6u;
const Progress_passes = 0u;
const Progress_passes_done = 1u;
const Progress_ticks = 2u;
const Progress_writes_output = 3u;
const Progress_skin_moved = 4u;
const Progress_lost_contacts = 5u;

const Parts_words = 29u;
const Parts_rows = 0u;
const Parts_physbones = 1u;
const Parts_sleep = 2u;
const Parts_centers = 3u;
const Parts_parameter_values = 4u;
const Parts_angles = 5u;
const Parts_previous_cores = 6u;
const Parts_rests = 7u;
const Parts_holds = 8u;
const Parts_before = 9u;
const Parts_animated = 10u;
const Parts_input = 11u;
const Parts_rotations = 12u;
const Parts_stretches = 13u;
const Parts_late = 14u;
const Parts_output_end = 15u;
const Parts_transforms = 16u;
const Parts_center_motions = 17u;
const Parts_colliders = 18u;
const Parts_rigid_nodes = 19u;
const Parts_geometries = 20u;
const Parts_goals = 21u;
const Parts_limbs = 22u;
const Parts_turns = 23u;
const Parts_matrices = 24u;
const Parts_whole_pose = 25u;
const Parts_late_pose = 26u;
const Parts_late_angles = 27u;
const Parts_end = 28u;

const RigTables_words = 65u;
const RigTables_parts = 0u;
const RigTables_spring_rows = 29u;
const RigTables_regions = 30u;
const RigTables_tasks = 35u;
const RigTables_nodes = 37u;
const RigTables_colliders = 39u;
const RigTables_centers = 41u;
const RigTables_rows = 43u;
const RigTables_links = 45u;
const RigTables_refs = 47u;
const RigTables_geometries = 49u;
const RigTables_cells = 51u;
const RigTables_involved = 53u;
const RigTables_aims = 55u;
const RigTables_node_of_slot = 57u;
const RigTables_whole_walk = 59u;
const RigTables_whole_levels = 61u;
const RigTables_skin = 63u;

const RowLinks_words = 80u;
const RowLinks_start = 0u;
const RowLinks_published = 16u;
const RowLinks_center = 32u;
const RowLinks_slot = 48u;
const RowLinks_chain = 64u;

const TuningTables_words = 33u;
const TuningTables_continuous = 0u;
const TuningTables_second_hand = 1u;
const TuningTables_first_global = 2u;
const TuningTables_masks = 3u;
const TuningTables_settings = 5u;
const TuningTables_rates = 7u;
const TuningTables_colliders = 9u;
const TuningTables_ignores_rotation = 11u;
const TuningTables_parameters = 13u;
const TuningTables_parameter_cells = 15u;
const TuningTables_driven = 17u;
const TuningTables_modifiers = 19u;
const TuningTables_late_reads = 21u;
const TuningTables_late_writes = 23u;
const TuningTables_hand_walk = 25u;
const TuningTables_hand_levels = 27u;
const TuningTables_hands = 29u;
const TuningTables_global_lanes = 31u;

const PlacedCollider_words = 16u;
const PlacedCollider_start = 0u;
const PlacedCollider_radius = 3u;
const PlacedCollider_axis = 4u;
const PlacedCollider_inverse_squared = 7u;
const PlacedCollider_kind = 8u;
const PlacedCollider_flags = 9u;
const PlacedCollider_previous_core = 10u;

const GrabLimb_words = 16u;
const GrabLimb_cell = 0u;
const GrabLimb_span = 1u;
const GrabLimb_turns = 4u;
const GrabLimb_stretch = 5u;
const GrabLimb_local_rotation = 6u;
const GrabLimb_end = 10u;
const GrabLimb_tail = 13u;

const HandBounds_words = 4u;
const HandBounds_center = 0u;
const HandBounds_radius = 3u;

const PublishedPart_words = 62u;
const PublishedPart_state = 0u;
const PublishedPart_trail = 14u;

const NearbyAvatar_words = 10u;
const NearbyAvatar_kind = 0u;
const NearbyAvatar_owner = 1u;
const NearbyAvatar_first = 2u;
const NearbyAvatar_parts = 3u;

const Status_words = 3u;
const Status_asleep = 0u;
const Status_ticks = 1u;
const Status_lost_contacts = 2u;

const Tally_words = 4u;
const Tally_awake = 0u;
const Tally_ticks = 1u;
const Tally_refused = 2u;
const Tally_contacts = 3u;

const Section_words = 2u;
const Section_start = 0u;
const Section_count = 1u;

const LayerHeader_words = 2u;
const LayerHeader_rows = 0u;

const ChannelRow_words = 12u;
const ChannelRow_values = 0u;
const ChannelRow_lanes = 8u;
const ChannelRow_width = 9u;
const ChannelRow_layers = 10u;

const LayerKeys_words = 9u;
const LayerKeys_time_control = 0u;
const LayerKeys_playable_control = 1u;
const LayerKeys_lanes = 2u;
const LayerKeys_additive = 3u;
const LayerKeys_times = 4u;
const LayerKeys_key_rate = 6u;
const LayerKeys_degree = 7u;
const LayerKeys_points = 8u;

const ModifierHeader_words = 8u;
const ModifierHeader_restored = 0u;
const ModifierHeader_early = 2u;
const ModifierHeader_twists = 4u;
const ModifierHeader_late = 6u;

const ConstraintRow_words = 118u;
const ConstraintRow_nodes = 0u;
const ConstraintRow_sources = 8u;
const ConstraintRow_weights = 16u;
const ConstraintRow_rest = 24u;
const ConstraintRow_inverse_source_rest = 56u;
const ConstraintRow_axis = 88u;
const ConstraintRow_kind = 112u;
const ConstraintRow_lanes = 113u;
const ConstraintRow_up = 114u;
const ConstraintRow_down = 116u;

const RouteNode_words = 9u;
const RouteNode_nodes = 0u;
const RouteNode_lanes = 8u;

const TwistRow_words = 77u;
const TwistRow_inverse_twist_from = 0u;
const TwistRow_end_rotation = 32u;
const TwistRow_states = 64u;
const TwistRow_lanes = 72u;
const TwistRow_weighted = 73u;
const TwistRow_following = 74u;
const TwistRow_bones = 75u;

const TwistBone_words = 66u;
const TwistBone_rotations = 0u;
const TwistBone_offsets = 8u;
const TwistBone_fixed_offset = 16u;
const TwistBone_amounts = 40u;
const TwistBone_own_weights = 48u;
const TwistBone_next_weights = 56u;
const TwistBone_lanes = 64u;
const TwistBone_reads_pose = 65u;
