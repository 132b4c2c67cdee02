mod faults;
mod questions;
mod screens;
mod stepping;
mod terminal;
