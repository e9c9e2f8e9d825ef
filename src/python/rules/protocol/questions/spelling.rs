//! The text of resolvers and of the parameters that they fill.

use super::Obstacle;
use super::find::Topic;
use crate::finding::{Edit, Location};
use crate::python::model::{Model, Value};
use crate::python::patch::{List, Patch};
use crate::python::syntax::{Kind, Node, Passing, Role};

const MARKERS: &str = "mcp.server.mcpserver";

/// What a question asks for.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// With the expression of its schema.
    Form(Option<Node<'a>>),
    Sample {
        has_tools: bool,
    },
    Roots,
}

impl<'a> Shape<'a> {
    pub fn of(topic: Topic, call: Node<'a>) -> Self {
        match topic {
            Topic::Sampling => {
                Self::Sample { has_tools: call.keyword("tools").or(call.keyword("tool_choice")).is_some() }
            }
            Topic::Roots => Self::Roots,
            _ => Self::Form(call.argument("schema", 1)),
        }
    }

    /// The shape as the caller of a helper sees it, who may be the one to name the schema.
    pub fn given(self, model: &Model<'a>, call: Node<'a>) -> Self {
        let Self::Form(Some(schema)) = self else { return self };
        match schema.only(Kind::Name).and_then(|name| name.variable().next()?.only(Kind::Parameter)) {
            Some(parameter) => Self::Form(model.passed_by(call, parameter).or(parameter.value())),
            None => self,
        }
    }

    fn marker(self, patch: &mut Patch<'a, '_>, at: Node<'a>) -> String {
        let name = match self {
            Self::Form(_) => "Elicit",
            Self::Sample { .. } => "Sample",
            Self::Roots => "ListRoots",
        };
        patch.import(at, MARKERS, name)
    }

    /// The arguments of the old call that the marker takes, and the marker built from them.
    pub fn question(self, patch: &mut Patch<'a, '_>, call: Node<'a>) -> (Vec<Node<'a>>, String) {
        let marker = self.marker(patch, anchor(patch.model, call.owner()));
        let routing = call.keyword("related_request_id");
        let written = match routing {
            Some(routing) => format!("({})", List::of(call).remove(routing).edit().text),
            None => call.name_location().text().to_owned(),
        };
        (call.children_as(Role::Argument).filter(|&argument| Some(argument) != routing).collect(), marker + &written)
    }

    pub fn marker_type(self, patch: &mut Patch<'a, '_>, function: Node<'a>) -> String {
        self.marker(patch, anchor(patch.model, function)) + &self.type_argument(patch, function)
    }

    /// The parameter that holds the answer, filled by `resolver` if there is one.
    pub fn declaration(
        self,
        patch: &mut Patch<'a, '_>,
        function: Node<'a>,
        name: &str,
        resolver: Option<&String>,
    ) -> String {
        let at = anchor(patch.model, function);
        let answer = match self {
            Self::Form(_) => patch.import(at, MARKERS, "ElicitationResult") + &self.type_argument(patch, function),
            Self::Sample { has_tools: true } => patch.import(at, "mcp.types", "CreateMessageResultWithTools"),
            Self::Sample { has_tools: false } => patch.import(at, "mcp.types", "CreateMessageResult"),
            Self::Roots => patch.import(at, "mcp.types", "ListRootsResult"),
        };
        let Some(resolver) = resolver else { return format!("{name}: {answer}") };
        let (annotated, resolve) = (patch.import(at, "typing", "Annotated"), patch.import(at, MARKERS, "Resolve"));
        format!("{name}: {annotated}[{answer}, {resolve}({resolver})]")
    }

    /// `[Schema]` if the class has that name by the time the function is defined.
    fn type_argument(self, patch: &mut Patch<'a, '_>, function: Node<'a>) -> String {
        let Self::Form(schema) = self else { return String::new() };
        let (model, at) = (patch.model, anchor(patch.model, function));
        let is_visible = |schema: &Node<'a>| {
            let mut bindings = at.scope_of(schema.name()).into_iter().flat_map(|scope| scope.bindings(schema.name()));
            let is_same = |binding: Node<'a>| {
                let is_ready = binding.end() <= at.start() && !binding.is_type_checking_only();
                is_ready
                    && matches!(model.values(binding), [Value::Class(_)])
                    && model.values(binding) == model.values(*schema)
            };
            bindings.next().is_some_and(is_same) && bindings.next().is_none()
        };
        let name =
            schema.and_then(|schema| schema.only(Kind::Name)).filter(is_visible).map(|class| class.name().to_owned());
        format!("[{}]", name.unwrap_or_else(|| patch.import(at, "typing", "Any")))
    }
}

/// The statement before which a function's resolvers go. The SDK evaluates postponed annotations in the module, so
/// the resolvers of a nested tool must be there.
fn anchor<'a>(model: &Model<'a>, function: Node<'a>) -> Node<'a> {
    let is_postponed = function.file.root().bindings("annotations").any(|alias| alias.parent().name() == "__future__");
    let is_hoisted = is_postponed && function.function().is_some() && super::plan::is_tool(model, function);
    if is_hoisted { function.top_statement() } else { function }
}

