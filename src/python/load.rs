//! Parses the files of a project that can matter, and no others: those that speak of MCP, the importers of those that
//! use it, what any of the last two imports, and those that spell a field of its models.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::Modules;
use super::sdk::{self, support_file};
use super::syntax::{File, Kind, Node};
use crate::finding::Problem;
use crate::project::{Project, Unreadable};
use crate::python::files::{is_python, is_python_source};
use crate::source::Source;

/// Keeps the trees between passes, so that only edited files are parsed again.
#[derive(Default)]
pub struct Trees {
    parsed: FxHashMap<PathBuf, (Arc<Source>, Parsed)>,
}

type Parsed = Result<Arc<File>, Problem>;

#[derive(Default)]
pub struct Loaded {
    /// By path.
    pub files: Vec<Arc<File>>,
    /// Files that do not parse, and use the SDK or are imported by code that matters.
    pub problems: Vec<Problem>,
    /// Other files that do not parse.
    pub skipped: Vec<Problem>,
}

impl Trees {
    pub fn parse(&mut self, source: &Arc<Source>) -> Parsed {
        self.parse_all(&[source]).remove(0)
    }

    fn parse_all(&mut self, sources: &[&Arc<Source>]) -> Vec<Parsed> {
        let parse = |source: &&Arc<Source>| match self.parsed.get(source.path()) {
            Some((known, parsed)) if Arc::ptr_eq(known, source) => parsed.clone(),
            _ => File::parse(source).map(Arc::new),
        };
        let all: Vec<_> = sources.par_iter().map(parse).collect();
        for (&source, parsed) in sources.iter().zip(&all) {
            self.parsed.insert(source.path().to_owned(), (Arc::clone(source), parsed.clone()));
        }
        all
    }

    /// `reads_all` parses every file, to test that skipping costs no finding.
    pub fn load(&mut self, project: &Project, modules: &Modules, reads_all: bool) -> Loaded {
        let is_member =
            |source: &Source| is_python_source(source) && (project.has_manifest || project.is_named(source.path()));
        let members: Vec<_> = project.sources.values().filter(|source| is_member(source)).collect();
        let seeds: Vec<_> = members.par_iter().copied().filter(|it| reads_all || speaks_of_mcp(it)).collect();
        let sources = project.sources.iter().map(|(path, source)| (path.as_path(), source)).collect();
        let mut search =
            Search { trees: self, sources, modules, parsed: FxHashMap::default(), imports: FxHashMap::default() };
        search.parse(seeds.iter().map(|source| source.path()));
        let is_carrier = |path: &&Path| match &search.parsed[path] {
            Ok(file) => reads_all || uses_mcp(file),
            Err(_) => may_use_sdk(project.sources[*path].text()),
        };
        let mut carriers: FxHashSet<&Path> = seeds.iter().map(|source| source.path()).filter(is_carrier).collect();
        if !carriers.is_empty() {
            let rest: Vec<_> = members.iter().copied().filter(|source| !carriers.contains(source.path())).collect();
            search.add_importers(&mut carriers, &rest);
        }
        let mut wanted = carriers.clone();
        let mut fresh = Vec::from_iter(carriers.iter().copied());
        while !fresh.is_empty() {
            search.parse(fresh.iter().copied());
            let imported = fresh.iter().filter_map(|path| search.imports.get(path)).flatten();
            fresh = imported.copied().filter(|path| wanted.insert(path)).collect();
        }
        wanted.extend(seeds.iter().map(|source| source.path()));
        if !carriers.is_empty() {
            let unwanted = members.par_iter().filter(|source| !wanted.contains(source.path()));
            let readers: Vec<_> =
                unwanted.filter(|source| spells_model_field(source)).map(|source| source.path()).collect();
            search.parse(readers.iter().copied());
            wanted.extend(readers);
        }
        // A broken module bears on the migration through its importers, but only if there is something to migrate.
        let has_sdk = LazyCell::new(|| seeds.iter().any(|source| may_use_sdk(source.text())));
        let is_imported = |path| wanted.iter().filter_map(|it| search.imports.get(it)).any(|it| it.contains(path));
        let mut loaded = Loaded::default();
        let in_order = project.sources.keys().map(PathBuf::as_path).filter(|path| wanted.contains(path));
        for (path, parsed) in in_order.filter_map(|path| search.parsed.remove_entry(path)) {
            match parsed {
                Ok(file) => loaded.files.push(file),
                Err(problem) if may_use_sdk(project.sources[path].text()) || (*has_sdk && is_imported(path)) => {
                    loaded.problems.push(problem)
                }
                Err(problem) => loaded.skipped.push(problem),
            }
        }
        // A file that could not be decoded is in no module table, so its name has to do.
        for Unreadable { problem, .. } in project.unreadable.iter().filter(|it| is_python(&it.problem.path) && *has_sdk)
        {
            let is_imported = |name| loaded.files.iter().any(|file| import_words(file.source.text()).contains(name));
            loaded.problems.extend(module_name(&problem.path).is_some_and(is_imported).then(|| problem.clone()));
        }
        loaded
    }
}

