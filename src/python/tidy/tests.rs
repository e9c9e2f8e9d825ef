use std::fs;

use super::*;
use crate::project::Project;
use crate::source::Source;

/// What the layout makes of `fixed`, in a project with this `pyproject.toml`.
fn laid_out_with(pyproject: &str, original: &str, fixed: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pyproject.toml"), pyproject).unwrap();
    let path = folder.path().join("server.py");
    let [old, new] = [original, fixed].map(|text| File::parse(&Source::new(&path, text)).unwrap());
    let sources = [Source::new(folder.path().join("ledger.py"), ""), new.source.clone()];
    let project = Project {
        root: folder.path().to_owned(),
        has_manifest: true,
        sources: sources.into_iter().map(|source| (source.path().to_owned(), source)).collect(),
        unreadable: Vec::new(),
        named: [].into(),
    };
    let edits = Layout::default().edits(&Modules::of(&project), &Styles::default(), &[(&old, &new)]);
    new.source.edited(edits.iter().map(|edit| (edit.location.range.clone(), edit.text.as_str()))).text().to_owned()
}

fn laid_out(original: &str, fixed: &str) -> String {
    laid_out_with("", original, fixed)
}

#[test]
fn a_line_is_broken_at_the_length_that_the_project_sets() {
    let (original, fixed) = ("if a:\n    run(first)\n", "if a:\n    run(first, second='two', third=3)\n");
    let broken = "if a:\n    run(\n        first, second=\"two\", third=3\n    )\n";
    assert_eq!(laid_out_with("[tool.ruff]\nline-length = 36", original, fixed), broken);
    assert_eq!(laid_out_with("[tool.black]\nline_length = 36", original, fixed), broken);
    assert_eq!(laid_out_with("[tool.ruff.format]\nquote-style = 'single'", original, fixed), fixed);
}

#[test]
fn without_settings_the_long_lines_of_the_file_give_the_length() {
    let call = |name: &str| format!("{name}({})\n", ["argument"; 9].join(", "));
    let fixed = call("old") + &call("new");
    assert_eq!(laid_out(&call("old"), &fixed), fixed);
    assert!(laid_out("", &call("new")).starts_with("new(\n"));
}

#[test]
fn a_file_gets_its_first_block_in_the_projects_indentation() {
    let fixed = "def f():\n    # Why.\n    return 1\n";
    assert_eq!(laid_out_with("[tool.ruff]\nindent-width = 2", "x = 1\n", fixed), fixed.replace("    ", "  "));
}

#[test]
fn a_line_after_a_form_feed_is_formatted_and_keeps_it() {
    assert_eq!(laid_out("\x0cshow(result)\n", "\x0cshow(result,1)\n"), "\x0cshow(result, 1)\n");
}

#[test]
fn every_kind_of_header_is_formatted() {
    let original = "match a:\n\tcase 1:\n\t\tpass\n";
    let fixed = "match (a):\n\tcase [1,2]:\n\t\tpass\n@mark( 1 )\nasync def f( x ):\n\tif (x):\n\t\tpass\n\telif (y):\n\t\tpass\n";
    let wanted =
        "match a:\n\tcase [1, 2]:\n\t\tpass\n\n\n@mark(1)\nasync def f(x):\n\tif x:\n\t\tpass\n\telif y:\n\t\tpass\n";
    assert_eq!(laid_out(original, fixed), wanted);
}

#[test]
fn the_authors_own_layout_stays_and_new_code_is_formatted() {
    let original = "x=1\nshow( result.isError,x )\ndef f(): pass\n";
    let fixed = "x=1\nshow( result.is_error,x )\ndef f(): pass\nlimits={'a':1} #few";
    assert_eq!(
        laid_out(original, fixed),
        "x=1\nshow( result.is_error,x )\ndef f(): pass\n\n\nlimits = {\"a\": 1}  #few"
    );
}

