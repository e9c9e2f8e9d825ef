//! The decorators of the 1.x low-level server, and the method that each one's handler answers.

use super::Type;
use crate::protocol::method;

pub struct Decorator {
    pub name: &'static str,
    pub method: &'static str,
    /// What a 2.x handler is given.
    pub params: Type<'static>,
    /// What it returns. `None` for a notification.
    pub result: Option<Type<'static>>,
}

const fn request(name: &'static str, method: &'static str, params: Type<'static>, result: Type<'static>) -> Decorator {
    Decorator { name, method, params, result: Some(result) }
}

pub const DECORATORS: [Decorator; 12] = [
    request("call_tool", method::CALL_TOOL, Type::CallToolRequestParams, Type::CallToolResult),
    request("completion", method::COMPLETE, Type::CompleteRequestParams, Type::CompleteResult),
    request("get_prompt", method::GET_PROMPT, Type::GetPromptRequestParams, Type::GetPromptResult),
    request("list_prompts", method::PROMPTS.method, Type::PaginatedRequestParams, Type::ListPromptsResult),
    request(
        "list_resource_templates",
        method::TEMPLATES.method,
        Type::PaginatedRequestParams,
        Type::ListResourceTemplatesResult,
    ),
    request("list_resources", method::RESOURCES.method, Type::PaginatedRequestParams, Type::ListResourcesResult),
    request("list_tools", method::TOOLS.method, Type::PaginatedRequestParams, Type::ListToolsResult),
    Decorator {
        name: "progress_notification",
        method: method::PROGRESS,
        params: Type::ProgressNotificationParams,
        result: None,
    },
    request("read_resource", method::READ_RESOURCE, Type::ReadResourceRequestParams, Type::ReadResourceResult),
    request("set_logging_level", method::SET_LEVEL, Type::SetLevelRequestParams, Type::EmptyResult),
    request("subscribe_resource", method::SUBSCRIBE, Type::SubscribeRequestParams, Type::EmptyResult),
    request("unsubscribe_resource", method::UNSUBSCRIBE, Type::UnsubscribeRequestParams, Type::EmptyResult),
];

impl Decorator {
    pub fn named(name: &str) -> Option<&'static Self> {
        DECORATORS.iter().find(|decorator| decorator.name == name)
    }

    pub fn for_method(method: &str) -> Option<&'static Self> {
        DECORATORS.iter().find(|decorator| decorator.method == method)
    }

    /// The keyword of the 2.x constructor, such as `on_call_tool`.
    pub fn handler_name(&self) -> String {
        format!("on_{}", self.name.trim_end_matches("_notification"))
    }
}
