//! `--tests`: runs the project's own tests in both versions, and names those that the move breaks.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Verified;
use super::side::Side;
use crate::finding::{Finding, Location, Problem};
use crate::rule::Rule;
use crate::runner::{self, Finished, end_of_output};
use crate::source::Source;
use crate::wording::counted;

/// Makes pytest name every test, and go on past a file that cannot be loaded.
const PYTEST_OPTIONS: &str = "-rfEp --color=no --continue-on-collection-errors";
/// How the line of a test begins, in pytest, go test, TAP, and the verbose output of Jest, Vitest and Mocha.
const PASS_MARKS: [&str; 5] = ["PASSED ", "--- PASS: ", "ok ", "✓ ", "✔ "];
const FAIL_MARKS: [&str; 7] = ["FAILED ", "ERROR ", "--- FAIL: ", "not ok ", "✕ ", "× ", "✖ "];

/// Null where the test runner does not name its tests.
#[derive(Serialize)]
pub struct Counts {
    pub passed_before: Option<usize>,
    pub passed_after: Option<usize>,
    pub newly_failing: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
struct Results {
    passed: BTreeSet<String>,
    failed: BTreeSet<String>,
}

pub fn compare(old: &Side, new: &Side, command: &str, verified: &mut Verified) -> Result<(), Problem> {
    let (old_run, before) = run(old, command)?;
    if !old_run.succeeded() && before.passed.is_empty() {
        return Err(old.problem("passes no test", &old_run.failure("--tests")));
    }
    let (new_run, after) = run(new, command)?;
    let mut broken = BTreeMap::<&str, usize>::new();
    for test in before.passed.difference(&after.passed) {
        // A file that cannot be loaded fails for all of its tests.
        let failure = after.failed.iter().find(|failed| test == *failed || test.starts_with(&format!("{failed}::")));
        failure.into_iter().for_each(|failure| *broken.entry(failure).or_default() += 1);
    }
    if old_run.succeeded() && before.passed.is_empty() {
        broken.extend(after.failed.iter().map(|test| (test.as_str(), 1)));
    }
    let secrets = new.secrets();
    for (&test, &count) in &broken {
        let message = match (secrets.mask(test), before.passed.contains(test) || before.passed.is_empty()) {
            (name, true) => format!("the test `{name}` passed before, and fails now"),
            (name, false) => {
                format!("`{name}` can no longer be loaded, and {} in it passed before", counted(count, "test"))
            }
        };
        verified.findings.push(Finding::error(Rule::FailingTest, location(new, test), message));
    }
    let has_stopped_passing = old_run.succeeded() || after.passed.is_empty();
    if broken.is_empty() && !new_run.succeeded() && has_stopped_passing {
        let output = secrets.mask_output(&end_of_output(&[&new_run.stdout, &new_run.stderr]));
        let finding = Finding::error(Rule::FailingTest, location(new, ""), "the tests passed before, and fail now");
        verified.findings.push(finding.help(format!("their output ends with{output}")));
    }
    let not_run = before.passed.difference(&after.passed).count().saturating_sub(broken.values().sum());
    if not_run > 0 {
        verified.notes.push(format!("{} that passed before did not run in the new version.", counted(not_run, "test")));
    }
    let count = |results: &Results| (!before.passed.is_empty()).then_some(results.passed.len());
    let newly_failing = broken.keys().map(|test| secrets.mask(test)).collect();
    verified.facts.tests = Some(Counts { passed_before: count(&before), passed_after: count(&after), newly_failing });
    Ok(())
}

fn run(side: &Side, command: &str) -> Result<(Finished, Results), Problem> {
    let request = side.context.request;
    (request.progress)(&format!("Running the tests of the {} version", side.name));
    let shell = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut launch = side.command(&[shell[0], shell[1], command].map(str::to_owned), &BTreeMap::new());
    let own_options = std::env::var("PYTEST_ADDOPTS").unwrap_or_default();
    launch.environment.insert("PYTEST_ADDOPTS".to_owned(), format!("{own_options} {PYTEST_OPTIONS}"));
    let finished = side.checkout.reset().and_then(|()| runner::run(&launch, request.build_timeout));
    let finished = finished.map_err(|error| side.problem("cannot be tested", &error.to_string()))?;
    if finished.status.is_none() {
        return Err(side.problem("cannot be tested", &finished.failure("--tests")));
    }
    let results = read(&format!("{}\n{}", finished.stdout, finished.stderr));
    Ok((finished, results))
}

fn read(output: &str) -> Results {
    let mut results = Results::default();
    for line in anstream::adapter::strip_str(output).to_string().lines().map(str::trim) {
        let after_mark = |marks: &[&str]| marks.iter().find_map(|mark| line.strip_prefix(mark)).and_then(test_name);
        // cargo test and unittest put the outcome last.
        let before_outcome = |outcomes: &[&str]| {
            let (name, outcome) = line.rsplit_once(" ... ")?;
            outcomes.contains(&outcome).then(|| name.trim_start_matches("test ").to_owned())
        };
        results.passed.extend(after_mark(&PASS_MARKS).or_else(|| before_outcome(&["ok"])));
        results.failed.extend(after_mark(&FAIL_MARKS).or_else(|| before_outcome(&["FAILED", "FAIL", "ERROR"])));
    }
    // A test may pass, and then fail as it is torn down.
    results.passed.retain(|test| !results.failed.contains(test));
    results
}

/// Without the number before it, and the reason or the time after it. `None` for a line of a log, which is padded.
fn test_name(text: &str) -> Option<String> {
    let numbered = text.split_once(" - ").filter(|(number, _)| number.parse::<u32>().is_ok());
    let mut name = numbered.map_or_else(|| text.split(" - ").next().unwrap_or(text), |(_, name)| name);
    let is_time = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit()) && word.trim_end_matches(')').ends_with('s')
    };
    if let Some((start, _)) = [" (", " "].iter().find_map(|gap| name.rsplit_once(gap).filter(|(_, last)| is_time(last)))
    {
        name = start;
    }
    (!name.starts_with(' ') && !name.starts_with('(')).then(|| name.to_owned())
}

