//! What a walk does at each row.

use fearless_simd::prelude::*;

use super::input::RowInput;
use super::joint::JointState;
use super::swing_row::SwingRow;

pub trait RowKernel {
    fn is_physbone<S: Simd>(row: &RowInput<S>) -> bool;

    /// It must leave the joints in `swings` as the parents of the next row.
    fn run<S: Simd>(&mut self, row: &RowInput<S>, swings: &mut SwingRow, state: JointState);
}
