//! The joints' results, laid out as three.js's objects keep them, so that JavaScript copies them in one go.

use std::cell::Cell;

use glam::{Vec3, Vec4, Vec4Swizzles, vec4};
use tassel::Transform;

use crate::room::{Room, room_for};

/// A quaternion, and then a matrix by columns.
type Record = [Vec4; 5];

thread_local! {
    static ROOM: Cell<Room<Record>> = const { Cell::new(&[]) };
}

#[derive(Default)]
pub struct Bones {
    /// For each node that swings, its record.
    records: Vec<u16>,
    room: Room<Record>,
}

impl Bones {
    /// `order` has the node of each record.
    pub fn new(nodes: usize, order: &[usize]) -> Self {
        let mut records = vec![0; nodes];
        (0..=u16::MAX).zip(order).for_each(|(record, &node)| records[node] = record);
        Self { records, room: room_for(&ROOM, order.len()) }
    }

    pub fn address(&self) -> usize {
        self.room.as_ptr().addr()
    }

    #[inline(always)]
    pub fn write(&self, node: usize, local: Transform) {
        let q = Vec4::from(local.rotation);
        let twice = q + q;
        // Each entry of a rotation's matrix is the identity's, plus or minus twice each of two products.
        let x = Vec4::X
            + q.yxxw() * twice.yyzw() * vec4(-1., 1., 1., 0.)
            + q.zwww() * twice.zzyw() * vec4(-1., 1., -1., 0.);
        let y = Vec4::Y
            + q.xxyw() * twice.yxzw() * vec4(1., -1., 1., 0.)
            + q.wzww() * twice.zzxw() * vec4(-1., -1., 1., 0.);
        let z = Vec4::Z
            + q.xyxw() * twice.zzxw() * vec4(1., 1., -1., 0.)
            + q.wwyw() * twice.yxyw() * vec4(1., -1., -1., 0.);
        let [width, height, depth] = local.scale;
        let record = [q, x * width, y * height, z * depth, Vec3::from(local.translation).extend(1.0)];
        self.room[usize::from(self.records[node])].set(record);
    }
}
