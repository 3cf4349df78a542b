//! Plays a setup's `[[cue]]`s: what the wearer's hand does.

use anyhow::{Context, Result, anyhow};
use glam::DVec3;
use tassel::import::setup::{Cue, CueAction};
use tassel::{AvatarId, CpuOptions, GrabId, Grabber, Placement, Rig, Settings, Threads, World};

/// So that a cue at 0.1 s falls on frame 6 of 60, however the two are rounded.
const ROUNDING: f64 = 1e-9;

/// One avatar's progress through its cues.
#[derive(Clone, Default)]
pub struct CuePlayer {
    played: usize,
    /// Each grab, with the node that its cue named.
    held: Vec<(usize, GrabId)>,
}

impl CuePlayer {
    /// Plays the cues that are due `seconds` after the spawn. Their positions are measured from `home`.
    pub fn play(&mut self, world: &mut World, avatar: AvatarId, cues: &[Cue], seconds: f64, home: DVec3) -> Result<()> {
        while let Some(cue) = cues.get(self.played).filter(|cue| cue.at <= seconds + ROUNDING) {
            self.act(world, avatar, cue.action, home)?;
            self.played += 1;
        }
        Ok(())
    }

    /// Returns what the hand was not allowed to do, if anything.
    fn act(&mut self, world: &mut World, avatar: AvatarId, action: CueAction, home: DVec3) -> Result<Option<&str>> {
        // A strand has one holder, so a later grab may have ended an earlier one.
        self.held.retain(|&(_, grab)| world.grabbed(grab).is_ok());
        let rig = world.rig(avatar)?.clone();
        let chain = |node: Option<usize>| node.map(|node| physbone_at(&rig, node)).transpose();
        match action {
            CueAction::Grab { node, position } => {
                let position = (home + DVec3::from(position)).into();
                if let Some(&(_, grab)) = self.held.iter().find(|&&(held, _)| held == node) {
                    world.move_grab(grab, position)?;
                    return Ok(None);
                }
                let grab = world.grab_node(Grabber::point(position).as_wearer().snapping(), avatar, node)?;
                self.held.extend(grab.map(|grab| (node, grab)));
                return Ok(grab.is_none().then_some("its PhysBone is disabled, or does not let the wearer grab it"));
            }
            CueAction::Release(node) => {
                self.grabs_of(&rig, chain(node)?).try_for_each(|grab| world.release(grab))?;
            }
            CueAction::Pose(node) => {
                let mut allowed = true;
                for grab in self.grabs_of(&rig, chain(node)?) {
                    // Posing a PhysBone lets go of all its strands.
                    allowed &= world.grabbed(grab).is_err() || world.release_posed(grab)?;
                }
                return Ok((!allowed).then_some("its PhysBone does not let the wearer pose it, so it only lets go"));
            }
            CueAction::ReleasePoses(node) => world.release_poses(avatar, chain(node)?)?,
            _ => return Ok(Some("this program does not know its action")),
        }
        Ok(None)
    }

    fn grabs_of(&self, rig: &Rig, physbone: Option<usize>) -> impl Iterator<Item = GrabId> {
        let wanted = move |&&(node, _): &&(usize, GrabId)| physbone.is_none() || rig.physbone_of(node) == physbone;
        self.held.iter().filter(wanted).map(|&(_, grab)| grab)
    }
}

/// The PhysBone that swings `node`, or that starts at or above it.
fn physbone_at(rig: &Rig, node: usize) -> Result<usize> {
    let description = rig.description();
    let mut upwards = std::iter::successors(Some(node), |&node| description.nodes[node].parent);
    let rooted = || upwards.find_map(|node| description.physbones.iter().position(|bone| bone.root == node));
    let found = rig.physbone_of(node).or_else(rooted);
    found.ok_or_else(|| anyhow!("node {node} {:?} is in no PhysBone", description.nodes[node].name))
}

/// Plays the cues once in a world of their own, so that a bad one is refused before any output. Returns warnings.
pub fn check(rig: &Rig, cues: &[Cue]) -> Result<Vec<String>> {
    if cues.is_empty() {
        return Ok(Vec::new());
    }
    let mut world = World::on_cpu(Settings::default(), CpuOptions::on(Threads::Caller))?;
    let avatar = world.spawn(rig, Placement::IDENTITY)?;
    let mut player = CuePlayer::default();
    let mut warnings = Vec::new();
    for cue in cues {
        let place = format!("the cue at {} s", cue.at);
        let refusal = player.act(&mut world, avatar, cue.action, DVec3::ZERO).with_context(|| place.clone())?;
        warnings.extend(refusal.map(|refusal| format!("{place}: {refusal}")));
    }
    Ok(warnings)
}
