//! Keeps the settings in a subclass of the server. No use of them changes, so this is right wherever they are used.

use super::super::old_defaults::FIRST_MINOR_WITH_HOST_CHECK;
use super::host_check::Pin;
use super::mount_path;
use super::table::{SETTINGS, Setting};
use super::uses::Uses;
use crate::finding::Fix;
use crate::python::model::{Access, Transport};
use crate::python::patch::{List, Patch, Subclass, free_name, reindented};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

const SETTINGS_CLASS: &str = "class $settings(@{mcp.server.mcpserver.server.Settings}[@{typing.Any}]):";
const SERVER_CLASS: &str = r#"class $server($base):
    """Serves with the HTTP settings that it holds. By itself, the SDK keeps none."""

    settings: $settings

    def __init__(self, *args: @{typing.Any}, **options: @{typing.Any}) -> None:
        http = $settings.model_fields.keys() - @{mcp.server.mcpserver.server.Settings}.model_fields.keys()
        given = {name: options.pop(name) for name in http & options.keys()}
        super().__init__(*args, **options)
        self.settings = $settings(**dict(self.settings), **given)"#;

const DECIDE_HOST_CHECK: &str = r#"
        # The `Host` check depends on the first host, and not on one that is set later.
        is_local = self.settings.host in ("127.0.0.1", "localhost", "::1")
        if is_local and self.settings.transport_security is None:
            self.settings.transport_security = $loopback"#;
const APPLY_HOST_CHECK: &str = r#"
        unchecked = $off
        options["transport_security"] = self.settings.transport_security or unchecked"#;

const BUILD: &str = "

    def $build(self, $parameters**options: @{typing.Any}) -> @{starlette.applications.Starlette}:$updates";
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

const METHODS: [(Transport, &str, &str); 2] = [
    (Transport::StreamableHttp, "streamable_http_app", "run_streamable_http_async"),
    (Transport::Sse, "sse_app", "run_sse_async"),
];

/// What the subclass must hold and do for the servers that will be built from it.
struct Shape {
    settings: Vec<&'static Setting>,
    transports: Vec<Transport>,
    has_mount_path: bool,
    /// `host` or `transport_security` may change after the constructor has run.
    pins_host_check: bool,
}

pub fn keep<'a>(context: &Context<'a, '_>, servers: &[&Uses<'a, '_>]) -> Option<Fix> {
    let (shape, mut patch) = (Shape::of(context, servers), context.patch());
    for argument in servers.iter().flat_map(|uses| &uses.mount_paths) {
        set_before_running(&mut patch, *argument)?;
    }
    let bases = servers.iter().flat_map(|uses| context.model.server_class_names(uses.server()));
    let adds_members = servers.iter().any(|uses| !uses.accesses.is_empty());
    patch.derive_server(
        bases.collect(),
        &Subclass { name: "HttpServer", adds_members, templates: &|at| shape.templates(at) },
    )?;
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

impl Shape {
    fn of<'a>(context: &Context<'a, '_>, servers: &[&Uses<'a, '_>]) -> Self {
        let may_change = |uses: &Uses| {
            let sets_host =
                |access: &Access| access.name == "host" && (access.node.is_stored() || access.is_by_string());
            uses.unknown.is_some() || uses.is_accessed("transport_security") || uses.accesses.iter().any(sets_host)
        };
        let pins_host_check =
            !context.origin.ran_before(FIRST_MINOR_WITH_HOST_CHECK) && servers.iter().any(|uses| may_change(uses));
        let is_used = |name: &str, uses: &Uses| {
            uses.unknown.is_some()
                || uses.given(name).is_some()
                || uses.is_accessed(name)
                || uses.unpacked.iter().any(|&(unpacked, _)| unpacked == name)
                || pins_host_check && ["host", "transport_security"].contains(&name)
        };
        let may_serve = |transport: &Transport, uses: &Uses| {
            uses.is_served_unseen || uses.over_http.iter().any(|serving| serving.transports.contains(transport))
        };
        let transports = METHODS.into_iter().map(|(transport, ..)| transport);
        Self {
            settings: SETTINGS
                .iter()
                .filter(|setting| servers.iter().any(|uses| is_used(setting.name, uses)))
                .collect(),
            transports: transports.filter(|transport| servers.iter().any(|uses| may_serve(transport, uses))).collect(),
            has_mount_path: servers.iter().any(|uses| !uses.mount_paths.is_empty() || uses.unknown.is_some()),
            pins_host_check,
        }
    }

    fn templates(&self, at: Node) -> Vec<String> {
        let field =
            |setting: &&Setting| format!("\n    {}: {} = {}", setting.name, setting.annotation, setting.default(at));
        let mut fields: String = self.settings.iter().map(field).collect();
        if self.has_mount_path {
            fields += "\n    mount_path: str | None = \"/\"";
        }
        let mut code = SERVER_CLASS.to_owned();
        if self.pins_host_check {
            code += &DECIDE_HOST_CHECK.replace("$loopback", &Pin::Loopback.template().replace('\n', "\n            "));
        }
        for (transport, build, run) in METHODS.into_iter().filter(|(transport, ..)| self.transports.contains(transport))
        {
            code += &self.build_method(transport).replace("$build", build);
            code += &self.run_method().replace("$run", run);
        }
        let settings_class = free_name(at, "HttpSettings");
        Vec::from([SETTINGS_CLASS.to_owned() + &fields, code].map(|text| text.replace("$settings", &settings_class)))
    }

    fn build_method(&self, transport: Transport) -> String {
        let is_passed_as_it_is = |setting: &&&Setting| {
            let is_pinned = self.pins_host_check && ["host", "transport_security"].contains(&setting.name);
            setting.is_taken_by(transport) && !setting.is_for_listening && !is_pinned
        };
        let update = |setting: &&Setting| format!("\n        options[\"{0}\"] = self.settings.{0}", setting.name);
        let mut updates: String = self.settings.iter().filter(is_passed_as_it_is).map(update).collect();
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
        let default =
            |setting: &&Setting| format!("\n        options.setdefault(\"{0}\", self.settings.{0})", setting.name);
        match address.map(default).collect::<String>() {
            defaults if defaults.is_empty() => defaults,
            defaults => RUN.replace("$defaults", &defaults),
        }
    }
}
