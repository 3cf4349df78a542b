//! Components that would move bones in Unity, and that are not read. They are recognised so that a warning can say so.

use std::collections::BTreeMap;

use super::documents::Document;
use super::field::{Field, Reference};

/// A class of component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unread {
    /// What one warning covers, as a noun that takes an s.
    family: &'static str,
    name: &'static str,
}

/// How a class is recognised.
enum Sign {
    /// Unity's own, by the class number in its header.
    Class(u32),
    /// A script of its own file, by that file's guid.
    Script(&'static str),
    /// A script in a library, by the library's guid and its id there.
    Compiled(&'static str, i64),
    /// A script whose guid differs between copies, by text that its fields all have.
    Fields(&'static [&'static str]),
}

use Sign::{Class, Compiled, Fields, Script};

const SCRIPT_CLASS: u32 = 114;
const RIGIDBODY_CLASS: u32 = 54;
const VRCHAT_CONSTRAINTS: &str = "58e2f01a24261a14cb82e6d3399e8b16";
const VRCHAT_CONTACTS: &str = "80f1b8067b0760e4bb45023bc2e9de66";
const VRCHAT_AVATARS: &str = "67cc4cb7839cd3741b63733d5adf0442";
const AVATAR_DESCRIPTOR: i64 = 542108242;

/// Each family, with its classes' names and signs.
const FAMILIES: &[(&str, &[(&str, Sign)])] = &[
    (
        "Dynamic Bone component",
        &[
            ("DynamicBone", Script("f9ac8d30c6a0d9642a11e5be4c440740")),
            ("DynamicBone", Fields(&[" m_Elasticity:", " m_Inert:"])),
        ],
    ),
    (
        "Dynamic Bone collider",
        &[
            ("DynamicBoneCollider", Script("baedd976e12657241bf7ff2d1c685342")),
            ("DynamicBonePlaneCollider", Script("4e535bdf3689369408cc4d078260ef6a")),
            ("DynamicBoneCollider", Fields(&[" m_Direction:", " m_Bound:"])),
        ],
    ),
    (
        "Unity constraint",
        &[
            ("AimConstraint", Class(895512359)),
            ("LookAtConstraint", Class(1183024399)),
            ("ParentConstraint", Class(1773428102)),
            ("PositionConstraint", Class(1818360608)),
            ("RotationConstraint", Class(1818360609)),
            ("ScaleConstraint", Class(1818360610)),
        ],
    ),
    (
        "VRChat constraint",
        &[
            ("VRCAimConstraint", Compiled(VRCHAT_CONSTRAINTS, -926596935)),
            ("VRCLookAtConstraint", Compiled(VRCHAT_CONSTRAINTS, -372946275)),
            ("VRCParentConstraint", Compiled(VRCHAT_CONSTRAINTS, 575728033)),
            ("VRCPositionConstraint", Compiled(VRCHAT_CONSTRAINTS, 1116338486)),
            ("VRCRotationConstraint", Compiled(VRCHAT_CONSTRAINTS, 1788371120)),
            ("VRCScaleConstraint", Compiled(VRCHAT_CONSTRAINTS, 41250163)),
            ("VRCConstraint", Fields(&[" GlobalWeight:", " SolveInLocalSpace:"])),
        ],
    ),
    (
        "VRChat contact",
        &[
            ("VRCContactReceiver", Compiled(VRCHAT_CONTACTS, -1450912254)),
            ("VRCContactSender", Compiled(VRCHAT_CONTACTS, -802764141)),
            ("VRCContact", Fields(&[" shapeType:", " collisionTags:"])),
        ],
    ),
    (
        "UniVRM spring",
        &[
            ("VRMSpringBone", Script("00ea06e1753e16f4ca870c39c067c86b")),
            ("VRM10SpringBoneJoint", Script("0a942e03b39600e41a1b161e958048f7")),
            ("VRMSpringBone", Fields(&[" m_stiffnessForce:", " RootBones:"])),
            ("VRM10SpringBoneJoint", Fields(&[" m_stiffnessForce:", " m_jointRadius:"])),
        ],
    ),
    (
        "UniVRM collider",
        &[
            ("VRMSpringBoneColliderGroup", Script("646b65a4a57afd34d8c4ed557efb46a5")),
            ("VRM10SpringBoneCollider", Script("35bfb658269b2af478e501de243deda6")),
        ],
    ),
    (
        "UniVRM constraint",
        &[
            ("Vrm10AimConstraint", Script("37b0507e4ae49724898ca17cc3db6f1a")),
            ("Vrm10RollConstraint", Script("1e864293edac89b40b9f79c23e7aa547")),
            ("Vrm10RotationConstraint", Script("7a07fbecedce41b4396f286fd7634e1d")),
        ],
    ),
    (
        "Magica Cloth component",
        &[
            ("MagicaCloth", Fields(&[" serializeData:", " clothType:"])),
            ("MagicaCloth", Fields(&[" clothParams:", " teamData:"])),
        ],
    ),
    ("Unity-chan spring", &[("SpringBone", Fields(&[" stiffnessForce:", " dragForce:"]))]),
    ("Unity cloth", &[("Cloth", Class(183))]),
    (
        "Unity joint",
        &[
            ("CharacterJoint", Class(144)),
            ("ConfigurableJoint", Class(153)),
            ("FixedJoint", Class(138)),
            ("HingeJoint", Class(59)),
            ("SpringJoint", Class(145)),
        ],
    ),
    ("Unity physics component", &[("Rigidbody", Class(RIGIDBODY_CLASS)), ("ArticulationBody", Class(171741748))]),
    ("Unity animation", &[("Animation", Class(111)), ("AnimationClip", Class(74))]),
    (
        "IK or rigging script",
        &[
            ("Final IK", Fields(&[" fixTransforms:", " solver:"])),
            ("Animation Rigging", Fields(&[" m_Weight:", " m_ConstrainedObject:"])),
            ("Animation Rigging", Fields(&[" m_Weight:", " m_Root:", " m_Tip:"])),
        ],
    ),
    (
        "build-time component",
        &[
            ("Modular Avatar Bone Proxy", Script("42581d8044b64899834d3d515ab3a144")),
            ("Modular Avatar Global Collider", Script("49bb23f95a7baca4186efa68bc5891b6")),
            ("Modular Avatar Merge Armature", Script("2df373bf91cf30b4bbd495e11cb1a2ec")),
            ("Modular Avatar Move To", Script("4e6bb6a99e499d2489ccf296662fa3cd")),
            ("Modular Avatar PhysBone Blocker", Script("a5bf908a199a4648845ebe2fd3b5a4bd")),
            ("Modular Avatar Replace Object", Script("7e949680c0864ee7b441d9b2c93b890b")),
            ("Modular Avatar World Fixed Object", Script("0e2d9f1d69e34b92a96e6cc162770fad")),
            ("VRCFury Armature Link", Fields(&["class: ArmatureLink,"])),
            ("Avatar Optimizer Merge PhysBone", Fields(&[" componentsSet:", " makeParent:"])),
        ],
    ),
    ("PhysBone look-alike", &[("with another script's guid", Fields(&[" ignoreTransforms:", " pullCurve:"]))]),
];

impl Unread {
    /// `None` for an object that moves no bone, as far as is known.
    pub fn of(document: &Document) -> Option<Self> {
        let script = (document.class == SCRIPT_CLASS).then(|| document.reference("m_Script")).flatten();
        let script = match script.as_ref().map(|script| Field::alone(script).reference()) {
            Some(Ok(Reference::External(id, guid))) => (guid, id),
            _ => ("", 0),
        };
        if script == (VRCHAT_AVATARS, AVATAR_DESCRIPTOR) {
            let custom = Self { family: "custom hand collider setup", name: "VRCAvatarDescriptor" };
            return has_custom_hands(document.text).then_some(custom);
        }
        // A kinematic body only follows its transform.
        if document.class == RIGIDBODY_CLASS && document.text.contains(" m_IsKinematic: 1") {
            return None;
        }
        let has_fields =
            |sign: &Sign| matches!(sign, Fields(marks) if marks.iter().all(|mark| document.text.contains(mark)));
        let by_fields = || Self::find(|sign| document.class == SCRIPT_CLASS && has_fields(sign));
        Self::identify(document.class, script).or_else(by_fields)
    }

