//! `root-model`: `ServerResult`, `JSONRPCMessage` and their kin are plain unions, which wrap nothing.

use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Holder, Value};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// What is read from the inside of a wrapper, and seldom from any other `root`.
const INNER_FIELDS: [&str; 13] = [
    "completion",
    "content",
    "contents",
    "isError",
    "is_error",
    "messages",
    "method",
    "params",
    "prompts",
    "resourceTemplates",
    "resources",
    "structuredContent",
    "tools",
];

pub fn check(context: &Context) {
    let model = context.model;
    for (wrapper, adapter) in sdk::WRAPPERS {
        model
            .sdk_mentions(wrapper.name())
            .into_iter()
            .for_each(|mention| check_use(context, mention, wrapper.name(), adapter));
    }
    for union in
        model.sdk_mentions("ElicitationResult").into_iter().filter(|it| it.parent().callee_name() == "isinstance")
    {
        let members =
            ["Accepted", "Declined", "Cancelled"].map(|it| format!("{{mcp.server.elicitation.{it}Elicitation}}"));
        let mut patch = context.patch();
        let spelled = patch.spell(union, &members.join(" | "));
        patch.replace(union, spelled);
        let message = "`ElicitationResult` is a type alias in mcp 2, which `isinstance` refuses";
        let finding = Finding::error(Rule::RootModel, union.location(), message);
        context.report(finding.help("test for the three classes that it stands for").fix(patch.safe()));
    }
    for target in model.named("patch").filter_map(|it| it.call()?.positional(0)) {
        check_patched(context, target);
    }
    for access in model.named("root").filter_map(Access::of).filter(|&it| is_of_wrapper(context, it) && !is_tested(it))
    {
        let dot =
            access.node.file.text()[..access.name_location().range.start].rfind('.').unwrap_or(access.object.end());
        let fix = Fix::safe([access.node.file.source.at(dot..access.node.end()).delete()]);
        let message = "mcp 2 gives the message itself, which has no `root`";
        let finding = Finding::error(Rule::RootModel, access.name_location(), message).help("remove `.root`");
        context.report(finding.fix((!access.node.is_stored()).then_some(fix)));
    }
}

fn check_use<'a>(context: &Context<'a, '_>, mention: Node<'a>, wrapper: &str, adapter: &str) {
    let mut patch = context.patch();
    let finding =
        Finding::error(Rule::RootModel, mention.location(), format!("`{wrapper}` is a union in mcp 2, not a class"));
    let method = mention.attribute().and_then(|attribute| Some((attribute, adapter_method(attribute.name())?)));
    if let Some((attribute, method)) = method {
        let spelled = patch.import(mention, "mcp.types", adapter);
        patch.replace(attribute, format!("{spelled}.{method}"));
        context.report(finding.help(format!("use `{adapter}.{method}`")).fix(patch.safe()));
    } else if let Some(call) = mention.call() {
        let is_data =
            |it: Node<'a>| context.model.values(it).iter().any(|it| it.literal().is_some_and(|it| it.is(Kind::Dict)));
        match call.argument("root", 0) {
            Some(inner) if !is_data(inner) => unwrap(&mut patch, call, inner),
            given => {
                let validate = patch.import(mention, "mcp.types", adapter) + ".validate_python";
                let fields =
                    given.map_or_else(|| format!("dict{}", call.name_location().text()), |it| it.text().to_owned());
                patch.replace(call, format!("{validate}({fields})"));
            }
        }
        context.report(finding.help("pass the message itself").fix(patch.safe()));
    } else if mention.role() == Role::Callee || mention.parent().is(Kind::Class) {
        context.report(finding.help("name the class of the message itself"));
    }
}

fn adapter_method(of_class: &str) -> Option<&'static str> {
    match of_class {
        "model_validate" | "parse_obj" => Some("validate_python"),
        "model_validate_json" | "parse_raw" => Some("validate_json"),
        "model_json_schema" => Some("json_schema"),
        _ => None,
    }
}

