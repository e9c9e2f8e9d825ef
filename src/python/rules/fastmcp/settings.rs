//! `transport-settings`: a 2.x server kept `host`, `port` and their kin. Now the call that serves takes them, and
//! `fastmcp.settings` has their defaults.

use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Model, Transport};
use crate::python::patch::{List, Patch, indent_unit, reindented};
use crate::python::rules::Context;
use crate::python::rules::server::settings::table::{ServerClass, Setting, setting};
use crate::python::rules::server::settings::{move_out, uses::Uses};
use crate::python::rules::server::unpacked::Unpacked;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const SSE: Option<Transport> = Some(Transport::Sse);
const STREAMABLE: Option<Transport> = Some(Transport::StreamableHttp);

/// The settings that a call which serves can take.
static SERVER: ServerClass = ServerClass {
    of: Type::FastmcpServer,
    settings: &[
        Setting { is_for_listening: true, ..setting("host", "str", "127.0.0.1", None) },
        Setting { is_for_listening: true, ..setting("port", "int", "8000", None) },
        Setting { is_for_listening: true, ..setting("log_level", "str", "INFO", None) },
        Setting { keyword: "path", ..setting("sse_path", "str", "/sse", SSE) },
        Setting { keyword: "path", ..setting("streamable_http_path", "str", "/mcp", STREAMABLE) },
        setting("stateless_http", "bool", "False", STREAMABLE),
        setting("json_response", "bool", "False", STREAMABLE),
    ],
};
const ONLY_GLOBAL: [&str; 2] = ["debug", "message_path"];
const HELP: &str = "pass it to `run()` or `http_app()`, or set it in `fastmcp.settings`";

pub fn breaks(model: &Model) -> Vec<Break> {
    let uses = servers::uses(model, "settings");
    // A project may hang settings of its own on the server.
    let are_its_own = uses.iter().any(|access| access.node.is_stored());
    uses.into_iter().filter(|_| !are_its_own).map(|access| read_globally(model, access)).collect()
}

pub fn are_given_to_a_constructor(model: &Model) -> bool {
    servers::constructions(model).into_iter().any(|construction| first_refused(model, construction).is_some())
}

pub fn check(context: &Context) {
    let model = context.model;
    let of_each_server = Uses::of_each_server(model, &SERVER);
    let are_read_back = !servers::uses(model, "settings").is_empty();
    for construction in servers::constructions(model) {
        if let Some((name, place)) = first_refused(model, construction) {
            let can_be_passed = !are_read_back && ONLY_GLOBAL.iter().all(|name| construction.keyword(name).is_none());
            let uses = of_each_server.iter().find(|uses| can_be_passed && uses.construction == construction);
            let fix = uses.and_then(|uses| move_out(context, uses)).or_else(|| set_globally(model, construction));
            let message =
                format!("the constructor of fastmcp 4 no longer takes `{name}`, so the server does not start");
            context.report(Finding::error(Rule::TransportSettings, place.location(), message).help(HELP).fix(fix));
        } else if let Some(mapping) =
            Unpacked::by(model, construction).opaque.filter(|_| context.origin.ran_fastmcp_before(3))
        {
            let message = "this may hold `host`, `port` or another setting that the constructor no longer takes";
            context.report(Finding::undecided(Rule::TransportSettings, mapping.location(), message).help(HELP));
        }
    }
}

fn is_setting(name: &str) -> bool {
    SERVER.has_setting(name) || ONLY_GLOBAL.contains(&name)
}

fn first_refused<'a>(model: &Model<'a>, construction: Node<'a>) -> Option<(&'a str, Node<'a>)> {
    let written = construction.keywords().map(|keyword| (keyword.name(), keyword));
    written.chain(Unpacked::by(model, construction).names).find(|(name, _)| is_setting(name))
}

