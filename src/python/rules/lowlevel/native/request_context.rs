//! `server.request_context`: a parameter of the handler where only handlers read it, and else a property of a subclass.

use std::collections::BTreeMap;

use super::facts::Facts;
use super::registration::Registration;
use crate::finding::Fix;
use crate::python::model::{Instance, Model};
use crate::python::patch::{List, Patch, Subclass, free_name};
use crate::python::rules::Context;
use crate::python::rules::lowlevel::members::{REQUEST_CONTEXT, Use};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing};

const VARIABLE: &str = r#"$request: @{contextvars.ContextVar}[$context] = @{contextvars.ContextVar}("request")"#;
const SUBCLASS: &str = r#"class $server($base):
    """Lets any code that runs for a request read that request's context."""

    @property
    def request_context(self) -> $context:
        return $request.get()

    def add_request_handler(self, method: str, params_type: @{typing.Any}, handler: @{typing.Any}) -> None:
        async def with_context(ctx: @{typing.Any}, params: @{typing.Any}) -> @{typing.Any}:
            token = $request.set(ctx)
            try:
                return await handler(ctx, params)
            finally:
                $request.reset(token)

        super().add_request_handler(method, params_type, with_context)"#;

/// The reads of `request_context`, each with its position among the uses, by the handler that holds them.
/// `None` if some read is anywhere else.
pub struct ContextUses<'a>(Option<BTreeMap<Node<'a>, Vec<(usize, Node<'a>)>>>);

impl<'a> ContextUses<'a> {
    pub fn of(model: &Model<'a>, uses: &[Use<'a>], registrations: &[Option<Registration<'a>>]) -> Self {
        let registrations = registrations.iter().flatten();
        let by_function: BTreeMap<_, _> =
            registrations.filter_map(|registration| Some((registration.plain_function()?, registration))).collect();
        let mut by_handler: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (position, found) in uses.iter().enumerate().filter(|(_, found)| found.access.name == REQUEST_CONTEXT) {
            let read = found.access.node;
            let holder = read.ancestors().find_map(|outer| by_function.get_key_value(&outer));
            let holder = holder.filter(|(function, registration)| can_take_parameter(model, **function, registration));
            let Some((&function, _)) = holder.filter(|_| read.is(Kind::Attribute) && !read.is_stored()) else {
                return Self(None);
            };
            by_handler.entry(function).or_default().push((position, read));
        }
        Self(Some(by_handler))
    }

    pub fn needs_subclass(&self) -> bool {
        self.0.is_none()
    }

    pub fn positions_in(&self, registration: &Registration<'a>) -> impl Iterator<Item = usize> {
        self.reads_in(registration).iter().map(|&(position, _)| position)
    }

    fn reads_in(&self, registration: &Registration<'a>) -> &[(usize, Node<'a>)] {
        let reads =
            self.0.as_ref().zip(registration.function).and_then(|(by_handler, function)| by_handler.get(&function));
        reads.map_or(&[], Vec::as_slice)
    }

    /// Gives the author's function a parameter in place of its reads, if it has any, and returns that parameter's name.
    pub fn pass_as_parameter(
        &self,
        patch: &mut Patch<'a, '_>,
        facts: &Facts<'a, '_>,
        registration: &Registration<'a>,
    ) -> Option<String> {
        let (function, reads) = (registration.function?, self.reads_in(registration));
        let &(_, first) = reads.first()?;
        // After `context = server.request_context`, that variable can be the parameter.
        let is_only_binding =
            |target: &Node| target.is(Kind::Name) && target.is_local() && target.variable().count() == 1;
        let is_removable = first.statement().parent() == function && own_line_is_bare(first.statement());
        let variable = first.assigned_to().filter(is_only_binding).filter(|_| is_removable);
        let is_free = |name: &&str| {
            !function.named_within(name).any(|mention| matches!(mention.kind(), Kind::Name | Kind::Parameter))
        };
        let name = variable.map(Node::name).or_else(|| ["ctx", "request_context"].into_iter().find(is_free));
        let name = name.map_or_else(|| free_name(function, "request_context"), str::to_owned);
        for &(_, read) in reads {
            if read == first && variable.is_some() {
                patch.remove_statement(read.statement());
            } else {
                patch.replace(read, &name);
            }
        }
        let mut list = List::of(function);
        if !function.parameters().any(|parameter| matches!(parameter.passing(), Passing::Args | Passing::KeywordOnly)) {
            list.push("*");
        }
        let annotation = patch.code(function, facts.context_type);
        patch.add(list.push(format!("{name}: {annotation}")).edit());
        Some(name)
    }
}

/// Has the statement no comment that would go with it?
fn own_line_is_bare(statement: Node) -> bool {
    statement.file.source.line_at(statement.end()).end == statement.end()
}

/// Only if nothing but this registration ever calls the function.
fn can_take_parameter<'a>(model: &Model<'a>, function: Node<'a>, registration: &Registration<'a>) -> bool {
    let may_be_overridden = function.class().is_some_and(|class| model.subclasses(class).next().is_some());
    function.is(Kind::Function)
        && function.file.path() == registration.statement.file.path()
        && model.handlers_of(function).len() <= 1
        && model.references(function).into_iter().all(|reference| Some(reference) == registration.argument)
        && !may_be_overridden
        && !model.may_have_unseen_uses(function)
}

/// No caller changes, so this is right wherever the property is read.
pub fn keep_in_subclass<'a: 's, 's>(
    context: &Context<'a, '_>,
    servers: impl Iterator<Item = &'s Instance<'a>>,
) -> Option<Fix> {
    let mut bases = Vec::new();
    for &server in servers {
        let names = context.model.server_class_names(server);
        if server.of != Type::Server || names.is_empty() {
            return None;
        }
        bases.extend(names);
    }
    let templates = |at| {
        let fill = |template: &str| {
            let template = template.replace("$context", "@{mcp.server.ServerRequestContext}[@{typing.Any}]");
            template.replace("$request", &free_name(at, "_request"))
        };
        vec![fill(VARIABLE), fill(SUBCLASS)]
    };
    let mut patch = context.patch();
    patch.derive_server(bases, &Subclass { name: "ContextServer", adds_members: true, templates: &templates })?;
    Some(patch.safe())
}
