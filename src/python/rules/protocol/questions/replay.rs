//! Leaves a question where it is, for code that no resolver can stand in for: a method, a loop, a helper with several
//! questions or with tests of its own. The call ends at the question, and runs again from its start with the answer.

use super::find::{Question, Receiver, Topic};
use super::plan::Askers;
use super::{Obstacle, REPLICA_NOTE, home, paths, refuse};
use crate::finding::{Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

pub const ASKER: &str = "ask_client";
pub const DECORATOR: &str = "may_ask_client";

const VARIABLES: &str = r#"_Form = @{typing.TypeVar}("_Form", bound=@{pydantic.BaseModel})  # unless UP047
_Handler = @{typing.TypeVar}("_Handler", bound=@{collections.abc.Callable}[..., @{collections.abc.Awaitable}[@{typing.Any}]])  # unless UP047
_questions: @{contextvars.ContextVar}[list[str]] = @{contextvars.ContextVar}("_questions")"#;

const EXCEPTION: &str = r#"class _AnswerNeeded(BaseException):
    """Ends a call at a question. `except Exception` lets it pass.""""#;

const DECORATOR_CODE: &str = r#"def may_ask_client(handler: _Handler) -> _Handler:  # unless UP047
def may_ask_client[Handler: @{collections.abc.Callable}[..., @{collections.abc.Awaitable}[@{typing.Any}]]](handler: Handler) -> Handler:  # if UP047
    """Return an unanswered question, so that the client calls again."""

    @@{functools.wraps}(handler)
    async def call(*args: @{typing.Any}, **kwargs: @{typing.Any}) -> @{typing.Any}:
        if _questions.get(None) is not None:
            return await handler(*args, **kwargs)
        token = _questions.set([])
        try:
            return await handler(*args, **kwargs)
        except _AnswerNeeded as needed:
            return needed.args[0]
        finally:
            _questions.reset(token)

    return @{typing.cast}(_Handler, call)  # unless UP047
    return @{typing.cast}(Handler, call)  # if UP047"#;

const ASKER_CODE: &str = r#"async def ask_client(ctx: @{mcp.server.mcpserver.Context}, message: str, schema: type[_Form]) -> @{mcp.server.mcpserver.ElicitationResult}[_Form]:  # unless UP047
async def ask_client[Form: @{pydantic.BaseModel}](ctx: @{mcp.server.mcpserver.Context}, message: str, schema: type[Form]) -> @{mcp.server.mcpserver.ElicitationResult}[Form]:  # if UP047
    """Do `ctx.elicit` for every client. The code before it may run again."""
    is_modern = PROTOCOL_OF_CONTEXT in @{mcp.types.version.MODERN_PROTOCOL_VERSIONS}
    if not (is_modern and ctx.client_capabilities and ctx.client_capabilities.elicitation):
        return await ctx.elicit(ARGUMENTS)
    answers = @{json}.loads(ctx.request_state or "{}")
    for key, response in (ctx.input_responses or {}).items():
        answers[key] = response.model_dump(mode="json")
    _questions.get().append(message)
    key = f"{len(_questions.get())}. {message}"
    if key not in answers:
        form = @{mcp.server.elicitation.render_elicitation_schema}(schema)
        params = @{mcp.types.ElicitRequestFormParams}(message=message, requested_schema=form)
        raise _AnswerNeeded(@{mcp.types.InputRequiredResult}(input_requests={key: @{mcp.types.ElicitRequest}(params=params)}, request_state=@{json}.dumps(answers)))
    if answers[key]["action"] == "accept":
        return @{mcp.server.mcpserver.AcceptedElicitation}(data=schema.model_validate(answers[key]["content"]))
    if answers[key]["action"] == "decline":
        return @{mcp.server.mcpserver.DeclinedElicitation}()
    return @{mcp.server.mcpserver.CancelledElicitation}()"#;

/// The other names that the definitions bind.
pub const PRIVATE_NAMES: [&str; 4] = ["_AnswerNeeded", "_Form", "_Handler", "_questions"];

pub fn applies_to(question: &Question) -> bool {
    question.topic == Topic::Form && question.receiver == Receiver::Sdk
}

pub fn fix<'a>(
    context: &Context<'a, '_>,
    askers: &Askers<'a>,
    all: &[Question<'a>],
    question: &Question<'a>,
) -> Result<Fix, Obstacle<'a>> {
    let (model, mut patch, method) = (context.model, context.patch(), question.method);
    let handlers = paths::repeatable_handlers(model, askers, method.node)?;
    let call = method.node.parent();
    refuse(method.is_by_string().then_some(call), "write this as `ctx.elicit(...)`, then run `--fix` again")?;

    let users: Vec<_> = handlers.iter().copied().chain([call]).collect();
    let home = home::choose(model, all, &users)
        .ok_or(Obstacle::new(call, "no module that asks can be imported by all that need it"))?;
    if !home.root().bindings(ASKER).any(is_asker) {
        define(&mut patch, home.root(), all)
            .ok_or(Obstacle::new(call, "the functions that this needs have no place in the file"))?;
    }
    let asker = home::import(&mut patch, call, home, ASKER);
    patch.replace(method.node, asker);
    patch.add(List::of(call).insert(0, method.object.text()).edit());
    for handler in handlers.into_iter().filter(|handler| !handler.decorators().any(is_decorator)) {
        let decorator = home::import(&mut patch, handler, home, DECORATOR);
        decorate(&mut patch, handler, &decorator);
    }
    // Code for 2.x may serve only old clients on purpose.
    let fix = patch.fix(if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe });
    Ok(if model.serves_http() { fix.note(REPLICA_NOTE.as_str()) } else { fix })
}

