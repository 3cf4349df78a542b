//! The geometry of rows. Each lane hands its basis on to the next row, as a tick does its model transform.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::SHORTEST_BONE;
use tassel_core::rig::flatten::tail_of;
use tassel_core::rig::{Departure, LocalRow};

use super::gather::Gather;
use super::nodes::FlatNode;
use super::source::Source;
use crate::simd::{Float, Mask, Quaternion, Strip, Vector, at_least, each_lane, reciprocal};

/// A basis and a handedness in each lane.
#[derive(Clone, Copy)]
struct Bases<S: Simd> {
    columns: [Vector<S>; 3],
    handedness: Float<S>,
}

/// What the pose changes in one strip of a row. Each is a set of the strip's own lanes.
#[derive(Clone, Copy)]
struct Changes {
    /// The parent's basis.
    inherited: u32,
    /// The node's local transform.
    posed: u32,
    /// Its tail, which is either one child or takes a walk to find.
    child_moved: u32,
    tail_walked: u32,
    /// Its own basis.
    rebased: u32,
    /// More of its geometry than the rotation.
    reshaped: u32,
}

/// One strip of one row.
#[derive(Clone, Copy)]
struct RowSource<'a, S: Simd> {
    shared: &'a Source<'a>,
    strip: Strip<S>,
    index: usize,
    rest: &'a LocalRow,
    changes: Changes,
    /// The lanes that take their rotation from the pose.
    turning: u32,
}

#[inline(always)]
pub(super) fn flatten_rows<S: Simd>(
    simd: S,
    source: &Source,
    rows: Range<usize>,
    nodes: &mut [Option<FlatNode>],
    geometries: &mut [RowGeometry],
) {
    let program = source.program;
    // Tables of one known length need no bounds checks in the loop.
    let program_rows = &program.rows[..rows.end];
    let local_rows = &program.local_rows[..rows.end];
    let compiled = &program.geometries[..rows.end];
    let geometries = &mut geometries[..rows.end];
    for strip in Strip::all(simd) {
        let mut bases = Bases { columns: [strip.splat_vector([0.0; 3]); 3], handedness: strip.splat(1.0) };
        // The lanes in which `bases` hold. In the others the parent's basis is the compiled one.
        let mut rebased = 0;
        for index in rows.clone() {
            let row = &program_rows[index];
            let lanes = strip.bits(row.lanes);
            if lanes == 0 {
                continue;
            }
            for start in &program.refs[row.starts.range()] {
                let bits = strip.bits(start.lanes);
                rebased &= !bits;
                if bits != 0
                    && let Some(node) = &nodes[start.index as usize]
                {
                    bases = Bases::select(strip.mask(bits), Bases::splat(strip, node), bases);
                    rebased |= bits;
                }
            }

            let rest = &local_rows[index];
            let changes = Changes::new(strip, &source.departure, rest, lanes, rebased & lanes);
            let turning = changes.posed & !ignoring_rotation(source, strip, index, changes.posed);
            let input = RowSource { shared: source, strip, index, rest, changes, turning };
            let geometry = &mut geometries[index];
            if changes.reshaped == 0 {
                copy_strip(strip, &compiled[index], geometry);
                input.turn(geometry);
            } else {
                bases = input.reshape(bases, geometry);
                if changes.reshaped != strip.bits(u32::MAX) {
                    keep_lanes(strip, strip.mask(changes.reshaped), &compiled[index], geometry, turning);
                }
            }
            rebased = changes.rebased;
            if strip.bits(row.published) != 0 {
                input.publish(strip.bits(row.published), bases, geometry, nodes);
            }
        }
    }
}

impl Changes {
    #[inline(always)]
    fn new<S: Simd>(strip: Strip<S>, departure: &Departure, rest: &LocalRow, lanes: u32, inherited: u32) -> Self {
        let mut changes = Self { inherited, posed: 0, child_moved: 0, tail_walked: 0, rebased: inherited, reshaped: 0 };
        if departure.animates_chains() {
            changes.posed = lanes & lanes_among(strip, &rest.slots, departure);
            changes.tail_walked = strip.bits(rest.skips);
            changes.rebased |= changes.posed & if departure.scaled { lanes } else { strip.bits(rest.under_uneven) };
            changes.reshaped = changes.posed & strip.bits(rest.mirrored);
        }
        if departure.moved {
            changes.child_moved = strip.bits(rest.aims_at_child) & lanes_among(strip, &rest.aim_slots, departure);
            changes.tail_walked |= strip.bits(rest.averages);
            changes.reshaped = changes.posed;
        }
        changes.reshaped |= changes.rebased | changes.child_moved | changes.tail_walked;
        changes
    }
}

