//! The wgpu solver of tassel.
