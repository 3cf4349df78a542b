//! The SIMD solver of tassel.

pub mod pose;
