//! A sheet in a program.
//!
//! Its strands lie side by side in the lanes, sixteen to a *column*, and each column has a run of rows. So any pass
//! but a tick walks those rows as it does others. A tick goes through all columns at one depth before the next depth.

use std::slice::Chunks;

use crate::layout::{LANES, Lanes, SheetSettings, Span};

#[derive(Clone, Debug)]
pub struct SheetOp {
    pub settings: SheetSettings,
    /// Its task's rows.
    pub rows: Span,
    /// The collider operations that it keeps inside.
    pub colliders: Vec<u32>,
    /// Depth by depth, one for each column.
    pub grid: Vec<SheetRow>,
}

/// One column at one depth. Each strand owns the *panel* between itself and the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct SheetRow {
    /// The program's row, or `NONE` if all of these strands have ended.
    pub row: u32,
    /// The lanes that have a panel.
    pub panels: u32,
    /// The distance between each panel's tails, at rest.
    pub width: Lanes,
}

impl SheetOp {
    #[inline(always)]
    pub fn columns(&self) -> usize {
        (self.settings.strands as usize).div_ceil(LANES)
    }

    /// The rows at each depth.
    #[inline(always)]
    pub fn depths(&self) -> Chunks<'_, SheetRow> {
        self.grid.chunks(self.columns())
    }
}
