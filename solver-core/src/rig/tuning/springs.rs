//! The constants of a VRM spring's joint.

use glam::{Quat, Vec3};
use tassel_model::description::{Spring, SpringJoint};
use tassel_model::exhaustive::Exhaustive;

use super::lane::LaneWriter;
use super::limits::write_limit;
use super::rates::TickFactors;
use crate::layout::{RowSettings, write_lane};

#[inline]
pub fn write_forces(settings: &mut RowSettings, lane: usize, joint: &SpringJoint) {
    settings.stiffness.0[lane] = joint.stiffness;
    write_lane(&mut settings.gravity, lane, (Vec3::from(joint.gravity_direction) * joint.gravity_power).into());
}

/// Writes joint number `index` of `spring`.
pub fn write(writer: &mut LaneWriter, spring: &Spring, index: usize) {
    let joint = &spring.joints[index];
    let lane = writer.lane;
    writer.write_options(&spring.options, spring.options.enabled);
    write_limit(writer, joint.limit.exhaustive(), Quat::from_array(joint.limit_rotation).as_dquat());
    writer.masks.own_hands |= writer.bit(spring.options.enabled && spring.allow_collision.wearer);
    writer.masks.other_hands |= writer.bit(spring.options.enabled && spring.allow_collision.others);
    writer.masks.follows_center |= writer.bit(spring.center.is_some());

    let settings = &mut *writer.settings;
    settings.radius.0[lane] = joint.hit_radius.max(0.0);
    // A spring follows all of its centre's motion.
    settings.immobility.0[lane] = 1.0;
    write_forces(settings, lane, joint);

    for (rates, length) in writer.strides() {
        let factors = TickFactors::new(1.0 - f64::from(joint.drag).clamp(0.0, 1.0), length);
        rates.keep.0[lane] = factors.keep as f32;
        // Stiffness and gravity are in metres a second, so at 60 Hz a tick adds a sixtieth of them.
        rates.pull.0[lane] = (factors.force / 60.0) as f32;
    }
}
