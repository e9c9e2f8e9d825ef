use rmcp::model::{Content, RawContent, Resource};

pub struct Line(String);

impl From<RawContent> for Line {
    fn from(_: RawContent) -> Self {
        Self(String::new())
    }
}

impl From<Content> for Line { //~ rmcp-annotated
    fn from(_: Content) -> Self {
        Self(String::new())
    }
}

impl From<&Content> for Line {
    fn from(_: &Content) -> Self {
        Self(String::new())
    }
}

impl From<Resource> for Line {
    fn from(_: Resource) -> Self {
        Self(String::new())
    }
}

pub fn of_unknown_type(pair: (u8, Content)) {
    let (_, block) = pair;
    drop(block.raw); //~ rmcp-annotated
}
