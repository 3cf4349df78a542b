//! Says what was proposed, and what was passed over.

use tassel_model::description::Description;
use tassel_model::message::listed;

use crate::search::Refusal;
use crate::survey::Survey;

pub fn heading(survey: &Survey, proposed: &Description, mut passed_over: Vec<(Refusal, usize)>) -> Vec<String> {
    let own = survey.description;
    let chains = proposed.physbones.len() - own.physbones.len();
    let counts = [
        (chains, "chain"),
        (proposed.colliders.len() - own.colliders.len(), "collider"),
        (proposed.sheets.len() - own.sheets.len(), "sheet"),
    ];
    let counted = |&(count, thing): &(usize, &str)| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
    let counts: Vec<String> = counts.iter().filter(|(count, _)| *count > 0).map(counted).collect();
    let mut heading = vec![match &counts[..] {
        [] => "Nothing is proposed.".to_owned(),
        counts => format!("Proposed, each with its reason above it: {}.", counts.join(", ")),
    }];
    if chains == 0 {
        heading.push("No hair, skirt, tail, ear or ribbon was found that lacks a chain.".into());
    }
    heading.extend(unlisted_colliders(proposed, own.colliders.len()));
    if survey.body.is_none() && !own.nodes.is_empty() {
        let paragraph = "The model is no humanoid, so chains go mostly by names, and limits keep them off the body. \
                         Only a bone that carries both a chain and mesh gets a collider.";
        heading.push(paragraph.into());
    }

    passed_over.sort_by_key(|&(refusal, _)| refusal);
    let name = |&(_, node): &(Refusal, usize)| match &own.nodes[node].name[..] {
        "" => format!("node {node}"),
        name => name.to_owned(),
    };
    for alike in passed_over.chunk_by(|a, b| a.0 == b.0) {
        heading.push(format!("Passed over {}: {}.", alike[0].0.reason(), listed(alike.iter().map(name))));
    }
    heading
}

/// The model's own chains stay as they are, so they do not list the colliders from `first` on.
fn unlisted_colliders(proposed: &Description, first: usize) -> Option<String> {
    let mut is_listed = vec![false; proposed.colliders.len()];
    let lists = proposed.physbones.iter().map(|bone| &bone.colliders);
    let lists = lists.chain(proposed.sheets.iter().map(|sheet| &sheet.colliders));
    lists.flatten().for_each(|&collider| is_listed[collider] = true);
    let unlisted = proposed.colliders.iter().zip(is_listed).skip(first).filter(|(_, is_listed)| !is_listed);
    let names: Vec<&String> = unlisted.map(|(collider, _)| &collider.name).collect();
    (!names.is_empty())
        .then(|| format!("These colliders do nothing until a chain lists them in `colliders`: {}.", listed(names)))
}
