//! Names the conditions under which vector backends and compact hashes are compiled, so each is spelt once.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_backends, arm_backends, compact_hashes)");
    let target = |key| var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // Soft-float targets such as `x86_64-unknown-none` have the architecture but no vectors.
    let has = |feature| target("FEATURE").split(',').any(|name| name == feature);
    if target("ARCH") == "x86_64" && has("sse2") {
        println!("cargo::rustc-cfg=x86_backends");
    }
    if target("ARCH") == "aarch64" && has("neon") && target("ENDIAN") == "little" {
        println!("cargo::rustc-cfg=arm_backends");
    }
    // `--cfg tatu_compact` lets a host run the tests on a microcontroller's verifiers.
    let is_microcontroller = target("OS") == "none" && target("POINTER_WIDTH") != "64";
    if is_microcontroller || var("CARGO_CFG_TATU_COMPACT").is_ok() {
        println!("cargo::rustc-cfg=compact_hashes");
    }
}
