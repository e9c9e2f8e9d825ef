//! The behaviours of 1.x that 2.x lacks. A support module has a part for each one that it keeps.

use std::collections::BTreeSet;

macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Part { $($(#[$doc])* $part,)* }

        impl Part {
            pub const ALL: &[Part] = &[$(Part::$part,)*];

            /// As the first comment of a module spells it.
            pub fn name(self) -> &'static str {
                match self { $(Part::$part => $name,)* }
            }
        }
    };
}

parts! {
    /// The class `MCPServer`, with nothing added.
    HighLevel "high_level",
    ToolErrors "tool_errors",
    ResourceErrors "resource_errors",
    PromptErrors "prompt_errors",
    GetContext "get_context",
    Settings "settings",
    MountPath "mount_path",
    StaticResourceContext "static_resource_context",
    /// `_lowlevel_server` is a support `Server`, whose decorators are parts of their own.
    InnerServer "inner_server",
    /// The class `Server`, with `request_context`.
    LowLevel "low_level",
    ListTools "list_tools",
    CallTool "call_tool",
    ListResources "list_resources",
    ListResourceTemplates "list_resource_templates",
    ReadResource "read_resource",
    SubscribeResource "subscribe_resource",
    UnsubscribeResource "unsubscribe_resource",
    ListPrompts "list_prompts",
    GetPrompt "get_prompt",
    Completion "completion",
    SetLoggingLevel "set_logging_level",
    ProgressNotification "progress_notification",
    RequestHandlers "request_handlers",
    NotificationHandlers "notification_handlers",
    /// Clients that send no `initialize` are told what the `InitializationOptions` say.
    Identity "identity",
    /// They are told of the experimental capabilities too.
    Experimental "experimental",
    /// The variable alone: `LowLevel`, `GetContext` and `InnerServer` set it.
    RequestCtx "request_ctx",
    /// Every support module of the project has the same variable.
    SharedRequestCtx "shared_request_ctx",
    OnEventLoop "on_event_loop",
    LegacyResult "legacy_result",
    HttpClient "streamablehttp_client",
    ConnectedSession "create_connected_server_and_client_session",
}

impl Part {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name() == name)
    }

    /// The part that an import of this name asks for.
    pub fn exported_as(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.export() == name)
    }

    /// The name to import.
    pub fn export(self) -> &'static str {
        match self {
            Self::SharedRequestCtx => Self::RequestCtx.name(),
            _ if self.is_of_high_level_server() => "MCPServer",
            _ if self.is_of_low_level_server() => "Server",
            _ => self.name(),
        }
    }

    pub fn is_of_high_level_server(self) -> bool {
        (Self::HighLevel..=Self::InnerServer).contains(&self)
    }

    pub fn is_of_low_level_server(self) -> bool {
        (Self::LowLevel..=Self::Experimental).contains(&self)
    }

    /// The method that does this part's work, if it is just one. A module without it no longer holds the part.
    pub fn method(self) -> Option<String> {
        let method = match self {
            Self::ToolErrors => "call_tool",
            Self::ResourceErrors => "read_resource",
            Self::PromptErrors => "get_prompt",
            Self::StaticResourceContext => "resource",
            Self::GetContext => self.name(),
            _ if (Self::ListTools..=Self::NotificationHandlers).contains(&self) => self.name(),
            _ => return None,
        };
        Some(format!("{}.{method}", self.export()))
    }

    /// The lowest 2.x minor version that the part runs on.
    pub fn floor(self) -> u64 {
        match self {
            Self::Settings | Self::MountPath => 2,
            Self::ToolErrors | Self::ResourceErrors | Self::PromptErrors => 1,
            _ => 0,
        }
    }

    /// Every other part that this one's code refers to.
    fn dependencies(self) -> &'static [Self] {
        match self {
            Self::MountPath => &[Self::HighLevel, Self::Settings],
            Self::GetContext => &[Self::HighLevel, Self::RequestCtx],
            Self::InnerServer => &[Self::HighLevel, Self::LowLevel, Self::RequestCtx],
            Self::Experimental => &[Self::Identity, Self::LowLevel, Self::RequestCtx],
            Self::SharedRequestCtx => &[Self::RequestCtx],
            _ if self.is_of_high_level_server() => &[Self::HighLevel],
            _ if self.is_of_low_level_server() => &[Self::LowLevel, Self::RequestCtx],
            _ => &[],
        }
    }
}

pub fn with_dependencies(wanted: &BTreeSet<Part>) -> BTreeSet<Part> {
    let mut parts: BTreeSet<Part> = wanted.iter().flat_map(|part| part.dependencies()).chain(wanted).copied().collect();
    // There, `call_tool` checks arguments against the high-level server's list.
    if parts.contains(&Part::InnerServer) && parts.contains(&Part::CallTool) {
        parts.insert(Part::ListTools);
    }
    parts
}

/// For a message: each name in backquotes.
pub fn quoted_names(parts: &BTreeSet<Part>) -> String {
    Vec::from_iter(parts.iter().map(|part| format!("`{}`", part.name()))).join(", ")
}
