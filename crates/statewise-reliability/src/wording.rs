//! Numbers and names as people read them. A limit is always rounded towards the weaker claim.

use statewise_engine::grouped;
use std::time::Duration;

/// An upper limit of a failure rate, to four digits.
pub(crate) fn rate_at_most(rate: f64) -> String {
    let unit = 10f64.powf(rate.log10().floor() - 3.0);
    let rounded = ((rate / unit).ceil() * unit).min(1.0);
    if rounded < 0.01 { format!("{rounded:.3e}") } else { short(rounded, 5) }
}

/// A rate as "1 in so many", where that is no stronger than the rate itself.
pub(crate) fn one_in(rate: f64) -> String {
    format!("1 in {}", grouped(rate.recip() as u64))
}

pub(crate) fn percent(fraction: f64) -> String {
    format!("{}%", short(fraction * 100.0, if (0.01..=0.99).contains(&fraction) { 2 } else { 7 }))
}

/// `number` with at most this many decimals.
pub(crate) fn short(number: f64, decimals: usize) -> String {
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A rough time, in one unit.
pub(crate) fn roughly(time: Duration) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "year"), (86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let seconds = time.as_secs_f64();
    let (size, unit) =
        UNITS.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "second"));
    statewise_engine::counted(((seconds / size).round() as u64).max(1), unit)
}

/// `name` in backticks, without characters that a terminal would act on.
pub(crate) fn quoted(name: &str) -> String {
    let show = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    format!("`{}`", name.chars().map(show).collect::<String>())
}

pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_rounded_towards_the_weaker_claim() {
        assert_eq!(rate_at_most(9.98521e-5), "9.986e-5");
        assert_eq!(rate_at_most(0.123401), "0.1235");
        assert_eq!(rate_at_most(1.0), "1");
        assert_eq!(one_in(1.00001e-4), "1 in 9,999");
        assert_eq!(percent(0.99999), "99.999%");
    }

    #[test]
    fn control_characters_are_shown_and_not_sent() {
        assert_eq!(quoted("a\u{1b}[2J\n"), r"`a\u{1b}[2J\n`");
    }
}
