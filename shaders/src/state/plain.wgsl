// The state where a storage barrier is enough, as WebGPU says that it is: on Metal and DirectX 12.

@group(0) @binding(2) var<storage, read_write> state: array<vec4<u32>>;

fn state_quad(at: u32) -> vec4<u32> {
    return state[at];
}

fn set_state_quad(at: u32, quad: vec4<u32>) {
    state[at] = quad;
}
