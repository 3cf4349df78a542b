//! Numbers, texts and lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::{Object, Reflect};
use wasm_bindgen::JsValue;

use crate::objects::items;
use crate::{Entries, Fault, Plain, Result, list};

/// The largest whole number below which JavaScript holds every one.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

impl Plain for f64 {
    fn to_js(&self) -> JsValue {
        (*self).into()
    }

    // Some settings and slopes may be infinite, so the model decides about that.
    fn from_js(value: &JsValue) -> Result<Self> {
        value.as_f64().filter(|number| !number.is_nan()).ok_or_else(|| Fault::expected("a number", value))
    }
}

impl Plain for f32 {
    /// The number with the fewest decimals that gives this one back, so that 0.2 is not 0.20000000298023224.
    fn to_js(&self) -> JsValue {
        let exact = f64::from(*self);
        let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(16);
        let mut rounded = scales.map(|scale: f64| (exact * scale).round() / scale);
        rounded.find(|&number| number as f32 == *self).unwrap_or(exact).into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        f64::from_js(value).map(|number| number as f32)
    }
}

fn whole(value: &JsValue, most: u64) -> Result<u64> {
    let fits = |number: &f64| number.fract() == 0.0 && (0.0..=most as f64).contains(number);
    let number = value.as_f64().filter(fits).map(|number| number as u64);
    number.ok_or_else(|| Fault::expected(&format!("a whole number from 0 to {most}"), value))
}

macro_rules! whole_numbers {
    ($($name:ident),*) => {$(
        impl Plain for $name {
            fn to_js(&self) -> JsValue {
                (*self as f64).into()
            }

            fn from_js(value: &JsValue) -> Result<Self> {
                whole(value, Self::MAX as u64).map(|number| number as Self)
            }
        }
    )*};
}

whole_numbers!(u8, u32, usize);

/// A number, or a `bigint` where a number would round it.
impl Plain for u64 {
    fn to_js(&self) -> JsValue {
        if *self <= MAX_SAFE_INTEGER { (*self as f64).into() } else { (*self).into() }
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        if !value.is_bigint() {
            return whole(value, MAX_SAFE_INTEGER);
        }
        Self::try_from(value.clone()).map_err(|_| Fault::new("expected a bigint of 64 bits, from 0"))
    }
}

impl Plain for bool {
    fn to_js(&self) -> JsValue {
        (*self).into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        value.as_bool().ok_or_else(|| Fault::expected("true or false", value))
    }
}

impl Plain for String {
    fn to_js(&self) -> JsValue {
        self.into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        value.as_string().ok_or_else(|| Fault::expected("a string", value))
    }
}

impl<T: Plain> Plain for Option<T> {
    fn to_js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::NULL, T::to_js)
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        if value.is_null() || value.is_undefined() { Ok(None) } else { T::from_js(value).map(Some) }
    }
}

impl<T: Plain> Plain for Vec<T> {
    fn to_js(&self) -> JsValue {
        list(self.iter().map(T::to_js))
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        items(value)
    }
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    fn to_js(&self) -> JsValue {
        list(self.iter().map(T::to_js))
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        items(value)?.try_into().map_err(|all: Vec<T>| Fault::new(format!("expected {N} items, not {}", all.len())))
    }
}

impl<T: Plain> Plain for Arc<T> {
    fn to_js(&self) -> JsValue {
        T::to_js(self)
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        T::from_js(value).map(Arc::new)
    }
}

/// A value that is converted elsewhere.
impl Plain for JsValue {
    fn to_js(&self) -> JsValue {
        self.clone()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        Ok(value.clone())
    }
}

/// An object whose keys are indices.
impl<T: Plain> Plain for BTreeMap<usize, T> {
    fn to_js(&self) -> JsValue {
        let map = Object::new();
        self.iter().for_each(|(index, item)| _ = Reflect::set(&map, &index.to_js(), &item.to_js()));
        map.into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        let mut map = Self::new();
        Entries::of(value)?.each(|key, item| {
            map.insert(key.parse().map_err(|_| Fault::new("expected an index as the key"))?, item);
            Ok(())
        })?;
        Ok(map)
    }
}
