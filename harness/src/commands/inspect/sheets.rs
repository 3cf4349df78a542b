//! A rig's sheets, and why its other strands are in none.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use tassel::description::{Description, Sheet, SheetReport, find_sheets};

use crate::output::{counted, heading, printable, quoted};

/// The most names that the text gives for strands that were passed over.
const MAX_LISTED: usize = 6;

#[derive(Serialize)]
pub struct Sheets<'a> {
    sheets: Vec<SheetEntry<'a>>,
    sheet_search: Search<'a>,
}

#[derive(Serialize)]
struct SheetEntry<'a> {
    name: &'a str,
    closed: bool,
    strands: Vec<Strand<'a>>,
    colliders: Vec<Inside<'a>>,
    reason: &'a str,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Strand<'a> {
    node: usize,
    name: &'a str,
}

#[derive(Serialize)]
struct Inside<'a> {
    index: usize,
    name: &'a str,
    /// The name of the node that carries it.
    on: &'a str,
    added: bool,
}

#[derive(Serialize)]
struct Search<'a> {
    /// How many more sheets `find_sheets` would make.
    would_find: usize,
    passed_over: Vec<Group<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Group<'a> {
    strands: Vec<Strand<'a>>,
    reason: &'a str,
}

impl<'a> Sheets<'a> {
    /// `report` is the setup's.
    pub fn new(description: &'a Description, report: &'a SheetReport) -> Self {
        let strands = |nodes: &[usize]| -> Vec<Strand> {
            nodes.iter().map(|&node| Strand { node, name: &description.nodes[node].name }).collect()
        };
        let inside = |&index: &usize| {
            let collider = &description.colliders[index];
            let added = report.found.iter().any(|found| found.added_colliders.contains(&index));
            Inside { index, name: &collider.name, on: &description.nodes[collider.node].name, added }
        };
        let entry = |(index, sheet): (usize, &'a Sheet)| {
            let found = report.found.iter().find(|found| found.sheet == index);
            SheetEntry {
                name: &sheet.name,
                closed: sheet.closed,
                strands: strands(&sheet.strands),
                colliders: sheet.colliders.iter().map(inside).collect(),
                reason: found.map_or("its strands and colliders are set by hand", |found| &found.reason),
                notes: found.map_or(&[], |found| &found.notes),
            }
        };
        let groups = report.passed_over.iter();
        let sheet_search = Search {
            would_find: find_sheets(&mut description.clone()).found.len(),
            passed_over: groups
                .map(|group| Group { strands: strands(&group.strands), reason: &group.reason })
                .collect(),
            notes: &report.notes,
        };
        Self { sheets: description.sheets.iter().enumerate().map(entry).collect(), sheet_search }
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        heading(out, "Sheets", self.sheets.len())?;
        for (index, sheet) in self.sheets.iter().enumerate() {
            sheet.write(out, index)?;
        }
        let Search { would_find, passed_over, notes } = &self.sheet_search;
        for Group { strands, reason } in passed_over {
            let listed = &strands[..strands.len().min(MAX_LISTED)];
            let more = match strands.len() - listed.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            writeln!(out, "  passed over as {reason}: {}{more}", names(listed))?;
        }
        notes.iter().try_for_each(|note| writeln!(out, "  {}", printable(note)))?;
        if *would_find > 0 {
            let sheets = counted(*would_find, "sheet");
            writeln!(out, "  `find_sheets = true` in a setup file would make {sheets} of its skirts, coats and capes")?;
        }
        Ok(())
    }
}

impl SheetEntry<'_> {
    fn write(&self, out: &mut impl Write, index: usize) -> Result<()> {
        let name = if self.name.is_empty() { String::new() } else { format!("{}, ", quoted(self.name)) };
        writeln!(out, "  {index:>3}  {name}{}: {}", if self.closed { "closed" } else { "open" }, self.reason)?;
        writeln!(out, "       strands: {}", names(&self.strands))?;
        for Inside { index, name, on, added } in &self.colliders {
            let name = if name.is_empty() { String::new() } else { format!(" {}", quoted(name)) };
            let added = if *added { ", added since none that fits covered the leg" } else { "" };
            writeln!(out, "       inside: collider {index}{name} on {}{added}", quoted(on))?;
        }
        Ok(self.notes.iter().try_for_each(|note| writeln!(out, "       {}", printable(note)))?)
    }
}

fn names(strands: &[Strand]) -> String {
    let name = |strand: &Strand| match strand.name {
        "" => format!("node {}", strand.node),
        name => quoted(name),
    };
    strands.iter().map(name).collect::<Vec<_>>().join(", ")
}
