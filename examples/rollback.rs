//! Rollback: a client guesses a remote player's input, learns that it was wrong, and replays to the server's very bits.

use std::collections::VecDeque;

use tassel::{AvatarId, Placement, Result, Rig, Settings, World, procedural};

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

    // A snapshot from before each frame whose input is still a guess.
    let mut unconfirmed = VecDeque::new();
    let mut guess = 0.0;
    for (frame, &speed) in speeds.iter().enumerate() {
        server.advance(speed)?;
        unconfirmed.push_back(client.world.snapshot()?);
        client.advance(guess)?;

        let Some(known) = frame.checked_sub(LAG) else { continue };
        let before = unconfirmed.pop_front().expect("one was just added");
        if speeds[known] != guess {
            println!("frame {frame}: back to frame {known}, from {} bytes", before.len());
            guess = speeds[known];
            client.world.restore(&before)?;
            client.advance(guess)?;
            for snapshot in &mut unconfirmed {
                *snapshot = client.world.snapshot()?;
                client.advance(guess)?;
            }
        }
    }
    assert!(client.world.wait()?.driven(client.player)?.eq(server.world.wait()?.driven(server.player)?));
    println!("the client's bones are the server's, bit for bit");
    Ok(())
}
