//! Where a file's support module goes, and how to spell it so that the import works however the file is started.
//!
//! The proof is one of the file's own imports: wherever that works, so does one written in the same way.

use std::path::{Path, PathBuf};

use crate::python::model::{Model, Value};
use crate::python::sdk::Type;
use crate::python::sdk::support_file::{MODULE, SPARE_MODULE, is_support_file};
use crate::python::syntax::{File, Kind, Node, Role};

pub struct Route<'a> {
    /// Holds the module.
    pub folder: PathBuf,
    pub module: Spelling,
    /// The file's own import that proves the route.
    pub exemplar: Option<Node<'a>>,
}

pub enum Spelling {
    /// What follows `from`.
    One(String),
    /// The file may be a script or part of a package, and must ask which.
    ByPackage(&'static str),
}

pub fn module_name(model: &Model) -> &'static str {
    let mut sources = model.project.sources.values();
    let is_taken = sources
        .any(|source| source.path().file_stem().is_some_and(|stem| stem == MODULE) && !is_support_file(source.text()));
    if is_taken { SPARE_MODULE } else { MODULE }
}

/// For an import that must have run by `at`.
pub fn route<'a>(model: &Model<'a>, at: Node<'a>) -> Route<'a> {
    let (name, own) = (module_name(model), folder_of(at.file));
    let mut homes: Vec<_> = servers(model).into_iter().chain(model.support_files.clone()).map(folder_of).collect();
    // Importing from a package that is not around the file could start a cycle, though not for a test.
    homes.retain(|home| own.starts_with(home) || model.is_test(at));
    homes.sort_by_key(|home| (!own.starts_with(home), std::cmp::Reverse(home.as_os_str().len())));
    homes.push(own);
    let exemplars = exemplars(model, at);
    let proven = homes.iter().find_map(|&home| {
        let (exemplar, prefix) = exemplars.iter().find_map(|&import| Some((import, prefix(model, import, home)?)))?;
        Some(Route { folder: home.to_owned(), module: Spelling::One(prefix + name), exemplar: Some(exemplar) })
    });
    let shared = || homes.iter().find_map(|&home| Some((home, prefix_under_server(model, at.file, home)?)));
    let (folder, module) = match proven {
        Some(proven) if proven.folder != own || homes[0] == own => return proven,
        _ => match (shared(), proven) {
            (Some((home, prefix)), _) => (home, Spelling::One(prefix + name)),
            (None, Some(proven)) => return proven,
            (None, None) => (own, beside(model, at.file, name)),
        },
    };
    Route { folder: folder.to_owned(), module, exemplar: None }
}

/// The file that an import from a support module stands for, whether or not it exists yet.
pub fn locate<'a>(model: &Model<'a>, import: Node<'a>) -> Option<PathBuf> {
    let (package, name) = import.name().rsplit_once('.').unwrap_or(("", import.name()));
    let (importer, file_name) = (import.file.path(), format!("{name}.py"));
    if import.level() > 0 || !package.is_empty() {
        return Some(model.modules.resolve(importer, import.level(), package)?.folder?.join(file_name));
    }
    let (beside, route) = (importer.with_file_name(&file_name), route(model, import));
    let is_routed = matches!(&route.module, Spelling::One(module) if module == name);
    Some(if is_routed && model.file(&beside).is_none() { route.folder.join(file_name) } else { beside })
}

fn folder_of(file: &File) -> &Path {
    file.path().parent().unwrap_or(file.path())
}

/// Where the project builds a server or derives a class from one.
fn constructions<'a>(model: &Model<'a>) -> impl Iterator<Item = Node<'a>> {
    let mentions = ["Server", "FastMCP", "MCPServer"].into_iter().flat_map(|name| model.named(name));
    let classes =
        mentions.filter(|&mention| model.names_sdk(mention, Type::Server) || model.names_sdk(mention, Type::MCPServer));
    let uses = classes.flat_map(|class| if class.is(Kind::Alias) { class.reads().collect() } else { vec![class] });
    uses.map(|class| class.parent_as(Role::Object).and_then(|holder| holder.only(Kind::Subscript)).unwrap_or(class))
        .filter(|class| class.call().is_some() || class.role() == Role::Argument && class.parent().is(Kind::Class))
}

fn servers<'a>(model: &Model<'a>) -> Vec<&'a File> {
    constructions(model).filter(|&class| !model.is_test(class)).map(|class| class.file).collect()
}

