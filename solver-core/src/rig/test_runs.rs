//! A row's tests in the form that the CPU reads: a strip goes through the set bits of a word, and not through a list.

use crate::layout::{LANES, LaneRef};

/// The strips of a row at every width: one of sixteen lanes, two of eight and four of four.
const STRIPS: usize = 7;
/// The colliders of a block. Most rigs have no more.
pub const BLOCK: usize = 32;

/// Tests that follow each other, of rising colliders that are all in one block.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TestRun {
    /// The first collider of the block is `block × BLOCK`.
    pub block: u32,
    /// For each strip, widest first, a bit for each collider that one of its lanes lists.
    by_strip: [u32; STRIPS],
    /// For each collider, the lanes that list it.
    pub lanes: [u16; BLOCK],
}

impl TestRun {
    /// The runs that hold `tests`, in their order.
    pub fn of_tests(tests: &[LaneRef]) -> impl Iterator<Item = Self> {
        let block = |test: &LaneRef| test.index / BLOCK as u32;
        tests.chunk_by(move |a, b| a.index < b.index && block(a) == block(b)).map(move |tests| {
            let mut run = Self { block: block(&tests[0]), ..Self::default() };
            for test in tests {
                let collider = test.index as usize % BLOCK;
                run.lanes[collider] = test.lanes as u16;
                for width in [LANES, LANES / 2, LANES / 4] {
                    for strip in
                        (0..LANES / width).filter(|strip| test.lanes >> (strip * width) & ((1 << width) - 1) != 0)
                    {
                        run.by_strip[LANES / width - 1 + strip] |= 1 << collider;
                    }
                }
            }
            run
        })
    }

    /// The row bits `lanes` test the colliders whose `bits` are set, from `first` on. Those are all in one block.
    #[inline]
    pub fn of_bits(first: u32, bits: u32, lanes: u32) -> Self {
        debug_assert!(bits.leading_zeros() >= first % BLOCK as u32);
        let bits = bits << (first % BLOCK as u32);
        Self { block: first / BLOCK as u32, by_strip: [bits; STRIPS], lanes: [lanes as u16; BLOCK] }
    }

    /// A bit for each collider of the block that a strip has to test.
    #[inline(always)]
    pub fn colliders(&self, width: usize, first_lane: usize) -> u32 {
        self.by_strip[LANES / width - 1 + first_lane / width]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What one lane tests, in order, when its strip is `width` wide.
    fn tested(runs: &[TestRun], lane: usize, width: usize) -> Vec<u32> {
        let of_run = |run: &TestRun| {
            let listed = |&collider: &usize| {
                run.colliders(width, lane / width * width) >> collider & 1 != 0 && run.lanes[collider] >> lane & 1 != 0
            };
            (0..BLOCK).filter(listed).map(|collider| run.block * BLOCK as u32 + collider as u32).collect::<Vec<_>>()
        };
        runs.iter().flat_map(of_run).collect()
    }

    #[test]
    fn every_lane_keeps_its_order_at_every_width() {
        let tests = [(3, 0x8001), (5, 0x00f0), (33, 0xffff), (4, 0x0101), (4, 0x8000), (31, 0x0011), (32, 0x0010)]
            .map(|(index, lanes)| LaneRef { index, lanes });
        let runs: Vec<TestRun> = TestRun::of_tests(&tests).collect();
        assert_eq!(runs.len(), 5);
        for lane in 0..LANES {
            let wanted: Vec<u32> =
                tests.iter().filter(|test| test.lanes >> lane & 1 != 0).map(|test| test.index).collect();
            for width in [4, 8, 16] {
                assert_eq!(tested(&runs, lane, width), wanted, "lane {lane} of {width}");
            }
        }
    }

    #[test]
    fn bits_count_from_the_first_collider() {
        let runs = [TestRun::of_bits(56, 0b1000_0101, 0x0020)];
        assert_eq!(tested(&runs, 5, 4), [56, 58, 63]);
        assert_eq!(tested(&runs, 4, 4), []);
    }
}
