//! Only after a reopen: a queue on disk lists its numbered files in the order of their names, so
//! file 10 comes before file 9.

use crate::subject::subject;
use std::collections::VecDeque;

const MESSAGES_A_FILE: usize = 8;

#[derive(Default)]
struct Spool {
    /// Each file's number, and its unread messages.
    files: VecDeque<(usize, VecDeque<u8>)>,
    written: usize,
}

impl Spool {
    fn append(&mut self, message: u8) {
        let number = self.written / MESSAGES_A_FILE;
        self.written += 1;
        match self.files.iter_mut().rfind(|file| file.0 == number) {
            Some((_, messages)) => messages.push_back(message),
            None => self.files.push_back((number, [message].into())),
        }
    }

    fn take(&mut self) -> Option<u8> {
        let (_, messages) = self.files.front_mut()?;
        let message = messages.pop_front();
        if messages.is_empty() {
            self.files.pop_front();
        }
        message
    }

    fn reopen(&mut self) {
        // The fault.
        self.files.make_contiguous().sort_by_cached_key(|(number, _)| number.to_string());
    }

    fn messages(&self) -> impl DoubleEndedIterator<Item = &u8> {
        self.files.iter().flat_map(|(_, messages)| messages)
    }
}

subject! {
    "spool";
    model: VecDeque<u8>;
    real: Spool = Spool::default();

    op append(message: u8) { model.push_back(message) } == { real.append(message) }
    op take() { model.pop_front() } == { real.take() }
    op oldest() { model.front() } == { real.messages().next() }
    op newest() { model.back() } == { real.messages().next_back() }
    op purge() { model.clear() } == { real.files.clear() }
    op reopen() {} == { real.reopen() }

    measure len: usize { model.len() }
    witness { append(0) for _ in 0..10 * MESSAGES_A_FILE; append(1); reopen(); newest(); }
}
