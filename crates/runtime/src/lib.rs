//! The library that every compiled program links. It depends on the C library alone.
//!
//! Its entry points are the C functions whose names start with `apus_`. Generated code calls those that
//! `apus-abi` lists, and the standard library those in `library/Swift/Runtime.swift`; their contracts
//! are written there. They are `unsafe` because they trust the addresses and metadata that they are given.
//! Every layout that both sides know is in `apus-layout`.
//!
//! Programs have one thread. All mutable state is in [`global::Global`] variables.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod costs;
mod exclusivity;
mod fault;
mod global;
mod line_table;
mod memory;
mod per_thread;
mod process;
#[cfg(all(feature = "standalone", not(test)))]
mod standalone;
mod text;
mod trap;
mod types;
