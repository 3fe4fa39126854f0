struct Opaque;

struct Machine(Vec<u8>);

#[statewise::machine]
impl Machine {
    #[op]
    fn undrawable(&self, _x: Opaque) {}

    #[op]
    fn unchecked(&self) -> bool {
        false
    }

    #[op(when = self.0.len())]
    fn wrong_source(&self, #[from(0..self.0.len())] _x: u8) {}

    #[measure]
    fn unhashable(&self) -> Opaque {
        Opaque
    }
}

fn main() {}
