//! The catalogue of rules. `build.rs` generates `Rule` and `ENTRIES` from the pages in `rules/`.

struct Entry {
    rule: Rule,
    name: &'static str,
    group: &'static str,
    second_group: Option<&'static str>,
    page: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

impl Rule {
    pub fn all() -> impl Iterator<Item = Self> {
        ENTRIES.iter().map(|entry| entry.rule)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|rule| rule.name() == name)
    }

    pub fn name(self) -> &'static str {
        ENTRIES[self as usize].name
    }

    pub fn group(self) -> &'static str {
        ENTRIES[self as usize].group
    }

    /// A rule is in the group of its page's folder, and in one more if its page says so.
    pub fn is_in(self, group: &str) -> bool {
        self.group() == group || ENTRIES[self as usize].second_group == Some(group)
    }

    pub fn page(self) -> &'static str {
        ENTRIES[self as usize].page
    }

    /// The line under the page's title.
    pub fn summary(self) -> &'static str {
        self.page().lines().skip(1).find(|line| !line.is_empty()).unwrap_or_default()
    }
}

/// "did you mean ...?", if one of `known` is close to `word`.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    let likeness = |name: &str| {
        let is_part = word.len() > 3 && (name.contains(&word) || word.contains(name));
        strsim::jaro_winkler(&word, name).max(if is_part { 0.81 } else { 0.0 })
    };
    let (best, score) = known.into_iter().map(|name| (name, likeness(name))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (score > 0.8).then(|| format!("did you mean `{best}`?"))
}
