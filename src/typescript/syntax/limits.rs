//! Refuses code that is nested too deeply, before the parser runs out of stack on it.

const MAX_BRACKETS: usize = 200;
const MAX_LINKS: usize = 3_000;

/// Counts brackets, and the operators and keywords that chain one node below another.
/// Strings and comments on one line are passed over; the rest errs towards refusal only in files that no one wrote.
pub fn refusal(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    // The links of the chain that is open within each bracket, and their sum.
    let (mut outer, mut links, mut total) = (Vec::new(), 0, 0);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        match byte {
            b'"' | b'\'' | b'`' => at += string_length(rest, byte),
            b'/' if rest.starts_with(b"/") => at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()) - 1,
            b'/' if rest.starts_with(b"*") => at += memchr::memmem::find(rest, b"*/").map_or(0, |end| end + 2),
            b'\\' => at += 1,
            b'(' | b'[' | b'{' => {
                outer.push(links + 1);
                (links, total) = (0, total + 1);
            }
            b')' | b']' | b'}' => {
                total -= links;
                links = outer.pop().unwrap_or(0);
            }
            b',' => (links, total) = (0, total - links),
            b';' | b'\n' if ends_chain(&bytes[..at], byte, rest) => (links, total) = (0, total - links),
            b'.' | b'+' | b'-' | b'*' | b'/' | b'%' | b'!' | b'~' | b'?' | b':' | b'=' | b'<' | b'>' | b'&' | b'|'
            | b'^' => {
                (links, total) = (links + 1, total + 1);
            }
            b' ' if ends_with_prefix_keyword(&bytes[..at]) => (links, total) = (links + 1, total + 1),
            _ => {}
        }
        if outer.len() > MAX_BRACKETS {
            return Some(format!("brackets are nested deeper than the limit of {MAX_BRACKETS}"));
        }
        if total > MAX_LINKS {
            return Some(format!("an expression or statement is longer than the limit of {MAX_LINKS} operators"));
        }
        at += 1;
    }
    None
}

/// Up to and with the closing quote. A template is passed over up to its first expression, which is code.
fn string_length(rest: &[u8], quote: u8) -> usize {
    let mut at = 0;
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\\' => at += 1,
            b'\n' if quote != b'`' => return 0,
            b'$' if quote == b'`' && nests_deeply(&rest[at..]) => return at,
            _ if byte == quote => return at + 1,
            _ => {}
        }
        at += 1;
    }
    0
}

/// Is this the start of an expression in a template that is too long to pass over unseen?
fn nests_deeply(rest: &[u8]) -> bool {
    let near = &rest[..rest.len().min(MAX_LINKS)];
    rest.starts_with(b"${") && near.len() == MAX_LINKS && memchr::memchr(b'}', near).is_none()
}

fn ends_chain(before: &[u8], byte: u8, rest: &[u8]) -> bool {
    if rest.starts_with(b"\n") {
        return false;
    }
    let next = rest[..rest.len().min(200)].trim_ascii_start();
    let is_continued = |letter: &u8| b".+-*?:&|=(".contains(letter);
    let continues =
        byte == b'\n' && (next.first().is_some_and(is_continued) || before.last().is_some_and(is_continued));
    !continues && !next.starts_with(b"else")
}

fn ends_with_prefix_keyword(before: &[u8]) -> bool {
    let keywords: [&[u8]; 7] = [b"await", b"typeof", b"void", b"new", b"yield", b"keyof", b" as"];
    matches!(before.last(), Some(b't' | b'f' | b'd' | b'w' | b's'))
        && keywords.iter().any(|word| before.ends_with(word))
}
