//! How Python reads the bytes of a source file.

use encoding_rs::UTF_8;

use crate::source::Dialect;

pub const DIALECT: Dialect = Dialect { declared_codec, lone_cr_ends_line: true };

/// PEP 263: a comment on one of the first two lines of a Python file names its encoding.
fn declared_codec(bytes: &[u8]) -> Result<&'static encoding_rs::Encoding, String> {
    let label = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'))
        .take(2)
        .map(<[u8]>::trim_ascii)
        .take_while(|line| line.is_empty() || line.starts_with(b"#"))
        .find_map(coding_label);
    let Some(label) = label else { return Ok(UTF_8) };
    codec_for(&label).ok_or_else(|| format!("its coding line names `{label}`, which is not supported"))
}

fn coding_label(line: &[u8]) -> Option<String> {
    let after = memchr::memmem::find_iter(line, b"coding").find_map(|at| match &line[at + "coding".len()..] {
        [b':' | b'=', rest @ ..] => Some(rest.trim_ascii_start()),
        _ => None,
    })?;
    let label = after.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
    Some(label.map(|&byte| char::from(byte.to_ascii_lowercase())).collect::<String>()).filter(|label| !label.is_empty())
}

/// Python spells codecs more freely than the WHATWG labels that `encoding_rs` knows.
fn codec_for(label: &str) -> Option<&'static encoding_rs::Encoding> {
    let label = label.replace('_', "-");
    // Emacs adds the kind of line end.
    let label = match ["-unix", "-dos", "-mac"].iter().find_map(|end| label.strip_suffix(end)).unwrap_or(&label) {
        "cp932" => "sjis",
        "latin" | "iso-latin-1" | "8859" => "latin1",
        "mac-roman" | "macroman" => "macintosh",
        "eucjp" | "ujis" => "euc-jp",
        "cp874" => "windows-874",
        "utf" | "u8" | "cp65001" => "utf-8",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        utf8 if utf8.starts_with("utf-8-") => "utf-8",
        other => other,
    };
    [label.to_owned(), label.replace('-', "")]
        .iter()
        .find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()))
        .filter(|codec| codec.output_encoding() == *codec)
}
