//! The text of the support module, cut down to the parts that a project uses.

use std::collections::BTreeSet;

use super::part::{Part, with_dependencies};
use crate::python::sdk::support_file::HEADER;

/// A section runs from one marker to the next, and is kept if its condition holds: `a|b&c` is `a`, or `b` and `c`.
const TEMPLATE: &str = include_str!("../../../rules/python/support.py");
const MARKER: &str = "# part: ";

const HEADER_WIDTH: usize = 88;

/// The parts that a module's first comment lists.
pub fn listed_parts(text: &str) -> BTreeSet<Part> {
    let header = text.lines().skip_while(|line| !line.starts_with(HEADER)).take_while(|line| line.starts_with('#'));
    header.flat_map(|line| line.split([' ', ','])).filter_map(Part::named).collect()
}

/// A module with these parts. The code of a part that is no longer written is missing from it.
pub fn render(wanted: &BTreeSet<Part>) -> String {
    let parts = with_dependencies(wanted);
    let (head, sections) = TEMPLATE.split_at(TEMPLATE.find(MARKER).expect("the template has parts"));
    let (docstring, imports) = head.split_at(head.find("import base64").expect("the template has imports"));
    let body = chosen_sections(sections, &parts);
    let body = body.trim_start();
    let gap = if ["class ", "def ", "async ", "@"].iter().any(|start| body.starts_with(start)) { "\n" } else { "" };
    format!("{}\n{docstring}{}\n{gap}{body}", header(&parts), used_imports(imports, body))
}

pub fn header(parts: &BTreeSet<Part>) -> String {
    let mut lines = vec![HEADER.to_owned()];
    for part in parts {
        match lines[1..].last_mut() {
            Some(line) if line.len() + 1 + part.name().len() <= HEADER_WIDTH => *line += &format!(" {}", part.name()),
            _ => lines.push(format!("# {}", part.name())),
        }
    }
    lines.join("\n")
}

/// The docstring, and every import that a part may need.
pub fn preamble() -> &'static str {
    TEMPLATE.split(MARKER).next().unwrap_or_default()
}

/// The blank lines before a marker belong to the section that it starts.
fn chosen_sections(sections: &str, parts: &BTreeSet<Part>) -> String {
    let has = |name| parts.contains(&Part::named(name).expect("markers name parts"));
    let (mut body, mut blank_lines, mut is_kept) = (String::new(), 0, false);
    for line in sections.lines() {
        if line.is_empty() {
            blank_lines += 1;
        } else if let Some(condition) = line.trim_start().strip_prefix(MARKER) {
            is_kept = condition.split('|').any(|all| all.split('&').all(has));
        } else {
            if is_kept {
                body.extend(["\n".repeat(blank_lines).as_str(), line, "\n"]);
            }
            blank_lines = 0;
        }
    }
    body
}

fn used_imports(imports: &str, body: &str) -> String {
    let used = global_names(body);
    let is_used = |path: &str| path.split(['.', ' ']).next().is_some_and(|name| used.contains(name));
    let groups = imports.split("\n\n").map(|group| -> String {
        let kept = group.lines().filter_map(|line| match line.split_once(" import ") {
            Some((module, names)) => {
                let names: Vec<_> = names.split(", ").filter(|name| is_used(name)).collect();
                (!names.is_empty()).then(|| format!("{module} import {}\n", names.join(", ")))
            }
            None => line.strip_prefix("import ").is_some_and(is_used).then(|| format!("{line}\n")),
        });
        kept.collect()
    });
    groups.filter(|group| !group.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The first name of each dotted path, outside docstrings, comments and strings.
fn global_names(body: &str) -> BTreeSet<&str> {
    let lines = body.split("\"\"\"").step_by(2).flat_map(str::lines);
    let code = lines.filter_map(|line| line.split('#').next()).flat_map(|line| line.split('"').step_by(2));
    let paths = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
    paths.filter_map(|path| path.split('.').next()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::sdk::support_file::is_support_file;
    use crate::python::support::is_still_written;

    fn written_parts() -> impl Iterator<Item = Part> {
        Part::ALL.iter().copied().filter(|&part| is_still_written(part))
    }

    #[test]
    fn a_written_module_names_its_parts() {
        for part in written_parts() {
            let text = render(&BTreeSet::from([part]));
            assert!(is_support_file(&text) && !text.contains(MARKER), "{text}");
            assert!(listed_parts(&text).contains(&part));
            assert_eq!(render(&listed_parts(&text.replace('\n', "\r\n"))), text);
        }
        let all = written_parts().collect();
        assert_eq!(listed_parts(&render(&all)), all);
    }

    #[test]
    #[ignore = "needs ruff; .ci/run runs it"]
    fn every_pair_of_parts_satisfies_ruff() {
        let folder = tempfile::tempdir().unwrap();
        for (first, second) in written_parts().flat_map(|first| written_parts().map(move |second| (first, second))) {
            let name = format!("{}_{}.py", first.min(second).name(), first.max(second).name());
            std::fs::write(folder.path().join(name), render(&BTreeSet::from([first, second]))).unwrap();
        }
        for action in [&["check"][..], &["format", "--diff"]] {
            let config = concat!(env!("CARGO_MANIFEST_DIR"), "/pyproject.toml");
            let mut ruff = std::process::Command::new("ruff");
            assert!(ruff.args(action).args(["--config", config]).current_dir(&folder).status().unwrap().success());
        }
    }

    #[test]
    fn the_first_format_is_still_read() {
        let stored = "# Written by mcp-migrate (format 1), and yours to edit. Parts:\n# high_level\n# tool_errors\n";
        assert_eq!(listed_parts(stored), BTreeSet::from([Part::HighLevel, Part::ToolErrors]));
    }

    #[test]
    fn a_module_of_the_same_name_is_not_ours() {
        let own = "# settings that mcp-migrate left\nclass Server: ...\n";
        assert!(!is_support_file(own) && listed_parts(own).is_empty());
    }
}
