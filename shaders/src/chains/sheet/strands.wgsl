// Where a sheet's strands and panels are. They lie in the state, since a sheet may have any number of them.

const STRAND_QUADS = SheetStrand_quads + SheetPanel_quads + ModelTransform_quads;

// One strand, in the `SheetStep` at `step`. That is `NONE` for a joint that is not ticked as a part of a sheet.
struct StrandRef {
    step: u32,
    index: u32,
}

fn is_in_sheet(strand: StrandRef) -> bool {
    return SHEETS && strand.step != NONE;
}

fn sheet_cell(strand: StrandRef) -> SheetCell {
    return read_SheetCell(my_tasks() + read_SheetStep(strand.step).cells + strand.index * SheetCell_quads);
}

// The strand so many `places` farther round the ring.
fn strand_after(strand: StrandRef, places: i32) -> StrandRef {
    let count = read_SheetStep(strand.step).settings.strands;
    return StrandRef(strand.step, u32(i32(strand.index + count) + places) % count);
}

fn strand_at(index: u32) -> u32 {
    return my_strands() + index * STRAND_QUADS;
}

fn panel_at(index: u32) -> u32 {
    return strand_at(index) + SheetStrand_quads;
}

// That of its last joint that has been committed.
fn strand_transform_at(index: u32) -> u32 {
    return panel_at(index) + SheetPanel_quads;
}

fn calm_at(cell: u32) -> u32 {
    return in_rows(my_calms(), RowCalm_quads, cell);
}

// Leaves only a head, for the next depth.
fn end_strand(index: u32, tip: vec3<f32>) {
    let size = load_SheetStrand(strand_at(index)).size;
    store_SheetStrand(strand_at(index), SheetStrand(tip, 0.0, vec3(0.0), 0.0, vec3(0.0), 0u, size));
}

fn anchor_motion(sheet: SheetSettings) -> Affine {
    return shared_Affine(my_shared_motions() + sheet.anchor * Affine_quads);
}
