//! The function that stands in for `streamablehttp_client`, with only the parameters that its callers use.

use super::helpers::StandIn;
use super::httpx::import_httpx2;
use crate::python::patch::Patch;
use crate::python::syntax::Node;

/// Those after `url`, in their old order, with their types and defaults.
const PARAMETERS: [(&str, &str); 6] = [
    ("headers", "dict[str, str] | None = None"),
    ("timeout", "SECONDS = 30"),
    ("sse_read_timeout", "SECONDS = 300"),
    ("terminate_on_close", "bool = True"),
    ("httpx_client_factory", "@{collections.abc.Callable}[..., HTTPX.AsyncClient] = HTTPX.AsyncClient"),
    ("auth", "HTTPX.Auth | None = None"),
];

const FUNCTION: &str = r#"@@{contextlib.asynccontextmanager}
async def NAME(PARAMETERS) -> @{collections.abc.AsyncIterator}[tuple[@{typing.Any}, @{typing.Any}, @{collections.abc.Callable}[[], str | None]]]:
    """Connect over Streamable HTTP. The third item gives the session's id."""
    session_id: str | None = None

    async def note_session(response: HTTPX.Response) -> None:
        nonlocal session_id
        session_id = response.headers.get("mcp-session-id", session_id)

CONVERSIONS    http_client = FACTORY(OPTIONS)
    http_client.event_hooks["response"].append(note_session)
    transport = @{mcp.client.streamable_http.streamable_http_client}(url, http_client=http_client, TERMINATEmax_sse_event_size=None)
    async with http_client, transport as (read, write):
        yield read, write, lambda: session_id"#;

pub fn define<'a>(patch: &mut Patch<'a, '_>, stand_in: &StandIn<'a>) -> String {
    let is_passed = |call: &Node, name: &str, position: usize| {
        call.has_unpacked_arguments() || call.argument(name, position).is_some()
    };
    let numbered = PARAMETERS.iter().zip(1..);
    let used = numbered.filter(|&(&(name, _), position)| {
        stand_in.calls.as_ref().is_none_or(|calls| calls.iter().any(|call| is_passed(call, name, position)))
    });
    let used: Vec<_> = used.map(|(parameter, _)| *parameter).collect();
    let has = |wanted: &str| used.iter().any(|&(name, _)| name == wanted);
    let has_timedeltas = patch.model.named("timedelta").next().is_some();

    let parameters = used.iter().map(|(name, declaration)| format!(", {name}: {declaration}"));
    let timeouts = ["timeout", "sse_read_timeout"].into_iter().filter(|name| has_timedeltas && has(name));
    let conversions = timeouts.map(|name| {
        format!("    if isinstance({name}, @{{datetime.timedelta}}):\n        {name} = {name}.total_seconds()\n")
    });
    let or_default = |name, default| if has(name) { name } else { default };
    let timeout = format!(
        "timeout=HTTPX.Timeout({}, read={})",
        or_default("timeout", "30"),
        or_default("sse_read_timeout", "300")
    );
    // A factory is always given all three.
    let options = ["headers", "auth"].into_iter().filter(|name| has(name) || has("httpx_client_factory"));
    let options: Vec<_> = options.map(|name| format!("{name}={}", or_default(name, "None"))).chain([timeout]).collect();

    let template = FUNCTION
        .replace("PARAMETERS", &format!("url: str{}", parameters.collect::<String>()))
        .replace("CONVERSIONS", &conversions.collect::<String>())
        .replace("FACTORY", or_default("httpx_client_factory", "HTTPX.AsyncClient"))
        .replace("OPTIONS", &options.join(", "))
        .replace("TERMINATE", if has("terminate_on_close") { "terminate_on_close=terminate_on_close, " } else { "" })
        .replace("SECONDS", if has_timedeltas { "float | @{datetime.timedelta}" } else { "float" })
        .replace("HTTPX", &import_httpx2(patch, stand_in.scope()))
        .replace("NAME", &stand_in.name);
    patch.code(stand_in.scope(), &template)
}
