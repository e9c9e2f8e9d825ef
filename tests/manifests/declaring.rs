//! Where a package is declared that the SDK no longer installs.

use super::*;

const RUNTIME: &str = "[project]\ndependencies = [\"mcp<2\"]\n";
const MOVED: &str = "[project]\ndependencies = [\"mcp>=2,<3\"]\n";

#[test]
fn what_only_tests_import_is_no_runtime_dependency() {
    for (before, after) in [
        (
            "[dependency-groups]\nqa = [\"pytest-cov\"]\n",
            "[dependency-groups]\nqa = [\"pytest-cov\", \"httpx>=0.27.1,<1\", \"httpx-sse>=0.4\"]\n",
        ),
        (
            "[dependency-groups]\ndev = [\"ruff\"]\n",
            "[dependency-groups]\ndev = [\"ruff\", \"httpx>=0.27.1,<1\", \"httpx-sse>=0.4\"]\n",
        ),
        ("", "\n[dependency-groups]\ndev = [\"httpx>=0.27.1,<1\", \"httpx-sse>=0.4\"]\n"),
    ] {
        let project = Scratch::new([
            ("server.py", OLD_SERVER),
            ("tests/test_web.py", "import httpx\nimport httpx_sse\n"),
            ("pyproject.toml", &format!("{RUNTIME}{before}")),
        ]);
        assert_eq!((project.run(&FIX).code, project.read("pyproject.toml")), (0, format!("{MOVED}{after}")));
    }
}

#[test]
fn an_open_requirement_loses_packages_even_if_no_file_imports_the_sdk() {
    for args in [&FIX[..], &PIN] {
        assert_rewrites(args, "import httpx\n", "requirements.txt", "mcp>=1\n", "mcp>=1\nhttpx>=0.27.1,<1\n");
        assert_rewrites(args, "import httpx\n", "requirements.txt", "mcp<2\n", "mcp<2\n");
    }
}

#[test]
fn a_package_that_imports_httpx_without_requiring_it_gets_it() {
    let server = format!("import httpx_sse\n{OLD_SERVER}");
    assert_rewrites(&FIX, &server, "requirements.txt", "mcp<2\n", "mcp>=2,<3\nhttpx>=0.27.1,<1\nhttpx-sse>=0.4\n");
}

#[test]
fn what_a_fix_imports_is_declared_with_its_stubs() {
    let server = "from mcp.server import Server\n\nserver = Server(\"tides\")\n\n\n\
        @server.list_tools()\nasync def tools():\n    return []\n\n\n\
        @server.call_tool()\nasync def call(name, arguments):\n    return []\n";
    let project =
        Scratch::new([("server.py", server), ("requirements.txt", "mcp<2\n"), ("requirements-dev.txt", "mypy\n")]);
    let run = project.run(&FIX);
    assert!(project.read("requirements.txt").contains("\njsonschema>=4.20\n"), "{run:#?}");
    assert_eq!(project.read("requirements-dev.txt"), "mypy\ntypes-jsonschema>=4.20\n");
}
