//! The words of bones' names, in English, romaji, Japanese, Chinese and Korean.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::kind::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Loose(Kind),
    /// A limb, or the trunk or head that limbs hang from.
    Limb,
    /// The face, a digit or a muscle. Hair and cloth may be named after it.
    Flesh,
    /// An eye, a brow, the nose or the mouth, on which nothing is loose.
    Feature,
    Bust,
    /// Spreads a limb's roll, unless it describes hair.
    Twist,
    /// Serves the rig, whatever else it is called.
    Helper,
    /// Something rigid, though a loose part may be named after it.
    Prop,
    /// Holds several runs.
    Root,
    /// Marks where a run stops.
    End,
    /// Says nothing, but may be glued to a word that does.
    Filler,
}

const WORDS: &[(Word, &str)] = &[
    (
        Word::Loose(Kind::Hair),
        "hair kami ponytail pony twintail pigtail sidetail braid plait bang fringe forelock sidelock sideburn \
         dreadlock mane wig veil maegami yokogami ushirogami ushirokami momiage osage mitsuami toufa \
         髪 髮 ヘア ﾍｱ もみあげ モミアゲ おさげ お下げ 三つ編 ツインテ ポニテ ポニーテール ベール \
         头发 頭髮 前发 后发 侧发 长发 发丝 发束 刘海 瀏海 劉海 马尾 馬尾 辫 辮 鬓 鬢 \
         머리카락 앞머리 뒷머리 옆머리 헤어 포니테일 트윈테일",
    ),
    (
        Word::Loose(Kind::Tuft),
        "ahoge cowlick tuft antenna antennae feeler plume アホ毛 あほ毛 触角 触覚 呆毛 바보털 더듬이",
    ),
    (
        Word::Loose(Kind::Skirt),
        "cloth skirt dress coat tailcoat petticoat robe gown apron kilt hakama kimono jacket tunic tutu loincloth tabard \
         hem suso sukato sukaato qunzi スカート ｽｶｰﾄ ドレス コート ローブ エプロン ワンピ 裾 袴 着物 前掛 \
         裙 下摆 下擺 衣摆 外套 치마 스커트 드레스 코트",
    ),
    (
        Word::Loose(Kind::Cape),
        "cape capelet cloak mantle manteau manto poncho shawl haori マント ﾏﾝﾄ ケープ 羽織 披风 披風 披肩 斗篷 망토 케이프",
    ),
    (Word::Loose(Kind::Sleeve), "sleeve sode furisode 袖 소매"),
    (
        Word::Loose(Kind::Ribbon),
        "ribbon ribon bow bowtie tie necktie nekutai scarf scarves muffler sash streamer \
         リボン ﾘﾎﾞﾝ りぼん ネクタイ ﾈｸﾀｲ マフラー スカーフ 蝴蝶结 蝴蝶結 丝带 絲帶 缎带 飘带 飄帶 领带 領帶 围巾 圍巾 \
         리본 넥타이 목도리 스카프",
    ),
    (
        Word::Loose(Kind::Accessory),
        "earring pendant tassel charm keychain strap string drawstring cord rope dangle pompom hood himo \
         イヤリング ピアス ペンダント ストラップ フード 耳飾 紐 ひも 耳环 耳環 耳坠 吊坠 流苏 流蘇 귀걸이 끈",
    ),
    (Word::Loose(Kind::Tail), "tail tentacle shippo sippo weiba 尻尾 しっぽ シッポ テール 尾 触手 꼬리"),
    (Word::Loose(Kind::Ear), "ear mimi kemomimi nekomimi usamimi erduo 耳 みみ ミミ 귀"),
    (Word::Loose(Kind::Wing), "wing tsubasa hane 翼 羽 翅 날개"),
    (
        Word::Limb,
        "hip pelvis spine chest torso neck head shoulder clavicle arm forearm elbow wrist hand leg thigh knee shin calf \
         ankle foot feet paw hoof 腰 上半身 下半身 首 頭 头 肩 腕 臂 ひじ 肘 手 足 脚 腿 ひざ 膝 머리 어깨 팔 다리",
    ),
    (
        Word::Flesh,
        "finger thumb index pinky metacarpal palm toe heel face facial jaw chin cheek forehead temple beard belly stomach \
         butt glute muscle bicep tricep scapula 指 つま先 目 顎 あご 口 頬 尻 腹 손가락 턱",
    ),
    (
        Word::Feature,
        "eye eyeball eyelid lid eyelash lash brow eyebrow pupil iris mouth lip tongue teeth tooth nose nostril \
         眼 瞳 眉 まぶた 舌 歯 齿 鼻 눈 혀",
    ),
    (Word::Bust, "bust breast boob oppai mune 胸 乳 おっぱい 가슴"),
    (Word::Twist, "twist roll 捩 捻 扭"),
    (
        Word::Helper,
        "ik fk pole target ctrl ctl control controller effector helper mch org wgt tweak dummy socket attach locator \
         collider collision contact constraint corrective camera pin clip hairpin hairclip hairband ダミー 操作 補助 辅助 髪留",
    ),
    (
        Word::Prop,
        "prop weapon sword blade sheath gun rifle pistol holster shield staff quiver bag backpack pouch hat cap helmet \
         crown halo horn glasses goggles mask armor armour 武器 剣 剑 刀 銃 盾 帽 角 眼鏡 眼镜 メガネ 모자 안경 뿔",
    ),
    (Word::Root, "root group grp parent holder 親 根"),
    (Word::End, "end tip leaf nub 先"),
    (
        Word::Filler,
        "left right front back rear side top bottom upper lower middle mid center centre inner outer long short twin \
         main sub base bone joint def cat fox dog wolf bunny rabbit animal",
    ),
];

/// In bytes.
pub const LONGEST: usize = 18;

pub fn meaning(word: &str) -> Option<Word> {
    static MEANINGS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
        WORDS.iter().flat_map(|&(meaning, words)| words.split_whitespace().map(move |word| (word, meaning))).collect()
    });
    MEANINGS.get(word).or_else(|| MEANINGS.get(word.strip_suffix('s')?)).copied()
}
