//! A modifier program, as a list for each lane. The CPU's rows wait for each other, and invocations need not.

use tassel_animation::program::{
    self, ConstraintRow, ConstraintRowKind, ModifierHeader, ModifierProgram, RouteNode, Section, TwistBone, TwistRow,
    header,
};
use tassel_core::layout::{LANES, NONE, Span, has_lane};

use super::blob::{Blob, pose_quad};
use crate::layout::{Constraint, ConstraintKind, ModifierLane, Quad, Twist, TwistedBone};

pub fn restored_quads(program: &ModifierProgram) -> Vec<u32> {
    let words = program.words();
    header::<ModifierHeader>(words).restored.of(words).iter().copied().map(pose_quad).collect()
}

pub fn modifier_quads(program: &ModifierProgram) -> Vec<Quad> {
    let words = program.words();
    let ModifierHeader { early, twists, late, .. } = *header(words);
    let mut blob = Blob::behind::<ModifierLane>(LANES);
    let lanes: [_; LANES] = std::array::from_fn(|lane| {
        let mut writer = LaneWriter { blob: &mut blob, words, lane };
        ModifierLane { early: writer.constraints(early), twists: writer.twists(twists), late: writer.constraints(late) }
    });
    blob.finish(&lanes)
}

struct LaneWriter<'a> {
    blob: &'a mut Blob,
    words: &'a [u32],
    lane: usize,
}

impl LaneWriter<'_> {
    fn own<const N: usize>(&self, fields: &[[f32; program::POSE_LANES]; N]) -> [f32; N] {
        fields.map(|field| field[self.lane])
    }

    fn constraints(&mut self, rows: Section) -> Span {
        let lane = self.lane;
        let rows = rows.of::<ConstraintRow>(self.words).iter().filter(|row| has_lane(row.lanes, lane));
        let list: Vec<_> = rows.map(|row| self.constraint(row)).collect();
        self.blob.records(&list)
    }

    fn constraint(&mut self, row: &ConstraintRow) -> Constraint {
        let lane = self.lane;
        let [up, down] = [row.up, row.down].map(|route| {
            let nodes = route.of::<RouteNode>(self.words).iter().filter(|node| has_lane(node.lanes, lane));
            nodes.map(|node| pose_quad(node.nodes[lane])).collect::<Vec<_>>()
        });
        Constraint {
            node: pose_quad(row.nodes[lane]),
            source: pose_quad(row.sources[lane]),
            kind: match row.kind {
                ConstraintRowKind::Rotation => ConstraintKind::Rotation,
                ConstraintRowKind::Roll => ConstraintKind::Roll,
                ConstraintRowKind::Aim => ConstraintKind::Aim,
            },
            weight: row.weights[lane],
            rest: self.own(&row.rest),
            inverse_source_rest: self.own(&row.inverse_source_rest),
            axis: self.own(&row.axis),
            up: up.len() as u32,
            route_length: (up.len() + down.len()) as u32,
            route: self.blob.words(&[up, down].concat()),
        }
    }

    fn twists(&mut self, rows: Section) -> Span {
        let lane = self.lane;
        let rows = rows.of::<TwistRow>(self.words).iter().filter(|row| has_lane(row.lanes, lane));
        let list: Vec<_> = rows.map(|row| self.twist(row)).collect();
        self.blob.records(&list)
    }

    fn twist(&mut self, row: &TwistRow) -> Twist {
        let lane = self.lane;
        let bones = row.bones.of::<TwistBone>(self.words).iter().filter(|bone| has_lane(bone.lanes, lane));
        let bones = bones.map(|bone| TwistedBone {
            fixed_offset: self.own(&bone.fixed_offset),
            offset: if has_lane(bone.reads_pose, lane) { pose_quad(bone.offsets[lane]) } else { NONE },
            rotation: pose_quad(bone.rotations[lane]),
            amount: bone.amounts[lane],
            own_weight: bone.own_weights[lane],
            next_weight: bone.next_weights[lane],
        });
        let bones: Vec<_> = bones.collect();
        Twist {
            inverse_twist_from: self.own(&row.inverse_twist_from),
            end_rotation: self.own(&row.end_rotation),
            bones: self.blob.records(&bones),
            angle: row.states[lane],
            weighted: has_lane(row.weighted, lane).into(),
            following: has_lane(row.following, lane).into(),
        }
    }
}
