//! Building an avatar in code: its skeleton, colliders, hands and skin.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::{Collider, Description, Hand, HandCollider, HumanBone, Permission, Shape, SkinJoint};

use crate::mirror::{Mirror, choices, choose, item, mirror, read, write};
use crate::pointers::{give_index, give_object, list, need, text};
use crate::status::{Result, TasselStatus, free, guard, invalid};
use crate::transform::{TASSEL_NONE, TasselMatrix, TasselTransform};

/// A skeleton and everything that moves it. Nodes, colliders and chains are counted from 0, and their indices are
/// checked when it is compiled. An `index` argument gets that of the new item, and may be null.
#[derive(Default)]
pub struct TasselDescription {
    pub(crate) description: Description,
    /// Those of the files that it was read from.
    pub(crate) warnings: Vec<String>,
    /// What the last search for sheets, or for a sheet's colliders, did.
    pub(crate) sheet_report: String,
}

/// The kinds of `TasselShape`.
#[repr(u32)]
pub enum TasselShapeKind {
    /// Around `start`.
    Sphere = 0,
    /// Around the line from `start` to `end`.
    Capsule = 1,
    /// Through `start`, with `end` as its normal, which points to the free side.
    Plane = 2,
    /// The convex hull of a sphere of `radius` around `start` and one around `end`. The second radius is the
    /// `end_radius` beside the shape.
    TaperedCapsule = 3,
}

/// A collider's shape, in its own space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselShape {
    /// A `TasselShapeKind`.
    pub kind: u32,
    /// A centre, an end, or a point of a plane.
    pub start: [f32; 3],
    /// The other end, or a normal.
    pub end: [f32; 3],
    /// In metres.
    pub radius: f32,
}

/// With the `end_radius` that goes beside it, since structs hold it in their middle and it cannot grow.
impl Mirror<Shape> for (TasselShape, f32) {
    fn of(shape: &Shape) -> Self {
        let (kind, start, end, radius, end_radius) = match *shape {
            Shape::Sphere { center, radius } => (TasselShapeKind::Sphere as u32, center, center, radius, 0.0),
            Shape::Capsule { start, end, radius } => (TasselShapeKind::Capsule as u32, start, end, radius, 0.0),
            Shape::Plane { point, normal } => (TasselShapeKind::Plane as u32, point, normal, 0.0, 0.0),
            Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
                (TasselShapeKind::TaperedCapsule as u32, start, end, start_radius, end_radius)
            }
            _ => (TASSEL_NONE, [0.0; 3], [0.0; 3], 0.0, 0.0),
        };
        (TasselShape { kind, start, end, radius }, end_radius)
    }

    fn apply(self, shape: &mut Shape) -> Result {
        let (TasselShape { kind, start, end, radius }, end_radius) = self;
        let tapered = Shape::TaperedCapsule { start, end, start_radius: radius, end_radius };
        let all = [
            (TasselShapeKind::Sphere as u32, Shape::Sphere { center: start, radius }),
            (TasselShapeKind::Capsule as u32, Shape::Capsule { start, end, radius }),
            (TasselShapeKind::Plane as u32, Shape::Plane { point: start, normal: end }),
            (TasselShapeKind::TaperedCapsule as u32, tapered),
        ];
        choose(kind, "TasselShapeKind", all).map(|chosen| *shape = chosen)
    }
}

pub(crate) const POINT: Shape = Shape::Sphere { center: [0.0; 3], radius: 0.0 };

/// A shape that moves with a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselCollider {
    /// The struct's sizeof.
    pub size: u32,
    /// The node that carries it.
    pub node: u32,
    /// Default a sphere of radius 0.
    pub shape: TasselShape,
    /// Keeps bones inside a sphere or capsule. Default 0.
    pub inside: u32,
    /// Tests only a PhysBone's tail. Default 0.
    pub bones_as_spheres: u32,
    /// Default 1.
    pub enabled: u32,
    /// A tapered capsule's radius at `shape.end`. Other kinds ignore it. Default 0.
    pub end_radius: f32,
}

mirror!(TasselCollider => Collider { node, inside, bones_as_spheres, enabled; (shape, end_radius): shape });

/// One of an avatar's hands.
#[repr(u32)]
pub enum TasselHand {
    /// Its own left.
    Left = 0,
    /// Its own right.
    Right = 1,
}

choices!(TasselHand => Hand { Left, Right });

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_collider_default(out: *mut TasselCollider, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(Collider::new(0, POINT))) }
}

/// Makes an empty description.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_new(
    out: Option<&mut MaybeUninit<Option<Box<TasselDescription>>>>,
) -> TasselStatus {
    guard(|| give_object(out, || Ok(TasselDescription::default())))
}

/// Frees a description.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_free(description: Option<Box<TasselDescription>>) {
    free(description);
}

