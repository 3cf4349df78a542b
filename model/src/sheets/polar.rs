//! A band's strands, measured round its axis.

use std::f64::consts::TAU;

use glam::DVec2;

use super::bands::{Band, Candidate};
use super::body::Axis;

/// A strand and its place round the axis.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub candidate: &'a Candidate,
    /// Of its head, in radians from the front, −π to π.
    pub angle: f64,
    pub radius: f64,
    pub height: f64,
    /// How far its head lies outside the oval that fits the band.
    pub bulge: f64,
}

impl Placed<'_> {
    pub fn length(&self) -> f64 {
        self.candidate.strand.length()
    }

    /// How far it has gone outwards and downwards, `distance` along it.
    pub fn course(&self, axis: &Axis, distance: f64) -> DVec2 {
        let point = self.candidate.strand.at(distance);
        DVec2::new(axis.radius(point) - self.radius, self.height - axis.height(point))
    }

    /// The angle from this strand on to `next`, from 0 to 2π.
    pub fn turn_to(&self, next: &Self) -> f64 {
        (next.angle - self.angle).rem_euclid(TAU)
    }
}

/// The band's strands, by rising angle.
pub(super) fn place<'a>(band: &Band<'a>) -> Vec<Placed<'a>> {
    let axis = &band.axis;
    let place = |&candidate: &&'a Candidate| {
        let strand = &candidate.strand;
        // A little of the first bone orders strands that start at one point.
        let angle = axis.flat(strand.head().lerp(strand.points[1], 0.1)).to_angle();
        let radius = axis.radius(strand.head());
        Placed { candidate, angle, radius, height: axis.height(strand.head()), bulge: radius }
    };
    let mut placed: Vec<Placed> = band.members.iter().map(place).collect();
    placed.sort_by(|a, b| a.angle.total_cmp(&b.angle).then(a.radius.total_cmp(&b.radius)));
    subtract_oval(&mut placed);
    placed
}

/// A waist's radius varies by more than the gap between two layers. So this fits a Fourier series of order two to the
/// radii, by Gram–Schmidt, and leaves what remains in `bulge`.
fn subtract_oval(placed: &mut [Placed]) {
    let terms = |strand: &Placed| {
        let [once, twice] = [1.0, 2.0].map(|turns| DVec2::from_angle(turns * strand.angle));
        [1.0, twice.x, twice.y, once.x, once.y]
    };
    let mut terms: Vec<[f64; 5]> = placed.iter().map(terms).collect();
    // With as many terms as strands, the oval would pass through a tail too.
    for term in 0..placed.len().saturating_sub(2).clamp(1, 5) {
        let weight: f64 = terms.iter().map(|terms| terms[term] * terms[term]).sum();
        if weight < 1e-3 {
            continue;
        }
        let along: f64 = placed.iter().zip(&terms).map(|(strand, terms)| strand.bulge * terms[term]).sum();
        placed.iter_mut().zip(&terms).for_each(|(strand, terms)| strand.bulge -= terms[term] * along / weight);
        for later in term + 1..5 {
            let along: f64 = terms.iter().map(|terms| terms[later] * terms[term]).sum();
            terms.iter_mut().for_each(|terms| terms[later] -= terms[term] * along / weight);
        }
    }
}
