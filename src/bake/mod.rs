//! Simulated motion as a clip.
