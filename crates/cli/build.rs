//! Lays the binary out so that a run loads little of it, where the system's tools allow that.

use std::env::var;
use std::path::Path;
use std::process::Command;

/// The first glibc that reads packed relocations.
const PACKING_GLIBC: (u32, u32) = (2, 36);

/// The starts of the names of the functions that a plain fetch runs.
const HOT_FUNCTIONS: &str = include_str!("hot-functions.txt");

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| var(name).unwrap_or_default();
    if setting("HOST") != setting("TARGET") || !setting("TARGET").ends_with("linux-gnu") {
        return Ok(());
    }
    // Unpacked, the relocations take over a megabyte, which every run must load.
    if glibc() >= Some(PACKING_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    // Another linker, such as mold or gold, may not read the script.
    let has_own_linker =
        var("RUSTC_LINKER").is_ok() || setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") == "release" && !has_own_linker {
        let script = Path::new(&setting("OUT_DIR")).join("hot-functions.ld");
        std::fs::write(&script, linker_script())?;
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
    Ok(())
}

/// Linux maps code in large pieces, so scattered functions would bring megabytes of others along.
fn linker_script() -> String {
    let names = HOT_FUNCTIONS.lines().filter(|line| !line.starts_with('#'));
    let sections =
        String::from_iter(names.map(|name| format!(".text.{name}* .text.unlikely.{name}*\n")));
    format!("SECTIONS {{ .text.hot : {{ *(\n{sections}) }} }} INSERT BEFORE .text;\n")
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
