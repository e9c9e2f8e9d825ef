//! What names hold: variables, imports and parameters.

use super::{Model, Value, Values};
use crate::python::modules::Place;
use crate::python::sdk::{self, support_file};
use crate::python::syntax::{File, Kind, Node, Passing, Role};

impl<'a> Model<'a> {
    pub(super) fn name(&self, name: Node<'a>) -> Vec<Value<'a>> {
        if name.home().is_none() {
            let starred = self.starred(name.file, name.name());
            let is_builtin = starred.is_empty() && is_builtin(name.name());
            return if is_builtin { vec![self.external("builtins", name.name())] } else { starred };
        }
        let mut values = self.values_of(name.reaching());
        if name.is_name_type_tested() {
            values.extend(self.narrowed(name));
        }
        values
    }

    /// What an `isinstance` test of the same variable, earlier in the same function, says it may be.
    fn narrowed(&self, name: Node<'a>) -> Vec<Value<'a>> {
        let tests = name.local_ancestors().filter_map(|node| node.child(Role::Test).or_else(|| for_clause_test(node)));
        let checks = tests.flat_map(Node::descendants).filter(|node| node.callee_name() == "isinstance");
        let about_it = checks.filter(|check| {
            check.end() <= name.start() || name.scope().is(Kind::Comprehension) && !check.contains(name)
        });
        let about_it = about_it.filter(|check| check.positional(0).is_some_and(|tested| tested.text() == name.text()));
        about_it.filter_map(|check| check.positional(1)).flat_map(|class| self.annotated(class)).collect()
    }

    /// A name of a module, as another module sees it.
    pub(super) fn global(&self, file: &'a File, name: &'a str) -> Values<'a> {
        self.remembered(&self.globals, (file.root(), name), || match self.values_of(file.root().bindings(name)) {
            unbound if unbound.is_empty() => self.starred(file, name),
            bound => bound,
        })
    }

    fn starred(&self, file: &'a File, name: &'a str) -> Vec<Value<'a>> {
        let modules = file.root().bindings("*").flat_map(|star| self.imported_module(star.parent()));
        let may_export = |module: &Value| module.path().is_none_or(|path| sdk::is_sdk_path(path) && !is_builtin(name));
        modules.filter(may_export).flat_map(|module| self.member(module, name)).collect()
    }

