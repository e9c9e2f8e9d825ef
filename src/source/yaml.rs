//! YAML documents whose values know their place in the source.

use std::ops::Range;
use std::sync::Arc;

pub use saphyr_parser::ScalarStyle;
use saphyr_parser::{Event, Marker, Parser, Span};

use super::{Location, Problem, Source};

const MAX_DEPTH: usize = 200;

pub enum Yaml {
    Scalar(Scalar),
    Sequence(Vec<Yaml>),
    /// Keys and values in turn.
    Mapping(Vec<Yaml>),
    /// A reference to an anchor, whose value is read where it is defined.
    Alias,
}

pub struct Scalar {
    /// With its quotes, or from its `|` or `>` on.
    pub location: Location,
    pub value: String,
    pub style: ScalarStyle,
    /// Stands between brackets or braces, where a comma ends a scalar that has no quotes.
    pub is_in_flow: bool,
}

/// A sequence or mapping whose end has not been read yet.
struct OpenCollection {
    children: Vec<Yaml>,
    is_flow: bool,
}

impl Yaml {
    /// The documents of a file.
    pub fn parse(source: &Arc<Source>) -> Result<Vec<Self>, Problem> {
        let text = source.text();
        let offsets = Offsets::of(text);
        let mut current = OpenCollection { children: Vec::new(), is_flow: false };
        let mut outer = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                Problem::at(source, offsets.at(*error.marker()), format!("not valid YAML: {}", error.info()))
            })?;
            let range = offsets.range(span);
            match event {
                Event::Scalar(value, style, ..) => {
                    let location = source.at(without_trailing_comment(text, range, style));
                    let scalar = Scalar { location, value: value.into_owned(), style, is_in_flow: current.is_flow };
                    current.children.push(Self::Scalar(scalar));
                }
                Event::Alias(_) => current.children.push(Self::Alias),
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    if outer.len() == MAX_DEPTH {
                        let cause = format!("nested deeper than the limit of {MAX_DEPTH} levels");
                        return Err(Problem::at(source, range.start, cause));
                    }
                    let is_flow = current.is_flow || text[range].starts_with(['[', '{']);
                    outer.push(std::mem::replace(&mut current, OpenCollection { children: Vec::new(), is_flow }));
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some(parent) = outer.pop() else { break };
                    let children = std::mem::replace(&mut current, parent).children;
                    let collection = if event == Event::SequenceEnd { Self::Sequence } else { Self::Mapping };
                    current.children.push(collection(children));
                }
                _ => {}
            }
        }
        Ok(current.children)
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        match self {
            Self::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// Empty for anything but a sequence.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Sequence(items) => items,
            _ => &[],
        }
    }

    /// Empty for anything but a mapping.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let children: &[Self] = if let Self::Mapping(children) = self { children } else { &[] };
        children.chunks_exact(2).filter_map(|entry| Some((entry[0].as_scalar()?.value.as_str(), &entry[1])))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(written, _)| *written == key).map(|(_, value)| value)
    }
}

impl Scalar {
    pub fn is_quoted(&self) -> bool {
        matches!(self.style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted)
    }
}

/// The parser's span of a quoted scalar runs on to the end of any comment after it.
fn without_trailing_comment(text: &str, span: Range<usize>, style: ScalarStyle) -> Range<usize> {
    let (quote, escape) = match style {
        ScalarStyle::SingleQuoted => (b'\'', &b"''"[..]),
        ScalarStyle::DoubleQuoted => (b'"', &b"\\"[..]),
        _ => return span,
    };
    let bytes = text.as_bytes();
    let mut at = span.start + 1;
    while at < span.end {
        if bytes[at..].starts_with(escape) {
            at += 2;
        } else if bytes[at] == quote {
            return span.start..at + 1;
        } else {
            at += 1;
        }
    }
    span
}

/// The parser counts characters, and locations count bytes.
struct Offsets {
    /// Where each character starts. Empty for ASCII, where the two counts agree.
    starts: Vec<usize>,
    length: usize,
}

impl Offsets {
    fn of(text: &str) -> Self {
        let starts = if text.is_ascii() { Vec::new() } else { text.char_indices().map(|(at, _)| at).collect() };
        Self { starts, length: text.len() }
    }

    fn at(&self, marker: Marker) -> usize {
        if self.starts.is_empty() {
            marker.index().min(self.length)
        } else {
            self.starts.get(marker.index()).copied().unwrap_or(self.length)
        }
    }

    fn range(&self, span: Span) -> Range<usize> {
        self.at(span.start)..self.at(span.end)
    }
}
