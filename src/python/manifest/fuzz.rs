//! Damaged manifests and launch files must not crash a reader, and a fix must leave a sound file sound.
//! The seed is fixed unless `PROPTEST_RNG_SEED` gives another; `PROPTEST_CASES` makes the run longer.

use std::path::PathBuf;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Code, Fastmcp, Files, Installs, Usage, validate};
use crate::finding::Problem;
use crate::fix::Batch;
use crate::project::Project;
use crate::python::files::is_python_source;
use crate::python::syntax::File;
use crate::source::Source;

type Sample = (&'static str, &'static str);

const MANIFESTS: &[Sample] = &[
    ("requirements.txt", "-r base.txt\nmcp[cli] (>=1.2,<3) ; os_name != 'nt'  # a\npydantic==2.9 \\\n  --hash=x\n"),
    ("requirements.txt", "fastmcp~=2.1\nmcp\n-e git+https://x#egg=y"),
    (
        "pyproject.toml",
        "[project]\nname = 'server'\nrequires-python = '>=3.9'\ndependencies = [\n  \"mcp<2\", # a\n]\n[project.scripts]\n",
    ),
    (
        "pyproject.toml",
        "[tool.poetry.dependencies]\nmcp = { version = \"^1.2 || ~0.9\", extras = [\"ws\"] }\nanyio = '4.1'\n",
    ),
    ("pyproject.toml", "[tool.hatch.build]\ninclude = ['server.py']\nforce-include = { 'server.py' = 'a' }\n"),
    ("Pipfile", "dev-packages = { mcp = '*' }\n[packages.mcp]\nversion = \"==1.*\"\n"),
    ("Pipfile", "[packages]\nmcp = { extras = [] }\nfastmcp.version = '<3'\n"),
    ("setup.py", "a = ['mcp>=1',\n  r'''anyio<4''']\nsetup(install_requires=a + [f'x'], py_modules=('server',))\n"),
    ("setup.py", "setup(extras_require={'a': 'mcp', 'b': \"\"\"\nmcp<2\n\"\"\"})\n"),
    ("setup.cfg", "[options]\npy_modules = server\npython_requires = >=3.8\ninstall_requires =\n  mcp>=1\n"),
    ("script.py", "# /// script\n# dependencies = [\n#   \"mcp<2\"\n# ]\n# ///\nimport httpx\n"),
    ("environment.yml", "dependencies:\n  - python=3.9\n  - c::mcp 1.9.* b\n  - pip: ['mcp>=1,<2', mcp]\n"),
    ("requirements.txt", "-c '../a.txt'\nfastmcp==2.10.6 ; os_name == 'nt'\nmcp-use>2\n"),
    ("pyproject.toml", "[tool.uv.workspace]\n[tool.setuptools.dynamic]\ndependencies.file = 'a.txt'\n"),
    ("setup.cfg", "[options]\ninstall_requires = file: a.txt, b.txt\n"),
    ("tox.ini", "[testenv]\ndeps =\n  py311: mcp<2\n  mcp>=1 # a\n"),
    ("uv.lock", "[[package]]\nname = \"mcp\"\nversion = \"1.9.4\"\ndependencies = [\n  { name = \"mcp\" },\n]\n"),
];

const LAUNCH_FILES: &[Sample] = &[
    (
        "install.py",
        "run([python, '-m', 'pip', 'install', r'mcp<2', *more])\nmore = ('fastmcp>=2',)\nx = f'pip install mcp<2 {a}'\n",
    ),
    (
        "smithery.yaml",
        "startCommand:\n  commandFunction: |-\n    (c) => ({command: 'uv', args: ['run', \"--with\", 'mcp<2']})\n",
    ),
    (
        "server.json",
        "{\"packages\": [{\"runtimeHint\": \"uvx\", \"runtimeArguments\": [{\"name\": \"--with\", \"value\": \"mcp\"}]}]}",
    ),
    (
        "mise.toml",
        "[tasks.a]\nrun = ['pip install mcp', \"\"\"\npython -c 'from mcp.server.fastmcp import FastMCP'\n\"\"\"]\n",
    ),
    ("run.sh", "a=$(pip install -U \\\n 'mcp[cli]' mcp>=1) && sh -c \"uvx mcp@1.9 run server.py\" <<EOF\nx\nEOF\n"),
    ("run.sh", "uv run --with=rich,mcp[cli,ws]\\<2 --with \"mcp; a==\\\"b\\\"\" server.py 2>&1 # a\n"),
    ("run.ps1", "C:\\py\\pip.exe install `\n  c::mcp\n"),
    ("Dockerfile", "FROM a\nCOPY --link server.py /a.py\nRUN <<A\npip install mcp\nA\nRUN pip install \\\n# a\n mcp\n"),
    ("Dockerfile", "# escape=`\nENTRYPOINT [\"uv\", \\\n \"run\"]\nCMD [\"--with\", \"mcp\", \"server.py\"]\n"),
    (
        "action.yml",
        "- run: |\n    pip install mcp\n- run: 'pip install ''mcp'''\n  script:\n  - \"pip install \\\"mcp\\\"\"\n",
    ),
    ("compose.yml", "a:\n  command:\n  - uvx\n  - '--with'\n  - mcp[cli] # a\n  - \"mcp\"\n"),
    ("Makefile", "SDK = mcp[cli]>=1,<2\na:\n\t-$(PIP) install mcp git+https://a#egg=mcp\n"),
    ("mcp.json", "{\"a\": {\"command\": \"uv run --with mcp server.py\"}}"),
    ("compose.yml", "a:\n  command: >-\n    uvx --from mcp\n    mcp\n  entrypoint: ['uvx', \"mcp\"]\n"),
    (
        ".mcp.json",
        "{\"a\": {\"command\": \"uvx\", \"args\": [\n \"mcp\\u003c2\", \"server.py\"], \"url\": \"http://a/sse\"}}",
    ),
];

