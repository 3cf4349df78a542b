//! Makes the PhysBones of a group.

use glam::DVec3;
use tassel_model::message::quoted;

use crate::colliders::{Floor, Obstacle, reach};
use crate::groups::Group;
use crate::kind::Kind;
use crate::numbers::{median, rounded_down};
use crate::presets::{Preset, multi_child};
use crate::suggestion::Suggestion;
use crate::survey::Survey;

pub fn propose(
    survey: &Survey,
    group: &Group,
    obstacles: &[Obstacle],
    floor: Option<&mut Floor>,
    suggestion: &mut Suggestion,
) {
    let Group { kind, ref strands, .. } = *group;
    let preset = Preset::of(kind);
    let [least, usual, most] = preset.radii.map(|radius| radius * survey.size);
    let mut radius = median(strands.iter().map(|strand| strand.thickness(survey).unwrap_or(usual))).clamp(least, most);

    // A strand lists what any of its group can meet, unless it starts inside that.
    let mut lists = vec![Vec::new(); strands.len()];
    let mut list_if_clear = |distance: &dyn Fn(DVec3) -> f64, index: &mut dyn FnMut() -> Option<usize>| {
        for (strand, list) in strands.iter().zip(&mut lists) {
            let room = reach::room(survey, kind, strand, distance);
            if room >= least / 2.0 {
                radius = radius.min(room);
                list.extend(index());
            }
        }
    };
    for Obstacle { index, node, capsule, .. } in
        obstacles.iter().filter(|obstacle| kind == Kind::Skirt || !obstacle.is_lining)
    {
        if strands.iter().any(|strand| reach::can_meet(survey, kind, strand, *node, capsule)) {
            list_if_clear(&|point| capsule.distance(point), &mut || Some(*index));
        }
    }
    if let Some(floor) = floor.filter(|floor| strands.iter().any(|strand| floor.can_meet(strand))) {
        let plane = floor.clone();
        list_if_clear(&|point| plane.distance(point), &mut || floor.collider(survey, suggestion));
    }

    let mut shared = preset.physbone(group, survey.size);
    shared.radius = reach::tapered(kind, rounded_down(radius, survey.grain()) as f32);
    // The wearer's hands brush a skirt with each step, and would flick it.
    shared.allow_collision.wearer = kind != Kind::Skirt;
    let mut members: Vec<_> = strands.iter().zip(lists).collect();
    // Equal settings print as one section if they follow each other.
    members.sort_by(|(a, a_list), (b, b_list)| (a_list, a.is_forked).cmp(&(b_list, b.is_forked)));
    let reason = reason(survey, group);
    for (strand, colliders) in members {
        let mut bone = shared.clone();
        bone.name.clone_from(&survey.description.nodes[strand.root].name);
        bone.root = strand.root;
        bone.ignored.clone_from(&strand.ignored);
        bone.endpoint = strand.local_endpoint(survey);
        bone.multi_child = multi_child(strand);
        bone.colliders = colliders;
        suggestion.reasons.physbones.insert(suggestion.description.physbones.len(), reason.clone());
        suggestion.description.physbones.push(bone);
    }
}

fn reason(survey: &Survey, group: &Group) -> String {
    let typical = group.typical();
    let evidence = if group.is_named { "by name and place" } else { "by place alone" };
    let counted = |count: usize, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
    let carrier = match (survey.tree.parts[typical.root], survey.tree.parents[typical.root]) {
        (Some(bone), _) => format!(" on the {}", bone.name()),
        (None, Some(parent)) => format!(" on {}", quoted(&survey.description.nodes[parent].name)),
        (None, None) => String::new(),
    };
    let centimetres = 100.0 * typical.length;
    let length = format!("{centimetres:.*} cm", usize::from(centimetres < 3.0));
    let (strands, bones) = (counted(group.strands.len(), "strand"), counted(typical.depth, "bone"));
    let endpoint = match (typical.endpoint == DVec3::ZERO, &survey.skin) {
        (true, _) => "",
        (false, Some(_)) => " The last bone carries mesh, so it has an endpoint.",
        (false, None) => " Without a mesh, the last bone's length is a guess.",
    };
    format!("{}, {evidence}: {strands}{carrier}, about {length} long in {bones}.{endpoint}", group.kind.title())
}