    /// The class with this number or, if it is a script, with this guid and id.
    pub fn identify(class: u32, script: (&str, i64)) -> Option<Self> {
        Self::find(|sign| match *sign {
            Class(number) => class == number,
            Script(guid) => script.0 == guid,
            Compiled(guid, id) => script == (guid, id),
            Fields(_) => false,
        })
    }

    fn find(fits: impl Fn(&Sign) -> bool) -> Option<Self> {
        FAMILIES.iter().find_map(|&(family, classes)| {
            classes.iter().find(|(_, sign)| fits(sign)).map(|&(name, _)| Self { family, name })
        })
    }
}

/// Whether an avatar descriptor moves or disables a collider of a palm or a finger. Its state is 0 if it is automatic.
fn has_custom_hands(descriptor: &str) -> bool {
    let hands =
        descriptor.split(" collider_").skip(1).filter(|part| part.starts_with("hand") || part.starts_with("finger"));
    hands.filter_map(|part| part.split_once(" state: ")).any(|(_, state)| !state.starts_with('0'))
}

/// One warning for each family, with the count of each class.
pub(super) fn warnings(components: impl Iterator<Item = Unread>) -> Vec<String> {
    let mut families: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for Unread { family, name } in components {
        *families.entry(family).or_default().entry(name).or_default() += 1;
    }
    let warning = |(family, classes): (&str, BTreeMap<&str, usize>)| {
        let total: usize = classes.values().sum();
        let classes: Vec<String> = classes.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let verb = if total == 1 { " is" } else { "s are" };
        format!("{total} {family}{verb} left out: {}", classes.join(", "))
    };
    families.into_iter().map(warning).collect()
}
