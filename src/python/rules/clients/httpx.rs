//! `httpx-object`: the SDK's HTTP library is `httpx2`, whose classes are not those of `httpx`.

use super::{calls, options};
use crate::finding::{Finding, Safety};
use crate::python::model::{Model, Value};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub const OBJECTS: [&str; 2] = ["auth", "http_client"];
/// Only the SDK has this keyword, so whatever goes by its name ends up there.
const FACTORY: &str = "httpx_client_factory";
pub const SENDING: [&str; 9] = ["delete", "get", "head", "patch", "post", "put", "request", "send", "stream"];

pub fn check(context: &Context) {
    let model = context.model;
    if !model.files.iter().any(|file| file.text().contains("httpx")) {
        return;
    }
    let transports = calls::http_transports(model);
    let mut given = if transports.is_empty() { Vec::new() } else { options::anywhere(model, FACTORY) };
    given.extend(transports.iter().flat_map(|&call| calls::given(model, call, &OBJECTS)));
    let sdk_clients = model.sdk_mentions("create_mcp_http_client").into_iter().filter_map(Node::call);
    given.extend(sdk_clients.filter(|&call| !transports.iter().any(|transport| transport.contains(call))));
    given.extend(model.named("auth").filter(|&keyword| gives_provider_to_httpx(model, keyword)).map(Node::parent));
    given.into_iter().for_each(|given| check_given(context, given));
    if !transports.is_empty() {
        check_loggers(context);
    }
}

/// `httpx.AsyncClient(auth=provider)`, with one of the SDK's OAuth providers.
fn gives_provider_to_httpx<'a>(model: &Model<'a>, keyword: Node<'a>) -> bool {
    let is_provider =
        |of: Type| of.external_path().is_none() && of.name().contains("OAuth") && of.name().ends_with("Provider");
    keyword.is(Kind::Keyword)
        && keyword.parent().callee().is_some_and(|callee| is_httpx(model, callee))
        && model.types(keyword).iter().any(|auth| is_provider(auth.of))
}

/// Is this a name of `httpx` itself, as in `httpx.Timeout` or an imported `Timeout`?
pub fn is_httpx<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    httpx_name(model, node).is_some()
}

pub fn httpx_name<'a>(model: &Model<'a>, node: Node<'a>) -> Option<&'a str> {
    let is_read = matches!(node.kind(), Kind::Name | Kind::Attribute) && !node.is_stored();
    let name = is_read.then(|| model.paths(node).find_map(|path| path.strip_prefix("httpx.")))?;
    name.filter(|name| !name.contains('.'))
}

pub fn to_httpx2<'a>(patch: &mut Patch<'a, '_>, node: Node<'a>) -> String {
    format!("{}.{}", import_httpx2(patch, node), httpx_name(patch.model, node).unwrap_or_default())
}

/// `httpx2` comes with the SDK. Where that is optional, and so imported late or in a `try`, `httpx2` is too.
pub fn import_httpx2<'a>(patch: &mut Patch<'a, '_>, at: Node<'a>) -> String {
    let model = patch.model;
    let of_sdk =
        at.file.all(Kind::Alias).filter(|&alias| model.import_path(alias).is_some_and(|path| sdk::is_sdk_path(&path)));
    let imports: Vec<_> = of_sdk.map(Node::parent).filter(|import| !import.is_type_checking_only()).collect();
    let is_optional = imports.iter().all(|import| !import.parent().is(Kind::Module));
    let has_run = |import: &&Node<'a>| import.start() <= at.start() && import.owner().contains(at);
    let nearest = imports.iter().rfind(has_run).filter(|_| is_optional && at.scope_of("httpx2").is_none());
    let first_of_block = nearest.and_then(|nearest| imports.iter().find(|import| import.parent() == nearest.parent()));
    match first_of_block.and_then(|&import| patch.insert_before(import, "import httpx2")) {
        Some(()) => "httpx2".to_owned(),
        None => patch.import_module(at, "httpx2"),
    }
}

/// The calls, classes and functions that go to make an object, and everything of `httpx` that those are given.
fn makers<'a>(model: &Model<'a>, given: Node<'a>) -> Vec<Node<'a>> {
    let (mut makers, mut pending) = (Vec::new(), vec![given]);
    while let Some(expression) = pending.pop() {
        for &value in model.values(expression) {
            let factory = value.function().filter(|_| expression == given);
            for maker in makers_of_value(model, value).into_iter().chain(factory) {
                if !makers.contains(&maker) {
                    makers.push(maker);
                    let parts = maker.descendants().filter(|part| part.kind().is_expression());
                    pending.extend(parts.filter(|part| part.role() != Role::Callee));
                }
            }
        }
    }
    makers
}

fn makers_of_value<'a>(model: &Model<'a>, value: Value<'a>) -> Vec<Node<'a>> {
    let is_of_httpx = model.instances(value).iter().any(|instance| instance.of.name().starts_with("httpx"));
    match value {
        Value::Object { class, .. } if is_of_httpx => model.own_lineage(class).collect(),
        Value::Instance(instance) if is_of_httpx || instance.of == Type::CreateMcpHttpClient => {
            Vec::from_iter(instance.origin)
        }
        Value::Literal(options) if options.is(Kind::Dict) => {
            let stored = model.aliases_of(options).into_iter().filter_map(|alias| alias.parent().assigned());
            stored.chain([options]).collect()
        }
        _ => Vec::new(),
    }
}

