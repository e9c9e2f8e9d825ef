//! The protocol's models and errors, as `mcp.types` has them in 2.x.

mod doubles;
mod dumps;
mod entries;
mod errors;
mod extras;
mod fields;
mod generics;
mod keywords;
mod lookups;
mod meta;
mod resources;
mod results;
mod roots;
mod schemas;
mod uris;
mod versions;
mod wrappers;

use super::Context;

/// What fails on 2.x.
pub fn check_api(context: &Context) {
    fields::check(context);
    errors::check(context);
    wrappers::check(context);
    roots::check(context);
    meta::check(context);
    uris::check(context);
    resources::check(context);
}

/// What runs on 2.x, and means something else there.
pub fn check_behaviour(context: &Context) {
    generics::check(context);
    schemas::check(context);
    extras::check(context);
    dumps::check(context);
    if context.origin.is_migrating() {
        keywords::check(context);
        lookups::check(context);
        results::check(context);
        versions::check(context);
        uris::check_spellings(context);
    }
}
