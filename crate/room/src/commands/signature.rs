//! A command's name and parameters, and the two ways of filling them: in order, and by name.

use super::Given;
use super::arguments::Argument;

/// One argument or option.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its field in a bot's line.
    pub name: &'static str,
    /// See [`Argument::TYPE`].
    pub type_name: &'static str,
    /// See [`Argument::IS_OPTIONAL`].
    pub is_optional: bool,
    /// See [`Argument::IS_SPREAD`].
    pub is_spread: bool,
}

impl Parameter {
    /// One of a kind.
    pub const fn of<Kind: Argument>(name: &'static str) -> Self {
        let (type_name, is_optional, is_spread) = (Kind::TYPE, Kind::IS_OPTIONAL, Kind::IS_SPREAD);
        Self { name, type_name, is_optional, is_spread }
    }
}

/// Gives the next parameter's value.
pub type Slot<'a> = &'a mut dyn FnMut() -> Given;

/// How to call one of the commands of a `T`. See [`declare`](crate::declare).
pub struct Signature<T> {
    /// The method's name, and the op's.
    pub name: &'static str,
    /// What it does, with a space at the start of each line. A page has no use for it.
    #[cfg(not(target_arch = "wasm32"))]
    pub help: &'static [&'static str],
    /// In order.
    pub arguments: &'static [Parameter],
    /// A script passes these in one object, after the arguments.
    pub options: &'static [Parameter],
    /// The TypeScript type of the answer.
    pub answer: &'static str,
    /// Checks the arguments and then the options.
    pub read: fn(Slot) -> Result<T, String>,
}

fn names(parameters: &[Parameter]) -> String {
    parameters.iter().map(|it| it.name).collect::<Vec<_>>().join(", ")
}

fn take(fields: &mut Vec<(String, Given)>, name: &str) -> Given {
    let index = fields.iter().position(|(key, _)| key == name);
    index.map_or(Given::Nothing, |index| fields.remove(index).1)
}

impl<T> Signature<T> {
    /// Reads the arguments of a script's call. Like any function in JavaScript, it ignores those
    /// past its own.
    pub fn by_position(&self, given: Vec<Given>) -> Result<T, String> {
        let mut given = given.into_iter();
        let mut next = || given.next().unwrap_or_default();
        let mut values = Vec::new();
        for argument in self.arguments {
            let is_spread = argument.is_spread;
            values.push(if is_spread { Given::List(vec![next(), next(), next()]) } else { next() });
        }
        if !self.options.is_empty() {
            let mut options = self.options_in(next())?;
            values.extend(self.options.iter().map(|option| take(&mut options, option.name)));
        }
        self.read_all(values)
    }

    /// Reads the fields of a bot's line. Options may stand among them, or in `options`.
    pub fn by_name(&self, mut fields: Vec<(String, Given)>) -> Result<T, String> {
        if !self.options.is_empty() {
            let options = self.options_in(take(&mut fields, "options"))?;
            fields.extend(options);
        }
        let (op, all) = (self.name, [self.arguments, self.options].concat());
        let values: Vec<_> = all.iter().map(|it| take(&mut fields, it.name)).collect();
        if let Some((extra, _)) = fields.into_iter().next() {
            let (is_known, shown) =
                (all.iter().any(|it| it.name == extra), Given::Text(extra).shown());
            return Err(match all.is_empty() {
                _ if is_known => format!("{op} has {shown} twice"),
                true => format!("{op} has no field {shown}: it takes none"),
                false => format!("{op} has no field {shown}: it takes {}", names(&all)),
            });
        }
        match all
            .iter()
            .zip(&values)
            .find(|(it, value)| !it.is_optional && **value == Given::Nothing)
        {
            Some((missing, _)) => Err(format!(r#"{op} needs "{}""#, missing.name)),
            None => self.read_all(values),
        }
    }

    /// The fields of a bot's line. `?` marks one that may be left out.
    pub fn fields(&self) -> Vec<String> {
        let marked =
            |it: &Parameter| format!("{}{}", it.name, if it.is_optional { "?" } else { "" });
        self.arguments.iter().chain(self.options).map(marked).collect()
    }

    /// A slip in an option's name must not pass for its default.
    fn options_in(&self, given: Given) -> Result<Vec<(String, Given)>, String> {
        let is_known = |(key, _): &(String, Given)| self.options.iter().any(|it| it.name == key);
        match given {
            Given::Nothing | Given::Null => Ok(Vec::new()),
            Given::Fields(fields) if fields.iter().all(is_known) => Ok(fields),
            _ => {
                Err(format!("the options are {{ {} }}, not {}", names(self.options), given.shown()))
            }
        }
    }

    fn read_all(&self, values: Vec<Given>) -> Result<T, String> {
        let mut values = values.into_iter();
        (self.read)(&mut || values.next().unwrap_or_default())
    }
}

/// Declares an enum of commands, with a [`Signature`] for each.
///
/// The room's own are [`Command`](crate::commands::Command). A host declares in the same way the
/// few that only it has, such as a bot's `walkTo`. A `check` is a condition on the arguments
/// together, with what it asks for.
#[macro_export]
macro_rules! declare {
    ($(#[$attribute:meta])* $visibility:vis enum $enum:ident {$(
        $(#[doc = $help:literal])+
        $name:literal $variant:ident($($argument:ident: $kind:ty),*)
        $({ $($option:ident: $option_kind:ty),* })? $(-> $answer:literal)? $(, check $check:expr)?;
    )*}) => {
        $(#[$attribute])*
        #[allow(missing_docs, reason = "a command's help covers its fields")]
        $visibility enum $enum {$(
            $(#[doc = $help])+
            $variant {
                $($argument: <$kind as $crate::commands::arguments::Argument>::Value,)*
                $($($option: Option<<$option_kind as $crate::commands::arguments::Argument>::Value>,)*)?
            },
        )*}

        impl $enum {
            /// How to call each.
            pub const SIGNATURES: &[$crate::commands::Signature<Self>] = {
                use $crate::commands::arguments::Argument;
                use $crate::commands::{Parameter, Signature};
                &[$(Signature {
                    name: $name,
                    #[cfg(not(target_arch = "wasm32"))]
                    help: &[$($help),+],
                    arguments: &[$(Parameter::of::<$kind>(stringify!($argument))),*],
                    options: &[$($(Parameter::of::<Option<$option_kind>>(stringify!($option))),*)?],
                    answer: [$($answer,)? "void"][0],
                    read: |_next| {
                        $(let $argument = <$kind>::read(stringify!($argument), _next())?;)*
                        $($(let $option = <Option<$option_kind>>::read(stringify!($option), _next())?;)*)?
                        $(if let (false, wanted) = $check {
                            return Err(format!("{} takes {wanted}", $name));
                        })?
                        Ok(Self::$variant { $($argument,)* $($($option,)*)? })
                    },
                }),*]
            };

            /// The one of this name.
            pub fn signature(name: &str) -> Option<&'static $crate::commands::Signature<Self>> {
                Self::SIGNATURES.iter().find(|signature| signature.name == name)
            }
        }
    };
}
