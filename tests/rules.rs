//! Runs every project in `testdata/rules/<rule>/<case>/`, and holds it to what each rule owes.
//!
//! In a fixture, `#~ name` or `//~ name` marks a line on which that rule fires; in files that have comments, the
//! case's rule fires nowhere else. The snapshot beside the case holds the findings of every rule, and the patch.
//! `CASE=text` runs only the cases whose path contains that text.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use common::{Run, Scratch, files_in, repository};
use rayon::prelude::*;
use serde_json::Value;

const CHECK: [&str; 3] = ["check", "--output-format", "json"];

#[test]
fn cases_match_their_marks_and_snapshots() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let mut cases: Vec<PathBuf> =
        folders(&repository().join("testdata/rules")).iter().flat_map(|rule| folders(rule)).collect();
    cases.retain(|case| case.to_string_lossy().contains(&wanted));
    assert!(!cases.is_empty(), "no case's path contains `{wanted}`");
    let failed: Vec<_> =
        cases.par_iter().filter(|case| std::panic::catch_unwind(|| check_case(case)).is_err()).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn every_source_rule_has_a_case() {
    let tested_elsewhere = ["general", "probe", "verify"];
    for group in folders(&repository().join("rules")).iter().filter(|group| !tested_elsewhere.contains(&name(group))) {
        for page in fs::read_dir(group).unwrap().map(|entry| entry.unwrap().path()) {
            if let Some(rule) = name(&page).strip_suffix(".md") {
                assert!(repository().join("testdata/rules").join(rule).is_dir(), "{rule} has no case");
            }
        }
    }
}

fn check_case(case: &Path) {
    let rule = name(case.parent().unwrap());
    let project = Scratch::case(case);
    let findings = project.run(&CHECK).findings();
    let has_unsafe_fix = |findings: &[Value]| findings.iter().any(|finding| finding["fix"]["safety"] == "unsafe");
    let starts_with_unsafe_fix = has_unsafe_fix(&findings);
    let marked = marks(case);
    let is_checked = |found: &str| found == rule || marked.iter().any(|(_, _, marked)| marked == found);
    let (findings, of_other_rules): (Vec<&Value>, Vec<&Value>) =
        findings.iter().partition(|finding| is_checked(text(finding, "rule")));
    let fired: BTreeSet<_> = findings
        .iter()
        .filter(|finding| !text(finding, "path").ends_with(".json"))
        .map(|finding| {
            (text(finding, "path").to_owned(), finding["line"].as_u64().unwrap(), text(finding, "rule").to_owned())
        })
        .collect();
    let (missing, extra): (Vec<_>, Vec<_>) = (marked.difference(&fired).collect(), fired.difference(&marked).collect());
    assert!(missing.is_empty() && extra.is_empty(), "{case:?}\nmarked, but quiet: {missing:?}\nnot marked: {extra:?}");

    // The snapshot must not depend on which rustfmt is installed.
    let patch = Run::of(project.command(&["check", "--diff", "--unsafe-fixes"]).env("RUSTFMT", "")).stdout;
    for flags in [&["--fix"][..], &["--fix", "--unsafe-fixes"]] {
        let project = Scratch::case(case);
        let args = [&CHECK, flags].concat();
        let first = project.run(&args);
        assert!(first.code < 2, "{case:?}: {first:#?}");
        let fixed = project.files();
        let second = project.run(&args);
        assert!(project.files() == fixed, "{case:?}: a second run with {flags:?} changed files");
        assert_eq!(errors(&second), errors(&first), "{case:?}: a second run with {flags:?} has other errors");
        if !starts_with_unsafe_fix && !has_unsafe_fix(&first.findings()) {
            break;
        }
    }
    let listing = findings.into_iter().map(described).chain(listed_by_rule(&of_other_rules));
    let snapshot = listing.collect::<String>() + "\n" + &without_support_code(&patch);
    insta::with_settings!({snapshot_path => case.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name(case), snapshot);
    });
}

fn errors(run: &Run) -> BTreeSet<String> {
    let errors = run.findings().into_iter().filter(|finding| finding["severity"] == "error");
    errors.map(|error| format!("{}:{}: {}", text(&error, "path"), error["line"], text(&error, "rule"))).collect()
}

/// Of a support module, only the list of its parts. Its code is tested where it runs, in `tests/python_sdk`.
fn without_support_code(patch: &str) -> String {
    let mut is_support = false;
    let is_kept = |line: &&str| {
        let is_header = line.starts_with("--- ") || line.starts_with("+++ ");
        if is_header {
            // A deleted file has `/dev/null` in its second header.
            is_support = line.trim_end().ends_with("_compat.py") || is_support && line.starts_with("+++ ");
        }
        let lists_parts = line.get(1..3) == Some("# ") && !line.contains(['.', ',']);
        is_header || !is_support || lists_parts
    };
    patch.split_inclusive('\n').filter(is_kept).collect()
}

fn marks(case: &Path) -> BTreeSet<(String, u64, String)> {
    let mut marks = BTreeSet::new();
    for (path, content) in files_in(case) {
        for (line, number) in String::from_utf8_lossy(&content).lines().zip(1..) {
            let rules = line.split_once("#~ ").or(line.split_once("//~ ")).map_or("", |(_, rules)| rules);
            let path = path.to_string_lossy().replace('\\', "/");
            marks.extend(rules.split_whitespace().map(|rule| (path.clone(), number, rule.to_owned())));
        }
    }
    marks
}

fn described(finding: &Value) -> String {
    let fix = finding["fix"]["safety"].as_str().unwrap_or("no");
    let [path, severity, rule, message] = ["path", "severity", "rule", "message"].map(|key| text(finding, key));
    let mut lines = format!("{path}:{}: {severity}[{rule}] {message} ({fix} fix)\n", finding["line"]);
    for label in finding["labels"].as_array().unwrap() {
        writeln!(lines, "    {}:{}: {}", text(label, "path"), label["line"], text(label, "text")).unwrap();
    }
    for line in finding["help"].as_str().filter(|_| fix != "safe").unwrap_or_default().lines() {
        writeln!(lines, "    | {line}").unwrap();
    }
    lines
}

/// A line for each rule, severity and file. The wording is left to the rule's own cases.
fn listed_by_rule(findings: &[&Value]) -> Vec<String> {
    let mut lines_by_kind: BTreeMap<[&str; 3], Vec<String>> = BTreeMap::new();
    for finding in findings {
        let kind = ["rule", "severity", "path"].map(|key| text(finding, key));
        lines_by_kind.entry(kind).or_default().push(finding["line"].to_string());
    }
    let listed = |([rule, severity, path], lines): ([&str; 3], Vec<String>)| {
        format!("also {severity}[{rule}] at {path}:{}\n", lines.join(","))
    };
    lines_by_kind.into_iter().map(listed).collect()
}

fn folders(parent: &Path) -> Vec<PathBuf> {
    fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap()
}
