//! Places things on a line, in order and apart, as near as can be to where they wish to be.

pub struct Wish {
    pub x: f64,
    pub weight: f64,
    /// The least distance from the one before.
    pub distance: f64,
}

/// Things that are pressed together, and so move as one.
struct Block {
    count: usize,
    weight: f64,
    shift: f64,
}

/// The places with the least weighted squared error, found by pooling adjacent violators.
pub fn spread(wishes: &[Wish]) -> Vec<f64> {
    let (mut packed, mut blocks) = (Vec::new(), Vec::<Block>::new());
    for wish in wishes {
        let x = packed.last().map_or(0.0, |before| before + wish.distance);
        packed.push(x);
        let mut block = Block { count: 1, weight: wish.weight, shift: wish.x - x };
        while let Some(before) = blocks.pop_if(|before| before.shift > block.shift) {
            let weight = before.weight + block.weight;
            let shift = (before.shift * before.weight + block.shift * block.weight) / weight;
            block = Block { count: before.count + block.count, weight, shift };
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift, block.count));
    packed.iter().zip(shifts).map(|(x, shift)| x + shift).collect()
}
