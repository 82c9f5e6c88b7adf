//! Minecraft's schematics, in and out.

mod damage;
mod files;
mod reading;
mod writing;