const PIECES: &[&str] = &[
    "\"",
    "'",
    "'''",
    "\"\"\"",
    "\\",
    "\\\n",
    "\n",
    "\n\n",
    "\r",
    "\t",
    " ",
    "  ",
    "#",
    " #",
    ",",
    ";",
    ":",
    "::",
    ".",
    "=",
    "==",
    "<",
    ">",
    "<<",
    "~",
    "^",
    "*",
    "|",
    "||",
    "&",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "@",
    "$",
    "`",
    "-",
    "--",
    "- ",
    "/",
    "é",
    "\u{a0}",
    "\u{2028}",
    "😀",
    "\0",
    "mcp",
    "0",
    "2",
    "1!",
    "a1",
    "+x",
    "18446744073709551615",
    "--with",
    "pip install ",
    "run: ",
];

fn damaged(samples: &'static [Sample]) -> impl Strategy<Value = (&'static str, String)> {
    let damage =
        (any::<Index>(), prop_oneof![3 => Just(0), 2 => 1..4usize, 1 => 0..60usize], prop::option::of(select(PIECES)));
    (select(samples), prop::collection::vec(damage, 0..6)).prop_map(|((name, text), damages)| {
        let mut text = text.to_owned();
        for (place, length, piece) in damages {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece.unwrap_or_default());
        }
        (name, text)
    })
}

fn project_with(name: &str, text: &str) -> Project {
    let root = PathBuf::from("/project");
    let files = [("server.py", "import httpx\nfrom _mcp_compat import x\n"), ("_mcp_compat.py", ""), (name, text)];
    let sources = files.map(|(name, text)| (root.join(name), Source::new(root.join(name), text))).into();
    let named = Arc::from([root.clone()]);
    Project { root, has_manifest: true, sources, unreadable: Vec::new(), named }
}

fn parse(source: &Arc<Source>) -> Result<Arc<File>, Problem> {
    File::parse(source).map(Arc::new)
}

fn fixes_settle(mut project: Project, pin_only: bool) -> bool {
    let import = project.sources[&project.root.join("server.py")].at(0..6);
    let imports = [("mcp".to_owned(), import)].into();
    let fastmcp = Some(Fastmcp { major: 2, is_open: false, newest_for_code: 3 });
    let usage = Usage { code: Code::Old, imports, fastmcp, ..Usage::default() };
    (0..10).any(|_| {
        let installs = Installs::read(Files { project: &project, parse: &parse });
        let findings = if pin_only { installs.check_pins(&usage) } else { installs.check_move(&usage) };
        let mut batch = Batch::default();
        for finding in &findings {
            assert!(finding.location.source.text().get(finding.location.range.clone()).is_some(), "{finding:?}");
            if let Some(fix) = &finding.fix {
                batch.add(&fix.edits);
            }
        }
        let edited = batch.apply(&project).unwrap();
        for source in &edited {
            assert_eq!(validate(source), Ok(()), "{}", source.text());
            let was_python = is_python_source(source) && parse(&project.sources[source.path()]).is_ok();
            assert!(!was_python || parse(source).is_ok(), "{}", source.text());
            project.sources.insert(source.path().to_owned(), Arc::clone(source));
        }
        edited.is_empty()
    })
}

fn assert_survives(name: &str, text: &str) {
    Installs::read(Files { project: &project_with(name, text), parse: &parse }).declared();
    for pin_only in [false, true] {
        assert!(fixes_settle(project_with(name, text), pin_only), "{name}: {text:?}");
    }
}

fn config() -> ProptestConfig {
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(0) } else { given.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..given }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn damaged_manifests((name, text) in damaged(MANIFESTS)) {
        assert_survives(name, &text);
    }

    #[test]
    fn damaged_launch_files((name, text) in damaged(LAUNCH_FILES)) {
        assert_survives(name, &text);
    }
}
