//! Reads the values of a side-car. A key whose value is zero, false or empty may be left out.

use serde_json::Value;

pub(super) fn number(value: &Value) -> usize {
    value
        .as_u64()
        .map_or(0, |number| number.min(u32::MAX.into()) as usize)
}

pub(super) fn flag(value: &Value) -> bool {
    value.as_bool().unwrap_or(false)
}

pub(super) fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}
