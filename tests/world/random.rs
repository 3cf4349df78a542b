//! Thousands of random operations.

use tassel::{Error, Settings};

use super::bench::*;
use crate::playground::chaos::Chaos;
use crate::playground::doll::Wardrobe;
use crate::playground::{bits, disagreement};

/// A seed takes about as long as so many rounds of another fuzz test.
const ROUNDS_A_SEED: u64 = 2000;

/// Each back end runs on unbroken, and a witness on the CPU takes its state before each frame.
#[test]
fn random_operations_stay_finite_and_agree_over_each_frame(backend: Backend) {
    let wardrobe = Wardrobe::new();
    for seed in 0..tassel_testing::fuzz_rounds(ROUNDS_A_SEED).div_ceil(ROUNDS_A_SEED) {
        let [mut world, mut witness] = [backend, Backend::Cpu].map(|backend| backend.world(Settings::default()));
        let mut chaos = Chaos::new(seed);
        for frame in 0..600 {
            wardrobe.restore(&mut witness, &world.snapshot().unwrap()).unwrap();
            // Now and then a lull, in which avatars fall asleep.
            let operations = if frame % 100 < 80 { 8 } else { 0 };
            let refused = chaos.clone().frame(&mut witness, &wardrobe, operations);
            assert_eq!(chaos.frame(&mut world, &wardrobe, operations), refused);
            assert!(!refused.iter().any(|error| matches!(error, Error::Gpu(_))));
            let gap = disagreement(&mut world, &mut witness);
            assert!(gap < 5e-4, "seed {seed}, frame {frame}: {gap} m");
            assert!(backend != Backend::Cpu || bits(&mut world) == bits(&mut witness), "seed {seed}, frame {frame}");
        }
    }
}