/// Could an import statement of the project lead to this file or folder? Asked before anything is parsed.
pub fn may_be_imported(project: &Project, module: &Path) -> bool {
    // A package's own file is offered only once its folder was taken.
    if is_package(module) {
        return true;
    }
    let Some(name) = module_name(module) else { return false };
    let finder = memmem::Finder::new(name);
    let imports_it = |source: &Arc<Source>| {
        let text = source.text();
        is_python_source(source) && finder.find(text.as_bytes()).is_some() && import_words(text).contains(name)
    };
    project.sources.values().any(imports_it)
}

fn is_package(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem == "__init__")
}

fn module_name(path: &Path) -> Option<&str> {
    if is_package(path) { path.parent()?.file_name() } else { path.file_stem() }?.to_str()
}

struct Search<'a, 'b> {
    trees: &'b mut Trees,
    sources: FxHashMap<&'a Path, &'a Arc<Source>>,
    modules: &'b Modules<'a>,
    parsed: FxHashMap<&'a Path, Parsed>,
    imports: FxHashMap<&'a Path, FxHashSet<&'a Path>>,
}

impl<'a> Search<'a, '_> {
    fn parse(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let unseen = paths.filter(|path| !self.parsed.contains_key(path));
        let sources: Vec<_> = unseen.map(|path| self.sources[path]).collect();
        for (source, parsed) in sources.iter().zip(self.trees.parse_all(&sources)) {
            if let Ok(file) = &parsed {
                self.imports.insert(source.path(), self.modules.imported_by(file));
            }
            self.parsed.insert(source.path(), parsed);
        }
    }

    fn add_importers(&mut self, carriers: &mut FxHashSet<&'a Path>, rest: &[&'a Arc<Source>]) {
        let words: Vec<_> = rest.par_iter().map(|source| import_words(source.text())).collect();
        let mut by_word: FxHashMap<&str, Vec<&Path>> = FxHashMap::default();
        for (source, words) in rest.iter().zip(words) {
            words.into_iter().for_each(|word| by_word.entry(word).or_default().push(source.path()));
        }
        let mut fresh = Vec::from_iter(carriers.iter().copied());
        while !fresh.is_empty() {
            let mut suspects = FxHashSet::default();
            for path in fresh {
                suspects.extend(module_name(path).and_then(|name| by_word.get(name)).into_iter().flatten().copied());
                // `from . import x` does not spell the package's name.
                let inside = |other: &&Path| is_package(path) && path.parent().is_some_and(|it| other.starts_with(it));
                suspects.extend(by_word.get(".").into_iter().flatten().copied().filter(inside));
            }
            suspects.retain(|path| !carriers.contains(path));
            self.parse(suspects.iter().copied());
            let imports_carrier = |path: &&Path| {
                self.imports.get(path).is_none_or(|imported| imported.iter().any(|it| carriers.contains(it)))
            };
            fresh = suspects.into_iter().filter(imports_carrier).collect();
            carriers.extend(&fresh);
        }
    }
}

