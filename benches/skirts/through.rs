//! Whether a leg shows through a skirt, which is taken to be flat triangles between its strands.

use glam::DVec3;

/// A leg shows once it is through by more than so many metres.
pub const THROUGH: f64 = 0.01;
/// Each capsule is tested as so many balls, and one more.
const SAMPLES: usize = 20;

#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub start: DVec3,
    pub end: DVec3,
    pub radius: f64,
}

pub fn distance_to_segment(point: DVec3, start: DVec3, end: DVec3) -> f64 {
    let along = (point - start).dot(end - start) / (start.distance_squared(end) + 1e-18);
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}

struct Triangle {
    corners: [DVec3; 3],
    normal: DVec3,
    center: DVec3,
    reach: f64,
}

impl Triangle {
    fn new(corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let center = (a + b + c) / 3.0;
        let reach = corners.iter().map(|corner| corner.distance_squared(center)).fold(0.0, f64::max).sqrt();
        Self { corners, normal: (b - a).cross(c - a).normalize_or_zero(), center, reach }
    }

    fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    fn height(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    fn covers(&self, point: DVec3) -> bool {
        self.edges().iter().all(|&[start, end]| (end - start).cross(point - start).dot(self.normal) > 0.0)
    }

    fn is_within(&self, distance: f64, point: DVec3) -> bool {
        let is_near = |&[start, end]: &[DVec3; 2]| distance_to_segment(point, start, end) < distance;
        self.height(point).abs() < distance && (self.covers(point) || self.edges().iter().any(is_near))
    }

    /// The fraction of a capsule's axis at which that passes through it.
    fn crossing(&self, &Capsule { start, end, .. }: &Capsule) -> Option<f64> {
        let [before, after] = [start, end].map(|point| self.height(point));
        let fraction = before / (before - after);
        (before * after < 0.0 && self.covers(start.lerp(end, fraction))).then_some(fraction)
    }
}

/// `strands` are points from the waist to the hem, round a ring. `legs` are each thigh and then its shin.
///
/// A leg's axis starts inside, at the hip, and changes side at each triangle that it crosses. Leaving by the hem crosses
/// none, and the waist is no way out.
pub fn shows_through(strands: &[Vec<DVec3>], legs: &[Capsule]) -> bool {
    let mut surface = Vec::new();
    for (own, next) in strands.iter().zip(strands.iter().cycle().skip(1)) {
        let point = |strand: &[DVec3], depth: usize| strand[depth.min(strand.len() - 1)];
        for depth in 0..own.len().max(next.len()) - 1 {
            surface.push(Triangle::new([point(own, depth), point(own, depth + 1), point(next, depth + 1)]));
            surface.push(Triangle::new([point(own, depth), point(next, depth + 1), point(next, depth)]));
        }
    }
    let lid = strands[1..].windows(2).map(|pair| Triangle::new([strands[0][0], pair[0][0], pair[1][0]]));
    let lid: Vec<Triangle> = lid.collect();
    legs.chunks(2).any(|leg| {
        let mut crossed = 0;
        leg.iter().any(|capsule @ &Capsule { start, end, radius }| {
            let is_near = |face: &&Triangle| distance_to_segment(face.center, start, end) < face.reach + radius;
            let near: Vec<&Triangle> = surface.iter().filter(is_near).collect();
            let cuts: Vec<f64> = near.iter().copied().chain(&lid).filter_map(|face| face.crossing(capsule)).collect();
            let shows = (0..=SAMPLES).map(|sample| sample as f64 / SAMPLES as f64).any(|fraction| {
                let is_outside = (crossed + cuts.iter().filter(|&&cut| cut < fraction).count()) % 2 == 1;
                is_outside || near.iter().any(|face| face.is_within(radius - THROUGH, start.lerp(end, fraction)))
            });
            crossed += cuts.len();
            shows
        })
    })
}

/// Whether a leg is in the waistband, which no solver moves.
pub fn is_in_waistband(strands: &[Vec<DVec3>], legs: &[Capsule]) -> bool {
    let pairs = strands.iter().zip(strands.iter().cycle().skip(1));
    let mut band = pairs.flat_map(|(own, next)| (0..8).map(|step| own[0].lerp(next[0], f64::from(step) / 8.0)));
    band.any(|point| legs.iter().any(|leg| distance_to_segment(point, leg.start, leg.end) < leg.radius - THROUGH))
}
