//! Points and rectangles in pixels, with y growing downwards.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub size: Size,
}

impl Point {
    /// This point of the inside of `outer`, as seen from outside.
    pub fn within(self, outer: Rect) -> Point {
        Point { x: self.x + outer.left, y: self.y + outer.top }
    }
}

impl Rect {
    pub fn right(self) -> f64 {
        self.left + self.size.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.size.height
    }

    pub fn centre(self) -> Point {
        Point { x: self.left + self.size.width / 2.0, y: self.top + self.size.height / 2.0 }
    }

    /// This part of the inside of `outer`, as seen from outside.
    pub fn within(self, outer: Rect) -> Rect {
        Rect { left: self.left + outer.left, top: self.top + outer.top, ..self }
    }

    pub fn shrunk(self, by: f64) -> Rect {
        let size = Size { width: self.size.width - 2.0 * by, height: self.size.height - 2.0 * by };
        Rect { left: self.left + by, top: self.top + by, size }
    }
}
