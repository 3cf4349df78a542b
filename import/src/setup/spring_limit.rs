//! A spring's limit as the three keys that set it.

use std::f32::consts::FRAC_PI_4;

use tassel_model::description::Limit;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LimitKind {
    None,
    Cone,
    Hinge,
    Spherical,
}

pub(super) const LIMIT_KINDS: &[(&str, LimitKind)] = &[
    ("none", LimitKind::None),
    ("cone", LimitKind::Cone),
    ("hinge", LimitKind::Hinge),
    ("spherical", LimitKind::Spherical),
];

/// Angles are radians.
#[derive(Clone, Copy)]
pub(super) struct LimitKeys {
    pub kind: LimitKind,
    /// A spherical limit's pitch.
    pub angle: f32,
    pub yaw: f32,
}

impl LimitKeys {
    pub fn of(limit: Limit) -> Self {
        let (kind, angle, yaw) = match limit {
            Limit::Cone { angle } => (LimitKind::Cone, angle, FRAC_PI_4),
            Limit::Hinge { angle } => (LimitKind::Hinge, angle, FRAC_PI_4),
            Limit::Spherical { pitch, yaw } => (LimitKind::Spherical, pitch, yaw),
            _ => (LimitKind::None, FRAC_PI_4, FRAC_PI_4),
        };
        Self { kind, angle, yaw }
    }

    pub fn limit(self) -> Limit {
        match self.kind {
            LimitKind::None => Limit::None,
            LimitKind::Cone => Limit::Cone { angle: self.angle },
            LimitKind::Hinge => Limit::Hinge { angle: self.angle },
            LimitKind::Spherical => Limit::Spherical { pitch: self.angle, yaw: self.yaw },
        }
    }
}

/// In f64, so that every angle of a file has a number of degrees that gives it exactly.
pub(super) fn radians(degrees: f64) -> f32 {
    degrees.to_radians() as f32
}
