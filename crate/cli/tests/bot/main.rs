//! Bots as their authors meet them, on real servers and sockets.

mod examples;
mod fixtures;
mod joining;
mod library;
mod pipes;
mod script;
mod support;