fn speaks_of_mcp(source: &Source) -> bool {
    let bytes = source.text().as_bytes();
    let is_word = |at: usize| {
        let before = &bytes[..at - 1];
        let starts = !before.last().is_some_and(u8::is_ascii_alphabetic) || before.ends_with(b"fast");
        bytes.get(at - 1..at + 2).is_some_and(|word| word.eq_ignore_ascii_case(b"mcp"))
            && (starts || bytes[at - 1..].starts_with(b"MC"))
    };
    let spellings = ["cp", "CP"].into_iter().flat_map(|pair| memmem::find_iter(bytes, pair));
    spellings.into_iter().any(|at| at > 0 && is_word(at))
        || METHODS.iter().any(|method| memmem::find(bytes, method.as_bytes()).is_some())
}

/// A plug-in may be handed the SDK's models, and a test may imitate them, with no import that shows it.
fn spells_model_field(source: &Source) -> bool {
    let endings = ["isError", "putSchema", "structuredContent", "mimeType", "Template", "nextCursor", "Hint"];
    let text = source.text();
    let word_ending_at = |end: usize| text[..end].rsplit(|letter: char| !letter.is_ascii_alphabetic()).next();
    endings.iter().any(|ending| {
        let mut ends = memmem::find_iter(text.as_bytes(), ending).map(|start| start + ending.len());
        ends.any(|end| word_ending_at(end).is_some_and(sdk::is_camel_field))
    })
}

/// Those by which a server that is written by hand is known.
const METHODS: [&str; 4] = ["tools/call", "tools/list", "resources/read", "server/discover"];

/// Does it name an SDK, or spell the protocol itself? A client for some API's "MCP servers" does neither.
fn uses_mcp(file: &File) -> bool {
    let is_sdk = |path: &str| sdk::is_sdk_path(path) || sdk::is_within(path, "fastmcp");
    let imports_sdk = |alias: Node| {
        let import = alias.parent();
        let module = if import.is(Kind::Import) { alias.name() } else { import.name() };
        import.level() == 0 && is_sdk(module) || module.rsplit('.').next().is_some_and(support_file::is_module_name)
    };
    let is_telling = |string: Node| {
        let text = string.text().trim_start_matches('b').trim_matches(['"', '\'']);
        let loads = ["import_module", "importorskip", "__import__", "patch"].contains(&string.parent().callee_name());
        loads && is_sdk(text)
            || METHODS.contains(&text)
            || ["mcp-session-id", "mcp-protocol-version"].iter().any(|header| header.eq_ignore_ascii_case(text))
    };
    file.all(Kind::Alias).any(imports_sdk) || file.all(Kind::String).chain(file.all(Kind::Bytes)).any(is_telling)
}

/// For a file that does not parse.
fn may_use_sdk(text: &str) -> bool {
    let words = import_words(text);
    ["mcp", "fastmcp"].iter().any(|sdk| words.contains(sdk)) || text.contains("@mcp.") || text.contains(".tool(")
}

/// The names in what may be import statements, and `.` if one is relative.
fn import_words(text: &str) -> FxHashSet<&str> {
    let (mut words, mut done) = (FxHashSet::default(), 0);
    for at in memmem::find_iter(text.as_bytes(), "import") {
        if at < done {
            continue;
        }
        let start = text[done..at].rfind('\n').map_or(done, |end| done + end + 1);
        let mut is_open = false;
        let lines = text[start..].split_inclusive('\n').scan(true, |goes_on, line| {
            let code = line.split('#').next().unwrap_or(line).trim_end();
            is_open = (is_open || code.contains("import (") || code.contains("import(")) && !code.contains(')');
            std::mem::replace(goes_on, is_open || code.ends_with('\\')).then_some(line.len())
        });
        done = start + lines.sum::<usize>();
        let statement = &text[start..done];
        words.extend(statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        words.extend(statement.contains("from .").then_some("."));
    }
    words
}
