use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::{ElicitationError, RequestContext};
use rmcp::{ErrorData, Json, Peer, RoleServer, ServerHandler, ServiceExt};
use rmcp::{schemars, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Title {
    title: String,
}

rmcp::elicit_safe!(Title);

struct Editor;

#[tool_router]
impl Editor {
    #[tool(description = "Gives a note another title.")]
    async fn rename(
        &self,
        Parameters(old): Parameters<Title>,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        if old.title.trim().is_empty() {
            return Ok(CallToolResult::error(vec![ContentBlock::text("which?")]));
        }
        let message = format!("What instead of {}?", old.title);
        // The user has the last word.
        let text = match context.peer.elicit::<Title>(message).await { //~ rmcp-client-request
            Ok(Some(new)) => format!("{} is now {}", old.title, new.title),
            Err(ElicitationError::UserDeclined) => "declined".to_owned(),
            Err(ElicitationError::UserCancelled) => "cancelled".to_owned(),
            Err(ElicitationError::ParseError { .. }) => "no title".to_owned(),
            Err(ElicitationError::CapabilityNotSupported) => "cannot ask".to_owned(),
            _ => return Err(ErrorData::internal_error("no answer", None)),
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]))
    }

    #[tool(description = "Starts a note.")]
    async fn start(&self, peer: Peer<RoleServer>) -> String {
        let reply = peer.elicit::<Title>("Which title?").await; //~ rmcp-client-request
        let title = reply.ok().flatten();
        title.map_or("untitled".to_owned(), |new| new.title)
    }

    #[tool(description = "Completes a title.")]
    async fn complete(
        &self,
        Parameters(given): Parameters<Title>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Title>, String> {
        if given.title.is_empty() {
            let asked: Option<Title> = context
                .peer
                .elicit("Which title?") //~ rmcp-client-request
                .await
                .map_err(|error| error.to_string())?;
            return asked.map(Json).ok_or("no title".to_owned());
        }
        Ok(Json(given))
    }
}

#[tool_handler]
impl ServerHandler for Editor {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let running = Editor.serve(rmcp::transport::stdio()).await?;
    running.waiting().await?;
    Ok(())
}