/// Adds a node. The parent of a top node is `TASSEL_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_node(
    description: Option<&mut TasselDescription>,
    name: *const c_char,
    parent: u32,
    rest: Option<&TasselTransform>,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (description, name) = (&mut need!(description).description, unsafe { text(name, "name") }?);
        description.add_node(name, parent.over(None)?, bytemuck::cast(*need!(rest)));
        give_index(index, &description.nodes)
    })
}

/// Adds a collider, which chains can then list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_collider(
    description: Option<&mut TasselDescription>,
    collider: *const TasselCollider,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        let colliders = &mut need!(description).description.colliders;
        // SAFETY: the caller keeps the header's rules for pointers.
        colliders.push(unsafe { read(collider, Collider::new(0, POINT)) }?);
        give_index(index, colliders)
    })
}

/// What a description holds that an upload can strip.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum TasselPart {
    /// No chain swings it or its descendants, or aims at them. They keep their places in a pose.
    Node = 0,
    /// It covers no node.
    PhysBone = 1,
    /// It touches nothing.
    Collider = 2,
}

/// Says whether an upload strips a `TasselPart`, as it does what Unity tags `EditorOnly`. No index changes.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_set_editor_only(
    description: Option<&mut TasselDescription>,
    part: u32,
    index: u32,
    editor_only: bool,
) -> TasselStatus {
    guard(|| {
        let Description { nodes, physbones, colliders, .. } = &mut need!(description).description;
        let parts = [TasselPart::Node, TasselPart::PhysBone, TasselPart::Collider].map(|part| (part as u32, part));
        let mark = match choose(part, "TasselPart", parts)? {
            TasselPart::Node => &mut item("node", nodes, index)?.editor_only,
            TasselPart::PhysBone => &mut item("PhysBone", physbones, index)?.editor_only,
            TasselPart::Collider => &mut item("collider", colliders, index)?.editor_only,
        };
        *mark = editor_only;
        Ok(())
    })
}

/// Says whether a collider pushes the `wearer`'s PhysBones and `others`' as a hand does, without their listing it.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_set_collider_global(
    description: Option<&mut TasselDescription>,
    collider: u32,
    wearer: bool,
    others: bool,
) -> TasselStatus {
    guard(|| {
        let colliders = &mut need!(description).description.colliders;
        item("collider", &*colliders, collider)?;
        colliders[collider as usize].global = Permission { wearer, others };
        Ok(())
    })
}

/// Adds a part to a `TasselHand`: first its palm, then any fingers. Without any, they are sized from the humanoid.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_add_hand(
    description: Option<&mut TasselDescription>,
    hand: u32,
    node: u32,
    shape: Option<&TasselShape>,
) -> TasselStatus {
    guard(|| {
        let shape = *need!(shape);
        if shape.kind == TasselShapeKind::TaperedCapsule as u32 {
            return Err(invalid("a tapered capsule needs an end_radius: use tassel_description_add_tapered_hand"));
        }
        add_hand(description, hand, node, (shape, 0.0))
    })
}

/// The same for a part that may be a tapered capsule, with its radius at `shape->end`. Other kinds ignore that.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_add_tapered_hand(
    description: Option<&mut TasselDescription>,
    hand: u32,
    node: u32,
    shape: Option<&TasselShape>,
    end_radius: f32,
) -> TasselStatus {
    guard(|| add_hand(description, hand, node, (*need!(shape), end_radius)))
}

fn add_hand(description: Option<&mut TasselDescription>, hand: u32, node: u32, shape: (TasselShape, f32)) -> Result {
    let part = HandCollider::new(hand.over(Hand::Left)?, node as usize, shape.over(POINT)?);
    need!(description).description.hands.get_or_insert_default().push(part);
    Ok(())
}

/// Says which node is a humanoid bone, by its VRM 1.0 name, such as `leftUpperArm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_set_human_bone(
    description: Option<&mut TasselDescription>,
    bone: *const c_char,
    node: u32,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(bone, "bone") }?;
        let bone = HumanBone::from_name(name).ok_or_else(|| invalid(format!("{name:?} is no humanoid bone")))?;
        need!(description).description.humanoid.insert(bone, node as usize);
        Ok(())
    })
}

/// Adds a node that vertices are bound to. Skinning matrices come in this order.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_add_skin_joint(
    description: Option<&mut TasselDescription>,
    node: u32,
    inverse_bind: Option<&TasselMatrix>,
) -> TasselStatus {
    guard(|| {
        need!(description).description.skin_joints.push(SkinJoint::new(node as usize, need!(inverse_bind).rows));
        Ok(())
    })
}

/// Copies a caller's list of indices, which must be null or valid.
pub(crate) unsafe fn indices(items: *const u32, count: usize, name: &str) -> Result<Vec<usize>> {
    // SAFETY: this function's own condition.
    Ok(unsafe { list(items, count, name) }?.iter().map(|&index| index as usize).collect())
}
