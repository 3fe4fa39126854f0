//! Two measures at once: a grid narrows a cell's offset to a byte, which is enough for either
//! side but not for their product.

use crate::subject::subject;
use std::collections::BTreeMap;

const LONGEST_SIDE: usize = 20;

#[derive(Clone, Debug)]
struct Sparse {
    rows: usize,
    columns: usize,
    cells: BTreeMap<(usize, usize), u8>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { rows: 1, columns: 1, cells: BTreeMap::new() }
    }
}

impl Sparse {
    fn resize(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.cells.retain(|&(row, column), _| row < rows && column < columns);
    }
}

struct Grid {
    rows: usize,
    columns: usize,
    cells: Vec<u8>,
}

impl Grid {
    fn resize(&mut self, rows: usize, columns: usize) {
        let mut cells = vec![0; rows * columns];
        let kept = columns.min(self.columns);
        for row in 0..rows.min(self.rows) {
            cells[row * columns..][..kept]
                .copy_from_slice(&self.cells[row * self.columns..][..kept]);
        }
        *self = Self { rows, columns, cells };
    }

    fn cell(&mut self, row: usize, column: usize) -> &mut u8 {
        // The fault.
        let offset = (row * self.columns + column) as u8;
        &mut self.cells[usize::from(offset)]
    }
}

fn longer(side: usize) -> usize {
    LONGEST_SIDE.min(side + 1)
}

fn shorter(side: usize) -> usize {
    1.max(side - 1)
}

subject! {
    "grid";
    model: Sparse;
    real: Grid = Grid { rows: 1, columns: 1, cells: vec![0] };

    op add_row()
        { model.resize(longer(model.rows), model.columns) }
        == { real.resize(longer(real.rows), real.columns) }
    op add_column()
        { model.resize(model.rows, longer(model.columns)) }
        == { real.resize(real.rows, longer(real.columns)) }
    op remove_row()
        { model.resize(shorter(model.rows), model.columns) }
        == { real.resize(shorter(real.rows), real.columns) }
    op remove_column()
        { model.resize(model.rows, shorter(model.columns)) }
        == { real.resize(real.rows, shorter(real.columns)) }
    op set(row: usize below (model.rows), column: usize below (model.columns), value: u8)
        { model.cells.insert((row, column), value); } == { *real.cell(row, column) = value }
    op get(row: usize below (model.rows), column: usize below (model.columns))
        { model.cells.get(&(row, column)).copied().unwrap_or(0) } == { *real.cell(row, column) }

    measure rows: usize { real.rows }
    measure columns: usize { real.columns }
    witness { add_row() for _ in 1..16; add_column() for _ in 1..17; set(0, 0, 1); get(15, 1); }
}
