//! Keeps the settings in a subclass of the server. No use of them changes, so this is right wherever they are used.

use super::super::old_defaults::FIRST_MINOR_WITH_HOST_CHECK;
use super::host_check::Pin;
use super::table::{SETTINGS, Setting};
use super::uses::Uses;
use super::{mount_path, values};
use crate::finding::Fix;
use crate::python::model::{Access, Model, Transport};
use crate::python::patch::{List, Patch, Subclass, reindented};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

const CLASS: &str = r#"class $server($base):
    """Serves with the HTTP settings that it holds. By itself, the SDK keeps none."""

    settings: @{typing.Any}

    def __init__(self, *args: @{typing.Any}, $parameters, **options: @{typing.Any}) -> None:
        super().__init__(*args, **options)$host_check
        self.settings = @{types.SimpleNamespace}(**dict(self.settings), $fields)"#;

const DECIDE_HOST_CHECK: &str = r#"
        # The `Host` check depends on this host, and not on one that is set later.
        if transport_security is None and host in ("127.0.0.1", "localhost", "::1"):
            transport_security = $loopback"#;
const APPLY_HOST_CHECK: &str = r#"
        unchecked = $off
        options["transport_security"] = self.settings.transport_security or unchecked"#;

const BUILD: &str = "

    def $build(self, $parameters**options: @{typing.Any}) -> @{starlette.applications.Starlette}:$updates";
const UPDATE: &str = r#"
        options["$name"] = self.settings.$name"#;
const UPDATE_EACH: &str = "
        for name in ($names):
            options[name] = getattr(self.settings, name)";
const PLAIN_RESULT: &str = "
        return super().$build(**options)";
const MOUNTED_RESULT: &str = r#"
        # Clients are told to post under the prefix, which a proxy or a mount strips.
        prefix = (mount_path or self.settings.mount_path or "").rstrip("/")
        served = options.get("message_path", "/messages/")
        options["message_path"] = prefix + served
        app = super().sse_app(**options)
        for index, route in enumerate(app.routes):
            if isinstance(route, @{starlette.routing.Mount}) and route.path == (prefix + served).rstrip("/"):
                app.routes[index] = @{starlette.routing.Mount}(served, app=route.app)
        return app"#;
const RUN: &str = "

    async def $run(self, **options: @{typing.Any}) -> None:$defaults
        await super().$run(**options)";
const DEFAULT: &str = r#"
        options.setdefault("$name", self.settings.$name)"#;

/// Each transport, with the methods that build its app and that serve it.
const METHODS: [(Transport, &str, &str); 2] = [
    (Transport::StreamableHttp, "streamable_http_app", "run_streamable_http_async"),
    (Transport::Sse, "sse_app", "run_sse_async"),
];
/// With more settings than this, a loop passes them on.
const MOST_UPDATES: usize = 4;
/// The methods of a pydantic model, which the subclass's `settings` is not.
const MODEL_METHODS: [&str; 5] = ["dict", "json", "model_copy", "model_dump", "model_dump_json"];

/// What the subclass must hold and do for the servers that will be built from it.
struct Shape {
    settings: Vec<&'static Setting>,
    /// The settings that may be given as text, which the 1.x constructor converted.
    converted: Vec<&'static str>,
    transports: Vec<Transport>,
    has_mount_path: bool,
    /// `host` or `transport_security` may change after the constructor has run.
    pins_host_check: bool,
}

pub fn keep<'a>(context: &Context<'a, '_>, servers: &[&Uses<'a, '_>]) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    if MODEL_METHODS.iter().any(|method| !model.method_calls(Type::Settings, method).is_empty()) {
        return None;
    }
    for &argument in servers.iter().flat_map(|uses| &uses.mount_paths) {
        set_before_running(&mut patch, argument)?;
    }
    let shape = Shape::of(context, servers);
    let bases = servers.iter().flat_map(|uses| model.server_class_names(uses.server())).collect();
    let adds_members = servers.iter().any(|uses| !uses.accesses.is_empty());
    let subclass = Subclass { name: "HttpServer", adds_members, templates: &|at| vec![shape.template(at)] };
    patch.derive_server(bases, &subclass)?;
    Some(patch.safe())
}

/// `run()` no longer takes a `mount_path`. In 1.x, giving it one set `settings.mount_path`.
fn set_before_running<'a>(patch: &mut Patch<'a, '_>, argument: Node<'a>) -> Option<()> {
    let Some(call) = argument.parent().only(Kind::Call).filter(|call| call.callee_name().starts_with("run")) else {
        return Some(());
    };
    let server = call.receiver().filter(|server| server.descendants().all(|part| !part.is(Kind::Call)))?;
    let statement = call.with_await().parent().only(Kind::ExpressionStatement)?;
    let prefix = reindented(mount_path::value(argument));
    patch.add(List::of(call).remove(argument).edit());
    patch.insert_before(statement, &format!("{}.settings.mount_path = {prefix}", server.text()))
}

