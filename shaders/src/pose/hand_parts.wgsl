// Where an avatar's palms, fingers and global colliders lie in the hands buffer. Its range starts at `first`.

const PUBLISHED_QUADS = HandState_quads + TRAIL_TICKS * PreviousCore_quads;

fn bounds_at(first: u32, hand: u32) -> u32 {
    return first + hand * HandBounds_quads;
}

fn hand_state_at(first: u32, part: u32) -> u32 {
    return bounds_at(first, 2u) + part * PUBLISHED_QUADS;
}

fn trail_entry_at(first: u32, part: u32, entry: u32) -> u32 {
    return hand_state_at(first, part) + HandState_quads + entry * PreviousCore_quads;
}

fn hand_state_of(first: u32, part: u32) -> HandState {
    let at = hand_state_at(first, part);
    return decode_HandState(hands[at], hands[at + 1u], hands[at + 2u], hands[at + 3u]);
}

fn trail_entry_of(first: u32, part: u32, entry: u32) -> PreviousCore {
    let at = trail_entry_at(first, part, entry);
    return decode_PreviousCore(hands[at], hands[at + 1u]);
}

fn parts_of(hand: u32, second_hand: u32, first_global: u32) -> Span {
    return Span(select(0u, second_hand, hand == 1u), select(second_hand, first_global, hand == 1u));
}

// A part at `time`, from 0 on the last frame to 1 on this one.
fn part_at(part: HandState, time: f32) -> HandPart {
    let radius = part.before.radius + (part.now.radius - part.before.radius) * time;
    let start = lerp(part.before.start, part.now.start, time);
    return HandPart(start, lerp(part.before.end, part.now.end, time), radius, part.now.taper);
}
