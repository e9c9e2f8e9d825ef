use http::{HeaderName, header};
use tower_http::cors::{Any, CorsLayer};

fn for_old_clients() -> CorsLayer {
    CorsLayer::new().allow_headers([ //~ header-allowlist
        header::CONTENT_TYPE,
        HeaderName::from_static("mcp-session-id"),
    ])
}

fn for_all() -> CorsLayer {
    CorsLayer::new().allow_headers(Any)
}

fn for_other_routes() -> CorsLayer {
    CorsLayer::new().allow_headers([HeaderName::from_static("x-trace")])
}
