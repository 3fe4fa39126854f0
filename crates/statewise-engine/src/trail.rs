use crate::Value;
use crate::reach::Path;

/// The steps since reset. It is flat, so that taking a step allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// Each step's operation, and where its arguments end.
    steps: Vec<(usize, usize)>,
    /// The arguments of all steps, and then those of the step that is being chosen.
    pub(crate) args: Vec<Value>,
    /// The last step's operation and the bounds of its arguments.
    last: (usize, usize, usize),
    len: usize,
    /// The sequence that ends with the first of these steps. Only [`Trail::whole`] shows the rest of it.
    start: Path,
}

impl Trail {
    /// The trail of these operations and their arguments.
    pub fn of(steps: impl IntoIterator<Item = (usize, Vec<Value>)>) -> Trail {
        let mut trail = Trail::default();
        for (op, args) in steps {
            trail.args.extend(args);
            trail.commit(op);
        }
        trail
    }

    /// The number of steps.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no step.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The operation and arguments of the step at `index`.
    pub fn step(&self, index: usize) -> (usize, &[Value]) {
        let (op, end) = self.steps[index];
        (op, &self.args[self.start_of(index)..end])
    }

    /// The operation and arguments of the last step. There must be one.
    #[inline(always)]
    pub fn last(&self) -> (usize, &[Value]) {
        let (op, start, _) = self.last;
        (op, self.args.split_at(start).1)
    }

    /// Every step in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[Value])> {
        (0..self.len).map(|index| self.step(index))
    }

    pub(crate) fn start_of(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.steps[previous].1)
    }

    /// The arguments chosen so far for the next step.
    #[inline(always)]
    pub fn pending(&self) -> &[Value] {
        self.args.split_at(self.last.2).1
    }

    /// Adds an argument of the next step.
    #[inline(always)]
    pub fn choose(&mut self, arg: Value) {
        self.args.push(arg);
    }

    /// Takes back the arguments of a step that will not be taken.
    pub fn drop_pending(&mut self) {
        self.args.truncate(self.last.2);
    }

    /// Makes the pending arguments a step of `op`.
    #[inline(always)]
    pub(crate) fn commit(&mut self, op: usize) {
        let end = self.args.len();
        self.steps.push((op, end));
        self.last = (op, self.last.2, end);
        self.len += 1;
    }

    pub(crate) fn clear(&mut self) {
        self.start.share(&Path::default());
        self.truncate(0);
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.last = self.bounds_of_last(len);
        self.steps.truncate(len);
        self.args.truncate(self.last.2);
        self.len = len;
    }

    #[inline]
    fn bounds_of_last(&self, len: usize) -> (usize, usize, usize) {
        len.checked_sub(1).map_or((0, 0, 0), |last| {
            let (op, end) = self.steps[last];
            (op, self.start_of(last), end)
        })
    }

    pub(crate) fn push(&mut self, (op, args): (usize, &[Value])) {
        self.args.extend_from_slice(args);
        self.commit(op);
    }

    /// Becomes `path`. Unless it is to be `whole`, that takes no time for all but the last step.
    #[inline]
    pub(crate) fn set(&mut self, path: &Path, whole: bool) {
        match path.last().filter(|_| !whole) {
            Some(_) if self.start.is(path) => self.truncate(1),
            Some((op, args)) => {
                self.start.share(path);
                self.truncate(0);
                self.push((*op, args));
            }
            None => {
                self.clear();
                path.steps().into_iter().for_each(|(op, args)| self.push((*op, args)));
            }
        }
    }

    /// Every step since reset, including those that an enumeration has left out to save time.
    pub fn whole(&self) -> Trail {
        let mut whole = Trail::default();
        whole.set(&self.start, true);
        whole.truncate(whole.len.saturating_sub(1));
        self.iter().for_each(|step| whole.push(step));
        whole
    }

    /// The first `len` steps.
    pub fn prefix(&self, len: usize) -> Trail {
        let last = self.bounds_of_last(len);
        Trail {
            steps: self.steps[..len].to_vec(),
            args: self.args[..last.2].to_vec(),
            last,
            len,
            start: if len == 0 { Path::default() } else { self.start.clone() },
        }
    }

    /// Roughly the bytes that the trail occupies.
    pub(crate) fn footprint(&self) -> usize {
        size_of_val(&self.steps[..]) + self.args.iter().map(Value::footprint).sum::<usize>()
    }
}
