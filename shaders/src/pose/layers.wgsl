// Samples baked clips and blends them. Sixteen invocations take two rows at a time.

// Plays a layer program over `input`, and writes every value that any of its layers has to `animated`.
// `controls` is where the avatar's times and weights start in `packet`.
fn play_layers(program: u32, controls: u32, input: u32, animated: u32, lane: u32) {
    let rows = records(program, program + LayerHeader_rows);
    let column = lane % POSE_LANES;
    for (var index = lane / POSE_LANES; index < rows.count; index += 2u) {
        let row = rows.start + index * ChannelRow_words;
        if !has_lane(constants[row + ChannelRow_lanes], column) {
            continue;
        }
        let word = constants[row + ChannelRow_values + column];
        if constants[row + ChannelRow_width] == 4u {
            let under = normalize_or_identity(gather_quaternion(input + word));
            scatter_quaternion(animated + word, play_row(program, row, controls, column, 4u, under));
        } else {
            let under = vec4(gather_vector(input + word), 0.0);
            scatter_vector(animated + word, play_row(program, row, controls, column, 3u, under).xyz);
        }
    }
}

fn play_row(program: u32, row: u32, controls: u32, lane: u32, width: u32, input: vec4<f32>) -> vec4<f32> {
    let layers = records(program, row + ChannelRow_layers);
    var value = input;
    var before = input;
    for (var index = 0u; index < layers.count; index++) {
        let layer = layers.start + index * LayerKeys_words;
        let time_control = controls + constants[layer + LayerKeys_time_control];
        let playable_control = constants[layer + LayerKeys_playable_control];
        let weight = bitcast<f32>(packet[time_control + 1u]);
        let playable_weight = bitcast<f32>(packet[controls + playable_control]);
        if playable_weight == 0.0 {
            continue;
        }
        if weight != 0.0 && has_lane(constants[layer + LayerKeys_lanes], lane) {
            let sampled = sample(program, layer, lane, width, bitcast<f32>(packet[time_control]));
            if constants[layer + LayerKeys_additive] == 0u {
                value = blend(value, sampled, weight, width);
            } else if width == 4u {
                value = multiply(value, blend(QUATERNION_IDENTITY, sampled, weight, width));
            } else {
                value += sampled * weight;
            }
        }
        let next = layer + LayerKeys_words;
        if index + 1u == layers.count || constants[next + LayerKeys_playable_control] != playable_control {
            value = blend(before, value, playable_weight, width);
            before = value;
        }
    }
    return value;
}

fn blend(start: vec4<f32>, end: vec4<f32>, weight: f32, width: u32) -> vec4<f32> {
    if weight == 1.0 {
        return end;
    }
    if width == 4u {
        return slerp(start, end, weight);
    }
    return start + (end - start) * weight;
}

fn load_point(points: u32, index: u32, width: u32) -> vec4<f32> {
    let field = points + index * width * POSE_LANES;
    if width == 4u {
        return load_quaternion(field);
    }
    return vec4(load_vector(field), 0.0);
}

fn sample(program: u32, layer: u32, lane: u32, width: u32, time: f32) -> vec4<f32> {
    let times = records(program, layer + LayerKeys_times);
    let degree = constants[layer + LayerKeys_degree];
    let points = program + constants[layer + LayerKeys_points] + lane;
    if time >= load_number(times.start + times.count - 1u) {
        return load_point(points, (times.count - 1u) * degree, width);
    }
    let span = find_span(times, time, load_number(layer + LayerKeys_key_rate));
    let start = load_number(times.start + span);
    let share = (time - start) / (load_number(times.start + span + 1u) - start);
    let first = load_point(points, span * degree, width);
    let second = load_point(points, span * degree + 1u, width);
    if degree == 1u {
        if width == 3u {
            return first + (second - first) * share;
        }
        let gap = 1.0 - dot(first, second);
        return first * arc_weight(gap, 1.0 - share) + second * arc_weight(gap, share);
    }
    // A cubic span passes through four evenly spaced points, and these give their Lagrange weights.
    let t = 3.0 * share - vec4(0.0, 1.0, 2.0, 3.0);
    // Taken from the first point, so that a value far from zero keeps its precision.
    let change = (second - first) * (t.x * t.z * t.w * 0.5)
        + (load_point(points, 3u * span + 2u, width) - first) * (t.x * t.y * t.w * -0.5)
        + (load_point(points, 3u * span + 3u, width) - first) * (t.x * t.y * t.z / 6.0);
    if width == 4u {
        return normalize_or_identity(first + change);
    }
    return first + change;
}

// The last key at or before `time`, which is before the end.
fn find_span(times: Records, time: f32, key_rate: f32) -> u32 {
    let guess = min(u32(time * key_rate), times.count - 2u);
    if load_number(times.start + guess) <= time && time < load_number(times.start + guess + 1u) {
        return guess;
    }
    var low = 0u;
    var high = times.count - 1u;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if load_number(times.start + middle) <= time {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// `sin(share·θ)/sin θ` as a series in `gap`, which is `1 − cos θ`. The compiler keeps arcs short enough for it.
fn arc_weight(gap: f32, share: f32) -> f32 {
    let terms = gap * (vec3(1.0, 4.0, 9.0) - share * share) * vec3(1.0 / 3.0, 0.1, 1.0 / 21.0);
    return share * (1.0 + terms.x * (1.0 + terms.y * (1.0 + terms.z)));
}