/// The lanes whose slot is one of the departure's.
#[inline(always)]
fn lanes_among<S: Simd>(strip: Strip<S>, slots: &[u32; LANES], departure: &Departure) -> u32 {
    let slots = S::u32s::from_slice(strip.simd, &slots[strip.first()..][..Strip::<S>::WIDTH]);
    (slots.simd_ge(departure.start) & slots.simd_lt(departure.end)).to_bitmask() as u32
}

/// Those of `lanes` that ignore the rotations of their input, as only a PhysBone can.
#[inline(always)]
fn ignoring_rotation<S: Simd>(Source { program, tuning, .. }: &Source, strip: Strip<S>, row: usize, lanes: u32) -> u32 {
    if row < program.spring_rows {
        return 0;
    }
    let cells = &program.cells[row * LANES + strip.first()..];
    each_lane(lanes).map(|lane| tuning.ignores_rotation[cells[lane].involved as usize] << lane).sum()
}

impl<'a, S: Simd> RowSource<'a, S> {
    #[inline(always)]
    fn gather(&self, slots: &'a [u32; LANES]) -> Gather<'a, S> {
        Gather { strip: self.strip, pose: self.shared.pose, slots }
    }

    /// Writes the rotations of bones that are otherwise as they were compiled.
    #[inline(always)]
    fn turn(&self, geometry: &mut RowGeometry) {
        let rotation = self.rotation(self.strip.load_quaternion(&geometry.rotation));
        self.strip.store_quaternion(&mut geometry.rotation, rotation);
    }

    #[inline(always)]
    fn rotation(&self, at_rest: Quaternion<S>) -> Quaternion<S> {
        match self.turning {
            0 => at_rest,
            lanes => Quaternion::select(self.strip.mask(lanes), self.gather(&self.rest.slots).rotation(), at_rest),
        }
    }

    /// Writes the geometry of all lanes, and returns their bases. `parent` holds in the lanes that inherit a change.
    #[inline(always)]
    fn reshape(&self, mut parent: Bases<S>, geometry: &mut RowGeometry) -> Bases<S> {
        let Self { shared, strip, rest, changes, .. } = *self;
        if changes.inherited != changes.reshaped {
            parent = Bases::select(strip.mask(changes.inherited), parent, Bases::of_parents(strip, rest));
        }
        let mut translation = strip.load_vector(&rest.translation);
        if shared.departure.moved && changes.posed != 0 {
            translation =
                Vector::select(strip.mask(changes.posed), self.gather(&rest.slots).translation(), translation);
        }
        strip.store_vector(&mut geometry.offset, parent.apply(translation));

        let mut scale = strip.load_vector(&rest.scale);
        if shared.departure.scaled && changes.posed != 0 {
            scale = Vector::select(strip.mask(changes.posed), self.gather(&rest.slots).scale(), scale);
        }
        let mut rotation = self.rotation(strip.load_quaternion(&rest.rotation));
        let mut own = parent;
        if shared.departure.mirrored {
            let sign;
            (rotation, scale, sign) = take_mirror_out(strip, rotation, scale);
            own.handedness *= sign;
        }
        strip.store_quaternion(&mut geometry.rotation, rotation);
        strip.store(&mut geometry.handedness, own.handedness);

        // An even basis commutes with any rotation, and any basis with none.
        let turned = (changes.inherited | strip.bits(rest.under_uneven)) & (changes.posed | strip.bits(rest.turned));
        if turned != 0 {
            own = Bases::select(strip.mask(turned), own.seen_from(rotation), own);
        }
        let [x, y, z] = own.columns;
        let [x, y, z] = [x * scale.x, y * scale.y, z * scale.z];
        own.columns = [x, y, z];
        let largest = at_least::<S>(at_least::<S>(x.length_squared(), y.length_squared()), z.length_squared());
        strip.store(&mut geometry.size, largest.sqrt() / strip.load(&rest.rest_size));

        let bone = own.apply(self.tail());
        let length = bone.length_squared().sqrt();
        // The bound is halved, so that rounding does not stop a joint that the anatomy accepted.
        let swings = length.simd_ge(SHORTEST_BONE * 0.5) & length.simd_lt(f32::MAX);
        let axis = Vector::select(swings, bone * reciprocal::<S>(length), strip.splat_vector([0.0, 1.0, 0.0]));
        strip.store_vector(&mut geometry.axis, axis);
        strip.store(&mut geometry.length, swings.select(length, strip.splat(0.0)));
        own
    }

    /// In each node's own space.
    #[inline(always)]
    fn tail(&self) -> Vector<S> {
        let Self { shared, strip, index, rest, changes, .. } = *self;
        let mut tail = strip.load_vector(&rest.tail);
        if changes.tail_walked != 0 {
            tail = strip.load_vector(&walk_to_tails(shared, index, changes.tail_walked << strip.first()));
        }
        if changes.child_moved != 0 {
            tail = Vector::select(strip.mask(changes.child_moved), self.gather(&rest.aim_slots).translation(), tail);
        }
        tail
    }

    /// Writes the lanes in `bits` to `nodes`, for later tasks.
    #[inline(always)]
    fn publish(&self, bits: u32, bases: Bases<S>, geometry: &RowGeometry, nodes: &mut [Option<FlatNode>]) {
        let Self { shared, strip, index, changes, .. } = *self;
        // Only memory can be indexed by lane.
        let mut columns = [[Lanes::default(); 3]; 3];
        for (lanes, column) in columns.iter_mut().zip(bases.columns) {
            strip.store_vector(lanes, column);
        }
        for lane in each_lane(bits << strip.first()) {
            let node = has_lane(changes.rebased << strip.first(), lane).then(|| FlatNode {
                basis: columns.each_ref().map(|[x, y, z]| [x.0[lane], y.0[lane], z.0[lane], 0.0]),
                size: geometry.size.0[lane],
                handedness: geometry.handedness.0[lane],
            });
            nodes[shared.program.cells[index * LANES + lane].transform as usize] = node;
        }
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

#[inline(always)]
fn fields(geometry: &RowGeometry) -> &[Lanes] {
    cast_slice(std::slice::from_ref(geometry))
}

#[inline(always)]
fn fields_mut(geometry: &mut RowGeometry) -> &mut [Lanes] {
    cast_slice_mut(std::slice::from_mut(geometry))
}

#[inline(always)]
fn copy_strip<S: Simd>(strip: Strip<S>, compiled: &RowGeometry, geometry: &mut RowGeometry) {
    for (field, compiled) in fields_mut(geometry).iter_mut().zip(fields(compiled)) {
        strip.store(field, strip.load(compiled));
    }
}

/// Puts the compiled geometry back in all lanes but the `reshaped` ones. Those that are `turning` keep their rotation.
#[inline(always)]
fn keep_lanes<S: Simd>(
    strip: Strip<S>,
    reshaped: Mask<S>,
    compiled: &RowGeometry,
    geometry: &mut RowGeometry,
    turning: u32,
) {
    let rotation = strip.load_quaternion(&geometry.rotation);
    for (field, compiled) in fields_mut(geometry).iter_mut().zip(fields(compiled)) {
        strip.store(field, reshaped.select(strip.load(field), strip.load(compiled)));
    }
    if turning != 0 {
        let rotation = Quaternion::select(strip.mask(turning), rotation, strip.load_quaternion(&geometry.rotation));
        strip.store_quaternion(&mut geometry.rotation, rotation);
    }
}

impl<S: Simd> Bases<S> {
    #[inline(always)]
    fn splat(strip: Strip<S>, node: &FlatNode) -> Self {
        let [x, y, z] = node.rigid_node().basis;
        let columns = [strip.splat_vector(x), strip.splat_vector(y), strip.splat_vector(z)];
        Self { columns, handedness: strip.splat(node.handedness) }
    }

    #[inline(always)]
    fn of_parents(strip: Strip<S>, rest: &LocalRow) -> Self {
        let [x, y, z] = &rest.parent_basis;
        let columns = [strip.load_vector(x), strip.load_vector(y), strip.load_vector(z)];
        Self { columns, handedness: strip.load(&rest.parent_handedness) }
    }

    #[inline(always)]
    fn select(mask: Mask<S>, if_set: Self, if_clear: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (if_set.columns, if_clear.columns);
        Self {
            columns: [Vector::select(mask, a, x), Vector::select(mask, b, y), Vector::select(mask, c, z)],
            handedness: mask.select(if_set.handedness, if_clear.handedness),
        }
    }

    #[inline(always)]
    fn apply(&self, vector: Vector<S>) -> Vector<S> {
        let [x, y, z] = self.columns;
        x * vector.x + y * vector.y + z * vector.z
    }

    /// `Lᵀ·B·L`, where `L` is the rotation.
    #[inline(always)]
    fn seen_from(self, rotation: Quaternion<S>) -> Self {
        let axes = rotation.axes();
        let mut columns = axes;
        for column in &mut columns {
            let stretched = self.apply(*column);
            *column = Vector { x: axes[0].dot(stretched), y: axes[1].dot(stretched), z: axes[2].dot(stretched) };
        }
        Self { columns, ..self }
    }
}
