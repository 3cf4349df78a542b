//! Keeps messages short, whatever a stranger's file holds.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::sort::sort_by_key;

/// The most characters of a name that a message shows.
const MAX_NAME: usize = 80;
/// The most characters of a file's path that a message shows.
const MAX_PATH: usize = 400;
/// The most names that a message lists.
const MAX_LISTED: usize = 8;
/// The most warnings of one kind that are each shown.
const MAX_ALIKE: usize = 16;
/// The most warnings in all, after folding.
const MAX_WARNINGS: usize = 1000;

/// A name in a message: in quotes, escaped, and cut if long.
pub fn quoted(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME) {
        Some((end, _)) => format!("{:?}…", &name[..end]),
        None => format!("{name:?}"),
    }
}

/// A path, or other text that stands without quotes. A long one loses its middle, since both ends tell.
pub fn shortened(text: &str) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start);
    match (starts.nth(MAX_PATH / 2), starts.nth_back(MAX_PATH / 2 - 1)) {
        (Some(head), Some(tail)) => format!("{}…{}", &text[..head], &text[tail..]).into(),
        _ => text.into(),
    }
}

/// The first few names, quoted, and how many others there are.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Drops repeats, and folds a kind of warning that comes more than a few times into its first, with a count.
///
/// Warnings are of one kind if they differ only in numbers and in [`quoted`] names.
pub fn fold(warnings: Vec<String>) -> Vec<String> {
    let mut kinds: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, warning) in warnings.iter().enumerate() {
        kinds.entry(split(warning).0).or_default().push(index);
    }
    let mut kept = Vec::new();
    for alike in kinds.values() {
        if alike.len() > MAX_ALIKE {
            kept.push((alike[0], summary(&warnings, alike)));
        } else {
            let mut seen = HashSet::new();
            let distinct = alike.iter().filter(|&&index| seen.insert(&warnings[index]));
            kept.extend(distinct.map(|&index| (index, warnings[index].clone())));
        }
    }
    sort_by_key(&mut kept, |&(index, _)| index);
    let more = kept.len().saturating_sub(MAX_WARNINGS);
    let last = (more > 0).then(|| format!("and {more} more warnings"));
    kept.into_iter().take(MAX_WARNINGS).map(|(_, warning)| warning).chain(last).collect()
}

/// The first of the warnings `alike`, their count, and a few names that only the others have.
fn summary(warnings: &[String], alike: &[usize]) -> String {
    let first = &warnings[alike[0]];
    let mut seen: HashSet<&str> = split(first).1.into_iter().collect();
    let names = alike.iter().flat_map(|&index| split(&warnings[index]).1);
    let mut others: Vec<&str> = names.filter(|name| seen.insert(name)).take(MAX_LISTED + 1).collect();
    if let Some(beyond) = others.get_mut(MAX_LISTED) {
        *beyond = "…";
    }
    let others = if others.is_empty() { String::new() } else { format!("; the others name {}", others.join(", ")) };
    format!("{first} (the first of {} like it{others})", alike.len())
}

/// A warning's words without numbers and names, and its names with their quotes.
fn split(warning: &str) -> (String, Vec<&str>) {
    let mut words = String::new();
    let mut names = Vec::new();
    let mut characters = warning.char_indices();
    while let Some((start, character)) = characters.next() {
        if character == '"' {
            let mut is_escaped = false;
            let closes = |&(_, next): &(usize, char)| {
                let closes = next == '"' && !is_escaped;
                is_escaped = next == '\\' && !is_escaped;
                closes
            };
            names.extend(characters.find(closes).map(|(end, _)| &warning[start..=end]));
        } else if character.is_alphabetic() {
            words.push(character);
        }
    }
    (words, names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters() {
        let long = format!("a{}z", "髪".repeat(5000));
        assert_eq!(quoted(&long), format!("\"a{}\"…", "髪".repeat(79)));
        assert_eq!(shortened(&long), format!("a{0}…{0}z", "髪".repeat(199)));
        let longest_whole = "髪".repeat(MAX_PATH);
        assert_eq!(shortened(&longest_whole), longest_whole);
        assert_eq!(listed(["a", "b\n"]), r#""a", "b\n""#);
        assert!(listed(["a"; 100]).ends_with(r#""a" and 92 more"#));
    }

    #[test]
    fn many_like_warnings_become_one_and_a_few_stay_in_order() {
        let lost = |index: usize| format!("line {index}: {} is lost", quoted(&format!("a\"b\\{}", index % 3)));
        let mut warnings = vec!["node 1 is odd".to_owned()];
        warnings.extend((0..1024).map(lost));
        warnings.extend(["node 2 is odd".to_owned(), "node 1 is odd".to_owned()]);
        let folded = r#"line 0: "a\"b\\0" is lost (the first of 1024 like it; the others name "a\"b\\1", "a\"b\\2")"#;
        assert_eq!(fold(warnings), ["node 1 is odd", folded, "node 2 is odd"]);
    }

    #[test]
    fn warnings_of_endless_kinds_are_capped() {
        let folded = fold((1..=1500).map(|length| "a".repeat(length)).collect());
        assert_eq!((folded.len(), &*folded[1000]), (1001, "and 500 more warnings"));
    }
}
