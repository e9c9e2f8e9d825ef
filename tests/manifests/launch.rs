//! Command lines, wherever they stand: `--pin-only` caps the SDK, and a full fix moves it.

use super::*;

/// `@` in `after` stands for the new specifier of a requirement that had none.
#[track_caller]
pub fn assert_bounds(file: &str, before: &str, after: &str) {
    for (args, specifier) in [(&PIN[..], "<2"), (&FIX, ">=2,<3")] {
        let after = after.replace('@', specifier);
        assert_rewrites(args, OLD_SERVER, file, before, &after);
        assert_rewrites(args, OLD_SERVER, file, &before.replace('\n', "\r\n"), &after.replace('\n', "\r\n"));
    }
}

#[test]
fn shell_commands_get_the_quotes_they_need() {
    for (before, after) in [
        ("pip install mcp", "pip install \"mcp@\""),
        (
            "sudo python3 -m pip -q install -U rich 'MCP[cli]'; ls",
            "sudo python3 -m pip -q install -U rich 'MCP[cli]@'; ls",
        ),
        (
            "cd x && .venv/bin/pip3.12 install \\\n  mcp\\[cli\\] \\\n  rich\n",
            "cd x && .venv/bin/pip3.12 install \\\n  \"mcp[cli]@\" \\\n  rich\n",
        ),
        ("uv pip install --system mcp>/dev/null 2>&1", "uv pip install --system \"mcp@\">/dev/null 2>&1"),
        (
            "uv run -p 3.12 --with rich,mcp[cli,rich] server.py",
            "uv run -p 3.12 --with \"rich,mcp[cli,rich]@\" server.py",
        ),
        ("exec uv run --with=mcp mcp run server.py", "exec uv run \"--with=mcp@\" mcp run server.py"),
        ("uvx mcp[cli]@latest run server.py", "uvx \"mcp[cli]@\" run server.py"),
        ("bash -lc \"pip install mcp\"", "bash -lc \"pip install 'mcp@'\""),
        ("conda install -n mcp conda-forge::mcp", "conda install -n mcp \"conda-forge::mcp@\""),
        (
            "cat <<EOF\nit's: pip install mcp\nEOF\npip install mcp\n",
            "cat <<EOF\nit's: pip install mcp\nEOF\npip install \"mcp@\"\n",
        ),
    ] {
        assert_bounds("setup.sh", before, after);
    }
    assert_bounds(
        "Makefile",
        "install:\n\t$(VENV)/bin/pip install mcp\n\t-$(PIP_CMD) install mcp\n",
        "install:\n\t$(VENV)/bin/pip install \"mcp@\"\n\t-$(PIP_CMD) install \"mcp@\"\n",
    );
    assert_bounds(
        "setup.ps1",
        ".venv\\Scripts\\pip.exe install `\n  mcp\n",
        ".venv\\Scripts\\pip.exe install `\n  \"mcp@\"\n",
    );
}

#[test]
fn look_alikes_are_left_alone() {
    let script = "# pip install mcp\necho run pip install mcp\necho \"pip install mcp\"\npip uninstall mcp\npip show mcp\n\
        pip install mcp-server-git mcp_types -t mcp ./mcp mcp/\nnpm install mcp\nuv run mcp dev server.py --with mcp\n\
        uvx --with 'mcp<2' mcp-server-git\nuv run --with 'mcp<2' /srv/other.py\n";
    assert_bounds("setup.sh", script, script);
}

#[test]
fn an_unquoted_bound_is_a_redirection_and_bounds_nothing() {
    assert_rewrites(&PIN, OLD_SERVER, "setup.sh", "pip install mcp>=1.2\n", "pip install \"mcp>=1.2,<2\"\n");
    assert_rewrites(&PIN, OLD_SERVER, "setup.sh", "pip install mcp<2\n", "pip install \"mcp<2\"\n");
}