/// The file's imports of the project that always have to work, and would work at `at` too. Relative ones come first.
fn exemplars<'a>(model: &Model<'a>, at: Node<'a>) -> Vec<Node<'a>> {
    let is_unconditional =
        |import: &Node| import.ancestors().all(|outer| !matches!(outer.kind(), Kind::If | Kind::Try));
    let is_path_settled = |import: &Node| {
        let between = at.file.text().get(at.start()..import.start()).unwrap_or_default();
        import.level() > 0 || !between.contains("sys.path") && !between.contains("addsitedir")
    };
    let imports = at.file.all(Kind::ImportFrom).chain(at.file.all(Kind::Import));
    let is_own = |&import: &Node<'a>| {
        import.is(Kind::Import) || matches!(model.imported_module(import), Some(Value::Module(_)) | None)
    };
    let mut found: Vec<_> = imports.filter(is_unconditional).filter(is_path_settled).filter(is_own).collect();
    found.sort_by_key(|import| (import.level() == 0, !import.parent().is(Kind::Module), *import));
    found
}

/// What stands before the name of a module in `home`, in the style of an import that reaches that folder.
fn prefix(model: &Model, import: Node, home: &Path) -> Option<String> {
    let importer = import.file.path();
    if import.level() > 0 {
        let level = importer.ancestors().position(|folder| folder == home)?;
        return (level <= import.level()).then(|| ".".repeat(level));
    }
    let module = if import.is(Kind::Import) { import.children().next()?.name() } else { import.name() };
    model.modules.resolve(importer, 0, module)?;
    let top = model.modules.resolve(importer, 0, module.split('.').next()?)?;
    if let Some(package) = top.folder.filter(|&package| home.starts_with(package)) {
        let names = home.strip_prefix(package.parent()?).ok()?.iter().map(|name| name.to_str());
        let is_identifier = |name: &&str| ruff_python_stdlib::identifiers::is_identifier(name);
        return names.map(|name| Some(format!("{}.", name.filter(is_identifier)?))).collect();
    }
    // In a package, a bare name may well be another library's; and an installed package does not bring its parent.
    let is_in_home = top.folder.or(top.file)?.parent()? == home;
    let is_script_folder = !model.modules.is_package(home) && (top.folder.is_none() || folder_of(import.file) == home);
    (is_in_home && is_script_folder && (top.folder.is_none() || home == model.project.root)).then(String::new)
}

/// A module below a server's is loaded by it, so the server's own imports say what `home` is then.
fn prefix_under_server(model: &Model, file: &File, home: &Path) -> Option<String> {
    let level = file.path().ancestors().position(|folder| folder == home).filter(|&level| level > 1)?;
    let server = servers(model).into_iter().find(|&server| folder_of(server) == home)?;
    let prefix = exemplars(model, server.root()).into_iter().find_map(|import| prefix(model, import, home))?;
    let is_in_its_package = file.path().ancestors().skip(1).take(level).all(|folder| model.modules.is_package(folder));
    let prefix = if prefix == "." { ".".repeat(level) } else { prefix };
    (is_in_its_package && !may_be_script(model, file)).then_some(prefix)
}

fn beside(model: &Model, file: &File, name: &'static str) -> Spelling {
    let folder = folder_of(file);
    match model.modules.is_package(folder) {
        true if !may_be_script(model, file) => Spelling::One(format!(".{name}")),
        false if folder == model.project.root => Spelling::One(name.to_owned()),
        _ => Spelling::ByPackage(name),
    }
}

/// May this file be loaded without its package: by its path, or by a bare name from a script beside it?
fn may_be_script(model: &Model, file: &File) -> bool {
    let stem = file.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let is_run_on_import = |node: Node| std::ptr::eq(node.file, file) && node.function().is_none();
    let is_bare_import =
        |mention: Node| mention.is(Kind::ImportFrom) && mention.level() == 0 || mention.parent().is(Kind::Import);
    let starts_something =
        |statement: Node| statement.is(Kind::ExpressionStatement) && statement.text().contains("run(");
    stem == "__main__"
        || file.named("__name__").any(|name| name.parent().is(Kind::Compare))
        || file.root().body().any(starts_something)
        // `mcp run` and `mcp dev` look for one of these.
        || constructions(model).any(|class| is_run_on_import(class) && model.names_sdk(class, Type::MCPServer))
        || model.named(stem).any(is_bare_import)
}
