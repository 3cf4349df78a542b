//! Records to and from quads.
//!
//! A plain record is padded to whole quads. A row, which the CPU keeps field by field, is cut into each lane's record,
//! and those are interleaved quad by quad, so that sixteen invocations load 256 bytes in a run.

use bytemuck::{NoUninit, Pod, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use tassel_core::layout::{LANES, Lanes};

pub type Quad = [u32; 4];

/// A device's cache line.
pub const LINE_QUADS: usize = 8;

/// The quads of so many plain records.
pub const fn quads<T>(count: usize) -> usize {
    size_of::<T>().div_ceil(size_of::<Quad>()) * count
}

/// The quads of so many rows.
pub const fn row_quads<T>(rows: usize) -> usize {
    size_of::<T>().div_ceil(4 * size_of::<Lanes>()) * LANES * rows
}

#[inline(always)]
pub fn push_record<T: NoUninit>(out: &mut Vec<Quad>, record: &T) {
    push_words(out, cast_slice(std::slice::from_ref(record)));
}

/// Pads only the last of them.
#[inline(always)]
pub fn push_words(out: &mut Vec<Quad>, words: &[u32]) {
    let (whole, rest) = words.as_chunks();
    out.extend_from_slice(whole);
    if !rest.is_empty() {
        out.push(std::array::from_fn(|word| rest.get(word).copied().unwrap_or(0)));
    }
}

pub fn quads_of_words(words: &[u32]) -> Vec<Quad> {
    let mut out = Vec::new();
    push_words(&mut out, words);
    out
}

pub fn quads_of_records<T: NoUninit>(records: &[T]) -> Vec<Quad> {
    let mut out = vec![Quad::default(); quads::<T>(records.len())];
    for (place, record) in out.chunks_mut(quads::<T>(1)).zip(records) {
        cast_slice_mut(place)[..size_of::<T>()].copy_from_slice(bytes_of(record));
    }
    out
}

pub fn quads_of_rows<T: Pod>(rows: &[T]) -> Vec<Quad> {
    let mut out = vec![Quad::default(); row_quads::<T>(rows.len())];
    for (place, row) in out.chunks_mut(row_quads::<T>(1)).zip(rows) {
        for (word, lanes) in cast_slice::<_, [u32; LANES]>(bytes_of(row)).iter().enumerate() {
            place[word / 4 * LANES..].iter_mut().zip(lanes).for_each(|(quad, &value)| quad[word % 4] = value);
        }
    }
    out
}

/// Interleaves a plain record for each cell, as the lanes of rows are.
pub fn quads_of_cells<T: NoUninit>(cells: &[T]) -> Vec<Quad> {
    let size = quads::<T>(1);
    let plain = quads_of_records(cells);
    let rows = plain.chunks(size * LANES);
    rows.flat_map(|row| (0..row.len()).map(move |at| row[at % LANES * size + at / LANES])).collect()
}

pub fn read_records<T: Pod>(source: &[Quad], records: &mut [T]) {
    for (place, record) in source.chunks(quads::<T>(1)).zip(records) {
        bytes_of_mut(record).copy_from_slice(&cast_slice(place)[..size_of::<T>()]);
    }
}

pub fn read_rows<T: Pod>(source: &[Quad], rows: &mut [T]) {
    for (place, row) in source.chunks(row_quads::<T>(1)).zip(rows) {
        for (word, lanes) in cast_slice_mut::<_, [u32; LANES]>(bytes_of_mut(row)).iter_mut().enumerate() {
            *lanes = std::array::from_fn(|lane| place[word / 4 * LANES + lane][word % 4]);
        }
    }
}

#[cfg(test)]
mod tests {
    use tassel_core::layout::RowState;

    use super::*;

    #[test]
    fn a_lanes_record_lies_a_row_of_quads_apart_and_comes_back_whole() {
        let mut rows = [RowState::default(); 2];
        cast_slice_mut::<_, u32>(&mut rows).iter_mut().zip(1..).for_each(|(word, number)| *word = number);
        let laid_out = quads_of_rows(&rows);
        let [x, y, z] = rows[1].velocity.map(|lanes| lanes.0[5].to_bits());
        let first = row_quads::<RowState>(1) + 5;
        assert_eq!((laid_out[first][3], &laid_out[first + LANES][..2]), (x, &[y, z][..]));
        let mut read = [RowState::default(); 2];
        read_rows(&laid_out, &mut read);
        assert_eq!(read, rows);
    }
}