#[test]
fn dockerfiles() {
    for (before, after) in [
        ("RUN pip install \\\n  # the SDK\n\n  mcp\n", "RUN pip install \\\n  # the SDK\n\n  \"mcp@\"\n"),
        ("run [\"pip\", \"install\", \"mcp\"]\n", "run [\"pip\", \"install\", \"mcp@\"]\n"),
        ("RUN <<EOF\nset -e\npip install mcp\nEOF\n", "RUN <<EOF\nset -e\npip install \"mcp@\"\nEOF\n"),
        (
            "LABEL a=pip install mcp\nENTRYPOINT [\"uv\", \"run\"]\nCMD [\"--with\", \"mcp\", \"server.py\"]\n",
            "LABEL a=pip install mcp\nENTRYPOINT [\"uv\", \"run\"]\nCMD [\"--with\", \"mcp@\", \"server.py\"]\n",
        ),
    ] {
        assert_bounds("docker/Dockerfile.dev", before, after);
    }
}

#[test]
fn workflows_stay_valid_in_every_scalar_style() {
    for (before, after) in [
        ("pip install mcp # SDK", "pip install \"mcp@\" # SDK"),
        ("\"pip install mcp\"", "\"pip install 'mcp@'\""),
        ("'pip install mcp'", "'pip install \"mcp@\"'"),
        (
            "|\n      pip install rich\n      mcp version\n      pip install mcp",
            "|\n      pip install rich\n      mcp version\n      pip install \"mcp@\"",
        ),
        (">-\n      pip install\n      mcp", ">-\n      pip install\n      \"mcp@\""),
    ] {
        let workflow = |run| format!("steps:\n  - run: {run}\n    name: pip install mcp\n");
        assert_bounds(".github/workflows/ci.yml", &workflow(before), &workflow(after));
    }
    assert_bounds(
        ".github/workflows/ci.yml",
        "name: é\nsteps:\n  - {run: pip install mcp}\n  - {\"run\": 'pip install mcp'} # it's the SDK\n",
        "name: é\nsteps:\n  - {run: 'pip install \"mcp@\"'}\n  - {\"run\": 'pip install \"mcp@\"'} # it's the SDK\n",
    );
    assert_bounds(
        ".gitlab-ci.yml",
        "test:\n  script:\n  - pip install mcp\n",
        "test:\n  script:\n  - pip install \"mcp@\"\n",
    );
}

#[test]
fn client_configurations() {
    let config = |args| format!(r#"{{"mcpServers": {{"mcp": {{"command": "/usr/bin/uv", "args": [{args}]}}}}}}"#);
    for file in [".mcp.json", "claude_desktop_config.json", ".vscode/mcp.json"] {
        assert_bounds(
            file,
            &config(r#""run", "--with", "mcp[cli]", "mcp", "run", "C:\\tides\\server.py""#),
            &config(r#""run", "--with", "mcp[cli]@", "mcp", "run", "C:\\tides\\server.py""#),
        );
    }
}

#[test]
fn a_command_that_installs_only_the_sdk_gets_what_the_code_imports() {
    let server = old_server_with_httpx();
    for (file, before, after) in [
        ("Dockerfile", "RUN pip install mcp\n", "RUN pip install \"mcp>=2,<3\" \"httpx>=0.27.1,<1\"\n"),
        (
            "Dockerfile",
            "RUN pip install mcp\nRUN pip install httpx\n",
            "RUN pip install \"mcp>=2,<3\"\nRUN pip install httpx\n",
        ),
        (
            "compose.yml",
            "a:\n  command:\n    - uv\n    - run\n    - '--with'\n    - mcp[cli]\n    - server.py\n  ports:\n    - mcp\n",
            "a:\n  command:\n    - uv\n    - run\n    - '--with'\n    - \"mcp[cli]>=2,<3\"\n    - --with\n    - \"httpx>=0.27.1,<1\"\n    - server.py\n  ports:\n    - mcp\n",
        ),
        (
            "mcp.json",
            r#"{"a": {"command": "uv run --with mcp /srv/server.py"}}"#,
            r#"{"a": {"command": "uv run --with 'mcp>=2,<3' --with 'httpx>=0.27.1,<1' /srv/server.py"}}"#,
        ),
        ("run.sh", "uvx mcp run server.py", "uvx --with \"httpx>=0.27.1,<1\" \"mcp>=2,<3\" run server.py"),
        (
            ".mcp.json",
            r#"{"a": {"command": "uv", "args": ["run", "--with", "mcp", "/srv/server.py"]}}"#,
            r#"{"a": {"command": "uv", "args": ["run", "--with", "mcp>=2,<3", "--with", "httpx>=0.27.1,<1", "/srv/server.py"]}}"#,
        ),
    ] {
        assert_rewrites(&FIX, &server, file, before, after);
    }
}
