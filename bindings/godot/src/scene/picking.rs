//! Finds the bone that a grab holds, or that lies under a pointer.

use glam::{DMat4, DVec3};
use tassel::{AvatarId, GrabId, Grabber, World};

use super::grabs::Taken;
use super::state::Scene;

/// A point on a bone is on it to within this, in metres, whatever rounding has done.
const ON_THE_BONE: f64 = 1e-3;
/// Each try searches the world, so a ray through a crowd gives up after so many bones that do not allow it.
const MOST_TRIES: usize = 64;

impl Scene {
    pub fn taken(&mut self, id: GrabId) -> Option<Taken> {
        let (held, node) = self.world.grabbed(id).ok()?;
        let (&modifier, avatar) = self.avatars.iter().find(|(_, avatar)| avatar.id == Some(held))?;
        let origin = self.world.wait().ok()?.node_matrix(held, node).ok()?.map(|row| row[3]);
        Some(Taken { id, modifier, bone: avatar.dresser.link.as_ref()?.bone_of(node).unwrap_or(-1), origin })
    }

    /// Grabs a bone within `reach` of a ray, and returns where. Of those, it takes the one that looks nearest to the ray
    /// and to its origin.
    pub fn grab_ray(
        &mut self,
        [origin, direction]: [DVec3; 2],
        reach: f64,
        grabber: impl Fn([f64; 3]) -> Grabber,
    ) -> tassel::Result<Option<(GrabId, [f64; 3])>> {
        let mut hits = Vec::new();
        for id in self.avatars.values().filter_map(|avatar| avatar.id) {
            for [head, tail] in grabbable_bones(&mut self.world, id)? {
                let point = nearest_to_ray([head, tail], origin, direction);
                let along = (point - origin).dot(direction).max(0.0);
                let aside = point.distance(origin + direction * along);
                hits.extend((aside <= reach).then_some((along, aside, point)));
            }
        }
        // What lies well behind the first hit is hidden by it.
        let first = hits.iter().map(|&(along, ..)| along).fold(f64::INFINITY, f64::min);
        let rank = |&(along, aside, _): &(f64, f64, DVec3)| aside + (along - first - 2.0 * reach).max(0.0);
        hits.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        for (.., point) in hits.into_iter().take(MOST_TRIES) {
            if let Some(grab) = self.world.grab_nearest(grabber(point.into()), ON_THE_BONE)? {
                return Ok(Some((grab, point.into())));
            }
        }
        Ok(None)
    }
}

/// The head and tail, in the world, of each bone that others may hold.
fn grabbable_bones(world: &mut World, id: AvatarId) -> tassel::Result<Vec<[DVec3; 2]>> {
    let rig = world.rig(id)?.clone();
    let results = world.wait()?;
    let may_be_held = |node: usize| match rig.chain_of(node) {
        Some(tassel::ChainId::Spring(index)) => rig.description().springs[index].allow_grabbing.others,
        Some(tassel::ChainId::PhysBone(index)) => rig.description().physbones[index].allow_grabbing.others,
        _ => false,
    };
    let bone = |(node, tail): (usize, [f32; 3])| {
        let [x, y, z] = results.node_matrix(id, node)?;
        let matrix = DMat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
        Ok([DVec3::ZERO, tail.map(f64::from).into()].map(|point| matrix.transform_point3(point)))
    };
    rig.joints().filter(|&(node, _)| may_be_held(node)).map(bone).collect()
}

/// Seen along the ray, the ray is a point, and this is the segment's nearest point to that.
fn nearest_to_ray([head, tail]: [DVec3; 2], origin: DVec3, direction: DVec3) -> DVec3 {
    let (from, along) =
        ((head - origin).reject_from_normalized(direction), (tail - head).reject_from_normalized(direction));
    let share = -from.dot(along) / along.length_squared();
    head.lerp(tail, if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 })
}
