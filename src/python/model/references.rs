//! Where a definition is used, and what its callers pass.

use super::{Model, Value};
use crate::python::syntax::{Kind, Node, Passing, Role};

impl<'a> Model<'a> {
    /// The names and attributes that may stand for a function or class, in any file and under any alias.
    pub fn references(&self, definition: Node<'a>) -> Vec<Node<'a>> {
        if definition.is(Kind::Lambda) {
            return Vec::new();
        }
        if definition.scope().kind().is_function() {
            return definition.reads().collect();
        }
        let name = definition.name();
        let pairs = self.references.get(&self.open, name, || {
            let mut pairs = Vec::new();
            for mention in self.named(name).filter(|mention| !mention.is_stored()) {
                let uses = match mention.kind() {
                    Kind::Name | Kind::Attribute => vec![mention],
                    Kind::Alias if mention.local_name() != name => mention.reads().collect(),
                    _ => continue,
                };
                for (used, value) in
                    uses.into_iter().flat_map(|used| self.values(used).iter().map(move |value| (used, value)))
                {
                    if let Value::Function(defined) | Value::Bound(defined) | Value::Class(defined) = value {
                        pairs.push((*defined, used));
                    }
                }
            }
            self.sorted_pairs(pairs)
        });
        paired_with(pairs, definition).collect()
    }

    pub(super) fn sorted_pairs(&self, mut pairs: Vec<(Node<'a>, Node<'a>)>) -> &'a [(Node<'a>, Node<'a>)] {
        pairs.sort_unstable();
        pairs.dedup();
        self.arena.alloc_slice_copy(&pairs)
    }

    /// The calls that name this function; for `__init__`, also those that name its class.
    pub fn callers(&self, function: Node<'a>) -> Vec<Node<'a>> {
        let mut references = self.references(function);
        if let Some(class) = function.class().filter(|_| function.name() == "__init__") {
            let heirs = self.subclasses(class).filter(|&heir| self.method(heir, "__init__") == Some(function));
            references.extend(heirs.chain([class]).flat_map(|class| self.references(class)));
        }
        references.into_iter().filter_map(Node::call).collect()
    }

    /// The expression that a call passes for a parameter of the function that it calls.
    pub fn passed_by(&self, call: Node<'a>, parameter: Node<'a>) -> Option<Node<'a>> {
        let function = parameter.scope();
        let is_unbound = self.values(call.callee()?).contains(&Value::Function(function));
        let skipped = usize::from(function.takes_self() && !is_unbound);
        let position = function.parameters().position(|other| other == parameter)?.checked_sub(skipped)?;
        call.argument(parameter.name(), if parameter.passing() == Passing::Positional { position } else { usize::MAX })
    }

