//! The kinds of debug lines that `--debug` chooses from.

use clap::ValueEnum;
use tassel::DebugStyle;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LineKind {
    /// The bones that swing
    Bones,
    /// The bones that do not
    Skeleton,
    /// The thickness of chains
    Radii,
    /// The edges of angle limits
    Limits,
    /// The avatar's colliders
    Colliders,
    /// The hands' colliders, if they can touch a chain
    Hands,
    /// The links between the strands of sheets
    Sheets,
    /// All of these
    All,
}

/// Without any kinds, it is the library's default.
pub fn style_of(kinds: &[LineKind]) -> DebugStyle {
    let mut style = DebugStyle::default();
    if !kinds.is_empty() {
        let shows = |kind| kinds.contains(&kind) || kinds.contains(&LineKind::All);
        style.bones = shows(LineKind::Bones);
        style.skeleton = shows(LineKind::Skeleton);
        style.radii = shows(LineKind::Radii);
        style.limits = shows(LineKind::Limits);
        style.colliders = shows(LineKind::Colliders);
        style.hands = Some(shows(LineKind::Hands));
        style.sheets = shows(LineKind::Sheets);
    }
    style
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_turns_on_its_own_lines_and_no_others() {
        let shown = |kinds: &[LineKind]| {
            let DebugStyle { bones, skeleton, radii, limits, colliders, hands, sheets, .. } = style_of(kinds);
            [bones, skeleton, radii, limits, colliders, hands.unwrap_or(colliders), sheets]
        };
        for (index, &kind) in LineKind::value_variants()[..7].iter().enumerate() {
            assert_eq!(shown(&[kind]), std::array::from_fn(|other| other == index));
        }
        assert_eq!(shown(&[LineKind::All]), [true; 7]);
        assert_eq!(style_of(&[]), DebugStyle::default());
    }
}
