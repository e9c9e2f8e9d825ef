//! Writes one `on_*` function, and the line that registers it.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::helpers::Helpers;
use super::registration::Registration;
use super::{call_tool, listings, read_resource};
use crate::protocol;
use crate::python::patch::Patch;
use crate::python::rules::exceptions::{Raise, mcp_error};
use crate::python::rules::lowlevel::shapes::{self, Shape, Shapes};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::tree::layout::indented;

/// The variables of the new functions. One gets another name if it would hide the author's function or server.
const VARIABLES: [&str; 20] = [
    "arguments",
    "block",
    "completion",
    "content",
    "contents",
    "ctx",
    "error",
    "found",
    "item",
    "listing",
    "meta",
    "params",
    "resource",
    "result",
    "schemas",
    "structured",
    "text",
    "tool",
    "tools",
    "uri",
];

const COMPLETION: &str = "\
completion = $call
if completion is None:
    completion = @{mcp.types.Completion}(values=[])
if completion.values[100:] and ctx.protocol_version >= \"$version\":
    completion = @{mcp.types.Completion}(
        values=completion.values[:100],  # such a client refuses more
        total=completion.total or len(completion.values),
        has_more=True,
    )
return $result(completion=completion)";

pub struct Handler<'a, 'r> {
    pub registration: &'r Registration<'a>,
    /// Of the new function.
    pub name: String,
    /// The expression for the author's function.
    pub callee: String,
    /// The parameter by which the author's function now takes the request's context, if it does.
    pub context_keyword: Option<String>,
}

