//! The placement, and the nodes that every step takes in, in rows that JavaScript copies here in one go.

use std::cell::Cell;

use tassel::{Input, Result};

use crate::room::{Room, room_for};
use crate::rows::{self, TransformRow};

thread_local! {
    static ROOM: Cell<Room<TransformRow<f64>>> = const { Cell::new(&[]) };
}

#[derive(Default)]
pub struct Body {
    /// The node of each row after the placement's. The root's number, 0, stands for none.
    nodes: Vec<usize>,
    room: Room<TransformRow<f64>>,
}

impl Body {
    pub fn new(nodes: Vec<usize>) -> Self {
        Self { room: room_for(&ROOM, 1 + nodes.len()), nodes }
    }

    pub fn address(&self) -> usize {
        self.room.as_ptr().addr()
    }

    /// The placement's, along its largest axis.
    pub fn scale(&self) -> f32 {
        let [.., x, y, z] = self.room[0].get();
        x.abs().max(y.abs()).max(z.abs()) as f32
    }

    pub fn give_to(&self, mut input: Input) -> Result<()> {
        let mut pose = input.pose_mut();
        for (&node, row) in self.nodes.iter().zip(&self.room[1..]) {
            if node != 0 {
                let (wide, mut narrow) = (row.get(), TransformRow::default());
                narrow.iter_mut().zip(&wide).for_each(|(narrow, &wide)| *narrow = wide as f32);
                pose[node] = rows::transform(&narrow);
            }
        }
        input.set_placement(rows::placement(&self.room[0].get()))
    }
}
