//! Which names each scope binds, and where each name is mentioned.

use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::FxHashSet;

use super::{File, Kind, Node};
use crate::tree::{Groups, Name, Names, NamesBuilder};

#[derive(Default)]
pub struct Index {
    names: Names,
    /// The `local_name` of each node.
    local_names: Vec<Option<Name>>,
    by_kind: Groups<u32>,
    /// The scope of each `global` statement, with each name that it lists.
    globals: FxHashSet<(u32, Name)>,
    /// The names that are given to `isinstance`.
    type_tested: FxHashSet<Name>,
    /// One for each node. Trees outlive a pass, and so do these.
    answers: Vec<Answers>,
}

#[derive(Default)]
struct Answers {
    home: Answer,
    sole_binding: Answer,
}

/// A node of the same file, or none, which is worked out when it is first asked for.
#[derive(Default)]
struct Answer(AtomicU32);

impl Answer {
    const NOT_ASKED: u32 = 0;
    const NONE: u32 = u32::MAX;

    fn get<'a>(&self, file: &'a File, work: impl FnOnce() -> Option<Node<'a>>) -> Option<Node<'a>> {
        let mut stored = self.0.load(Ordering::Relaxed);
        if stored == Self::NOT_ASKED {
            stored = work().map_or(Self::NONE, |node| node.index + 1);
            self.0.store(stored, Ordering::Relaxed);
        }
        (stored != Self::NONE).then(|| Node::new(file, stored - 1))
    }
}

impl Index {
    pub fn of(file: &File) -> Self {
        let mut names = NamesBuilder::for_nodes(file.entries.len());
        let mut local_names = vec![None; file.entries.len()];
        let (mut globals, mut nonlocals) = (FxHashSet::default(), FxHashSet::default());
        for node in file.root().descendants() {
            let spelling = node.name();
            if spelling.is_empty() {
                continue;
            }
            let name = names.name(spelling);
            names.mention(name, node.index);
            let local = if node.is(Kind::Alias) { names.name(node.local_name()) } else { name };
            local_names[node.index as usize] = Some(local);
            match node.parent().kind() {
                Kind::Global => _ = globals.insert((node.scope().index, name)),
                Kind::Nonlocal => _ = nonlocals.insert((node.scope().index, name)),
                _ => {}
            }
            let Some(mut scope) = binding_scope(node) else { continue };
            while nonlocals.contains(&(scope.index, local)) && !scope.is_root() {
                scope = scope.owner();
            }
            names.bind(local, if globals.contains(&(scope.index, local)) { 0 } else { scope.index }, node.index);
        }
        let names = names.finish();
        let type_tests = file.root().among(names.mentions("isinstance")).filter_map(Node::call);
        let type_tested = type_tests.filter_map(|call| local_names[call.positional(0)?.index as usize]).collect();
        let kinds = file.entries.iter().zip(0..).map(|(entry, index)| (entry.kind as usize, index));
        let by_kind = Groups::new(Kind::PatternKeyword as usize + 1, kinds);
        let answers = file.entries.iter().map(|_| Answers::default()).collect();
        Self { names, local_names, by_kind, globals, type_tested, answers }
    }

    pub fn of_kind(&self, kind: Kind) -> &[u32] {
        self.by_kind.get(kind as usize)
    }
}

/// The scope in which a node binds its name, unless that is declared `global` or `nonlocal` there.
fn binding_scope(node: Node) -> Option<Node> {
    let mut scope = node.scope();
    match node.kind() {
        Kind::Name if !node.is_stored() => return None,
        Kind::Name if node.parent().is(Kind::Walrus) => {
            while scope.is(Kind::Comprehension) {
                scope = scope.scope();
            }
        }
        Kind::Name | Kind::Function | Kind::Class | Kind::Parameter | Kind::Alias | Kind::Except | Kind::Pattern => {}
        _ => return None,
    }
    Some(scope)
}

impl File {
    /// Every node whose `name()` is this, in source order.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.root().named_within(name)
    }

    /// Each name, with the nodes that have it, in source order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, impl ExactSizeIterator<Item = Node<'_>>)> {
        self.index.names.all().map(|(name, nodes)| (name, nodes.iter().map(|&index| Node::new(self, index))))
    }
}

impl<'a> Node<'a> {
    /// Those of `executed` that are of one kind.
    pub fn executed_of(self, kind: Kind) -> impl Iterator<Item = Self> + Clone {
        let owner = self.owner_of_parts();
        self.among(self.file.index.of_kind(kind)).filter(move |node| node.owner() == owner)
    }

    /// Is this a variable of the function that mentions it?
    pub fn is_local(self) -> bool {
        let home = self.only(Kind::Name).and_then(Self::home);
        home.is_some_and(|home| home.is(Kind::Comprehension) || self.function() == Some(home))
    }

    /// Does the file give this node's name to `isinstance`?
    pub fn is_name_type_tested(self) -> bool {
        self.indexed_name().is_some_and(|name| self.file.index.type_tested.contains(&name))
    }

