//! `subscriptions/listen`, on a server that promises to announce changes.

use serde_json::{Map, Value, json};

use crate::probe::Stop;
use crate::probe::exchange::{Exchange, Failure};
use crate::probe::findings::Flaw;
use crate::probe::requests;
use crate::probe::session::Session;
use crate::protocol::meta;
use crate::protocol::method::LISTEN;
use crate::rule::Rule;

const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";

pub fn check(session: &mut Session, capabilities: &Value) -> Result<(), Stop> {
    let promised = ["tools", "prompts", "resources"].into_iter().find(|kind| capabilities[kind]["listChanged"] == true);
    let Some(kind) = promised else { return Ok(()) };
    let (probe, wanted) = (session.probe, format!("{kind}ListChanged"));
    let mut exchange = session.begin(requests::modern(LISTEN, json!({"notifications": {&wanted: true}})));
    session.wait(&mut exchange, probe.deadline(), |exchange| first_message(exchange).is_some());
    let flaw = match (first_message(&exchange), &exchange.answer) {
        (Some(first), _) => fault_in(first, &exchange.request.body["id"], &wanted)
            .map(|fault| Flaw::error(Rule::BrokenSubscription, format!("the first message of `{LISTEN}` {fault}"))),
        (None, Err(Failure::Silent)) => Some(
            Flaw::error(Rule::BrokenSubscription, format!("`{LISTEN}` is never acknowledged"))
                .help("If a proxy is in between, it may be buffering the stream. In nginx, set `proxy_buffering off`."),
        ),
        (None, _) if exchange.result().is_some() => {
            Some(Flaw::error(Rule::BrokenSubscription, format!("`{LISTEN}` ends without being acknowledged")))
        }
        (None, _) => {
            session.accept(&exchange)?;
            let message =
                format!("the server declares `{kind}.listChanged`, but `{LISTEN}` gets {}", exchange.outcome());
            Some(Flaw::warning(Rule::BrokenSubscription, message).help("It is now the only way to hear of a change."))
        }
    };
    if let Some(flaw) = flaw {
        probe.findings.add(&exchange, flaw);
    }
    if !probe.is_http() {
        session
            .tell(requests::notification("notifications/cancelled", json!({"requestId": exchange.request.body["id"]})));
    }
    Ok(())
}

/// On stdio, messages that have nothing to do with the subscription share its channel.
fn first_message(exchange: &Exchange) -> Option<&Value> {
    exchange.other_messages.iter().find(|message| {
        let method = message["method"].as_str().unwrap_or_default();
        exchange.head.is_some() || method == ACKNOWLEDGED || method.ends_with("/list_changed")
    })
}

fn fault_in(first: &Value, id: &Value, wanted: &str) -> Option<String> {
    let params = &first["params"];
    let granted = params["notifications"].as_object();
    let unasked = |granted: &Map<_, _>| {
        let is_on = |value: &Value| value == true || value.as_array().is_some_and(|uris| !uris.is_empty());
        granted.iter().find(|&(kind, value)| kind != wanted && is_on(value)).map(|(kind, _)| kind.clone())
    };
    if first["method"] != ACKNOWLEDGED {
        Some("is not the acknowledgement".to_owned())
    } else if params["_meta"][meta::SUBSCRIPTION] != *id {
        Some(format!("lacks the request's id as its `{}`", meta::SUBSCRIPTION))
    } else if let Some(granted) = granted {
        unasked(granted).map(|kind| format!("grants `{kind}`, which was not asked for"))
    } else {
        Some("does not say which `notifications` will come".to_owned())
    }
}
