use rmcp::{ServerHandler, tool, tool_handler, tool_router};

pub struct Notes;

#[tool_router]
impl Notes {
    #[tool(description = "Counts the notes.")]
    fn count(&self) -> String {
        "3".to_owned()
    }
}

#[tool_handler] //~ rmcp-cache-hints
impl ServerHandler for Notes {}
