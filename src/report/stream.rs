//! Writing to stdout and stderr. Text is always styled, and loses its colour here.

use std::io::{self, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use clap::ColorChoice;

use super::text::ERROR;
use crate::wording::printable_lines;

/// Writes bytes to stdout as they are.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    write(io::stdout().lock(), bytes)
}

pub fn print_error(message: &str) {
    let line = format!("{ERROR}error:{ERROR:#} {}\n", printable_lines(message));
    // With stderr gone, the exit code is all that is left to tell the user.
    let _ = styled(io::stderr(), &line, ColorChoice::Auto);
}

pub(super) fn styled(stream: impl RawStream + AsLockedWrite, text: &str, color: ColorChoice) -> io::Result<()> {
    let is_coloured = match color {
        ColorChoice::Auto => AutoStream::choice(&stream) != anstream::ColorChoice::Never,
        choice => choice == ColorChoice::Always,
    };
    if is_coloured { write(AutoStream::always(stream), text.as_bytes()) } else { write(stream, plain(text).as_bytes()) }
}

pub(super) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// A reader that has seen enough, such as `head`, closes the pipe.
fn write(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
