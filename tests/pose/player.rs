//! One avatar on one back end, and the names that every test here uses.

use std::sync::Mutex;

pub use tassel::Transform;
pub use tassel::clip::*;
pub use tassel::description::*;
pub use tassel::import::load;
pub use tassel::pose::*;
use tassel::{AvatarId, Placement, Rig, World};
pub use tassel_testing::{corpus, report, testdata};

pub use crate::common::Backend;
use crate::common::exact;

/// Empty worlds. A GPU one is slow to make, and these tests need thousands.
static SPARE: Mutex<Vec<(Backend, World)>> = Mutex::new(Vec::new());

pub struct Player {
    pub backend: Backend,
    pub avatar: AvatarId,
    world: Option<World>,
}

pub fn compile(description: &Description, animator: &Animator) -> tassel::Result<(Rig, Animation)> {
    let rig = Rig::compile(description)?;
    Animation::compile(&rig, animator).map(|animation| (rig, animation))
}

pub fn warnings(description: &Description, animator: &Animator) -> Vec<String> {
    compile(description, animator).unwrap().1.warnings().to_vec()
}

impl Player {
    pub fn new(backend: Backend, description: &Description, animator: &Animator) -> Self {
        let (rig, animation) = compile(description, animator).unwrap();
        let spare = SPARE.lock().unwrap().extract_if(.., |(own, _)| *own == backend).next();
        let mut world = spare.map_or_else(|| backend.world(exact()), |(_, world)| world);
        let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
        world.set_animation(avatar, Some(&animation).filter(|_| !animator.layers.is_empty())).unwrap();
        Self { backend, avatar, world: Some(world) }
    }

    pub fn world(&mut self) -> &mut World {
        self.world.as_mut().unwrap()
    }

    pub fn input(&mut self) -> tassel::Input<'_> {
        let avatar = self.avatar;
        self.world().input(avatar).unwrap()
    }

    pub fn time(&mut self, layer: usize, seconds: f32) -> &mut Self {
        self.input().set_layer_time(layer, seconds).unwrap();
        self
    }

    pub fn weight(&mut self, layer: usize, weight: f32) -> &mut Self {
        self.input().set_layer_weight(layer, weight).unwrap();
        self
    }

    pub fn playable(&mut self, playable: Playable, weight: f32) -> &mut Self {
        self.input().set_playable_weight(playable, weight).unwrap();
        self
    }

    pub fn write(&mut self, node: usize, local: Transform) -> &mut Self {
        self.input().pose_mut()[node] = local;
        self
    }

    /// Steps one frame.
    pub fn pose(&mut self) -> Vec<Transform> {
        let avatar = self.avatar;
        self.world().step(1.0 / 60.0).unwrap();
        self.world().wait().unwrap().pose(avatar).unwrap().collect()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Some(mut world) = self.world.take().filter(|_| !std::thread::panicking()) {
            world.avatars().collect::<Vec<_>>().into_iter().for_each(|avatar| world.despawn(avatar).unwrap());
            SPARE.lock().unwrap().push((self.backend, world));
        }
    }
}

impl std::fmt::Display for Player {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}", self.backend)
    }
}
