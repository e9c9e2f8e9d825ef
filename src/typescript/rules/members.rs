//! `ts-changed-member` and `ts-old-library`: what the project does with the SDK's objects, and who else gets them.

use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::libraries::LIBRARIES;
use crate::typescript::model::{Model, Sdk, Value};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const OBJECTS: [Sdk; 3] = [Sdk::McpServer, Sdk::Server, Sdk::Client];
/// Private fields that v2 still has, and uses as 1.x did.
const KEPT_FIELDS: [&str; 4] = ["_instructions", "_serverInfo", "_capabilities", "_transport"];

pub fn check<'a>(model: &Model<'a>, findings: &mut Vec<Finding>) {
    findings.extend(model.method_calls(Sdk::Client, "callTool").filter_map(|call| result_schema(model, call)));
    for member in OBJECTS.into_iter().flat_map(|kind| model.members_of(kind, "experimental")) {
        let finding = Finding::error(Rule::TsChangedMember, member.location(), "v2 has no `experimental`");
        findings.push(
            finding.help("tasks are now an extension with another API, in `@modelcontextprotocol/server/ext/tasks`"),
        );
    }
    if !model.is_moving {
        return;
    }
    let constructions = ["McpServer", "Server", "Client"].into_iter().flat_map(|class| model.sdk_calls(class));
    findings.extend(constructions.filter_map(|call| misplaced_capabilities(model, call)));
    for call in model.members("finishAuth").filter_map(Node::called) {
        if call.argument(0).is_some_and(|code| code.callee_name() != "URLSearchParams" && code.name() != "searchParams")
        {
            let message = "v2 checks the `iss` of an authorisation response, and a bare code does not carry it";
            let finding = Finding::undecided(Rule::TsChangedMember, call.location(), message);
            findings.push(finding.help("pass the `searchParams` of the callback's URL"));
        }
    }
    for call in model.sdk_calls("createMcpExpressApp") {
        if call.argument(0).is_none_or(|options| options.property("allowedOrigins").is_none()) {
            let message = "on loopback, v2 also refuses a request whose `Origin` is another site";
            let finding = Finding::warning(Rule::TsChangedMember, call.location(), message);
            findings.push(finding.help("if web pages call this server, list their host names in `allowedOrigins`"));
        }
    }
    for node in model.files().flat_map(|file| file.root().descendants()) {
        if node.is_member() {
            findings.extend(private_field(model, node));
        } else if !model.is_test(node.file) {
            findings.extend(handed_to_library(model, node));
        }
    }
}

fn is_sdk_object<'a>(model: &Model<'a>, expression: Node<'a>) -> bool {
    OBJECTS.iter().any(|&kind| model.is(expression, kind))
}

/// Beside the name, where the SDK never read them. Early releases of 1.x let them compile there.
fn misplaced_capabilities<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let property = call.argument(0)?.property("capabilities").filter(|_| call.file.is_typescript)?;
    let mut patch = Patch::new(model);
    patch.remove_item(property);
    let message = "`capabilities` has no effect in the first argument, and does not compile there on v2";
    let finding = Finding::warning(Rule::TsChangedMember, property.key()?.location(), message);
    Some(finding.help("remove it, or move it to the second").fix((!property.has_comment()).then(|| patch.safe())))
}

fn result_schema<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let second = call.argument(1)?;
    let is_schema = model.sdk_name(second).is_some() || model.values(second).contains(&Value::Schema);
    if call.argument(2).is_none() && !is_schema {
        return None;
    }
    let mut patch = Patch::new(model);
    patch.remove_item(second);
    let message = "in v2, the second argument of `callTool` is its options, and not a schema";
    let finding = Finding::error(Rule::TsChangedMember, second.location(), message);
    let is_own_schema = model.values(second).contains(&Value::Schema);
    Some(if is_own_schema {
        finding.help("remove it, and parse the result with it")
    } else {
        finding.fix(patch.safe())
    })
}

fn private_field<'a>(model: &Model<'a>, member: Node<'a>) -> Option<Finding> {
    let name = member.name();
    let object = member.object().filter(|_| name.starts_with('_') && !KEPT_FIELDS.contains(&name))?;
    let is_subclass = model.values(object).iter().any(|value| matches!(value, Value::Instance(_)));
    let is_counted = member.passed_to().is_some_and(|call| call.calls_global("Object", "keys"));
    if !is_sdk_object(model, object)
        || is_counted
        || (is_subclass && !name.starts_with("_registered") && !name.ends_with("Handlers"))
    {
        return None;
    }
    let help = "in v2 a tool runs through its `executor`, so assigning its `handler` does nothing, and `inputSchema` holds\n\
        whatever was registered; keep what `registerTool` returns, and call its `update`";
    let message = format!("`{name}` is private to the SDK, and may work differently in v2");
    Some(Finding::undecided(Rule::TsChangedMember, member.key()?.location(), message).help(help))
}

/// A library that registers on the server, or serves it, was written for 1.x if the project was.
fn handed_to_library<'a>(model: &Model<'a>, node: Node<'a>) -> Option<Finding> {
    let (user, given) = match node.kind() {
        Kind::CallExpression | Kind::NewExpression => {
            let properties =
                node.arguments().filter(|argument| argument.is(Kind::ObjectExpression)).flat_map(Node::children);
            (node.callee()?, Vec::from_iter(node.arguments().chain(properties.filter_map(Node::value))))
        }
        Kind::Class => {
            (node.superclass()?, Vec::from_iter(node.child(Kind::ClassBody)?.property("server").and_then(Node::value)))
        }
        _ => return None,
    };
    let is_library = |module: &&str| {
        !sdk::is_sdk(module) && !module.starts_with('.') && !LIBRARIES.take_any_object.has(sdk::package_of(module))
    };
    let library = model
        .values(user)
        .iter()
        .filter(|value| !value.is_zod())
        .filter_map(|value| value.package())
        .find(is_library)?;
    let library = sdk::package_of(library);
    let is_factory = |value: Node<'a>| {
        model.functions(value).any(|function| model.results(function).iter().any(|result| result.is_server()))
    };
    let is_about_mcp = library.contains("mcp") || library.starts_with(sdk::SCOPE) || library == "agents";
    let object = given.into_iter().find(|&value| is_sdk_object(model, value) || (is_about_mcp && is_factory(value)))?;
    let message = format!("`{library}` is given an object of the SDK, and one made for 1.x fails on that of v2");
    let help =
        format!("move to a release of `{library}` that supports v2, and then ignore this finding with a comment");
    Some(Finding::error(Rule::TsOldLibrary, object.location(), message).help(help))
}
