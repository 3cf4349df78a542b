//! Picks the most plausible body and head, and refuses what is no humanoid.

use crate::body::Body;
use crate::head;
use crate::pair::{self, Pair};
use crate::tree::{Tree, best};

/// What is known of the pose that the joints are in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Posture {
    AtRest,
    Posed,
}

/// The body and its head, or why there is none.
pub(crate) fn body_and_head(
    tree: &Tree,
    posture: Posture,
    warnings: &mut Vec<String>,
) -> Result<(Body, usize), String> {
    let [legs, arms] = pair::find_all(tree);
    if legs.is_empty() {
        return Err("it has no pair of limbs with three joints each, such as thigh, shin and foot".into());
    }
    let with_arms = |legs: Pair| arms.iter().take(512).filter_map(move |&arms| Body::new(tree, legs, arms));
    let mut bodies: Vec<Body> = legs.into_iter().take(96).flat_map(with_arms).collect();
    bodies.sort_by_key(|body| (body.score * -1e3).round() as i64);
    let headed: Vec<_> = bodies.iter().take(16).map(|&body| (body, head::find(tree, &body))).collect();
    let total = |(body, head): &(Body, Option<(usize, f64)>)| body.score + head.map_or(-6.0, |(_, score)| score);
    let &winner = best(&headed, |entry| total(entry))
        .ok_or("it has no spine with a pair of legs at one end and a pair of arms at the other")?;
    // Copies of a skeleton differ by rounding, and the first is the original.
    let copies = headed.iter().filter(|entry| total(entry) > total(&winner) - 0.01);
    let (body, head) = copies.min_by_key(|(body, _)| tree.rank(body.base)).copied().unwrap_or(winner);
    // A control rig would score far less than a second skeleton does.
    let is_apart = |other: &Body| !tree.contains(body.base, other.base) && !tree.contains(other.base, body.base);
    let second =
        headed.iter().find(|entry| is_apart(&entry.0) && total(entry) > total(&winner) - 1.0).map(|entry| entry.0);
    if posture == Posture::AtRest || !body.is_named() {
        body.check_posture(tree)?;
    }
    body.check_names(tree)?;
    if !body.is_named() {
        body.check_shape(tree)?;
        // A beast's forelegs, neck and whiskers can pass for legs, trunk and arms.
        let is_whole = |whole: &&Body| {
            let spans_two = second.is_some_and(|second| tree.contains(whole.base, second.base));
            !spans_two
                && body.legs.is(&whole.arms)
                && whole.height > 0.5 * body.legs.length()
                && whole.is_on_all_fours(tree)
        };
        bodies.iter().find(is_whole).map_or(Ok(()), |whole| whole.check_posture(tree))?;
    }
    let (head, _) = head.ok_or_else(|| format!("it has no head above {}", tree.mention(body.arms.fork)))?;
    if let Some(other) = second {
        let [taken, other] = [body.base, other.base].map(|base| tree.mention_exactly(base));
        warnings.push(format!("the humanoid is the skeleton at {taken}, and there is another at {other}"));
    }
    Ok((body, head))
}
