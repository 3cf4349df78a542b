//! Which nodes make up each sheet, and which of its sides is the outer one.

use glam::{DVec3, Vec3};
use tassel_model::build;
use tassel_model::check::{label, node_name};
use tassel_model::description::{Description, Sheet};
use tassel_model::error::{Result, invalid};
use tassel_model::sheets::MAX_PANELS;

use super::chain::Chain;
use super::joints::Joints;
use super::runs::Runs;
use super::tree::Tree;
use crate::layout::LANES;
use crate::shapes::pack_shape;

/// One sheet, as a grid of strands by depths.
#[derive(Debug)]
pub struct SheetGrid {
    /// The nodes of each strand, from its first joint down. Each is the child of the one before.
    pub strands: Vec<Vec<usize>>,
    pub closed: bool,
    /// The chain of its first strand, which reads its colliders for it.
    pub chain: Chain,
    /// The nearest node that all strands hang from, such as the hips. `None` is the avatar itself.
    pub anchor: Option<usize>,
    /// 1 if a bone crossed with the way to the next strand points outwards, and otherwise −1. It is for a first joint
    /// that is not mirrored, and a mirror negates it.
    pub facing: f32,
    /// Whether its strands are carried apart, as the halves of a skirt are that hang from the two thighs.
    pub is_split: bool,
    /// Each node's tail in the avatar's space, at rest.
    rest_tails: Vec<Vec<DVec3>>,
}

