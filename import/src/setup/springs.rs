//! `[[spring]]`.

use std::convert::identity;

use tassel_model::check::{self, LARGEST};
use tassel_model::description::{MAX_COLLIDERS, Spring, SpringJoint};

use super::context::{Context, missing, point_in_metres};
use super::options::{OPTION_KEYS, options, permission};
use super::spring_limit::{LIMIT_KINDS, LimitKeys, LimitKind, radians};
use super::types::Setup;
use super::value::{Table, Value};
use crate::Result;
use crate::hierarchy::label;

const KEYS: &[&str] = &[
    "name",
    "node",
    "joints",
    "endpoint_position",
    "center",
    "stiffness",
    "drag",
    "gravity_power",
    "gravity_direction",
    "hit_radius",
    "limit_type",
    "limit_angle",
    "limit_yaw",
    "limit_rotation",
    "colliders",
    "allow_collision",
    "allow_grabbing",
];

/// Makes a spring, or changes some.
pub(super) fn read(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let table = section.table(&[KEYS, OPTION_KEYS].concat())?;
    let Setup { description, warnings, .. } = setup;
    let chosen = match table.get("joints") {
        Some(joints) => {
            description.springs.push(new_spring(table, joints, context)?);
            vec![description.springs.len() - 1]
        }
        None => choose(table, &description.springs, context)?,
    };
    if chosen.is_empty() {
        warnings.push(section.warning("the model has no VRM springs; `joints` makes one"));
        apply(table, "", &mut Spring::default(), context)?;
    }
    let colliders = context.listed_colliders(table, &description.colliders)?;
    for &index in &chosen {
        let spring = &mut description.springs[index];
        apply(table, &check::label("spring", index, &spring.name), spring, context)?;
        spring.colliders.extend(&colliders);
        if spring.colliders.len() > MAX_COLLIDERS {
            return Err(section.error(format!("a spring is over the limit of {MAX_COLLIDERS} colliders")));
        }
    }
    let joints = chosen.iter().flat_map(|&index| &description.springs[index].joints);
    warnings.extend(unused_limit_keys(table, joints.map(|joint| LimitKeys::of(joint.limit).kind).collect()));
    Ok(())
}

fn new_spring(table: Table, joints: Value, context: &Context) -> Result<Spring> {
    if let Some(node) = table.get("node") {
        return Err(node.error("it chooses a spring that exists, and `joints` makes a new one: give one or the other"));
    }
    let from_root_to_tip = |mut matches: Vec<usize>| {
        matches.sort_by_cached_key(|&node| context.names.lineage(node).count());
        matches
    };
    let nodes = context.nodes(joints, from_root_to_tip)?;
    if let Some(pair) = nodes.windows(2).find(|pair| !context.scales.hierarchy.descends(pair[1], pair[0])) {
        let [before, node] = [pair[0], pair[1]].map(|node| label(context.names.nodes, node));
        return Err(joints.error(format!("{node} does not descend from the joint before it, {before}")));
    }
    let mut spring = Spring::through(nodes);
    table.set("name", &mut spring.name, Value::string)?;
    Ok(spring)
}

fn choose(table: Table, springs: &[Spring], context: &Context) -> Result<Vec<usize>> {
    let mut chosen: Vec<usize> = (0..springs.len()).collect();
    if let Some(value) = table.get("name") {
        let name = value.text()?;
        chosen.retain(|&spring| springs[spring].name == name);
        if chosen.is_empty() {
            return Err(value.error(missing("spring", name, springs.iter().map(|spring| &*spring.name))));
        }
    }
    if let Some(value) = table.get("node") {
        let mut nodes = context.nodes(value, identity)?;
        nodes.sort_unstable();
        chosen.retain(|&spring| springs[spring].joints.iter().any(|joint| nodes.binary_search(&joint.node).is_ok()));
        if chosen.is_empty() {
            return Err(value.error(format!("{} is in no such spring", label(context.names.nodes, nodes[0]))));
        }
    }
    Ok(chosen)
}

