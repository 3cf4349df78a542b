// Which avatar and lane an invocation serves, where that avatar's tables are, and how a workgroup keeps in step.
// Every invocation must reach a barrier, so a loop that holds one runs as long as any of the workgroup's avatars needs.

const WORKGROUP_SIZE = AVATARS_PER_WORKGROUP * ROW_LANES;

struct Avatar {
    // False in the spare invocations of the last workgroup, which may read the last avatar but must not write.
    present: bool,
    // Its position in the workgroup.
    member: u32,
    lane: u32,
    job: u32,
    flags: u32,
    header: u32,
    progress: u32,
    rig: u32,
    tuning: u32,
    // Where its animated pose is in `state`.
    pose: u32,
}

var<private> me: Avatar;
var<workgroup> member_counts: array<u32, AVATARS_PER_WORKGROUP>;
var<workgroup> member_votes: array<atomic<u32>, AVATARS_PER_WORKGROUP>;

fn find_avatar(invocation: u32) {
    let jobs = packet[PageHeader_jobs];
    let number = invocation / ROW_LANES;
    me.present = number < jobs;
    me.member = number % AVATARS_PER_WORKGROUP;
    me.lane = invocation % ROW_LANES;
    me.job = PageHeader_words + min(number, jobs - 1u) * Job_words;
    me.flags = packet[me.job + Job_flags];
    me.header = packet[me.job + Job_avatar];
    me.progress = me.header + AvatarHeader_words;
    me.rig = state[me.header + AvatarHeader_rig];
    me.tuning = state[me.header + AvatarHeader_tuning];
    me.pose = part(select(select(Parts_input, Parts_animated, computes_pose()), Parts_late_pose, has_flag(JOB_LATE)));
}

fn computes_pose() -> bool {
    return state[me.header + AvatarHeader_computes_pose] != 0u;
}

fn has_flag(flag: u32) -> bool {
    return (me.flags & flag) != 0u;
}

// Whether the avatar wakes, if it sleeps.
fn wakes() -> bool {
    return has_flag(PLAN_DISTURBED) || !has_flag(PLAN_MAY_SLEEP);
}

fn global_number(field: u32) -> f32 {
    return packet_number(PageHeader_globals + field);
}

// Where a field of `Parts` starts in `state`.
fn part(field: u32) -> u32 {
    return me.header + constants[me.rig + RigTables_parts + field];
}

fn rig_records(field: u32) -> Records {
    return records(me.rig, me.rig + field);
}

fn rig_table(field: u32) -> u32 {
    return me.rig + constants[me.rig + field + Section_start];
}

fn tuning_records(field: u32) -> Records {
    return records(me.tuning, me.tuning + field);
}

fn tuning_table(field: u32) -> u32 {
    return me.tuning + constants[me.tuning + field + Section_start];
}

// The first slot of a region, or the end of the one before.
fn region_start(region: u32) -> u32 {
    return constants[me.rig + RigTables_regions + region];
}

// Where a cell's lane starts in a table of rows that are `row_words` long.
fn in_rows(table: u32, row_words: u32, cell: u32) -> u32 {
    return table + (cell / ROW_LANES) * row_words + cell % ROW_LANES;
}

// The same for a table that has rows of PhysBones only.
fn in_physbone_rows(table: u32, row_words: u32, cell: u32) -> u32 {
    return in_rows(table, row_words, cell - constants[me.rig + RigTables_spring_rows] * ROW_LANES);
}

fn row_state_at(cell: u32) -> u32 {
    return in_rows(part(Parts_rows), RowState_words, cell);
}

fn physbone_state_at(cell: u32) -> u32 {
    return in_physbone_rows(part(Parts_physbones), PhysBoneState_words, cell);
}

fn hold_at(cell: u32) -> u32 {
    return in_rows(part(Parts_holds), RowHold_words, cell);
}

fn lead_at(cell: u32) -> u32 {
    return in_rows(part(Parts_goals), RowLead_words, cell);
}

fn settings_at(cell: u32) -> u32 {
    return in_rows(tuning_table(TuningTables_settings), RowSettings_words, cell);
}

fn masks_at(cell: u32) -> u32 {
    return tuning_table(TuningTables_masks) + (cell / ROW_LANES) * RowMasks_words;
}

fn cell_record(cell: u32) -> u32 {
    return rig_table(RigTables_cells) + cell * Cell_words;
}

fn stretch_range(settings: u32) -> vec2<f32> {
    let range = settings + RowSettings_stretch_range;
    return vec2(read_number(range), read_number(range + ROW_LANES));
}

// Copies words within `state`, with all of the avatar's lanes.
fn copy_words(source: u32, destination: u32, count: u32) {
    for (var word = me.lane; word < count; word += ROW_LANES) {
        state[destination + word] = state[source + word];
    }
}

// The largest `count` of the workgroup's avatars. It is a barrier.
fn workgroup_most(count: u32) -> u32 {
    if me.lane == 0u {
        member_counts[me.member] = count;
    }
    let counts = workgroupUniformLoad(&member_counts);
    return max(max(counts[0], counts[1]), max(counts[2], counts[3]));
}

// Whether `vote` holds in any of the avatar's lanes. It is a barrier. Each call needs a new `ballot`, above zero.
fn any_lane(vote: bool, ballot: u32) -> bool {
    workgroupBarrier();
    if vote {
        atomicStore(&member_votes[me.member], ballot);
    }
    workgroupBarrier();
    return atomicLoad(&member_votes[me.member]) == ballot;
}
