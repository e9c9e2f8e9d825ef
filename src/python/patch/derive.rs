//! Builds servers from a new subclass, in place of the SDK's own class.

use std::collections::BTreeMap;

use super::{Patch, free_name};
use crate::python::model::{Model, Value};
use crate::python::renames::{self, Generation};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

pub struct Subclass<'a, 't> {
    /// The name that it gets if that is free.
    pub name: &'t str,
    /// Code asks the server for members that only this class has, so annotations must name it.
    pub adds_members: bool,
    /// The paragraphs to write above a statement, as `Patch::code` takes them. `$server` and `$base` are filled in.
    pub templates: &'t dyn Fn(Node<'a>) -> Vec<String>,
}

impl<'a> Patch<'a, '_> {
    /// `bases` name the SDK's class, as `Model::server_class_names` gives them. Those of one file share a subclass.
    #[must_use]
    pub fn derive_server(&mut self, mut bases: Vec<Node<'a>>, subclass: &Subclass<'a, '_>) -> Option<()> {
        bases.sort_unstable();
        bases.dedup();
        bases.first()?;
        let mut by_home: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for base in bases {
            by_home.entry(home_of(base)).or_default().push(base);
        }
        by_home.into_iter().try_for_each(|(home, bases)| self.derive_at(home, &bases, subclass))
    }

    fn derive_at(&mut self, home: Node<'a>, bases: &[Node<'a>], subclass: &Subclass<'a, '_>) -> Option<()> {
        let (model, first, is_in_module) = (self.model, bases[0], home.is(Kind::Module));
        let annotations =
            if is_in_module && subclass.adds_members { annotations_like(model, bases) } else { Vec::new() };
        let first_use = annotations.iter().chain(bases).min()?;
        let place = if is_in_module { first_use.top_statement() } else { home };
        if place.parent().is(Kind::Class) {
            return None;
        }
        let name = free_name(place, subclass.name);
        let parameterised = with_parameters(first);
        let base = self.base_class(place, first) + &parameterised.text()[first.text().len()..];
        let fill = |template: &String| self.code(place, template).replace("$server", &name).replace("$base", &base);
        let paragraphs: Vec<_> = (subclass.templates)(place).iter().map(fill).collect();
        self.define_before(place, &paragraphs)?;
        for &mention in bases.iter().chain(&annotations) {
            self.replace(with_parameters(mention), &name);
        }
        if is_in_module {
            self.retarget_mocks(first, &name);
        }
        Some(())
    }

    /// Another fix renames `FastMCP` in the same pass, and would not see a new mention of it.
    fn base_class(&mut self, place: Node<'a>, base: Node<'a>) -> String {
        if self.model.paths(base).any(|path| renames::generation(path) == Some(Generation::Old)) {
            self.import(place, "mcp.server.mcpserver", "MCPServer")
        } else {
            base.text().to_owned()
        }
    }

    /// A test that patches the class in this module must now patch the subclass.
    fn retarget_mocks(&mut self, base: Node<'a>, name: &str) {
        let model = self.model;
        let is_this_module =
            |value: Value| matches!(value, Value::Module(place) if place.file == Some(base.file.path()));
        for string in model.all(Kind::String).filter(|string| string.role() == Role::Argument) {
            let Some(prefix) = string.string().and_then(|text| text.strip_suffix(base.text())) else { continue };
            let is_target = match prefix.strip_suffix('.') {
                Some(module) => is_this_module(model.module_named(string, module)),
                None => {
                    prefix.is_empty() && model.values_of(string.parent().positional(0)).into_iter().any(is_this_module)
                }
            };
            if is_target {
                self.add(string.name_location().replace(format!("{prefix}{name}")));
            }
        }
    }
}

/// The module, if its own imports always bring the SDK's class. Else the statement that uses the class: the import may
/// be lazy or optional.
pub fn home_of(base: Node<'_>) -> Node<'_> {
    let first_name = std::iter::successors(Some(base), |name| name.object()).last().unwrap_or(base);
    let is_settled = |binding: Node| binding.statement().parent().is(Kind::Module) && binding < base.top_statement();
    let is_plain = with_parameters(base) == base;
    if first_name.variable().all(is_settled) && is_plain { base.file.root() } else { base.statement() }
}

/// For the `MCPServer` of `MCPServer[State]`, the whole of that.
fn with_parameters(class: Node<'_>) -> Node<'_> {
    class.parent_as(Role::Object).and_then(|subscript| subscript.only(Kind::Subscript)).unwrap_or(class)
}

/// The annotations in this file that name the SDK's class, if every server of the project gets the subclass.
fn annotations_like<'a>(model: &Model<'a>, bases: &[Node<'a>]) -> Vec<Node<'a>> {
    let constructions = model.constructions(Type::MCPServer).into_iter();
    if constructions.filter(|&call| !model.is_test(call)).count() > bases.len() {
        return Vec::new();
    }
    // The SDK's own type for a lifespan takes any server.
    let lifespans = model.values_of(model.named("lifespan").filter(|mention| mention.is(Kind::Keyword)));
    let is_of_lifespan =
        |mention: Node<'a>| mention.ancestors().any(|outer| lifespans.contains(&Value::Function(outer)));
    let is_annotation = |mention: &Node<'a>| {
        mention.is_in_annotation() && mention.text() == bases[0].text() && !is_of_lifespan(*mention)
    };
    bases[0].file.named(bases[0].name()).filter(is_annotation).collect()
}
