// The buffers that every kernel has. They are arrays of quads, which `layout.wgsl` turns into records: `read_` from the
// constants, `packet_` from the packet, and `load_` and `store_` from and to the state, which `state/` declares.

@group(0) @binding(0) var<storage, read> constants: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read> packet: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> dispatch: Dispatch;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

// One of a table of words.
fn read_word(table: u32, index: u32) -> u32 {
    return constants[table + index / 4u][index % 4u];
}

fn packet_number(table: u32, index: u32) -> f32 {
    return bitcast<f32>(packet[table + index / 4u][index % 4u]);
}

fn load_floats(at: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(state_quad(at));
}

fn store_floats(at: u32, value: vec4<f32>) {
    set_state_quad(at, bitcast<vec4<u32>>(value));
}

// Where a cell's record starts in a table of rows. Its quads are a row of lanes apart.
fn in_rows(table: u32, quads: u32, cell: u32) -> u32 {
    return table + (cell / ROW_LANES) * (quads * ROW_LANES) + cell % ROW_LANES;
}
