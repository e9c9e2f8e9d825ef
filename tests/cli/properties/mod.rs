//! What must hold for every case in `testdata/rules/`, so for every rule. The cases are checked as one tree.
//!
//! A run takes a sample of the cases. `SEED=number` tries another, and other random choices. `CASE=text` takes the
//! cases whose path contains that text, so `CASE=/` takes all.

mod renaming;
mod saving;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::*;
use crate::common::sdk;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Each property checks the whole tree several times, which would take too long for all cases.
const SAMPLED_ONE_IN: usize = 4;
const FIX: [&str; 2] = ["--fix", "--unsafe-fixes"];

/// The cases as they are stored, and what the command makes of them.
struct Reference {
    files: Files,
    findings: Vec<Value>,
    fixed: Files,
}

static REFERENCE: LazyLock<Reference> = LazyLock::new(|| {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let mut files = common::files_in(&common::repository().join("testdata/rules"));
    files.retain(|path, _| path.iter().count() > 2 && path.to_string_lossy().contains(&wanted));
    if wanted.is_empty() {
        let offset = Dice::new().below(SAMPLED_ONE_IN);
        let sampled = Vec::from_iter(leading(files.keys(), 2).into_iter().skip(offset).step_by(SAMPLED_ONE_IN));
        files.retain(|path, _| sampled.iter().any(|case| path.starts_with(case)));
    }
    let tree = Tree::new(&files);
    let findings = tree.check(&[]).findings();
    tree.check(&FIX);
    let fixed = tree.scratch.files();
    assert!(!findings.is_empty() && (fixed != files || !wanted.is_empty()));
    Reference { files, findings, fixed }
});

struct Tree {
    scratch: Scratch,
    cases: Vec<String>,
}

impl Tree {
    fn new<'a>(files: impl IntoIterator<Item = (&'a PathBuf, &'a Vec<u8>)> + Clone) -> Self {
        let cases = leading(files.clone().into_iter().map(|(path, _)| path), 2);
        let scratch = Scratch::new(files);
        for case in &cases {
            // Each is a repository of its own, as it is when it runs alone.
            scratch.write(format!("{case}/.git/HEAD"), "");
        }
        Self { scratch, cases }
    }

    fn command(&self, flags: &[&str]) -> Command {
        self.scratch.command(&[&["check", "--output-format", "json"], flags].concat())
    }

    #[track_caller]
    fn check(&self, flags: &[&str]) -> Run {
        let run = Run::of(self.command(flags).args(&self.cases));
        assert!(matches!(run.code, 0 | 1), "{}", run.stderr);
        run
    }
}

/// The distinct first `depth` components of these paths.
fn leading<'a>(paths: impl Iterator<Item = &'a PathBuf>, depth: usize) -> Vec<String> {
    let start = |path: &PathBuf| PathBuf::from_iter(path.iter().take(depth)).to_string_lossy().into_owned();
    Vec::from_iter(paths.map(start).collect::<BTreeSet<_>>())
}

struct Dice(DefaultHasher);

