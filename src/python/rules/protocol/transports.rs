//! `sse-transport` and `stream-resumption`: the ways to hold a stream open that 2026-07-28 gave up.

use super::{literals, members};
use crate::protocol::deprecation::Deprecation;
use crate::protocol::{findings, header};
use crate::python::model::{Serving, Transport};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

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
    if servings().any(|serving| serving.transports.contains(&Transport::StreamableHttp) && !is_sse_app(serving)) {
        return;
    }
    for serving in servings().filter(|serving| serving.transports.contains(&Transport::Sse) || is_sse_app(serving)) {
        context.report(Deprecation::SseTransport.warning(serving.site.location()));
    }
}

fn resumption<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    if model.servings().is_empty() && model.handlers().is_empty() {
        return;
    }
    let is_set =
        |keyword: &Node<'_>| keyword.is(Kind::Keyword) && keyword.value().is_some_and(|value| !value.is(Kind::None));
    let is_for_server = |call: Node<'a>| {
        model.constructed(call).is_some()
            || call.callee_name() == "SimpleNamespace"
            || model.servings().iter().any(|serving| serving.site.call() == Some(call))
    };
    let stores = model.named("event_store").filter(is_set);
    let stores = stores.filter(|&keyword| !model.is_test(keyword) && is_for_server(keyword.parent()));
    let contexts = [Type::Context, Type::FastmcpContext, Type::RequestContext];
    let closes = members::uses(model, &contexts, &["close_sse_stream"]).into_iter().map(|access| access.node);
    let headers = literals::spellings(model, header::LAST_EVENT).into_iter().filter_map(literals::read_with);
    let mut sites = stores.chain(closes).chain(headers);
    if let Some(first) = sites.next() {
        context.uses("resumable streams");
        let others = sites.map(|site| (site, "also for old clients only"));
        context.report(super::labelled(findings::stream_resumption(first.location()), others));
    }
}
