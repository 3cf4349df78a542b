//! Loops, travel and planted feet.

mod feet;
mod loops;
mod real_feet;
mod support;
mod travel;
