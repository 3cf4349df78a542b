//! One avatar grabs another's tail, poses it and lets go: `cargo run --example grab`.

use tassel::description::{Description, Hand, HandCollider, PhysBone, Shape};
use tassel::{AvatarId, Grabber, Placement, Rig, Settings, Transform, World};

/// Hips with a tail of four bones behind them, and a right hand in front.
fn fox() -> Description {
    let mut fox = Description::default();
    let hips = fox.add_node("hips", None, Transform::from_translation([0.0, 1.0, 0.0]));
    let hand = fox.add_node("hand", Some(hips), Transform::from_translation([0.0, 0.0, 0.4]));
    fox.hands = Some(vec![HandCollider::new(Hand::Right, hand, Shape::Sphere { center: [0.0; 3], radius: 0.04 })]);

    let mut parent = hips;
    for name in ["tail", "tail 1", "tail 2", "tail 3", "tip"] {
        parent = fox.add_node(name, Some(parent), Transform::from_translation([0.0, 0.0, -0.1]));
    }
    let mut tail = PhysBone::new(hand + 1);
    tail.radius = 0.02.into();
    tail.max_stretch = 0.5.into();
    tail.parameter = "Tail".into();
    fox.physbones.push(tail);
    fox
}

struct Meeting {
    world: World,
    wearer: AvatarId,
    visitor: AvatarId,
    hand: usize,
    tip: usize,
}

impl Meeting {
    /// Moves the visitor's hand to `target`, in its own hips' space, over a second. Then prints the tail's state.
    fn move_hand(&mut self, target: [f32; 3], caption: &str) -> tassel::Result<()> {
        for frames_left in (1..=60_u8).rev() {
            let mut pose = self.world.pose_mut(self.visitor)?;
            for (now, wanted) in pose[self.hand].translation.iter_mut().zip(target) {
                *now += (wanted - *now) / f32::from(frames_left);
            }
            self.world.step(1.0 / 60.0)?;
        }
        let results = self.world.wait()?;
        let [x, y, z] = results.node_matrix(self.wearer, self.tip)?.map(|row| row[3]);
        for tail in results.parameters(self.wearer)? {
            println!(
                "{caption:<28} tip ({x:5.2}, {y:5.2}, {z:5.2})  grabbed {:<5}  posed {:<5}  angle {:.2}  stretch {:.2}",
                tail.is_grabbed, tail.is_posed, tail.angle, tail.stretch
            );
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let fox = fox();
    let (hand, tip) = fox.find_node("hand").zip(fox.find_node("tip")).ok_or("the fox lacks a node")?;
    let rig = Rig::compile(&fox)?;
    let mut world = World::new(Settings::default())?;
    let wearer = world.spawn(&rig, Placement::IDENTITY)?;
    let visitor = world.spawn(&rig, Placement::at([0.0, 0.0, -1.1]))?;
    let mut meeting = Meeting { world, wearer, visitor, hand, tip };

    meeting.move_hand([0.0, 0.0, 0.53], "The visitor reaches out.")?;
    let grabber = Grabber::hand(visitor, Hand::Right);
    let grab = meeting.world.grab_nearest(grabber, 0.1)?.ok_or("the tail is out of reach")?;
    meeting.move_hand([0.2, 0.35, 0.65], "It grabs the tail and lifts.")?;

    meeting.world.release_posed(grab)?;
    meeting.move_hand([0.0, 0.0, 0.2], "It poses it and lets go.")?;

    meeting.world.release_poses(wearer, None)?;
    meeting.move_hand([0.0, 0.0, 0.2], "The wearer releases poses.")?;
    Ok(())
}
