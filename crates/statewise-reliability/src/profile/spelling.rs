//! Numbers and ranges that are written as text.

use super::Bar;
use statewise_engine::Value;

/// A number as people write a share: `0.25`, `25%` or `1/4`.
pub fn proportion(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().replace([',', '_'], "").parse::<f64>().ok();
    let parsed = match (text.trim().strip_suffix('%'), text.split_once('/')) {
        // Dividing by 100 would make 99.9% another number than 0.999.
        (Some(percent), _) => format!("{}e-2", percent.trim()).parse().ok(),
        (None, Some((part, whole))) => Some(part.trim().parse::<f64>().ok()? / number(whole)?),
        (None, None) => text.trim().parse().ok(),
    };
    parsed.filter(|number| number.is_finite())
}

/// `5..20`, `5..=20` or `5-20`, with both ends included.
pub(super) fn range(text: &str) -> Option<Bar> {
    let (min, max) = ["..=", "..", "-"].iter().find_map(|between| text.split_once(between))?;
    Some(Bar::Int(min.trim().parse().ok()?, max.trim().parse().ok()?))
}

/// What a key of a map from values to weights stands for. A key is always text.
pub(super) fn key(text: &str) -> Bar {
    match Value::from_json(text) {
        Ok(value @ (Value::Int(_) | Value::Float(_) | Value::Bool(_))) => Bar::Value(value),
        _ => range(text).unwrap_or_else(|| text.into()),
    }
}
