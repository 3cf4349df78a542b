//! The SIMD solver of tassel.
