//! Code that compiles on rmcp 3 and does something else. Each test shows the fault, and that it is reported or fixed.

use serde_json::{Value, json};

use crate::cases::CASES;
use crate::client::{Client, NEW, OLD};
use crate::program;

/// A client of each era for a case in which `--fix` leaves an error of the case's rule.
fn reported(case: &str) -> [Client; 2] {
    let errors = &CASES[case].errors;
    assert!(errors.contains(case.split('/').next().unwrap()), "{errors:?}");
    [OLD, NEW].map(|version| Client::of(case, version))
}

/// The same for a case in which it leaves none.
fn fixed(case: &str) -> [Client; 2] {
    assert!(CASES[case].errors.is_empty(), "{:?}", CASES[case].errors);
    [OLD, NEW].map(|version| Client::of(case, version))
}

fn calls<const N: usize>(client: &mut Client, tools: [&str; N]) -> [String; N] {
    tools.map(|tool| client.call(tool, json!({})))
}

fn result(client: &mut Client, method: &str) -> Value {
    client.request(method, json!({}))["result"].take()
}

#[test]
fn state_made_by_the_factory_lasts_for_one_request() {
    let [mut old, mut new] = reported("factory-state/counter");
    assert_eq!(calls(&mut old, ["draw", "draw"]), ["1", "2"]);
    assert_eq!(calls(&mut new, ["draw", "draw"]), ["1", "1"]);
    for mut client in fixed("factory-state/counter unsafe") {
        assert_eq!(calls(&mut client, ["draw", "draw"]), ["1", "2"]);
    }
}

#[test]
fn a_check_in_initialize_is_bypassed() {
    let [old, mut new] = reported("initialize/access-check");
    assert_eq!(old.greeting["error"]["message"], "not the owner");
    assert_eq!(calls(&mut new, ["combination"]), ["4-8-15"]);
}

#[test]
fn peer_info_is_empty_and_its_replacement_is_not() {
    let [mut old, mut new] = reported("peer-info/greeting");
    assert_eq!(calls(&mut old, ["greet", "part"]), ["hello, visitor", "bye, visitor"]);
    assert_eq!(calls(&mut new, ["greet", "part"]), ["hello, visitor", "bye, stranger"]);
}

#[test]
fn a_stored_peer_is_closed() {
    let [mut old, mut new] = reported("stored-peer/watchers");
    assert_eq!(calls(&mut old, ["watch", "ring"]), ["watching", "heard"]);
    assert_eq!(calls(&mut new, ["watch", "ring"]), ["watching", "unheard"]);
}

#[test]
fn state_under_the_session_id_has_no_key() {
    let [mut old, mut new] = reported("session-id/visits");
    assert_eq!(calls(&mut old, ["visit"]), ["visit 1 of a session"]);
    assert_eq!(calls(&mut new, ["visit"]), ["visit 1 of nobody"]);
}

#[test]
fn requests_to_the_client_fail() {
    let [mut old, mut new] = reported("client-request/questions");
    assert_eq!(calls(&mut old, ["name", "invent", "locate"]), ["answered"; 3]);
    assert_eq!(calls(&mut new, ["name", "invent", "locate"]), ["failed"; 3]);
}

#[test]
fn retired_methods_are_not_found() {
    let [mut old, mut new] = reported("retired-method/subscriptions");
    for (method, params) in
        [("resources/subscribe", json!({"uri": "notes://a"})), ("logging/setLevel", json!({"level": "info"}))]
    {
        assert_eq!(old.request(method, params.clone())["result"], json!({}));
        assert_eq!(new.request(method, params)["error"]["code"], -32601);
    }
}

#[test]
fn the_router_in_a_field_is_passed_over() {
    let names = |mut client| {
        let tools = result(&mut client, "tools/list")["tools"].take();
        Vec::from_iter(tools.as_array().unwrap().iter().map(|tool| tool["name"].clone()))
    };
    assert_eq!(names(Client::of("lost-router/merged unfixed", OLD)), ["erase"]);
    assert_eq!(fixed("lost-router/merged").map(names), [["search"], ["search"]]);
}

#[test]
fn a_short_list_of_versions_keeps_new_clients_out() {
    let [mut old, mut new] = reported("protocol-versions/override");
    assert_eq!(result(&mut old, "ping"), json!({}));
    assert_eq!(new.request("tools/list", json!({}))["error"]["data"]["supported"], json!([OLD]));
}

#[test]
fn an_early_release_leaves_out_cache_hints() {
    let case = "cache-hints/early-release";
    let early = program::build("=3.1.4", CASES.get_key_value(case));
    let hints = |mut client| {
        let list = result(&mut client, "tools/list");
        assert_eq!(list["tools"], json!([]));
        ["ttlMs", "cacheScope"].map(|hint| list.get(hint).is_some())
    };
    assert_eq!(hints(Client::of_program(&early, case, NEW)), [false, false]);
    let [_, new] = fixed(case);
    assert_eq!(hints(new), [true, true]);
}

#[test]
fn a_list_for_one_client_is_offered_to_every_cache() {
    let ([_, public], [_, private]) = (reported("public-cache/by-client"), fixed("public-cache/by-client unsafe"));
    for (mut client, scope) in [(public, "public"), (private, "private")] {
        let list = result(&mut client, "resources/list");
        assert_eq!([&list["resources"][0]["uri"], &list["cacheScope"]], ["notes://visitor", scope]);
    }
}

#[test]
fn a_foreign_host_is_refused() {
    for client in reported("allowed-hosts/before-the-check") {
        assert_eq!(client.status_for_host("notes.example"), 403);
        assert_ne!(client.status_for_host("localhost"), 403);
    }
}

#[test]
fn a_large_request_is_refused() {
    let limited = Client::of("request-size/before-the-limit unfixed", NEW);
    assert!(limited.takes_body_of(4 << 20) && !limited.takes_body_of(5 << 20));
    for client in fixed("request-size/before-the-limit") {
        assert!(client.takes_body_of(5 << 20));
    }
}

#[test]
fn prints_land_among_the_messages() {
    let noise = |mut client: Client| {
        assert_eq!(calls(&mut client, ["count"]), ["3"]);
        client.noise.join(", ")
    };
    assert_eq!(noise(Client::of("stdout/tool unfixed", NEW)), "starting, counting, adding up");
    assert_eq!(fixed("stdout/tool").map(noise), ["", ""]);
}

#[test]
fn a_schema_that_is_no_object_ends_the_server() {
    assert_eq!(Client::of("input-schema/not-objects unfixed", OLD).greeting, Value::Null);
    for mut client in fixed("input-schema/not-objects") {
        assert_eq!(client.call("open", json!({"id": 7})), "note 7");
        assert_eq!(client.call("echo", json!({"a": 1})), r#"{"a":1}"#);
    }
}