/// Puts the resolvers, which are indented like the function, above it and its comments. `copied` tells which of the
/// function's nodes they hold.
pub fn placed<'a>(
    model: &Model<'a>,
    function: Node<'a>,
    resolvers: &[String],
    copied: impl Fn(Node<'a>) -> bool,
) -> Result<Edit, Obstacle<'a>> {
    let (at, source) = (anchor(model, function), &function.file.source);
    let gap = if at.indentation().is_empty() { "\n\n" } else { "\n" };
    let mut text = resolvers.join(gap) + gap;
    if at != function {
        let must_stay = |node: Node<'a>| match node.kind() {
            Kind::Name => node.home().is_some_and(|scope| scope.is(Kind::Function) && !function.contains(scope)),
            Kind::String | Kind::FString => {
                node.text().contains('\n') && ["\"\"\"", "'''", "\\\n"].iter().any(|mark| node.text().contains(mark))
            }
            _ => false,
        };
        let namesake =
            function.file.named(function.name()).find(|&other| other.is(Kind::Function) && other != function);
        if let Some(node) = function.descendants().find(|&node| copied(node) && must_stay(node)).or(namesake) {
            return Err(Obstacle::new(
                node,
                "with postponed annotations a resolver must be at module level, and this cannot move there",
            ));
        }
        text =
            text.split_inclusive('\n').map(|line| line.strip_prefix(function.indentation()).unwrap_or(line)).collect();
    }
    let mut start = source.line_at(at.start()).start;
    while start > 0 && source.text()[source.line_at(start - 1)].trim_start().starts_with('#') {
        start = source.line_at(start - 1).start;
    }
    Ok(source.at(start..start).replace(text))
}

pub fn definition(function: Node, name: &str, parameters: &[String], returns: &str, body: &str) -> String {
    format!("{}async def {name}({}) -> {returns}:\n{body}", function.indentation(), parameters.join(", "))
}

/// A parameter for a resolver, without what only describes it to the model.
pub fn parameter(parameter: Node, keeps_default: bool) -> String {
    let bare = |annotation: Node<'_>| {
        let is_described = annotation.object().is_some_and(|head| head.name() == "Annotated");
        let first = annotation.child(Role::Key).filter(|_| is_described).and_then(|key| key.children().next());
        first.unwrap_or(annotation).text().to_owned()
    };
    match parameter.annotation() {
        Some(annotation) if !keeps_default => format!("{}: {}", parameter.name(), bare(annotation)),
        None if !keeps_default => parameter.name().to_owned(),
        _ => parameter.text().to_owned(),
    }
}

/// The function's parameters, less `removed`, then the answers.
pub fn signature<'a, 't>(function: Node<'a>, removed: &[Node<'a>], answers: impl Iterator<Item = &'t str>) -> Edit {
    let mut list = List::of(function);
    let mut kept = function.parameters().filter(|parameter| !removed.contains(parameter));
    removed.iter().for_each(|&parameter| _ = list.remove(parameter));
    let has_star = function.parameters().any(|parameter| parameter.passing() == Passing::KeywordOnly);
    if !has_star && kept.any(|parameter| parameter.value().is_some()) {
        list.push("*");
    }
    answers.for_each(|answer| _ = list.push(answer));
    list.edit()
}

/// An expression with the parentheses that let a dot follow it.
pub fn with_parentheses(node: Node) -> Location {
    let text = node.file.text();
    let (before, after) = (text[..node.start()].trim_end(), text[node.end()..].trim_start());
    let has_them = node.role() == Role::Object && before.ends_with('(') && after.starts_with(')');
    if has_them { node.file.source.at(before.len() - 1..text.len() - after.len() + 1) } else { node.location() }
}

/// The expression for a helper's twin, where `callee` names the helper.
pub fn twin_at<'a>(
    patch: &mut Patch<'a, '_>,
    callee: Node<'a>,
    helper: Node<'a>,
    twin: &str,
) -> Result<String, Obstacle<'a>> {
    let model = patch.model;
    let is_home = |module: Value<'a>| matches!(module, Value::Module(place) if place.file == Some(helper.file.path()));
    let spelled = match (callee.object(), &callee.variable().collect::<Vec<_>>()[..]) {
        (Some(module), _) => {
            model.values(module).iter().all(|&value| is_home(value)).then(|| format!("{}.{twin}", module.text()))
        }
        (None, &[binding]) if binding == helper => Some(twin.to_owned()),
        (None, &[alias]) if alias.parent().is(Kind::ImportFrom) && !callee.owner().contains(alias) => {
            let import = alias.parent();
            let is_direct =
                model.imported_module(import).is_some_and(is_home) && callee.file.named(twin).next().is_none();
            let line = format!("from {}{} import {twin}", ".".repeat(import.level()), import.name());
            is_direct.then(|| patch.insert_after(import, &line)).flatten().map(|()| twin.to_owned())
        }
        _ => None,
    };
    spelled.ok_or(Obstacle::new(callee, "import this helper from the module that defines it, then run `--fix` again"))
}

pub fn twin_call(twin: &str, given: &[(Node, Node)]) -> String {
    let spelled = |(parameter, argument): &(Node, Node)| {
        let (open, close) =
            if matches!(argument.kind(), Kind::Walrus | Kind::Tuple) && !argument.text().starts_with('(') {
                ("(", ")")
            } else {
                ("", "")
            };
        format!("{}={open}{}{close}", parameter.name(), argument.text())
    };
    format!("await {twin}({})", Vec::from_iter(given.iter().map(spelled)).join(", "))
}
