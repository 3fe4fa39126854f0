//! Numbers and lists in messages.

/// Each run of equal items, with its length.
pub fn repeats<T: PartialEq>(items: &[T]) -> impl Iterator<Item = (&T, usize)> {
    items.chunk_by(|a, b| a == b).map(|run| (&run[0], run.len()))
}

/// `number` with a comma between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `number` and `noun`, in the singular or the plural.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `items` with commas between them, and the word `joint` before the last.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>, joint: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {joint} {last}", items.join(", ")) }
}
