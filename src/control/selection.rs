//! Which rules are on.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::rule::{Rule, suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    All,
    Group(&'static str),
    Rule(Rule),
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Rule selection")]
pub struct Selection {
    /// Report only these rules or groups
    #[arg(long, value_delimiter = ',', value_name = "RULES")]
    pub select: Option<Vec<Selector>>,
    /// Neither report nor fix these rules or groups
    #[arg(long, value_delimiter = ',', value_name = "RULES")]
    pub ignore: Vec<Selector>,
}

impl Selector {
    /// Every group and rule.
    pub fn names() -> BTreeSet<&'static str> {
        Rule::all().flat_map(|rule| [rule.group(), rule.name()]).collect()
    }

    fn narrowness(self) -> u8 {
        match self {
            Self::All => 0,
            Self::Group(_) => 1,
            Self::Rule(_) => 2,
        }
    }

    pub fn covers(self, rule: Rule) -> bool {
        match self {
            Self::All => true,
            Self::Group(group) => rule.is_in(group),
            Self::Rule(named) => rule == named,
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let name = word.trim().to_lowercase();
        let unknown = || {
            let hint = suggestion(&name, Self::names()).unwrap_or("`mcp-migrate rule` lists them".to_owned());
            format!("there is no rule `{}`; {hint}", word.trim())
        };
        (Rule::named(&name).map(Self::Rule))
            .or_else(|| Rule::all().map(Rule::group).find(|&group| group == name).map(Self::Group))
            .or((name == "all").then_some(Self::All))
            .ok_or_else(unknown)
    }
}

impl Selection {
    /// The narrowest selector that covers the rule decides, and `ignore` wins a tie.
    pub fn includes(&self, rule: Rule) -> bool {
        let narrowest = |selectors: &[Selector]| {
            let covering = selectors.iter().filter(|selector| selector.covers(rule));
            covering.map(|selector| selector.narrowness()).max()
        };
        narrowest(self.select.as_deref().unwrap_or(&[Selector::All])) > narrowest(&self.ignore)
    }

    /// As in ruff, `--select` starts afresh, and `--ignore` adds to what is configured.
    pub fn over(&self, configured: Self) -> Self {
        match self.select {
            Some(_) => self.clone(),
            None => Self { ignore: [&configured.ignore[..], &self.ignore].concat(), ..configured },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selection(select: &str, ignore: &[&str]) -> Selection {
        let ignore = ignore.iter().map(|name| name.parse().unwrap()).collect();
        Selection { select: Some(vec![select.parse().unwrap()]), ignore }
    }

    #[test]
    fn a_rule_can_be_in_two_groups() {
        for name in ["protocol", "rust", "rmcp-session-id"] {
            assert!(selection(name, &[]).includes(Rule::RmcpSessionId));
        }
        assert!(!selection("protocol", &[]).includes(Rule::RmcpRenamed));
        assert!(!selection("rust", &["protocol"]).includes(Rule::RmcpSessionId));
        assert!(!selection("protocol", &["rust"]).includes(Rule::RmcpSessionId));
    }
}