/// The annotations of the variables, parameters and results through which the parts of an object go.
fn annotations<'a>(model: &Model<'a>, parts: &[Node<'a>]) -> Vec<Node<'a>> {
    let of_result = |part: &Node<'a>| match part.parent().kind() {
        Kind::Return => part.owner().annotation(),
        _ => part.parent().only(Kind::Assign)?.annotation(),
    };
    let reads = parts
        .iter()
        .flat_map(|part| part.descendants())
        .filter(|part| matches!(part.kind(), Kind::Name | Kind::Attribute));
    let bindings = reads.flat_map(|read| model.definitions(read));
    let declared = bindings.filter_map(|binding| binding.only(Kind::Parameter).or(binding.assignment())?.annotation());
    parts.iter().filter_map(of_result).chain(declared).collect()
}

fn check_given<'a>(context: &Context<'a, '_>, given: Node<'a>) {
    let (model, mut patch) = (context.model, context.patch());
    let mut parts = makers(model, given);
    parts.push(given);
    let places = parts.iter().copied().chain(annotations(model, &parts)).flat_map(Node::descendants);
    let names: Vec<_> = places.filter(|&node| is_httpx(model, node)).collect();
    for &name in &names {
        let spelled = to_httpx2(&mut patch, name);
        patch.replace(name, spelled);
    }
    let Some(first) = names.iter().find(|name| !name.is_in_annotation()) else {
        if let Some(&class) = names.first() {
            report_promised(context, given, class, patch);
        }
        return;
    };
    for target in patched(model, &names) {
        let segments = target.string().unwrap_or_default().split('.');
        let renamed: Vec<_> = segments.map(|segment| if segment == "httpx" { "httpx2" } else { segment }).collect();
        patch.rename(target, renamed.join("."));
    }
    let is_safe = context.origin.is_migrating() && !is_shared(model, given, &parts, &names);
    let finding =
        Finding::error(Rule::HttpxObject, given.location(), "mcp 2 works with `httpx2`, and this is made with `httpx`");
    let finding = if given.contains(*first) { finding } else { finding.label(first.location(), "made here") };
    let fix = patch.fix(if is_safe { Safety::Safe } else { Safety::Unsafe });
    context.report(finding.help("make it with `httpx2`, which has the same API").fix(fix));
}

/// Would the project's own requests raise the exceptions of `httpx2`, or be given its objects?
fn is_shared<'a>(model: &Model<'a>, given: Node<'a>, makers: &[Node<'a>], names: &[Node<'a>]) -> bool {
    let is_made_here =
        |value: &Value<'a>| value.literal().is_none() && value.origin().is_some_and(|made| makers.contains(&made));
    let methods = SENDING.into_iter().flat_map(|name| model.named(name)).filter(|method| method.call().is_some());
    let mut senders = methods.filter_map(Node::object).flat_map(|sender| model.values(sender));
    let is_for_sdk = |reference: &Node<'a>| {
        model.is_test(*reference) || reference.ancestors().any(|outer| outer == given || outer.name() == FACTORY)
    };
    let is_only_for_sdk = |function: Node<'a>| {
        function.is(Kind::Function) && makers.contains(&function) && model.references(function).iter().all(is_for_sdk)
    };
    let is_shared_part =
        |name: &Node<'a>| !name.is_in_annotation() && !given.owner().contains(*name) && !is_only_for_sdk(name.owner());
    let mut callees = model.all(Kind::Call).filter_map(Node::callee);
    senders.any(is_made_here)
        || names.iter().any(is_shared_part) && callees.any(|callee| is_httpx(model, callee) && !names.contains(&callee))
}

/// For a parameter whose callers are out of sight, and are told to pass an object of `httpx`.
fn report_promised<'a>(context: &Context<'a, '_>, given: Node<'a>, class: Node<'a>, patch: Patch<'a, '_>) {
    let message = "this goes to the SDK, which needs an object of `httpx2`";
    let finding = Finding::warning(Rule::HttpxObject, class.location(), message).label(given.location(), "passed here");
    // The annotation is wrong on 2.x, whatever the callers pass.
    let safety =
        if context.model.types(given).iter().any(|made| made.origin.is_some()) { Safety::Safe } else { Safety::Unsafe };
    context.report(finding.help("have its callers make it with `httpx2`").fix(patch.fix(safety)));
}

/// The targets of `patch` that stand for these names, and for no use of `httpx` that stays.
fn patched<'a>(model: &Model<'a>, moved: &[Node<'a>]) -> Vec<Node<'a>> {
    let is_moving = |target: Node<'a>| {
        let (library, name) = target.string()?.rsplit_once('.')?;
        let file = match library {
            "httpx" => None,
            _ => model.modules.resolve(target.file.path(), 0, library.strip_suffix(".httpx")?)?.file,
        };
        let is_reached = |used: &Node| file.map_or_else(|| !model.is_test(*used), |file| used.file.path() == file);
        let uses = model.named(name).filter(|&used| is_httpx(model, used) && !used.is_in_annotation());
        let uses: Vec<_> = uses.filter(is_reached).collect();
        Some(!uses.is_empty() && uses.iter().all(|used| moved.contains(used)))
    };
    let patches = ["patch", "setattr"].into_iter().flat_map(|name| model.named(name)).filter_map(Node::call);
    patches.filter_map(|call| call.positional(0)).filter(|&target| is_moving(target) == Some(true)).collect()
}

fn check_loggers(context: &Context) {
    let names: Vec<_> = context.model.named("getLogger").filter_map(|getter| getter.call()?.positional(0)).collect();
    for (old, new) in [("httpx", "httpx2"), ("httpcore", "httpcore2")] {
        let has_new = names.iter().any(|name| name.string() == Some(new));
        for name in names.iter().filter(|name| !has_new && name.string() == Some(old)) {
            let message = format!("the SDK's requests are logged by `{new}` in mcp 2");
            context.report(
                Finding::warning(Rule::HttpxObject, name.location(), message).help("configure that logger too"),
            );
        }
    }
}
