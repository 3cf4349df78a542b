//! A row's tests in the form that the CPU reads: a strip goes through the set bits of a word, and not through a list.

use crate::layout::{LANES, LaneRef};

/// The strips of a row at every width: one of sixteen lanes, two of eight and four of four.
const STRIPS: usize = 7;

/// Tests that follow each other, of rising colliders that are all in one block of sixteen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TestRun {
    /// The first collider of the block is `block × LANES`.
    pub block: u32,
    /// For each strip, widest first, a bit for each collider that one of its lanes lists.
    by_strip: [u16; STRIPS],
    /// For each collider, the lanes that list it.
    pub lanes: [u16; LANES],
}

impl TestRun {
    /// The runs that hold `tests`, in their order.
    pub fn of_tests(tests: &[LaneRef]) -> impl Iterator<Item = Self> {
        let block = |test: &LaneRef| test.index / LANES as u32;
        tests.chunk_by(move |a, b| a.index < b.index && block(a) == block(b)).map(move |tests| {
            let mut run = Self { block: block(&tests[0]), ..Self::default() };
            for test in tests {
                let collider = test.index as usize % LANES;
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
        let bits = bits << (first % LANES as u32);
        debug_assert_eq!(bits >> LANES, 0);
        Self { block: first / LANES as u32, by_strip: [bits as u16; STRIPS], lanes: [lanes as u16; LANES] }
    }

    /// A bit for each collider of the block that a strip has to test.
    #[inline(always)]
    pub fn colliders(&self, width: usize, first_lane: usize) -> u32 {
        self.by_strip[LANES / width - 1 + first_lane / width].into()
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
            (0..LANES).filter(listed).map(|collider| run.block * LANES as u32 + collider as u32).collect::<Vec<_>>()
        };
        runs.iter().flat_map(of_run).collect()
    }

    #[test]
    fn every_lane_keeps_its_order_at_every_width() {
        let tests = [(3, 0x8001), (5, 0x00f0), (17, 0xffff), (4, 0x0101), (4, 0x8000), (15, 0x0011), (16, 0x0010)]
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
        let runs = [TestRun::of_bits(24, 0b1000_0101, 0x0020)];
        assert_eq!(tested(&runs, 5, 4), [24, 26, 31]);
        assert_eq!(tested(&runs, 4, 4), []);
    }
}
