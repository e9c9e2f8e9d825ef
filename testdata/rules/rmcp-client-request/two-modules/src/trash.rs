use rmcp::model::CallToolResult;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, tool, tool_router};

pub struct Trash;

#[tool_router]
impl Trash {
    #[tool(description = "Removes all.")]
    async fn empty_the_trash_can(
        &self,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let reply = context.peer.elicit::<crate::Sure>("Sure?").await; //~ rmcp-client-request
        reply.map_err(|_| ErrorData::invalid_request("not sure", None))?;
        Ok(CallToolResult::success(Vec::new()))
    }
}