#[test]
fn sorted_imports_stay_sorted() {
    let original = "import os\n\nfrom mcp.server.fastmcp import FastMCP\nfrom mcp.server.lowlevel import Server\n";
    let fixed = "import os\nfrom ledger import book\nimport anyio\n\nfrom mcp.server.mcpserver import MCPServer as App, Image\n\
        from mcp.server.lowlevel import Server\nfrom mcp.server.mcpserver import Context\nimport asyncio\n";
    let wanted = "import asyncio\nimport os\n\nimport anyio\nfrom mcp.server.lowlevel import Server\n\
        from mcp.server.mcpserver import Context, Image\nfrom mcp.server.mcpserver import MCPServer as App\n\n\
        from ledger import book\n";
    assert_eq!(laid_out(original, fixed), wanted);
}

#[test]
fn a_module_whose_name_starts_with_import_is_sorted_too() {
    let original = "import os\n\nimport mcp\n";
    let fixed = "import os\n\nimport mcp\nfrom importlib.metadata import version\n";
    assert_eq!(laid_out(original, fixed), "import os\nfrom importlib.metadata import version\n\nimport mcp\n");
}

#[test]
fn nothing_is_sorted_above_a_future_import() {
    let original = "from __future__ import annotations\nfrom mcp import types\n";
    let wanted = "from __future__ import annotations\n\nimport os\n\nfrom mcp import types\n";
    assert_eq!(laid_out(original, &format!("{original}import os\n")), wanted);
    let misplaced = File::parse(&Source::new("server.py", format!("import os\n{original}"))).unwrap();
    assert!(misplaced.compile_error().is_some());
}

#[test]
fn unsorted_imports_are_merged_and_not_moved() {
    let original = "from mcp import b  # why\nimport sys\nimport os\n";
    let fixed = "from mcp import b  # why\nfrom mcp import a\nimport sys\nimport os\n";
    assert_eq!(laid_out(original, fixed), "from mcp import a, b  # why\nimport sys\nimport os\n");
}

#[test]
fn one_name_per_line_stays_so() {
    let original = "from mcp import a\nfrom mcp import c\n";
    let wanted = "from mcp import a\nfrom mcp import b\nfrom mcp import c\nfrom mcp import d\n";
    assert_eq!(laid_out(original, &format!("{original}from mcp import d, b\n")), wanted);
}

#[test]
fn a_lost_comment_follows_its_code_or_stays_in_place() {
    let original =
        "app = App(\n    # Open in the firewall.\n    port=81,\n    debug=True,  # For now.  # noqa\n)\napp.run()\n";
    let fixed = "app = App()\napp.run(port=81)\n";
    assert_eq!(laid_out(original, fixed), "# For now.\napp = App()\n# Open in the firewall.\napp.run(port=81)\n");
}

#[test]
fn directives_and_script_metadata_are_not_put_back() {
    let script = |version: u8| format!("# /// script\n# dependencies = ['mcp>={version}']\n# ///\nx = 1\n");
    assert_eq!(laid_out(&(script(1) + "y = 2  # type: ignore\n"), &script(2)), script(2));
}

#[test]
fn a_noqa_for_the_size_of_a_function_goes_once_a_fix_has_made_it_small() {
    let settings = "[tool.ruff.lint]\nselect = ['ALL']\npylint.max-statements = 2";
    let function = |comment: &str, size| format!("def serve():{comment}\n{}", "    step()\n".repeat(size));
    let after_fix = |settings, comment, [before, after]: [usize; 2]| {
        laid_out_with(settings, &function(comment, before), &function(comment, after))
    };
    for (comment, left) in [
        ("  # noqa: PLR0915", ""),
        ("  # noqa: C901, PLR0915", "  # noqa: C901"),
        ("  # type: ignore  # noqa:PLR0915", "  # type: ignore"),
        ("  # noqa: PLR0915, D103  # one per method", "  # noqa: D103  # one per method"),
        ("  # noqa: PLR0915 - one per method", "  # one per method"),
    ] {
        assert_eq!(after_fix(settings, comment, [3, 2]), function(left, 2));
    }
    let comment = "  # noqa: PLR0915";
    assert_eq!(after_fix(settings, comment, [4, 3]), function(comment, 3), "still too large");
    assert_eq!(after_fix(settings, comment, [2, 1]), function(comment, 1), "needless before the fix");
    assert_eq!(after_fix(&settings.replace("ALL", "PL"), comment, [3, 2]), function(comment, 2), "nothing reports it");
}