/// `title` names the spring in messages.
fn apply(table: Table, title: &str, spring: &mut Spring, context: &Context) -> Result<()> {
    table.set("allow_collision", &mut spring.allow_collision, permission)?;
    table.set("allow_grabbing", &mut spring.allow_grabbing, permission)?;
    options(table, &mut spring.options)?;
    table.set("center", &mut spring.center, |value| unless_false(value, |node| context.names.node(node)))?;
    if let Some(last) = spring.joints.last() {
        let point = |value| point_in_metres(value, context.scales.of(last.node));
        table.set("endpoint_position", &mut spring.end, |value| unless_false(value, point))?;
    }

    let keys = JointKeys { table, title, has_tail: spring.end.is_none() };
    let joints: &mut [SpringJoint] = &mut spring.joints;
    let signed = |value: Value| value.within(-LARGEST..=LARGEST);
    keys.set("stiffness", 0, joints, signed, |joint| &mut joint.stiffness)?;
    keys.set("drag", 0, joints, |value| value.within(0.0..=1.0), |joint| &mut joint.drag)?;
    keys.set("gravity_power", 0, joints, signed, |joint| &mut joint.gravity_power)?;
    keys.set("gravity_direction", 1, joints, |value| value.array(signed), |joint| &mut joint.gravity_direction)?;
    keys.set("hit_radius", 0, joints, |value| value.within(0.0..=LARGEST), |joint| &mut joint.hit_radius)?;
    keys.set("limit_rotation", 1, joints, Value::rotation, |joint| &mut joint.limit_rotation)?;

    let mut limits: Vec<LimitKeys> = joints.iter().map(|joint| LimitKeys::of(joint.limit)).collect();
    let degrees = |most: f32| move |value: Value| value.within(0.0..=most).and(value.precise()).map(radians);
    keys.set("limit_type", 0, &mut limits, |value| value.choice(LIMIT_KINDS), |limit| &mut limit.kind)?;
    keys.set("limit_angle", 0, &mut limits, degrees(180.0), |limit| &mut limit.angle)?;
    keys.set("limit_yaw", 0, &mut limits, degrees(90.0), |limit| &mut limit.yaw)?;
    joints.iter_mut().zip(limits).for_each(|(joint, keys)| joint.limit = keys.limit());
    Ok(())
}

fn unless_false<'a, T>(value: Value<'a>, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
    if value.as_flag() == Some(false) { Ok(None) } else { read(value).map(Some) }
}

fn unused_limit_keys(table: Table, kinds: Vec<LimitKind>) -> Vec<String> {
    let mut unused = Vec::new();
    if kinds.iter().all(|&kind| kind == LimitKind::None) {
        unused.extend([("limit_angle", "set"), ("limit_rotation", "set")]);
    }
    if !kinds.contains(&LimitKind::Spherical) {
        unused.push(("limit_yaw", "\"spherical\""));
    }
    let warning = |(key, need)| Some(table.get(key)?.warning(format!("it counts only if limit_type is {need}")));
    unused.into_iter().filter_map(warning).collect()
}

/// Keys that hold one value for all of a spring's joints, or a list with one for each.
struct JointKeys<'a> {
    table: Table<'a>,
    title: &'a str,
    /// Whether the last joint is only a tail, so that a list may leave it out.
    has_tail: bool,
}

impl<'a> JointKeys<'a> {
    /// `depth` is 1 where a single value is itself a list.
    fn set<J, T: Copy>(
        &self,
        key: &str,
        depth: usize,
        joints: &mut [J],
        read: impl Fn(Value<'a>) -> Result<T>,
        field: fn(&mut J) -> &mut T,
    ) -> Result<()> {
        let Some(value) = self.table.get(key) else { return Ok(()) };
        let is_list = value.depth() > depth;
        let items = if is_list { value.list()? } else { vec![value] };
        let values = items.into_iter().map(read).collect::<Result<Vec<T>>>()?;
        let fits = !is_list || values.len() == joints.len() || (self.has_tail && values.len() + 1 == joints.len());
        let Some(last) = values.last().filter(|_| fits || joints.is_empty()) else {
            return Err(value.expected(&format!(
                "one value, or one for each of the {} joints of {}",
                joints.len(),
                self.title
            )));
        };
        for (index, joint) in joints.iter_mut().enumerate() {
            *field(joint) = *values.get(index).unwrap_or(last);
        }
        Ok(())
    }
}
