//! Finds the loose parts that have no chain.
//!
//! `walk` cuts what hangs from the body into strands. `named` checks those whose names say what they are, and
//! `nameless` and `creature` judge the others by where they hang.

mod creature;
mod named;
mod nameless;
mod refusal;
mod walk;

pub use refusal::Refusal;
use tassel_model::check::MAX_PHYSBONES;

use crate::kind::Kind;
use crate::strand::Strand;
use crate::survey::Survey;

/// With the model's own, there are at most this many nodes in chains. It bounds the work.
const MAX_CHAIN_NODES: usize = 8192;

/// A strand that should swing.
pub struct Loose {
    pub strand: Strand,
    pub kind: Kind,
    /// Whether a name told its kind, rather than its place.
    pub is_named: bool,
}

#[derive(Default)]
pub struct Findings {
    /// In the order of the tree.
    pub loose: Vec<Loose>,
    pub passed_over: Vec<(Refusal, usize)>,
}

pub fn search(survey: &Survey) -> Findings {
    let mut findings = Findings::default();
    let creature_tail = creature::tail(survey);
    let strands = walk::strands(survey, creature_tail, &mut findings.passed_over);
    let crowd =
        nameless::Crowd::new(survey, strands.iter().filter(|(_, kind)| kind.is_none()).map(|(strand, _)| strand));

    let mut chains = survey.description.physbones.len();
    let mut nodes = survey.has_chain.iter().filter(|&&has_chain| has_chain).count();
    for (strand, named) in strands {
        let kind = match named {
            Some(kind) => named::kind(survey, &strand, kind),
            None if creature_tail == Some(strand.root) => Ok(Kind::Tail),
            None => nameless::kind(survey, &strand, &crowd),
        };
        match kind {
            Ok(kind) if chains < MAX_PHYSBONES && nodes + strand.nodes.len() <= MAX_CHAIN_NODES => {
                chains += 1;
                nodes += strand.nodes.len();
                findings.loose.push(Loose { kind: by_shape(survey, &strand, kind), strand, is_named: named.is_some() });
            }
            Ok(_) => findings.passed_over.push((Refusal::TooMany, strand.root)),
            Err(refusal) => findings.passed_over.push((refusal, strand.root)),
        }
    }
    findings
}

/// What is short, or was modelled standing out, is stiffer than the rest of its kind.
fn by_shape(survey: &Survey, strand: &Strand, kind: Kind) -> Kind {
    let length = strand.length / survey.size;
    let fall = strand.fall(survey);
    match kind {
        Kind::Hair if fall < 0.2 => Kind::Tuft,
        Kind::Hair if length < 0.22 => Kind::ShortHair,
        Kind::Ribbon if fall < 0.6 && length < 0.3 => Kind::Bow,
        Kind::Skirt | Kind::Cape if fall < 0.1 => Kind::Bow,
        kind => kind,
    }
}
