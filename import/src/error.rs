//! Why a file was refused.

use std::fmt;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file was refused. It prints as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file at fault, which may be one that the loaded file refers to.
    pub file: String,
    /// Where in it, such as `line 12` or `nodes[3].children[0]`. Empty if the fault is the whole file's.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self::at("", cause)
    }

    pub(crate) fn at(place: impl ToString, cause: impl ToString) -> Self {
        Self { file: String::new(), place: place.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn at_line(line: usize, cause: impl ToString) -> Self {
        Self::at(format_args!("line {line}"), cause)
    }

    /// Names the file, unless a file that it refers to is named already.
    pub(crate) fn in_file(mut self, file: impl ToString) -> Self {
        if self.file.is_empty() {
            self.file = file.to_string();
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for part in [&self.file, &self.place].into_iter().filter(|part| !part.is_empty()) {
            write!(formatter, "{part}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
