//! Finds what a mistyped name was meant to be.

/// Only this much of a name is compared, as the cost grows with its square.
const MAX_COMPARED: usize = 64;

/// The candidate most like `wrong`; the first, if several are as good.
pub(crate) fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.chars().take(MAX_COMPARED).flat_map(char::to_lowercase).collect::<String>();
    let wrong = fold(wrong);
    let likeness = |candidate: &str| {
        let candidate = fold(candidate);
        let spelling = strsim::normalized_damerau_levenshtein(&wrong, &candidate);
        // `Hips` means `mixamorig:Hips`, though `Lips` is spelt more like it.
        let is_part = wrong.len() >= 3 && candidate.contains(&wrong);
        if is_part { 0.76 + 0.24 * spelling } else { spelling }
    };
    let scored = candidates.into_iter().filter(|name| !name.is_empty()).map(|name| (likeness(name), name));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}
