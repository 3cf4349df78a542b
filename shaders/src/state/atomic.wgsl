// The state on a Vulkan device without coherent buffers. Atomic accesses are always coherent, but move single words.

@group(0) @binding(2) var<storage, read_write> state: array<atomic<u32>>;

fn state_quad(at: u32) -> vec4<u32> {
    let word = 4u * at;
    return vec4(
        atomicLoad(&state[word]),
        atomicLoad(&state[word + 1u]),
        atomicLoad(&state[word + 2u]),
        atomicLoad(&state[word + 3u]),
    );
}

fn set_state_quad(at: u32, quad: vec4<u32>) {
    let word = 4u * at;
    atomicStore(&state[word], quad.x);
    atomicStore(&state[word + 1u], quad.y);
    atomicStore(&state[word + 2u], quad.z);
    atomicStore(&state[word + 3u], quad.w);
}
