//! Loops, travel and planted feet.
