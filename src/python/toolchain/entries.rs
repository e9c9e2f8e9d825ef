//! The ways in which a project's server can be started.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::environment::Environment;
use super::requirements::toml_at;
use crate::project::{Project, mentions_mcp};
use crate::python::model::{Model, Transport};
use crate::python::modules::Modules;
use crate::python::sdk::Type;
use crate::python::syntax::{File, Kind, Node};
use crate::runner::{Entry, path_text};
use crate::wording::portable_path;

/// The calls whose result an ASGI server can run.
const APPLICATIONS: [&str; 5] = ["streamable_http_app", "sse_app", "http_app", "Starlette", "FastAPI"];
const SIDE_FOLDERS: [&str; 7] = ["example", "examples", "samples", "demo", "docs", "scripts", "benchmarks"];
/// Of several files that start the same server, one with such a name is taken.
const USUAL_NAMES: [&str; 4] = ["__main__", "main", "server", "app"];

/// The same for both versions, whose addresses are compared.
static FREE_PORT: LazyLock<u16> = LazyLock::new(|| {
    TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).map_or(8000, |address| address.port())
});

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// A command that the manifest declares.
    Script,
    /// A file that serves when it is run.
    File,
    /// An ASGI application that the project leaves to uvicorn.
    Application,
    /// A server that the project leaves to `mcp run` or `fastmcp run`.
    Object,
}

struct Candidate<'a> {
    way: Way,
    /// Its rank is only its place among the candidates of this way.
    entry: Entry,
    /// The files in which its servers are made.
    servers: BTreeSet<&'a Path>,
}

struct Finder<'m, 'a> {
    project: &'m Project,
    model: &'m Model<'a>,
    modules: &'m Modules<'a>,
    environment: &'m Environment,
    constructions: Vec<Node<'a>>,
}

pub fn find<'a>(project: &Project, model: &Model<'a>, modules: &Modules<'a>, environment: &Environment) -> Vec<Entry> {
    let kinds = [Type::MCPServer, Type::FastmcpServer, Type::Server];
    let mut constructions = Vec::from_iter(kinds.into_iter().flat_map(|kind| model.constructions(kind)));
    constructions.retain(|&call| !model.is_test(call));
    let finder = Finder { project, model, modules, environment, constructions };
    let mut candidates = finder.scripts();
    for file in model.files.iter().filter(|file| !model.is_test(file.root())) {
        candidates.extend(finder.file(file));
        candidates.extend(finder.application(file));
    }
    candidates.extend(finder.constructions.iter().filter_map(|&call| finder.object(call)));
    candidates.iter().map(|candidate| finder.ranked(candidate, &candidates)).collect()
}

