//! Bots as their authors meet them, on real servers and sockets.

mod joining;
mod library;
mod support;
