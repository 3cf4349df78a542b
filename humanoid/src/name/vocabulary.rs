//! The words that riggers use.

use super::meaning::{Finger, Kind, Part, Side};

/// What one word of a name means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Side(Side),
    Part(Part),
    Finger(Finger),
    /// Too short to mean a finger anywhere but on a hand.
    Abbreviation(Finger),
    Kind(Kind),
    Upper,
    Lower,
    Metacarpal,
    Deform,
    /// Means nothing, but may be glued to a word that does.
    Filler,
}

/// The most bytes in a word of the vocabulary.
pub(super) const LONGEST: usize = 15;

/// `word` is in lower case. The Japanese words are MMD's.
pub(super) fn meaning(word: &str) -> Option<Word> {
    Some(match word {
        "l" | "left" | "lf" | "lt" | "lft" | "左" => Word::Side(Side::Left),
        "r" | "right" | "rt" | "rgt" | "右" => Word::Side(Side::Right),
        "upper" | "up" | "upr" | "top" => Word::Upper,
        "lower" | "low" | "lo" | "lwr" | "fore" => Word::Lower,
        "thumb" | "親指" => Word::Finger(Finger::Thumb),
        "index" | "pointer" | "forefinger" | "人指" | "人差指" | "人差し指" => Word::Finger(Finger::Index),
        "middle" | "中指" => Word::Finger(Finger::Middle),
        "ring" | "薬指" => Word::Finger(Finger::Ring),
        "pinky" | "pinkie" | "little" | "小指" => Word::Finger(Finger::Little),
        "th" | "thm" | "thmb" => Word::Abbreviation(Finger::Thumb),
        "point" | "in" | "ind" => Word::Abbreviation(Finger::Index),
        "mid" | "mi" => Word::Abbreviation(Finger::Middle),
        "ri" | "rin" => Word::Abbreviation(Finger::Ring),
        "pi" | "pin" | "pnk" => Word::Abbreviation(Finger::Little),
        "metacarpal" | "carpal" | "meta" => Word::Metacarpal,
        "def" => Word::Deform,
        "base" | "bone" | "joint" | "jnt" | "bend" | "bip" | "mixamorig" | "face" | "rear" | "big" => Word::Filler,
        _ => return part(word).map(Word::Part).or_else(|| kind(word).map(Word::Kind)),
    })
}

fn part(word: &str) -> Option<Part> {
    Some(match word {
        "root" | "センター" | "グルーブ" => Part::Root,
        "hips" | "腰" => Part::Hips,
        "pelvis" | "下半身" => Part::Pelvis,
        "hip" => Part::Hip,
        "spine" | "abdomen" | "waist" | "tummy" | "torso" | "lowerback" | "upperback" | "上半身" => Part::Spine,
        "chest" | "ribcage" | "thorax" => Part::Chest,
        "neck" | "首" => Part::Neck,
        "head" | "頭" => Part::Head,
        "skull" => Part::Skull,
        "eye" | "eyeball" | "目" => Part::Eye,
        "jaw" | "あご" | "顎" => Part::Jaw,
        "clavicle" | "collar" | "clav" | "scapula" => Part::Clavicle,
        "shoulder" | "shldr" | "肩" => Part::Shoulder,
        "arm" | "腕" => Part::Arm,
        "bicep" | "biceps" | "humerus" => Part::UpperArm,
        "elbow" | "radius" | "ひじ" | "肘" => Part::LowerArm,
        "hand" | "fist" => Part::Hand,
        "wrist" | "手首" => Part::Wrist,
        "palm" => Part::Palm,
        "finger" | "fingers" | "digit" => Part::Finger,
        "leg" | "足" => Part::Leg,
        "thigh" | "femur" => Part::UpperLeg,
        "calf" | "knee" | "shin" | "tibia" | "ひざ" | "膝" => Part::LowerLeg,
        "foot" | "ankle" | "足首" => Part::Foot,
        "toe" | "toes" | "つま先" | "足先" => Part::Toes,
        "ball" => Part::Ball,
        _ => return None,
    })
}

fn kind(word: &str) -> Option<Kind> {
    Some(match word {
        "ik" | "fk" | "ctrl" | "ctl" | "control" | "pole" | "target" | "effector" | "goal" | "mch" | "org"
        | "tweak" => Kind::Control,
        "tip" | "先" => Kind::Tip,
        "end" | "nub" | "leaf" | "site" => Kind::End,
        "twist" | "roll" | "helper" | "share" | "corrective" | "bulge" | "muscle" | "aux" | "support" | "assist"
        | "offset" | "heel" | "metatarsals" | "捩" | "補助" | "キャンセル" => Kind::Helper,
        "hair" | "ponytail" | "twintail" | "braid" | "skirt" | "dress" | "coat" | "cape" | "cloak" | "cloth"
        | "sleeve" | "ribbon" | "scarf" | "tail" | "wing" | "ear" | "horn" | "antenna" | "tentacle" | "fin"
        | "breast" | "bust" | "pectoral" | "weapon" | "sword" | "prop" | "socket" | "attach" | "dummy" | "collider"
        | "armor" | "armour" | "pad" | "hat" | "lid" | "brow" | "lash" | "highlight" | "forehead" | "nail" | "chin"
        | "nose" | "cheek" | "lip" | "tongue" | "teeth" | "髪" | "スカート" | "袖" | "尻尾" | "羽" | "翼" | "耳"
        | "胸" | "ダミー" => Kind::Accessory,
        _ => return None,
    })
}
