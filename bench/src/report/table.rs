//! Markdown tables and the numbers in them.

const ABSENT: &str = "–";

pub fn print(title: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("## {title}\n");
    println!("| {} |", header.join(" | "));
    println!("|---|{}", "--:|".repeat(header.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}

pub fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| ABSENT.to_owned())
}

/// A whole number with commas between its thousands.
pub fn count(number: Option<f64>) -> String {
    or_dash(number.map(|number| with_commas(number.round() as u64)))
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

pub fn ratio(ratio: Option<f64>) -> String {
    or_dash(ratio.map(|ratio| format!("{ratio:.2}×")))
}

pub fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole}")
}
