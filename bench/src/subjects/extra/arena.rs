//! Handles: an arena keeps four bits of a slot's generation, so a stale handle comes back to life
//! when its slot has been reused 16 times.

use crate::subject::subject;

const GENERATIONS: u8 = 16;

#[derive(Clone, Copy)]
struct Handle {
    slot: usize,
    generation: u8,
}

#[derive(Default)]
struct Slot {
    generation: u8,
    value: Option<u8>,
}

#[derive(Default)]
struct Arena {
    slots: Vec<Slot>,
    free: Vec<usize>,
    /// Every handle given out, stale ones included. The index past them is the null handle.
    handles: Vec<Handle>,
}

impl Arena {
    fn insert(&mut self, value: u8) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() - 1
        });
        self.slots[slot].value = Some(value);
        self.handles.push(Handle { slot, generation: self.slots[slot].generation });
    }

    fn live(&mut self, handle: usize) -> Option<&mut Slot> {
        let Handle { slot, generation } = *self.handles.get(handle)?;
        Some(&mut self.slots[slot]).filter(|slot| slot.generation == generation)
    }

    fn get(&mut self, handle: usize) -> Option<&mut u8> {
        self.live(handle)?.value.as_mut()
    }

    fn remove(&mut self, handle: usize) -> Option<u8> {
        let slot = self.live(handle)?;
        let value = slot.value.take()?;
        // The fault: a slot whose generations are used up should be retired.
        slot.generation = (slot.generation + 1) % GENERATIONS;
        self.free.push(self.handles[handle].slot);
        Some(value)
    }
}

subject! {
    "arena";
    model: Vec<Option<u8>>;
    real: Arena = Arena::default();

    op insert(value: u8) { model.push(Some(value)) } == { real.insert(value) }
    op remove(handle: usize below (model.len() + 1))
        { model.get_mut(handle).and_then(Option::take) } == { real.remove(handle) }
    op get(handle: usize below (model.len() + 1))
        { model.get(handle).copied().flatten() } == { real.get(handle).copied() }
    op set(handle: usize below (model.len() + 1), value: u8)
        { model.get_mut(handle).and_then(Option::as_mut).map(|old| *old = value) }
        == { real.get(handle).map(|old| *old = value) }
    op contains(handle: usize below (model.len() + 1))
        { model.get(handle).is_some_and(Option::is_some) } == { real.get(handle).is_some() }

    measure len: usize { real.slots.len() - real.free.len() }
    witness { insert(0), remove(handle) for handle in 0..16; insert(0); get(0); }
}