    /// The arguments that callers give for a parameter, and the definitions that get its function as a decorator.
    pub fn passed(&self, parameter: Node<'a>) -> Vec<Node<'a>> {
        let function = parameter.scope();
        let mut passed: Vec<_> =
            self.callers(function).into_iter().filter_map(|call| self.passed_by(call, parameter)).collect();
        let position = function.parameters().position(|other| other == parameter).unwrap_or_default();
        let position = position.saturating_sub(usize::from(function.takes_self()));
        if position == 0 {
            passed.extend(self.decorated_by(function));
        }
        // `anyio.run(serve, server)` and `to_thread(work, connection)` pass on what follows the function.
        for reference in self.references(function).into_iter().filter(|reference| reference.role() == Role::Argument) {
            let runners = ["run", "run_sync", "to_thread", "run_in_executor", "submit", "partial", "start_soon"];
            if runners.contains(&reference.parent().callee_name()) {
                passed.extend(
                    reference.parent().arguments().skip_while(|&argument| argument != reference).nth(position + 1),
                );
            }
        }
        passed
    }

    /// The definitions, and the arguments of `factory(...)(argument)`, to which this function is applied.
    fn decorated_by(&self, decorator: Node<'a>) -> Vec<Node<'a>> {
        let mentions = self.references(decorator).into_iter().chain(decorator.only(Kind::Lambda));
        let uncalled = mentions.filter(|mention| mention.call().is_none());
        let subject = |written: Node<'a>| {
            let decorated = written.parent_as(Role::Decorator).and_then(|holder| holder.only(Kind::Function));
            decorated.or_else(|| written.call()?.positional(0))
        };
        uncalled.flat_map(|mention| self.flows_to(mention)).filter_map(subject).collect()
    }

    /// The bindings that a name or attribute stands for, followed through imports to where they are made.
    pub fn definitions(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let (mut found, mut pending) = (Vec::new(), self.direct_definitions(node));
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(binding) = pending.pop() {
            let module = binding.parent().only(Kind::ImportFrom).and_then(|import| self.imported_module(import));
            match module.map(|module| self.bindings_in(module, binding.name())) {
                _ if !seen.insert(binding) => {}
                Some(further) if !further.is_empty() => pending.extend(further),
                _ => found.push(binding),
            }
        }
        found.sort_unstable();
        found
    }

    /// May another module, or a test that patches it, use the name that this import binds?
    pub fn is_exported(&self, alias: Node<'a>) -> bool {
        alias.scope().is(Kind::Module) && self.exporters(alias.local_name()).binary_search(&alias.file.root()).is_ok()
    }

    /// The modules from which something else takes a name, in order.
    fn exporters(&self, name: &'a str) -> &'a [Node<'a>] {
        self.exporters.get(&self.open, name, || {
            let (mut modules, mut roots) = (Vec::new(), Vec::new());
            for mention in self.named(name) {
                match mention.kind() {
                    Kind::Alias => modules.extend(self.imported_module(mention.parent())),
                    Kind::Attribute => modules.extend(self.values_of(mention.object())),
                    Kind::Name if mention.scope_of(name).is_none() => {
                        roots.extend(self.definitions(mention).into_iter().map(|binding| binding.file.root()));
                    }
                    _ => {}
                }
            }
            for string in
                self.all(Kind::String).filter(|string| string.text().trim_end_matches(['"', '\'']).ends_with(name))
            {
                match string.string().and_then(|text| text.strip_suffix(name)) {
                    Some("") if string.statement().text().starts_with("__all__") => roots.push(string.file.root()),
                    Some("") => modules.extend(self.values_of(string.parent().positional(0))),
                    Some(prefix) => {
                        let module = prefix.strip_suffix('.').filter(|module| !module.contains(' '));
                        modules.extend(module.map(|module| self.module_named(string, module)));
                    }
                    None => {}
                }
            }
            let file_of = |module| if let Value::Module(place) = module { self.file(place.file?) } else { None };
            roots.extend(modules.into_iter().filter_map(file_of).map(|file| file.root()));
            roots.sort_unstable();
            self.arena.alloc_slice_copy(&roots)
        })
    }

    fn direct_definitions(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let holders = match node.kind() {
            Kind::Attribute => self.values_of(node.object()),
            Kind::Alias => return vec![node],
            Kind::Name if node.home().is_some() => return node.variable().collect(),
            Kind::Name => {
                node.file.root().bindings("*").filter_map(|star| self.imported_module(star.parent())).collect()
            }
            _ => Vec::new(),
        };
        holders.into_iter().flat_map(|holder| self.bindings_in(holder, node.name())).collect()
    }

    fn bindings_in(&self, holder: Value<'a>, name: &'a str) -> Vec<Node<'a>> {
        match holder {
            Value::Module(place) => place
                .file
                .and_then(|path| self.file(path))
                .into_iter()
                .flat_map(|file| file.root().bindings(name))
                .collect(),
            Value::Class(class) | Value::Object { class, .. } => {
                self.own_lineage(class).flat_map(|class| self.attribute_bindings(class, name)).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn paired_with<'a>(pairs: &'a [(Node<'a>, Node<'a>)], key: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let first = pairs.partition_point(|&(other, _)| other < key);
    pairs[first..].iter().take_while(move |&&(other, _)| other == key).map(|&(_, paired)| paired)
}
