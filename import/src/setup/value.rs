//! Typed reads from TOML, whose errors give the line and the key.

use std::ops::RangeInclusive;

use tassel_model::description::{Curve, CurveKey};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::suggest::nearest;
use crate::text::quoted;
use crate::{Error, Result};

pub(super) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

/// Where each line of a text starts.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset + 1).collect())
    }

    pub fn number_at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

/// A value, or an item of one, with the key that it was found under.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    lines: &'a Lines,
}

impl<'a> Value<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>, lines: &'a Lines) -> Self {
        Self { key: "the file", value, lines }
    }

    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.lines.number_at(self.value.span().start), format!("{}: {cause}", self.key))
    }

    pub fn warning(self, oddity: impl std::fmt::Display) -> String {
        self.error(oddity).to_string()
    }

    pub fn expected(self, kind: &str) -> Error {
        let found = match self.value.get_ref() {
            DeValue::String(text) => quoted(text),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            other => format!("a {}", other.type_str()),
        };
        self.error(format!("expected {kind}, found {found}"))
    }

    pub fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn as_flag(self) -> Option<bool> {
        self.value.get_ref().as_bool()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn text(self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.expected("a string in quotes"))
    }

    pub fn string(self) -> Result<String> {
        self.text().map(String::from)
    }

    /// Any number, `inf` and `nan` too.
    pub fn any_number(self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| self.expected("a number"))
    }

    /// A number that is finite as an f32, at full precision.
    pub fn precise(self) -> Result<f64> {
        let number = self.any_number()?;
        if (number as f32).is_finite() { Ok(number) } else { Err(self.expected("a finite number")) }
    }

    pub fn number(self) -> Result<f32> {
        self.precise().map(|number| number as f32)
    }

    pub fn within(self, range: RangeInclusive<f32>) -> Result<f32> {
        let number = self.any_number()? as f32;
        match (range.contains(&number), *range.end()) {
            (true, _) => Ok(number),
            (false, f32::MAX) => Err(self.expected(&format!("a finite number, {} or more", range.start()))),
            (false, end) => Err(self.error(format!("{number} is outside the range {} to {end}", range.start()))),
        }
    }

    /// An index into `length` things, which messages call `things`.
    pub fn index(self, length: usize, things: &str) -> Result<usize> {
        let index = self.any_number().ok().filter(|index| index.fract() == 0.0);
        match index.ok_or_else(|| self.expected("a name or an index"))? {
            index if (0.0..length as f64).contains(&index) => Ok(index as usize),
            index => Err(self.error(format!("index {index} is out of range: there are {length} {things}"))),
        }
    }

    pub fn list(self) -> Result<Vec<Self>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list in brackets"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list, or else this value alone.
    pub fn one_or_many(self) -> Vec<Self> {
        self.list().unwrap_or_else(|_| vec![self])
    }

    /// How many lists deep its first number lies.
    pub fn depth(self) -> usize {
        let first = |value: &&'a Spanned<DeValue<'a>>| value.get_ref().as_array()?.first();
        std::iter::successors(Some(self.value), first).filter(|value| value.get_ref().is_array()).count()
    }

    /// A list of exactly `N` numbers, each taken by `read`.
    pub fn array<const N: usize, T: Copy + Default>(self, read: impl Fn(Self) -> Result<T>) -> Result<[T; N]> {
        let items = self.list().ok().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| self.expected(&format!("a list of {N} numbers")))?;
        let mut numbers = [T::default(); N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = read(item)?;
        }
        Ok(numbers)
    }

    pub fn vector(self) -> Result<[f32; 3]> {
        self.array(Self::number)
    }

    pub fn rotation(self) -> Result<[f32; 4]> {
        match self.array(Self::number)? {
            [0.0, 0.0, 0.0, 0.0] => Err(self.error("a quaternion cannot be zero; no rotation is [0, 0, 0, 1]")),
            rotation => Ok(rotation),
        }
    }

    /// Points that are joined by straight lines, but for those that give their slopes.
    pub fn curve(self) -> Result<Curve> {
        let items = self.list()?;
        let mut points: Vec<[f32; 2]> = Vec::new();
        let mut slopes = Vec::new();
        for item in items {
            let (point, given) = item.curve_point()?;
            if let Some([before, _]) = points.last().filter(|before| before[0] > point[0]) {
                return Err(item.error(format!("positions must rise, but {} comes after {before}", point[0])));
            }
            points.push(point);
            slopes.push(given);
        }
        let sloped = |(key, given): (CurveKey, Option<[f32; 2]>)| {
            given.map_or(key, |[in_slope, out_slope]| CurveKey { in_slope, out_slope, ..key })
        };
        Ok(Curve::hermite(Curve::linear(&points).keys.into_iter().zip(slopes).map(sloped).collect()))
    }

    fn curve_point(self) -> Result<([f32; 2], Option<[f32; 2]>)> {
        // An infinite slope makes a step.
        let slope = |slope: Self| slope.within(f32::NEG_INFINITY..=f32::INFINITY);
        match self.one_or_many()[..] {
            [position, value, before, after] => {
                Ok(([position.number()?, value.number()?], Some([slope(before)?, slope(after)?])))
            }
            _ => Ok((self.array(Self::number)?, None)),
        }
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        // Unity's inspector, which people copy from, shows capitals.
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, choice)| choice).ok_or_else(|| {
            let names = || choices.iter().map(|&(name, _)| name);
            let all = names().collect::<Vec<_>>().join(", ");
            let nearest = nearest(text, names()).unwrap_or_default();
            self.error(format!("{} is not one of {all}; the nearest is \"{nearest}\"", quoted(text)))
        })
    }

    /// A member of this table, whatever other keys it has.
    pub fn member(self, key: &'a str) -> Option<Self> {
        self.value.get_ref().get(key).map(|value| Self { key, value, ..self })
    }

    /// A table that has no keys but `known`.
    pub fn table(self, known: &[impl AsRef<str>]) -> Result<Table<'a>> {
        let members = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let known = || known.iter().map(AsRef::as_ref);
        let unknown = members.keys().filter(|key| !known().any(|known| known == key.get_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(Table { whole: self, members }) };
        let nearest = nearest(key.get_ref(), known()).unwrap_or_default();
        let cause = format!("unknown key {} in {}; the nearest is \"{nearest}\"", quoted(key.get_ref()), self.key);
        Err(Error::at_line(self.lines.number_at(key.span().start), cause))
    }
}

/// A table whose keys are all known.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub whole: Value<'a>,
    members: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn get(self, key: &str) -> Option<Value<'a>> {
        self.members.get_key_value(key).map(|(key, value)| Value { key: key.get_ref(), value, ..self.whole })
    }

    pub fn require(self, key: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("`{key}` is missing")))
    }

    /// Overwrites `field` if the table has `key`.
    pub fn set<T>(self, key: &str, field: &mut T, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<()> {
        if let Some(value) = self.get(key) {
            *field = read(value)?;
        }
        Ok(())
    }

    /// The items of the list under `key`, which is empty if left out.
    pub fn list(self, key: &str) -> Result<Vec<Value<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), Value::list)
    }

    /// Each `[[key]]`. A lone `[key]` counts as one.
    pub fn sections(self, key: &str) -> Result<Vec<Value<'a>>> {
        match self.get(key) {
            Some(lone) if lone.is_table() => Ok(vec![lone]),
            _ => self.list(key),
        }
    }
}
