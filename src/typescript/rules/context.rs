//! `ts-context`: the properties of a handler's `extra` have moved within v2's context.

use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Sdk, Value};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const REMOVED: [&str; 3] = ["taskStore", "taskId", "taskRequestedTtl"];
const REQUEST_INFO: &str = "requestInfo";

pub fn check<'a>(model: &Model<'a>, findings: &mut Vec<Finding>) {
    for node in model.files().flat_map(|file| file.root().descendants()) {
        match node.kind() {
            Kind::ObjectPattern if model.is(node, Sdk::Context) => findings.extend(in_pattern(model, node)),
            Kind::TSIndexedAccessType => findings.extend(in_indexed_type(model, node)),
            _ if node.is_member() => findings.extend(in_member(model, node)),
            _ => {}
        }
    }
    for reference in model.files().flat_map(|file| file.all(Kind::TSTypeReference)) {
        let arguments = reference.child(Kind::TSTypeParameterInstantiation);
        if let Some(arguments) = arguments.filter(|_| names_context(model, reference)) {
            let mut patch = Patch::new(model);
            patch.replace(arguments, "");
            let message = "`ServerContext`, which is `RequestHandlerExtra` in v2, has no type parameters";
            findings.push(Finding::error(Rule::TsContext, reference.location(), message).fix(patch.safe()));
        }
    }
}

fn names_context<'a>(model: &Model<'a>, reference: Node<'a>) -> bool {
    reference.first_child().and_then(|name| model.sdk_name(name)) == Some("ServerContext")
}

fn moved(place: Node, old: &str) -> Option<Finding> {
    let finding = |message| Finding::error(Rule::TsContext, place.location(), message);
    if REMOVED.contains(&old) {
        return Some(
            finding(format!("v2's context has no `{old}`")).help("tasks are now an extension with another API"),
        );
    }
    sdk::context_path(old).map(|new| finding(format!("`{old}` is `{new}` in v2's context")))
}

fn in_indexed_type<'a>(model: &Model<'a>, indexed: Node<'a>) -> Option<Finding> {
    let key = indexed
        .child(Kind::TSLiteralType)?
        .first_child()
        .filter(|_| indexed.first_child().is_some_and(|object| names_context(model, object)))?;
    let finding = moved(key, key.string()?)?;
    let Some(new) = sdk::context_path(key.string()?)?.strip_prefix("mcpReq.") else { return Some(finding) };
    let mut patch = Patch::new(model);
    patch.replace(key, key.file.style().restyled(&format!("\"mcpReq\"][\"{new}\"")));
    Some(finding.fix(patch.safe()))
}

/// Why code that reads `name` of this context cannot simply read it elsewhere.
fn obstacle<'a>(model: &Model<'a>, context: Node<'a>, name: &str) -> Option<&'static str> {
    let has_own = |value: &Value<'a>| {
        value.holder().is_some_and(|object| {
            (model.is_test(context.file) || !model.is_test(object.file)) && object.property(name).is_some()
        })
    };
    let declaration = context.binding().unwrap_or(context).parent();
    let written_type =
        declaration.annotation().or(context.only(Kind::TSAsExpression).and_then(|cast| cast.children().last()));
    let is_own_type = |written: Node<'a>| {
        let is_loose = |part: Node<'a>| part.is(Kind::TSAnyKeyword) && part == written;
        let is_sdk = |part: Node<'a>| part.is(Kind::TSTypeReference) && names_context(model, part);
        let is_derived = written.text().starts_with("Parameters<");
        let is_whole_context = is_derived || written.descendants().any(|part| is_loose(part) || is_sdk(part));
        !is_whole_context || written.text().starts_with("Pick<")
    };
    if model.values(context).iter().any(has_own) {
        return Some("this code is also given objects of your own: read the property in the handler, and pass it on");
    }
    written_type
        .is_some_and(is_own_type)
        .then_some("give the context the SDK's type `ServerContext`, and read the property there")
}

fn in_member<'a>(model: &Model<'a>, member: Node<'a>) -> Option<Finding> {
    let (name, key) = (member.name(), member.key()?);
    if sdk::context_path(name).is_none() && !REMOVED.contains(&name) {
        return None;
    }
    let context = member.object().filter(|&object| model.is(object, Sdk::Context))?;
    let finding = moved(key, name)?;
    let Some(path) = sdk::context_path(name).filter(|_| !member.is_written()) else { return Some(finding) };
    if let Some(help) = obstacle(model, context, name) {
        return Some(finding.help(help));
    }
    let mut patch = Patch::new(model);
    match key.only(Kind::IdentifierName) {
        Some(key) => patch.replace(key, path),
        None => patch.replace_range(
            key.file,
            key.start() - 1..member.end(),
            format!("{}{path}", if member.is_optional() { "" } else { "." }),
        ),
    }
    let is_fixed = name != REQUEST_INFO || adapt_request(&mut patch, member).is_some();
    Some(if is_fixed { finding.fix(patch.safe()) } else { finding.help(STANDARD_REQUEST) })
}

const STANDARD_REQUEST: &str =
    "it is a standard `Request` now: `url` is a string, and a header is read with `headers.get(name)`";

