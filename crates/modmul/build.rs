//! Finds the 32-bit Arm targets that have `umaal`. Stable Rust does not show Arm's target features,
//! so this goes by the target's name.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tatu_umaal)");
    let target = std::env::var("TARGET").unwrap_or_default();
    // The Cortex-M0 and M3 lack it, and on the M33 it is optional. All of these are little-endian.
    let families = ["armv7", "armv8", "thumbv7a", "thumbv7em", "thumbv7neon", "thumbv7r"];
    if families.iter().any(|family| target.starts_with(family)) {
        println!("cargo::rustc-cfg=tatu_umaal");
    }
}
