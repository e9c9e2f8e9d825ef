//! `fastmcp-composition`: servers that are made of other servers, or of an OpenAPI document.

use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Model};
use crate::python::patch::{List, Patch, quoted};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn breaks(model: &Model) -> Vec<Break> {
    let imports = [servers::uses(model, "import_server"), servers::untraced_uses(model, "import_server")].concat();
    let proxies = model.named("as_proxy").filter_map(Node::call).filter(|&call| servers::is_of_fastmcp(model, call));
    let transformations = model.method_calls(Type::FastmcpServer, "add_tool_transformation");
    let mut breaks = Vec::new();
    breaks.extend(model.method_calls(Type::FastmcpServer, "mount").into_iter().filter_map(|call| mount(model, call)));
    breaks.extend(imports.into_iter().map(|access| import_server(model, access)));
    breaks.extend(proxies.map(|call| as_proxy(model, call)));
    breaks.extend(transformations.into_iter().map(|call| transformation(model, call)));
    breaks.extend(model.named("FastMCPOpenAPI").filter_map(|mention| open_api(model, mention.only(Kind::Alias)?)));
    breaks
}

fn gone(place: Node, what: &str, help: &str, fix: Option<Fix>) -> Break {
    let finding =
        Finding::error(Rule::FastmcpComposition, place.name_location(), format!("fastmcp 4 no longer has {what}"));
    Break::new(4, finding.help(help).fix(fix))
}

/// The server and the prefix of `mount` or `import_server`. Early releases took the prefix first.
pub fn child_and_prefix<'a>(model: &Model<'a>, call: Node<'a>) -> (Option<Node<'a>>, Option<Node<'a>>) {
    let is_text = |&first: &Node<'a>| {
        model.constant(first).is_some_and(|constant| constant.is(Kind::String)) || first.is(Kind::FString)
    };
    match call.positional(0).filter(is_text) {
        Some(prefix) => (call.argument("server", 1), Some(prefix)),
        None => (call.argument("server", 0), call.argument("prefix", 1).or_else(|| call.keyword("namespace")?.value())),
    }
}

/// The arguments of `mount` in 4, if the old ones differ.
fn mount_arguments<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<()> {
    let (child, prefix) = child_and_prefix(patch.model, call);
    let (child, mut list) = (child?, List::of(call));
    if let Some(keyword) = call.keyword("prefix") {
        list.set(keyword, format!("namespace={}", prefix?.text()));
    } else if let Some(prefix) = prefix.filter(|&prefix| prefix < child && prefix.role() == Role::Argument) {
        list.remove(prefix).push(format!("namespace={}", prefix.text()));
    }
    if let Some(keyword) = call.keyword("as_proxy") {
        list.remove(keyword);
        match keyword.value()?.text() {
            "False" | "None" => {}
            "True" => {
                let create_proxy = patch.import(call, "fastmcp.server", "create_proxy");
                list.set(
                    child.parent().only(Kind::Keyword).unwrap_or(child),
                    format!("{create_proxy}({})", child.text()),
                );
                call.positional(0).filter(|&first| first == child)?;
            }
            _ => return None,
        }
    }
    patch.add(list.edit());
    Some(())
}

fn mount<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Break> {
    let (_, prefix) = child_and_prefix(model, call);
    let prefix_first = prefix.filter(|&prefix| call.positional(0) == Some(prefix));
    let place = call.keyword("prefix").or(call.keyword("as_proxy")).or(prefix_first)?;
    let mut patch = Patch::new(model);
    let fix = mount_arguments(&mut patch, call).map(|()| patch.safe());
    let help = "write `mount(server, namespace=...)`, with `create_proxy(server)` in place of `as_proxy=True`";
    Some(gone(place, "this form of `mount()`", help, fix))
}

fn import_server<'a>(model: &Model<'a>, access: Access<'a>) -> Break {
    let help = "call `mount()`, and do not await it; the child's lifespan, middleware and routes then run too";
    let found =
        gone(access.node, "`import_server()`", help, access.node.call().and_then(|call| mount_instead(model, call)));
    Break { is_guarded: servers::is_guarded(access), ..found }
}

