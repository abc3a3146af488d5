//! Packs the binary's relocations where the C library can read them so.
//!
//! Unpacked they take over a megabyte, which every run must load.

use std::env::var;
use std::process::Command;

/// The first glibc that reads packed relocations.
const PACKING_GLIBC: (u32, u32) = (2, 36);

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = var("TARGET").unwrap_or_default();
    let is_for_this_system = var("HOST").is_ok_and(|host| host == target);
    if is_for_this_system && target.ends_with("linux-gnu") && glibc() >= Some(PACKING_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc() -> Option<(u32, u32)> {
    let answer = Command::new("getconf")
        .arg("GNU_LIBC_VERSION")
        .output()
        .ok()?;
    let version = str::from_utf8(&answer.stdout)
        .ok()?
        .strip_prefix("glibc ")?;
    let mut numbers = version.trim().split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}