/// pytest names a test `file::class::function[case]`.
fn location(side: &Side, test: &str) -> Location {
    let project = &side.context.subject.project;
    let path = test.split('[').next().unwrap_or_default();
    let (file, function) = (path.split("::").next().unwrap_or_default(), path.rsplit("::").next().unwrap_or_default());
    let Some(source) = project.sources.get(&project.root.join(file)) else {
        return Source::new(&project.root, "--tests").at(0.."--tests".len());
    };
    let start = source.text().find(&format!(" {function}(")).map(|space| space + 1);
    source.at(start.map_or(0..0, |start| start..start + function.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_names_that_the_usual_runners_print() {
        for (output, passed, failed) in [
            ("PASSED t.py::a[x y]\nFAILED t.py::b - assert 1\nERROR    root:t.py:3 a log", "t.py::a[x y]", "t.py::b"),
            ("test tests::a ... ok\ntest tests::b ... FAILED\ntest tests::c ... ignored", "tests::a", "tests::b"),
            ("a (t.Case) ... ok\nb (t.Case) ... ERROR\nFAILED (errors=1)", "a (t.Case)", "b (t.Case)"),
            ("--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.12s)\nok  \texample.test/a\t0.1s", "TestA", "TestB"),
            ("ok 1 - adds up\n    not ok 2 - takes away", "adds up", "takes away"),
            ("  ✓ adds up (3 ms)\n  \u{1b}[31m×\u{1b}[0m takes away 12ms", "adds up", "takes away"),
        ] {
            let expected = Results { passed: [passed.to_owned()].into(), failed: [failed.to_owned()].into() };
            assert_eq!(read(output), expected);
        }
    }
}
