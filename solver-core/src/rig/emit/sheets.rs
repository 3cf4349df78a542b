//! Writes each sheet's grid, once its strands have their cells.

use tassel_model::build;
use tassel_model::description::Description;

use super::operations::Operations;
use crate::layout::{LANES, Lanes, NONE, SheetSettings, Span};
use crate::rig::anatomy::{Anatomy, SheetGrid};
use crate::rig::program::Program;
use crate::rig::schedule::Block;
use crate::rig::sheet_tables::{SheetOp, SheetRow};

/// A strand that one thigh carries and the other pushes is far from rest, and would crack like a whip at a higher pace.
const SPLIT_PACE: f32 = 18.0;
const UNLIMITED_PACE: f32 = 1e18;

pub fn add_sheets(
    program: &mut Program,
    description: &Description,
    anatomy: &Anatomy,
    blocks: &[Block],
    operations: &Operations,
) {
    let mut end = 0;
    for block in blocks {
        end += block.rows;
        let Some(index) = block.sheet else { continue };
        build::assert_full();
        let sheet = &description.sheets[index];
        let grid = &anatomy.sheets.list[index];
        let operations = &operations.of_sheet[index];
        let settings = SheetSettings {
            strands: grid.strands.len() as u32,
            closed: grid.closed.into(),
            anchor: operations.center.unwrap_or(NONE),
            facing: grid.facing,
            link: sheet.link,
            taut: 1.0 + sheet.slack,
            thickness: sheet.thickness,
            friction: sheet.friction,
            pace: if grid.is_split { SPLIT_PACE } else { UNLIMITED_PACE },
        };
        let firsts = (0..grid.strands.len()).step_by(LANES);
        let places = (0..grid.depths()).flat_map(|depth| firsts.clone().map(move |first| (first, depth)));
        let grid = places.map(|(first, depth)| sheet_row(program, grid, first, depth)).collect();
        let rows = Span::new(end - block.rows, end);
        program.sheets.push(SheetOp { settings, rows, colliders: operations.colliders.clone(), grid });
    }
}

/// For the column that starts at strand `first`.
fn sheet_row(program: &Program, grid: &SheetGrid, first: usize, depth: usize) -> SheetRow {
    let mut row = SheetRow { row: NONE, panels: 0, width: Lanes::default() };
    for (lane, strand) in (first..grid.strands.len()).take(LANES).enumerate() {
        if let Some(&node) = grid.strands[strand].get(depth) {
            row.row = program.cell_of_node[node] / LANES as u32;
        }
        row.panels |= u32::from(grid.panel(strand, depth).is_some()) << lane;
        row.width.0[lane] = grid.rest_width(strand, depth) as f32;
    }
    row
}
