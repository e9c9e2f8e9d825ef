//! The support module is found however a project is started.

use std::process::Command;

use crate::common::{Run, Scratch, sdk};
use crate::harness::{Subject, new_python};

const IMPORT: &str = "from mcp.server import Server\n";
const SERVER: &str = "\nserver = Server('notes')\nserver.list_prompts()(list)\nserver.request_handlers\n";
const GUARD: &str = "\nif __name__ == '__main__':\n    print(server)\n";
const READER: &str = "from mcp.server.lowlevel.server import request_ctx\n\nvariable = request_ctx\n";
const SETS_AND_READS: &str = "reader.variable.set(7); assert server.server.request_context == 7";

/// In each file, `@` stands for a server that reaches into the table of its handlers.
fn fixed(files: &[(&str, &str)]) -> Scratch {
    let sources = files.iter().map(|&(path, text)| (path, text.replace('@', SERVER)));
    let subject = Subject::of(Scratch::new(sources.chain([("requirements.txt", "mcp<2\n".to_owned())])));
    subject.fix();
    subject.project
}

fn assert_starts(project: &Scratch, folder: &str, arguments: &[&str]) {
    sdk::succeed(Command::new(new_python()).args(arguments).current_dir(project.path().join(folder)));
}

fn copies(project: &Scratch) -> Vec<String> {
    let paths = project.files().into_keys().map(|path| path.to_string_lossy().replace('\\', "/"));
    paths.filter(|path| path.ends_with("_compat.py")).collect()
}

#[test]
fn a_file_with_no_imports_of_its_own_is_still_both_script_and_module() {
    let text = format!("{IMPORT}@{GUARD}");
    let project = fixed(&[("src/notes/__init__.py", ""), ("src/notes/server.py", &text), ("bare/server.py", &text)]);
    assert_starts(&project, "", &["src/notes/server.py"]);
    assert_starts(&project, "src", &["-m", "notes.server"]);
    assert_starts(&project, "", &["-c", "import bare.server, src.notes.server"]);
    assert_starts(&project, "", &["bare/server.py"]);
}

#[test]
fn a_script_that_imports_its_package_by_name_keeps_doing_so() {
    let text = format!("import sys\n{IMPORT}sys.path.insert(0, 'src')\nfrom notes import store\n@");
    let project = fixed(&[("src/notes/__init__.py", ""), ("src/notes/store.py", ""), ("src/notes/server.py", &text)]);
    assert!(project.read("src/notes/server.py").contains("store\nfrom notes._mcp_compat import Server\n"));
    assert_starts(&project, "", &["src/notes/server.py"]);
}

#[test]
fn a_module_that_a_script_beside_it_imports_has_no_package() {
    let text = format!("{IMPORT}@");
    let project = fixed(&[("app/__init__.py", ""), ("app/server.py", &text), ("app/main.py", "import server\n")]);
    assert_starts(&project, "", &["app/main.py"]);
}

#[test]
fn a_namesake_of_a_library_is_not_taken_for_proof() {
    let text = format!("import anyio\n{IMPORT}@");
    let project = fixed(&[("app/__init__.py", ""), ("app/server.py", &text), ("app/anyio.py", "")]);
    assert_starts(&project, "", &["-m", "app.server"]);
}

#[test]
fn a_guarded_or_lazy_import_stays_so() {
    let guarded =
        format!("try:\n\t{IMPORT}except ImportError:\n\tprint('install mcp')\nelse:{}", SERVER.replace('\n', "\n\t"));
    let lazy = format!("def build():\n    {IMPORT}{}\n{GUARD}", SERVER.replace('\n', "\n    "));
    let project = fixed(&[("app/guarded.py", &guarded), ("app/lazy.py", &lazy)]);
    assert_starts(&project, "", &["-c", "import app.guarded, app.lazy; app.guarded.server, app.lazy.build()"]);
    let without_sdk = ["-S", "-c", "import app.guarded, app.lazy"];
    let run = Run::of(Command::new(sdk::system_python()).args(without_sdk).current_dir(project.path()));
    assert_eq!((run.code, run.stdout.trim()), (0, "install mcp"), "{}", run.stderr);
}

#[test]
fn a_package_and_its_tests_share_one_copy() {
    let project = fixed(&[
        ("notes/__init__.py", ""),
        ("notes/server.py", &format!("{IMPORT}\nfrom .tools import reader\n@")),
        ("notes/tools/__init__.py", ""),
        ("notes/tools/reader.py", READER),
        ("tests/test_notes.py", &format!("{IMPORT}\nimport notes.server\n@")),
    ]);
    assert_eq!(copies(&project), ["notes/_mcp_compat.py"]);
    let script = format!("import tests.test_notes; from notes import server; reader = server.reader; {SETS_AND_READS}");
    assert_starts(&project, "", &["-c", &script]);
}

#[test]
fn two_copies_share_the_request() {
    let text = format!("{IMPORT}@");
    let project =
        fixed(&[("app/__init__.py", ""), ("app/server.py", &text), ("kit/__init__.py", ""), ("kit/reader.py", READER)]);
    assert_eq!(copies(&project), ["app/_mcp_compat.py", "kit/_mcp_compat.py"]);
    assert_starts(&project, "", &["-c", &format!("from app import server; from kit import reader; {SETS_AND_READS}")]);
}

#[test]
fn a_module_of_the_same_name_is_left_alone() {
    let project =
        fixed(&[("server.py", &format!("{IMPORT}from _mcp_compat import OWN\n@")), ("_mcp_compat.py", "OWN = 1\n")]);
    assert_eq!(project.read("_mcp_compat.py"), "OWN = 1\n");
    assert_eq!(copies(&project), ["_mcp_1x_compat.py", "_mcp_compat.py"]);
    assert_starts(&project, "", &["server.py"]);
}

#[test]
fn a_later_decorator_is_added_to_a_reformatted_module_but_not_to_an_edited_one() {
    let project = fixed(&[("server.py", &format!("{IMPORT}@"))]);
    project.write("_mcp_compat.py", project.read("_mcp_compat.py").replace("    ", "\t").replace('\n', "\r\n"));
    project.write("server.py", project.read("server.py") + "server.get_prompt()(list)\n");
    assert_eq!(project.run(&["check"]).code, 1);
    assert_eq!(project.run(&["check", "--fix"]).code, 0);
    assert_starts(&project, "", &["server.py"]);

    let edited = project.read("_mcp_compat.py").replace("MCPError(0,", "MCPError(-32603,");
    project.write("_mcp_compat.py", &edited);
    project.write("server.py", project.read("server.py") + "server.completion()(list)\n");
    assert_eq!(project.run(&["check", "--fix"]).code, 1);
    assert_eq!(project.read("_mcp_compat.py"), edited);
}
