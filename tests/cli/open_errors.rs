//! An error that `--fix` leaves lasts until it is mended, even if only the old code could show it.

use super::*;

const FILE: &str = "mcp-migrate-open.toml";
const RULE: &str = "shared-lifespan";
/// As the first release with this file wrote it. Every later one must read it.
const VERSION_1: &str = include_str!("../../testdata/stored/open-errors-1.toml");
const SHOP: &str = r#"from contextlib import asynccontextmanager

from mcp.server.fastmcp import Context, FastMCP


@asynccontextmanager
async def lifespan(server):
    yield {"basket": []}


server = FastMCP("market", lifespan=lifespan)


@server.tool()
async def pick(fruit: str, ctx: Context) -> int:
    ctx.request_context.lifespan_context["basket"].append(fruit)
    return 1


server.run("streamable-http")
"#;
const WRITE: &str = "    ctx.request_context.lifespan_context[\"basket\"].append(fruit)\n";

fn fixed_shop() -> Scratch {
    let project = Scratch::new([("server.py", SHOP), ("requirements.txt", OLD_PIN)]);
    project.check(&["--fix"]).exits(1).says("Commit `mcp-migrate-open.toml`");
    project
}

fn open_errors(project: &Scratch) -> Vec<String> {
    let findings = project.check_json(&[]).findings().into_iter().filter(|finding| finding["rule"] == RULE);
    findings.map(|finding| format!("{} {}", text(&finding, "severity"), text(&finding, "path"))).collect()
}

#[test]
fn it_lasts_in_a_clone_and_when_its_code_moves() {
    let project = Scratch::copy_of(fixed_shop().path());
    assert_eq!(open_errors(&project), ["error server.py"]);
    let before = project.files();
    project.check(&["--fix"]).exits(1);
    assert_eq!(project.files(), before);
    project.write("market.py", format!("import os\n\n{}", project.read("server.py").replace("basket", "bag")));
    std::fs::remove_file(project.path().join("server.py")).unwrap();
    assert_eq!(open_errors(&project), ["error market.py"]);
}

#[test]
fn mending_or_a_comment_ends_it_and_the_next_fix_removes_the_file() {
    let comment = "# mcp-migrate: file-ignore[shared-lifespan]\n";
    for replacement in [String::new(), format!("{comment}{WRITE}")] {
        let project = fixed_shop();
        project.write("server.py", project.read("server.py").replace(WRITE, &replacement));
        project.check(&[]).exits(0);
        project.check(&["--diff"]).says("+++ /dev/null");
        project.check(&["--fix"]).exits(0).says("removing mcp-migrate-open.toml");
        assert!(!project.path().join(FILE).exists());
        project.check(&[]).exits(0);
    }
}

#[test]
fn a_selection_neither_loses_nor_ends_it() {
    let project = Scratch::new([("server.py", SHOP), ("requirements.txt", OLD_PIN)]);
    for _ in 0..2 {
        project.check(&["--fix", "--ignore", RULE]).exits(0);
        assert_eq!(open_errors(&project), ["error server.py"]);
    }
}

#[test]
fn a_fix_that_leaves_nothing_writes_no_file() {
    let project = old_project();
    project.check(&["--fix"]).exits(0);
    assert!(!project.path().join(FILE).exists());
}

#[test]
fn version_1_is_read_as_users_save_it_and_damage_is_named() {
    let project = fixed_shop();
    for saved in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.trim_end().replace('\n', "\r\n"))] {
        project.write(FILE, saved);
        assert_eq!(open_errors(&project), ["error server.py"]);
    }
    for (content, complaint) in [
        (format!("<<<<<<< HEAD\n{VERSION_1}"), "mcp-migrate-open.toml:1:"),
        (VERSION_1.replace("\nversion = 1", "\nversion = 2"), "format version 2"),
    ] {
        project.write(FILE, &content);
        project.check(&["--fix"]).exits(2).complains(complaint);
        assert_eq!(project.read(FILE), content);
    }
}
