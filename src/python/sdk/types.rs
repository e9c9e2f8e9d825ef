//! The types of objects that come from outside the project.

use std::fmt;

use serde::{Deserialize, Deserializer};

/// Declares `Type`. A variant's name in the tables is its own, unless another is given.
macro_rules! types {
    ($($variant:ident $(= $name:literal)?,)*) => {
        /// The type of an object that a library made. A type of the SDK is the same variant in both generations, from
        /// whichever module it is imported.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Type<'a> {
            $($variant,)*
            /// A type of the SDK that no rule or table names, or the result of a method of the SDK that none lists.
            Unlisted(&'a str),
            /// A type of another library, by the path of what was called: `sqlite3.connect`, `httpx.Client.get`.
            External(&'a str),
        }

        impl<'a> Type<'a> {
            /// The variant that has this name in the tables.
            pub fn listed(name: &str) -> Option<Type<'static>> {
                match name {
                    $(types!(@name $variant $($name)?) => Some(Type::$variant),)*
                    _ => None,
                }
            }

            /// The name in the tables and in messages, or the path of an external type.
            pub fn name(self) -> &'a str {
                match self {
                    $(Self::$variant => types!(@name $variant $($name)?),)*
                    Self::Unlisted(name) | Self::External(name) => name,
                }
            }
        }
    };
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $name:literal) => { $name };
}

types! {
    // Servers, clients and what they are made of.
    AcceptedElicitation, AuthSettings, BinaryResource, Client, ClientCredentialsOAuthProvider,
    ClientRegistrationOptions, ClientRequestContext, ClientSession, ClientSessionGroup, ClientSessionParameters,
    Context, DirectoryResource, Elicit, FileResource, FunctionResource, HttpRequest, HttpResource,
    InitializationOptions, ListRoots, MCPError, MCPServer, OAuthClientInformationFull, OAuthClientMetadata,
    OAuthClientProvider, OAuthMetadata, PrivateKeyJWTOAuthProvider, PromptManager, ProtectedResourceMetadata,
    RequestContext, RequestHandler, Resolve, ResourceError, ResourceManager, ResourceNotFoundError, Sample, Server,
    ServerSession, ServerSessionT, SessionMessage, Settings, SseServerTransport, StreamableHTTPServerTransport,
    StreamableHTTPSessionManager, StreamableHTTPTransport, StreamableHttpParameters, TextResource, ToolError,
    ToolManager, TransportSecuritySettings, Uri, UrlElicitationRequiredError,

    // The standalone `fastmcp` package.
    FastmcpServer = "fastmcp.FastMCP",
    FastmcpContext = "fastmcp.Context",
    FastmcpClient = "fastmcp.Client",

    // The high-level server's own classes, which share their names with protocol models.
    ServerTool = "server.Tool",
    ServerPrompt = "server.Prompt",
    ServerPromptArgument = "server.PromptArgument",
    ServerResource = "server.Resource",
    ServerResourceTemplate = "server.ResourceTemplate",

    // The results of the SDK's functions.
    ConstructRedirectUri = "construct_redirect_uri",
    CreateClientServerMemoryStreams = "create_client_server_memory_streams",
    CreateMcpHttpClient = "create_mcp_http_client",
    ElicitUrl = "elicit_url",
    ElicitWithValidation = "elicit_with_validation",
    SseClient = "sse_client",
    StdioServer = "stdio_server",
    StreamableHttpClient = "streamable_http_client",
    OldStreamableHttpClient = "streamablehttp_client",

    // The protocol's models, as in `models.toml`.
    RequestMeta = "RequestParams.Meta",
    NotificationMeta = "NotificationParams.Meta",
    Annotations, AudioContent, BaseMetadata, BlobResourceContents, CallToolRequest, CallToolRequestParams,
    CallToolResult, CancelTaskRequest, CancelTaskRequestParams, CancelTaskResult, CancelledNotification,
    CancelledNotificationParams, ClientCapabilities, ClientNotification, ClientRequest, ClientResult,
    ClientTasksCapability, ClientTasksRequestsCapability, CompleteRequest, CompleteRequestParams, CompleteResult,
    Completion, CompletionArgument, CompletionContext, CompletionsCapability, CreateMessageRequest,
    CreateMessageRequestParams, CreateMessageResult, CreateMessageResultWithTools, CreateTaskResult,
    ElicitCompleteNotification, ElicitCompleteNotificationParams, ElicitRequest, ElicitRequestFormParams,
    ElicitRequestURLParams, ElicitResult, ElicitationCapability, ElicitationRequiredErrorData, EmbeddedResource,
    EmptyResult, ErrorData, FormElicitationCapability, GetPromptRequest, GetPromptRequestParams, GetPromptResult,
    GetTaskPayloadRequest, GetTaskPayloadRequestParams, GetTaskPayloadResult, GetTaskRequest, GetTaskRequestParams,
    GetTaskResult, Icon, ImageContent, Implementation, InitializeRequest, InitializeRequestParams, InitializeResult,
    InitializedNotification, JSONRPCError, JSONRPCMessage, JSONRPCNotification, JSONRPCRequest, JSONRPCResponse,
    ListPromptsRequest, ListPromptsResult, ListResourceTemplatesRequest, ListResourceTemplatesResult,
    ListResourcesRequest, ListResourcesResult, ListRootsRequest, ListRootsResult, ListTasksRequest, ListTasksResult,
    ListToolsRequest, ListToolsResult, LoggingCapability, LoggingMessageNotification, LoggingMessageNotificationParams,
    ModelHint, ModelPreferences, Notification, NotificationParams, PaginatedRequest, PaginatedRequestParams,
    PaginatedResult, PingRequest, ProgressNotification, ProgressNotificationParams, Prompt, PromptArgument,
    PromptListChangedNotification, PromptMessage, PromptReference, PromptsCapability, ReadResourceRequest,
    ReadResourceRequestParams, ReadResourceResult, RelatedTaskMetadata, Request, RequestParams, Resource,
    ResourceContents, ResourceLink, ResourceListChangedNotification, ResourceReference, ResourceTemplate,
    ResourceTemplateReference, ResourceUpdatedNotification, ResourceUpdatedNotificationParams, ResourcesCapability,
    Result, Root, RootsCapability, RootsListChangedNotification, SamplingCapability, SamplingContextCapability,
    SamplingMessage, SamplingToolsCapability, ServerCapabilities, ServerNotification, ServerRequest, ServerResult,
    ServerTasksCapability, ServerTasksRequestsCapability, SetLevelRequest, SetLevelRequestParams, SubscribeRequest,
    SubscribeRequestParams, Task, TaskMetadata, TaskStatusNotification, TaskStatusNotificationParams,
    TasksCallCapability, TasksCancelCapability, TasksCreateElicitationCapability, TasksCreateMessageCapability,
    TasksElicitationCapability, TasksListCapability, TasksSamplingCapability, TasksToolsCapability, TextContent,
    TextResourceContents, Tool, ToolAnnotations, ToolChoice, ToolExecution, ToolListChangedNotification,
    ToolResultContent, ToolUseContent, ToolsCapability, UnsubscribeRequest, UnsubscribeRequestParams,
    UrlElicitationCapability,
}

impl<'a> Type<'a> {
    /// The path of a type from another library.
    pub fn external_path(self) -> Option<&'a str> {
        if let Self::External(path) = self { Some(path) } else { None }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A table may only name a listed type.
impl<'de> Deserialize<'de> for Type<'static> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Type::listed(&name).ok_or_else(|| serde::de::Error::custom(format!("`{name}` is no variant of `Type`")))
    }
}
