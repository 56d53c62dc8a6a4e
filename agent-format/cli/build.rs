//! Links the command at a fixed address on Linux, so that it starts sooner.
//!
//! The zone tables that rrule brings along hold tens of thousands of pointers. In a position-independent program the
//! loader rewrites them all at every start, which takes about as long as checking a trip.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=agent-format/cli/build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if target == "x86_64-unknown-linux-gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
