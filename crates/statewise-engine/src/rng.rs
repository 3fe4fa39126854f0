/// A small generator whose stream is the same on every platform.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The generator for one of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(crate::hash::mix(crate::hash::mix(1, seed), stream))
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let product = (self.0 as u128).wrapping_mul((self.0 ^ 0xd1b5_4a32_d192_ed03) as u128);
        (product >> 64) as u64 ^ product as u64
    }

    /// A number in `0..count`, or 0 if `count` is 0.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        ((self.bits() as u128).wrapping_mul(count as u128) >> 64) as usize
    }

    /// True once in `count` times.
    #[inline(always)]
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of `items`, which must not be empty.
    #[inline(always)]
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// A number in `0..=max`.
    #[inline(always)]
    pub fn up_to(&mut self, max: u128) -> u128 {
        if max <= u64::MAX as u128 {
            return (self.bits() as u128).wrapping_mul(max + 1) >> 64;
        }
        let wide = (self.bits() as u128) << 64 | self.bits() as u128;
        max.checked_add(1).map_or(wide, |count| wide % count)
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}