    /// The module after the `from` of an import.
    pub fn imported_module(&self, import: Node<'a>) -> Option<Value<'a>> {
        self.imports.get(&self.open, import, || self.resolve(import))
    }

    fn resolve(&self, import: Node<'a>) -> Option<Value<'a>> {
        match self.modules.resolve(import.file.path(), import.level(), import.name()) {
            Some(place) => Some(self.module(place)),
            None if import.name().rsplit('.').next().is_some_and(support_file::is_module_name) => {
                Some(Value::External(sdk::SUPPORT))
            }
            None => (import.level() == 0).then(|| Value::External(import.name())),
        }
    }

    fn module(&self, place: Place<'a>) -> Value<'a> {
        let is_support = self.support_files.iter().any(|file| Some(file.path()) == place.file);
        if is_support { Value::External(sdk::SUPPORT) } else { Value::Module(place) }
    }

    pub fn module_named(&self, importer: Node<'a>, dotted: &'a str) -> Value<'a> {
        self.modules
            .resolve(importer.file.path(), 0, dotted)
            .map_or(Value::External(dotted), |place| self.module(place))
    }

    pub(super) fn module_member(&self, place: Place<'a>, name: &'a str) -> Vec<Value<'a>> {
        let bound = place.file.and_then(|path| self.file(path)).map_or(&[][..], |file| self.global(file, name));
        let submodule = place.folder.and_then(|folder| self.modules.child(folder, name));
        bound.iter().copied().chain(submodule.map(|place| self.module(place))).collect()
    }

    pub(super) fn alias(&self, alias: Node<'a>) -> Vec<Value<'a>> {
        if self.is_idle_alternative(alias) {
            return Vec::new();
        }
        if alias.parent().is(Kind::ImportFrom) {
            return self
                .imported_module(alias.parent())
                .map_or_else(Vec::new, |module| self.member(module, alias.name()));
        }
        vec![self.module_named(alias, if alias.alias_name().is_some() { alias.name() } else { alias.local_name() })]
    }

    /// What a name, attribute or subscript is given where it is a target.
    pub(super) fn stored(&self, target: Node<'a>) -> Vec<Value<'a>> {
        let holder = target.parent();
        if matches!(holder.kind(), Kind::Tuple | Kind::List) {
            let position = holder.children().position(|part| part == target).unwrap_or_default();
            return self.stored(holder).into_iter().flat_map(|whole| self.part(whole, position)).collect();
        }
        let given = self.values_of(holder.value());
        match holder.kind() {
            Kind::Assign | Kind::Walrus => self.with_promised(given, holder.annotation()),
            Kind::For | Kind::ForClause => given.into_iter().flat_map(|whole| self.iterated(whole)).collect(),
            Kind::WithItem => given.into_iter().flat_map(|manager| self.entered(manager)).collect(),
            _ => Vec::new(),
        }
    }

    /// An annotation adds the types that the values do not show already.
    pub(super) fn with_promised(&self, mut given: Vec<Value<'a>>, annotation: Option<Node<'a>>) -> Vec<Value<'a>> {
        for promised in annotation.map(|annotation| self.annotated(annotation)).unwrap_or_default() {
            let is_shown = |value: &Value<'a>| match (*value, promised) {
                (_, Value::Instance(promised)) => self.instances(*value).iter().any(|shown| shown.of == promised.of),
                (Value::Object { class, .. }, Value::Object { class: promised, .. }) => class == promised,
                _ => false,
            };
            if !given.iter().any(is_shown) {
                given.push(promised);
            }
        }
        given
    }

    pub(super) fn parameter(&self, parameter: Node<'a>) -> Vec<Value<'a>> {
        let function = parameter.scope();
        if let Some(class) = function.class()
            && function.takes_self()
            && function.parameters().next() == Some(parameter)
        {
            let is_class = function.has_decorator("classmethod") || function.name() == "__new__";
            return vec![if is_class { Value::Class(class) } else { Value::Object { class, origin: None } }];
        }
        if matches!(parameter.passing(), Passing::Args | Passing::Kwargs) {
            return Vec::new();
        }
        let annotation = parameter.annotation();
        if annotation.is_some_and(|annotation| ["str", "int", "float", "bool", "bytes"].contains(&annotation.name())) {
            return Vec::new();
        }
        let mut given = self.values_of(self.passed(parameter).into_iter().chain(parameter.value()));
        given.extend(self.fixture(parameter));
        given.extend(self.passed_to_callback(parameter));
        self.with_promised(given, annotation)
    }

    /// pytest fills a parameter with the result of the fixture of its name.
    fn fixture(&self, parameter: Node<'a>) -> Vec<Value<'a>> {
        let is_fixture = |function: &Node| function.has_decorator("fixture");
        if !parameter.scope().name().starts_with("test") && !is_fixture(&parameter.scope()) {
            return Vec::new();
        }
        let is_shared = |fixture: &Node| {
            let path = fixture.file.path();
            path.ends_with("conftest.py")
                && path.parent().is_some_and(|folder| parameter.file.path().starts_with(folder))
        };
        let mut fixtures: Vec<_> = parameter.file.named(parameter.name()).filter(is_fixture).collect();
        if fixtures.is_empty() {
            fixtures.extend(self.named(parameter.name()).filter(is_fixture).filter(is_shared));
        }
        let results = fixtures.into_iter().flat_map(|fixture| self.returned(fixture));
        results.copied().collect()
    }
}

fn for_clause_test(node: Node) -> Option<Node> {
    node.only(Kind::Comprehension)?.children().find_map(|clause| clause.only(Kind::ForClause)?.child(Role::Test))
}

fn is_builtin(name: &str) -> bool {
    ruff_python_stdlib::builtins::is_python_builtin(name, 14, false)
}
