//! `[world]`.

use tassel_model::settings::{Settings, Smoothing, Teleport};

use super::value::Value;
use crate::Result;

enum Field<'a> {
    Number(&'a mut f32),
    Whole(&'a mut u32),
    Flag(&'a mut bool),
    Vector(&'a mut [f32; 3]),
    Smoothing(&'a mut Smoothing),
    Teleport(&'a mut Teleport),
}

type Key = (&'static str, fn(&mut Settings) -> Field<'_>);

macro_rules! keys {
    ($($field:ident $kind:ident,)*) => {
        &[$((stringify!($field), |settings| Field::$kind(&mut settings.$field)),)*]
    };
}

const KEYS: &[Key] = keys! {
    tick_rate Number,
    substeps Whole,
    max_catch_up Whole,
    smoothing Smoothing,
    sleep Flag,
    sleep_speed Number,
    sleep_time Number,
    teleport_distance Number,
    teleport Teleport,
    wind Vector,
    gust_strength Number,
    gust_frequency Number,
    gust_seed Whole,
    contact_correction Number,
    contact_slop Number,
    max_contact_push Number,
    contact_passes Whole,
    contact_events Flag,
    contact_points Flag,
    event_capacity Whole,
    max_world_colliders Whole,
    max_neighbours Whole,
    max_hand_reach Number,
    command_capacity Whole,
    command_growth Flag,
};

const SMOOTHINGS: &[(&str, Smoothing)] =
    &[("none", Smoothing::None), ("interpolate", Smoothing::Interpolate), ("extrapolate", Smoothing::Extrapolate)];
const TELEPORTS: &[(&str, Teleport)] = &[("keep", Teleport::Keep), ("reset", Teleport::Reset)];

pub(super) fn read(section: Value, settings: &mut Settings) -> Result<()> {
    let table = section.table(&KEYS.iter().map(|&(key, _)| key).collect::<Vec<_>>())?;
    for &(key, field) in KEYS {
        let Some(value) = table.get(key) else { continue };
        // Tried alone on the defaults, so that a refusal is this key's.
        let mut trial = Settings::default();
        let fits = store(value, field(&mut trial))?;
        match trial.check() {
            Err(tassel_model::error::Error::Invalid { cause, .. }) if fits => return Err(value.error(cause)),
            Err(tassel_model::error::Error::Invalid { cause, .. }) => {
                let range = cause.split_once("range ").map_or(&*cause, |(_, range)| range);
                return Err(value.expected(&format!("a whole number in the range {range}")));
            }
            _ if !fits => return Err(value.expected(&format!("a whole number in the range 0 to {}", u32::MAX))),
            _ => store(value, field(settings))?,
        };
    }
    Ok(())
}

/// Returns whether the value fits the field's type. If not, it stores one that makes the check state the range.
fn store(value: Value, field: Field) -> Result<bool> {
    let number = |value: Value| value.any_number().map(|number| number as f32);
    match field {
        Field::Number(field) => *field = number(value)?,
        Field::Flag(field) => *field = value.flag()?,
        Field::Vector(field) => *field = value.array(number)?,
        Field::Smoothing(field) => *field = value.choice(SMOOTHINGS)?,
        Field::Teleport(field) => *field = value.choice(TELEPORTS)?,
        Field::Whole(field) => {
            let number = value.any_number()?;
            let fits = f64::from(number as u32) == number;
            *field = if fits { number as u32 } else { u32::MAX };
            return Ok(fits);
        }
    }
    Ok(true)
}
