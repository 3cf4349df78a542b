//! What only the GPU solver needs, to find an avatar's tables in its buffers.

shared_constants! {}

shared_structs! {}
