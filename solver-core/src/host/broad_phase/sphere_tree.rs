//! A tree of spheres that finds the few nearest to a point, however they are sized, heaped or filtered.

use glam::{DVec4, Vec4Swizzles};

use super::filter_table::FilterTable;
use crate::host::options::Filter;
use crate::host::way::Ball;

const LEAF: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    pub ball: Ball,
    pub filter: Filter,
    pub key: u64,
    pub index: u32,
}

/// Asks for the nearest `most` spheres that meet `ball` and that `filter` touches.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub ball: Ball,
    pub filter: Filter,
    pub most: usize,
}

/// What of a sphere counts as its distance from the middle of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nearest {
    /// It is below zero inside the sphere.
    Surface,
    Center,
}

/// A sphere that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub distance: f64,
    pub key: u64,
    pub index: u32,
}

impl Found {
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self.distance <= other.distance
            && (self.distance < other.distance || (self.key, self.index) < (other.key, other.index))
    }

    /// Adds itself to a sorted list that keeps the nearest `most`.
    #[inline(always)]
    fn join(self, list: &mut Vec<Self>, most: usize) {
        if list.len() < most {
            list.push(self);
        } else if !list.last().is_some_and(|worst| self.precedes(worst)) {
            return;
        }
        let mut entries = list.iter_mut().rev();
        let Some(mut place) = entries.next() else { return };
        for earlier in entries.take_while(|earlier| self.precedes(earlier)) {
            *place = *earlier;
            place = earlier;
        }
        *place = self;
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    /// The least and the most of its spheres' centres, with their radii as a fourth axis.
    low: DVec4,
    high: DVec4,
    key: u64,
    index: u32,
}

/// Branch `n` has the children `2n + 1` and `2n + 2`, each with half of its spheres.
#[derive(Clone, Debug, Default)]
pub struct SphereTree {
    spheres: Vec<Sphere>,
    branches: Vec<Branch>,
    /// One for each branch, or none if all spheres have the same filter.
    filters: Vec<FilterTable>,
}

impl Sphere {
    fn coordinates(&self) -> DVec4 {
        self.ball.center.extend(self.ball.radius)
    }
}

impl SphereTree {
    pub fn rebuild(&mut self, spheres: impl Iterator<Item = Sphere>) {
        self.spheres.clear();
        self.spheres.extend(spheres);
        self.branches.resize(2 * self.spheres.len().div_ceil(LEAF).next_power_of_two(), Branch::default());
        let Some(first) = self.spheres.first() else { return };
        let has_one_filter = self.spheres.iter().all(|sphere| sphere.filter == first.filter);
        self.filters.resize(if has_one_filter { 0 } else { self.branches.len() }, FilterTable::default());
        build(&mut self.branches, 0, &mut self.spheres);
        if !has_one_filter {
            gather_filters(&mut self.filters, 0, &self.spheres);
        }
    }

    /// Adds what `query` finds to `list`, which is sorted. `accept` may refuse a sphere, or put it farther away.
    ///
    /// Returns how many branches it looked into, which is what a search costs.
    #[inline]
    pub fn search(
        &self,
        query: &Query,
        nearest: Nearest,
        accept: &impl Fn(Found) -> Option<Found>,
        list: &mut Vec<Found>,
    ) -> usize {
        if self.spheres.first().is_none_or(|first| self.filters.is_empty() && !first.filter.touches(query.filter)) {
            return 0;
        }
        let mut search = Search { tree: self, query, nearest, accept, list, visits: 0 };
        if let Some(best_case) = search.best_case(0) {
            search.visit(0, best_case, &self.spheres);
        }
        search.visits
    }
}

/// Recurses only as deep as the logarithm of the count.
fn build(branches: &mut [Branch], at: usize, spheres: &mut [Sphere]) {
    let empty = Branch { low: DVec4::INFINITY, high: DVec4::NEG_INFINITY, key: u64::MAX, index: u32::MAX };
    let branch = spheres.iter().fold(empty, |all, sphere| Branch {
        low: all.low.min(sphere.coordinates()),
        high: all.high.max(sphere.coordinates()),
        key: all.key.min(sphere.key),
        index: all.index.min(sphere.index),
    });
    branches[at] = branch;
    if spheres.len() > LEAF {
        let axis = (branch.high - branch.low).max_position();
        let half = spheres.len() / 2;
        // Equal spheres are split in the order in which a search prefers them.
        spheres.select_nth_unstable_by(half, |a, b| {
            a.coordinates()[axis]
                .total_cmp(&b.coordinates()[axis])
                .then_with(|| (a.key, a.index).cmp(&(b.key, b.index)))
        });
        let (left, right) = spheres.split_at_mut(half);
        build(branches, 2 * at + 1, left);
        build(branches, 2 * at + 2, right);
    }
}

