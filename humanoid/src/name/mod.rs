//! What a joint's name says about it.

mod meaning;
mod vocabulary;
mod words;

pub(crate) use meaning::{Finger, Kind, Part, Side};
use vocabulary::Word;

/// A name, understood.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub part: Option<Part>,
    pub side: Option<Side>,
    /// Means something only below a hand.
    pub finger: Option<Finger>,
    pub kind: Kind,
    pub is_metacarpal: bool,
    /// Has Rigify's `DEF-`.
    pub deforms: bool,
    /// Has `<NoIK>`.
    pub is_ignored: bool,
    /// Of two names for one part, the shorter is the part itself.
    pub word_count: usize,
    /// Its first number, or 0.
    pub number: u32,
}

impl Label {
    pub fn of(name: &str) -> Self {
        let runs = words::split(name);
        let mut words = Vec::new();
        let mut label = Self {
            is_ignored: name.as_bytes().windows(6).any(|tag| tag.eq_ignore_ascii_case(b"<noik>")),
            word_count: runs.len(),
            number: runs.iter().find_map(|run| run.parse().ok()).unwrap_or(0),
            ..Self::default()
        };
        for (index, run) in runs.iter().enumerate() {
            match (index.checked_sub(1).map(|before| runs[before].as_str()), run.as_str()) {
                (Some("no"), "ik") => {}
                // HumanIK's `LeftInHandIndex`.
                (Some("in"), "hand") => words.push(Word::Metacarpal),
                _ => words::read(run, &mut words),
            }
        }
        let mut abbreviation = None;
        for &word in &words {
            match word {
                Word::Side(side) => label.side = Some(side),
                Word::Part(part) if label.part.is_none() || !is_vague(part) => label.part = Some(part),
                // `Middle` may be a segment, as in `RingMiddle`.
                Word::Finger(finger) if label.finger.is_none_or(|old| old == Finger::Middle) => {
                    label.finger = Some(finger);
                }
                Word::Abbreviation(finger) => abbreviation = abbreviation.or(Some(finger)),
                Word::Kind(kind) => label.kind = label.kind.max(kind),
                Word::Metacarpal => label.is_metacarpal = true,
                Word::Deform => label.deforms = true,
                _ => {}
            }
        }
        label.qualify(words.contains(&Word::Upper), words.contains(&Word::Lower));
        label.finger = label.finger.or(abbreviation);
        label
    }

    /// Lets the other words narrow the part.
    fn qualify(&mut self, upper: bool, lower: bool) {
        match self.part {
            None | Some(Part::Hand) if self.finger.is_some() => self.part = Some(Part::Finger),
            Some(Part::Arm) if lower => self.part = Some(Part::LowerArm),
            Some(Part::Arm) if upper => self.part = Some(Part::UpperArm),
            Some(Part::Leg) if lower => self.part = Some(Part::LowerLeg),
            Some(Part::Leg) if upper => self.part = Some(Part::UpperLeg),
            Some(Part::Chest) if upper => self.part = Some(Part::UpperChest),
            Some(Part::Hip) if self.side.is_some() => self.part = Some(Part::UpperLeg),
            Some(Part::Head) if upper => self.kind = self.kind.max(Kind::Tip),
            Some(Part::Jaw | Part::Eye) if upper => self.kind = self.kind.max(Kind::Helper),
            _ => {}
        }
    }

    /// Whether it could be a bone of the body, and not something that is attached to one.
    pub fn is_bone(&self) -> bool {
        self.kind <= Kind::Control
    }

    /// Whether it names one of `parts` itself, and not a twist bone or the like.
    pub fn is(&self, parts: &[Part]) -> bool {
        self.is_bone() && self.part.is_some_and(|part| parts.contains(&part))
    }
}

/// Words that yield to any other part in a name, as in `Leg_Foot`, `JawRoot` and `Eye_Ball`.
fn is_vague(part: Part) -> bool {
    matches!(part, Part::Root | Part::Arm | Part::Leg | Part::Ball)
}

/// Labels every name. A word that nearly all the body's bones share, such as a character called `Wing`, says nothing.
pub(crate) fn label_all<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Label> {
    let mut labels: Vec<Label> = names.map(Label::of).collect();
    let parts: Vec<Label> = labels.iter().copied().filter(|label| label.part.is_some()).collect();
    let has_plain_limb = parts.iter().any(|label| label.kind == Kind::Bone && label.part > Some(Part::Jaw));
    let shared = parts.iter().find(|label| label.part == Some(Part::Head)).map(|head| head.kind);
    if let Some(shared) = shared.filter(|_| !has_plain_limb) {
        labels.iter_mut().filter(|label| label.kind == shared).for_each(|label| label.kind = Kind::Bone);
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_digits_separators_and_namespaces() {
        assert_eq!(words::split("Hero|rig:LHipJoint01.end"), ["l", "hip", "joint", "01", "end"]);
        assert_eq!(words::split("左足ＩＫ"), ["左足", "ik"]);
    }

    #[test]
    fn glued_words_are_found() {
        for name in ["Lefthand", "LEFTHAND", "lhand", "handl", "mixamoriglefthand"] {
            assert_eq!((Label::of(name).part, Label::of(name).side), (Some(Part::Hand), Some(Side::Left)), "{name}");
        }
    }

    #[test]
    fn a_word_inside_another_is_not_a_word() {
        for name in ["Armature", "Handle", "Whips", "Legacy", "Spring", "Necklace", "Forehead"] {
            assert_eq!(Label::of(name).part, None, "{name}");
        }
    }
}
