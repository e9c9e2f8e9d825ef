mod cors;

use rmcp::transport::StreamableHttpService;

pub fn service() {
    StreamableHttpService::new(|| Ok(Notes), Default::default(), Default::default());
}
