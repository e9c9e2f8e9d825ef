//! The shape to write in place of a question, in the user's own names.

use super::find::{Question, Receiver, Topic};
use super::spelling;
use crate::protocol::VERSION;
use crate::python::model::{Model, Value};
use crate::python::syntax::{Kind, Node, Role};

/// For a tool of the SDK's high-level server. `tool` is the one that leads to the question, if that is known.
pub fn with_resolver<'a>(question: &Question<'a>, tool: Option<Node<'a>>) -> Option<String> {
    let (function, call) = (question.method.node.function()?, question.method.node.call()?);
    let arguments: Vec<_> =
        call.children_as(Role::Argument).filter(|argument| argument.name() != "related_request_id").collect();
    let written = Vec::from_iter(arguments.iter().copied().map(one_line)).join(", ");
    let (returns, marker, answer) = match question.topic {
        Topic::Form => {
            let schema = one_line(call.argument("schema", 1)?);
            (format!("Elicit[{schema}]"), format!("Elicit({written})"), format!("ElicitationResult[{schema}]"))
        }
        Topic::Sampling => ("Sample".to_owned(), format!("Sample({written})"), "CreateMessageResult".to_owned()),
        Topic::Roots => ("ListRoots".to_owned(), "ListRoots()".to_owned(), "ListRootsResult".to_owned()),
        Topic::RawForm | Topic::Url | Topic::Other => return None,
    };
    let name = answer_name(call);
    let is_sent =
        |parameter: &Node| parameter.reads().any(|read| arguments.iter().any(|argument| argument.contains(read)));
    let needed = function.parameters().filter(is_sent).map(|parameter| spelling::parameter(parameter, false));
    let tool = tool.unwrap_or(function);
    let handed_on = if tool == function { String::new() } else { format!("  # pass it to {}", function.name()) };
    let others = if tool.parameters().next().is_some() { "..., " } else { "" };
    Some(format!(
        "ask in a resolver, which serves old and new clients and may run more than once, and keep all effects in the tool:
    async def ask_{name}({}) -> {returns}:
        return {marker}

    async def {}({others}{name}: Annotated[{answer}, Resolve(ask_{name})]): ...{handed_on}",
        Vec::from_iter(needed).join(", "),
        tool.name()
    ))
}

/// For any handler. `holder` is what has the answers: the context, or `params` in a low-level handler.
pub fn with_result<'a>(model: &Model<'a>, question: &Question<'a>, holder: &str) -> String {
    let call = question.method.node.parent();
    let given = |names: &[&str], position| {
        let argument = names.iter().find_map(|name| call.argument(name, position));
        argument.map_or_else(|| names[0].to_owned(), one_line)
    };
    // The SDK's functions take the session first.
    let first = usize::from(question.method.node == question.method.object);
    let message = given(&["message"], first);
    let request = match question.topic {
        Topic::Form | Topic::RawForm => {
            let keywords = ["schema", "requested_schema", "requestedSchema", "response_type"];
            let schema = keywords.iter().find_map(|name| call.argument(name, first + 1));
            let is_class = model.values_of(schema).iter().any(|value| matches!(value, Value::Class(_)));
            let schema = match schema.map(one_line) {
                Some(class) if is_class && question.receiver != Receiver::Fastmcp => {
                    format!("{class}.model_json_schema()")
                }
                Some(class) if is_class => format!("TypeAdapter({class}).json_schema()"),
                Some(schema) if question.topic == Topic::RawForm => schema,
                Some(other) => format!("...,  # the JSON schema of an object that holds {other}\n                "),
                None => "{\"type\": \"object\", \"properties\": {}}".to_owned(),
            };
            format!("ElicitRequest(params=ElicitRequestFormParams(message={message}, requested_schema={schema}))")
        }
        Topic::Url => url_request(&message, &given(&["url"], first + 1)),
        Topic::Sampling if question.receiver == Receiver::Fastmcp => {
            let content = format!("TextContent(type=\"text\", text={})", given(&["messages"], 0));
            sampling_request(
                &format!("[SamplingMessage(role=\"user\", content={content})]"),
                &given(&["max_tokens"], usize::MAX),
            )
        }
        Topic::Sampling => sampling_request(&given(&["messages"], 0), &given(&["max_tokens"], usize::MAX)),
        Topic::Roots => "ListRootsRequest()".to_owned(),
        Topic::Other => "...  # an elicitation, sampling or roots request; no other kind can be sent".to_owned(),
    };
    returning(call, answer_name(call), &request, holder)
}

/// For a `UrlElicitationRequiredError`.
pub fn for_url_error(error: Node) -> String {
    let given = |name| {
        let mut keywords = error.named_within(name).filter_map(|keyword| keyword.only(Kind::Keyword)?.value());
        keywords.next().map_or_else(|| name.to_owned(), one_line)
    };
    returning(error, "answer", &url_request(&given("message"), &given("url")), "ctx")
}

fn url_request(message: &str, url: &str) -> String {
    format!("ElicitRequest(params=ElicitRequestURLParams(message={message}, url={url}))")
}

fn sampling_request(messages: &str, max_tokens: &str) -> String {
    format!("CreateMessageRequest(params=CreateMessageRequestParams(messages={messages}, max_tokens={max_tokens}))")
}

fn returning(place: Node, name: &str, request: &str, holder: &str) -> String {
    let function = place.function().map(|function| format!(" from `{}`", function.name())).unwrap_or_default();
    format!(
        "return the question{function} to a {VERSION} client, and keep this code for older ones;
the call runs again with the answer, so do nothing that has an effect before asking:
    if ctx.session.protocol_version >= \"{VERSION}\":
        {name} = ({holder}.input_responses or {{}}).get(\"{name}\")
        if {name} is None:
            request = {request}
            return InputRequiredResult(input_requests={{\"{name}\": request}})"
    )
}

/// The variable that gets the answer.
fn answer_name(call: Node<'_>) -> &str {
    call.with_await().assigned_to().and_then(|target| target.only(Kind::Name)).map_or("answer", Node::name)
}

fn one_line(code: Node) -> String {
    let has_comment = code.text().contains('\n') && code.text().contains('#');
    let separator = if has_comment { "\n            " } else { " " };
    Vec::from_iter(code.text().lines().map(str::trim)).join(separator)
}
