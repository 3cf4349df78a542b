// Samples baked clips and blends them, with a channel in each lane.

// Plays the avatar's layers over its input, and writes every value that any of them has to the animated pose.
fn play_layers() {
    let channels = read_LayerTables(my_layers()).channels;
    for (var at = channels.start + me.lane * Channel_quads; at < channels.end; at += ROW_LANES * Channel_quads) {
        let channel = read_Channel(my_layers() + at);
        let input = load_floats(shown_input_at(channel.value));
        let under = select(vec4(input.xyz, 0.0), normalize_or_identity(input), is_rotation(channel));
        store_floats(shown_pose() + channel.value, play_channel(channel, under));
    }
}

fn is_rotation(channel: Channel) -> bool {
    return channel.value % LocalTransform_quads == ROTATION_QUAD;
}

fn control(index: u32) -> f32 {
    return packet_number(job_payload() + job_input(), index);
}

fn play_channel(channel: Channel, input: vec4<f32>) -> vec4<f32> {
    let turns = is_rotation(channel);
    var value = input;
    var before = input;
    for (var at = channel.layers.start; at < channel.layers.end; at += Keys_quads) {
        let keys = read_Keys(my_layers() + at);
        let time = control(keys.time_control);
        let weight = control(keys.time_control + 1u);
        let playable_weight = control(keys.playable_control);
        if playable_weight == 0.0 {
            continue;
        }
        if weight != 0.0 && has_lane(keys.columns, channel.column) {
            let sampled = sample(keys, channel.column, turns, time);
            let adds = keys.additive != 0u;
            let blended = blend(select(value, QUATERNION_IDENTITY, adds), sampled, weight, turns);
            value = select(blended, select(value + sampled * weight, multiply(value, blended), turns), adds);
        }
        if keys.ends_playable != 0u {
            value = blend(before, value, playable_weight, turns);
            before = value;
        }
    }
    return value;
}

fn blend(start: vec4<f32>, end: vec4<f32>, weight: f32, turns: bool) -> vec4<f32> {
    if weight == 1.0 {
        return end;
    }
    if turns {
        return slerp(start, end, weight);
    }
    return start + (end - start) * weight;
}

fn point_of(keys: Keys, column: u32, index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(constants[my_layers() + keys.points + index * POSE_LANES + column]);
}

fn time_of(keys: Keys, key: u32) -> f32 {
    return bitcast<f32>(read_word(my_layers() + keys.times, key));
}

fn sample(keys: Keys, column: u32, turns: bool, time: f32) -> vec4<f32> {
    if time >= keys.last_time {
        return point_of(keys, column, keys.last_key * keys.degree);
    }
    let span = find_span(keys, time);
    let share = (time - span.start) / (span.end - span.start);
    let first = point_of(keys, column, span.key * keys.degree);
    let second = point_of(keys, column, span.key * keys.degree + 1u);
    if keys.degree == 1u {
        let gap = 1.0 - dot(first, second);
        let on_arc = first * arc_weight(gap, 1.0 - share) + second * arc_weight(gap, share);
        return select(first + (second - first) * share, on_arc, turns);
    }
    // A cubic span passes through four evenly spaced points, and these give their Lagrange weights.
    let t = 3.0 * share - vec4(0.0, 1.0, 2.0, 3.0);
    // Taken from the first point, so that a value far from zero keeps its precision.
    let change = (second - first) * (t.x * t.z * t.w * 0.5)
        + (point_of(keys, column, 3u * span.key + 2u) - first) * (t.x * t.y * t.w * -0.5)
        + (point_of(keys, column, 3u * span.key + 3u) - first) * (t.x * t.y * t.z / 6.0);
    return select(first + change, normalize_or_identity(first + change), turns);
}

// A key, with its time and the next one's.
struct KeySpan {
    key: u32,
    start: f32,
    end: f32,
}

// The last key at or before `time`, which is before the end. Where keys are evenly spaced, the first guess is right.
fn find_span(keys: Keys, time: f32) -> KeySpan {
    var low = 0u;
    var high = keys.last_key - 1u;
    var span = KeySpan(min(u32(time * keys.key_rate), high), 0.0, 0.0);
    loop {
        span.start = time_of(keys, span.key);
        span.end = time_of(keys, span.key + 1u);
        let is_early = span.end <= time;
        if low >= high || (!is_early && (span.start <= time || span.key == 0u)) {
            break;
        }
        low = select(low, span.key + 1u, is_early);
        high = select(span.key - 1u, high, is_early);
        span.key = (low + high) / 2u;
    }
    return span;
}

// `sin(share·θ)/sin θ` as a series in `gap`, which is `1 − cos θ`. The compiler keeps arcs short enough for it.
fn arc_weight(gap: f32, share: f32) -> f32 {
    let terms = gap * (vec3(1.0, 4.0, 9.0) - share * share) * vec3(1.0 / 3.0, 0.1, 1.0 / 21.0);
    return share * (1.0 + terms.x * (1.0 + terms.y * (1.0 + terms.z)));
}