fn may_change_host_check(uses: &Uses) -> bool {
    let sets_host = |access: &Access| access.name == "host" && (access.node.is_stored() || access.is_by_string());
    uses.unknown.is_some() || uses.is_accessed("transport_security") || uses.accesses.iter().any(sets_host)
}

fn may_be_given_as_text<'a>(model: &Model<'a>, uses: &Uses<'a, '_>, setting: &Setting) -> bool {
    let is_out_of_sight = uses.unknown.is_some() || uses.unpacked.iter().any(|&(name, _)| name == setting.name);
    is_out_of_sight || uses.given(setting.name).is_some_and(|value| values::needs_conversion(model, setting, value))
}

impl Shape {
    fn of<'a>(context: &Context<'a, '_>, servers: &[&Uses<'a, '_>]) -> Self {
        let of_any = |is_so: &dyn Fn(&Uses<'a, '_>) -> bool| servers.iter().any(|uses| is_so(uses));
        let had_host_check = !context.origin.ran_before(FIRST_MINOR_WITH_HOST_CHECK);
        let pins_host_check = had_host_check && of_any(&|uses| may_change_host_check(uses));
        let is_used = |setting: &&Setting| {
            pins_host_check && decides_host_check(setting) || of_any(&|uses| uses.may_use(setting.name))
        };
        let is_converted = |setting: &&Setting| of_any(&|uses| may_be_given_as_text(context.model, uses, setting));
        let transports = METHODS.into_iter().map(|(transport, ..)| transport);
        Self {
            settings: SETTINGS.iter().filter(is_used).collect(),
            converted: SETTINGS.iter().filter(is_converted).map(|setting| setting.name).collect(),
            transports: transports.filter(|&transport| of_any(&|uses| uses.may_be_served_on(transport))).collect(),
            has_mount_path: of_any(&|uses| !uses.mount_paths.is_empty() || uses.unknown.is_some()),
            pins_host_check,
        }
    }

    fn template(&self, at: Node) -> String {
        let (mut parameters, mut fields) = (Vec::new(), Vec::new());
        for setting in &self.settings {
            parameters.push(format!("{}: {} = {}", setting.name, setting.annotation, setting.default(at)));
            fields.push(format!("{}={}", setting.name, self.stored_value(setting)));
        }
        if self.has_mount_path {
            parameters.push(r#"mount_path: str = "/""#.to_owned());
            fields.push("mount_path=mount_path".to_owned());
        }
        let loopback = Pin::Loopback.template().replace('\n', "\n            ");
        let host_check =
            if self.pins_host_check { DECIDE_HOST_CHECK.replace("$loopback", &loopback) } else { String::new() };
        let mut code = CLASS.replace("$parameters", &parameters.join(", ")).replace("$fields", &fields.join(", "));
        code = code.replace("$host_check", &host_check);
        for (transport, build, run) in METHODS.into_iter().filter(|(transport, ..)| self.transports.contains(transport))
        {
            code += &self.build_method(transport).replace("$build", build);
            code += &self.run_method().replace("$run", run);
        }
        code
    }

    fn stored_value(&self, setting: &Setting) -> String {
        let name = setting.name;
        match setting.annotation {
            _ if !self.converted.contains(&name) => name.to_owned(),
            "int" => format!("int({name})"),
            "bool" => format!("@{{pydantic.TypeAdapter}}(bool).validate_python({name})"),
            optional => match optional.strip_suffix(" | None").filter(|number| ["int", "float"].contains(number)) {
                Some(number) => format!("None if {name} is None else {number}({name})"),
                None => name.to_owned(),
            },
        }
    }

    fn build_method(&self, transport: Transport) -> String {
        let is_passed_as_it_is = |setting: &&&Setting| {
            let is_pinned = self.pins_host_check && decides_host_check(setting);
            setting.is_taken_by(transport) && !setting.is_for_listening && !is_pinned
        };
        let names: Vec<_> = self.settings.iter().filter(is_passed_as_it_is).map(|setting| setting.name).collect();
        let mut updates = match names.len() > MOST_UPDATES {
            true => UPDATE_EACH.replace("$names", &format!("\"{}\"", names.join("\", \""))),
            false => names.iter().map(|name| UPDATE.replace("$name", name)).collect(),
        };
        if self.pins_host_check {
            updates += &APPLY_HOST_CHECK.replace("$off", Pin::Off.template());
        }
        let (parameters, result) = match self.has_mount_path && transport == Transport::Sse {
            true => ("mount_path: str | None = None, ", MOUNTED_RESULT),
            false if updates.is_empty() => return String::new(),
            false => ("", PLAIN_RESULT),
        };
        BUILD.replace("$parameters", parameters).replace("$updates", &updates) + result
    }

    fn run_method(&self) -> String {
        let address = self.settings.iter().filter(|setting| ["host", "port"].contains(&setting.name));
        let defaults: String = address.map(|setting| DEFAULT.replace("$name", setting.name)).collect();
        if defaults.is_empty() { defaults } else { RUN.replace("$defaults", &defaults) }
    }
}

fn decides_host_check(setting: &Setting) -> bool {
    ["host", "transport_security"].contains(&setting.name)
}
