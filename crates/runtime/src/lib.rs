//! The library that every compiled program links. It depends on the C library alone.
//!
//! Its entry points are the C functions whose names start with `apus_`. Generated code calls those that
//! `apus-abi` lists, and the standard library those in `library/Swift/Runtime.swift`; their contracts
//! are written there. They are `unsafe` because they trust the addresses and metadata that they are given.
//! Every layout that both sides know is in `apus-layout`.
//!
//! Mutable state is set at the start ([`global::Global`]), belongs to one thread ([`threads::per_thread`]), is atomic,
//! or is behind a [`threads::lock::Lock`].

#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod backtrace;
mod costs;
mod exclusivity;
mod fault;
mod global;
mod memory;
mod process;
#[cfg(all(feature = "standalone", not(test)))]
mod standalone;
mod tasks;
mod text;
mod threads;
mod trap;
mod types;