fn mount_instead<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Fix> {
    let (waiting, source, mut patch) = (servers::waiting_for(call)?, &call.file.source, Patch::new(model));
    patch.add(source.at(waiting.start()..call.start()).delete());
    patch.add(source.at(call.end()..waiting.end()).delete());
    patch.rename(call.callee()?, "mount");
    mount_arguments(&mut patch, call)?;
    let is_same = child_and_prefix(model, call).0.is_some_and(|child| has_only_components(model, child));
    Some(patch.fix(if is_same { Safety::Safe } else { Safety::Unsafe }))
}

/// An import copied a server's tools, prompts and resources, and ran nothing else of it.
fn has_only_components<'a>(model: &Model<'a>, child: Node<'a>) -> bool {
    let servers = model.types(child);
    let is_plain = |construction: Node<'a>| {
        let runs_more =
            ["lifespan", "mask_error_details", "middleware"].iter().any(|name| construction.keyword(name).is_some());
        construction.callee_name() == "FastMCP" && !runs_more && !construction.has_unpacked_arguments()
    };
    let is_on_child = |access: &Access<'a>| model.types(access.object).iter().any(|other| servers.contains(other));
    let additions = [servers::uses(model, "add_middleware"), servers::uses(model, "custom_route")].concat();
    !servers.is_empty()
        && servers.iter().all(|server| server.origin.is_some_and(is_plain))
        && !additions.iter().any(is_on_child)
}

fn as_proxy<'a>(model: &Model<'a>, call: Node<'a>) -> Break {
    let (mut patch, callee) = (Patch::new(model), call.callee().unwrap_or(call));
    let create_proxy = patch.import(call, "fastmcp.server", "create_proxy");
    patch.replace(callee, create_proxy);
    if let Some(keyword) = call.keyword("backend") {
        patch.rename(keyword, "target");
    }
    gone(callee, "`as_proxy()`", "call `create_proxy()`, from `fastmcp.server`", Some(patch.safe()))
}

fn transformation<'a>(model: &Model<'a>, call: Node<'a>) -> Break {
    let (mut patch, callee) = (Patch::new(model), call.callee().unwrap_or(call));
    let fix = call.argument("tool_name", 0).zip(call.argument("transformation", 1)).map(|(name, changes)| {
        let class = patch.import(call, "fastmcp.server.transforms", "ToolTransform");
        let arguments = call.file.source.at(callee.name_location().range.start..call.end());
        patch.add(arguments.replace(format!("add_transform({class}({{{}: {}}}))", name.text(), changes.text())));
        patch.safe()
    });
    gone(callee, "`add_tool_transformation()`", "write `add_transform(ToolTransform({name: changes}))`", fix)
}

/// The calls of the imported class. The rule for imports reports what is left of it.
fn open_api<'a>(model: &Model<'a>, alias: Node<'a>) -> Option<Break> {
    model.import_path(alias).filter(|path| sdk::is_within(path, "fastmcp") && !model.is_exported(alias))?;
    let (mut patch, mut first_call) = (Patch::new(model), None);
    for read in alias.reads() {
        let server = patch.import(read, "fastmcp", "FastMCP");
        if read.is_in_annotation() {
            patch.replace(read, server);
            continue;
        }
        let call = read.call().filter(|call| call.keyword("timeout").is_none() && !call.has_unpacked_arguments())?;
        patch.replace(read, format!("{server}.from_openapi"));
        if call.argument("name", 2).is_none() {
            patch.add(List::of(call).push(format!("name={}", quoted(call, "OpenAPI FastMCP"))).edit());
        }
        first_call.get_or_insert(read);
    }
    patch.remove_import(alias);
    Some(gone(first_call?, "the class `FastMCPOpenAPI`", "call `FastMCP.from_openapi()`", Some(patch.safe())))
}
