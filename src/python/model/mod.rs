//! The model of a project: what each expression may be, across files, and who calls whom.
//!
//! Everything is worked out on demand and remembered. An empty answer means "not known", never "nothing".

mod annotations;
mod callers;
mod calls;
mod classes;
mod containers;
mod expressions;
mod fallbacks;
mod flow;
mod guards;
mod guesses;
mod handlers;
mod holders;
mod launches;
mod memo;
mod mentions;
mod names;
mod options;
mod overrides;
mod presumed;
mod queries;
mod references;
mod registrations;
mod server_classes;
mod serving;
mod value;

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest;
use super::modules::Modules;
use super::sdk::support_file::is_support_file;
use super::style::{Settings, Styles};
use super::syntax::{File, Kind, Node};
use crate::project::Project;
pub use calls::{Edge, Link, Reach};
pub use containers::is_container_type;
pub use fallbacks::Installed;
pub use handlers::{Handler, HandlerKind};
pub use holders::Holder;
use memo::{Memo, OpenQuestions};
pub use queries::Access;
pub use serving::{Serving, Transport};
pub use value::{Instance, Value, Values};

/// Past this many steps from one question, the answer is "not known".
const MAX_STEPS: usize = 6_000;
/// An expression that may be more things than this keeps only the first.
const MAX_VALUES: usize = 48;

pub struct Model<'a> {
    pub project: &'a Project,
    pub modules: &'a Modules<'a>,
    /// The parsed files by path, without our support modules.
    pub files: Vec<&'a File>,
    pub support_files: Vec<&'a File>,
    by_path: FxHashMap<&'a OsStr, &'a File>,
    /// The roots of the files that are tests.
    tests: FxHashSet<Node<'a>>,
    installed: Installed,
    styles: &'a Styles,
    arena: &'a Bump,
    open: OpenQuestions,
    values: Memo<Node<'a>, Values<'a>>,
    results: Memo<Node<'a>, Values<'a>>,
    elements: Memo<Node<'a>, Values<'a>>,
    globals: Memo<(Node<'a>, &'a str), Values<'a>>,
    members: Memo<(Node<'a>, &'a str), Values<'a>>,
    lineages: Memo<Node<'a>, Values<'a>>,
    stores: Memo<&'a str, &'a [Node<'a>]>,
    imports: Memo<Node<'a>, Option<Value<'a>>>,
    mentions: OnceCell<mentions::Mentions<'a>>,
    references: Memo<&'a str, &'a [(Node<'a>, Node<'a>)]>,
    exporters: Memo<&'a str, &'a [Node<'a>]>,
    subclasses: Memo<(), &'a [(Node<'a>, Node<'a>)]>,
    edges: Memo<Node<'a>, &'a [Edge<'a>]>,
    /// By the name of the type.
    constructions: OnceCell<FxHashMap<&'a str, Vec<Node<'a>>>>,
    accesses_by_string: OnceCell<Vec<Access<'a>>>,
    handlers: OnceCell<handlers::Registered<'a>>,
    servings: OnceCell<Vec<Serving<'a>>>,
    method_names: OnceCell<rustc_hash::FxHashSet<&'a str>>,
    unseen_starts: OnceCell<launches::UnseenStarts<'a>>,
}

impl<'a> Model<'a> {
    pub fn new(
        project: &'a Project,
        modules: &'a Modules<'a>,
        parsed: &'a [Arc<File>],
        installed: Installed,
        styles: &'a Styles,
        arena: &'a Bump,
    ) -> Self {
        let (support_files, files) = parsed.iter().map(|file| &**file).partition(|file| is_support_file(file.text()));
        Self {
            project,
            modules,
            files,
            support_files,
            tests: parsed
                .iter()
                .filter(|file| manifest::is_test(project, file.path()))
                .map(|file| file.root())
                .collect(),
            by_path: parsed.iter().map(|file| (file.path().as_os_str(), &**file)).collect(),
            installed,
            styles,
            arena,
            open: OpenQuestions::default(),
            values: Memo::default(),
            results: Memo::default(),
            elements: Memo::default(),
            globals: Memo::default(),
            members: Memo::default(),
            lineages: Memo::default(),
            stores: Memo::default(),
            imports: Memo::default(),
            mentions: OnceCell::new(),
            references: Memo::default(),
            exporters: Memo::default(),
            subclasses: Memo::default(),
            edges: Memo::default(),
            constructions: OnceCell::new(),
            accesses_by_string: OnceCell::new(),
            handlers: OnceCell::new(),
            servings: OnceCell::new(),
            method_names: OnceCell::new(),
            unseen_starts: OnceCell::new(),
        }
    }

    pub fn file(&self, path: &Path) -> Option<&'a File> {
        self.by_path.get(path.as_os_str()).copied()
    }

    pub fn style_at(&self, place: Node) -> Arc<Settings> {
        self.styles.of(place.file.path())
    }

    /// Does the project's ruff hold the code at this place to the rule of this code?
    pub fn is_linted_by(&self, place: Node, code: &str) -> bool {
        self.style_at(place).lints.has(code)
    }

    /// Every node of one kind in the project.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'a>> {
        self.files.iter().flat_map(move |file| file.all(kind))
    }

    /// What an expression may be. For a name that is bound here, a parameter, an alias or a definition: what it gets.
    pub fn values(&self, node: Node<'a>) -> Values<'a> {
        // Most names have one binding, and then share its answer.
        let node = node.sole_binding().filter(|_| !node.is_name_type_tested()).unwrap_or(node);
        self.remembered(&self.values, node, || self.evaluate(node))
    }

    fn remembered<K: Copy + Eq + std::hash::Hash>(
        &self,
        memo: &Memo<K, Values<'a>>,
        key: K,
        work: impl FnOnce() -> Vec<Value<'a>>,
    ) -> Values<'a> {
        if self.open.depth() > MAX_STEPS { &[] } else { memo.get(&self.open, key, || self.keep(work())) }
    }

    fn keep(&self, mut values: Vec<Value<'a>>) -> Values<'a> {
        let mut kept = 0;
        for index in 0..values.len() {
            if kept < MAX_VALUES && !values[..kept].contains(&values[index]) {
                values.swap(kept, index);
                kept += 1;
            }
        }
        self.arena.alloc_slice_copy(&values[..kept])
    }

    pub fn values_of(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<Value<'a>> {
        nodes.into_iter().flat_map(|node| self.values(node)).copied().collect()
    }

    fn many(&self, elements: impl IntoIterator<Item = Value<'a>>) -> Vec<Value<'a>> {
        let is_shallow = |element: &Value| !matches!(element, Value::Many(Value::Many(Value::Many(_))));
        elements.into_iter().filter(is_shallow).map(|element| Value::Many(self.arena.alloc(element))).collect()
    }

    fn external(&self, parent: &str, name: &str) -> Value<'a> {
        Value::External(self.arena.alloc_str(&[parent, ".", name].concat()))
    }
}
