//! The geometry of rows. Each lane hands its basis on to the next row, as a tick does its model transform.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::SHORTEST_BONE;
use tassel_core::rig::LocalRow;
use tassel_core::rig::flatten::tail_of;

use super::bases::{BasisRow, apply, load_basis, seen_from};
use super::gather::Gather;
use super::nodes::FlatNode;
use super::source::Source;
use crate::simd::{Float, Quaternion, Strip, Vector, at_least, each_lane, reciprocal};

/// One row, and what the pose changes in it. All is decided for the whole row, so no register's width has a say.
struct RowSource<'a> {
    shared: &'a Source<'a>,
    rest: &'a LocalRow,
    /// The lanes whose parent's basis is not the compiled one.
    inherited: u32,
    /// The lanes that take their rotation from the pose.
    turning: u32,
}

#[inline(always)]
pub(super) fn flatten_rows<S: Simd>(
    simd: S,
    source: &Source,
    rows: Range<usize>,
    nodes: &mut [Option<FlatNode>],
    bases: &mut BasisRow,
    geometries: &mut [RowGeometry],
) {
    let Source { program, departure, .. } = *source;
    // The lanes in which `bases` hold.
    let mut rebased = 0;
    for index in rows {
        let row = &program.rows[index];
        for start in &program.refs[row.starts.range()] {
            rebased &= !start.lanes;
            if let Some(node) = &nodes[start.index as usize] {
                bases.fill(simd, start.lanes, node);
                rebased |= start.lanes;
            }
        }

        let rest = &program.local_rows[index];
        let geometry = &mut geometries[index];
        let inherited = rebased & row.lanes;
        let posed = if departure.animated { row.lanes } else { 0 };
        let input = RowSource { shared: source, rest, inherited, turning: turning_lanes(source, index, posed) };
        rebased = inherited | if departure.scaled { posed } else { posed & rest.under_uneven };
        if rebased != 0 || posed & (rest.mirrored | rest.skips) != 0 || departure.moved {
            let walked = (posed & rest.skips) | if departure.moved { rest.averages } else { 0 };
            let walked_tails;
            let tails = if walked == 0 {
                &rest.tail
            } else {
                walked_tails = walk_to_tails(source, index, walked);
                &walked_tails
            };
            for strip in Strip::all(simd) {
                if strip.bits(row.lanes) != 0 {
                    input.reshape(strip, tails, bases, geometry);
                }
            }
        } else {
            for strip in Strip::all(simd) {
                if strip.bits(row.lanes) != 0 {
                    input.turn(strip, &program.geometries[index], geometry);
                }
            }
        }

        for lane in each_lane(row.published) {
            let node = has_lane(rebased, lane).then(|| bases.node(lane, geometry.size.0[lane]));
            nodes[program.cells[index * LANES + lane].transform as usize] = node;
        }
    }
}

/// The `posed` lanes, without those that ignore the rotations of their input, as only a PhysBone can.
#[inline(always)]
fn turning_lanes(Source { program, tuning, .. }: &Source, row: usize, posed: u32) -> u32 {
    if row < program.spring_rows || posed == 0 {
        return posed;
    }
    let mut ignoring = 0;
    for (lane, cell) in program.cells[row * LANES..][..LANES].iter().enumerate() {
        ignoring |= tuning.ignores_rotation.get(cell.involved as usize).map_or(0, |ignores| ignores << lane);
    }
    posed & !ignoring
}

