//! A walk across a square from one corner: narrow and deep, with guards.

use super::checker::Space;

#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Grid<const SIDE: u32> {
    x: u32,
    y: u32,
}

#[statewise::machine(clone)]
impl<const SIDE: u32> Grid<SIDE> {
    #[op(when = self.x + 1 < SIDE)]
    fn right(&mut self) {
        self.x += 1;
    }

    #[op(when = self.y + 1 < SIDE)]
    fn up(&mut self) {
        self.y += 1;
    }

    #[invariant]
    fn is_inside(&self) -> bool {
        self.x < SIDE && self.y < SIDE
    }

    #[measure]
    fn column(&self) -> u32 {
        self.x
    }

    #[measure]
    fn row(&self) -> u32 {
        self.y
    }

    #[fingerprint]
    fn whole(&self) -> &Self {
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Direction {
    Right,
    Up,
}

impl<const SIDE: u32> Space for Grid<SIDE> {
    type Action = Direction;

    fn list_actions(&self, actions: &mut Vec<Direction>) {
        actions.extend((self.x + 1 < SIDE).then_some(Direction::Right));
        actions.extend((self.y + 1 < SIDE).then_some(Direction::Up));
    }

    fn act(&mut self, direction: Direction) {
        match direction {
            Direction::Right => self.right(),
            Direction::Up => self.up(),
        }
    }

    fn is_sound(&self) -> bool {
        self.is_inside()
    }
}
