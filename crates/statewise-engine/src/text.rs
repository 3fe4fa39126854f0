use crate::Rng;
use std::fmt::Debug;

/// A set of texts that an argument may take.
pub trait Language: Debug + Send + Sync {
    /// A random member. `size` suggests how long it may be, and `usize::MAX` asks for a long one.
    fn draw(&self, rng: &mut Rng, size: usize) -> String;

    /// Whether `text` is a member.
    fn contains(&self, text: &str) -> bool;

    /// Whether a user may write `text` in a scenario, though it might never be drawn.
    fn allows(&self, text: &str) -> bool {
        self.contains(text)
    }

    /// The member that a shrunk failure should show.
    fn simplest(&self) -> String;

    /// Every member, if there are at most `limit`.
    fn members(&self, _limit: usize) -> Option<Vec<String>> {
        None
    }
}

/// Texts with a length in a range, over given characters or over all of Unicode.
#[derive(Clone, Debug)]
pub struct Alphabet {
    /// The characters, simplest first. `None` allows all.
    pub chars: Option<Vec<char>>,
    /// The fewest characters.
    pub min: usize,
    /// The most characters.
    pub max: usize,
}

/// Characters that programs mishandle: separators, quotes, case pairs and each UTF-8 width.
const AWKWARD: &[char] = &[
    ' ',
    'A',
    '0',
    '/',
    '.',
    ',',
    ':',
    '=',
    '-',
    '"',
    '\'',
    '\\',
    '%',
    '\n',
    '\t',
    '\0',
    'é',
    'ß',
    'İ',
    '\u{301}',
    '中',
    '😀',
    char::MAX,
];

impl Alphabet {
    fn draw_char(&self, rng: &mut Rng, awkward: bool) -> char {
        match &self.chars {
            // Few distinct characters make shared prefixes and near-equal keys.
            Some(chars) if !awkward => *rng.choose(&chars[..chars.len().min(3)]),
            Some(chars) => *rng.choose(chars),
            None if !awkward || rng.one_in(3) => *rng.choose(&['a', 'b', 'c']),
            None if rng.one_in(4) => char::from(b' ' + rng.below(95) as u8),
            None if rng.one_in(8) => char::from_u32(rng.below(0x11_0000) as u32).unwrap_or('z'),
            None => *rng.choose(AWKWARD),
        }
    }
}

impl Language for Alphabet {
    fn draw(&self, rng: &mut Rng, size: usize) -> String {
        let length = if size == usize::MAX && rng.one_in(2) {
            self.max
        } else {
            self.min + rng.below(size.min(self.max - self.min) + 1)
        };
        let awkward = rng.one_in(2);
        (0..length).map(|_| self.draw_char(rng, awkward)).collect()
    }

    fn contains(&self, text: &str) -> bool {
        let allowed = |c| self.chars.as_ref().is_none_or(|chars| chars.contains(&c));
        (self.min..=self.max).contains(&text.chars().count()) && text.chars().all(allowed)
    }

    fn members(&self, limit: usize) -> Option<Vec<String>> {
        let chars = self.chars.as_ref()?;
        let (mut members, mut longest) = (Vec::new(), vec![String::new()]);
        for length in 0..=self.max {
            if length > 0 {
                if members.len() + longest.len() * chars.len() > limit {
                    return None;
                }
                let longer = |text| chars.iter().map(move |c| format!("{text}{c}"));
                longest = longest.iter().flat_map(longer).collect();
            }
            members.extend(longest.iter().filter(|_| length >= self.min).cloned());
        }
        Some(members)
    }

    fn simplest(&self) -> String {
        let first = self.chars.as_ref().map_or('a', |chars| chars[0]);
        std::iter::repeat_n(first, self.min).collect()
    }
}
