//! A report or baseline never costs the user a file.

use super::*;

#[test]
fn a_file_of_the_project_is_refused_before_anything_is_fixed() {
    let project = old_project();
    project.write("mcp-migrate.toml", "ignore = []\n");
    project.write("serve", "#!/usr/bin/env python\n");
    project.check(&["--write-baseline", "accepted.json"]).exits(0);
    let before = project.files();
    for name in ["server.py", "./requirements.txt", "mcp-migrate.toml", "serve", "accepted.json"] {
        project.check(&["--fix", "--output-file", name]).exits(2).complains("does not overwrite it");
    }
    assert_eq!(project.files(), before);
}

#[test]
fn an_earlier_report_is_replaced() {
    let project = old_project();
    for format in ["json", "concise"] {
        project.check(&["--output-format", format, "--output-file", "out/report.txt"]).exits(1);
    }
    assert!(project.read("out/report.txt").starts_with("requirements.txt:1:1"));
}

#[cfg(unix)]
#[test]
fn a_link_to_source_is_refused_and_a_full_disk_keeps_the_old_file() {
    let project = old_project();
    std::os::unix::fs::symlink("server.py", project.path().join("link.txt")).unwrap();
    project.check(&["--output-file", "link.txt"]).exits(2);
    project.write("report.txt", "an earlier report");
    project.check(&["--select", "requirements", "--write-baseline", "accepted.json"]).exits(0);
    let before = project.files();
    for flags in ["--write-baseline accepted.json", "--output-file report.txt"] {
        let line = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" check {flags}");
        let mut shell = std::process::Command::new("sh");
        Run::of(shell.args(["-c", &line, common::BINARY]).current_dir(project.path())).exits(2);
        assert_eq!(project.files(), before);
    }
}
