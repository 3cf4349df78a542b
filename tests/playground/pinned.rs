//! The two runs whose hashes are pinned. `tests/determinism.rs` runs them natively, and `bindings/web` in WebAssembly.

use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::{CpuOptions, Detail, Event, Placement, Rig, Settings, World};

use super::doll::Wardrobe;
use super::show::{self, ACT, ROLES, Show};

/// FNV-1a, a word at a time.
struct Hash(u64);

impl Hash {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5);
    }

    fn text(&self) -> String {
        format!("{:016x}\n", self.0)
    }
}

/// The poses, parameters, skinning matrices and contacts of two acts.
pub fn hash_of_a_long_run(options: CpuOptions) -> String {
    let mut world = World::on_cpu(show::settings(), options).unwrap();
    let wardrobe = Wardrobe::new();
    let mut show = Show::open(&mut world, &wardrobe, 0..2 * ROLES);

    let mut hash = Hash::new();
    let mut add = |word: u64| hash.add(word);
    for _ in 0..2 * ACT {
        show.play(&mut world, &wardrobe);
        super::bits(&mut world).concat().into_iter().for_each(|word| add(word.into()));
        let matrices = world.skinning_matrices(show.dolls[0]).unwrap();
        matrices.as_flattened().as_flattened().iter().for_each(|number| add(number.to_bits().into()));
        for event in world.wait().unwrap().events() {
            if let Event::Contact(contact) = event {
                [contact.avatar.to_bits(), contact.node as u64, contact.phase as u64].into_iter().for_each(&mut add);
                contact.point.into_iter().flatten().for_each(|number| add(number.to_bits()));
            }
        }
    }
    hash.text()
}

/// Both kinds of skirt through a dance, a level of detail without colliders, and a stop that holds them still.
pub fn hash_of_sheets(options: CpuOptions) -> String {
    let mut settings = Settings::default();
    settings.sleep = false;
    let mut world = World::on_cpu(settings, options).unwrap();
    let dance = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
    let avatars = [(0, Chains::Springs), (1, Chains::PhysBones)].map(|(seed, chains)| {
        let rig = Rig::compile(&procedural::avatar_with_sheets(seed, chains)).unwrap();
        let avatar = world.spawn(&rig, Placement::at([3.0 * seed as f64, 0.0, 0.0])).unwrap();
        world.set_animation(avatar, Some(&Animation::compile(&rig, &dance).unwrap())).unwrap();
        avatar
    });

    let mut hash = Hash::new();
    for frame in 0..200_u16 {
        for avatar in avatars {
            let detail = if (40..60).contains(&frame) { Detail::FULL.without_colliders() } else { Detail::FULL };
            world.set_detail(avatar, detail).unwrap();
            world.input(avatar).unwrap().set_layer_time(0, f32::from(frame.min(120)) / 60.0).unwrap();
        }
        world.step(super::TICK).unwrap();
        super::bits(&mut world).concat().into_iter().for_each(|word| hash.add(word.into()));
    }
    hash.text()
}
