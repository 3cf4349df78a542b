//! `[[sheet]]` and `find_sheets`.

use tassel_model::check::{self, LARGEST};
use tassel_model::description::{Description, MAX_SHEET_COLLIDERS, MAX_SHEETS, Shape, Sheet};
use tassel_model::sheets::{Disorder, disorders, find_sheet_colliders, find_sheets, first_strand_fault};

use super::context::Context;
use super::types::Setup;
use super::value::{Table, Value};
use crate::Result;

const KEYS: &[&str] = &["name", "strands", "closed", "colliders", "link", "slack", "thickness", "friction"];

/// Adds the hand-set sheets, and then the found ones. All chains, colliders and humanoid bones must be in.
pub(super) fn read(root: Table, context: &Context, setup: &mut Setup) -> Result<()> {
    let tables = root.sections("sheet")?.into_iter().map(|section| section.table(KEYS)).collect::<Result<Vec<_>>>()?;
    let first = setup.description.sheets.len();
    for &table in &tables {
        if setup.description.sheets.len() >= MAX_SHEETS {
            return Err(table.whole.error(format!("the avatar is over the limit of {MAX_SHEETS} sheets")));
        }
        let sheet = sheet(table, context, &setup.description)?;
        setup.description.sheets.push(sheet);
    }
    check_strands(&tables, first, &setup.description)?;
    warn_of_disorder(&tables, first, setup)?;
    for (index, table) in tables.iter().enumerate().filter(|(_, table)| table.get("colliders").is_none()) {
        let found = find_sheet_colliders(&mut setup.description, first + index);
        setup.sheets.found.push(found.map_err(|error| table.whole.error(error))?);
    }
    if let Some(value) = root.get("find_sheets")
        && value.flag()?
    {
        let mut report = find_sheets(&mut setup.description);
        if setup.description.sheets.is_empty() {
            setup.warnings.push(value.warning("no chains hang as a skirt, a coat or a cape does"));
        }
        report.found.splice(..0, setup.sheets.found.drain(..));
        setup.sheets = report;
    }
    Ok(())
}

fn sheet(table: Table, context: &Context, description: &Description) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    table.set("name", &mut sheet.name, Value::string)?;
    table.set("closed", &mut sheet.closed, Value::flag)?;
    table.set("link", &mut sheet.link, |value| value.within(0.0..=1.0))?;
    table.set("slack", &mut sheet.slack, |value| value.within(0.0..=LARGEST))?;
    table.set("thickness", &mut sheet.thickness, |value| value.within(0.0..=LARGEST))?;
    table.set("friction", &mut sheet.friction, |value| value.within(0.0..=1.0))?;

    // The count is checked first, since each name costs a search.
    let strands = table.require("strands")?;
    let names = strands.list()?;
    sheet.strands = vec![0; names.len()];
    check::sheet(description, &sheet).map_err(|cause| strands.error(cause))?;
    sheet.strands = names.into_iter().map(|name| context.names.node(name)).collect::<Result<_>>()?;

    if let Some(value) = table.get("colliders") {
        sheet.colliders = context.listed_colliders(table, &description.colliders)?;
        sheet.colliders.sort_unstable();
        sheet.colliders.dedup();
        if sheet.colliders.len() > MAX_SHEET_COLLIDERS {
            return Err(value.error(format!("the sheet is over the limit of {MAX_SHEET_COLLIDERS} colliders")));
        }
        for &index in &sheet.colliders {
            let collider = &description.colliders[index];
            if collider.inside || matches!(collider.shape, Shape::Plane { .. }) {
                let name = check::label("collider", index, &collider.name);
                return Err(value.error(format!("{name} must be a sphere or a capsule that keeps bones outside")));
            }
        }
    }
    Ok(sheet)
}

/// `tables` made the description's sheets from `first` on.
fn check_strands(tables: &[Table], first: usize, description: &Description) -> Result<()> {
    let Some(any) = tables.first() else { return Ok(()) };
    let Some(fault) = first_strand_fault(description).map_err(|error| any.whole.error(error))? else { return Ok(()) };
    Err(match fault.sheet.checked_sub(first) {
        Some(index) => tables[index].list("strands")?[fault.strand].error(fault.cause),
        None => any.whole.error(format!("in the model's own sheet {}, {}", fault.sheet, fault.cause)),
    })
}

fn warn_of_disorder(tables: &[Table], first: usize, setup: &mut Setup) -> Result<()> {
    let Some(any) = tables.first() else { return Ok(()) };
    let disorders = disorders(&setup.description).map_err(|error| any.whole.error(error))?;
    for (table, disorder) in tables.iter().zip(&disorders[first..]) {
        let strands = table.require("strands")?;
        setup.warnings.extend(match *disorder {
            Some(Disorder::Crossed(strand)) => Some(
                strands.list()?[strand]
                    .warning("the sheet crosses itself here: list the strands as they lie along the waist"),
            ),
            Some(Disorder::Gapes) if table.get("closed").is_none() => Some(strands.warning(
                "the last strand is joined to the first across a wide gap: set `closed`, to false for a cape",
            )),
            _ => None,
        });
    }
    Ok(())
}
