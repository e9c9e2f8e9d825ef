use std::fs;
use std::sync::Arc;

use super::*;
use crate::finding::{Edit, Fix, Location};
use crate::language::{Analysis, Checker};
use crate::project::Project;
use crate::runner::Toolchain;
use crate::source::Source;

/// Reports each `old` in `a.py`, with the edits that the test gives. Refuses text that says `broken`.
struct Stub(fn(Location) -> Vec<Edit>);

impl Language for Stub {
    fn name(&self) -> &'static str {
        "stub"
    }

    fn claims(&self, _: &Path) -> bool {
        true
    }

    fn root_at(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(Self(self.0))
    }

    fn install_command(&self, _: &Project, _: &Path) -> Option<String> {
        None
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        unreachable!("a check starts nothing")
    }
}

impl Checker for Stub {
    fn check(&mut self, project: &Project) -> Analysis {
        let source = &project.sources[&project.root.join("a.py")];
        let finding = |(at, word): (usize, &str)| {
            let place = source.at(at..at + word.len());
            Finding::error(Rule::PartialProject, place.clone(), "old").fix(Fix::safe(self.0(place)))
        };
        Analysis { findings: source.text().match_indices("old").map(finding).collect(), ..Analysis::default() }
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        source.text().find("broken").map_or(Ok(()), |at| Err(Problem::at(source, at, "syntax error")))
    }
}

/// The fixed `a.py`, or the problem that stopped the fix. `b.py` is in the project, and `c.py` only on disk.
fn fixed(edits: fn(Location) -> Vec<Edit>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let mut sources = BTreeMap::new();
    for name in ["a.py", "b.py", "c.py"] {
        fs::write(root.join(name), "old old").unwrap();
        sources.insert(root.join(name), Source::new(root.join(name), "old old"));
    }
    sources.pop_last();
    let named = Arc::from([root.clone()]);
    let project = Project { root, has_manifest: true, sources, unreadable: Vec::new(), named };
    let outcome = project::migrate(&project, &Stub(edits), &Control::new(&Flags::default()).unwrap(), true);
    match (&outcome.left.analysis.problems[..], &outcome.fixed.changes[..]) {
        ([], [change]) => Ok(String::from_utf8(change.after.clone().unwrap()).unwrap()),
        ([problem], []) => Err(problem.message.clone()),
        _ => panic!("{outcome:#?}"),
    }
}

fn create(place: Location, name: &str) -> Vec<Edit> {
    let new = Source::new(place.source.path().with_file_name(name), "");
    vec![place.replace("new"), new.at(0..0).replace("support")]
}

#[test]
fn a_shared_edit_is_made_once() {
    assert_eq!(
        fixed(|place| vec![place.source.at(0..0).replace("import "), place.replace("new")]).unwrap(),
        "import new new"
    );
}

#[test]
fn an_overlapping_fix_waits_for_the_next_pass() {
    let rewrite_all = |place: Location| {
        let text = place.source.text();
        vec![place.source.at(0..text.len()).replace(format!(
            "{}new{}",
            &text[..place.range.start],
            &text[place.range.end..]
        ))]
    };
    assert_eq!(fixed(rewrite_all).unwrap(), "new new");
}

#[test]
fn a_fix_that_breaks_the_file_or_never_settles_changes_nothing() {
    assert!(fixed(|place| vec![place.replace("broken")]).unwrap_err().contains("would break this file"));
    assert!(fixed(|place| vec![place.insert_after("!")]).unwrap_err().contains("did not settle"));
}

#[test]
fn a_new_file_never_takes_the_place_of_another() {
    assert!(fixed(|place| create(place, "b.py")).unwrap_err().contains("needs this name"));
    assert!(fixed(|place| create(place, "c.py")).unwrap_err().contains("needs this name"));
}

#[test]
fn a_panic_becomes_a_problem() {
    assert!(fixed(|_| panic!("a bug in a rule")).unwrap_err().contains("crashed"));
}
