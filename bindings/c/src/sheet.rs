//! Sheets: skirts, coats and capes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::{Description, FoundSheet, Sheet, SheetReport, find_sheet_colliders, find_sheets};

use crate::description::{TasselDescription, indices};
use crate::mirror::{Mirror, item, mirror, read, write};
use crate::pointers::{Buffer, give_index, need, text};
use crate::rig::TasselRig;
use crate::status::{Result, TasselStatus, guard};

/// A row of strands that acts as one surface, without its lists of strands and colliders.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselSheet {
    /// The struct's sizeof.
    pub size: u32,
    /// Whether the last strand joins the first, as in a skirt. A cape is open. Default 1.
    pub closed: u32,
    /// How hard neighbours pull together once they are taut, from 0 to 1. Default 0.5.
    pub link: f32,
    /// How much farther apart than at rest neighbours may be before that, as a share. Default 0.1.
    pub slack: f32,
    /// How far it stays from its colliders, unless a joint's own radius is more. Default 0.03.
    pub thickness: f32,
    /// How much of its sliding a tail loses when it is touched, from 0 to 1. Default 0.5.
    pub friction: f32,
}

mirror!(TasselSheet => Sheet { closed, link, slack, thickness, friction });

fn sheet_of(rig: Option<&TasselRig>, sheet: u32) -> Result<&Sheet> {
    item("sheet", &need!(rig).rig.description().sheets, sheet)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_sheet_default(out: *mut TasselSheet, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(Sheet::default())) }
}

/// Adds a sheet that keeps these spheres and capsules inside. `strands` are the first node of each of its strands, in
/// their order along the waist. Its name is for messages, and may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_sheet(
    description: Option<&mut TasselDescription>,
    sheet: *const TasselSheet,
    name: *const c_char,
    strands: *const u32,
    strand_count: usize,
    colliders: *const u32,
    collider_count: usize,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let mut sheet = unsafe { read(sheet, Sheet::default()) }?;
        // SAFETY: the caller keeps the header's rules for pointers.
        sheet.name = unsafe { text(name, "name") }?.to_owned();
        // SAFETY: the caller keeps the header's rules for pointers.
        sheet.strands = unsafe { indices(strands, strand_count, "strands") }?;
        // SAFETY: the caller keeps the header's rules for pointers.
        sheet.colliders = unsafe { indices(colliders, collider_count, "colliders") }?;
        let sheets = &mut need!(description).description.sheets;
        sheets.push(sheet);
        give_index(index, sheets)
    })
}

/// Makes a sheet of each skirt, coat and cape among the chains, and adds leg colliders where there are none. `added`,
/// unless null, gets how many it made. They come after the sheets that were there, whose strands it leaves alone.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_find_sheets(
    description: Option<&mut TasselDescription>,
    added: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        let TasselDescription { description, sheet_report, .. } = need!(description);
        let report = find_sheets(description);
        added.map(|added| added.write(Mirror::of(&report.found.len())));
        *sheet_report = report_text(description, &report);
        Ok(())
    })
}

/// Replaces a sheet's colliders with those that lie inside it at rest, and adds leg colliders where there are none.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_find_sheet_colliders(
    description: Option<&mut TasselDescription>,
    sheet: u32,
) -> TasselStatus {
    guard(|| {
        let TasselDescription { description, sheet_report, .. } = need!(description);
        let found = find_sheet_colliders(description, sheet as usize)?;
        *sheet_report = found_text(description, &found);
        Ok(())
    })
}

/// Gets what the last of those two calls did and why, one thing on each line. It is for people, and may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_sheet_report(
    description: Option<&TasselDescription>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { Buffer::new(buffer, capacity, count) }?.finish_text(&need!(description).sheet_report))
}

fn report_text(description: &Description, report: &SheetReport) -> String {
    let found = report.found.iter().map(|found| found_text(description, found));
    let passed_over =
        report.passed_over.iter().map(|group| format!("no sheet at nodes {:?}: {}\n", group.strands, group.reason));
    found.chain(passed_over).chain(report.notes.iter().map(|note| format!("{note}\n"))).collect()
}

fn found_text(description: &Description, found: &FoundSheet) -> String {
    let name = &description.sheets[found.sheet].name;
    let added = found.added_colliders.iter().map(|collider| format!("collider {collider} was added for it"));
    let lines = std::iter::once(found.reason.clone()).chain(added).chain(found.notes.iter().cloned());
    lines.map(|line| format!("sheet {} {name:?}: {line}\n", found.sheet)).collect()
}

/// Gets one of a rig's sheets. `TasselRigInfo` counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_sheet(
    rig: Option<&TasselRig>,
    sheet: u32,
    out: *mut TasselSheet,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || sheet_of(rig, sheet).cloned()) }
}

/// Gets a sheet's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_sheet_name(
    rig: Option<&TasselRig>,
    sheet: u32,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { Buffer::new(buffer, capacity, count) }?.finish_text(&sheet_of(rig, sheet)?.name))
}

/// Gets the first node of each of a sheet's strands, in their order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_sheet_strands(
    rig: Option<&TasselRig>,
    sheet: u32,
    buffer: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.finish(sheet_of(rig, sheet)?.strands.iter().map(Mirror::of))
    })
}

/// Gets the colliders that a sheet keeps inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_rig_sheet_colliders(
    rig: Option<&TasselRig>,
    sheet: u32,
    buffer: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.finish(sheet_of(rig, sheet)?.colliders.iter().map(Mirror::of))
    })
}
