//! The body of the handler that calls tools: it checks the arguments, makes a result, and reports any failure in one.

use super::facts::Facts;
use super::handler::Handler;
use super::helpers::Helpers;
use super::listings;
use crate::protocol::method;
use crate::python::patch::{chosen, free_name};
use crate::python::rules::lowlevel::shapes::Shape;
use crate::tree::layout::indented;

const FIND_LISTING: &str = r#"listing: @{typing.Any} = $server.get_request_handler("$method")
tools = (await listing.handler(ctx, None)).tools if listing else []
"#;
const CHECK_INPUT: &str = r#"schemas = {tool.name: tool.input_schema for tool in $tools}
@{jsonschema}.validate(arguments, schemas.get(params.name, {}))
"#;
const FIND_TOOL: &str = "tool = {tool.name: tool for tool in $tools}.get(params.name)\n";
const CHECK_INPUT_OF_TOOL: &str = "if tool:\n    $validate(\"Input\", arguments, tool.input_schema)\n";
const VALIDATE: &str = r#"def $validate(side: str, value: @{typing.Any}, schema: dict[str, @{typing.Any}]) -> None:
    try:
        @{jsonschema}.validate(value, schema)
    except @{jsonschema}.ValidationError as error:
        raise ValueError(f"{side} validation error: {error.message}") from error"#;

const RESULT: &str = "if isinstance(result, $result):\n    return result\n";
const NOT_ITERABLE: &str = r#"if not hasattr(result, "__iter__"):
    found = type(result).__name__
    raise TypeError(f"Unexpected return type from tool: {found}")
"#;
const PAIR: &str = "if isinstance(result, tuple) and len(result) == 2:
    return $result(content=list(result[0]), structured_content=result[1])
";
const DICT: &str = "if isinstance(result, dict):
    block = @{mcp.types.TextContent}(text=@{json}.dumps(result, indent=2))
    return $result(content=[block], structured_content=result)
";
const CHECKED_OUTPUT: &str = r#"if isinstance(result, dict):
    result = [@{mcp.types.TextContent}(text=@{json}.dumps(result, indent=2))], result
if isinstance(result, tuple) and len(result) == 2:
    content, structured = result
    if tool and tool.output_schema is not None:
        $validate("Output", structured, tool.output_schema)
    return $result(content=list(content), structured_content=structured)
if tool and tool.output_schema is not None:
    raise ValueError(
        "Output validation error: "
        "outputSchema defined but no structured output returned"
    )
"#;

const URL_ELICITATION: &str = "except @{mcp.shared.exceptions.UrlElicitationRequiredError}:\n    raise\n";
const INVALID_INPUT: &str = r#"except @{jsonschema}.ValidationError as error:
    text = f"Input validation error: {error.message}"
"#;
const FAILURE: &str = r#"except Exception as error:
    @{logging}.getLogger(__name__).$log  # if BLE001
    text = $text
return $result(content=[@{mcp.types.TextContent}(text=text)], is_error=True)"#;
const LOG_QUIETLY: &str = r#"debug("A tool failed", exc_info=True)"#;
const LOG_AS_ERROR: &str = r#"exception("A tool failed")"#;

/// The handler that lists this server's tools, if it is the only one and this one can see its function.
pub fn listing_beside<'h, 'a, 'r>(
    handler: &Handler<'a, 'r>,
    siblings: &'h [Handler<'a, 'r>],
) -> Option<&'h Handler<'a, 'r>> {
    let mut listings = siblings.iter().filter(|sibling| sibling.registration.decorator.name == "list_tools");
    let (listing, own) = (listings.next()?, handler.registration);
    let is_beside = listing.registration.is_in_block_of(own) && listing.registration.server.text() == own.server.text();
    (is_beside && listings.next().is_none()).then_some(listing)
}

pub fn body<'a>(
    helpers: &mut Helpers,
    facts: &Facts<'a, '_>,
    handler: &Handler<'a, '_>,
    listing: Option<&Handler<'a, '_>>,
) -> Option<String> {
    let registration = handler.registration;
    let checks_input = facts.validates_input(registration);
    let checks_output = facts.has_output_schemas && facts.lists_tools;
    // 1.x knew the tools of every page that a client had asked for.
    let is_paged = listing.and_then(|listing| listing.registration.function).is_some_and(|function| {
        ["nextCursor", "next_cursor"].iter().any(|name| function.named_within(name).next().is_some())
    });
    if is_paged && (checks_input || checks_output) {
        return None;
    }
    let (lookup, tools) = match listing {
        _ if !checks_input && !checks_output => (String::new(), ""),
        Some(listing) if listings::is_plain(facts, listing) => (String::new(), "await $listing()"),
        Some(listing) => (format!("tools = (await {}(ctx, None)).tools\n", listing.name), "tools"),
        None => (FIND_LISTING.replace("$method", method::TOOLS.method), "tools"),
    };
    // Where the author's code uses jsonschema too, its errors must not be taken for the arguments'.
    let has_helper = checks_output || checks_input && facts.mentions("jsonschema");
    let check = chosen(&[
        (checks_input && !has_helper, CHECK_INPUT),
        (has_helper, FIND_TOOL),
        (has_helper && checks_input, CHECK_INPUT_OF_TOOL),
    ]);
    let mut attempt = lookup + &check.replace("$tools", tools) + &result(facts, handler, checks_output);
    if has_helper {
        let name = free_name(registration.statement, "_validate");
        helpers.add(VALIDATE.replace("$validate", &name));
        attempt = attempt.replace("$validate", &name);
    }
    let log =
        if facts.model.style_at(registration.statement).lints.wants_error_logs { LOG_AS_ERROR } else { LOG_QUIETLY };
    let clauses = chosen(&[
        (facts.mentions("UrlElicitationRequiredError"), URL_ELICITATION),
        (checks_input && !has_helper, INVALID_INPUT),
        (true, &FAILURE.replace("$log", log).replace("$text", &facts.error_text(helpers, registration))),
    ]);
    Some(format!("arguments = params.arguments or {{}}\ntry:\n{}{clauses}", indented(&attempt, "    ")))
}

/// The call of the author's function, and what makes a result of each shape that it may return.
fn result<'a>(facts: &Facts<'a, '_>, handler: &Handler<'a, '_>, checks_output: bool) -> String {
    let call = handler.call(&["params.name", "arguments"]);
    let mut shapes = handler.shapes(facts);
    if shapes == [Shape::Result].into() {
        return format!("return {call}");
    }
    // An annotation may leave out what some tool returns.
    if facts.mentions("CallToolResult") && handler.written_items().is_none() {
        shapes.insert(Shape::Result);
    }
    if shapes == [Shape::Items].into() && handler.returns_models(facts) && !checks_output {
        return format!("result = {call}\nreturn $result(content=list(result))");
    }
    let may_be = |shape| shapes.contains(&shape) || shapes.contains(&Shape::Unknown);
    let conversions = chosen(&[
        (shapes.contains(&Shape::Result) || may_be(Shape::Result) && facts.mentions("ClientSession"), RESULT),
        (may_be(Shape::None), NOT_ITERABLE),
        (checks_output, CHECKED_OUTPUT),
        (!checks_output && may_be(Shape::Pair), PAIR),
        (!checks_output && may_be(Shape::Dict), DICT),
    ]);
    format!("result: @{{typing.Any}} = {call}\n{conversions}return $result(content=list(result))")
}
