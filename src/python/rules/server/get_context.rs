//! `get-context`: the server no longer knows which request is being answered.

use std::collections::BTreeMap;

use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Handler, HandlerKind, Instance, Model};
use crate::python::patch::{List, Patch, Subclass, free_name};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing};
use crate::rule::Rule;

const VARIABLE: &str =
    r#"$request: @{contextvars.ContextVar}[@{typing.Any}] = @{contextvars.ContextVar}("request", default=None)"#;
const SUBCLASS: &str = r#"class $server($base):
    """Lets any code that runs for a request ask for that request's context."""

    def __init__(self, *args: @{typing.Any}, **options: @{typing.Any}) -> None:
        super().__init__(*args, **options)
        self.middleware.append(self._remember_request)

    async def _remember_request(self, ctx: @{typing.Any}, call_next: @{typing.Any}) -> @{typing.Any}:
        token = $request.set(ctx)
        try:
            return await call_next(ctx)
        finally:
            $request.reset(token)

    def get_context(self) -> @{mcp.server.mcpserver.Context}[@{typing.Any}, @{typing.Any}]:
        return @{mcp.server.mcpserver.Context}(
            request_context=$request.get(),
            mcp_server=self,
            subscriptions=self._subscriptions,
        )"#;

pub fn check<'a>(context: &Context<'a, '_>) {
    let uses = uses(context);
    let passed_down: Option<Vec<_>> = uses.iter().map(|&(access, _)| pass_down(context, access)).collect();
    let fixes = match passed_down {
        Some(fixes) => fixes.into_iter().map(Some).collect(),
        None => vec![keep_in_subclass(context, uses.iter().map(|&(_, server)| server)); uses.len()],
    };
    for ((access, server), fix) in uses.into_iter().zip(fixes) {
        let finding = Finding::error(Rule::GetContext, access.node.location(), "`get_context()` is gone in mcp 2")
            .help("give the handler a parameter `ctx: Context`, and pass that down");
        context.keep(Behaviour::GetContext, Subject::Server(server), finding.fix(fix));
    }
}

/// Each use of the SDK's method, with the server on which it is used.
fn uses<'a>(context: &Context<'a, '_>) -> Vec<(Access<'a>, Instance<'a>)> {
    let model = context.model;
    let methods: Vec<_> = model.named("get_context").filter(|mention| mention.class().is_some()).collect();
    let is_in_subclass = methods.iter().any(|&method| super::overrides::is_override(model, method));
    let with_server = |access: Access<'a>| {
        let server = model.types(access.object).into_iter().find(|instance| instance.of == Type::MCPServer)?;
        // A server that is known only by its annotation is taken for the project's own.
        let may_lack_it = server.origin.is_some() || !is_in_subclass || access.object.callee_name() == "super";
        may_lack_it.then_some((access, server))
    };
    let accesses = model.accesses_of(Type::MCPServer, "get_context");
    let mut uses: Vec<_> = accesses.into_iter().filter_map(with_server).collect();
    // If the project has no such method of its own, an object of which nothing is known may be its server.
    if methods.is_empty() && context.origin.is_migrating() && !model.constructions(Type::MCPServer).is_empty() {
        let is_untraced = |access: &Access<'a>| {
            let has_no_argument = access.node.call().is_some_and(|call| call.children().count() == 1);
            has_no_argument && model.values(access.object).is_empty() && !model.is_test(access.node)
        };
        let untraced = model.named("get_context").filter_map(Access::of).filter(is_untraced);
        uses.extend(untraced.map(|access| (access, Instance { of: Type::MCPServer, origin: None })));
    }
    uses
}

/// No caller changes, so this is right wherever the method is called or replaced.
fn keep_in_subclass<'a>(context: &Context<'a, '_>, servers: impl Iterator<Item = Instance<'a>>) -> Option<Fix> {
    let mut patch = context.patch();
    let templates =
        |at| Vec::from([VARIABLE, SUBCLASS].map(|text| text.replace("$request", &free_name(at, "_request"))));
    let bases = servers.flat_map(|server| context.model.server_class_names(server));
    patch.derive_server(
        bases.collect(),
        &Subclass { name: "ContextServer", adds_members: true, templates: &templates },
    )?;
    Some(patch.safe())
}

