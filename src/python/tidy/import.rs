//! One import statement, read from its text so that its names can be sorted and moved with their comments.

use std::cmp::Reverse;

use super::comments::without_directives;
use super::document::Line;

#[derive(Clone)]
pub struct Import<'a> {
    pub line: Line<'a>,
    /// With its leading dots. For `import a, b`, the first.
    pub module: String,
    pub is_from: bool,
    pub names: Vec<Name>,
    /// After the opening bracket, or at the end of a statement of one line.
    comment: String,
    has_line_per_name: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Name {
    /// `a`, or `a as b`.
    pub code: String,
    above: Vec<String>,
    comment: String,
}

impl<'a> Import<'a> {
    /// `None` for other code, and for a statement that shares its line or has a comment that belongs to no name.
    pub fn read(line: &Line<'a>) -> Option<Self> {
        if !line.is_import() {
            return None;
        }
        let is_from = line.first_word() == "from";
        let first_line = line.code.trim_start().lines().next()?;
        let (from_module, rest) = match first_line.strip_prefix("from") {
            Some(rest) => rest.trim_start().split_once(' ')?,
            None => ("", first_line),
        };
        let first_names = rest.trim_start().strip_prefix("import")?;
        let (mut names, mut comment, mut above) = (Vec::<Name>::new(), String::new(), Vec::new());
        for (index, text) in std::iter::once(first_names).chain(line.code.lines().skip(1)).enumerate() {
            let (code, remark) = text.split_at(text.find('#').unwrap_or(text.len()));
            let count = names.len();
            for item in code.replace(['(', ')', '\\'], " ").split(',') {
                match Vec::from_iter(item.split_whitespace())[..] {
                    [] => {}
                    ref words @ ([_] | [_, "as", _]) if !item.contains(';') => {
                        let above = std::mem::take(&mut above);
                        names.push(Name { code: words.join(" "), above, comment: String::new() });
                    }
                    _ => return None,
                }
            }
            match names[count..].last_mut() {
                _ if remark.is_empty() => {}
                _ if index == 0 => comment = remark.to_owned(),
                Some(name) => name.comment = remark.to_owned(),
                None => above.push(remark.to_owned()),
            }
        }
        let first_name = names.first().filter(|_| above.is_empty())?.code.split(' ').next()?;
        let module = if is_from { from_module } else { first_name }.to_owned();
        let has_line_per_name = line.code.lines().count() >= names.len() + 2;
        Some(Self { line: line.clone(), module, is_from, names, comment, has_line_per_name })
    }

    /// The first part of the module's name, or `.` for a relative import.
    pub fn package(&self) -> &str {
        if self.module.starts_with('.') { "." } else { self.module.split('.').next().unwrap_or_default() }
    }

    /// Its place among the imports of its section, by isort's rules.
    pub fn order(&self, mixes_kinds: bool) -> impl Ord + use<> {
        let name = self.module.trim_start_matches('.');
        let dots = self.module.len() - name.len();
        let first_name = sort_key(&self.names[0].code);
        (self.is_from && !mixes_kinds, Reverse(dots), natural(name), self.is_from, first_name)
    }

    pub fn has_sorted_names(&self) -> bool {
        !self.is_from || self.names.is_sorted_by_key(|name| sort_key(&name.code))
    }

    /// Takes the names of another import from the same module, and its comments.
    pub fn absorb(&mut self, other: Self) {
        let mut names = self.names.clone();
        for name in other.names {
            let is_there = |known: &Name| known.code == name.code;
            if !names.iter().any(is_there) || !name.comment.is_empty() || !name.above.is_empty() {
                let position = names.iter().position(|known| sort_key(&known.code) > sort_key(&name.code));
                names.insert(position.unwrap_or(names.len()), name);
            }
        }
        for comment in other.line.above.lines().map(str::trim).filter(|text| !text.is_empty()) {
            self.line.add_comment_above(comment);
        }
        let prose = without_directives(&other.comment);
        if self.comment.is_empty() {
            self.comment = other.comment;
        } else if !prose.is_empty() {
            self.line.add_comment_above(prose);
        } else if !self.comment.contains(&other.comment) {
            self.comment = format!("{}  {}", self.comment, other.comment);
        }
        self.has_line_per_name |= other.has_line_per_name;
        self.set_names(names);
    }

    /// Moves the names that `is_apart` accepts to statements of their own. The first name stays if no other does.
    pub fn split_off(&mut self, is_apart: impl Fn(&Name) -> bool) -> Vec<Self> {
        let (mut apart, mut kept): (Vec<_>, Vec<_>) = self.names.iter().cloned().partition(is_apart);
        if kept.is_empty() {
            kept.push(apart.remove(0));
        }
        if !apart.is_empty() {
            self.set_names(kept);
        }
        let on_its_own = |name| {
            let line = Line { above: "".into(), ..self.line.clone() };
            let mut import = Self { line, comment: String::new(), has_line_per_name: false, ..self.clone() };
            import.set_names(vec![name]);
            import
        };
        apart.into_iter().map(on_its_own).collect()
    }

    pub fn sort_names(&mut self) {
        if !self.has_sorted_names() {
            let mut names = self.names.clone();
            names.sort_by_key(|name| sort_key(&name.code));
            self.set_names(names);
        }
    }

    /// Writes the statement anew. The formatter breaks it later if it is too long.
    fn set_names(&mut self, names: Vec<Name>) {
        let outer = self.line.indentation();
        let after = |comment: &str| if comment.is_empty() { String::new() } else { format!("  {comment}") };
        let has_comments = names.iter().any(|name| !name.comment.is_empty() || !name.above.is_empty());
        let list = if has_comments || self.has_line_per_name {
            let second_line = self.line.code.lines().nth(1).filter(|_| self.has_line_per_name);
            let usual = format!("{outer}{}", if outer.contains('\t') { "\t" } else { "    " });
            let inner = second_line.map_or(&*usual, |text| &text[..text.len() - text.trim_start().len()]);
            let mut list = format!("({}\n", after(&self.comment));
            for name in &names {
                list.extend(name.above.iter().map(|comment| format!("{inner}{comment}\n")));
                list += &format!("{inner}{},{}\n", name.code, after(&name.comment));
            }
            format!("{list}{outer})")
        } else {
            Vec::from_iter(names.iter().map(|name| name.code.as_str())).join(", ") + &after(&self.comment)
        };
        self.line.code = format!("{outer}from {} import {list}", self.module).into();
        self.names = names;
    }
}

impl Name {
    pub fn is_renamed(&self) -> bool {
        self.code.contains(' ')
    }
}

/// isort's order of imported names: a star, constants, classes, then the rest.
pub fn sort_key(code: &str) -> (u8, String, String) {
    let name = code.split(' ').next().unwrap_or(code);
    let group = match name {
        "*" => 0,
        _ if name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) => 1,
        _ if name.starts_with(char::is_uppercase) => 2,
        _ => 3,
    };
    (group, natural(name), code.to_owned())
}

/// A text that sorts as people sort names: in any letter case, and with `v2` before `v10`.
fn natural(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|first, second| first.is_ascii_digit() == second.is_ascii_digit());
    let padded = |run: &[u8]| {
        let text = String::from_utf8_lossy(run);
        if run[0].is_ascii_digit() { format!("{text:0>12}") } else { text.to_lowercase() }
    };
    runs.map(padded).collect()
}
