pub mod drafts;
pub mod trash;

use rmcp::schemars;

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Sure {
    sure: bool,
}

rmcp::elicit_safe!(Sure);

#[cfg(test)]
mod tests {}
