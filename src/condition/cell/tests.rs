//! Cells read as their authors mean them.