impl SheetGrid {
    pub fn depths(&self) -> usize {
        self.strands.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The strand after `strand`, if there is a panel between the two at this depth.
    pub fn panel(&self, strand: usize, depth: usize) -> Option<usize> {
        let next = Some((strand + 1) % self.strands.len()).filter(|&next| next != 0 || self.closed)?;
        (depth < self.strands[strand].len().max(self.strands[next].len())).then_some(next)
    }

    /// The distance between a panel's tails at rest. A strand that has ended stays at its tip.
    pub fn rest_width(&self, strand: usize, depth: usize) -> f64 {
        self.panel(strand, depth)
            .map_or(0.0, |next| self.rest_tail(strand, depth).distance(self.rest_tail(next, depth)))
    }

    fn rest_tail(&self, strand: usize, depth: usize) -> DVec3 {
        let tails = &self.rest_tails[strand];
        tails[depth.min(tails.len() - 1)]
    }

    /// Positive if the panels' normals point away from what `inside` gives for their middles.
    fn outwardness(&self, tree: &Tree, inside: impl Fn(DVec3) -> DVec3) -> f64 {
        let ends = |strand: usize| [tree.rest[self.strands[strand][0]].translation, self.rest_tail(strand, usize::MAX)];
        let of_panel = |strand: usize| {
            let ([head, tip], [next_head, next_tip]) = (ends(strand), ends(self.panel(strand, 0)?));
            let normal = (tip + next_tip - head - next_head).cross(next_head + next_tip - head - tip);
            let middle = (head + tip + next_head + next_tip) / 4.0;
            Some(normal.dot((middle - inside(middle)).normalize_or_zero()))
        };
        (0..self.strands.len()).filter_map(of_panel).sum()
    }

    /// A closed sheet goes round its own middle. An open one faces away from its colliders, or else from its anchor.
    fn find_facing(&self, description: &Description, sheet: &Sheet, tree: &Tree) -> f32 {
        let place = |&collider: &usize| {
            let collider = &description.colliders[collider];
            let shape = pack_shape(&collider.shape);
            [shape.start, shape.end].map(|point| tree.rest[collider.node].transform_point3(Vec3::from(point).into()))
        };
        let mut cores: Vec<[DVec3; 2]> = sheet.colliders.iter().map(place).collect();
        if self.closed {
            let mean = |point: &dyn Fn(usize) -> DVec3| {
                (0..self.strands.len()).map(point).sum::<DVec3>() / self.strands.len() as f64
            };
            let waist = mean(&|strand| tree.rest[self.strands[strand][0]].translation);
            cores = vec![[waist, mean(&|strand| self.rest_tail(strand, usize::MAX))]];
        }
        let inside = |point: DVec3| {
            let nearest = |&[start, end]: &[DVec3; 2]| {
                let along = (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
                start.lerp(end, along.clamp(0.0, 1.0))
            };
            let found = cores.iter().map(nearest).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            found.unwrap_or(self.anchor.map_or(DVec3::ZERO, |anchor| tree.rest[anchor].translation))
        };
        let is_mirrored = tree.rest[self.strands[0][0]].matrix3.determinant() < 0.0;
        if (self.outwardness(tree, inside) < 0.0) == is_mirrored { 1.0 } else { -1.0 }
    }

    /// Whether a node between a strand and the anchor carries an inside collider too, or is turned by a constraint.
    fn find_split(&self, description: &Description, sheet: &Sheet, tree: &Tree) -> bool {
        let mut is_between = vec![false; tree.order.len()];
        for strand in &self.strands {
            for node in tree.upwards(strand[0]).skip(1).take_while(|&node| Some(node) != self.anchor) {
                if std::mem::replace(&mut is_between[node], true) {
                    break;
                }
            }
        }
        let carriers = sheet.colliders.iter().flat_map(|&collider| tree.upwards(description.colliders[collider].node));
        carriers.chain(description.constraints.iter().map(|constraint| constraint.node)).any(|node| is_between[node])
    }
}

/// All sheets of a description, in its order.
#[derive(Debug)]
pub struct Sheets {
    pub list: Vec<SheetGrid>,
    /// The sheet of each node that is in a strand.
    pub of_node: Vec<Option<usize>>,
}

impl Sheets {
    pub(super) fn find(description: &Description, tree: &Tree, joints: &Joints, runs: &Runs) -> Result<Self> {
        let mut sheets = Self { list: Vec::new(), of_node: vec![None; tree.order.len()] };
        let refusal = |index: usize, cause| invalid(label("sheet", index, &description.sheets[index].name), cause);
        let mut panels = 0;
        for index in 0..description.sheets.len() {
            build::assert_full();
            let grid = sheets.add(description, index, tree, joints, runs).map_err(|cause| refusal(index, cause))?;
            panels += grid.depths() * grid.strands.len().next_multiple_of(LANES);
            if panels > MAX_PANELS {
                return Err(refusal(index, format!("{panels} panels are more than the limit of {MAX_PANELS}")));
            }
            sheets.list.push(grid);
        }
        // All of a sheet's strands swing at once, so none can wait for another. Nor can two sheets wait for each other.
        for (index, grid) in sheets.list.iter().enumerate() {
            for first in grid.strands.iter().map(|strand| strand[0]) {
                let is_late = |&node: &usize| sheets.of_node[node].is_some_and(|sheet| sheet >= index);
                if let Some(above) = tree.upwards(first).skip(1).find(is_late) {
                    let [first, above] = [first, above].map(|node| node_name(description, node));
                    return Err(refusal(index, format!("{first} hangs from {above}, of this sheet or a later one")));
                }
            }
        }
        Ok(sheets)
    }

    /// Marks the nodes of a sheet's strands, and returns its grid or what is wrong with it.
    fn add(
        &mut self,
        description: &Description,
        index: usize,
        tree: &Tree,
        joints: &Joints,
        runs: &Runs,
    ) -> std::result::Result<SheetGrid, String> {
        let sheet = &description.sheets[index];
        let mut strands = Vec::with_capacity(sheet.strands.len());
        let mut first_chain = None;
        for &named in &sheet.strands {
            let name = || node_name(description, named);
            let first = tree.subtree(named).iter().find_map(|&node| joints.of_node[node]);
            let first = &joints.list[first.ok_or_else(|| format!("no chain swings {} or a node below it", name()))?];
            if first_chain.get_or_insert(first.chain).physbone().is_some() != first.chain.physbone().is_some() {
                return Err(format!("it mixes springs and PhysBones, at {}", name()));
            }
            let nodes: Vec<usize> = runs.from(first.node).collect();
            if let Some(&shared) = nodes.iter().find(|&&node| self.of_node[node].replace(index).is_some()) {
                return Err(format!("{} is in two strands", node_name(description, shared)));
            }
            strands.push(nodes);
        }
        let rest_tail = |&node: &usize| {
            tree.rest[node].translation + joints.of_node[node].map_or(DVec3::ZERO, |at| joints.list[at].rest_bone(tree))
        };
        let holds_all = |&node: &usize| strands.iter().all(|strand| tree.contains(node, strand[0]));
        let mut grid = SheetGrid {
            closed: sheet.closed,
            chain: first_chain.ok_or("it has no strands")?,
            anchor: tree.upwards(strands[0][0]).skip(1).find(holds_all),
            facing: 1.0,
            is_split: false,
            rest_tails: strands.iter().map(|strand| strand.iter().map(rest_tail).collect()).collect(),
            strands,
        };
        grid.facing = grid.find_facing(description, sheet, tree);
        grid.is_split = grid.find_split(description, sheet, tree);
        Ok(grid)
    }
}

/// The nodes that a sheet's colliders are on.
pub fn collider_nodes(description: &Description, sheet: usize) -> impl Iterator<Item = usize> + '_ {
    description.sheets[sheet].colliders.iter().map(|&collider| description.colliders[collider].node)
}
