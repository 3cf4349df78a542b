//! The WGSL sources of tassel.
