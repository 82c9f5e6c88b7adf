//! Bots as their authors meet them, on real servers and sockets.

mod examples;
mod joining;
mod library;
mod script;
mod support;