    /// The nodes that bind a name in this scope, in source order.
    pub fn bindings(self, name: &str) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.bindings_of(self.file.index.names.find(name))
    }

    fn bindings_of(self, name: Option<Name>) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.file.index.names.bindings(name, self.index).map(move |index| Node::new(self.file, index))
    }

    fn indexed_name(self) -> Option<Name> {
        self.file.index.local_names[self.index as usize]
    }

    /// The scope in which a name is found when it is used here. `None` for a builtin or a star import.
    pub fn scope_of(self, name: &str) -> Option<Self> {
        self.scope_that_binds(self.file.index.names.find(name)?)
    }

    fn scope_that_binds(self, name: Name) -> Option<Self> {
        let (mut scope, mut sees_class) = (self.scope(), true);
        if self.file.index.globals.contains(&(scope.index, name)) {
            scope = self.file.root();
        }
        loop {
            if (sees_class || !scope.is(Kind::Class)) && scope.bindings_of(Some(name)).next().is_some() {
                return Some(scope);
            }
            sees_class &= scope.is(Kind::Comprehension);
            scope = (scope.index > 0).then(|| scope.scope())?;
        }
    }

    /// The scope of the variable that this name uses or binds.
    pub fn home(self) -> Option<Self> {
        self.answers().home.get(self.file, || self.scope_that_binds(self.indexed_name()?))
    }

    /// Every binding of the variable that this name uses or binds.
    pub fn variable(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.home().map_or_else(|| self.bindings_of(None), |scope| scope.bindings_of(self.indexed_name()))
    }

    /// For a name that is read: the one binding of its variable, if there is just one and it reaches this place.
    pub fn sole_binding(self) -> Option<Self> {
        if !self.is(Kind::Name) || self.is_stored() {
            return None;
        }
        self.answers().sole_binding.get(self.file, || {
            let mut bindings = self.variable();
            let sole = bindings.next().filter(|_| bindings.next().is_none());
            let is_earlier = |binding: &Self| !binding.is(Kind::Name) || binding.statement().end() <= self.start();
            sole.filter(|binding| is_earlier(binding) || !self.reaching().is_empty())
        })
    }

    fn answers(self) -> &'a Answers {
        &self.file.index.answers[self.index as usize]
    }

    /// The names in this file that read the variable that this node binds.
    pub fn reads(self) -> impl Iterator<Item = Self> {
        let (name, home) = (self.local_name(), self.home());
        let mentions = home.unwrap_or(self.file.root()).named_within(name);
        mentions.filter(move |node| node.is(Kind::Name) && !node.is_stored() && node.home() == home)
    }

    /// Every node inside this one whose `name()` is this, in source order.
    pub fn named_within(self, name: &str) -> impl Iterator<Item = Self> + Clone {
        self.among(self.file.index.names.mentions(name))
    }

    /// The bindings whose value this name may hold here: a later one that always runs first hides the earlier ones.
    pub fn reaching(self) -> Vec<Self> {
        let all = self.variable();
        let is_local = |binding: &Self| binding.owner() == self.owner();
        let block_of = |binding: Self| {
            let statement = binding.statement();
            if matches!(statement.kind(), Kind::For | Kind::With) || binding.is(Kind::Except) {
                let holder = if binding.is(Kind::Except) { binding } else { statement };
                return self.ancestors().any(|node| node.parent_as(super::Role::Body) == Some(holder));
            }
            let is_plain = matches!(statement.kind(), Kind::Import | Kind::ImportFrom)
                || statement.is(Kind::Assign) && statement.value().is_some();
            let is_beside = |node: Self| node.parent() == statement.parent() && node.role() == statement.role();
            is_plain && statement.end() <= self.start() && self.ancestors().any(is_beside)
        };
        let Some(latest) = all.clone().rev().find(|binding| is_local(binding) && block_of(*binding)) else {
            let is_in_loop = self.local_ancestors().any(|node| matches!(node.kind(), Kind::For | Kind::While));
            let may_precede = |binding: &Self| {
                is_in_loop
                    || !is_local(binding)
                    || binding.is(Kind::Parameter)
                    || binding.scope().is(Kind::Comprehension)
                    || !binding.is(Kind::Name)
                    || binding.assignment().and_then(Self::value).unwrap_or(*binding).end() <= self.start()
            };
            return all.filter(may_precede).collect();
        };
        let repeats = self.local_ancestors().filter(|node| matches!(node.kind(), Kind::For | Kind::While));
        let until = repeats.filter(|repeat| !repeat.contains(latest)).last().map_or(self.start(), Self::end);
        let is_between = |binding: &Self| *binding >= latest && binding.start() < until;
        let is_being_assigned = |binding: &Self| until == self.start() && binding.statement() == self.statement();
        all.filter(|binding| {
            *binding == latest || !is_local(binding) || is_between(binding) && !is_being_assigned(binding)
        })
        .collect()
    }
}
