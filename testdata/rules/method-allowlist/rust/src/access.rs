const OPEN: [&str; 2] = ["initialize", "tools/list"]; //~ method-allowlist
const MENDED: &[&str] = &["initialize", "server/discover", "ping"];
const OF_AN_EDITOR: &[&str] = &["initialize", "shutdown"];

fn is_open(method: Option<&str>) -> bool {
    matches!(method, Some("initialize") | Some("ping")) //~ method-allowlist
}

fn needs_token(method: &str) -> bool {
    method != "initialize" && method != "notifications/initialized" //~ method-allowlist
}

fn is_greeting(request: &rmcp::model::ClientRequest) -> bool {
    use rmcp::model::ClientRequest::{InitializeRequest, PingRequest};
    matches!(request, InitializeRequest(_) | PingRequest(_)) //~ method-allowlist
}

fn cost(method: &str) -> u8 {
    match method {
        "initialize" | "ping" => 1,
        "server/discover" => 2,
        _ => 3,
    }
}
