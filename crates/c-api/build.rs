//! Lists the 80 LMS algorithms for `src/algorithms.rs`, since a macro cannot join their names from parts.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut entries = String::new();
    for hash in ["Sha256_M32", "Sha256_M24", "Shake_M32", "Shake_M24"] {
        for height in [5, 10, 15, 20, 25] {
            for width in [1, 2, 4, 8] {
                let set = format!("{hash}_H{height}_W{width}");
                writeln!(entries, "TATU_LMS_{} {set},", set.to_uppercase())?;
            }
        }
    }
    let list = format!("algorithms! {{ LMS: tatu_algorithm; Lms {{ {entries} }} }}");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("lms.rs"), list)?)
}
