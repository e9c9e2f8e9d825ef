//! Projects with a support module of format 1, as the first release wrote it.

use std::fs;

use crate::common::repository;
use crate::harness::{Subject, new_python};

/// The project with these imports in place of the SDK's, and the stored module.
fn released(name: &str, replacements: &[(&str, &str)]) -> Subject {
    let subject = Subject::named(name);
    let replace = |script: String, (old, new): &(&str, &str)| {
        assert!(script.contains(old), "{old}");
        script.replace(old, new)
    };
    subject.project.write("server.py", replacements.iter().fold(subject.project.read("server.py"), replace));
    subject.project.write("requirements.txt", "mcp>=2.2,<3\n");
    let stored = repository().join("testdata/stored/support-1/every_part.py");
    subject.project.write("_mcp_compat.py", fs::read(stored).unwrap());
    subject
}

fn assert_same_after_retirement(subject: &Subject) {
    let check = subject.project.run(&["check"]);
    assert_eq!(check.code, 0, "{}", check.stdout);
    let before = subject.converse(&new_python(), "2026-07-28");
    subject.fix();
    assert!(!before.is_empty());
    assert_eq!(subject.converse(&new_python(), "2026-07-28"), before);
}

#[test]
fn a_low_level_server_loses_the_whole_module() {
    let subject =
        released("lowlevel-spread-out", &[("from mcp.server import Server", "from _mcp_compat import Server")]);
    assert_same_after_retirement(&subject);
    assert!(!subject.has_support_module());
}

#[test]
fn an_edited_part_stays_and_the_others_go() {
    let imports = ("from mcp.server.fastmcp import FastMCP", "from _mcp_compat import MCPServer");
    let subject = released("released-high-level", &[imports, ("FastMCP(", "MCPServer(")]);
    let reworded = "{name}: Error executing tool {cause}";
    let edited = subject.project.read("_mcp_compat.py").replace("Error executing tool {name}: {cause}", reworded);
    subject.project.write("_mcp_compat.py", edited);
    assert_same_after_retirement(&subject);
    let left = subject.project.read("_mcp_compat.py");
    assert!(left.contains(reworded) && !left.contains("_Settings") && !left.contains("get_context"), "{left}");
    assert!(!left.contains("# Whether to check the Host header"), "{left}");
}
