//! The keys that springs and PhysBones share.

use tassel_model::description::{ChainOptions, Permission};

use super::value::{NOT_NEGATIVE, Table, Value};
use crate::Result;

pub(super) const OPTION_KEYS: &[&str] = &["enabled", "weight", "continuous", "wind_response", "world_collision"];

pub(super) fn permission(value: Value) -> Result<Permission> {
    if let Some(allowed) = value.as_flag() {
        return Ok(allowed.into());
    }
    if !value.is_table() {
        return Err(value.expected("true, false or { self = …, others = … }"));
    }
    let table = value.table(&["self", "others"])?;
    let mut permission = Permission::from(true);
    table.set("self", &mut permission.wearer, Value::flag)?;
    table.set("others", &mut permission.others, Value::flag)?;
    Ok(permission)
}

pub(super) fn options(table: Table, options: &mut ChainOptions) -> Result<()> {
    table.set("enabled", &mut options.enabled, Value::flag)?;
    table.set("weight", &mut options.weight, |value| value.within(0.0..=1.0))?;
    table.set("continuous", &mut options.continuous, Value::flag)?;
    table.set("wind_response", &mut options.wind_response, |value| value.within(NOT_NEGATIVE))?;
    table.set("world_collision", &mut options.world_collision, Value::flag)
}
