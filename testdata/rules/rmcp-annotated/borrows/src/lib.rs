use rmcp::model::{CallToolResult, Content, RawContent};

pub fn all(result: &CallToolResult) -> Vec<&RawContent> {
    result.content.iter().map(|block| &block.raw).collect() //~ rmcp-annotated
}

pub fn shared(blocks: &mut [Content]) -> Vec<&RawContent> {
    blocks.iter_mut().map(|block| &block.raw).collect() //~ rmcp-annotated
}

pub fn first(result: &CallToolResult) -> Option<(&RawContent, bool)> {
    result.content.first().map(|block| (&block.raw, true)) //~ rmcp-annotated
}

pub fn count(result: &CallToolResult) -> usize {
    let mut seen = Vec::new();
    for block in &result.content {
        seen.push(&block.raw); //~ rmcp-annotated
    }
    seen.len()
}

pub fn length(block: &Content) -> usize {
    match block.raw { //~ rmcp-annotated
        RawContent::Text(ref text) => text.text.len(),
        _ => 0,
    }
}

pub fn is_text(block: Content) -> bool {
    matches!(&block.raw, RawContent::Text(_)) //~ rmcp-annotated
}
