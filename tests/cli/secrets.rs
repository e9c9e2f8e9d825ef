//! No report, patch or baseline shows a credential.

use super::*;

const SECRET: &str = "swordfish";
const FORMATS: [&str; 6] = ["full", "concise", "json", "sarif", "github", "markdown"];

/// Files that each have a finding, with the secret on its line or beside it.
const FILES: [(&str, &str); 7] = [
    (".mcp.json", r#"{"mcpServers": {"a": {"type": "sse", "url": "https://a.example/swordfish/sse?k=swordfish"}}}"#),
    (
        "claude_desktop_config.json",
        "{\"mcpServers\": {\"a\": {\"command\": \"uv\",\n\"args\": [\"run\", \"--with\", \"mcp<2\", \"server.py\"],\n\
        \"env\": {\"GITHUB_PAT\": \"swordfish\"}}}}",
    ),
    ("Dockerfile", "FROM python:3.12\nRUN pip install -i https://me:swordfish@index.example/simple mcp==1.9.4\n"),
    ("requirements.txt", "mcp @ git+https://me:swordfish@git.example/sdk.git\n"),
    ("start.sh", "export TOKEN=swordfish\npip install 'mcp<2'\npython server.py\n"),
    ("second.py", "PASSWORD = 'swordfish'\nfrom mcp.server.fastmcp import FastMCP\n\nserver = FastMCP('tides')\n"),
    (
        "Cargo.toml",
        "[package]\nname = \"a\"\n[dependencies]\nrmcp = { git = \"https://me:swordfish@git.example/sdk\", version = \"0.8\" }\n",
    ),
];

#[track_caller]
fn assert_hidden(text: &str) {
    assert!(!text.contains(SECRET), "{text}");
}

#[test]
fn no_format_patch_or_baseline_shows_one() {
    for (name, content) in FILES {
        let project = Scratch::new([("server.py", SERVER), (name, content)]);
        assert!(project.check_json(&[]).paths().contains(&name.to_owned()), "{name} has no finding");
        let formats = FORMATS.map(|format| vec!["--verbose", "--output-format", format]);
        for args in
            formats.into_iter().chain([vec!["--diff"], vec!["--write-baseline", "baseline.json"], vec!["--fix"]])
        {
            let run = project.check(&args);
            assert_hidden(&(run.stdout + &run.stderr));
        }
        assert_hidden(&project.read("baseline.json"));
        assert!(project.read(name).contains(SECRET), "the fix took the credential out of {name}");
    }
}

#[test]
fn an_excerpt_shows_code_and_no_value() {
    let server = "from mcp.server.fastmcp import FastMCP  # swordfish\nlogin('me', f'swordfish{region}', \"\"\"\nswordfish\"\"\")\n";
    let project = Scratch::new([("server.py", server)]);
    let run = project.check(&[]);
    assert_hidden(&run.says("import FastMCP  # …").says("login('…', f'…{region}', \"\"\"").stdout);
}

#[test]
fn a_patch_steps_around_a_secret_or_names_the_file_that_it_leaves_out() {
    let project = Scratch::new([("server.py", SERVER), FILES[2], FILES[4]]);
    let run = project.check(&["--diff"]);
    run.says("+pip install 'mcp>=2").complains("not in the patch: Dockerfile");
    project.write("migration.patch", &run.stdout);
    let mut git = std::process::Command::new("git");
    Run::of(git.args(["apply", "migration.patch"]).current_dir(project.path())).exits(0);
    assert!(project.read("start.sh").starts_with("export TOKEN=swordfish\npip install 'mcp>=2"));
}

#[test]
fn a_changed_secret_keeps_its_finding_in_the_baseline() {
    let project = Scratch::new([("server.py", SERVER), FILES[2]]);
    project.check(&["--write-baseline", "baseline.json"]).exits(0);
    project.write("Dockerfile", FILES[2].1.replace(SECRET, "rotated"));
    project.check(&["--baseline", "baseline.json"]).exits(0);
}
