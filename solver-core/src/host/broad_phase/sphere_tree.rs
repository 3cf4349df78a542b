//! A tree of spheres that finds the few nearest to a point, however they are sized or heaped.

use std::cmp::Ordering;

use glam::DVec3;

const LEAF: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    pub center: DVec3,
    pub radius: f64,
    pub key: u64,
    pub index: u32,
}

/// A sphere that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    /// From the query's point to the sphere's surface; below zero inside it.
    pub distance: f64,
    pub key: u64,
    pub index: u32,
}

impl Found {
    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.key.cmp(&other.key)).then(self.index.cmp(&other.index))
    }

    /// Adds itself to a sorted list that keeps the nearest `most`.
    pub fn join(self, list: &mut Vec<Self>, most: usize) {
        let position = list.partition_point(|other| other.order(&self).is_lt());
        if position < most {
            list.truncate(most - 1);
            list.insert(position, self);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    low: DVec3,
    high: DVec3,
    radius: f64,
    key: u64,
    index: u32,
}

/// Branch `n` has the children `2n + 1` and `2n + 2`, each with half of its spheres.
#[derive(Clone, Debug, Default)]
pub struct SphereTree {
    spheres: Vec<Sphere>,
    branches: Vec<Branch>,
}

impl SphereTree {
    pub fn rebuild(&mut self, spheres: impl Iterator<Item = Sphere>) {
        self.spheres.clear();
        self.spheres.extend(spheres);
        self.branches.resize(2 * self.spheres.len().div_ceil(LEAF).next_power_of_two(), Branch::default());
        if !self.spheres.is_empty() {
            build(&mut self.branches, 0, &mut self.spheres);
        }
    }

    /// Adds the wanted spheres that come within `reach` of `point` to `list`, which keeps the nearest `most`.
    pub fn search(&self, point: DVec3, reach: f64, most: usize, wanted: &impl Fn(u32) -> bool, list: &mut Vec<Found>) {
        if !self.spheres.is_empty() {
            let mut search = Search { branches: &self.branches, point, reach, most, wanted, list };
            search.visit(0, search.best_case(0), &self.spheres);
        }
    }
}

/// Recurses only as deep as the logarithm of the count.
fn build(branches: &mut [Branch], at: usize, spheres: &mut [Sphere]) {
    let empty = Branch { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY, radius: 0.0, key: u64::MAX, index: u32::MAX };
    let branch = spheres.iter().fold(empty, |all, sphere| Branch {
        low: all.low.min(sphere.center),
        high: all.high.max(sphere.center),
        radius: all.radius.max(sphere.radius),
        key: all.key.min(sphere.key),
        index: all.index.min(sphere.index),
    });
    branches[at] = branch;
    if spheres.len() > LEAF {
        let axis = (branch.high - branch.low).max_position();
        let half = spheres.len() / 2;
        spheres.select_nth_unstable_by(half, |a, b| a.center[axis].total_cmp(&b.center[axis]).then(a.key.cmp(&b.key)));
        let (left, right) = spheres.split_at_mut(half);
        build(branches, 2 * at + 1, left);
        build(branches, 2 * at + 2, right);
    }
}

struct Search<'a, F> {
    branches: &'a [Branch],
    point: DVec3,
    reach: f64,
    most: usize,
    wanted: &'a F,
    list: &'a mut Vec<Found>,
}

impl<F: Fn(u32) -> bool> Search<'_, F> {
    fn best_case(&self, at: usize) -> Found {
        let Branch { low, high, radius, key, index } = self.branches[at];
        Found { distance: self.point.distance(self.point.max(low).min(high)) - radius, key, index }
    }

    fn visit(&mut self, at: usize, best_case: Found, spheres: &[Sphere]) {
        let beaten =
            self.list.len() >= self.most && self.list.last().is_none_or(|worst| worst.order(&best_case).is_lt());
        if best_case.distance > self.reach || beaten {
            return;
        }
        if spheres.len() <= LEAF {
            for &Sphere { center, radius, key, index } in spheres {
                let distance = self.point.distance(center) - radius;
                if distance <= self.reach && (self.wanted)(index) {
                    Found { distance, key, index }.join(self.list, self.most);
                }
            }
            return;
        }
        let (left, right) = spheres.split_at(spheres.len() / 2);
        let mut halves =
            [(2 * at + 1, left), (2 * at + 2, right)].map(|(at, spheres)| (at, self.best_case(at), spheres));
        if halves[1].1.order(&halves[0].1).is_lt() {
            halves.swap(0, 1);
        }
        halves.into_iter().for_each(|(at, best_case, spheres)| self.visit(at, best_case, spheres));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_a_full_search_finds() {
        let scatter = |seed: u32| f64::from(seed.wrapping_mul(2_654_435_761) >> 27);
        for count in [1, 8, 9, 17, 300] {
            let sphere = |index: u32| Sphere {
                center: DVec3::new(scatter(index), scatter(index * 7 + 1) / 8.0, scatter(index * 13 + 5)),
                radius: scatter(index * 3) / 10.0,
                key: (index % 5).into(),
                index,
            };
            let mut tree = SphereTree::default();
            tree.rebuild((0..count).map(sphere));
            for point in (0..40).map(|index| sphere(index + 1000).center) {
                let found = |sphere: Sphere| Found {
                    distance: point.distance(sphere.center) - sphere.radius,
                    key: sphere.key,
                    index: sphere.index,
                };
                let mut all: Vec<_> = (0..count)
                    .map(sphere)
                    .map(found)
                    .filter(|item| item.distance <= 6.0 && item.index % 3 != 1)
                    .collect();
                all.sort_by(Found::order);
                all.truncate(4);
                let mut list = Vec::new();
                tree.search(point, 6.0, 4, &|index| index % 3 != 1, &mut list);
                assert_eq!(list, all);
            }
        }
    }
}