/// `{ signal, authInfo }` becomes `{ mcpReq: { signal }, http: { authInfo } = {} }`.
fn in_pattern<'a>(model: &Model<'a>, pattern: Node<'a>) -> Option<Finding> {
    let old = Vec::from_iter(pattern.children().filter(|property| moved(*property, property.name()).is_some()));
    let finding = moved(*old.first()?, old[0].name())?;
    if let Some(help) = old.iter().find_map(|property| obstacle(model, pattern, property.name())) {
        return Some(finding.help(help));
    }
    if pattern.has_comment()
        || pattern.child(Kind::BindingRestElement).is_some()
        || pattern.parent().is(Kind::AssignmentPattern)
    {
        return Some(finding);
    }
    let mut patch = Patch::new(model);
    let (mut of_request, mut of_http) = (Vec::new(), Vec::new());
    for property in &old {
        let Some((group, new)) = sdk::context_path(property.name()).and_then(|path| path.split_once('.')) else {
            return moved(*property, property.name());
        };
        let target = property.value()?;
        let adapts = |read| adapt_request(&mut patch, read).is_some();
        if property.name() == REQUEST_INFO && !(target.is(Kind::BindingIdentifier) && target.reads().all(adapts)) {
            return Some(finding.help(STANDARD_REQUEST));
        }
        let text =
            if new == property.name() { property.text().to_owned() } else { format!("{new}: {}", target.text()) };
        if group == "mcpReq" { &mut of_request } else { &mut of_http }.push(text);
    }
    let space = pattern.file.style().brace_space;
    let braced = |items: &[String]| format!("{{{space}{}{space}}}", items.join(", "));
    // `const { signal } = extra` reads best as `const { signal } = extra.mcpReq`.
    let source =
        pattern.parent().only(Kind::VariableDeclarator).and_then(Node::value).filter(|value| value.is_plain_path());
    if let Some(source) = source.filter(|_| of_request.len() == pattern.children().count()) {
        patch.replace(pattern, braced(&of_request));
        patch.insert_after(source, ".mcpReq");
        return Some(finding.fix(patch.safe()));
    }
    let default = pattern.parent().value().filter(|value| !value.is_plain_path());
    let fallback = if default.is_some() && !pattern.file.is_typescript { " = {}" } else { "" };
    let mut items =
        Vec::from_iter(pattern.children().filter(|kept| !old.contains(kept)).map(|kept| kept.text().to_owned()));
    items.extend((!of_request.is_empty()).then(|| format!("mcpReq: {}{fallback}", braced(&of_request))));
    items.extend((!of_http.is_empty()).then(|| format!("http: {} = {{}}", braced(&of_http))));
    patch.replace(pattern, braced(&items));
    Some(finding.fix(patch.safe()))
}

/// Makes a use of `requestInfo` work on a standard `Request`.
fn adapt_request<'a>(patch: &mut Patch<'_, 'a>, request: Node<'a>) -> Option<()> {
    if let Some(alias) = request.stored_as() {
        return alias.reads().try_for_each(|read| adapt_request(patch, read));
    }
    let Some(headers) = request.accessed() else { return is_only_tested(request).then_some(()) };
    if headers.name() != "headers" {
        return None;
    }
    let Some(header) = headers.accessed().filter(|_| headers.wrapped() == headers) else {
        if !is_only_tested(headers) {
            patch.insert_before(headers, "Object.fromEntries(");
            patch.insert_after(headers, " ?? [])");
        }
        return Some(());
    };
    let key = header.key().filter(|_| header.called().is_none() && !header.is_written())?;
    let name = if key.is(Kind::IdentifierName) { key.file.style().quoted(key.text()) } else { key.text().to_owned() };
    let call = format!("{}get({name})", if header.is_optional() { "?." } else { "." });
    // A missing header was `undefined`, and `get` gives `null`.
    let parent = header.parent();
    let has_fallback =
        parent.is(Kind::LogicalExpression) && parent.first_child() == Some(header) && parent.operator() != "&&";
    let keeps_null = has_fallback || is_only_tested(header) || header.accessed().is_some();
    let stands_alone = matches!(
        parent.kind(),
        Kind::VariableDeclarator | Kind::ObjectProperty | Kind::ReturnStatement | Kind::TemplateLiteral
    );
    let is_bare = keeps_null || stands_alone || header.passed_to() == Some(parent);
    if !is_bare {
        patch.insert_before(header, "(");
    }
    let tail = format!("{}{}", if keeps_null { "" } else { " ?? undefined" }, if is_bare { "" } else { ")" });
    patch.replace_range(header.file, headers.end()..header.end(), call + &tail);
    Some(())
}

fn is_only_tested(value: Node) -> bool {
    let parent = value.parent();
    match parent.kind() {
        Kind::IfStatement | Kind::ConditionalExpression => parent.first_child() == Some(value),
        Kind::UnaryExpression => parent.text().starts_with('!'),
        Kind::LogicalExpression => {
            (parent.operator() == "&&" && parent.first_child() == Some(value)) || is_only_tested(parent)
        }
        _ => false,
    }
}
