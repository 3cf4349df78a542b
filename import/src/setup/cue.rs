//! `[[cue]]`.

use super::names::Names;
use super::value::Value;
use crate::Result;

/// Something that the wearer's hand does, for previews and tests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// In seconds from the spawn.
    pub at: f64,
    /// What the hand does.
    pub action: CueAction,
}

/// What a [`Cue`] does. A node stands for the chain that it is in, and no node for every chain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueAction {
    /// Takes a node's origin, with no offset, to a point. A later grab of the same node moves the hand.
    Grab {
        /// The node that is held.
        node: usize,
        /// In the world.
        position: [f64; 3],
    },
    /// Lets go.
    Release(Option<usize>),
    /// Lets go, and leaves the chain posed.
    Pose(Option<usize>),
    /// Lets a posed chain swing again.
    ReleasePoses(Option<usize>),
}

pub(super) fn read(section: Value, names: &Names) -> Result<Cue> {
    type LetGo = fn(Option<usize>) -> CueAction;
    const ACTIONS: &[(&str, Option<LetGo>)] = &[
        ("grab", None),
        ("release", Some(CueAction::Release)),
        ("pose", Some(CueAction::Pose)),
        ("release_poses", Some(CueAction::ReleasePoses)),
    ];
    let table = section.table(&["at", "action", "node", "position"])?;
    let at = table.require("at")?;
    at.within(0.0..=f32::MAX)?;
    let action = match table.require("action")?.choice(ACTIONS)? {
        Some(let_go) => let_go(table.get("node").map(|value| names.node(value)).transpose()?),
        None => CueAction::Grab {
            node: names.node(table.require("node")?)?,
            position: table.require("position")?.array(Value::precise)?,
        },
    };
    Ok(Cue { at: at.precise()?, action })
}
