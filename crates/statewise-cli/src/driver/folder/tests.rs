//! statewise tests its own snapshots: whatever is done to a folder, a snapshot says what a plain look
//! at it does, and a restore brings that back.

use super::*;
use std::collections::BTreeMap;

const PATHS: [&str; 6] = ["a", "b", "a/a", "a/b", "a/a/a", "a.txt"];

/// The mode, the content and the time of each entry.
type Look = BTreeMap<PathBuf, (u32, Vec<u8>, Timespec)>;

fn look(dir: &Path, name: &Path, found: &mut Look) {
    let (path, metadata) = (dir.join(name), fs::symlink_metadata(dir.join(name)).unwrap());
    let content = match metadata.file_type() {
        kind if kind.is_file() => fs::read(&path).unwrap(),
        kind if kind.is_symlink() => {
            fs::read_link(&path).unwrap().into_os_string().into_encoded_bytes()
        }
        _ => {
            fs::read_dir(&path)
                .unwrap()
                .for_each(|entry| look(dir, &name.join(entry.unwrap().file_name()), found));
            Vec::new()
        }
    };
    found.insert(name.to_owned(), (metadata.mode(), content, modified(&metadata)));
}

fn listed(tree: &Tree) -> Look {
    let entry = |entry: &Rc<Entry>| {
        let content = match &entry.content {
            Content::File(blob) => blob.bytes.clone(),
            Content::Link(target) => target.clone().into_os_string().into_encoded_bytes(),
            Content::Folder | Content::Opaque => Vec::new(),
        };
        (entry.path.clone(), (entry.mode, content, entry.modified))
    };
    assert!(tree.entries.is_sorted_by_key(|entry| entry.path.clone()));
    tree.entries.iter().map(entry).collect()
}

struct Snapshots {
    folder: Folder,
    taken: Vec<Rc<Tree>>,
}

/// What the file system refuses changes nothing, which is a case like any other.
#[statewise::machine]
impl Snapshots {
    #[init]
    fn new(is_watched: bool) -> io::Result<Snapshots> {
        let mut folder =
            Folder::new(Filter { ignored: Default::default(), database: None }, is_watched)?;
        Ok(Snapshots { taken: vec![folder.scan()?], folder })
    }

    fn path(&mut self, name: &str) -> PathBuf {
        self.folder.hand_over();
        self.folder.scanner.dir.join(name)
    }

    fn on_disk(&self) -> Look {
        let mut found = Look::new();
        look(&self.folder.scanner.dir, Path::new(""), &mut found);
        found
    }

    #[op(weight = 3)]
    fn write(&mut self, #[from(PATHS)] name: &'static str, byte: u8, keeps_time: bool) {
        let path = self.path(name);
        let before = fs::symlink_metadata(&path).ok().filter(|_| keeps_time);
        let _ = fs::write(&path, [byte]);
        before.iter().for_each(|before| set_modified(&path, modified(before)).unwrap());
    }

    #[op(weight = 2)]
    fn make_folder(&mut self, #[from(PATHS)] name: &'static str) {
        let _ = fs::create_dir_all(self.path(name));
    }

    #[op]
    fn remove(&mut self, #[from(PATHS)] name: &'static str) {
        let _ = remove(&self.path(name));
    }

    #[op]
    fn rename(
        &mut self,
        #[from(PATHS)] name: &'static str,
        #[from(["b", "a/b", "../away"])] to: &'static str,
    ) {
        let _ = fs::rename(self.path(name), self.path(to));
    }

    #[op]
    fn link(
        &mut self,
        #[from(PATHS)] name: &'static str,
        #[from(["a.txt", "b"])] target: &'static str,
        hard: bool,
    ) {
        let _ = if hard {
            fs::hard_link(self.path(target), self.path(name))
        } else {
            symlink(target, self.path(name))
        };
    }

    #[op]
    fn change_mode(
        &mut self,
        #[from(PATHS)] name: &'static str,
        #[from([0o700, 0o755])] mode: u32,
    ) {
        let _ = fs::set_permissions(self.path(name), Permissions::from_mode(mode));
    }

    #[op(weight = 4)]
    fn snapshot(&mut self) -> io::Result<()> {
        let tree = self.folder.scan()?;
        let (ours, timeless) = (listed(&tree), |look: Look| {
            look.into_iter()
                .map(|(path, (mode, content, _))| (path, mode, content))
                .collect::<Vec<_>>()
        });
        assert_eq!(ours, self.on_disk());
        for other in self.taken.iter().rev().take(4) {
            assert_eq!(
                other.totals.hash == tree.totals.hash,
                timeless(listed(other)) == timeless(ours.clone())
            );
        }
        self.taken.extend(tree.restorable.then_some(tree));
        Ok(())
    }

    #[op(weight = 2)]
    fn restore(&mut self, #[from(0..self.taken.len())] index: usize) -> io::Result<()> {
        self.folder.restore(&self.taken[index].clone())?;
        assert_eq!(self.on_disk(), listed(&self.taken[index]));
        Ok(())
    }
}

#[test]
fn a_snapshot_is_what_is_on_disk_and_a_restore_brings_it_back() {
    let outcome = statewise::Check::<Snapshots>::new().seed(1).steps(6_000).run();
    assert_eq!(
        (outcome.verdict(), outcome.never_ran()),
        (statewise::Verdict::Passed, vec![]),
        "{:#?}",
        outcome.failures
    );
}
