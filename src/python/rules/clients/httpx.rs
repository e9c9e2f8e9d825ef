//! `httpx-object`: the SDK's HTTP library is `httpx2`, whose classes are not those of `httpx`.

use super::options;
use crate::finding::{Finding, Safety};
use crate::python::model::{Model, Value};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const TRANSPORTS: [Type; 3] = [Type::SseClient, Type::StreamableHttpClient, Type::OldStreamableHttpClient];
const OBJECTS: [&str; 2] = ["auth", "http_client"];
/// Only the SDK has this keyword, so whatever goes by its name ends up there.
const FACTORY: &str = "httpx_client_factory";
pub const SENDING: [&str; 9] = ["delete", "get", "head", "patch", "post", "put", "request", "send", "stream"];

pub fn check(context: &Context) {
    let model = context.model;
    if !model.files.iter().any(|file| file.text().contains("httpx")) {
        return;
    }
    let transports: Vec<_> = TRANSPORTS.into_iter().flat_map(|name| model.constructions(name)).collect();
    let mut given = if transports.is_empty() { Vec::new() } else { options::anywhere(model, FACTORY) };
    for &call in &transports {
        given.extend(OBJECTS.into_iter().filter_map(|it| call.keyword(it)?.value()));
        given.extend(options::unpacked(model, call, &OBJECTS));
    }
    given.into_iter().for_each(|given| check_given(context, given));
    let is_given = |call: Node| transports.iter().any(|it| it.contains(call));
    for call in
        model.sdk_mentions("create_mcp_http_client").into_iter().filter_map(Node::call).filter(|&it| !is_given(it))
    {
        check_given(context, call);
    }
    for auth in model
        .named("auth")
        .filter(|it| it.is(Kind::Keyword) && it.parent().callee().is_some_and(|it| is_httpx(model, it)))
    {
        let is_provider = |of: &str| of.contains("OAuth") && of.ends_with("Provider") && !of.contains('.');
        if model.types(auth).iter().any(|it| is_provider(it.of.name())) {
            check_given(context, auth.parent());
        }
    }
    if !transports.is_empty() {
        super::httpx_errors::check(context, &transports);
        check_loggers(context);
    }
}

/// Is this a name of `httpx` itself, as in `httpx.Timeout` or an imported `Timeout`?
pub fn is_httpx<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    httpx_name(model, node).is_some()
}

pub fn httpx_name<'a>(model: &Model<'a>, node: Node<'a>) -> Option<&'a str> {
    let path = node.kind().is_expression().then(|| model.paths(node).find_map(|it| it.strip_prefix("httpx.")))?;
    path.filter(|name| !name.contains('.') && matches!(node.kind(), Kind::Name | Kind::Attribute) && !node.is_stored())
}

pub fn to_httpx2<'a>(patch: &mut Patch<'a, '_>, node: Node<'a>) -> String {
    format!("{}.{}", patch.import_module(node, "httpx2"), httpx_name(patch.model, node).unwrap_or_default())
}

/// The calls, classes and functions that go to make an object, and everything of `httpx` that those are given.
fn makers<'a>(model: &Model<'a>, given: Node<'a>) -> Vec<Node<'a>> {
    let (mut makers, mut pending) = (Vec::new(), vec![given]);
    while let Some(expression) = pending.pop() {
        for &value in model.values(expression) {
            let is_of_httpx = model.instances(value).iter().any(|it| it.of.name().starts_with("httpx"));
            let found: Vec<_> = match value {
                Value::Object { class, .. } if is_of_httpx => model.own_lineage(class).collect(),
                Value::Instance(instance) if is_of_httpx || instance.of == Type::CreateMcpHttpClient => {
                    Vec::from_iter(instance.origin)
                }
                Value::Literal(options) if options.is(Kind::Dict) => {
                    let stores = model.aliases_of(options).into_iter().filter_map(|it| it.parent().assigned());
                    stores.chain([options]).collect()
                }
                _ => Vec::from_iter(value.function().filter(|_| expression == given)),
            };
            for maker in found {
                if !makers.contains(&maker) {
                    makers.push(maker);
                    pending.extend(
                        maker.descendants().filter(|it| it.kind().is_expression() && it.role() != Role::Callee),
                    );
                }
            }
        }
    }
    makers
}