/// The form that is right however the server is started.
fn set_globally<'a>(model: &Model<'a>, construction: Node<'a>) -> Option<Fix> {
    let given = Vec::from_iter(construction.keywords().filter(|keyword| is_setting(keyword.name())));
    let always_runs =
        construction.local_ancestors().all(|node| !matches!(node.kind(), Kind::Conditional | Kind::Comprehension));
    if given.is_empty() || !always_runs {
        return None;
    }
    let (mut patch, mut list, mut stores) = (Patch::new(model), List::of(construction), Vec::new());
    let settings = global_settings(&mut patch, construction);
    for keyword in given {
        list.remove(keyword);
        if let Some(value) = keyword.value().filter(|value| !value.is(Kind::None)) {
            stores.push(store(model, &settings, keyword.name(), value)?);
        }
    }
    patch.add(list.edit());
    if !stores.is_empty() {
        patch.insert_before(construction.statement(), &stores.join("\n"))?;
    }
    Some(patch.fix(safety_of_sharing(model)))
}

/// The constructor took `None` to mean the default.
fn store<'a>(model: &Model<'a>, settings: &str, name: &str, value: Node<'a>) -> Option<String> {
    let (code, indentation) = (reindented(value), indent_unit(value));
    if !may_be_none(model, value) {
        Some(format!("{settings}.{name} = {code}"))
    } else if matches!(value.kind(), Kind::Name | Kind::Attribute) {
        Some(format!("if {code} is not None:\n{indentation}{settings}.{name} = {code}"))
    } else {
        let is_free = value.scope_of(name).is_none();
        is_free.then(|| format!("if ({name} := {code}) is not None:\n{indentation}{settings}.{name} = {name}"))
    }
}

fn may_be_none<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let written = model.sole_value(value).unwrap_or(value);
    let has_default = model.is_call_of(written, &["os.environ.get", "os.getenv"]) && written.positional(1).is_some();
    let is_converted = model.is_call_of(written, &["builtins.bool", "builtins.int", "builtins.str"]);
    let is_declared = |binding: &Node| {
        let annotation = binding.annotation().or(binding.parent().annotation());
        annotation.is_some_and(|annotation| ["bool", "int", "str"].contains(&annotation.name()))
    };
    let is_literal = written.kind().is_constant() && !written.is(Kind::None)
        || matches!(written.kind(), Kind::Compare | Kind::FString);
    !(is_literal || has_default || is_converted || model.definitions(value).iter().any(is_declared))
}

/// Global settings are those of every server in the process.
fn safety_of_sharing(model: &Model) -> Safety {
    let servings = model.servings().iter().filter(|serving| serving.may_be_http() && !model.is_test(serving.site));
    let mut served = Vec::from_iter(
        servings.filter_map(|serving| serving.server?.origin).filter(|call| call.callee_name() != "__init__"),
    );
    served.sort_unstable();
    served.dedup();
    let share_a_file = served.windows(2).any(|pair| pair[0].file.path() == pair[1].file.path());
    let mut apps =
        model.servings().iter().filter(|serving| serving.site.name().ends_with("_app") && !model.is_test(serving.site));
    if served.len() > 1 && (share_a_file || apps.next().is_some()) { Safety::Unsafe } else { Safety::Safe }
}

fn global_settings<'a>(patch: &mut Patch<'a, '_>, at: Node<'a>) -> String {
    format!("{}.settings", patch.import_module(at, "fastmcp"))
}

fn read_globally<'a>(model: &Model<'a>, access: Access<'a>) -> Break {
    let mut patch = Patch::new(model);
    let settings = global_settings(&mut patch, access.node);
    patch.replace(access.node, settings);
    let fix = (!access.is_by_string()).then(|| patch.fix(safety_of_sharing(model)));
    let finding = Finding::error(
        Rule::TransportSettings,
        access.name_location(),
        "in fastmcp 4, the server no longer has `settings`",
    );
    Break {
        gone_in: 3,
        is_guarded: servers::is_guarded(access),
        finding: finding.help("use `fastmcp.settings`").fix(fix),
    }
}
