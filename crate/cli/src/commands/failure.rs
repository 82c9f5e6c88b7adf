//! Why a command failed, as a message and an exit code.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use cairn::Refusal;
use serde_json::{Value, json};

use super::terminal;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Other = 1,
    Usage = 2,
    Unreachable = 3,
    NoWorld = 4,
    Refused = 5,
    Undelivered = 6,
    InUse = 7,
    DiskFull = 8,
    Interrupted = 130,
}

#[derive(Debug)]
pub struct Failure {
    pub code: Code,
    pub kind: Option<Refusal>,
    pub message: String,
}

impl Code {
    pub fn because(self, message: impl Display) -> Failure {
        Failure { code: self, kind: None, message: message.to_string() }
    }
}

impl Failure {
    pub fn about(self, path: &Path) -> Self {
        Self { message: format!("{path:?}: {}", self.message), ..self }
    }

    /// Adds what the user can do, or count on.
    pub fn adding(self, advice: &str) -> Self {
        Self { message: format!("{}. {advice}", self.message), ..self }
    }

    pub fn to_json(&self) -> Value {
        let message = terminal::without_secrets(&self.message);
        let mut fields = json!({ "error": message, "code": self.code as u8 });
        if let Some(kind) = self.kind {
            fields["kind"] = json!(kind);
        }
        fields
    }

    pub fn report(self, is_json: bool) -> ExitCode {
        terminal::note(format!("error: {}", self.message));
        if is_json {
            // The message is out already, should this fail too.
            let _ = terminal::print(self.to_json());
        }
        ExitCode::from(self.code as u8)
    }
}

/// Clap's own report would repeat a misplaced link, secret and all.
pub fn report_usage(error: &clap::Error) -> ExitCode {
    error.to_string().lines().for_each(terminal::note);
    ExitCode::from(Code::Usage as u8)
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Code::DiskFull.because(format!("the disk is full, or a limit is reached: {error}"))
            }
            _ => Code::Other.because(error),
        }
    }
}

impl From<cairn::Error> for Failure {
    fn from(error: cairn::Error) -> Self {
        use cairn::Error::*;
        let kind = if let Refused { kind, .. } = error { Some(kind) } else { None };
        let code = match error {
            Link(_) => Code::Usage,
            Unreachable { .. } | RoomFull | NoRoute | NoDirectRoute(_) | OtherVersion(_) => {
                Code::Unreachable
            }
            EmptyRoom | NeedsEditor | Stalled => Code::NoWorld,
            Refused { kind: Refusal::BadFile, .. } => Code::Other,
            Refused { .. } => Code::Refused,
            Undelivered { .. } => Code::Undelivered,
            _ => Code::Other,
        };
        Self { kind, ..code.because(error) }
    }
}

macro_rules! refusals {
    ($($error:ty => $refusal:ident),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                cairn::Error::$refusal(error).into()
            }
        }
    )*};
}

refusals!(
    cairn_room::FileError => bad_file,
    cairn_sync::WriteError => refused,
    cairn_world::Error => refused
);

impl From<cairn_formats::Error> for Failure {
    fn from(error: cairn_formats::Error) -> Self {
        Code::Other.because(error)
    }
}
