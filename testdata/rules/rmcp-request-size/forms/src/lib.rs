use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

pub struct Notes;

impl ServerHandler for Notes {}

type Service = StreamableHttpService<Notes, LocalSessionManager>;

pub fn given(config: StreamableHttpServerConfig) -> Service {
    Service::new(|| Ok(Notes), Default::default(), config) //~ rmcp-request-size
}

pub fn inferred() -> Service {
    let config = Default::default();
    Service::new(|| Ok(Notes), Default::default(), config) //~ rmcp-request-size
}
