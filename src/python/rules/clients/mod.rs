//! Code that is a client of a server, as most tests of a server are.

mod assertions;
mod calls;
mod closed;
mod codes;
mod cursors;
mod event_size;
mod foreign_objects;
mod helpers;
mod http;
mod http_timeout;
mod http_wrapper;
mod httpx;
mod httpx_errors;
mod in_memory;
mod listening;
mod mocks;
mod oauth;
mod oauth_records;
mod options;
mod sessions;
mod timeouts;

use super::Context;

/// What fails on 2.x.
pub fn check(context: &Context) {
    http::check(context);
    in_memory::check(context);
    cursors::check(context);
    timeouts::check(context);
    oauth::check(context);
    sessions::check(context);
}

/// What runs on 2.x, and does something else there.
pub fn check_behaviour(context: &Context) {
    httpx::check(context);
    httpx_errors::check(context);
    foreign_objects::check(context);
    http_timeout::check(context);
    closed::check(context);
    listening::check(context);
    codes::check(context);
    if context.origin.is_migrating() {
        assertions::check(context);
        event_size::check(context);
        mocks::check(context);
        oauth_records::check(context);
    }
}