impl Dice {
    fn new() -> Self {
        let mut state = DefaultHasher::new();
        state.write(std::env::var("SEED").unwrap_or_default().as_bytes());
        Self(state)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.write_u8(0);
        self.0.finish() as usize % limit
    }

    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        items.sort_by_cached_key(|_| self.below(usize::MAX));
        items
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// What is found and on which line, without the wording, which may quote the source.
fn outline(findings: &[Value]) -> Vec<String> {
    let line = |finding: &Value| {
        let [path, rule, severity] = ["path", "rule", "severity"].map(|key| text(finding, key));
        format!("{path}:{} {severity}[{rule}] fix: {}", finding["line"], finding["fix"]["safety"])
    };
    findings.iter().map(line).collect()
}

#[track_caller]
fn assert_same<T: Debug + PartialEq>(expected: &[T], actual: &[T]) {
    if expected != actual {
        let lacking = |these: &[T], those: &[T]| {
            format!("{:#?}", Vec::from_iter(these.iter().filter(|&item| !those.contains(item)).take(20)))
        };
        panic!("lost: {}\ngained: {}", lacking(expected, actual), lacking(actual, expected));
    }
}

#[track_caller]
fn assert_same_files(expected: &Files, actual: &Files) {
    let paths = BTreeSet::from_iter(expected.keys().chain(actual.keys()));
    let differing = Vec::from_iter(paths.into_iter().filter(|&path| expected.get(path) != actual.get(path)));
    if let Some(&first) = differing.first() {
        let shown =
            |files: &Files| String::from_utf8_lossy(files.get(first).map_or(&[], Vec::as_slice)).replace('\r', "␍");
        let (expected, actual) = (shown(expected), shown(actual));
        panic!("{differing:#?}\n{}", similar::TextDiff::from_lines(&expected, &actual).unified_diff());
    }
}

/// Judged by other parsers than those that the command uses as its gate, where there are any.
#[test]
fn a_fixed_file_parses() {
    const COMPILE: &str = "
import pathlib, sys
def fault(path):
    try:
        compile(path.read_bytes(), str(path), 'exec')
    except SyntaxError as error:
        return error
before, after = map(pathlib.Path, sys.argv[1:])
for path in after.rglob('*.py'):
    # The interpreter may be older than a case's syntax.
    old = before / path.relative_to(after)
    manifest = before / path.relative_to(after).with_name('pyproject.toml')
    if sys.version_info < (3, 12) and manifest.exists() and '>=3.12' in manifest.read_text():
        continue
    if (error := fault(path)) and not (old.exists() and fault(old)):
        print(path.relative_to(after), error)
";
    let Reference { files, fixed, .. } = &*REFERENCE;
    let changed = || fixed.iter().filter(|&(path, content)| files.get(path) != Some(content));
    for (path, content) in changed() {
        let content = String::from_utf8_lossy(content);
        let content = content.trim_start_matches('\u{feff}');
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => assert!(syn::parse_file(content).is_ok(), "{path:?}"),
            Some("toml") => assert!(toml_edit::Document::parse(content).is_ok(), "{path:?}"),
            Some("json") if serde_json::from_slice::<Value>(&files[path]).is_ok() => {
                assert!(serde_json::from_str::<Value>(content).is_ok(), "{path:?}");
            }
            _ => {}
        }
    }
    let (before, after) = (common::repository().join("testdata/rules"), Scratch::new(changed()));
    let run = Run::of(Command::new(sdk::system_python()).args(["-c", COMPILE]).arg(before).arg(after.path()));
    assert_eq!(run.exits(0).stdout, "");
}

#[test]
fn a_second_fix_changes_nothing() {
    let tree = Tree::new(&REFERENCE.fixed);
    tree.check(&FIX);
    assert_same_files(&REFERENCE.fixed, &tree.scratch.files());
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for threads in ["1", "7"] {
        let tree = Tree::new(&REFERENCE.files);
        let run = |flags| Run::of(tree.command(flags).args(&tree.cases).env("RAYON_NUM_THREADS", threads));
        assert_same(&REFERENCE.findings, &run(&[]).findings());
        run(&FIX);
        assert_same_files(&REFERENCE.fixed, &tree.scratch.files());
    }
}

#[test]
fn the_order_of_files_on_disk_and_on_the_command_line_changes_nothing() {
    let mut dice = Dice::new();
    let mut tree = Tree::new(dice.shuffled(&REFERENCE.files));
    // A file that lies in a named folder adds nothing by being named too.
    let some_entries = dice.shuffled(leading(REFERENCE.files.keys(), 3)).into_iter().take(100);
    let some_sources = some_entries.filter(|entry| has_extension(Path::new(entry), &["py", "rs"]));
    tree.cases = dice.shuffled(tree.cases.into_iter().chain(some_sources));
    assert_same(&REFERENCE.findings, &tree.check(&[]).findings());
}