impl<'a> Handler<'a, '_> {
    /// `siblings` are the handlers of the same server in this file.
    pub fn definition(
        &self,
        patch: &mut Patch<'a, '_>,
        helpers: &mut Helpers,
        facts: &Facts<'a, '_>,
        siblings: &[Self],
    ) -> Option<String> {
        let decorator = self.registration.decorator;
        let listing = call_tool::listing_beside(self, siblings);
        let body = match decorator.name {
            "call_tool" => call_tool::body(helpers, facts, self, listing)?,
            _ => self.with_own_errors(helpers, facts, self.plain_body(facts)),
        };
        let params = format!(
            "@{{mcp.types.{}}}{}",
            decorator.params,
            if decorator.name.starts_with("list_") { " | None" } else { "" }
        );
        let result = decorator.result.map_or("None".to_owned(), |result| format!("@{{mcp.types.{result}}}"));
        let [ctx_name, params_name] = ["ctx", "params"].map(|name| {
            let is_unused = !body.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
            let needs_mark = is_unused && facts.model.is_linted_by(self.registration.statement, "ARG001");
            if needs_mark { format!("_{name}") } else { name.to_owned() }
        });
        let head = format!(
            "async def $name({ctx_name}: {}, {params_name}: {params}) -> $result:\n    \"\"\"Answer `{}`.\"\"\"  # if D103",
            facts.context_type, decorator.method
        );
        let mut template = format!("{head}\n{}", indented(&body, "    ").trim_end()).replace("$result", &result);
        let names = [("$name", &*self.name), ("$function", &self.callee), ("$server", self.registration.server.text())];
        let names = names.into_iter().chain(listing.map(|listing| ("$listing", &*listing.callee)));
        for (_, name) in names.clone().filter(|(placeholder, _)| template.contains(placeholder)).collect::<Vec<_>>() {
            template = without_variable(&template, name.split('.').next().unwrap_or(name));
        }
        // A loop's variable must not look as if it replaced a parameter of the function around the handler.
        for parameter in self.registration.statement.function().into_iter().flat_map(Node::parameters) {
            if template.contains(&format!("for {} in", parameter.name())) {
                template = without_variable(&template, parameter.name());
            }
        }
        let code = patch.code(self.registration.statement, &template);
        Some(names.fold(code, |code, (placeholder, name)| code.replace(placeholder, name)))
    }

    pub fn registering_line(&self, patch: &mut Patch<'a, '_>) -> String {
        let Registration { decorator, statement, server, .. } = self.registration;
        let kind = if decorator.result.is_some() { "request" } else { "notification" };
        let arguments =
            patch.code(*statement, &format!("\"{}\", @{{mcp.types.{}}}", decorator.method, decorator.params));
        let comment = self.registration.comment().map(|comment| format!("{comment}\n")).unwrap_or_default();
        format!("{comment}{}.add_{kind}_handler({arguments}, {})", server.text(), self.name)
    }

    /// The awaited call of the author's function.
    pub fn call(&self, arguments: &[&str]) -> String {
        let context = self.context_keyword.as_ref().map(|keyword| format!("{keyword}=ctx"));
        let arguments: Vec<_> = arguments.iter().copied().chain(context.as_deref()).collect();
        format!("await $function({})", arguments.join(", "))
    }

    pub fn shapes(&self, facts: &Facts<'a, '_>) -> Shapes {
        let function = self.registration.plain_function();
        function.map_or([Shape::Unknown].into(), |function| shapes::returned_by(facts.model, function))
    }

    /// What is in the lists that the author's function returns, if it writes them all out.
    pub fn written_items(&self) -> Option<Vec<Node<'a>>> {
        shapes::written_items(self.registration.plain_function()?)
    }

    /// Would a type checker accept the author's result as a list of the SDK's models?
    pub fn returns_models(&self, facts: &Facts<'a, '_>) -> bool {
        self.registration.function.is_none_or(|function| shapes::is_typed_as_models(facts.model, function))
    }

    /// The lines that make a value ready for a parameter, and the argument. 1.x passed the value whatever the
    /// parameter's annotation said, so one that has none of the `accepted` words gets it as `Any`.
    pub fn argument(&self, position: usize, variable: &str, value: &str, accepted: &[&str]) -> (String, String) {
        let parameter = self
            .registration
            .function
            .and_then(|function| function.parameters().nth(position + usize::from(function.takes_self())));
        let is_accepted =
            |annotation: Node| accepted.iter().chain(&["Any"]).any(|word| is_named_at_top(annotation, word));
        match parameter.and_then(Node::annotation).is_none_or(is_accepted) {
            true => (String::new(), value.to_owned()),
            false => (format!("{variable}: @{{typing.Any}} = {value}\n"), variable.to_owned()),
        }
    }

    pub fn uri_argument(&self) -> (String, String) {
        self.argument(0, "uri", "@{pydantic.AnyUrl}(params.uri)", &["AnyUrl"])
    }

    fn plain_body(&self, facts: &Facts<'a, '_>) -> String {
        match self.registration.decorator.name {
            "read_resource" => read_resource::body(facts, self),
            "get_prompt" => {
                let (preparation, arguments) = self.argument(1, "arguments", "params.arguments", &["None", "Optional"]);
                let call = self.call(&["params.name", &arguments]);
                match self.shapes(facts) == [Shape::Result].into() {
                    true => format!("{preparation}return {call}"),
                    false => format!("{preparation}return $result.model_validate({call})"),
                }
            }
            "completion" => {
                let call = self.call(&["params.ref", "params.argument", "params.context"]);
                COMPLETION.replace("$call", &call).replace("$version", protocol::VERSION)
            }
            "subscribe_resource" | "unsubscribe_resource" => {
                let (preparation, uri) = self.uri_argument();
                format!("{preparation}{}\nreturn $result()", self.call(&[&uri]))
            }
            "set_logging_level" => format!("{}\nreturn $result()", self.call(&["params.level"])),
            "progress_notification" => {
                self.call(&["params.progress_token", "params.progress", "params.total", "params.message"])
            }
            _ => listings::body(facts, self),
        }
    }

    /// 2.x answers "Internal server error" to any exception but an `MCPError`. Passes on what the project raises.
    fn with_own_errors(&self, helpers: &mut Helpers, facts: &Facts<'a, '_>, body: String) -> String {
        let Registration { decorator, statement, function, .. } = *self.registration;
        let mut raises = function.map(|function| facts.escapes.raises_from(&[function]));
        if let Some(raises) = &mut raises {
            // An abstract method's `NotImplementedError` is no message to a client.
            raises.retain(|raise| !raise.is_any(&["MCPError", "NotImplementedError"]));
        }
        if decorator.result.is_none() || raises.as_ref().is_some_and(Vec::is_empty) {
            return body;
        }
        let error = mcp_error(statement);
        let builtin: Option<BTreeSet<_>> =
            raises.and_then(|raises| raises.iter().map(|raise| builtin_class(facts, raise)).collect());
        let clauses = match builtin.map(Vec::from_iter).as_deref() {
            Some([only]) if *only != "Exception" => format!("except {only}"),
            Some(several) if !several.contains(&"Exception") => format!("except ({})", several.join(", ")),
            _ => format!("except {error}:\n    raise\nexcept Exception"),
        };
        let code = if decorator.params == Type::PaginatedRequestParams { "INTERNAL_ERROR" } else { "INVALID_PARAMS" };
        let text = facts.error_text(helpers, self.registration);
        let answer = format!("raise {error}(@{{mcp.types.{code}}}, {text}) from error");
        // A last line that cannot fail stands outside the `try`.
        let (attempt, end) =
            body.strip_suffix("\nreturn result").map_or((&*body, ""), |attempt| (attempt, "\nreturn result"));
        format!("try:\n{}{clauses} as error:\n    {answer}{end}", indented(attempt, "    "))
    }
}

fn builtin_class<'a>(facts: &Facts<'a, '_>, raise: &Raise<'a>) -> Option<&'a str> {
    let class = raise.statement.only(Kind::Raise)?.value()?.callee()?;
    facts.model.paths(class).next()?.strip_prefix("builtins.")
}

/// Is this word the annotation's type, or one member of its union?
fn is_named_at_top(annotation: Node, word: &str) -> bool {
    match annotation.kind() {
        Kind::Binary | Kind::String => annotation.children().any(|member| is_named_at_top(member, word)),
        Kind::Subscript => annotation.object().is_some_and(|head| head.name() == word),
        _ => annotation.name() == word || annotation.text() == word,
    }
}

/// The template, with an underscore after each use of its variable of this name, if it has one.
fn without_variable(template: &str, name: &str) -> String {
    if !VARIABLES.contains(&name) {
        return template.to_owned();
    }
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut renamed = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once(name) {
        renamed.extend([before, name]);
        let is_member = before.ends_with(|letter| is_in_word(letter) || ".$\"".contains(letter));
        let is_keyword = after.starts_with(|letter| is_in_word(letter) || letter == '=');
        let is_in_string = renamed.lines().next_back().is_some_and(|line| line.matches('"').count() % 2 == 1)
            && !before.ends_with(['{', '(']);
        if !is_member && !is_keyword && !is_in_string {
            renamed.push('_');
        }
        rest = after;
    }
    renamed + rest
}