/// `patch("mcp.types.JSONRPCMessage.model_validate_json")`, by whichever module's name for the class.
fn check_patched(context: &Context, target: Node) -> Option<()> {
    let (class, method) = target.string()?.rsplit_once('.')?;
    let (wrapper, adapter) = sdk::WRAPPERS.into_iter().find(|(it, _)| class.ends_with(&format!(".{it}")))?;
    let new = format!("mcp.types.{adapter}.{}", adapter_method(method)?);
    let finding =
        Finding::error(Rule::RootModel, target.location(), format!("`{wrapper}` is a union in mcp 2, not a class"));
    let is_of_sdk = sdk::is_sdk_path(class) || !context.model.sdk_mentions(wrapper.name()).is_empty();
    is_of_sdk.then(|| {
        context.report(finding.help(format!("patch `{new}`")).fix(Fix::safe([target.name_location().replace(new)])))
    })
}

fn unwrap(patch: &mut Patch, call: Node, inner: Node) {
    let (source, code) = (&call.file.source, inner.text());
    let [before, after] = [call.start()..inner.start(), inner.end()..call.end()].map(|range| source.at(range));
    let comments = [&before, &after]
        .into_iter()
        .flat_map(|it| it.text().lines())
        .filter_map(|it| it.find('#').map(|at| &it[at..]));
    let comments: String = comments.map(|comment| format!("{comment}\n{}", inner.indentation())).collect();
    let (from, to) = (format!("\n{}", inner.indentation()), format!("\n{}", call.indentation()));
    if !comments.is_empty() {
        patch.replace(call, format!("({from}{comments}{code}{to})"));
    } else if !inner.is_atom() {
        patch.replace(call, format!("({code})"));
    } else if from != to && code.contains('\n') && !code.contains("\"\"\"") && !code.contains("'''") {
        patch.replace(call, code.replace(&from, &to));
    } else {
        patch.add(before.delete());
        patch.add(after.delete());
    }
}

fn is_of_wrapper<'a>(context: &Context<'a, '_>, access: Access<'a>) -> bool {
    let model = context.model;
    let is_model_class = |class: Node<'a>| {
        class.descendants().flat_map(|it| model.paths(it)).any(|path| sdk::is_model(sdk::type_of(path)))
    };
    let is_used_as_message = |read: Node<'a>| {
        read.attribute().is_some_and(|it| INNER_FIELDS.contains(&it.name()))
            || read.parent().callee_name() == "isinstance" && read.next_sibling().is_some_and(is_model_class)
            || read.parent().is(Kind::Match)
                && read.parent().descendants().filter_map(|it| it.only(Kind::Pattern)?.callee()).any(is_model_class)
    };
    let with_copies = |root: Node<'a>| {
        root.assigned_to().and_then(|it| it.only(Kind::Name)).into_iter().flat_map(Node::reads).chain([root])
    };
    let fellows = access
        .node
        .owner()
        .named_within("root")
        .filter(|it| it.object().is_some_and(|it| it.text() == access.object.text()));
    // What a transport's stream gives is a `SessionMessage`.
    let is_in_envelope = |object: Node<'a>| {
        let written = model.sole_value(object).unwrap_or(object);
        written.is(Kind::Attribute) && written.name() == "message"
    };
    let is_model = |value: &Value| matches!(value, Value::Instance(it) if sdk::is_model(it.of));
    model.values(access.object).iter().any(is_model)
        || context.origin.is_migrating()
            && model.imports_sdk(access.node)
            && match model.holder(access.object, "root") {
                Holder::Unknown => {
                    is_in_envelope(access.object) || fellows.flat_map(with_copies).any(is_used_as_message)
                }
                Holder::Double => is_in_envelope(access.object),
                _ => false,
            }
}

/// `x.root if hasattr(x, "root") else x` suits both generations.
fn is_tested(access: Access) -> bool {
    let tests = access.node.local_ancestors().filter_map(|it| it.child(Role::Test).or(it.only(Kind::BooleanOperation)));
    tests.flat_map(Node::descendants).filter_map(Access::of).any(|it| it.is_by_string() && it.name == "root")
}