fn gather_filters(filters: &mut [FilterTable], at: usize, spheres: &[Sphere]) {
    filters[at] = if spheres.len() > LEAF {
        let (left, right) = spheres.split_at(spheres.len() / 2);
        gather_filters(filters, 2 * at + 1, left);
        gather_filters(filters, 2 * at + 2, right);
        filters[2 * at + 1].union(&filters[2 * at + 2])
    } else {
        spheres.iter().fold(FilterTable::default(), |table, sphere| table.with(sphere.filter))
    };
}

struct Search<'a, F> {
    tree: &'a SphereTree,
    query: &'a Query,
    nearest: Nearest,
    accept: &'a F,
    list: &'a mut Vec<Found>,
    visits: usize,
}

impl<F: Fn(Found) -> Option<Found>> Search<'_, F> {
    /// None of a branch's spheres comes before this. `None` if none of them can be found at all.
    #[inline(always)]
    fn best_case(&self, at: usize) -> Option<Found> {
        let Branch { low, high, key, index } = self.tree.branches[at];
        let nearest = Ball { center: self.query.ball.center.max(low.xyz()).min(high.xyz()), radius: high.w };
        let distance = distance(&self.query.ball, &nearest, self.nearest)?;
        let touches = self.tree.filters.get(at).is_none_or(|table| table.touches(self.query.filter));
        touches.then_some(Found { distance, key, index })
    }

    fn visit(&mut self, at: usize, best_case: Found, spheres: &[Sphere]) {
        let Query { filter, most, .. } = *self.query;
        if self.list.len() >= most && self.list.last().is_none_or(|worst| worst.precedes(&best_case)) {
            return;
        }
        self.visits += 1;
        if spheres.len() <= LEAF {
            let has_one_filter = self.tree.filters.is_empty();
            let Self { query, nearest, accept, .. } = *self;
            let ball = query.ball;
            for sphere in spheres.iter().filter(|sphere| has_one_filter || sphere.filter.touches(filter)) {
                let Some(distance) = distance(&ball, &sphere.ball, nearest) else { continue };
                if let Some(found) = accept(Found { distance, key: sphere.key, index: sphere.index }) {
                    found.join(self.list, most);
                }
            }
            return;
        }
        let (left, right) = spheres.split_at(spheres.len() / 2);
        let (at_left, at_right) = (2 * at + 1, 2 * at + 2);
        match (self.best_case(at_left), self.best_case(at_right)) {
            (Some(of_left), Some(of_right)) if of_right.precedes(&of_left) => {
                self.visit(at_right, of_right, right);
                self.visit(at_left, of_left, left);
            }
            (of_left, of_right) => {
                if let Some(of_left) = of_left {
                    self.visit(at_left, of_left, left);
                }
                if let Some(of_right) = of_right {
                    self.visit(at_right, of_right, right);
                }
            }
        }
    }
}