/// Rust that does not mention rmcp is parsed only if something leads to it. Python has a unit test for this.
#[test]
fn reading_every_file_finds_what_skipping_some_does() {
    let mut files = REFERENCE.files.clone();
    for (_, content) in files.iter_mut().filter(|(path, _)| has_extension(path, &["rs"])) {
        content.extend(b"\n// use rmcp::ServerHandler;\n");
    }
    assert_same(&outline(&REFERENCE.findings), &outline(&Tree::new(&files).check(&[]).findings()));
}

#[test]
fn a_comment_on_its_line_hides_any_finding() {
    let mut files = REFERENCE.files.clone();
    let mut hidden = BTreeSet::new();
    for (path, content) in files.iter_mut().filter(|(path, _)| has_extension(path, &["py", "rs"])) {
        let Ok(source) = str::from_utf8(content) else { continue };
        let mut commented = |(line, number): (&str, usize)| {
            let Some((_, rules)) = line.split_once("#~ ").or(line.split_once("//~ ")) else { return line.to_owned() };
            let rules = Vec::from_iter(rules.split_whitespace());
            hidden.extend(rules.iter().map(|rule| format!("{}:{number} {rule}", path.display()).replace('\\', "/")));
            format!("{} # mcp-migrate: ignore[{}]", line.trim_end(), rules.join(", "))
        };
        *content = Vec::from_iter(source.split('\n').zip(1..).map(&mut commented)).join("\n").into_bytes();
    }
    let name = |finding: &Value| format!("{}:{} {}", text(finding, "path"), finding["line"], text(finding, "rule"));
    let mut findings = Tree::new(&files).check(&[]).findings();
    findings.retain(|finding| hidden.contains(&name(finding)) || text(finding, "rule").ends_with("-suppression"));
    findings.retain(|finding| hidden.contains(&name(finding)) || !REFERENCE.findings.contains(finding));
    assert_eq!(outline(&findings), NONE);
}

#[test]
fn the_patch_of_every_case_applies() {
    if patch::has_git() {
        let tree = Tree::new(&REFERENCE.files);
        let flags = ["check", "--diff", "--unsafe-fixes"];
        patch::apply(&tree.scratch, "", &tree.scratch.command(&flags).args(&tree.cases).output().unwrap().stdout);
        assert_same_files(&REFERENCE.fixed, &tree.scratch.files());
    }
}

#[test]
fn every_finding_can_be_drawn_and_makes_valid_sarif() {
    let tree = Tree::new(&REFERENCE.files);
    let run = |flags: &[&str]| Run::of(tree.scratch.command(&[&["check"], flags].concat()).args(&tree.cases));
    let drawn = run(&["--verbose"]).stdout;
    assert_eq!(drawn.matches(" × error[").count() + drawn.matches(" ⚠ warning[").count(), REFERENCE.findings.len());
    formats::assert_valid_sarif(&run(&["--output-format", "sarif"]).json());
}

/// As a coding agent would use the JSON: each edit says what it replaces, and that is what stands at its place.
#[test]
fn every_edit_in_the_json_names_the_text_at_its_place() {
    let fixes = REFERENCE.findings.iter().filter_map(|finding| finding["fix"]["edits"].as_array());
    for edit in fixes.flatten() {
        let bytes = REFERENCE.files.get(Path::new(&text(edit, "path"))).cloned().unwrap_or_default();
        let Ok(content) = String::from_utf8(bytes) else { continue };
        let content = content.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let offset = |line: &str, column: &str| {
            let [line, column] = [line, column].map(|key| edit[key].as_u64().unwrap() as usize - 1);
            let start: usize = content.split_inclusive('\n').take(line).map(str::len).sum();
            start + content[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
        };
        assert_eq!(content[offset("line", "column")..offset("end_line", "end_column")], text(edit, "old"), "{edit:#}");
    }
}
