//! The requirement on the standalone `fastmcp` package.

use super::*;

const SERVER: &str = "from fastmcp import FastMCP\n\nserver = FastMCP(\"tides\")\n";

#[test]
fn both_names_and_the_sdk_move_together() {
    for (before, after) in [
        ("fastmcp\n", "fastmcp>=4,<5\n"),
        ("fastmcp[openai]>=2.12\nmcp>=1.9,<2\n", "fastmcp[openai]>=4,<5\nmcp>=2,<3\n"),
        ("fastmcp==3.3.1\nfastmcp_slim==3.3.1\n", "fastmcp>=4,<5\nfastmcp_slim>=4,<5\n"),
        ("fastmcp>=2,<5\n", "fastmcp>=2,<5\n"),
        ("fastmcp>=2\nmcp>=2\n", "fastmcp>=2\nmcp>=2\n"),
    ] {
        assert_rewrites(&FIX, SERVER, "requirements.txt", before, after);
    }
}

#[test]
fn what_came_along_is_declared_by_the_deployed_major() {
    let server = format!("import httpx\nimport typer\nimport websockets\n{SERVER}");
    let lock = |version: &str| format!("[[package]]\nname = \"fastmcp\"\nversion = \"{version}\"\n");
    let from_3 = "fastmcp>=4,<5\nhttpx>=0.27.1,<1\nrich\n";
    let from_2 = "fastmcp>=4,<5\nhttpx>=0.27.1,<1\ntyper>=0.15.2\nrich\n";
    for (specifier, lock, after) in [
        (">=2.3", String::new(), from_2),
        (">=2.3,<4", String::new(), from_3),
        (">=3", String::new(), from_3),
        (">=2.3", lock("3.1.0"), from_3),
        (">=2.3,<4", lock("2.14.7"), from_2),
        (">=2.3", lock("4.1.0"), "fastmcp>=2.3\nrich\n"),
    ] {
        let requirements = format!("fastmcp{specifier}\nrich\n");
        let project = Scratch::new([("server.py", &server), ("requirements.txt", &requirements), ("uv.lock", &lock)]);
        project.run(&FIX);
        assert_eq!(project.read("requirements.txt"), after, "{specifier} {lock}");
    }
}

#[test]
fn pinning_caps_it_below_the_first_major_that_breaks_the_code() {
    let needs_2 = "from fastmcp import FastMCP\n\nserver = FastMCP(\"tides\", port=9000)\n";
    let needs_3 = format!("from fastmcp.tools.tool import Tool\n{SERVER}");
    for (server, before, after) in [
        (needs_2, "fastmcp>=2.12\n", "fastmcp>=2.12,<3\n"),
        (&needs_3, "fastmcp>=2.12\n", "fastmcp>=2.12,<4\n"),
        (&needs_3, "fastmcp>=2.12\nmcp<2\n", "fastmcp>=2.12\nmcp<2\n"),
        (&needs_3, "rich\n", "rich\nfastmcp<4\n"),
        (SERVER, "fastmcp>=2.12\n", "fastmcp>=2.12\n"),
    ] {
        assert_rewrites(&PIN, server, "requirements.txt", before, after);
    }
}

#[test]
fn tasks_need_their_extra() {
    let server = format!("import fastmcp_tasks\n{SERVER}");
    assert_rewrites(&FIX, &server, "requirements.txt", "fastmcp[apps]<3\n", "fastmcp[apps,tasks]>=4,<5\n");
    assert_rewrites(
        &FIX,
        &server,
        "Pipfile",
        "[packages]\nfastmcp = '>=4'\n",
        "[packages]\nfastmcp = '>=4'\nfastmcp-tasks = \">=4,<5\"\n",
    );
}

#[test]
fn nothing_moves_while_the_requirement_cannot() {
    let server = format!("from mcp import McpError\n{SERVER}");
    for requirements in ["fastmcp==2.14.7 --hash=sha256:00ff\n", "fastmcp<3\nstarlette<1\n"] {
        let project = Scratch::new([("server.py", server.as_str()), ("requirements.txt", requirements)]);
        let before = project.files();
        assert!(project.run(&FIX).code == 1 && project.files() == before, "{requirements}");
    }
}
