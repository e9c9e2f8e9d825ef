//! Code that a project runs moves with it, wherever it lies.

use super::*;

const TOOLS: &str = "from mcp.server.fastmcp import Context\n";

fn importing(statement: &str) -> Scratch {
    Scratch::new([("server.py", format!("{statement}\n{SERVER}").as_str()), ("requirements.txt", OLD_PIN)])
}

#[test]
fn an_ignored_module_moves_only_if_it_is_imported() {
    for (statement, module) in [
        ("from lib.tools import Context", "lib/tools.py"),
        ("import lib", "lib/__init__.py"),
        ("import local", "local.py"),
        ("from app.lib import tools", "app/lib/tools.py"),
    ] {
        let project = importing(statement);
        project.write(".gitignore", "lib/\nlocal.py\nscratch*\n");
        project.write("app/__init__.py", "");
        for name in [module, "scratch.py", "scratch/tools.py", "lib/unused.py"] {
            project.write(name, TOOLS);
        }
        project.check(&["--fix"]).exits(0);
        assert!(project.read(module).contains("mcpserver"), "{module}");
        assert_eq!([project.read("scratch.py"), project.read("scratch/tools.py")], [TOOLS; 2]);
    }
}

#[test]
fn an_excluded_module_stays_out() {
    let project = importing("import local");
    project.write("local.py", TOOLS);
    assert!(!project.check_json(&["--exclude", "local.py"]).paths().contains(&"local.py".to_owned()));
}

#[test]
fn an_ignored_rust_module_is_checked() {
    let project = Scratch::new([
        ("Cargo.toml", OLD_CRATE),
        (".gitignore", "generated/\n"),
        ("src/main.rs", "mod generated;\nfn main() {}\n"),
        ("src/generated/mod.rs", "pub use rmcp::model::CallToolRequestParam;\n"),
    ]);
    assert!(project.check_json(&[]).paths().contains(&"src/generated/mod.rs".to_owned()));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_elsewhere_holds_the_fix_back_until_it_is_named() {
    let (project, elsewhere) = (importing("from common import tools"), Scratch::new([("tools.py", TOOLS)]));
    std::os::unix::fs::symlink(elsewhere.path(), project.path().join("common")).unwrap();
    project.check(&["--fix"]).exits(1).says("tools.py` must change too");
    assert_eq!(project.read("requirements.txt"), OLD_PIN);
    project.check(&["--fix", ".", elsewhere.path().to_str().unwrap()]).exits(0);
    assert!(elsewhere.read("tools.py").contains("mcpserver"));
}

#[test]
fn a_script_is_known_by_its_first_line() {
    for first_line in ["#!/usr/bin/env python3", "#!/usr/bin/python3.12 -u\r", "#!/usr/bin/env -S uv run --script"] {
        let script = format!("{first_line}\n{SERVER}");
        let project = Scratch::new([("bin/serve", script.as_str()), ("NOTES", SERVER), ("requirements.txt", OLD_PIN)]);
        project.check(&["--fix"]).exits(0).says("warning[old-name-in-text]");
        assert!(project.read("bin/serve").contains("MCPServer("), "{first_line}");
        assert_eq!(project.read("NOTES"), SERVER);
    }
}
