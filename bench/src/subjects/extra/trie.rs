//! String keys: removing a key from a trie also removes the longer keys that start with it.

use crate::subject::subject;
use std::collections::BTreeMap;

#[derive(Default)]
struct Trie {
    value: Option<u8>,
    children: BTreeMap<u8, Trie>,
}

impl Trie {
    fn insert(&mut self, key: &str, value: u8) -> Option<u8> {
        let node = key.bytes().fold(self, |node, byte| node.children.entry(byte).or_default());
        node.value.replace(value)
    }

    fn find(&self, key: &str) -> Option<&Self> {
        key.bytes().try_fold(self, |node, byte| node.children.get(&byte))
    }

    fn get(&self, key: &str) -> Option<u8> {
        self.find(key)?.value
    }

    fn remove(&mut self, key: &[u8]) -> Option<u8> {
        let Some((byte, rest)) = key.split_first() else { return self.value.take() };
        let value = self.children.get_mut(byte)?.remove(rest)?;
        if rest.is_empty() {
            // The fault: only a node without children may go.
            self.children.remove(byte);
        }
        Some(value)
    }

    fn count(&self) -> usize {
        usize::from(self.value.is_some()) + self.children.values().map(Self::count).sum::<usize>()
    }
}

subject! {
    "trie";
    model: BTreeMap<String, u8>;
    real: Trie = Trie::default();

    op insert(key: String, value: u8)
        { model.insert(key.clone(), value) } == { real.insert(&key, value) }
    op remove(key: String) { model.remove(&key) } == { real.remove(key.as_bytes()) }
    op get(key: String) { model.get(&key).copied() } == { real.get(&key) }
    op count_prefixed(prefix: String)
        { model.keys().filter(|key| key.starts_with(&prefix)).count() }
        == { real.find(&prefix).map_or(0, Trie::count) }
    op clear() { model.clear() } == { *real = Trie::default() }

    measure len: usize { model.len() }
    witness { insert("a".into(), 0); insert("aa".into(), 0); remove("a".into()); get("aa".into()); }
}
