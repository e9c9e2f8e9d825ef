//! Exit codes, the closing summary, `rule` and `completions`.

use std::process::Command;

use super::*;

#[test]
fn errors_exit_with_1_until_they_are_fixed() {
    let project = old_project();
    let before = project.files();
    project.check(&[]).exits(1).says("error[sdk-requirement]").says("Run `mcp-migrate check --fix`");
    project.check(&["--exit-zero"]).exits(0);
    assert_eq!(project.files(), before);
    project.check(&["--fix"]).exits(0).says("Fixed ").says("`pip install -r requirements.txt`");
    assert!(project.read("requirements.txt").starts_with("mcp>=2"));
    project.check(&[]).exits(0);
}

#[test]
fn a_fix_can_be_made_to_fail_the_run() {
    let project = old_project();
    project.check(&["--fix", "--exit-non-zero-on-fix"]).exits(1);
    project.check(&["--fix", "--exit-non-zero-on-fix"]).exits(0);
}

#[test]
fn an_error_with_no_fix_remains_and_is_left_to_a_person() {
    let project = old_project();
    project.write("web/package.json", OLD_PACKAGE);
    let run = project.check(&["--fix"]);
    run.exits(1)
        .says("Left: 1 error")
        .says("Fix 1 error by hand (1 in `web`); start with what `mcp-migrate rule old-sdk`");
    run.says("The source of `web` was not read");
}

#[test]
fn the_next_step_is_the_pin_that_holds_the_other_fixes_back() {
    let project = old_project();
    project.write("requirements.txt", format!("{OLD_PIN}pydantic>=2.10,<2.12\n"));
    project.check(&["--fix"]).exits(1).says("start with what `mcp-migrate rule conflicting-pin` explains");
}

#[test]
fn warnings_fail_the_run_only_on_request() {
    let project = Scratch::new([(".mcp.json", SSE_CLIENT)]);
    project.check(&[]).exits(0).says("Found 1 warning.");
    project.check(&["--fail-on-warnings"]).exits(1);
    project.write("mcp-migrate.toml", "fail-on-warnings = true");
    project.check(&[]).exits(1);
}

#[test]
fn an_unsafe_fix_waits_for_its_flag_or_setting() {
    for (flags, settings) in [(&["--fix", "--unsafe-fixes"][..], ""), (&["--fix"], "unsafe-fixes = true")] {
        let project = Scratch::new([("server.py", SERVER), ("requirements.txt", "mcp<2\nsse-starlette<3\n")]);
        project.check(&["--fix"]).exits(1).says("1 fixable with `--fix --unsafe-fixes`");
        assert!(project.read("requirements.txt").contains("sse-starlette<3"));
        project.write("mcp-migrate.toml", settings);
        project.check(flags).exits(0);
        assert!(project.read("requirements.txt").contains("sse-starlette>=3"));
    }
}

#[test]
fn a_missing_path_or_a_bad_flag_is_exit_2_and_nothing_is_fixed() {
    let project = old_project();
    let before = project.files();
    project.check(&[".", "absent", "--fix", "--exit-zero"]).exits(2).complains("absent: ");
    project.check(&["--fixx"]).exits(2).complains("--fix");
    project.check(&["--fix", "--output-format", "xml"]).exits(2).complains("sarif");
    project.check(&["--fix", "--statistics", "--output-format", "sarif"]).exits(2).complains("--statistics");
    assert_eq!(project.files(), before);
}

#[test]
fn a_tree_with_no_mcp_code_says_so() {
    let project = Scratch::new([("tides.py", "print(1)\n"), ("requirements.txt", "httpx\n"), ("lib.rs", "fn f() {}")]);
    assert_eq!(project.check(&["--fix"]).exits(0).stdout, "No MCP code found.\n");
}

#[test]
fn the_suggested_command_fixes_no_more_than_was_checked() {
    let project = Scratch::new([("my app/server.py", SERVER), ("my app/requirements.txt", OLD_PIN)]);
    project.check(&["my app"]).says("Run `mcp-migrate check 'my app' --fix`");
    project.check(&["--exclude", "tests"]).says("Run the same command with `--fix`");
    project
        .check(&["--exclude", "tests", "--diff"])
        .complains("Run the same command with `--fix` in place of `--diff`");
}

#[test]
fn the_summary_names_the_command_that_refreshes_the_lock_file() {
    let project = Scratch::new([
        ("app/server.py", SERVER),
        ("app/pyproject.toml", "[project]\nname = \"tides\"\ndependencies = [\"mcp<2\"]\n"),
        ("app/uv.lock", "version = 1\n"),
    ]);
    project.check(&["--fix"]).says("Reinstall in `app`").says("`uv sync`");
}

#[test]
fn rule_prints_a_page_or_lists_them_all() {
    let project = old_project();
    let pages = common::files_in(&common::repository().join("rules"));
    let list = project.run(&["rule"]).exits(0).stdout.clone();
    let mut names = Vec::new();
    for (path, page) in pages.iter().filter(|(path, _)| path.extension().is_some_and(|kind| kind == "md")) {
        let (name, page) = (path.file_stem().unwrap().to_str().unwrap(), String::from_utf8_lossy(page));
        assert!(
            name.split('-').all(|word| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()))
        );
        assert!(page.starts_with(&format!("# {name}\n\n")), "{path:?}");
        for heading in ["## Why", "## Example", "## Fix"] {
            assert!(page.lines().any(|line| line == heading), "{path:?} lacks {heading}");
        }
        names.push(name);
    }
    assert_eq!(Vec::from_iter(list.lines().filter_map(|line| line.split(' ').next())), names);
    let page = &pages[std::path::Path::new("requirements/old-sdk.md")];
    assert_eq!(project.run(&["rule", "old-sdk"]).stdout.as_bytes(), page);
    assert_eq!(project.run(&["rule", "--output-format", "json"]).json().as_array().unwrap().len(), names.len());
    project.run(&["rule", "old-skd"]).exits(2).complains("did you mean `old-sdk`?");
}

#[test]
fn rule_lists_the_rules_of_a_group() {
    let run = old_project().run(&["rule", "general"]);
    assert!(run.exits(0).says("partial-project").stdout.lines().all(|line| line.contains("  general  ")));
}

#[test]
fn every_shell_gets_completions_with_the_rule_names() {
    let project = old_project();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        project.run(&["completions", shell]).exits(0).says("unsafe-fixes");
    }
    if cfg!(unix) && has_program("bash", "completing in a real shell") {
        project.write("completions", project.run(&["completions", "bash"]).stdout);
        let complete = |words: &str| {
            let script = format!(
                "source completions; COMP_WORDS=(mcp-migrate {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                 $(complete -p mcp-migrate | sed 's/.*-F //; s/ .*//') mcp-migrate \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
                 echo \"${{COMPREPLY[*]}}\""
            );
            Run::of(Command::new("bash").args(["-c", &script]).current_dir(project.path())).stdout
        };
        assert_eq!(complete("check --uns"), "--unsafe-fixes\n");
        assert_eq!(complete("check --output-format sa"), "sarif\n");
        assert_eq!(complete("check --select unused-su"), "unused-suppression\n");
        assert_eq!(complete("rule partial-p"), "partial-project\n");
    }
}
