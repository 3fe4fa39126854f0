macro_rules! machines {
    ($($name:ident)+) => { $(#[derive(Default)] struct $name;)+ };
}
machines!(Empty Misspelt Consuming Disturbing Async Unmarked);

#[statewise::machine]
impl Empty {}

#[statewise::machine]
impl Misspelt {
    #[op(wen = true)]
    fn go(&self) {}
}

#[statewise::machine]
impl Consuming {
    #[op]
    fn go(self) {}
}

#[statewise::machine]
impl Disturbing {
    #[invariant]
    fn check(&mut self) {}
}

#[statewise::machine]
impl Async {
    #[op]
    async fn go(&self) {}
}

#[statewise::machine]
impl Unmarked {
    fn go(&self, #[from(0..3)] _x: u8) {}
}

fn main() {
    statewise::check::<Misspelt>();
}