/// Every question's fix makes the same edit here, so that it is applied once.
fn define<'a>(patch: &mut Patch<'a, '_>, module: Node<'a>, all: &[Question<'a>]) -> Option<()> {
    let model = patch.model;
    let has_coroutine =
        |statement: &Node| statement.descendants().any(|part| part.is(Kind::Function) && part.is_async());
    let place = module.body().find(has_coroutine)?;
    // A test's stand-in for the context may have only `elicit`, and may expect its arguments as they were passed.
    let is_imitated = model.named("elicit").any(|mention| model.is_test(mention));
    let protocol = if is_imitated { r#"getattr(ctx, "protocol_version", None)"# } else { "ctx.protocol_version" };
    let first_call =
        all.iter().filter(|question| applies_to(question)).find_map(|question| question.method.node.call())?;
    let passed = |name| if first_call.keyword(name).is_some() { format!("{name}={name}") } else { name.to_owned() };
    let asker = ASKER_CODE
        .replace("PROTOCOL_OF_CONTEXT", protocol)
        .replace("ARGUMENTS", &["message", "schema"].map(passed).join(", "));
    let paragraphs = [VARIABLES, EXCEPTION, DECORATOR_CODE, &asker].map(|template| patch.code(place, template));
    patch.define_before(place, &paragraphs)
}

/// Goes outside the project's own decorators, so that none of them takes a question for a result.
fn decorate<'a>(patch: &mut Patch<'a, '_>, handler: Node<'a>, decorator: &str) {
    let (model, source) = (patch.model, &handler.file.source);
    let last_outer = handler.decorators().filter(|&other| stays_outside(model, other)).last();
    let below = handler.decorators().find(|other| last_outer.is_none_or(|outer| outer.end() <= other.start()));
    let line_start = source.line_at(below.map_or(handler.header_start(), Node::start)).start;
    patch.add(source.at(line_start..line_start).replace(format!("{}@{decorator}\n", handler.indentation())));
}

/// Is this a decorator that registers a function or binds it, and runs nothing around its calls?
pub fn stays_outside<'a>(model: &Model<'a>, decorator: Node<'a>) -> bool {
    let registers = model.handlers_of(decorator.parent()).iter().any(|handler| handler.site == decorator);
    registers || model.paths(decorator).any(|path| ["builtins.classmethod", "builtins.staticmethod"].contains(&path))
}

/// Is this the function that an earlier fix wrote?
pub fn is_asker(function: Node) -> bool {
    function.name() == ASKER && function.named_within("input_responses").next().is_some()
}

pub fn is_decorator(decorator: Node) -> bool {
    decorator.name() == DECORATOR
}
