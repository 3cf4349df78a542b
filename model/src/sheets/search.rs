//! The two calls: for all sheets, and for the colliders of one.

use super::bands::{Candidate, bands, candidates};
use super::drape::Drape;
use super::layers::layers;
use super::polar::place;
use super::report::{FoundSheet, PassedOver, Refusal, SheetReport};
use super::rows::{Garment, Row, rows};
use super::strands::{Forest, Strand};
use super::survey::Survey;
use super::{inside, legs};
use crate::check::{item, label, node_name};
use crate::description::{Description, MAX_SHEETS, Sheet};
use crate::error::{Result, invalid};
use crate::message::fold;

/// The most panels in a rig, counting those that short strands and part-filled rows leave empty.
pub const MAX_PANELS: usize = 1 << 17;
/// The lanes of a compiled row.
const ROW_WIDTH: usize = 16;
/// A wearer smaller than this share of the standard body gets a sheet that is thinner in proportion.
const SMALL_WEARER: f64 = 0.6;

const NO_BODY: &str = "the bone map has no legs, so a sheet must be a ring round leg colliders or be named as cloth, \
                       and no colliders are added";

/// Makes a [`Sheet`] of each skirt, coat and cape among the chains, and says what it did.
///
/// It goes by where the strands hang on the humanoid at rest. Names only settle doubtful cases. Each sheet gets its
/// colliders as from [`find_sheet_colliders`]. The strands of existing sheets are left alone, so a second call adds
/// nothing. So is a damaged description, whose fault is then the report's note.
pub fn find_sheets(description: &mut Description) -> SheetReport {
    let mut report = SheetReport::default();
    let survey = match Survey::new(description) {
        Ok(survey) => survey,
        Err(error) => return SheetReport { notes: vec![format!("no search was made: {error}")], ..report },
    };
    let mut refused = Vec::new();
    let candidates = candidates(description, &survey, &mut refused);
    if survey.body.is_none() && !candidates.is_empty() {
        report.notes.push(NO_BODY.into());
    }
    // What is left can group in a new way. Going on until it does not is what leaves nothing for a second call.
    let taken = loop {
        let taken = taken(description, &survey);
        let free = candidates.iter().filter(|candidate| !taken[candidate.strand.first()]);
        let (garments, others) = judge(description, &survey, free);
        if garments.is_empty() {
            refused.extend(others);
            break taken;
        }
        report.found.extend(garments.iter().map(|(garment, row)| add(description, &survey, *garment, row)));
    };
    refused.retain(|&(_, node)| !taken[node]);
    refused.sort_unstable();
    let passed_over = |group: &[(Refusal, usize)]| PassedOver {
        strands: group.iter().map(|&(_, node)| node).collect(),
        reason: group[0].0.reason().into(),
    };
    report.passed_over = refused.chunk_by(|a, b| a.0 == b.0).map(passed_over).collect();
    report
}

/// Replaces the colliders of the description's sheet `sheet` with those that lie inside it at rest.
///
/// They are the spheres and capsules on the legs and the trunk that it can meet, whether or not its chains list them.
/// One that sticks far through it is left out. A thigh or shin that it can meet, and that they do not cover, gets a new
/// tapered capsule, which fits within the sheet with its thickness to spare.
///
/// # Errors
/// If there is no such sheet, if no chain swings one of its strands, or if the description is damaged.
pub fn find_sheet_colliders(description: &mut Description, sheet: usize) -> Result<FoundSheet> {
    let entry = item("sheet", &description.sheets, sheet)?;
    let survey = Survey::new(description)?;
    let forest = Forest::new(&survey.tree, &survey.joints);
    let strand = |&node: &usize| {
        survey.joints.firsts[node].and_then(|first| forest.strand_from(first)).ok_or_else(|| {
            let cause = format!("no chain swings {}, nor any node below it", node_name(description, node));
            invalid(label("sheet", sheet, &entry.name), cause)
        })
    };
    let strands = entry.strands.iter().map(strand).collect::<Result<Vec<_>>>()?;
    Ok(fit(description, &survey, sheet, &strands, "its strands are set by hand".into()))
}

/// For each node, whether it lies above or below a strand of a sheet. No new strand may start there.
fn taken(description: &Description, survey: &Survey) -> Vec<bool> {
    let tree = &survey.tree;
    let mut below = vec![false; description.nodes.len()];
    description.sheets.iter().flat_map(|sheet| &sheet.strands).for_each(|&node| below[node] = true);
    let mut above = below.clone();
    for &node in &tree.order {
        below[node] |= tree.parents[node].is_some_and(|parent| below[parent]);
    }
    for &node in tree.order.iter().rev() {
        if let Some(parent) = tree.parents[node] {
            above[parent] |= above[node];
        }
    }
    below.iter().zip(above).map(|(below, above)| below | above).collect()
}

type Verdicts<'a> = (Vec<(Garment, Row<'a>)>, Vec<(Refusal, usize)>);

