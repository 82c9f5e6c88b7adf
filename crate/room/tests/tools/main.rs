//! The tools, as they are typed. Each shape and brush is held against a naive model.

mod brushes;
mod builder;
mod copies;
mod lines;
mod patterns;
mod shapes;
