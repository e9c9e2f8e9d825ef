use rmcp::model::{ServerCapabilities, ServerInfo};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

#[derive(Clone)]
struct Forecast;

#[tool_router]
impl Forecast {
    #[tool(description = "Tell tomorrow's weather")]
    fn tomorrow(&self) -> String {
        sky().to_owned()
    }
}

#[tool_handler]
impl ServerHandler for Forecast {
    fn get_info(&self) -> ServerInfo {
        ServerInfo::new(ServerCapabilities::builder().enable_tools().build())
    }
}

fn sky() -> &'static str {
    "sunny"
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Forecast.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

#[test]
fn the_sky_is_clear() {
    assert!(sky().starts_with("sun"));
}
