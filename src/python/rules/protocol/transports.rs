//! `sse-transport` and `stream-resumption`: the ways to hold a stream open that 2026-07-28 gave up.

use super::{literals, members};
use crate::finding::Finding;
use crate::python::model::{Serving, Transport};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    sse(context);
    resumption(context);
}

fn sse(context: &Context) {
    let model = context.model;
    let is_sse_app = |serving: &Serving| {
        serving.site.call().and_then(|call| call.keyword("transport")?.value()?.string()) == Some("sse")
    };
    let servings = || model.servings().iter().filter(|serving| !model.is_test(serving.site));
    if servings().any(|it| it.transports.contains(&Transport::StreamableHttp) && !is_sse_app(it)) {
        return;
    }
    for serving in servings().filter(|it| it.transports.contains(&Transport::Sse) || is_sse_app(it)) {
        let message =
            "HTTP+SSE is deprecated and may be removed in the next revision; a 2026-07-28 client need not speak it";
        let help = "serve Streamable HTTP, beside it if old clients need it, and give clients the `/mcp` URL";
        context.report(Finding::warning(Rule::SseTransport, serving.site.location(), message).help(help));
    }
}

fn resumption(context: &Context) {
    let model = context.model;
    if model.servings().is_empty() && model.handlers().is_empty() {
        return;
    }
    let is_of_server = |keyword: &Node| {
        let name = keyword.parent().callee_name();
        keyword.is(Kind::Keyword)
            && keyword.value().is_some_and(|value| !value.is(Kind::None))
            && (["run", "FastMCP", "SimpleNamespace"].contains(&name) || name.to_lowercase().contains("http"))
    };
    let stores = model.named("event_store").filter(is_of_server).filter(|&it| !model.is_test(it));
    let closes =
        members::uses(model, &[Type::Context, Type::FastmcpContext, Type::RequestContext], &["close_sse_stream"]);
    let headers = literals::spellings(model, "last-event-id").into_iter().filter_map(literals::read_with);
    let mut sites = stores.chain(closes.into_iter().map(|access| access.node)).chain(headers);
    if let Some(first) = sites.next() {
        context.uses("resumable streams");
        let message = "a 2026-07-28 client cannot resume a stream: if it breaks, the call is lost and sent again";
        let help = "keep this for old clients; make long calls safe to repeat, or return a job id to poll";
        let finding = Finding::warning(Rule::StreamResumption, first.location(), message).help(help);
        context.report(super::labelled(finding, sites.map(|site| (site, "also for old clients only"))));
    }
}
