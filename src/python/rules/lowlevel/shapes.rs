//! The shapes of what a low-level handler returns. 1.x made a result of each in its own way.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::python::model::{Model, Value};
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// One of the protocol's results.
    Result,
    /// A list, or anything else that gives items.
    Items,
    Dict,
    Pair,
    Text,
    Bytes,
    None,
    Unknown,
}

pub type Shapes = BTreeSet<Shape>;

/// What the function's `return` statements give. Its annotation stands in for those that cannot be traced.
pub fn returned_by<'a>(model: &Model<'a>, function: Node<'a>) -> Shapes {
    let mut shapes = Search { model, seen: FxHashSet::default() }.returned_by(function);
    if may_run_past_end(function.body()) {
        shapes.insert(Shape::None);
    }
    shapes
}

/// The items of the lists that the function returns, if each `return` writes out its list.
pub fn written_items(function: Node) -> Option<Vec<Node>> {
    let exits = function.executed().filter(|node| matches!(node.kind(), Kind::Return | Kind::Yield));
    let lists: Vec<_> = exits.map(|exit| exit.only(Kind::Return)?.value()?.only(Kind::List)).collect::<Option<_>>()?;
    (!lists.is_empty()).then(|| lists.into_iter().flat_map(Node::children).collect())
}

/// The shape of an expression that is written out, such as a list display.
pub fn written(expression: Node) -> Option<Shape> {
    Some(match expression.kind() {
        Kind::Dict => Shape::Dict,
        Kind::Comprehension if expression.text().starts_with('{') => Shape::Dict,
        Kind::Tuple if expression.children().count() == 2 => Shape::Pair,
        Kind::List | Kind::Set | Kind::Tuple | Kind::Comprehension => Shape::Items,
        Kind::String | Kind::FString => Shape::Text,
        Kind::Bytes => Shape::Bytes,
        Kind::None => Shape::None,
        _ => return None,
    })
}

/// Would a type checker accept what this function returns where the SDK wants a list of its own models?
pub fn is_typed_as_models<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let Some(annotation) = function.annotation() else { return true };
    let is_list_of_models =
        |promised: &Value| matches!(promised, Value::Many(Value::Instance(item)) if sdk::is_model(item.of));
    let promised = model.annotated(annotation);
    !promised.is_empty() && promised.iter().all(is_list_of_models)
}

struct Search<'a, 'm> {
    model: &'m Model<'a>,
    seen: FxHashSet<Node<'a>>,
}

impl<'a> Search<'a, '_> {
    fn returned_by(&mut self, function: Node<'a>) -> Shapes {
        if !self.seen.insert(function) {
            return Shapes::new();
        }
        let mut shapes = Shapes::new();
        for statement in function.executed_of(Kind::Return) {
            shapes.extend(statement.value().map_or([Shape::None].into(), |value| self.of(value)));
        }
        if function.is(Kind::Lambda) {
            shapes.insert(Shape::Unknown);
        } else if function.is_generator() {
            shapes = [Shape::Items].into();
        }
        if let Some(annotation) = function.annotation() {
            shapes.remove(&Shape::Unknown);
            shapes.extend(self.promised(annotation));
        }
        shapes
    }

    fn of(&mut self, expression: Node<'a>) -> Shapes {
        let expression = expression.without_await();
        if let Some(shape) = written(expression) {
            return [shape].into();
        }
        let sources: Option<Vec<_>> = match expression.kind() {
            Kind::Call => return self.of_call(expression),
            Kind::Conditional => Some(expression.children().filter(|part| part.role() != Role::Test).collect()),
            Kind::Name => {
                let unseen = expression.reaching().into_iter().filter(|&binding| self.seen.insert(binding));
                unseen.map(Node::assigned).collect::<Option<_>>().filter(|_| expression.variable().next().is_some())
            }
            _ => None,
        };
        match sources {
            Some(sources) => sources.into_iter().flat_map(|source| self.of(source)).collect(),
            None => [Shape::Unknown].into(),
        }
    }

    fn of_call(&mut self, call: Node<'a>) -> Shapes {
        let mut shapes = Shapes::new();
        let callees = self.model.values_of(call.callee());
        for &callee in &callees {
            match callee {
                Value::Function(function) | Value::Bound(function) => shapes.extend(self.returned_by(function)),
                Value::External("json.dumps") => _ = shapes.insert(Shape::Text),
                Value::External(path) => _ = shapes.insert(of_class(path)),
                _ => _ = shapes.insert(Shape::Unknown),
            }
        }
        shapes.extend(callees.is_empty().then_some(Shape::Unknown));
        shapes
    }

    fn promised(&mut self, annotation: Node<'a>) -> Shapes {
        let members: Vec<_> = match (annotation.kind(), annotation.object()) {
            (Kind::None, _) => return [Shape::None].into(),
            (Kind::Binary | Kind::String | Kind::Tuple, _) => annotation.children().collect(),
            (Kind::Subscript, Some(head)) if ["Optional", "Union"].contains(&head.name()) => {
                let none = (head.name() == "Optional").then_some(Shape::None);
                return annotation
                    .child(Role::Key)
                    .into_iter()
                    .flat_map(|key| self.promised(key))
                    .chain(none)
                    .collect();
            }
            (Kind::Subscript, Some(head)) => vec![head],
            _ => match self.model.sole_value(annotation).filter(|&alias| self.seen.insert(alias)) {
                Some(alias) => vec![alias],
                None => return [self.model.paths(annotation).next().map_or(Shape::Unknown, of_class)].into(),
            },
        };
        members.into_iter().flat_map(|member| self.promised(member)).collect()
    }
}

fn of_class(path: &str) -> Shape {
    let (module, name) = path.rsplit_once('.').unwrap_or_default();
    if sdk::is_sdk_path(path) && name.ends_with("Result") {
        return Shape::Result;
    }
    match name.to_lowercase().as_str() {
        _ if !["builtins", "collections.abc", "typing"].contains(&module) => Shape::Unknown,
        "iterable" | "list" | "sequence" | "sorted" => Shape::Items,
        "dict" | "mapping" => Shape::Dict,
        "str" => Shape::Text,
        "bytes" => Shape::Bytes,
        _ => Shape::Unknown,
    }
}

/// May the last of these statements go on to the next?
fn may_run_past_end<'a>(block: impl Iterator<Item = Node<'a>>) -> bool {
    let Some(last) = block.last() else { return true };
    let clauses = || last.children().filter(|part| matches!(part.kind(), Kind::Branch | Kind::Case | Kind::Except));
    let any_clause = || clauses().any(|clause| may_run_past_end(clause.body()));
    let is_wildcard = |case: Node| case.children().next().is_some_and(|pattern| pattern.text() == "_");
    match last.kind() {
        Kind::Return | Kind::Raise => false,
        Kind::With => may_run_past_end(last.body()),
        Kind::If => {
            let has_else = clauses().any(|branch| branch.child(Role::Test).is_none());
            !has_else || may_run_past_end(last.body()) || any_clause()
        }
        Kind::Try => may_run_past_end(last.body().chain(last.children_as(Role::Else))) || any_clause(),
        Kind::Match => !clauses().any(is_wildcard) || any_clause(),
        _ => true,
    }
}
