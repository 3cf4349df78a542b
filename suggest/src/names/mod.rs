//! What a node's name says of it.

mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use tassel_model::description::{Description, HumanBone, Node};
use tassel_model::sheets::tree::Tree;
use vocabulary::{LONGEST, Word, meaning};

use crate::kind::Kind;

/// The most characters of a name that are read.
const MAX_NAME: usize = 80;
/// No other word starts with one of these, so anything may follow them.
const PREFIXES: [&str; 3] = ["hair", "skirt", "ribbon"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Unknown,
    Loose(Kind),
    Limb,
    Flesh,
    Bust,
    Helper,
    Prop,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Name {
    pub role: Role,
    pub is_root: bool,
    pub is_end: bool,
}

/// What each node's name says.
pub fn read(description: &Description, tree: &Tree) -> Vec<Name> {
    let shared = shared_runs(description);
    let read = |(index, node): (usize, &Node)| {
        let name = Name::new(&node.name, &shared);
        // Blender calls the far end of any bone its tail, and exporters name a node for it after the bone.
        let marks_end = |parent: usize| {
            let runs = runs(&node.name);
            runs.len() > 1
                && runs.into_iter().filter(|run| run != "tail").eq(self::runs(&description.nodes[parent].name))
        };
        let is_end =
            name.role == Role::Loose(Kind::Tail) && tree.heights[index] <= 2 && node.parent.is_some_and(marks_end);
        if is_end { Name { role: Role::Flesh, is_end, ..name } } else { name }
    };
    description.nodes.iter().enumerate().map(read).collect()
}

/// The runs that the names of both the hips and the head have.
fn shared_runs(description: &Description) -> Vec<String> {
    if description.humanoid.is_empty() {
        return shared_by_limbs(&description.nodes);
    }
    let of = |bone| description.humanoid.get(bone).map_or(Vec::new(), |node| runs(&description.nodes[node].name));
    let head = of(HumanBone::Head);
    of(HumanBone::Hips).into_iter().filter(|run| head.contains(run)).collect()
}

/// The runs that most of a creature's limbs have in their names, if it has several kinds of limb.
fn shared_by_limbs(nodes: &[Node]) -> Vec<String> {
    let is_limb = |run: &String| words(run).contains(&Word::Limb);
    let names = nodes.iter().map(|node| BTreeSet::from_iter(runs(&node.name)));
    let limbs: Vec<BTreeSet<String>> = names.filter(|runs| runs.iter().any(is_limb)).collect();
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    limbs.iter().flatten().for_each(|run| *counts.entry(run).or_default() += 1);
    if counts.keys().filter(|run| is_limb(run)).count() < 2 {
        return Vec::new();
    }
    let is_shared = |&(run, count): &(&String, usize)| 2 * count > limbs.len() && !is_limb(run);
    counts.into_iter().filter(is_shared).map(|(run, _)| run.clone()).collect()
}

impl Name {
    /// `shared` are the runs that every bone has, such as the character's name. They say nothing.
    fn new(name: &str, shared: &[String]) -> Self {
        let mut runs = runs(name);
        for run in shared {
            if let Some(place) = runs.iter().position(|other| other == run) {
                runs.remove(place);
            }
        }
        let mut words: Vec<Word> = runs.iter().flat_map(|run| words(run)).collect();
        if runs.windows(2).any(|pair| pair[0] == "ear" && pair[1] == "ring") {
            words.push(Word::Loose(Kind::Accessory));
        }
        Self { role: role(&words), is_root: words.contains(&Word::Root), is_end: words.contains(&Word::End) }
    }
}

fn role(words: &[Word]) -> Role {
    let has = |word| words.contains(&word);
    let kinds = words.iter().filter_map(|word| if let Word::Loose(kind) = word { Some(*kind) } else { None });
    match kinds.min() {
        _ if has(Word::Helper) => Role::Helper,
        _ if has(Word::Feature) => Role::Flesh,
        Some(Kind::Hair) => Role::Loose(Kind::Hair),
        _ if has(Word::Twist) => Role::Helper,
        // The outer corner of an eye is its tail, or its wing.
        Some(Kind::Tail | Kind::Wing) | None if has(Word::Flesh) => Role::Flesh,
        Some(kind) => Role::Loose(kind),
        None if has(Word::Bust) => Role::Bust,
        None if has(Word::Prop) => Role::Prop,
        None if has(Word::Limb) => Role::Limb,
        None => Role::Unknown,
    }
}

/// The runs of letters in lower case, split at changes of case and of script, without a namespace.
fn runs(name: &str) -> Vec<String> {
    let local = name.rsplit([':', '|']).next().unwrap_or(name);
    let half_width =
        |letter| if matches!(letter, '！'..='～') { char::from((letter as u32 - 0xFEE0) as u8) } else { letter };
    let letters: Vec<char> = local.chars().take(MAX_NAME).map(half_width).collect();
    let mut runs: Vec<String> = Vec::new();
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphabetic()) {
        let before = index.checked_sub(1).map_or(' ', |before| letters[before]);
        let leads_small = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let is_initial = letter.is_uppercase() && (before.is_lowercase() || leads_small);
        let continues = before.is_alphabetic() && before.is_ascii() == letter.is_ascii() && !is_initial;
        match runs.last_mut() {
            Some(run) if continues => run.extend(letter.to_lowercase()),
            _ => runs.push(letter.to_lowercase().collect()),
        }
    }
    runs
}

fn words(run: &str) -> Vec<Word> {
    if !run.is_ascii() {
        return unspaced_words(run);
    }
    let prefix = || PREFIXES.iter().find(|prefix| run.starts_with(**prefix)).and_then(|prefix| meaning(prefix));
    glued_words(run).unwrap_or_else(|| prefix().into_iter().collect())
}

/// Known words must make up the whole run, so that `heart` holds no ear and `detail` no tail.
fn glued_words(run: &str) -> Option<Vec<Word>> {
    if let Some(word) = meaning(run) {
        return Some(vec![word]);
    }
    // For each prefix that splits into words: where its last word starts, and that word.
    let mut splits: Vec<Option<(usize, Word)>> = vec![None; run.len() + 1];
    for start in 0..run.len() {
        if start == 0 || splits[start].is_some() {
            for end in start + 3..=run.len().min(start + LONGEST) {
                splits[end] = splits[end].or_else(|| Some((start, meaning(&run[start..end])?)));
            }
        }
    }
    let last = splits[run.len()]?;
    Some(std::iter::successors(Some(last), |&(start, _)| splits[start]).map(|(_, word)| word).collect())
}

/// Scripts without spaces give the longest known word at each place.
fn unspaced_words(mut run: &str) -> Vec<Word> {
    let mut words = Vec::new();
    while let Some(first) = run.chars().next() {
        let found = (1..=LONGEST).rev().find_map(|end| Some((end, meaning(run.get(..end)?)?)));
        words.extend(found.map(|(_, word)| word));
        run = &run[found.map_or(first.len_utf8(), |(end, _)| end)..];
    }
    words
}
