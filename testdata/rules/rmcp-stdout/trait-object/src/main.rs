use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

trait Store: Send + Sync {
    fn total(&self) -> usize;
}

struct Memory;

impl Store for Memory {
    fn total(&self) -> usize {
        println!("counting"); //~ rmcp-stdout
        3
    }
}

struct Notes(Box<dyn Store>);

#[tool_router]
impl Notes {
    #[tool(description = "Counts the notes.")]
    fn count(&self) -> String {
        self.0.total().to_string()
    }
}

#[tool_handler]
impl ServerHandler for Notes {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let notes = Notes(Box::new(Memory));
    let running = notes.serve(rmcp::transport::stdio()).await?;
    running.waiting().await?;
    Ok(())
}
