//! In each manifest format, the SDK moves and `httpx` is declared beside it.

use super::*;

#[track_caller]
fn assert_moves(file: &str, before: &str, after: &str) {
    assert_rewrites(&FIX, &old_server_with_httpx(), file, before, after);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    if before.contains('\n') {
        assert_rewrites(&FIX, &old_server_with_httpx(), file, &windows(before), &windows(after));
    }
}

#[test]
fn pyproject_arrays_keep_their_layout() {
    for (before, after) in [
        (r#"["mcp"]"#, r#"["mcp>=2,<3", "httpx>=0.27.1,<1"]"#),
        ("['mcp[cli] >= 1.2, < 2', 'rich']", "['mcp[cli] >=2,<3', 'httpx>=0.27.1,<1', 'rich']"),
        ("[\n\t\"mcp~=1.9\", # SDK\n]", "[\n\t\"mcp>=2,<3\", # SDK\n\t\"httpx>=0.27.1,<1\",\n]"),
        ("[\n  \"mcp (>=1.2)\"  # SDK\n]", "[\n  \"httpx>=0.27.1,<1\",\n  \"mcp (>=2,<3)\"  # SDK\n]"),
        (
            r#"["mcp<2; os_name == \"nt\""]"#,
            r#"["mcp>=2,<3; os_name == \"nt\"", "httpx>=0.27.1,<1; os_name == \"nt\""]"#,
        ),
        (r#"["mcp<2", "HTTPX[http2]"]"#, r#"["mcp>=2,<3", "HTTPX[http2]"]"#),
        (r#"["mcp-agent"]"#, r#"["mcp-agent", "mcp>=2,<3", "httpx>=0.27.1,<1"]"#),
    ] {
        let manifest = |array| format!("[project]\nname = \"tides\"\ndependencies = {array}\n");
        assert_moves("pyproject.toml", &manifest(before), &manifest(after));
    }
}

#[test]
fn poetry_and_pipenv_tables() {
    for (file, table) in [
        ("pyproject.toml", "tool.poetry.dependencies"),
        ("pyproject.toml", "tool.pixi.feature.a.pypi-dependencies"),
        ("Pipfile", "packages"),
        ("Pipfile", "server"),
    ] {
        for (before, after) in [
            ("mcp = \"^1.2\" # SDK", "mcp = \">=2,<3\" # SDK\nhttpx = \">=0.27.1,<1\""),
            ("\"mcp[cli]\" = '*'", "\"mcp[cli]\" = '>=2,<3'\nhttpx = \">=0.27.1,<1\""),
            (
                "mcp = { extras = [\"cli\"], version = \"1.9.4\" }",
                "mcp = { extras = [\"cli\"], version = \">=2,<3\" }\nhttpx = \">=0.27.1,<1\"",
            ),
            ("mcp = {extras = [\"cli\"]}", "mcp = {version = \">=2,<3\", extras = [\"cli\"]}\nhttpx = \">=0.27.1,<1\""),
            ("mcp.version = \"<2\"", "httpx = \">=0.27.1,<1\"\nmcp.version = \">=2,<3\""),
        ] {
            assert_moves(file, &format!("[{table}]\n{before}\n"), &format!("[{table}]\n{after}\n"));
        }
        assert_moves(
            file,
            &format!("[{table}.mcp]\nversion = \"<2\"\n"),
            &format!("[{table}]\nhttpx = \">=0.27.1,<1\"\n\n[{table}.mcp]\nversion = \">=2,<3\"\n"),
        );
    }
}

#[test]
fn requirements_files() {
    assert_moves("requirements.txt", "mcp", "mcp>=2,<3\nhttpx>=0.27.1,<1");
    assert_moves(
        "requirements/base.txt",
        "# mcp<2\n--index-url https://example.test\nMcp[cli]==1.9.4  # SDK\nmcp_types\n",
        "# mcp<2\n--index-url https://example.test\nMcp[cli]>=2,<3  # SDK\nhttpx>=0.27.1,<1\nmcp_types\n",
    );
    assert_moves("constraints.txt", "mcp<2\n", "mcp>=2,<3\n");
}

#[test]
fn an_included_file_declares_for_its_includer() {
    let server = old_server_with_httpx();
    let project = Scratch::new([
        ("server.py", server.as_str()),
        ("requirements.txt", "-r requirements/web.txt\nmcp<2\n"),
        ("requirements/web.txt", "httpx\n"),
    ]);
    assert_eq!(project.run(&FIX).code, 0);
    assert_eq!(project.read("requirements.txt"), "-r requirements/web.txt\nmcp>=2,<3\n");
}

#[test]
fn utf_16_is_written_back_as_utf_16() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let project = Scratch::new([("server.py", OLD_SERVER)]);
    project.write("requirements.txt", utf_16("\u{feff}mcp==1.9.4\r\nrich\r\n"));
    assert_eq!(project.run(&FIX).code, 0);
    assert_eq!(
        std::fs::read(project.path().join("requirements.txt")).unwrap(),
        utf_16("\u{feff}mcp>=2,<3\r\nrich\r\n")
    );
}

#[test]
fn setup_py_through_variables() {
    for template in [
        "setup(keywords=['mcp'], install_requires=[@])\n",
        "BASE = (@, 'anyio')\nsetup(install_requires=[*BASE] + ['rich'])\n",
        "needs = []\nneeds += [@]\nsetup(**{'install_requires': needs})\n",
        "setup(extras_require={'server': [@]})\n",
        "setup(extras_require=dict(server=sorted([@])))\n",
        "def needs():\n    return [@]\nsetup(install_requires=needs())\n",
    ] {
        assert_moves(
            "setup.py",
            &template.replace('@', "'mcp<2'"),
            &template.replace('@', "'mcp>=2,<3', 'httpx>=0.27.1,<1'"),
        );
    }
    assert_moves(
        "setup.py",
        "setup(install_requires='''\n  mcp<2\n'''.split())\n",
        "setup(install_requires='''\n  mcp>=2,<3\n  httpx>=0.27.1,<1\n'''.split())\n",
    );
}

#[test]
fn setup_cfg() {
    assert_moves(
        "setup.cfg",
        "[metadata]\nkeywords =\n\tmcp\n[options]\ninstall_requires =\n\tmcp>=1\n\trich\n",
        "[metadata]\nkeywords =\n\tmcp\n[options]\ninstall_requires =\n\tmcp>=2,<3\n\thttpx>=0.27.1,<1\n\trich\n",
    );
    assert_moves(
        "setup.cfg",
        "[options]\ninstall_requires = mcp\n",
        "[options]\ninstall_requires = mcp>=2,<3\n    httpx>=0.27.1,<1\n",
    );
}

#[test]
fn conda_environments() {
    for (before, after) in [
        ("\n  - conda-forge::mcp=1.9", "\n  - conda-forge::mcp>=2,<3\n  - httpx>=0.27.1,<1"),
        ("\n- mcp 1.9.*", "\n- mcp>=2,<3\n- httpx>=0.27.1,<1"),
        ("\n  - pip:\n    - 'mcp[cli]' # SDK", "\n  - pip:\n    - 'mcp[cli]>=2,<3' # SDK\n    - httpx>=0.27.1,<1"),
        (" [python=3.12, mcp]", " [python=3.12, \"mcp>=2,<3\", \"httpx>=0.27.1,<1\"]"),
    ] {
        let environment = |list| format!("name: mcp\nchannels:\n  - mcp\ndependencies:{list}\n");
        assert_moves("environment.yml", &environment(before), &environment(after));
    }
}

#[test]
fn a_script_header_gets_only_what_its_script_imports() {
    let header = |list: &str| format!("# /// script\n# dependencies = [\n{list}# ]\n# ///\n");
    let project = Scratch::new([
        ("web.py", header("#   \"mcp<2\",\n") + &old_server_with_httpx()),
        ("plain.py", header("#   \"mcp<2\",\n") + OLD_SERVER),
    ]);
    assert_eq!(project.run(&FIX).code, 0);
    assert!(project.read("web.py").starts_with(&header("#   \"mcp>=2,<3\",\n#   \"httpx>=0.27.1,<1\",\n")));
    assert!(project.read("plain.py").starts_with(&header("#   \"mcp>=2,<3\",\n")));
}

#[test]
fn what_cannot_be_edited_is_reported() {
    for (requirements, advice) in [
        ("mcp==1.9.4 \\\n    --hash=sha256:00ff\n", "the file has hashes"),
        ("mcp @ git+https://example.test/sdk@v1.9.4\n", "replace the URL"),
        ("-e git+https://example.test/sdk#egg=mcp\n", "replace the URL"),
        ("git+https://example.test/modelcontextprotocol/python-sdk@v1.9.4\nrich\n", "replace the URL"),
        ("mcp==${SDK}\n", "make it `mcp>=2,<3`"),
    ] {
        let project = Scratch::new([("server.py", OLD_SERVER), ("requirements.txt", requirements)]);
        let run = project.run(&FIX);
        assert_eq!((run.code, project.read("requirements.txt").as_str()), (1, requirements));
        assert!(reported(&run, "sdk-requirement")[0].contains(advice), "{run:#?}");
    }
}

#[test]
fn the_files_of_single_tools() {
    assert_moves("uv.toml", "constraint-dependencies = ['mcp<2']\n", "constraint-dependencies = ['mcp>=2,<3']\n");
    assert_moves(
        "pixi.toml",
        "[dependencies]\nmcp = '<2'\n",
        "[dependencies]\nmcp = '>=2,<3'\nhttpx = \">=0.27.1,<1\"\n",
    );
    let settings = |list| format!(r#"{{"environment": {{"dependencies": [{list}]}}}}"#);
    assert_moves("dev.fastmcp.json", &settings(r#""mcp<2""#), &settings(r#""mcp>=2,<3", "httpx>=0.27.1,<1""#));
}

#[test]
fn no_message_repeats_a_url_or_an_argument() {
    let project = Scratch::new([
        ("server.py", OLD_SERVER),
        ("requirements.txt", "mcp @ https://example.test/hunter2/sdk.zip\n-r https://example.test/hunter2/pins.txt\n"),
        (".mcp.json", r#"{"a": {"command": "bin/tides --key hunter2"}}"#),
    ]);
    for format in ["full", "json"] {
        let run = project.run(&["check", "--output-format", format]);
        let rules = ["sdk-requirement", "unread-requirements", "relative-script-path"];
        assert!(rules.iter().all(|rule| run.stdout.contains(rule)) && !run.stdout.contains("hunter2"), "{run:#?}");
    }
}

#[test]
fn a_version_that_is_no_string_is_reported() {
    let pipfile = "[packages]\nmcp = { version = 1 }\n";
    let project = Scratch::new([("server.py", OLD_SERVER), ("Pipfile", pipfile)]);
    assert_eq!((project.run(&FIX).code, project.read("Pipfile").as_str()), (1, pipfile));
}

#[test]
fn a_file_that_may_name_the_sdk_and_cannot_be_read_stops_the_fix() {
    for (file, text, cause) in [
        ("pyproject.toml", "[project]\ndependencies = ['mcp'\n".to_owned(), "not valid TOML"),
        (".mcp.json", r#"{"a": {"args": ["--with", "mcp"]"#.to_owned(), "not valid JSON"),
        ("run.sh", "uvx mcp\n".repeat(1001), "limit of 1000"),
    ] {
        let project = Scratch::new([("server.py", OLD_SERVER), ("requirements.txt", "mcp\n"), (file, &text)]);
        let before = project.files();
        for args in [&FIX[..], &PIN] {
            let run = project.run(args);
            assert!(run.code == 2 && run.stdout.contains(cause) && project.files() == before, "{run:#?}");
        }
    }
}

#[test]
fn a_broken_file_that_cannot_name_the_sdk_stops_nothing() {
    let files = [("server.py", OLD_SERVER), ("requirements.txt", "mcp\n"), (".mcp.json", "{"), ("Pipfile", "{{ x }}")];
    let run = Scratch::new(files).run(&FIX);
    assert!(run.code == 0 && run.stdout.contains("not valid JSON"), "{run:#?}");
}
