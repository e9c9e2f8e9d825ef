//! What the project's names and expressions stand for. Every query takes both generations of the SDK alike.

mod calls;
mod flow;
mod graph;
mod modules;
mod reach;
mod registration;
mod serving;
mod value;

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::load::Loaded;
use super::package::Packages;
use super::sdk;
use super::syntax::{File, Import, Kind, Node};
use crate::finding::Edit;
use crate::project::{Project, lowercase_name};
use graph::{Graph, Key, key_of};
pub use registration::{Offer, Registration};
pub use serving::Connection;
pub use value::{Sdk, Value, is_zod_module};

const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "__mocks__", "e2e", "spec"];

pub struct Model<'a> {
    pub project: &'a Project,
    pub packages: &'a Packages,
    /// Was the project on 1.x when this run, or the one that left errors open, began?
    pub is_moving: bool,
    pub additions: RefCell<Additions<'a>>,
    loaded: &'a Loaded<'a>,
    /// Asked about for nearly every node, so the paths are read once.
    tests: FxHashSet<*const File>,
    graph: Graph<'a>,
    members: FxHashMap<&'a str, Vec<Node<'a>>>,
    registrations: Vec<Registration<'a>>,
    /// The index of each in `registrations`, by its call.
    registered_by: FxHashMap<Node<'a>, usize>,
    /// Every call of a function or class that the SDK exports, by its name in v2.
    sdk_calls: OnceCell<FxHashMap<&'a str, Vec<Node<'a>>>>,
}

/// What the fixes of this pass add to each file, which is known by its program.
#[derive(Default)]
pub struct Additions<'a> {
    pub names: FxHashSet<(Node<'a>, String)>,
    /// By the helper's name: how the file calls it, and the edits that bring it there.
    pub helpers: FxHashMap<(Node<'a>, &'static str), (String, Vec<Edit>)>,
}

impl<'a> Model<'a> {
    pub fn new(project: &'a Project, packages: &'a Packages, loaded: &'a Loaded<'a>, is_moving: bool) -> Self {
        let mut graph = Graph::default();
        let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &file in loaded.files.values() {
            graph.add_file(file);
            for import in file.imports() {
                graph.add_import(import, loaded.targets.get(&import.specifier).copied());
            }
            for member in file.root().descendants().filter(|node| node.is_member()) {
                members.entry(member.name()).or_default().push(member);
            }
        }
        graph.solve();
        let tests = loaded.files.values().filter(|file| is_test_path(file.path(), &project.root));
        let tests = tests.map(|&file| std::ptr::from_ref(file)).collect();
        let (additions, registrations, registered_by, sdk_calls) = Default::default();
        let mut model = Self {
            project,
            packages,
            is_moving,
            additions,
            loaded,
            tests,
            graph,
            members,
            registrations,
            registered_by,
            sdk_calls,
        };
        model.find_registrations();
        model
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> + use<'a> {
        self.loaded.files.values().copied()
    }

    pub fn file(&self, path: &Path) -> Option<&'a File> {
        self.loaded.files.get(path).copied()
    }

    /// The file of the project that an import leads to.
    pub fn target(&self, import: Import<'a>) -> Option<&'a File> {
        self.loaded.targets.get(&import.specifier).copied()
    }

    pub fn imports(&self) -> impl Iterator<Item = Import<'a>> + use<'a> {
        self.files().flat_map(File::imports)
    }

    pub fn is_test(&self, file: &File) -> bool {
        self.tests.contains(&std::ptr::from_ref(file))
    }

    /// All that an expression, a name or a pattern may be. Empty if nothing is known of it.
    pub fn values(&self, expression: Node<'a>) -> &[Value<'a>] {
        key_of(expression).map_or(&[], |key| self.graph.values(key))
    }

    /// What a property of one of the project's objects may be. `*` stands for any property or element.
    pub fn property_values(&self, holder: Node<'a>, name: &'a str) -> &[Value<'a>] {
        self.graph.values(Key::Property(holder, name))
    }

    pub fn results(&self, function: Node<'a>) -> &[Value<'a>] {
        self.graph.values(Key::Result(function))
    }

    /// May the expression be an object of this type of the SDK?
    pub fn is(&self, expression: Node<'a>, wanted: Sdk) -> bool {
        self.values(expression).iter().any(|value| matches!(value, Value::Sdk(kind, _) if *kind == wanted))
    }

    pub fn is_server(&self, expression: Node<'a>) -> bool {
        self.values(expression).iter().any(|value| value.is_server())
    }

    /// The `new` expressions, or the subclasses, that make the SDK's objects which an expression may be.
    pub fn origins(&self, expression: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.values(expression)
            .iter()
            .filter_map(|value| if let Value::Sdk(_, made_at) = value { *made_at } else { None })
    }

    /// The object literals that an expression may be, with those that are spread into them.
    pub fn objects(&self, expression: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.values(expression).iter().filter_map(|value| value.holder()?.only(Kind::ObjectExpression))
    }

    pub fn functions(&self, expression: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.values(expression).iter().filter_map(|value| value.holder().filter(|node| node.is_function()))
    }

    /// The name in v2 of the SDK's export that an expression stands for.
    pub fn sdk_name(&self, expression: Node<'a>) -> Option<&'a str> {
        self.values(expression).iter().find_map(|value| match value {
            Value::Export(module, name) => sdk::current_name(module, name),
            _ => None,
        })
    }

    /// Every `x.name` and `x["name"]`, whatever `x` is.
    pub fn members(&self, name: &str) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        self.members.get(name).into_iter().flatten().copied()
    }

    /// Every `x.name` where `x` may be of this type of the SDK.
    pub fn members_of(&self, kind: Sdk, name: &str) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        self.members(name).filter(move |member| member.object().is_some_and(|object| self.is(object, kind)))
    }

    pub fn method_calls(&self, kind: Sdk, name: &str) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        self.members_of(kind, name).filter_map(Node::called)
    }

    /// The calls, with or without `new`, of what v2 exports under this name.
    pub fn sdk_calls(&self, name: &str) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        let by_name = self.sdk_calls.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for call in self.all_calls() {
                if let Some(name) = call.callee().and_then(|callee| self.sdk_name(callee)) {
                    by_name.entry(name).or_default().push(call);
                }
            }
            by_name
        });
        by_name.get(name).into_iter().flatten().copied()
    }

    pub fn all_calls(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.files().flat_map(|file| file.root().descendants()).filter(|node| node.is_call())
    }
}

/// `start`, and all that `next` leads to from there, each once.
pub fn closure<'a, Next: IntoIterator<Item = Node<'a>>>(
    start: impl IntoIterator<Item = Node<'a>>,
    mut next: impl FnMut(Node<'a>) -> Next,
) -> Vec<Node<'a>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::from_iter(start.into_iter().filter(|&node| seen.insert(node)));
    let mut done = 0;
    while let Some(&node) = found.get(done) {
        found.extend(next(node).into_iter().filter(|&node| seen.insert(node)));
        done += 1;
    }
    found
}

fn is_test_path(path: &Path, root: &Path) -> bool {
    let mut steps = path.strip_prefix(root).unwrap_or(Path::new("")).iter();
    let name = lowercase_name(path);
    steps.any(|step| TEST_FOLDERS.iter().any(|folder| step == *folder))
        || name.contains(".test.")
        || name.contains(".spec.")
}
