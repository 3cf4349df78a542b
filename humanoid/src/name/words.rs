//! Splits a name into words.

use super::vocabulary::{LONGEST, Word, meaning};

/// Only the end of a longer name is read, so that it costs no more than a real one. Namespaces come first.
const MAX_LETTERS: usize = 128;

/// The runs of a name in lower case, split at separators, digits and changes of case, without its namespace.
pub(super) fn split(name: &str) -> Vec<String> {
    let name = &name[name.char_indices().nth_back(MAX_LETTERS - 1).map_or(0, |(start, _)| start)..];
    let local = name.rsplit([':', '|']).find(|part| part.chars().any(char::is_alphabetic)).unwrap_or(name);
    let letters: Vec<char> = local.chars().map(half_width).collect();
    let mut runs: Vec<String> = Vec::new();
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let continues = index.checked_sub(1).map(|before| letters[before]).is_some_and(|before| {
            let opens_word = !before.is_uppercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            before.is_alphanumeric()
                && before.is_ascii() == letter.is_ascii()
                && before.is_numeric() == letter.is_numeric()
                && !(letter.is_uppercase() && opens_word)
        });
        match runs.last_mut() {
            Some(run) if continues => run.extend(letter.to_lowercase()),
            _ => runs.push(letter.to_lowercase().collect()),
        }
    }
    runs
}

fn half_width(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((letter as u32 - 0xFEE0) as u8),
        _ => letter,
    }
}

/// Appends the known words of a run, which may be several glued together, as in `lefthand` or `左手首`.
pub(super) fn read(run: &str, words: &mut Vec<Word>) {
    if let Some(word) = meaning(run) {
        words.push(word);
    } else if run.is_ascii() {
        words.extend(unglue(run));
    } else {
        read_unspaced(run, words);
    }
}

/// Known words must make up the whole run, so that `armature` holds no arm and `handle` no hand.
fn unglue(run: &str) -> Vec<Word> {
    // For each length of prefix that splits into words: its last word, and where that starts.
    let mut last: Vec<Option<(usize, Word)>> = vec![None; run.len() + 1];
    for start in 0..run.len() {
        if start > 0 && last[start].is_none() {
            continue;
        }
        for end in start + 1..=run.len().min(start + LONGEST) {
            let word = meaning(&run[start..end]).filter(|word| !matches!(word, Word::Abbreviation(_)));
            last[end] = last[end].or(word.map(|word| (start, word)));
        }
    }
    let backwards = std::iter::successors(last[run.len()], |&(start, _)| last[start]);
    let mut words: Vec<Word> = backwards.map(|(_, word)| word).collect();
    words.reverse();
    words
}

/// Takes the longest known word at each place, and steps over the rest.
fn read_unspaced(mut run: &str, words: &mut Vec<Word>) {
    while let Some(first) = run.chars().next() {
        let found = (1..=LONGEST).rev().find_map(|end| Some((end, meaning(run.get(..end)?)?)));
        words.extend(found.map(|(_, word)| word));
        run = &run[found.map_or(first.len_utf8(), |(end, _)| end)..];
    }
}
