//! The modules that tests put in the SDK's place in `sys.modules`: their old names, and `incomplete-stub`.

use super::moved;
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Model, Value};
use crate::python::renames;
use crate::python::renames::Generation;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{File, Kind, Node, Passing, Role, conditions};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for target in
        model.named("patch").filter_map(|name| name.call()?.positional(0)).filter(|_| context.origin.is_migrating())
    {
        check_patched_class(context, target);
    }
    for &file in model.files.iter().filter(|file| file.text().contains("mcp") && stubs_modules(model, file)) {
        check_names(context, file);
        if context.origin.is_migrating() {
            check_imports(context, file);
            check_constructors(context, file);
        }
    }
}

/// `patch("mcp.server.Server")`, where the code now takes that class from the support module.
fn check_patched_class<'a>(context: &Context<'a, '_>, target: Node<'a>) -> Option<()> {
    let model = context.model;
    let mut names = target.string().filter(|path| sdk::is_sdk_path(path))?.split('.');
    let class = names.find(|name| ["MCPServer", "Server"].contains(name))?;
    let is_gone = |name| {
        sdk::Decorator::named(name).is_some() && class == "Server" || ["get_context", "request_context"].contains(&name)
    };
    let is_supported = |alias: &Node<'a>| {
        alias.is(Kind::Alias) && model.import_path(*alias).is_some_and(|path| path.starts_with(sdk::SUPPORT))
    };
    let import = model.named(class).find(is_supported).filter(|_| names.next().is_none_or(is_gone))?;
    let message = format!("this patches the SDK's `{class}`, and the code now uses the support module's");
    let finding = Finding::warning(Rule::IncompleteStub, target.location(), message);
    context.report(finding.label(import.location(), "imported here").help("patch that one"));
    Some(())
}

/// Not so a shim, which gives the real 2.x the module names of 1.x.
pub fn stubs_modules<'a>(model: &Model<'a>, file: &'a File) -> bool {
    let is_shim = || {
        !model.is_test(file.root())
            && file.all(Kind::Alias).any(|alias| model.generation_of_import(alias) == Some(Generation::New))
    };
    (file.named("modules").next().is_some() || file.text().contains("sys.modules")) && !is_shim()
}

/// A module that a test puts in the SDK's place must hold the names that the code will now import from it.
fn check_names<'a>(context: &Context<'a, '_>, file: &'a File) {
    let paths = || file.all(Kind::String).filter_map(Node::string);
    let stubs_standalone = paths().any(|path| sdk::is_within(path, "fastmcp"));
    let is_old = |path: &str| renames::change(path).is_some() || ["mcp", "mcp.shared.exceptions"].contains(&path);
    if stubs_standalone || !context.origin.is_migrating() || !paths().any(is_old) {
        return;
    }
    let is_stub = |object: Node<'a>| {
        context.model.values(object).iter().all(|value| !matches!(value, Value::Module(_) | Value::External(_)))
    };
    for (old, new) in renames::renamed() {
        let keywords = file.named(old).filter(|mention| mention.is(Kind::Keyword));
        let keys = file.all(Kind::String).filter(|string| {
            string.string() == Some(old) && string.role() == Role::Key && string.parent().is(Kind::Dict)
        });
        let accesses = file.named(old).chain(file.all(Kind::Call)).filter_map(Access::of);
        let accesses =
            accesses.filter(|access| access.name == old && is_stub(access.object)).map(Access::name_location);
        for location in keywords.chain(keys).map(Node::name_location).chain(accesses) {
            context.report(moved(location.clone(), old, new).fix(Fix::safe([location.replace(new)])));
        }
    }
}

/// Fixes make the code import more of the SDK than it did when the stubs were written.
fn check_imports<'a>(context: &Context<'a, '_>, file: &'a File) {
    let model = context.model;
    let listed: Vec<_> =
        file.all(Kind::String).filter(|string| string.string().is_some_and(sdk::is_sdk_path)).collect();
    let added = |alias: Node<'a>| {
        let path = model.import_path(alias).filter(|_| !model.is_test(alias) && !alias.is_type_checking_only())?;
        let module = path.rsplit_once('.')?.0.to_owned();
        let is_listed = listed.iter().any(|key| key.string() == Some(&module));
        (model.generation_of_import(alias) == Some(Generation::New) && !is_listed).then_some((alias, module))
    };
    let added: Vec<_> = model.all(Kind::Alias).filter_map(added).collect();
    let lacking = listed.iter().filter(|&&key| is_always_installed(key)).find_map(|&key| {
        let stubbed = key.string()?;
        let is_hidden = |module: &str| {
            sdk::is_within(module, stubbed) || module == sdk::SUPPORT && sdk::is_within("mcp.server.mcpserver", stubbed)
        };
        Some((key, added.iter().find(|(_, module)| is_hidden(module))?))
    });
    if let Some((key, (alias, module))) = lacking {
        let (message, help) = if module == sdk::SUPPORT {
            (
                "the code now imports the support module, which needs the real SDK".to_owned(),
                "drop these stubs, or stub that module too",
            )
        } else {
            (format!("the code now imports `{module}`, which these stubs lack"), "drop these stubs, or add one for it")
        };
        let finding = Finding::warning(Rule::IncompleteStub, key.location(), message);
        context.report(finding.label(alias.location(), "imported here").help(help));
    }
}

/// Is this a key that goes into `sys.modules`, and not only when the SDK is missing?
fn is_always_installed(key: Node) -> bool {
    let holder = key.parent();
    let is_stored = match holder.kind() {
        Kind::Subscript => holder.is_stored(),
        Kind::Call => ["setdefault", "setitem"].contains(&holder.callee_name()),
        Kind::Dict => key.role() == Role::Key,
        _ => holder.parent().is(Kind::For),
    };
    let is_fallback = key.ancestors().any(|node| node.is(Kind::Except))
        || conditions(key).iter().any(|(test, _)| test.named_within("find_spec").next().is_some());
    let is_module = key.statement().named_within("modules").next().is_some()
        || holder.children().filter_map(Node::string).filter(|path| sdk::is_sdk_path(path)).count() > 1;
    is_stored && is_module && !is_fallback
}

/// A fix may give the server a `version`, or turn its positional arguments into keywords.
fn check_constructors<'a>(context: &Context<'a, '_>, file: &'a File) {
    let model = context.model;
    let stand_ins = model.values_of(file.named("MCPServer").filter_map(Node::assigned));
    let constructors = stand_ins
        .into_iter()
        .filter_map(|value| if let Value::Class(class) = value { model.method(class, "__init__") } else { None });
    for constructor in constructors {
        let takes = |name: &str| {
            constructor.parameters().any(|parameter| parameter.name() == name || parameter.passing() == Passing::Kwargs)
        };
        let mut given = model
            .constructions(Type::MCPServer)
            .into_iter()
            .filter(|&call| !model.is_test(call))
            .flat_map(Node::keywords);
        if let Some(keyword) =
            given.find(|keyword| ["instructions", "version"].contains(&keyword.name()) && !takes(keyword.name()))
        {
            let message = format!("this stand-in for the server takes no `{}`", keyword.name());
            let finding = Finding::warning(Rule::IncompleteStub, constructor.name_location(), message);
            context.report(finding.label(keyword.location(), "passed here").help("accept `**options`"));
        }
    }
}
