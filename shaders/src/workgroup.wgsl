// Which avatar and lane an invocation serves, what its lanes share, and how a workgroup keeps in step.
// Every invocation must reach a barrier, so a loop that holds one runs as long as any of the workgroup's avatars needs.

const WORKGROUP_SIZE = AVATARS_PER_WORKGROUP * ROW_LANES;
const STAGED_ORIENTATION = STAGED_PROGRESS + Progress_quads;
const STAGED_END = STAGED_ORIENTATION + 1u;

// A driver that runs invocations one after another hides a missing barrier in one order, and shows it in the other.
override REVERSED: bool = false;

struct Invocation {
    // False in the spare invocations of the last workgroup, which may read the last avatar but must not write.
    present: bool,
    // Its avatar's position in the workgroup.
    member: u32,
    lane: u32,
}

var<private> me: Invocation;
// For each avatar: its job, and the start of its block, with its header and its progress. `job_`, `my_` and `progress_`
// read them. They would take a register each otherwise, or a load at each use.
var<workgroup> staged: array<array<vec4<u32>, STAGED_END>, AVATARS_PER_WORKGROUP>;
// The same for the pass being run and its two matrices, which `pass_` reads.
var<workgroup> staged_pass: array<array<vec4<u32>, SentPass_quads + 2u * Affine_quads>, AVATARS_PER_WORKGROUP>;
// What `share_` passes to `shared_`.
var<workgroup> pool: array<array<vec4<u32>, SHARED_QUADS>, AVATARS_PER_WORKGROUP>;
var<workgroup> member_values: array<u32, AVATARS_PER_WORKGROUP>;
var<workgroup> member_votes: array<atomic<u32>, AVATARS_PER_WORKGROUP>;

// It holds barriers.
fn find_avatar(workgroup: u32, local_index: u32) {
    let invocation = select(local_index, WORKGROUP_SIZE - 1u - local_index, REVERSED);
    let member = invocation / ROW_LANES;
    let number = workgroup * AVATARS_PER_WORKGROUP + member;
    me = Invocation(number < dispatch.jobs, member, invocation % ROW_LANES);
    let job = dispatch.first_job + min(number, dispatch.jobs - 1u) * Job_quads;
    if me.lane < Job_quads {
        staged[member][me.lane] = packet[job + me.lane];
    }
    workgroupBarrier();
    // Each lane takes a pair of quads.
    const_assert STAGED_END - Job_quads <= 2u * ROW_LANES && (STAGED_END - Job_quads) % 2u == 0u;
    let quad = 2u * me.lane;
    if quad < STAGED_END - Job_quads {
        let pair = array(state_quad(job_avatar() + quad), state_quad(job_avatar() + quad + 1u));
        staged[member][Job_quads + quad] = pair[0];
        staged[member][Job_quads + quad + 1u] = pair[1];
    }
    workgroupBarrier();
}

fn pool_quad(at: u32) -> vec4<u32> {
    return pool[me.member][at];
}

fn set_pool_quad(at: u32, quad: vec4<u32>) {
    pool[me.member][at] = quad;
}

// Where a shared record lies in the state, if it does not fit in the pool.
fn spilled(at: u32) -> u32 {
    return my_spill() + at + LARGEST_SHARED - SHARED_QUADS;
}

// Shows what each lane has shared to the others. A storage barrier is far dearer, so it is left out unless some avatar
// of the workgroup passes things on `through_state`.
fn lane_barrier(through_state: bool) {
    if through_state {
        storageBarrier();
    }
    workgroupBarrier();
}

// The `value` of each of the workgroup's avatars. It is a barrier.
fn of_all_members(value: u32) -> vec4<u32> {
    if me.lane == 0u {
        member_values[me.member] = value;
    }
    let values = workgroupUniformLoad(&member_values);
    return vec4(values[0], values[1], values[2], values[3]);
}

// It is a barrier.
fn workgroup_most(count: u32) -> u32 {
    let counts = of_all_members(count);
    return max(max(counts.x, counts.y), max(counts.z, counts.w));
}

// Whether each of these holds for any of the workgroup's avatars. It is a barrier.
fn workgroup_any(claims: vec4<bool>) -> vec4<bool> {
    const BITS = vec4(1u, 2u, 4u, 8u);
    let own = select(vec4(0u), BITS, claims);
    let bits = of_all_members(own.x | own.y | own.z | own.w);
    return (vec4(bits.x | bits.y | bits.z | bits.w) & BITS) != vec4(0u);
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
