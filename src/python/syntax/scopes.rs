//! Which names each scope binds, and where each name is mentioned.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{File, Kind, Node};

/// Lists of node indices, each under a hash, sorted.
#[derive(Default)]
pub struct Index {
    bindings: Vec<(u32, u32)>,
    mentions: Vec<(u32, u32)>,
    by_kind: Vec<Vec<u32>>,
    /// The scope and the hash of each name that a `global` statement lists.
    globals: FxHashSet<(u32, u32)>,
    /// The hash of each name that is given to `isinstance`.
    type_tested: FxHashSet<u32>,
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

fn hash(key: impl Hash) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

fn under(list: &[(u32, u32)], key: u32) -> impl DoubleEndedIterator<Item = u32> + Clone {
    let start = list.partition_point(|&(hash, _)| hash < key);
    let has_many = list.get(start + 1).is_some_and(|&(hash, _)| hash == key);
    let candidates = if has_many { &list[start..] } else { &list[start..list.len().min(start + 1)] };
    let end = start + candidates.partition_point(|&(hash, _)| hash == key);
    list[start..end].iter().map(|&(_, index)| index)
}

impl Index {
    pub fn of(file: &File) -> Self {
        let mut index = Self { by_kind: vec![Vec::new(); Kind::PatternKeyword as usize + 1], ..Self::default() };
        index.mentions.reserve(file.entries.len() / 2);
        let mut nonlocals = FxHashSet::default();
        for node in file.root().descendants() {
            index.by_kind[node.kind() as usize].push(node.index);
            if node.name().is_empty() {
                continue;
            }
            let name = hash(node.name());
            index.mentions.push((name, node.index));
            if node.name() == "isinstance" {
                index
                    .type_tested
                    .extend(node.call().and_then(|call| call.positional(0)).map(|tested| hash(tested.name())));
            }
            let mut scope = node.scope();
            let binds = match (node.kind(), node.parent().kind()) {
                (Kind::Name, declaration @ (Kind::Global | Kind::Nonlocal)) => {
                    let declared = if declaration == Kind::Global { &mut index.globals } else { &mut nonlocals };
                    declared.insert((scope.index, name));
                    false
                }
                (Kind::Name, Kind::Walrus) => {
                    while scope.is(Kind::Comprehension) {
                        scope = scope.scope();
                    }
                    node.is_stored()
                }
                (Kind::Name, _) => node.is_stored(),
                (Kind::Function | Kind::Class | Kind::Parameter | Kind::Alias | Kind::Except | Kind::Pattern, _) => {
                    true
                }
                _ => false,
            };
            if binds {
                let local = hash(node.local_name());
                while nonlocals.contains(&(scope.index, local)) && scope.index > 0 {
                    scope = scope.owner();
                }
                let home = if index.globals.contains(&(scope.index, local)) { 0 } else { scope.index };
                index.bindings.push((hash((home, node.local_name())), node.index));
            }
        }
        index.answers.resize_with(file.entries.len(), Answers::default);
        index.bindings.sort_unstable();
        index.mentions.sort_unstable();
        index
    }

    pub fn of_kind(&self, kind: Kind) -> &[u32] {
        &self.by_kind[kind as usize]
    }
}

impl File {
    /// Every node whose `name()` is this, in source order.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.root().named_within(name)
    }

    /// May the file give this name to `isinstance`?
    pub fn has_type_test_of(&self, name: &str) -> bool {
        self.index.type_tested.contains(&hash(name))
    }
}

impl<'a> Node<'a> {
    /// Is this a variable of the function that mentions it?
    pub fn is_local(self) -> bool {
        let home = self.only(Kind::Name).and_then(Self::home);
        home.is_some_and(|home| home.is(Kind::Comprehension) || self.function() == Some(home))
    }

    /// The nodes that bind a name in this scope, in source order.
    pub fn bindings(self, name: &str) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let nodes = under(&self.file.index.bindings, hash((self.index, name))).map(|index| Node::new(self.file, index));
        nodes.filter(move |node| node.local_name() == name)
    }

    /// The scope in which a name is found when it is used here. `None` for a builtin or a star import.
    pub fn scope_of(self, name: &str) -> Option<Self> {
        let (mut scope, mut sees_class) = (self.scope(), true);
        let globals = &self.file.index.globals;
        if !globals.is_empty() && globals.contains(&(scope.index, hash(name))) {
            scope = self.file.root();
        }
        loop {
            if (sees_class || !scope.is(Kind::Class)) && scope.bindings(name).next().is_some() {
                return Some(scope);
            }
            sees_class &= scope.is(Kind::Comprehension);
            scope = (scope.index > 0).then(|| scope.scope())?;
        }
    }

    /// The scope of the variable that this name uses or binds.
    pub fn home(self) -> Option<Self> {
        self.answers().home.get(self.file, || self.scope_of(self.local_name()))
    }

    /// Every binding of the variable that this name uses or binds.
    pub fn variable(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let name = self.local_name();
        self.home().into_iter().flat_map(move |scope| scope.bindings(name))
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
        let (mentions, key) = (&self.file.index.mentions, hash(name));
        let first = mentions.partition_point(|&mention| mention < (key, self.index));
        let inside = mentions[first..].iter().take_while(move |&&mention| mention < (key, self.entry().end));
        inside.map(move |&(_, index)| Node::new(self.file, index)).filter(move |node| node.name() == name)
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
