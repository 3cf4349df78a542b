//! Indices: a list of triangles, which refer to the edges and vertices of recent ones, or any other sequence.

use std::collections::VecDeque;

use super::stream::{Decoded, Stream, UNKNOWN_HEADER, unzigzag};

/// How many edges and vertices are remembered.
const RECENT: usize = 16;
/// In a triangle's code, a vertex whose index follows in the data.
const EXPLICIT: u8 = 15;

/// `count` indices, of `size` bytes each.
pub(super) fn sequence(compressed: &[u8], count: usize, size: usize) -> Decoded<Vec<u8>> {
    let mut stream = Stream(compressed);
    if stream.byte()? != 0xD1 {
        return Err(UNKNOWN_HEADER);
    }
    stream.take_last(4)?;
    let mut baselines = [0_u32; 2];
    let mut bytes = Vec::new();
    for _ in 0..count {
        let code = stream.varint()?;
        let baseline = &mut baselines[(code & 1) as usize];
        *baseline = baseline.wrapping_add(unzigzag(code >> 1));
        bytes.extend_from_slice(&baseline.to_le_bytes()[..size]);
    }
    stream.finish()?;
    Ok(bytes)
}

/// `count` indices, of `size` bytes each.
pub(super) fn triangles(compressed: &[u8], count: usize, size: usize) -> Decoded<Vec<u8>> {
    let mut data = Stream(compressed);
    if data.byte()? != 0xE1 {
        return Err(UNKNOWN_HEADER);
    }
    let table = data.take_last(16)?;
    let codes = data.take(count / 3)?;
    let mut decoder = Triangles { data, next: 0, last: 0, edges: Recent::default(), vertices: Recent::default() };
    let mut bytes = Vec::new();
    for &code in codes {
        let corners = match (code >> 4, code & 15) {
            (edge @ ..15, vertex) => decoder.on_edge(edge, vertex)?,
            (_, entry @ ..14) => decoder.apart(0, table[usize::from(entry)])?,
            (_, kind) => {
                let others = decoder.data.byte()?;
                // This joins lists that each count from zero.
                if others == 0 {
                    decoder.next = 0;
                }
                decoder.apart(if kind == 14 { 0 } else { EXPLICIT }, others)?
            }
        };
        corners.iter().for_each(|corner| bytes.extend_from_slice(&corner.to_le_bytes()[..size]));
    }
    decoder.data.finish()?;
    Ok(bytes)
}

/// The newest is first.
#[derive(Default)]
struct Recent<T>(VecDeque<T>);

impl<T: Copy> Recent<T> {
    fn push(&mut self, item: T) {
        self.0.truncate(RECENT - 1);
        self.0.push_front(item);
    }

    fn get(&self, age: u8) -> Decoded<T> {
        self.0.get(age.into()).copied().ok_or("a triangle refers to one before the first")
    }
}

struct Triangles<'a> {
    data: Stream<'a>,
    /// The first index that has not come up in order.
    next: u32,
    /// The last index that came up out of order.
    last: u32,
    edges: Recent<[u32; 2]>,
    vertices: Recent<u32>,
}

impl Triangles<'_> {
    /// A triangle that shares a recent edge.
    fn on_edge(&mut self, edge: u8, vertex: u8) -> Decoded<[u32; 3]> {
        let [a, b] = self.edges.get(edge)?;
        let c = match vertex {
            0 => self.in_order(),
            1..=12 => self.vertices.get(vertex)?,
            13 => self.step(u32::MAX),
            14 => self.step(1),
            _ => self.explicit()?,
        };
        if !(1..=12).contains(&vertex) {
            self.vertices.push(c);
        }
        self.edges.push([c, b]);
        self.edges.push([a, c]);
        Ok([a, b, c])
    }

    /// A triangle that shares none. `others` has the codes of its second and third vertices.
    fn apart(&mut self, first: u8, others: u8) -> Decoded<[u32; 3]> {
        let codes = [first, others >> 4, others & 15];
        let mut corners = [0; 3];
        for (corner, code) in corners.iter_mut().zip(codes) {
            *corner = match code {
                0 => self.in_order(),
                EXPLICIT => self.explicit()?,
                _ => self.vertices.get(code - 1)?,
            };
        }
        for (corner, code) in corners.into_iter().zip(codes) {
            if matches!(code, 0 | EXPLICIT) {
                self.vertices.push(corner);
            }
        }
        let [a, b, c] = corners;
        [[b, a], [c, b], [a, c]].into_iter().for_each(|edge| self.edges.push(edge));
        Ok(corners)
    }

    fn in_order(&mut self) -> u32 {
        let index = self.next;
        self.next = index.wrapping_add(1);
        index
    }

    fn explicit(&mut self) -> Decoded<u32> {
        let delta = unzigzag(self.data.varint()?);
        Ok(self.step(delta))
    }

    fn step(&mut self, delta: u32) -> u32 {
        self.last = self.last.wrapping_add(delta);
        self.last
    }
}
