// Keeps neighbouring strands from parting.

// How far a strand's tail moves towards the next one's, which moves back as far.
fn pull(strand: StrandRef) -> vec3<f32> {
    let sheet = read_SheetStep(strand.step).settings;
    let cell = sheet_cell(strand);
    let own = load_SheetStrand(strand_at(strand.index));
    let next = load_SheetStrand(strand_at(strand_after(strand, 1).index));
    let apart = (next.head + next.bone) - (own.head + own.bone);
    let taut_width = cell.width * own.size * sheet.taut;
    let pulls = cell.has_panel != 0u && own.length > 0.0 && next.length > 0.0 && length(apart) > taut_width;
    return select(vec3(0.0), apart * ((1.0 - taut_width / length(apart)) * LINK_SHARE * sheet.link), pulls);
}
