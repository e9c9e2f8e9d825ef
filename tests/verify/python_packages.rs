//! Dependencies that are not ready for the new SDK, from wheels that the test makes.

use std::process::Command;

use crate::common::{Scratch, repository, sdk};
use crate::project::{Project, Verified};

const SERVER: &str = r#"from mcp.server.fastmcp import FastMCP

mcp = FastMCP("gauges")


@mcp.tool()
async def level() -> str:
    import migrate_test_gauge

    return migrate_test_gauge.__name__
"#;

fn publish(project: &Project, version: &str, requirement: &str) {
    let mut script = Command::new(sdk::system_python());
    script.arg(repository().join("testdata/verify/make_wheel.py")).arg(project.outside.path().join("wheels"));
    sdk::succeed(script.args(["migrate_test_gauge", version, requirement, "from mcp.server.fastmcp import Context\n"]));
}

fn install(project: &Project) -> Verified {
    let mut command = project.json_command(&["--install-only"]);
    Verified::of(command.env("UV_FIND_LINKS", project.outside.path().join("wheels")))
}

#[test]
fn a_dependency_that_needs_the_old_sdk_is_caught() {
    let project =
        Project::new(Scratch::new([("server.py", SERVER), ("requirements.txt", "mcp>=1.2\nmigrate_test_gauge\n")]));
    publish(&project, "2.0", "mcp<2");
    install(&project).ends(2, &[]).says("cannot be resolved with `mcp>=2`").says("migrate-test-gauge");

    // The installer now finds a release from before the cap.
    publish(&project, "1.0", "mcp");
    let installed = install(&project);
    installed.ends(1, &["outdated-package"]).says("so the project's import of `migrate_test_gauge` fails");
    installed.says("downgraded-package").says("takes `migrate-test-gauge` back from 2.0 to 1.0");
}

#[test]
fn metadata_that_lists_missing_files_is_passed_over() {
    let project = Project::new(Scratch::new([
        ("requirements.txt", "mcp>=1.2\n"),
        ("src/server.py", "from mcp.server.fastmcp import FastMCP\n"),
        ("src/tides.egg-info/PKG-INFO", "Name: tides\nVersion: 1\nRequires-Dist: mcp\n"),
        ("src/tides.egg-info/SOURCES.txt", "src/server.py\n"),
    ]));
    project.verify(&["--install-only"]).ends(0, &[]);
}