fn check_given<'a>(context: &Context<'a, '_>, given: Node<'a>) {
    let (model, mut patch) = (context.model, context.patch());
    let makers = makers(model, given);
    let annotations = makers.iter().filter_map(|maker| match maker.parent().kind() {
        Kind::Return => maker.owner().annotation(),
        _ => maker.parent().only(Kind::Assign)?.annotation(),
    });
    let places = makers.iter().copied().chain(annotations).chain([given]).flat_map(Node::descendants);
    let names: Vec<_> = places.filter(|&it| is_httpx(model, it)).collect();
    let Some(first) = names.iter().find(|it| !it.is_in_annotation()) else { return check_promised(context, given) };
    for &name in &names {
        let spelled = to_httpx2(&mut patch, name);
        patch.replace(name, spelled);
    }
    for target in patched(model, &names) {
        patch.rename(
            target,
            format!(".{}", target.string().unwrap_or_default()).replace(".httpx.", ".httpx2.")[1..].to_owned(),
        );
    }
    // The project's own requests would raise the exceptions of `httpx2`, or be given its objects.
    let is_made_here = |object: Node<'a>| {
        model
            .values(object)
            .iter()
            .any(|it| it.origin().is_some_and(|it| makers.contains(&it)) && it.literal().is_none())
    };
    let mut methods = SENDING.into_iter().flat_map(|name| model.named(name)).filter(|it| it.call().is_some());
    let is_only_for_sdk = |function: Node<'a>| {
        let is_for_sdk =
            |it: &Node<'a>| model.is_test(*it) || it.ancestors().any(|it| it == given || it.name() == FACTORY);
        function.is(Kind::Function) && makers.contains(&function) && model.references(function).iter().all(is_for_sdk)
    };
    let is_shared_part =
        |it: Node<'a>| !it.is_in_annotation() && !given.owner().contains(it) && !is_only_for_sdk(it.owner());
    let has_other_clients =
        || model.all(Kind::Call).filter_map(Node::callee).any(|it| is_httpx(model, it) && !names.contains(&it));
    let is_shared = methods.any(|method| method.object().is_some_and(is_made_here))
        || names.iter().copied().any(is_shared_part) && has_other_clients();
    let safety = if is_shared || !context.origin.is_migrating() { Safety::Unsafe } else { Safety::Safe };
    let finding =
        Finding::error(Rule::HttpxObject, given.location(), "mcp 2 works with `httpx2`, and this is made with `httpx`");
    let finding = if given.contains(*first) { finding } else { finding.label(first.location(), "made here") };
    context.report(finding.help("make it with `httpx2`, which has the same API").fix(patch.fix(safety)));
}

/// A parameter whose callers are out of sight, and are told to pass an object of `httpx`.
fn check_promised<'a>(context: &Context<'a, '_>, given: Node<'a>) {
    let parameters = given.only(Kind::Name).into_iter().flat_map(Node::variable).filter(|it| it.is(Kind::Parameter));
    let mut classes = parameters.filter_map(Node::annotation).flat_map(Node::descendants);
    if let Some(class) = classes.find(|&it| is_httpx(context.model, it)) {
        let mut patch = context.patch();
        let spelled = to_httpx2(&mut patch, class);
        patch.replace(class, spelled);
        let finding = Finding::warning(
            Rule::HttpxObject,
            class.location(),
            "this goes to the SDK, which needs an object of `httpx2`",
        );
        let finding = finding.label(given.location(), "passed here").help("have its callers make it with `httpx2`");
        context.report(finding.fix(patch.fix(Safety::Unsafe)));
    }
}

/// The targets of `patch` that stand for these names, and for no use of `httpx` that stays.
fn patched<'a>(model: &Model<'a>, moved: &[Node<'a>]) -> Vec<Node<'a>> {
    let is_moving = |target: Node<'a>| {
        let (library, name) = target.string()?.rsplit_once('.')?;
        let module =
            library.strip_suffix("httpx").filter(|it| it.is_empty() || it.ends_with('.'))?.trim_end_matches('.');
        let file = if module.is_empty() { None } else { model.modules.resolve(target.file.path(), 0, module)?.file };
        let is_reached = |it: &Node| file.map_or_else(|| !model.is_test(*it), |file| it.file.path() == file);
        let uses: Vec<_> =
            model.named(name).filter(|&it| is_httpx(model, it) && !it.is_in_annotation()).filter(is_reached).collect();
        Some(!uses.is_empty() && uses.iter().all(|it| moved.contains(it)))
    };
    let targets =
        ["patch", "setattr"].into_iter().flat_map(|it| model.named(it)).filter_map(|it| it.call()?.positional(0));
    targets.filter(|&it| is_moving(it) == Some(true)).collect()
}

fn check_loggers(context: &Context) {
    let names = || context.model.named("getLogger").filter_map(|it| it.call()?.positional(0));
    let is_named = |name: &str| names().any(|it| it.string() == Some(name));
    for old in names()
        .filter(|it| it.string().is_some_and(|it| ["httpx", "httpcore"].contains(&it) && !is_named(&format!("{it}2"))))
    {
        let message = format!("the SDK's requests are logged by `{}2` in mcp 2", old.name_location().text());
        context.report(Finding::warning(Rule::HttpxObject, old.location(), message).help("configure that logger too"));
    }
}
