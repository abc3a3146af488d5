//! Names the shared library, so that a program records that name and not the path it was linked by.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The interface only ever grows, so the name needs no number.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libanyget.so");
    }
}
