//! Every avatar's proxy, and the search for the hands near one.

use super::proxy::Proxy;
use super::sphere_tree::{Found, Sphere, SphereTree};

#[derive(Debug, Default)]
pub struct HandIndex {
    /// By avatar; empty in a frame without a broad phase.
    pub proxies: Vec<Option<Proxy>>,
    tree: SphereTree,
    /// A hash of the avatars whose hands are in the tree; zero if there are none.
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

    /// Rebuilds the tree if any hand came, went or moved, or if `forced`, and says whether it did.
    pub fn rebuild(&mut self, forced: bool) -> bool {
        let with_hands = || {
            let all = self.proxies.iter().enumerate().filter_map(|(index, proxy)| Some((index, proxy.as_ref()?)));
            all.filter(|(_, proxy)| proxy.parts > 0 && !proxy.now.is_vanished())
        };
        let stamp = with_hands().fold(0, |stamp, (index, proxy)| {
            let filter = u64::from(proxy.filter.group) << 32 | u64::from(proxy.filter.mask);
            mix(mix(mix(stamp, index as u64), proxy.key), filter ^ proxy.hand_radius.to_bits())
        });
        if !forced && stamp == self.stamp && !with_hands().any(|(_, proxy)| proxy.hands_moved) {
            return false;
        }
        self.tree.rebuild(with_hands().map(|(index, proxy)| Sphere {
            center: proxy.center,
            radius: proxy.hand_radius,
            key: proxy.key,
            index: index as u32,
        }));
        self.stamp = stamp;
        true
    }

    /// Adds the other avatars whose hands may touch the chains of `avatar` to `list`, which keeps the nearest `most`.
    #[inline]
    pub fn search(&self, avatar: usize, own: &Proxy, most: usize, list: &mut Vec<Found>) {
        let wanted = |other: u32| {
            other as usize != avatar && self.proxy(other as usize).is_some_and(|other| other.filter.touches(own.filter))
        };
        self.tree.search(own.center, own.chain_radius, most, &wanted, list);
    }
}

/// Adds a value to a hash, which is then never zero. Snapshots store such hashes, so this may not change.
pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1
}
