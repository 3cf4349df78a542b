//! A forest, walked from the top.

use glam::DAffine3;

pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Each one's children, by index.
    pub children: Vec<Vec<usize>>,
    /// Parents come before their children.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub fn new(parents: Vec<Option<usize>>) -> Self {
        let mut children = vec![Vec::new(); parents.len()];
        let mut order = Vec::with_capacity(parents.len());
        for (index, parent) in parents.iter().enumerate() {
            parent.map_or(&mut order, |parent| &mut children[parent]).push(index);
        }
        let mut visited = 0;
        while let Some(&index) = order.get(visited) {
            order.extend(&children[index]);
            visited += 1;
        }
        Self { parents, children, order }
    }

    /// From the parent up.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[index], |&above| self.parents[above]).take(self.parents.len())
    }

    pub fn globals(&self, local: impl Fn(usize) -> DAffine3) -> Vec<DAffine3> {
        let mut globals = vec![DAffine3::IDENTITY; self.parents.len()];
        for &index in &self.order {
            globals[index] = self.parents[index].map_or(DAffine3::IDENTITY, |parent| globals[parent]) * local(index);
        }
        globals
    }

    /// Marks the ancestors of all that are marked.
    pub fn mark_ancestors(&self, marks: &mut [bool]) {
        for &index in self.order.iter().rev() {
            if let Some(parent) = self.parents[index] {
                marks[parent] |= marks[index];
            }
        }
    }
}
