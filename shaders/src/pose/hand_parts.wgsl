// Where an avatar's palms and fingers lie in the hands buffer.

struct HandPart {
    start: vec3<f32>,
    end: vec3<f32>,
    radius: f32,
}

fn bounds_of(owner: u32, hand: u32) -> u32 {
    return owner * HANDS_WORDS + hand * HandBounds_words;
}

fn hand_state_of(owner: u32, index: u32) -> u32 {
    return bounds_of(owner, 2u) + index * HandState_words;
}

fn parts_of(hand: u32, second_hand: u32, parts: u32) -> Span {
    return Span(select(0u, second_hand, hand == 1u), select(second_hand, parts, hand == 1u));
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
