use rmcp::model::{CreateMessageRequestParams, SamplingMessage};
use rmcp::service::RequestContext;
use rmcp::{
    Peer, RoleServer, ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router,
};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Title {
    title: String,
}

rmcp::elicit_safe!(Title);

struct Editor;

#[tool_router]
impl Editor {
    #[tool(description = "Asks the user for a title.")]
    async fn name(&self, context: RequestContext<RoleServer>) -> String {
        tokio::task::yield_now().await;
        outcome(context.peer.elicit::<Title>("Which title?").await) //~ rmcp-client-request
    }

    #[tool(description = "Asks the model for a title.")]
    async fn invent(&self, peer: Peer<RoleServer>) -> String {
        let messages = vec![SamplingMessage::user_text("A title, please.")];
        let question = CreateMessageRequestParams::new(messages, 20);
        outcome(peer.create_message(question).await) //~ rmcp-client-request
    }

    #[tool(description = "Asks the client for its folders.")]
    async fn locate(&self, peer: Peer<RoleServer>) -> String {
        outcome(peer.list_roots().await) //~ rmcp-client-request
    }
}

#[tool_handler]
impl ServerHandler for Editor {}

fn outcome<Answer, Error>(result: Result<Answer, Error>) -> String {
    if result.is_ok() { "answered" } else { "failed" }.to_owned()
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Editor
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
