//! Steps that get dearer: an editor copies its text for every edit, and trims a full history at
//! the wrong end.

use crate::subject::subject;
use std::{collections::VecDeque, mem::replace};

const HISTORY: usize = 200;

#[derive(Clone, Debug, Default)]
struct Editor {
    text: Vec<u8>,
    past: VecDeque<Vec<u8>>,
    future: Vec<Vec<u8>>,
    /// The fault.
    trims_newest: bool,
}

impl Editor {
    fn edit(&mut self) -> &mut Vec<u8> {
        self.future.clear();
        self.past.push_back(self.text.clone());
        if self.past.len() > HISTORY {
            self.past.remove(if self.trims_newest { HISTORY } else { 0 });
        }
        &mut self.text
    }

    fn undo(&mut self) {
        if let Some(text) = self.past.pop_back() {
            self.future.push(replace(&mut self.text, text));
        }
    }

    fn redo(&mut self) {
        if let Some(text) = self.future.pop() {
            self.past.push_back(replace(&mut self.text, text));
        }
    }

    fn save(&mut self) {
        self.past.clear();
        self.future.clear();
    }
}

subject! {
    "editor";
    model: Editor;
    real: Editor = Editor { trims_newest: true, ..Editor::default() };

    op insert(at: usize below (model.text.len() + 1), byte: u8)
        { model.edit().insert(at, byte) } == { real.edit().insert(at, byte) }
    op delete(at: usize below (model.text.len())) when (!model.text.is_empty())
        { model.edit().remove(at) } == { real.edit().remove(at) }
    op undo() { model.undo() } == { real.undo() }
    op redo() { model.redo() } == { real.redo() }
    op save() { model.save() } == { real.save() }

    invariant { &model.text } == { &real.text }
    measure len: usize { real.text.len() }
    witness { insert(0, 0) for _ in 0..=HISTORY; undo(); }
}
