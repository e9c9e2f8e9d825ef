//! Whether every use of a function has been seen. A fix needs that before it changes how the function is called.

use super::{Access, Model, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

/// What gives a module as an object, with no `import` statement to follow.
const MODULE_LOADERS: [&str; 7] =
    ["__import__", "import_module", "importorskip", "module_from_spec", "modules", "reload", "run_path"];

impl<'a> Model<'a> {
    /// May something reach this function in a way that `references` does not show?
    pub fn may_have_unseen_uses(&self, function: Node<'a>) -> bool {
        let is_local = function.scope().kind().is_function();
        self.may_be_taken_from_server(function)
            || !is_local && (self.has_unexplained_mention(function) || self.may_be_looked_up(function))
    }

    /// Does any class of the project, tests aside, have a method of this name?
    pub fn has_method_named(&self, name: &str) -> bool {
        let names = self.method_names.get_or_init(|| {
            let methods =
                self.all(Kind::Function).filter(|&function| function.class().is_some() && !self.is_test(function));
            methods.map(Node::name).collect()
        });
        names.contains(name)
    }

    /// As in `server._tool_manager.get_tool(name).fn()`.
    pub fn may_be_taken_from_server(&self, function: Node<'a>) -> bool {
        let is_registered_function = |access: Access<'a>| {
            let values = self.values(access.object);
            let is_sdk = |&value: &Value<'a>| {
                self.instances(value).iter().any(|instance| !matches!(instance.of, Type::External(_)))
            };
            values.is_empty() || values.iter().any(is_sdk)
        };
        let reads = self.named("fn").filter(|mention| !mention.is_stored());
        !self.handlers_of(function).is_empty() && reads.filter_map(Access::of).any(is_registered_function)
    }

    fn has_unexplained_mention(&self, function: Node<'a>) -> bool {
        let path = function.file.path();
        let named_file = if path.ends_with("__init__.py") { path.parent().unwrap_or(path) } else { path };
        let module = named_file.file_stem().unwrap_or_default().to_string_lossy();
        // An import that only works through a change to `sys.path` looks like one of a library.
        let may_be_it = |path: &str| path.rsplit('.').nth(1) == Some(&*module);
        let is_unexplained = |mention: Node<'a>| match mention.kind() {
            Kind::Alias | Kind::Attribute if self.paths(mention).any(may_be_it) => true,
            Kind::Alias => self.values(mention).is_empty(),
            Kind::Attribute if self.values(mention).is_empty() => {
                function.class().is_some() || self.may_be_module(mention.object())
            }
            _ => false,
        };
        let is_exported_by = |mention: Node<'a>| {
            let exports = mention.file.root().bindings("__all__").flat_map(|all| all.statement().descendants());
            let is_it = || self.values(mention).contains(&Value::Function(function));
            exports.filter_map(Node::string).any(|name| name == function.name()) && is_it()
        };
        let mut bindings =
            self.named(function.name()).filter(|&mention| mention == function || mention.is(Kind::Alias));
        self.named(function.name()).any(is_unexplained) || bindings.any(is_exported_by)
    }

    /// For an object of which nothing is known.
    fn may_be_module(&self, object: Option<Node<'a>>) -> bool {
        let is_in_test = object.is_some_and(|object| self.is_test(object));
        let mut loaders = MODULE_LOADERS.into_iter().flat_map(|name| self.named(name));
        self.values_of(object).is_empty() && (is_in_test || loaders.any(|loader| !self.is_test(loader)))
    }

    /// By `getattr`, `globals()` and their kin.
    fn may_be_looked_up(&self, function: Node<'a>) -> bool {
        let is_home = |value: &Value<'a>| match *value {
            Value::Module(place) => function.class().is_none() && place.file == Some(function.file.path()),
            Value::Object { class, .. } | Value::Class(class) => {
                self.own_lineage(class).any(|base| Some(base) == function.class())
            }
            _ => false,
        };
        let may_find_it = |lookup: Node<'a>| {
            let Some(holder) = lookup.positional(0) else {
                let only_adds = lookup.parent().is_stored() || lookup.parent().name() == "update";
                return lookup.file.path() == function.file.path() && !only_adds;
            };
            match lookup.positional(1).and_then(Node::string) {
                Some(name) => name == function.name(),
                None if self.values(holder).is_empty() => is_called(lookup) && self.may_be_module(Some(holder)),
                None => self.values(holder).iter().any(is_home),
            }
        };
        let lookups = ["getattr", "getmembers", "globals", "vars"].into_iter().flat_map(|name| self.named(name));
        lookups.filter_map(Node::call).any(may_find_it)
    }
}

/// Is this expression called or handed on, at once or through a variable?
fn is_called(expression: Node) -> bool {
    let is_used_as_function = |used: Node| used.call().is_some() || used.parent().is(Kind::Return);
    let variable = expression.assigned_to().filter(|target| target.is(Kind::Name) && target.role() == Role::Target);
    is_used_as_function(expression) || variable.is_some_and(|variable| variable.reads().any(is_used_as_function))
}
