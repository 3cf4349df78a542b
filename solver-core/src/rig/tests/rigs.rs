//! Small rigs, built by hand or from a seed.

use std::sync::LazyLock;

use tassel_model::description::{Collider, Description, MultiChild, PhysBone, Shape, Spring};
use tassel_model::transform::Transform;

use crate::layout::row_and_lane;
use crate::rig::schedule::Schedule;
use crate::rig::{Rig, RigExt};

/// How many random rigs a test tries.
const SEEDS: u64 = 100;

/// A description with one top node, node 0.
pub fn skeleton() -> Description {
    let mut description = Description::default();
    description.add_node("top", None, Transform::IDENTITY);
    description
}

/// Adds `count` nodes that hang one from another, named `name0`, `name1` and so on.
pub fn add_nodes(description: &mut Description, name: &str, mut parent: usize, count: usize) -> Vec<usize> {
    let add = |index: usize| {
        parent =
            description.add_node(format!("{name}{index}"), Some(parent), Transform::from_translation([0.0, -0.1, 0.0]));
        parent
    };
    (0..count).map(add).collect()
}

/// Adds a spring of `joints` joints, and returns their nodes and the last one's tail.
pub fn add_spring(description: &mut Description, name: &str, parent: usize, joints: usize) -> Vec<usize> {
    let nodes = add_nodes(description, name, parent, joints + 1);
    description.springs.push(Spring::through(nodes.clone()));
    nodes
}

pub fn add_physbone(description: &mut Description, root: usize, multi_child: MultiChild) {
    let mut physbone = PhysBone::new(root);
    physbone.multi_child = multi_child;
    description.physbones.push(physbone);
}

pub fn add_sphere(description: &mut Description, node: usize) -> usize {
    description.add_collider(Collider::new(node, Shape::Sphere { center: [0.0; 3], radius: 0.05 }))
}

/// A rig, with the schedule that its program was built from.
pub struct Scheduled {
    pub rig: Rig,
    pub schedule: Schedule,
}

impl Scheduled {
    pub fn new(description: &Description) -> Self {
        let rig = Rig::compile(description).unwrap();
        Self { schedule: Schedule::new(description, rig.anatomy()), rig }
    }

    /// The stage of a node that has a cell.
    pub fn stage(&self, node: usize) -> usize {
        self.schedule.stages[self.schedule.segments.of_node[node].unwrap()]
    }

    pub fn row_and_lane(&self, node: usize) -> (usize, usize) {
        row_and_lane(self.rig.program().cell_of_node[node])
    }
}

/// Runs `test` on random rigs, and names the seed of one that fails.
pub fn for_random_rigs(test: &dyn Fn(&Scheduled)) {
    static RIGS: LazyLock<Vec<Scheduled>> =
        LazyLock::new(|| (0..SEEDS).map(|seed| Scheduled::new(&random_description(seed))).collect());
    for (seed, rig) in RIGS.iter().enumerate() {
        // The harness shows this only after a failure.
        println!("seed {seed}");
        test(rig);
    }
}

pub struct Random {
    seed: u64,
    draws: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        (xxhash_rust::xxh64::xxh64(&self.draws.to_le_bytes(), self.seed) % bound as u64) as usize
    }

    fn list(&mut self, most: usize, bound: usize) -> Vec<usize> {
        (0..self.below(most + 1)).map(|_| self.below(bound)).collect()
    }
}

/// Chains that branch, skip nodes, overlap and hang from each other, with colliders and centres anywhere.
///
/// That spreads them over many stages, so every fourth rig is wide instead, to get full rows.
pub fn random_description(seed: u64) -> Description {
    let random = &mut Random::new(seed);
    let mut description = skeleton();
    let mut runs = Vec::new();
    let is_wide = seed.is_multiple_of(4);
    let (least_runs, nested_one_in) = if is_wide { (70, 12) } else { (1, 3) };
    for _ in 0..least_runs + random.below(40) {
        let parent = if random.below(nested_one_in) == 0 { random.below(description.nodes.len()) } else { 0 };
        runs.push(add_nodes(&mut description, "node", parent, 2 + random.below(6)));
    }
    let nodes = description.nodes.len();
    for _ in 0..6 {
        let may_swing = !is_wide && random.below(2) == 0;
        add_sphere(&mut description, if may_swing { random.below(nodes) } else { 0 });
    }
    for run in runs.iter().chain(&runs[..1]) {
        if random.below(3) == 0 {
            let multi_child = [MultiChild::Ignore, MultiChild::First, MultiChild::Average][random.below(3)];
            add_physbone(&mut description, run[0], multi_child);
            description.physbones.last_mut().unwrap().colliders = random.list(4, 6);
        } else {
            let mut spring = Spring::through(run.iter().copied().filter(|_| random.below(5) != 0));
            spring.colliders = random.list(4, 6);
            spring.center = (random.below(6) == 0).then(|| random.below(nodes));
            description.springs.push(spring);
        }
    }
    description
}