impl<'a> Finder<'_, 'a> {
    fn ranked(&self, candidate: &Candidate, all: &[Candidate]) -> Entry {
        let group = |candidate: &Candidate| {
            let mut folders = candidate.entry.file.strip_prefix(&self.project.root).into_iter().flatten();
            let is_aside = folders.any(|folder| SIDE_FOLDERS.iter().any(|name| folder == *name));
            10 * u32::from(is_aside) + candidate.way as u32
        };
        // A name may choose between ways to start one server, but not between servers.
        let mut peers = all.iter().filter(|peer| group(peer) == group(candidate));
        let place = if peers.all(|peer| peer.servers == candidate.servers) { candidate.entry.rank } else { 0 };
        Entry { rank: 10 * group(candidate) + place, ..candidate.entry.clone() }
    }

    fn scripts(&self) -> Vec<Candidate<'a>> {
        let Some(toml) = toml_at(self.project, "pyproject.toml") else { return Vec::new() };
        let own_name = toml.get("project.name").and_then(|name| name.as_str());
        let tables =
            ["project.scripts", "tool.poetry.scripts"].into_iter().filter_map(|path| toml.get(path)?.as_table_like());
        let mut seen = BTreeSet::new();
        let script = |(name, target): (&str, &toml_edit::Item)| {
            let (module, function) =
                target.as_str().filter(|&target| seen.insert(target.to_owned()))?.split_once(':')?;
            let file = self.modules.resolve(&self.project.root.join("pyproject.toml"), 0, module)?.file?;
            let installed = self.environment.programs().join(name);
            let call = format!("import importlib, sys; sys.exit(importlib.import_module({module:?}).{function}())");
            let words = if installed.is_file() { vec![path_text(&installed)] } else { self.python(&["-c", &call]) };
            let signs = [mentions_mcp(name.as_bytes()), name.contains("serve"), own_name == Some(name)];
            let rank = signs.iter().map(|&is_present| u32::from(!is_present)).sum();
            let entry =
                Entry { label: name.to_owned(), words, file: file.to_owned(), names: vec![name.to_owned()], rank };
            Some(self.candidate(Way::Script, entry, file)).filter(|script| !script.servers.is_empty())
        };
        tables.flat_map(|table| table.iter()).filter_map(script).collect()
    }

    fn file(&self, file: &'a File) -> Option<Candidate<'a>> {
        let path = file.path();
        let stem = path.file_stem()?.to_string_lossy();
        let runs_on_load = |site: Node| site.file.path() == path && site.function().is_none() && site.name() == "run";
        let is_program = stem == "__main__"
            || file.all(Kind::Call).any(Node::is_under_main_guard)
            || self.model.servings().iter().any(|serving| runs_on_load(serving.site))
            || file.root().children().last().is_some_and(is_call_of_main);
        if !is_program || stem == "__init__" {
            return None;
        }
        let loaded = self.loaded_by(path);
        self.model.servings().iter().find(|serving| loaded.contains(serving.site.file.path()))?;
        let (folder, module) = self.module_name(path);
        let relative = portable_path(path, &self.project.root);
        let is_importable = folder == self.project.root || folder == self.project.root.join("src");
        let arguments = if module.contains('.') && is_importable {
            vec!["-m", module.trim_end_matches(".__main__")]
        } else {
            vec![&*relative]
        };
        let entry = Entry {
            label: format!("python {}", arguments.join(" ")),
            words: self.python(&arguments),
            file: path.to_owned(),
            names: vec![format!("{stem}.py"), module.trim_end_matches(".__main__").to_owned()],
            rank: (0..).zip(USUAL_NAMES).find(|&(_, name)| name == stem).map_or(9, |(place, _)| place),
        };
        Some(self.candidate(Way::File, entry, path))
    }

    fn application(&self, file: &'a File) -> Option<Candidate<'a>> {
        let made = file.all(Kind::Call).filter(|call| APPLICATIONS.contains(&call.callee_name()));
        let name = made.filter_map(global_name).last()?;
        let loaded = self.loaded_by(file.path());
        let mut servings = self.model.servings().iter().filter(|serving| serving.transports != [Transport::Stdio]);
        servings.find(|serving| loaded.contains(serving.site.file.path()))?;
        let (folder, module) = self.module_name(file.path());
        let (target, port) = (format!("{module}:{name}"), FREE_PORT.to_string());
        let entry = Entry {
            label: format!("uvicorn {target}"),
            words: self.python(&["-m", "uvicorn", &target, "--app-dir", &path_text(&folder), "--port", &port]),
            file: file.path().to_owned(),
            names: Vec::new(),
            rank: 0,
        };
        Some(self.candidate(Way::Application, entry, file.path()))
    }

    fn object(&self, construction: Node<'a>) -> Option<Candidate<'a>> {
        let name = global_name(construction).filter(|_| self.model.constructed(construction) != Some(Type::Server))?;
        let path = construction.file.path();
        let (folder, module) = self.module_name(path);
        let code = "import importlib, sys; _, folder, module, name = sys.argv[:4]; del sys.argv[1:]; \
            sys.path.insert(0, folder); getattr(importlib.import_module(module), name).run()";
        let entry = Entry {
            label: format!("{module}.{name}.run()"),
            words: self.python(&["-c", code, &path_text(&folder), &module, name]),
            file: path.to_owned(),
            names: Vec::new(),
            rank: 0,
        };
        Some(Candidate { way: Way::Object, entry, servers: BTreeSet::from([path]) })
    }

    fn candidate(&self, way: Way, entry: Entry, file: &'a Path) -> Candidate<'a> {
        let loaded = self.loaded_by(file);
        let servers = self.constructions.iter().map(|call| call.file.path()).filter(|path| loaded.contains(path));
        Candidate { way, entry, servers: servers.collect() }
    }

    /// The file, and all that it imports, directly or not.
    fn loaded_by(&self, start: &'a Path) -> BTreeSet<&'a Path> {
        let (mut loaded, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(path) = waiting.pop() {
            if loaded.insert(path) {
                waiting.extend(self.model.file(path).into_iter().flat_map(|file| self.modules.imported_by(file)));
            }
        }
        loaded
    }

    /// The folder from which a file is imported, and its dotted name there.
    fn module_name(&self, file: &Path) -> (PathBuf, String) {
        let is_package = |folder: &Path| folder != self.project.root && self.modules.is_package(folder);
        let folder = file.ancestors().skip(1).find(|folder| !is_package(folder)).unwrap_or(&self.project.root);
        let dotted = portable_path(&file.with_extension(""), folder).replace('/', ".");
        (folder.to_owned(), dotted.trim_end_matches(".__init__").to_owned())
    }

    fn python(&self, arguments: &[&str]) -> Vec<String> {
        [path_text(&self.environment.python())].into_iter().chain(arguments.iter().map(ToString::to_string)).collect()
    }
}

/// The variable of the module to which a call's result is assigned.
fn global_name(call: Node<'_>) -> Option<&str> {
    let target = call.assigned_to()?.only(Kind::Name)?;
    target.scope().is_root().then(|| target.name())
}

/// Such as `main()` or `asyncio.run(main())`, with no guard around it.
fn is_call_of_main(statement: Node) -> bool {
    let mut calls = statement.descendants().filter(|node| node.is(Kind::Call));
    statement.is(Kind::ExpressionStatement) && calls.any(|call| ["main", "run"].contains(&call.callee_name()))
}
