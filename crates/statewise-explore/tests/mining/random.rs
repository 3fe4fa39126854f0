//! Whatever is reported has held in every state shown.

use statewise_engine::{Rng, Value};
use statewise_explore::Miner;

const NAMES: [&str; 4] = ["a", "b", "item", "all"];
const TEXTS: [&str; 6] = ["", "it's: #1", "😀", "～", "\"\\\n\u{2028}", "__proto__"];

/// A value whose form depends on `shape` alone, and which often depends on `n`.
fn value(shape: &mut Rng, rng: &mut Rng, n: i128, depth: usize) -> Value {
    let (nullable, fickle) = (shape.one_in(5), shape.one_in(15));
    let made = match shape.below(if depth < 3 { 11 } else { 7 }) {
        0 => Value::Int(n),
        1 => Value::Int(n * (shape.below(7) as i128 - 3) + shape.below(3) as i128),
        2 => Value::Int(n + rng.below(4) as i128),
        3 => Value::Float(rng.below(4) as f64 / 2.0 - 1.0),
        4 => Value::Bool(n > 2),
        5 => TEXTS[n as usize % TEXTS.len()].into(),
        6 => TEXTS[rng.below(1 + shape.below(6))].into(),
        7 | 8 => {
            let (seed, stride) = (shape.bits(), *shape.choose(&[1, 2, 5]));
            let item = |i| value(&mut Rng::new(seed, 0), rng, (n + i * stride) % 7, depth + 1);
            (0..n % 4).map(item).collect()
        }
        _ => {
            let keys = ["id", *shape.choose(&TEXTS), "length"];
            let fields = keys.map(|key| (key, value(shape, rng, n, depth + 1)));
            Value::map(fields.into_iter().take(if shape.one_in(4) && n == 3 { 2 } else { 3 }))
        }
    };
    match made {
        _ if nullable && (n == 0 || rng.one_in(9)) => Value::Null,
        _ if fickle && rng.one_in(9) => Value::Int(n),
        made => made,
    }
}

fn state(seed: u64, rng: &mut Rng) -> (Vec<&'static str>, Vec<Value>) {
    let (n, mut shapes) = (rng.below(9), Rng::new(seed, 1));
    let values =
        NAMES.map(|_| value(&mut Rng::new(seed, shapes.below(5) as u64), rng, n as i128, 0));
    let active = [&["Off"][..], &["On", "Low"], &["On", "It's high"]][n.div_ceil(4)];
    (active.to_vec(), values.to_vec())
}

#[test]
fn every_invariant_holds_in_every_state_shown() {
    let mut reported = 0;
    for seed in 0..300 {
        let mut rng = Rng::new(seed, 9);
        let states: Vec<_> = (0..rng.below(80)).map(|_| state(seed, &mut rng)).collect();
        let mut miner = Miner::new(NAMES.map(String::from).to_vec(), &[3]);
        states.iter().for_each(|(active, values)| miner.observe(active, values));
        if seed % 2 == 0 {
            miner.complete();
        }
        for invariant in miner.invariants() {
            reported += 1;
            for (active, values) in &states {
                assert!(
                    invariant.holds(active, values),
                    "{} in {values:?}",
                    invariant.javascript()
                );
            }
        }
    }
    assert!(reported > 1000, "only {reported} were reported");
}