impl<'a> RowSource<'a> {
    #[inline(always)]
    fn gather<S: Simd>(&self, strip: Strip<S>, slots: &'a [u32; LANES]) -> Gather<'a, S> {
        Gather { strip, pose: self.shared.pose, slots }
    }

    #[inline(always)]
    fn rotation<S: Simd>(&self, strip: Strip<S>, at_rest: &[Lanes; 4]) -> Quaternion<S> {
        match strip.bits(self.turning) {
            0 => strip.load_quaternion(at_rest),
            lanes => {
                let posed = self.gather(strip, &self.rest.slots).rotation();
                Quaternion::select(strip.mask(lanes), posed, strip.load_quaternion(at_rest))
            }
        }
    }

    /// Writes the geometry of bones that are as they were compiled, but for their rotations.
    #[inline(always)]
    fn turn<S: Simd>(&self, strip: Strip<S>, compiled: &RowGeometry, geometry: &mut RowGeometry) {
        let RowGeometry { offset, rotation, axis, length, size, handedness } = compiled;
        strip.store_quaternion(&mut geometry.rotation, self.rotation(strip, rotation));
        strip.store_vector(&mut geometry.offset, strip.load_vector(offset));
        strip.store_vector(&mut geometry.axis, strip.load_vector(axis));
        strip.store(&mut geometry.length, strip.load(length));
        strip.store(&mut geometry.size, strip.load(size));
        strip.store(&mut geometry.handedness, strip.load(handedness));
    }

    /// Writes all of the geometry, and replaces the parents' `bases` by the nodes' own.
    #[inline(always)]
    fn reshape<S: Simd>(&self, strip: Strip<S>, tails: &[Lanes; 3], bases: &mut BasisRow, geometry: &mut RowGeometry) {
        let Self { shared: Source { departure, .. }, rest, inherited, .. } = *self;
        let (mut basis, mut handedness) = bases.load(strip, inherited, rest);
        let translation = if departure.moved {
            self.gather(strip, &rest.slots).translation()
        } else {
            strip.load_vector(&rest.translation)
        };
        strip.store_vector(&mut geometry.offset, apply(&basis, translation));

        let mut rotation = self.rotation(strip, &rest.rotation);
        let mut scale =
            if departure.scaled { self.gather(strip, &rest.slots).scale() } else { strip.load_vector(&rest.scale) };
        if departure.mirrored {
            let sign;
            (rotation, scale, sign) = take_mirror_out(strip, rotation, scale);
            handedness *= sign;
        }
        strip.store_quaternion(&mut geometry.rotation, rotation);
        strip.store(&mut geometry.handedness, handedness);

        // An even basis commutes with any rotation, and any basis with none.
        let is_uneven = (inherited | rest.under_uneven) != 0;
        if is_uneven && departure.animated {
            basis = seen_from(&basis, rotation.axes());
        } else if is_uneven && rest.turned != 0 {
            basis = seen_from(&basis, load_basis(strip, &rest.axes));
        }
        let [x, y, z] = [basis[0] * scale.x, basis[1] * scale.y, basis[2] * scale.z];
        bases.store(strip, [x, y, z], handedness);
        let largest = at_least::<S>(at_least::<S>(x.length_squared(), y.length_squared()), z.length_squared());
        strip.store(&mut geometry.size, largest.sqrt() / strip.load(&rest.rest_size));

        let mut tail = strip.load_vector(tails);
        if departure.moved {
            let child = self.gather(strip, &rest.aim_slots).translation();
            tail = Vector::select(strip.mask_of_row(rest.aims_at_child), child, tail);
        }
        let bone = apply(&[x, y, z], tail);
        let length = bone.length_squared().sqrt();
        // The bound is halved, so that rounding does not stop a joint that the anatomy accepted.
        let swings = length.simd_ge(SHORTEST_BONE * 0.5) & length.simd_lt(f32::MAX);
        let axis = Vector::select(swings, bone * reciprocal::<S>(length), strip.splat_vector([0.0, 1.0, 0.0]));
        strip.store_vector(&mut geometry.axis, axis);
        strip.store(&mut geometry.length, swings.select(length, strip.splat(0.0)));
    }
}

/// A row's tails, with those of `lanes` found node by node.
#[inline(never)]
fn walk_to_tails(source: &Source, row: usize, lanes: u32) -> [Lanes; 3] {
    let mut tails = source.program.local_rows[row].tail;
    for lane in each_lane(lanes) {
        let cell = &source.program.cells[row * LANES + lane];
        write_lane(&mut tails, lane, tail_of(source.program, cell, |node, slot| source.local(node, slot)).into());
    }
    tails
}

/// Moves the half turn of negative scales into the rotation. Also returns the sign that all three axes then have.
#[inline(always)]
fn take_mirror_out<S: Simd>(
    strip: Strip<S>,
    rotation: Quaternion<S>,
    scale: Vector<S>,
) -> (Quaternion<S>, Vector<S>, Float<S>) {
    let [x, y, z] = [scale.x.simd_lt(0.0), scale.y.simd_lt(0.0), scale.z.simd_lt(0.0)];
    let zero = strip.splat(0.0);
    let one = strip.splat(1.0);
    // The half turn is about the axis whose sign differs from both others.
    let axis = Vector {
        x: ((x ^ y) & (x ^ z)).select(one, zero),
        y: ((y ^ x) & (y ^ z)).select(one, zero),
        z: ((z ^ x) & (z ^ y)).select(one, zero),
    };
    let flipped = Quaternion::select((x ^ y) | (y ^ z), rotation * Quaternion { xyz: axis, w: zero }, rotation);
    let sign = (x ^ y ^ z).select(-one, one);
    (flipped, Vector { x: scale.x.abs(), y: scale.y.abs(), z: scale.z.abs() } * sign, sign)
}