/// Adds a parameter to each function between the handlers and the call, if all of their callers are known.
fn pass_down<'a>(context: &Context<'a, '_>, access: Access<'a>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let call = access.node.call().filter(|_| model.has_type(access.object, Type::MCPServer))?;
    let start = call.function()?;
    let (mut lacking, mut pending) = (BTreeMap::new(), vec![start]);
    while let Some(function) = pending.pop() {
        if context_parameter(model, function).is_none() && !lacking.contains_key(&function) {
            let callers = known_callers(model, function)?;
            pending.extend(callers.iter().map(|caller| caller.owner()));
            lacking.insert(function, callers);
        }
    }
    // An edit of a call's arguments would overlap that of a call among them.
    let edited: Vec<_> = lacking.values().flatten().copied().collect();
    let is_nested = |inner: &Node<'a>| inner.ancestors().skip(1).any(|outer| edited.contains(&outer));
    if edited.iter().chain([&call]).any(is_nested) {
        return None;
    }
    for (&function, callers) in &lacking {
        let position = add_parameter(&mut patch, function);
        for &caller in callers {
            let (name, given) = (name_in(model, function), name_in(model, caller.owner()));
            let is_next = !caller.has_unpacked_arguments()
                && caller.keywords().next().is_none()
                && Some(caller.arguments().count()) == position;
            patch.add(List::of(caller).push(if is_next { given } else { format!("{name}={given}") }).edit());
        }
    }
    let name = name_in(model, start);
    if call.assigned_to().is_some_and(|target| target.text() == name) {
        patch.remove_statement(call.statement());
    } else {
        patch.replace(call, name);
    }
    Some(patch.safe())
}

/// A parameter that may be `None` does not do.
fn context_parameter<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Node<'a>> {
    let is_given = |parameter: &Node<'a>| parameter.value().is_none() || model.callers(function).is_empty();
    function.parameters().filter(|&parameter| is_context(model, parameter)).find(is_given)
}

fn is_context<'a>(model: &Model<'a>, parameter: Node<'a>) -> bool {
    let promised = parameter.annotation().map(|annotation| model.annotated(annotation)).unwrap_or_default();
    promised.into_iter().flat_map(|value| model.instances(value)).any(|instance| instance.of == Type::Context)
}

/// The calls of a function, if it is proven that nothing else calls it and that it can take one more parameter.
fn known_callers<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Vec<Node<'a>>> {
    let (handlers, references) = (model.handlers_of(function), model.references(function));
    let is_registration = |node: Node<'a>| handlers.iter().any(|handler| handler.site == node);
    let mentions = references.into_iter().filter(|&reference| !is_registration(reference));
    let calls: Vec<_> = mentions.map(Node::call).collect::<Option<_>>()?;
    let keeps_signature =
        |decorator: Node<'a>| is_registration(decorator) || ["staticmethod", "classmethod"].contains(&decorator.name());
    let is_plain = function.is(Kind::Function)
        && function.decorators().all(keeps_signature)
        && !function.parameters().any(|parameter| is_context(model, parameter))
        && !function.name().starts_with("__");
    let is_namesake = |mention: Node<'a>| mention != function && mention.class().is_some();
    let may_be_overridden = function.class().is_some() && model.named(function.name()).any(is_namesake);
    let is_reached = !handlers.is_empty() || !calls.is_empty();
    let are_in_requests = calls.iter().all(|&call| call.function().is_some() && !model.is_test(call));
    let is_seen_whole = !may_be_overridden && !model.may_have_unseen_uses(function);
    (is_plain && is_seen_whole && is_reached && are_in_requests && handlers.iter().all(is_given_context))
        .then_some(calls)
}

fn is_given_context(handler: &Handler) -> bool {
    match handler.kind {
        HandlerKind::Tool | HandlerKind::Prompt => true,
        HandlerKind::Resource => {
            handler.registration.argument("uri", 0).and_then(Node::string).is_some_and(|uri| uri.contains('{'))
        }
        _ => false,
    }
}

/// What a function calls its context, or will.
fn name_in<'a>(model: &Model<'a>, function: Node<'a>) -> String {
    let calls = function.named_within("get_context").filter_map(Node::call);
    let mut variables = calls.filter_map(|call| call.assigned_to()?.only(Kind::Name));
    let is_bound_once = |target: &Node<'a>| target.home() == Some(function) && target.variable().count() == 1;
    let is_variable = |mention: Node| matches!(mention.kind(), Kind::Name | Kind::Parameter);
    let is_free = |name: &&str| !function.named_within(name).any(is_variable);
    let known = context_parameter(model, function).or_else(|| variables.find(is_bound_once)).map(Node::name);
    known.or(["ctx", "context"].into_iter().find(is_free)).unwrap_or("mcp_context").to_owned()
}

/// Gives its position among the arguments, if it can be passed by position.
fn add_parameter<'a>(patch: &mut Patch<'a, '_>, function: Node<'a>) -> Option<usize> {
    let mut list = List::of(function);
    let has_star = list.codes().any(|code| code.starts_with('*') && !code.starts_with("**"));
    let has_default = function.parameters().any(|parameter| parameter.value().is_some());
    if has_default && !has_star {
        list.push("*");
    }
    let class = patch.import(function, "mcp.server.mcpserver", "Context");
    patch.add(list.push(format!("{}: {class}", name_in(patch.model, function))).edit());
    let before = function.parameters().filter(|parameter| parameter.passing() == Passing::Positional).count();
    (!has_star && !has_default).then(|| before.saturating_sub(usize::from(function.takes_self())))
}
