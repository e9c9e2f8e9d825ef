use mcp::model::Content; //~ rmcp-renamed

pub fn greeting() -> Content { //~ rmcp-renamed
    ::mcp::model::Content::text("good morning") //~ rmcp-renamed
}