/// The distance of `ball`, if it meets that of a `query`.
#[inline(always)]
fn distance(query: &Ball, ball: &Ball, nearest: Nearest) -> Option<f64> {
    let to_center = query.center.distance(ball.center);
    (to_center - ball.radius <= query.radius).then_some(match nearest {
        Nearest::Surface => to_center - ball.radius,
        Nearest::Center => to_center,
    })
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    fn scatter(seed: u32) -> f64 {
        f64::from(seed.wrapping_mul(2_654_435_761) >> 27)
    }

    #[test]
    fn the_tree_finds_what_a_full_search_finds() {
        let sphere = |index: u32| Sphere {
            ball: Ball {
                center: DVec3::new(scatter(index), scatter(index * 7 + 1) / 8.0, scatter(index * 13 + 5)),
                radius: scatter(index * 3) / 10.0,
            },
            filter: Filter { group: scatter(index * 5) as u32, mask: scatter(index * 11) as u32 },
            key: (index % 5).into(),
            index,
        };
        for (count, nearest) in [1, 8, 9, 17, 300, 301].into_iter().zip([Nearest::Surface, Nearest::Center].repeat(3)) {
            let mut tree = SphereTree::default();
            tree.rebuild((0..count).map(sphere));
            for Sphere { ball: Ball { center, .. }, filter, .. } in (1000..1100).map(sphere) {
                let found = |sphere: Sphere| {
                    let to_center = center.distance(sphere.ball.center);
                    let to_surface = to_center - sphere.ball.radius;
                    let distance = if nearest == Nearest::Center { to_center } else { to_surface };
                    let is_wanted = to_surface <= 6.0 && sphere.filter.touches(filter) && sphere.index % 3 != 1;
                    is_wanted.then_some(Found { distance, key: sphere.key, index: sphere.index })
                };
                let mut all: Vec<_> = (0..count).map(sphere).filter_map(found).collect();
                all.sort_by(|a, b| a.distance.total_cmp(&b.distance).then((a.key, a.index).cmp(&(b.key, b.index))));
                all.truncate(4);
                let mut list = Vec::new();
                let query = Query { ball: Ball { center, radius: 6.0 }, filter, most: 4 };
                tree.search(&query, nearest, &|found| (found.index % 3 != 1).then_some(found), &mut list);
                assert_eq!(list, all);
            }
        }
    }

    /// The mean of the branches that each of 9,000 spheres looks into, to find its nine nearest. There are 4,095.
    fn cost_of_heap(nearest: Nearest, sphere: impl Fn(u32) -> Sphere) -> usize {
        const COUNT: u32 = 9000;
        let mut tree = SphereTree::default();
        tree.rebuild((0..COUNT).map(&sphere));
        let search = |Sphere { ball, filter, index, .. }| {
            let others = |found: Found| (found.index != index).then_some(found);
            tree.search(&Query { ball, filter, most: 9 }, nearest, &others, &mut Vec::new())
        };
        (0..COUNT).map(&sphere).map(search).sum::<usize>().div_ceil(COUNT as usize)
    }

    fn on_the_spot(index: u32) -> Sphere {
        Sphere { ball: Ball { center: DVec3::ZERO, radius: 1.0 }, filter: Filter::ALL, key: index.into(), index }
    }

    #[test]
    fn a_heap_whose_filters_exclude_each_other_costs_no_search() {
        let filters: [fn(u32) -> Filter; 3] = [
            |_| Filter { group: 1, mask: 2 },
            // Each group is in some mask, but never both ways.
            |index| Filter { group: 1 << (index % 3), mask: 1 << ((index + 1) % 3) },
            |index| if index % 2 == 0 { Filter { group: index, mask: 0 } } else { Filter { group: 0, mask: index } },
        ];
        for filter in filters {
            assert_eq!(
                cost_of_heap(Nearest::Center, |index| Sphere { filter: filter(index), ..on_the_spot(index) }),
                0
            );
        }
    }

    #[test]
    fn a_search_of_a_heap_looks_into_few_of_its_branches() {
        let heaps: [fn(u32) -> Sphere; 6] = [
            on_the_spot,
            |index| Sphere { key: 0, ..on_the_spot(index) },
            |index| Sphere { key: index.wrapping_mul(2_654_435_761).into(), ..on_the_spot(index) },
            |index| Sphere {
                filter: Filter { group: 1 << (index % 32), mask: 1 << (index % 32) },
                ..on_the_spot(index)
            },
            |index| Sphere { filter: Filter { group: 1 + u32::from(index % 900 == 0), mask: 2 }, ..on_the_spot(index) },
            |index| {
                let ball = Ball { center: DVec3::X * scatter(index) * 1e-4, radius: 1.0 + scatter(index * index) };
                Sphere { ball, ..on_the_spot(index) }
            },
        ];
        for (number, heap) in heaps.into_iter().enumerate() {
            let costs = [Nearest::Surface, Nearest::Center].map(|nearest| cost_of_heap(nearest, heap));
            assert!(costs.iter().all(|&cost| cost < 400), "heap {number}: {costs:?}");
        }
    }
}
