//! What a strand's name hints at.

/// The most characters of a name that are read.
const MAX_NAME: usize = 80;

const CLOTH: &[&str] = &[
    "skirt",
    "dress",
    "coat",
    "cape",
    "cloak",
    "mantle",
    "manteau",
    "manto",
    "robe",
    "gown",
    "apron",
    "poncho",
    "kilt",
    "hakama",
    "kimono",
    "jacket",
    "tunic",
    "tutu",
    "suso",
    "sukato",
    "petticoat",
    "tailcoat",
    "capelet",
    "スカート",
    "ｽｶｰﾄ",
    "ドレス",
    "コート",
    "マント",
    "ケープ",
    "ローブ",
    "エプロン",
    "ワンピ",
    "裾",
    "袴",
    "着物",
    "羽織",
    "前掛",
];
const OTHER: &[&str] = &[
    "hair",
    "kami",
    "ponytail",
    "twintail",
    "braid",
    "tail",
    "shippo",
    "sippo",
    "ear",
    "wing",
    "feather",
    "breast",
    "bust",
    "ribbon",
    "ribon",
    "bow",
    "sleeve",
    "sode",
    "tentacle",
    "strap",
    "string",
    "rope",
    "tie",
    "髪",
    "ヘア",
    "尻尾",
    "しっぽ",
    "シッポ",
    "尾",
    "テール",
    "耳",
    "翼",
    "羽",
    "胸",
    "乳",
    "リボン",
    "袖",
    "触手",
    "紐",
];
/// Words that say where on a garment a strand is, and not which garment.
const PLACES: &[&str] = &["left", "right", "front", "back", "rear", "side", "center", "centre", "mid", "middle"];
const PLACE_CHARACTERS: &str = "左右前後横中";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Cloth,
    /// Hair, a tail, a wing and so on.
    Other,
    None,
}

impl Hint {
    /// The hint of the first of `names` that has one. Cloth wins within a name, as in `CoatTail`.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let hint = |name| {
            let words = words(name);
            let has = |list: &[&str]| words.iter().any(|word| list.iter().any(|listed| means(word, listed)));
            [(CLOTH, Self::Cloth), (OTHER, Self::Other)].into_iter().find(|(list, _)| has(list)).map(|(_, hint)| hint)
        };
        names.into_iter().find_map(hint).unwrap_or(Self::None)
    }
}

/// Japanese has no spaces, so a word may stand anywhere. A short English one must not: `rear` is no ear.
fn means(word: &str, listed: &str) -> bool {
    match word.strip_prefix(listed) {
        Some(rest) if listed.is_ascii() => rest.is_empty() || rest == "s" || listed.len() > 4 || listed == "hair",
        _ => !listed.is_ascii() && word.contains(listed),
    }
}

/// A name without its numbers and places, which the strands of one garment often share.
pub(super) fn stem(name: &str) -> String {
    let tells = |word: &String| (word.len() > 2 || !word.is_ascii()) && !PLACES.contains(&word.as_str());
    let stem: String = words(name).into_iter().filter(tells).collect();
    stem.replace(|character| PLACE_CHARACTERS.contains(character), "")
}

/// The runs of letters in `name`, in lower case. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut before = ' ';
    // An FBX puts a namespace in front.
    for character in name.rsplit(':').next().unwrap_or(name).chars().take(MAX_NAME) {
        if character.is_alphabetic() {
            let starts = !before.is_alphabetic()
                || (before.is_lowercase() && character.is_uppercase())
                || before.is_ascii() != character.is_ascii();
            match words.last_mut() {
                Some(word) if !starts => word.extend(character.to_lowercase()),
                _ => words.push(character.to_lowercase().collect()),
            }
        }
        before = character;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_come_from_whole_words() {
        for name in ["J_Sec_L_SkirtBack0_01", "skirtfront", "CoatTail", "左スカート前", "羽織_1", "rig:CAPE.L"]
        {
            assert_eq!(Hint::of([name]), Hint::Cloth, "{name}");
        }
        for name in ["Hairside_a", "Tails.001", "Ear_L", "後ろ髪", "BackRibbon"] {
            assert_eq!(Hint::of([name]), Hint::Other, "{name}");
        }
        for name in ["Rear_1", "Swing", "Detail", "Escape", "Bone.003", ""] {
            assert_eq!(Hint::of([name]), Hint::None, "{name}");
        }
        assert_eq!(Hint::of(["Bone", "TailRoot", "Skirt"]), Hint::Other);
    }

    #[test]
    fn a_stem_tells_garments_apart_but_not_places() {
        assert_eq!(stem("Skirt_b.001.L"), stem("SkirtFront3"));
        assert_eq!(stem("左スカート前"), stem("スカート_0_1"));
        assert_ne!(stem("Skirt_Inner_1"), stem("Skirt_Outer_1"));
    }
}
