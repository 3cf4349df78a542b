//! Every avatar's proxy, and the search for the hands near one.

use super::lookback::{ByLookback, Lookback};
use super::proxy::Proxy;
use super::sphere_tree::{Found, Nearest, Query, Sphere, SphereTree};

#[derive(Debug, Default)]
pub struct HandIndex {
    /// By avatar; empty in a frame without a broad phase.
    pub proxies: Vec<Option<Proxy>>,
    trees: ByLookback<SphereTree>,
    /// A hash of the avatars whose hands are in the trees; zero if there are none.
    stamp: u64,
}

impl HandIndex {
    #[inline]
    pub fn proxy(&self, avatar: usize) -> Option<&Proxy> {
        self.proxies.get(avatar)?.as_ref()
    }

    /// For a frame without a broad phase. Says whether the last frame had hands.
    pub fn clear(&mut self) -> bool {
        self.proxies.clear();
        std::mem::take(&mut self.stamp) != 0
    }

    /// The lookbacks that some avatar has, and whether any hand came, went or moved.
    pub fn survey(&mut self) -> (ByLookback<bool>, bool) {
        let mut lookbacks = ByLookback::default();
        let mut stamp = 0;
        let mut moved = false;
        for (index, proxy) in
            self.proxies.iter().enumerate().filter_map(|(index, proxy)| Some((index, proxy.as_ref()?)))
        {
            lookbacks[proxy.lookback as usize] = true;
            if let Some(ball) = proxy.hands[Lookback::Frame as usize] {
                let filter = u64::from(proxy.filter.group) << 32 | u64::from(proxy.filter.mask);
                let numbers = [index as u64, proxy.key, filter, ball.radius.to_bits(), proxy.is_settled.into()];
                stamp = numbers.into_iter().fold(stamp, mix);
            }
            moved |= proxy.publishes && !proxy.is_settled;
        }
        (lookbacks, moved | (std::mem::replace(&mut self.stamp, stamp) != stamp))
    }

    /// Makes the hands searchable with the lookbacks that are `wanted`.
    pub fn rebuild(&mut self, wanted: ByLookback<bool>) {
        for lookback in Lookback::ALL.into_iter().filter(|&lookback| wanted[lookback as usize]) {
            let sphere = |(proxy, index): (&Option<Proxy>, u32)| {
                let proxy = proxy.as_ref()?;
                Some(Sphere { ball: proxy.hands[lookback as usize]?, filter: proxy.filter, key: proxy.key, index })
            };
            self.trees[lookback as usize].rebuild(self.proxies.iter().zip(0..).filter_map(sphere));
        }
    }

    /// Adds the hands that `query` finds to `list`, but for those of `avatar` itself.
    ///
    /// They go by the middle of their bounds, so that no avatar pushes others off the list by having large ones.
    #[inline]
    pub fn search(&self, avatar: usize, query: &Query, lookback: Lookback, list: &mut Vec<Found>) {
        let others = |found: Found| (found.index as usize != avatar).then_some(found);
        self.trees[lookback as usize].search(query, Nearest::Center, &others, list);
    }
}

/// Adds a value to a hash, which is then never zero. Snapshots store such hashes, so this may not change.
pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1
}