/// The rows that are garments, as many as there is room for, and the first nodes of the other strands.
fn judge<'a>(description: &Description, survey: &Survey, free: impl Iterator<Item = &'a Candidate>) -> Verdicts<'a> {
    let mut garments = Vec::new();
    let mut refused = Vec::new();
    let mut refuse = |refusal: Refusal, row: &Row| {
        refused.extend(row.strands.iter().map(|strand| (refusal, strand.candidate.strand.first())));
    };
    for band in bands(survey, free) {
        for row in layers(&place(&band), &band.axis).iter().flat_map(|layer| rows(layer, band.axis)) {
            match row.judge(description, survey) {
                Ok(garment) => {
                    let girth = row.mean(|strand| row.axis.radius(strand.candidate.strand.at(0.1 * row.axis.size)));
                    garments.push((garment, girth, row));
                }
                Err(refusal) => refuse(refusal, &row),
            }
        }
    }
    // Inner layers come first, so that the legs made for them fit the outer ones too.
    garments.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut spent: usize = description.sheets.iter().map(|sheet| most_panels(survey, &sheet.strands)).sum();
    let mut kept = Vec::new();
    for (garment, _, row) in garments {
        let firsts: Vec<usize> = row.strands.iter().map(|strand| strand.candidate.strand.first()).collect();
        let panels = most_panels(survey, &firsts);
        if description.sheets.len() + kept.len() < MAX_SHEETS && spent + panels <= MAX_PANELS {
            spent += panels;
            kept.push((garment, row));
        } else {
            refuse(Refusal::TooMany, &row);
        }
    }
    (kept, refused)
}

/// At least as many as the compiler counts for a sheet of these strands: full rows, down to the deepest strand's tip.
fn most_panels(survey: &Survey, strands: &[usize]) -> usize {
    let depth = strands.iter().map(|&node| survey.tree.heights[node]).max().unwrap_or(0);
    depth * strands.len().next_multiple_of(ROW_WIDTH)
}

fn add(description: &mut Description, survey: &Survey, garment: Garment, row: &Row) -> FoundSheet {
    let strands: Vec<Strand> = row.strands.iter().map(|strand| strand.candidate.strand.clone()).collect();
    let count = strands.len();
    let way = if row.closed { "all the way".into() } else { format!("{:.0}° of the way", row.span()) };
    let (name, reason) = match garment {
        Garment::Skirt if row.closed => ("skirt", format!("{count} strands hang side by side, {way} round the legs")),
        Garment::Skirt => ("coat", format!("{count} strands hang side by side, {way} round the legs")),
        Garment::Cape => ("cape", format!("{count} strands hang side by side, {way} round the shoulders")),
        Garment::Ring => ("skirt", format!("{count} strands hang in a ring round what could be legs")),
        Garment::Named => ("cloth", format!("{count} strands hang side by side, and are named as cloth")),
    };
    let mut sheet = Sheet { name: name.into(), closed: row.closed, ..Sheet::closed(strands.iter().map(Strand::first)) };
    sheet.thickness *= (row.axis.size / SMALL_WEARER).min(1.0) as f32;
    description.sheets.push(sheet);
    let mut found = fit(description, survey, description.sheets.len() - 1, &strands, reason);
    found.notes.extend(thin_to_fit(description, survey, found.sheet, &strands));
    found
}

/// A sheet that is nearer to its colliders than its thickness would stand out from how it was modelled. This makes such
/// a one thinner, and says so.
fn thin_to_fit(description: &mut Description, survey: &Survey, sheet: usize, strands: &[Strand]) -> Option<String> {
    /// A sheet keeps this share of its thickness, however tight it is.
    const THINNEST: f32 = 1.0 / 3.0;
    /// One that has room for this share keeps all.
    const ROOMY: f32 = 0.9;

    let entry = &description.sheets[sheet];
    let drape = Drape::new(description, survey, entry, strands);
    let room = inside::clearance(description, survey, &drape, &entry.colliders) as f32;
    let thickness = &mut description.sheets[sheet].thickness;
    (room < ROOMY * *thickness).then(|| {
        *thickness = room.max(THINNEST * *thickness);
        format!("it is {:.1} cm thick, since it lies close to its colliders", 100.0 * *thickness)
    })
}

fn fit(description: &mut Description, survey: &Survey, sheet: usize, strands: &[Strand], reason: String) -> FoundSheet {
    let drape = Drape::new(description, survey, &description.sheets[sheet], strands);
    let mut notes = Vec::new();
    let mut colliders = inside::choose(description, survey, &drape, &mut notes);
    let added_colliders = legs::add_missing(description, survey, &drape, &mut colliders, &mut notes);
    if colliders.is_empty() {
        notes.push("no collider lies inside it, so it only holds its strands together".into());
    }
    colliders.sort_unstable();
    description.sheets[sheet].colliders = colliders;
    FoundSheet { sheet, reason, added_colliders, notes: fold(notes) }
}
