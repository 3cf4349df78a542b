//! Rollback: a client guesses a remote player's input, learns that it was wrong, and replays to the server's very bits.

use tassel::{AvatarId, Checkpoint, Placement, Result, Rig, Settings, World, procedural};

/// How many frames late the player's input reaches the client.
const LAG: usize = 6;

struct Game {
    world: World,
    player: AvatarId,
}

impl Game {
    fn new(rig: &Rig) -> Result<Self> {
        let mut world = World::new(Settings::default())?;
        Ok(Self { player: world.spawn(rig, Placement::IDENTITY)?, world })
    }

    fn advance(&mut self, speed: f64) -> Result<()> {
        let mut placement = self.world.placement(self.player)?;
        placement.translation[0] += speed / 60.0;
        self.world.set_placement(self.player, placement)?;
        self.world.step(1.0 / 60.0)
    }
}

fn main() -> Result<()> {
    let rig = Rig::compile(&procedural::avatar(0, procedural::Chains::default()))?;
    let mut server = Game::new(&rig)?;
    let mut client = Game::new(&rig)?;
    let speeds: Vec<f64> = (0..150).map(|frame| [1.5, -2.0, 0.0, 0.7][frame / 40]).collect();

    // A checkpoint from before each frame whose input is still a guess. Each save reuses the oldest one's memory.
    let mut ring: [Checkpoint; LAG + 1] = Default::default();
    let mut guess = 0.0;
    for (frame, &speed) in speeds.iter().enumerate() {
        server.advance(speed)?;
        client.world.save_checkpoint(&mut ring[frame % ring.len()])?;
        client.advance(guess)?;

        let Some(known) = frame.checked_sub(LAG) else { continue };
        if speeds[known] != guess {
            println!("frame {frame}: back to frame {known}");
            guess = speeds[known];
            client.world.restore_checkpoint(&ring[known % ring.len()])?;
            client.advance(guess)?;
            for replayed in known + 1..=frame {
                client.world.save_checkpoint(&mut ring[replayed % ring.len()])?;
                client.advance(guess)?;
            }
        }
    }
    assert!(client.world.wait()?.driven(client.player)?.eq(server.world.wait()?.driven(server.player)?));
    println!("the client's bones are the server's, bit for bit");
    Ok(())
}
