//! Commands that are found by their shape, in files whose names say nothing.

use super::launch::assert_bounds;
use super::*;

#[test]
fn in_json_yaml_and_toml() {
    for (file, text) in [
        (
            ".claude-plugin/plugin.json",
            r#"{"a": {"command": "uv", "args": ["run", "--with", "mcp@", "${ROOT}/server.py"]}}"#,
        ),
        (
            "manifest.json",
            r#"{"a": [{"command": "C:\\My Tools\\uv.exe", "args": ["run", "--with", "mcp@", "server.py"]}]}"#,
        ),
        (
            ".devcontainer/devcontainer.json",
            r#"{"postCreateCommand": "pip install 'mcp@'", "description": "pip install mcp"}"#,
        ),
        (
            "server.json",
            r#"{"packages": [{"runtimeHint": "uvx", "runtimeArguments": [{"name": "--with", "value": "mcp@"}]}]}"#,
        ),
        (
            "smithery.yaml",
            "a:\n  commandFunction: |-\n    // It's uv.\n    () => ({command: 'uv', args: ['run', '--with', 'mcp@', 'server.py']})\n",
        ),
        ("Taskfile.yml", "tasks:\n  setup:\n    cmds:\n      - ls\n      - pip install \"mcp@\"\n"),
        ("config.toml", "[servers.a]\ncommand = 'uv'\nargs = ['run', '--with', 'mcp@', 'server.py']\n"),
        ("pyproject.toml", "[tool.poe.tasks]\nserve = \"\"\"\nuv run --with \"mcp@\" server.py\n\"\"\"\n"),
        ("bin/serve", "#!/usr/bin/env bash\nuv run --with \"mcp@\" server.py\n"),
    ] {
        assert_bounds(file, &text.replace('@', ""), text);
    }
}

#[test]
fn in_python() {
    for (file, text) in [
        ("install.py", "run([sys.executable, '-m', 'pip', 'install', 'mcp[cli]@'])\n"),
        (
            "install.py",
            "PACKAGES = ['rich', 'mcp[cli]@']\nfor package in PACKAGES:\n    run([str(installer), 'install', package])\n",
        ),
        ("noxfile.py", "session.install('mcp@')\n"),
        ("client.py", "Parameters(command='uv', args=['run', '--with', 'mcp@', 'server.py'])\n"),
        ("other.py", "KEYWORDS = ['install', 'mcp']\nplugins.install('mcp')\n"),
        ("tests/test_old_client.py", "run(['pip', 'install', 'mcp<2'])\n"),
    ] {
        assert_bounds(file, &text.replace('@', ""), text);
    }
}

#[test]
fn a_list_of_any_name_is_read_where_it_is_included() {
    let project =
        Scratch::new([("server.py", OLD_SERVER), ("requirements.txt", "-r deps.txt\n"), ("deps.txt", "mcp<2\n")]);
    assert_eq!((project.run(&FIX).code, project.read("deps.txt").as_str()), (0, "mcp>=2,<3\n"));
}

#[test]
fn constraints_of_any_name_hold_the_project_back() {
    let files =
        [("server.py", OLD_SERVER), ("requirements.txt", "-c pins.txt\nmcp\n"), ("pins.txt", "pydantic<2.11\n")];
    let project = Scratch::new(files);
    let run = project.run(&FIX);
    assert!(reported(&run, "conflicting-pin").len() == 1 && project.read("server.py") == OLD_SERVER, "{run:#?}");
}

#[test]
fn data_that_cannot_be_read_or_is_not_the_projects_stops_nothing() {
    let project = Scratch::new([
        ("server.py", OLD_SERVER.as_bytes()),
        ("requirements.txt", b"mcp<2\n"),
        ("chart.yaml", b"{{ mcp }}: [\n"),
        ("dump.json", b"mcp \xff\xfe\xfd"),
        ("accepted.json", br#"{"accepted": [{"rule": "sdk-requirement", "code": "mcp<2"}]}"#),
        ("tides-1.0.dist-info/METADATA", b"Requires-Dist: mcp<2\n"),
        ("tides.egg-info/requires.txt", b"mcp<2\n"),
        ("PKG-INFO", b"Requires-Dist: mcp<2\n"),
        ("notes.md", b"# mcp-migrate: ignore[stale-lock]\n"),
    ]);
    let run = project.run(&FIX);
    assert!(run.code == 0 && reported(&run, "unread-requirements").is_empty(), "{run:#?}");
    assert!(!run.stdout.contains("notes.md"), "{run:#?}");
}

#[test]
fn prose_is_never_an_error() {
    let prose = "Run pip install \"mcp<2\"\nfrom mcp.server.fastmcp import FastMCP\n";
    for file in ["notes.txt", "INSTALL", "docs/setup.rst"] {
        let run = Scratch::new([("server.py", OLD_SERVER), ("requirements.txt", "mcp<2\n"), (file, prose)]).run(&FIX);
        let warnings = [reported(&run, "unread-requirements"), reported(&run, "old-name-in-text")].concat();
        assert_eq!((run.code, warnings.len()), (0, 2), "{run:#?}");
    }
}

#[test]
fn a_bridge_that_needs_the_old_sdk_gets_a_cap_in_its_own_environment() {
    for args in [&FIX[..], &PIN] {
        assert_rewrites(args, "", "run.sh", "uvx mcpo -- ./tides\n", "uvx --with \"mcp<2\" mcpo -- ./tides\n");
        assert_rewrites(args, "", "run.sh", "uvx mcp-proxy ./tides\n", "uvx mcp-proxy ./tides\n");
    }
}
