// Where an avatar's palms, fingers and global colliders lie in the hands buffer. Its range starts at `first`.

struct HandPart {
    start: vec3<f32>,
    end: vec3<f32>,
    radius: f32,
}

fn bounds_of(first: u32, hand: u32) -> u32 {
    return first + hand * HandBounds_words;
}

fn hand_state_of(first: u32, index: u32) -> u32 {
    return bounds_of(first, 2u) + index * PublishedPart_words + PublishedPart_state;
}

// Where a `PreviousCore` of a part's trail is.
fn trail_entry_of(first: u32, index: u32, entry: u32) -> u32 {
    return bounds_of(first, 2u) + index * PublishedPart_words + PublishedPart_trail + entry * PreviousCore_words;
}

fn parts_of(hand: u32, second_hand: u32, first_global: u32) -> Span {
    return Span(select(0u, second_hand, hand == 1u), select(second_hand, first_global, hand == 1u));
}

fn own_parts_of(hand: u32) -> Span {
    let second_hand = constants[me.tuning + TuningTables_second_hand];
    return parts_of(hand, second_hand, constants[me.tuning + TuningTables_first_global]);
}

fn hand_vector(word: u32) -> vec3<f32> {
    return vec3(hands[word], hands[word + 1u], hands[word + 2u]);
}

fn hand_part(word: u32) -> HandPart {
    let radius = hands[word + HandPart_radius];
    return HandPart(hand_vector(word + HandPart_start), hand_vector(word + HandPart_end), radius);
}

// A part at `time`, from 0 on the last frame to 1 on this one.
fn part_at(before: HandPart, now: HandPart, time: f32) -> HandPart {
    let radius = before.radius + (now.radius - before.radius) * time;
    return HandPart(lerp(before.start, now.start, time), lerp(before.end, now.end, time), radius);
}
