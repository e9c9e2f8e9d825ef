//! Bytes to text and back, in the encoding that a file declares with a BOM, or in its language's way.

use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Problem;

/// How a language reads the bytes of its files.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The encoding of a file with no BOM, or why it cannot be read.
    pub declared_codec: fn(&[u8]) -> Result<&'static encoding_rs::Encoding, String>,
    /// Otherwise a lone CR ends a line only in a file that has no other line ends.
    pub lone_cr_ends_line: bool,
}

impl Dialect {
    pub const PLAIN: Self = Self { declared_codec: |_| Ok(UTF_8), lone_cr_ends_line: false };
}

#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    codec: &'static encoding_rs::Encoding,
    bom: bool,
    /// Shift JIS and its like have two spellings of some characters, and write only one of them.
    keeps_bytes: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { codec: UTF_8, bom: false, keeps_bytes: true }
    }
}

impl Encoding {
    pub fn decode(path: &Path, mut bytes: Vec<u8>, dialect: Dialect) -> Result<(Self, String), Problem> {
        let bom = encoding_rs::Encoding::for_bom(&bytes);
        bytes.drain(..bom.map_or(0, |(_, length)| length));
        let codec = match bom {
            Some((codec, _)) => codec,
            None => (dialect.declared_codec)(&bytes).map_err(|message| Problem::new(path, message))?,
        };
        let encoding = |keeps_bytes| Self { codec, bom: bom.is_some(), keeps_bytes };
        if let Some(text) = codec.decode_without_bom_handling_and_without_replacement(&bytes) {
            let keeps_bytes = bom.is_some() || codec == UTF_8 || codec.encode(&text).0 == bytes;
            return Ok((encoding(keeps_bytes), text.into_owned()));
        }
        let (lossy, _) = codec.decode_without_bom_handling(&bytes);
        let offset = lossy.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let position = super::Source::new(path, lossy[..offset].to_owned()).position_of_end();
        let message = format!("not valid {}; save the file as UTF-8", codec.name());
        Err(Problem { path: path.to_owned(), position: Some(position), message })
    }

    pub fn encode(self, path: &Path, mut text: String) -> Result<Vec<u8>, Problem> {
        if !self.keeps_bytes {
            let message =
                format!("writing it as {} would change other bytes; save the file as UTF-8", self.codec.name());
            return Err(Problem::new(path, message));
        }
        if self.bom {
            text.insert(0, '\u{feff}');
        }
        if self.codec == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.codec == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match self.codec.encode(&text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(Problem::new(path, format!("the fixed text cannot be written in {}", self.codec.name()))),
        }
    }
}
