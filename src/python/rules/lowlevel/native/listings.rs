//! The body of a handler that lists tools, prompts, resources or templates.

use super::facts::Facts;
use super::handler::Handler;
use crate::python::patch::chosen;
use crate::python::rules::lowlevel::schemas;
use crate::python::rules::lowlevel::shapes::Shape;
use crate::python::sdk::Type;
use crate::python::syntax::{Node, Passing};

const TYPE_SCHEMAS: &str = "
# One schema without a type makes the SDK refuse the whole list.
for tool in result.tools:
    tool.input_schema[\"type\"] = \"object\"";
const TYPE_OUTPUT_SCHEMAS: &str = "
    if tool.output_schema is not None:
        tool.output_schema[\"type\"] = \"object\"";
const PARSE_URIS: &str = "
for resource in result.resources:
    resource.uri = str(@{pydantic.AnyUrl}(resource.uri))";

pub fn body<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> String {
    let name = handler.registration.decorator.name;
    let field = name.trim_start_matches("list_");
    let request = request_parameter(facts, handler).map(|(parameter, request)| {
        let keyword =
            if parameter.passing() == Passing::KeywordOnly { format!("{}=", parameter.name()) } else { String::new() };
        format!("{keyword}@{{mcp.types.{request}}}(params=params)")
    });
    let call = handler.call(request.as_deref().as_slice());
    let adjustment = match field {
        "tools" if may_list_untyped_schemas(facts, handler) => {
            chosen(&[(true, TYPE_SCHEMAS), (facts.has_output_schemas, TYPE_OUTPUT_SCHEMAS)])
        }
        "resources" if facts.has_unparsed_uris => PARSE_URIS.to_owned(),
        _ => String::new(),
    };
    let (preparation, result) = if handler.shapes(facts) == [Shape::Result].into() {
        (String::new(), call)
    } else if may_return_result(facts, handler) {
        (
            format!("found: @{{typing.Any}} = {call}\n"),
            format!("found if isinstance(found, $result) else $result({field}=found)"),
        )
    } else if !handler.returns_models(facts) {
        (format!("found: @{{typing.Any}} = {call}\n"), format!("$result({field}=found)"))
    } else if is_annotated_as_list(handler) {
        (String::new(), format!("$result({field}={call})"))
    } else {
        (String::new(), format!("$result({field}=list({call}))"))
    };
    match adjustment.is_empty() {
        true => format!("{preparation}return {result}"),
        false => format!("{preparation}result = {result}{adjustment}\nreturn result"),
    }
}

/// Can the author's function be called with no arguments, and be known to give a list of the SDK's models?
pub fn is_plain<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> bool {
    let takes_nothing = request_parameter(facts, handler).is_none() && handler.context_keyword.is_none();
    takes_nothing && !may_return_result(facts, handler) && handler.returns_models(facts)
}

fn may_list_untyped_schemas<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> bool {
    let are_typed = |tools: Vec<Node<'a>>| tools.into_iter().all(|tool| schemas::is_typed_tool(facts.model, tool));
    facts.has_untyped_schemas && !handler.written_items().is_some_and(are_typed)
}

fn may_return_result<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> bool {
    let shapes = handler.shapes(facts);
    let can_get_result = || {
        facts.mentions("ClientSession")
            || handler.registration.decorator.result.is_some_and(|result| facts.mentions(result.name()))
    };
    shapes.contains(&Shape::Result) || shapes.contains(&Shape::Unknown) && can_get_result()
}

fn is_annotated_as_list(handler: &Handler) -> bool {
    let head = handler.registration.function.and_then(|function| function.annotation()?.object());
    head.is_none_or(|head| head.name().eq_ignore_ascii_case("list"))
}

/// 1.x passed the request to a parameter that has its type and no default.
fn request_parameter<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>) -> Option<(Node<'a>, Type<'a>)> {
    let requests = [Type::ListPromptsRequest, Type::ListResourcesRequest, Type::ListToolsRequest];
    let mut required = handler.registration.function?.parameters().filter(|parameter| parameter.value().is_none());
    required.find_map(|parameter| {
        let promised = facts.model.annotated(parameter.annotation()?);
        let types = promised.into_iter().flat_map(|value| facts.model.instances(value));
        Some((parameter, types.map(|instance| instance.of).find(|of| requests.contains(of))?))
    })
}
